//! Workaround *temporary folder*: HIP compiles kernels of its own for a GPU's first stream, in the
//! temporary folder. If that is missing, it reports a lack of memory, or crashes.

use std::env;

use hip_sys::{TEMPORARY_VARIABLE, temporary_folder};

use crate::os;

pub fn has_temporary_folder() -> bool {
    std::path::absolute(env::temp_dir()).is_ok_and(|named| named == temporary_folder())
}

/// The program's own setting is put back afterwards.
pub(super) fn with_temporary_folder<T>(call: impl FnOnce() -> T) -> T {
    if has_temporary_folder() {
        return call();
    }
    let own = env::var_os(TEMPORARY_VARIABLE);
    os::set_variable(TEMPORARY_VARIABLE, Some(temporary_folder().as_os_str()));
    let result = call();
    os::set_variable(TEMPORARY_VARIABLE, own.as_deref());
    result
}
