//! Texture and surface instructions.

use crate::isa::Form;

use super::step::Step;

/// Whether [`lower`] takes this texture or surface instruction. If not, its kernels are refused.
pub fn supports(_form: &Form) -> bool {
    false
}

pub(super) fn lower(step: &Step) {
    unreachable!("`{}` is refused when it is parsed", step.form.spelling)
}
