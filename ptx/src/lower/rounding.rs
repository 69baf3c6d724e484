//! Rounding modes other than to-nearest.
//!
//! LLVM does not keep arithmetic in order with changes to the hardware's mode. So each operation
//! rounds to nearest, finds on which side the exact result lies, and steps to a neighbour if need be.

use crate::isa::{Form, Modifier};
use crate::llvm::{Class, Ty, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rounding {
    Nearest,
    Zero,
    Down,
    Up,
    /// An inexact result gets an odd significand, so that it can be rounded again without harm.
    Odd,
}

impl Rounding {
    pub fn of(form: &Form) -> Self {
        match form.find(&[Modifier::Rz, Modifier::Rm, Modifier::Rp]) {
            Some(Modifier::Rz) => Self::Zero,
            Some(Modifier::Rm) => Self::Down,
            Some(_) => Self::Up,
            None => Self::Nearest,
        }
    }

    /// Whether an inexact result of this sign is rounded away from zero.
    pub fn grows<'a>(self, is_negative: Value<'a>) -> Value<'a> {
        match self {
            Self::Down => is_negative,
            Self::Up => !is_negative,
            _ => is_negative.like(0),
        }
    }

    /// Corrects `nearest`. `error` has the sign of the exact result minus it, or is zero or NaN.
    pub fn correct<'a>(self, nearest: Value<'a>, error: impl FnOnce() -> Value<'a>) -> Value<'a> {
        if self == Self::Nearest {
            return nearest;
        }
        let error = error();
        let (bits, is_negative) = (nearest.bits(), nearest.sign_bit());
        let (is_above, is_below) = (error.compare("ogt", 0.0), error.compare("olt", 0.0));

        let corrected = match self {
            Self::Up => is_above.select(is_negative.select(bits - 1, bits + 1), bits),
            Self::Down => is_below.select(is_negative.select(bits + 1, bits - 1), bits),
            _ => {
                let truncated = bits - is_negative.select(is_above, is_below).resize(bits.ty);
                match self {
                    Self::Odd => truncated | (is_above | is_below).resize(bits.ty),
                    _ => truncated,
                }
            }
        };
        corrected.cast(nearest.ty)
    }

    pub fn add<'a>(self, a: Value<'a>, b: Value<'a>) -> Value<'a> {
        // Mirrored, since only rounding down gives -0 for `x - x`.
        if self == Self::Down {
            return negate_exactly(Self::Up.add(-a, -b));
        }
        let sum = a + b;
        self.correct(sum, || sum_error(a, b, sum))
    }

    pub fn multiply<'a>(self, a: Value<'a>, b: Value<'a>) -> Value<'a> {
        let product = a * b;
        self.correct(product, || {
            let ((a, a_exponent), (b, b_exponent)) = (a.frexp(), b.frexp());
            a.fma(b, -product.ldexp(-(a_exponent + b_exponent)))
        })
    }

    pub fn divide<'a>(self, a: Value<'a>, b: Value<'a>) -> Value<'a> {
        let quotient = a / b;
        self.correct(quotient, || {
            let ((a, a_exponent), (b, b_exponent)) = (a.frexp(), b.frexp());
            (-quotient.ldexp(b_exponent - a_exponent)).fma(b, a) * b
        })
    }

    pub fn sqrt(self, a: Value) -> Value {
        let root = a.apply("sqrt", &[]);
        self.correct(root, || {
            let scale = -a.frexp().1.shift_right(1, true);
            let root = root.ldexp(scale);
            (-root).fma(root, a.ldexp(scale * 2))
        })
    }

    pub fn fma<'a>(self, a: Value<'a>, b: Value<'a>, c: Value<'a>) -> Value<'a> {
        if self == Self::Down {
            return negate_exactly(Self::Up.fma(-a, b, -c));
        }
        let result = a.fma(b, c);
        self.correct(result, || fma_error(a, b, c, result))
    }

    /// `f64` to `f32`, or `f32` to `f16`.
    pub fn narrow(self, value: Value, to: Ty) -> Value {
        let nearest = value.convert("fptrunc", to);
        self.correct(nearest, || value - nearest.widen(value.ty))
    }
}

/// On the bits, since instruction selection may move an `fneg` into the operation before it.
fn negate_exactly(value: Value) -> Value {
    (value.bits() ^ (1_u64 << (value.ty.width() - 1))).cast(value.ty)
}

/// Exactly `a + b - sum`, where `sum` is `a + b` rounded to nearest.
pub fn sum_error<'a>(a: Value<'a>, b: Value<'a>, sum: Value<'a>) -> Value<'a> {
    let a_is_larger = a.abs().compare("oge", b.abs());
    a_is_larger.select(b, a) - (sum - a_is_larger.select(a, b))
}

/// Boldo and Muller's error of a fused multiply-add, on operands scaled so that nothing underflows.
fn fma_error<'a>(a: Value<'a>, b: Value<'a>, c: Value<'a>, result: Value<'a>) -> Value<'a> {
    let precision = a.ty.fraction_bits().cast_signed() + 1;
    let ((a, a_exponent), (b, b_exponent)) = (a.frexp(), b.frexp());
    let (c_significand, c_exponent) = c.frexp();
    let exponent = a_exponent + b_exponent;
    let distance = c_exponent - exponent;
    // An addend far below the product matters only by its sign.
    let addend = c_significand.ldexp(distance.maximum(-3 * precision, true));

    let high = a * b;
    let low = a.fma(b, -high);
    let inner = addend + low;
    let outer = high + inner;
    let error = outer - result.ldexp(-exponent)
        + sum_error(high, inner, outer)
        + sum_error(addend, low, inner);

    // A product far below the addend leaves it unchanged, and is itself the error.
    let is_negligible = distance.compare("sgt", precision + 4) & c.compare("one", 0.0);
    let error = (is_negligible | high.compare("oeq", 0.0)).select(high, error);
    (high.is(Class::Finite) & c.is(Class::Finite)).select(error, 0.0)
}
