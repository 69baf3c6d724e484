//! Floating-point operations, all rounding to nearest.

use super::value::Operand;
use super::{Ty, Value};

/// Masks for `llvm.is.fpclass`, each with both signs.
#[derive(Clone, Copy)]
pub enum Class {
    Infinite = 0x204,
    Finite = 0x1f8,
    /// PTX counts zero as normal.
    NormalOrZero = 0x168,
    Subnormal = 0x090,
}

impl<'a> Value<'a> {
    pub fn is(self, class: Class) -> Self {
        let name = format!("is.fpclass.{}", self.ty.suffix());
        let ty = Ty::BOOL.times(self.ty.lanes);
        self.ir
            .intrinsic(ty, &name, &[self, self.ir.i32(class as u32)])
    }

    pub fn is_nan(self) -> Self {
        self.compare("uno", self)
    }

    pub fn fma(self, factor: impl Operand<'a>, addend: impl Operand<'a>) -> Self {
        self.apply("fma", &[self.like(factor), self.like(addend)])
    }

    pub fn with_sign_of(self, other: Self) -> Self {
        self.apply("copysign", &[other])
    }

    /// An operation such as `fmul` that may be fused with its neighbours.
    pub fn fusable(self, operation: &str, other: Self) -> Self {
        self.binary(&format!("{operation} contract"), other)
    }

    pub fn divide_within(self, divisor: Self, accuracy: &str) -> Self {
        let divisor = divisor.name();
        self.ir
            .compute(self.ty, format_args!("fdiv {self}, {divisor}{accuracy}"))
    }

    pub fn sqrt_within(self, accuracy: &str) -> Self {
        let name = format!("sqrt.{}", self.ty.suffix());
        let call = self.ir.intrinsic_call(&self.ty.to_string(), &name, &[self]);
        self.ir.compute(self.ty, format_args!("{call}{accuracy}"))
    }

    /// A significand in [0.5, 1) and an exponent. Zero, infinity and NaN come back with 0.
    pub fn frexp(self) -> (Self, Self) {
        let name = format!("amdgcn.frexp.exp.i32.{}", self.ty.suffix());
        (
            self.apply("amdgcn.frexp.mant", &[]),
            self.ir.intrinsic(Ty::I32, &name, &[self]),
        )
    }

    pub fn ldexp(self, exponent: Self) -> Self {
        let name = format!("ldexp.{}.i32", self.ty.suffix());
        self.ir.intrinsic(self.ty, &name, &[self, exponent])
    }

    /// Converts to a float type at least as wide.
    pub fn widen(self, element: Ty) -> Self {
        self.convert("fpext", element)
    }
}
