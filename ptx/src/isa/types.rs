//! PTX's fundamental types.

use super::words::words;

words! {
    Type {
        Pred "pred",
        B1 "b1", B8 "b8", B16 "b16", B32 "b32", B64 "b64", B128 "b128",
        U2 "u2", U4 "u4", U8 "u8", U16 "u16", U32 "u32", U64 "u64", U16x2 "u16x2",
        S2 "s2", S4 "s4", S8 "s8", S16 "s16", S32 "s32", S64 "s64", S16x2 "s16x2",
        F16 "f16", F32 "f32", F64 "f64", F16x2 "f16x2", F32x2 "f32x2",
        Bf16 "bf16", Bf16x2 "bf16x2", Tf32 "tf32",
        E4m3 "e4m3", E5m2 "e5m2", E4m3x2 "e4m3x2", E5m2x2 "e5m2x2",
    }
}

use Type::*;

impl Type {
    pub fn bits(self) -> u32 {
        match self {
            Pred | B1 => 1,
            U2 | S2 => 2,
            U4 | S4 => 4,
            B8 | U8 | S8 | E4m3 | E5m2 => 8,
            B16 | U16 | S16 | F16 | Bf16 | E4m3x2 | E5m2x2 => 16,
            B32 | U32 | S32 | F32 | U16x2 | S16x2 | F16x2 | Bf16x2 | Tf32 => 32,
            B64 | U64 | S64 | F64 | F32x2 => 64,
            B128 => 128,
        }
    }

    pub fn bytes(self) -> u32 {
        self.bits().div_ceil(8)
    }

    /// The type of each half of a pair; any other type is its own element.
    pub fn element(self) -> Self {
        match self {
            U16x2 => U16,
            S16x2 => S16,
            F16x2 => F16,
            F32x2 => F32,
            Bf16x2 => Bf16,
            E4m3x2 => E4m3,
            E5m2x2 => E5m2,
            _ => self,
        }
    }

    pub fn is_untyped(self) -> bool {
        matches!(self, B1 | B8 | B16 | B32 | B64 | B128)
    }

    pub fn is_signed(self) -> bool {
        matches!(self.element(), S2 | S4 | S8 | S16 | S32 | S64)
    }

    pub fn is_integer(self) -> bool {
        self.is_signed() || matches!(self.element(), U2 | U4 | U8 | U16 | U32 | U64)
    }

    pub fn is_float(self) -> bool {
        !(self == Pred || self.is_untyped() || self.is_integer())
    }

    /// Whether a register or variable can be declared with it.
    pub fn is_declarable(self) -> bool {
        let is_plain_integer = !self.is_float() && self.bits() >= 8 && self.element() == self;
        is_plain_integer || matches!(self, Pred | F16 | F16x2 | F32 | F64)
    }

    pub fn untyped(bits: u32) -> Option<Self> {
        let all = [B8, B16, B32, B64, B128];
        all.into_iter().find(|ty| ty.bits() == bits)
    }

    /// The result type of `mul.wide`.
    pub fn widened(self) -> Self {
        match self {
            U16 => U32,
            S16 => S32,
            U32 => U64,
            _ => S64,
        }
    }
}
