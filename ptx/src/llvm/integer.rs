//! Integer operations. Comparisons and limits are unsigned unless their name says otherwise.

use super::value::Operand;
use super::{Ty, Value};

impl<'a> Value<'a> {
    pub fn equals(self, other: impl Operand<'a>) -> Self {
        self.compare("eq", other)
    }

    pub fn differs(self, other: impl Operand<'a>) -> Self {
        self.compare("ne", other)
    }

    pub fn below(self, other: impl Operand<'a>) -> Self {
        self.compare("ult", other)
    }

    pub fn above(self, other: impl Operand<'a>) -> Self {
        self.compare("ugt", other)
    }

    /// The top bit, of an integer or a float.
    pub fn sign_bit(self) -> Self {
        self.bits().compare("slt", 0)
    }

    /// Truncates or extends each lane to the width of `element`.
    pub fn extend(self, element: Ty, is_signed: bool) -> Self {
        match self.as_constant() {
            Some(bits) if !is_signed => self.ir.constant(element.times(self.ty.lanes), bits),
            _ if element.width() < self.ty.width() => self.convert("trunc", element),
            _ => self.convert(if is_signed { "sext" } else { "zext" }, element),
        }
    }

    pub fn resize(self, element: Ty) -> Self {
        self.extend(element, false)
    }

    /// The `width` bits from bit `start`, extended to `element`.
    pub fn field(self, start: u32, width: u32, element: Ty, is_signed: bool) -> Self {
        (self >> start)
            .resize(Ty::int(width))
            .extend(element, is_signed)
    }

    pub fn shift_right(self, count: impl Operand<'a>, is_signed: bool) -> Self {
        self.binary(if is_signed { "ashr" } else { "lshr" }, count)
    }

    pub fn minimum(self, other: impl Operand<'a>, is_signed: bool) -> Self {
        self.apply(if is_signed { "smin" } else { "umin" }, &[self.like(other)])
    }

    pub fn maximum(self, other: impl Operand<'a>, is_signed: bool) -> Self {
        self.apply(if is_signed { "smax" } else { "umax" }, &[self.like(other)])
    }

    /// Limits a signed value to the range of a narrower integer.
    pub fn clamp_to(self, bits: u32, is_signed: bool) -> Self {
        let high = (1_i64 << (bits - u32::from(is_signed))).wrapping_sub(1);
        let high = self.like(high);
        let low = if is_signed { !high } else { self.like(0) };
        self.maximum(low, true).minimum(high, true)
    }

    pub fn divide(self, divisor: Self, is_signed: bool) -> Self {
        self.binary(if is_signed { "sdiv" } else { "udiv" }, divisor)
    }

    pub fn remainder(self, divisor: Self, is_signed: bool) -> Self {
        self.binary(if is_signed { "srem" } else { "urem" }, divisor)
    }

    /// The absolute value, of an integer or a float.
    pub fn abs(self) -> Self {
        match self.ty.is_float() {
            true => self.apply("fabs", &[]),
            false => self.apply("abs", &[self.ir.bool(false)]),
        }
    }

    pub fn leading_zeros(self) -> Self {
        self.apply("ctlz", &[self.ir.bool(false)])
    }

    pub fn trailing_zeros(self) -> Self {
        self.apply("cttz", &[self.ir.bool(false)])
    }

    pub fn count_ones(self) -> Self {
        self.apply("ctpop", &[])
    }
}
