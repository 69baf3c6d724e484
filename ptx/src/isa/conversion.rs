//! Which modifiers a `cvt` between two scalar types must and must not have.

use super::Modifier::*;
use super::{Form, Type};

pub fn check(form: &Form) -> Result<(), &'static str> {
    let (to, from) = (form.types[0], form.types[1]);
    if form.has(Pack) || to.element() != to || from.element() != from || to == Type::Tf32 {
        return Ok(());
    }
    let rounds_to_float = form.find(&[Rn, Rz, Rm, Rp]).is_some();
    let rounds_to_integer = form.find(&[Rni, Rzi, Rmi, Rpi]).is_some();
    let has_bf16 = to == Type::Bf16 || from == Type::Bf16;
    match (to.is_float(), from.is_float()) {
        _ if form.has(Ftz) && to != Type::F32 && from != Type::F32 => {
            Err("only conversions from or to .f32 take .ftz")
        }
        (false, true) if !rounds_to_integer => Err("it needs one of .rni, .rzi, .rmi and .rpi"),
        (false, true) => Ok(()),
        (true, _) if (!from.is_float() || to.bits() < from.bits()) && !rounds_to_float => {
            Err("it needs one of .rn, .rz, .rm and .rp")
        }
        _ if rounds_to_integer && (to != from || !to.is_float()) => {
            Err("it cannot round to an integer")
        }
        (true, true) if rounds_to_float && to.bits() >= from.bits() && !has_bf16 => {
            Err("it is exact, and takes no rounding mode")
        }
        (false, false) if rounds_to_float => Err("it takes no rounding mode"),
        _ => Ok(()),
    }
}
