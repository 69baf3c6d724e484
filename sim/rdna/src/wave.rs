//! The registers of a wave, and what lies outside it.

use crate::bits::{Bits, join};
use crate::limits::LANES;
use crate::memory::View;
use rustc_apfloat::Round;
use std::sync::atomic::AtomicU64;

/// One vector register.
pub(crate) type Lanes = [u32; LANES];

/// Indices into [`Wave::s`].
pub(crate) mod sgpr {
    pub const VCC: usize = 106;
    /// The trap handler's registers, in which RDNA4 also gives a wave its place in the grid.
    pub const TTMP: usize = 108;
    /// Reads as zero. The decoder sends writes to `DISCARD`.
    pub const NULL: usize = 124;
    pub const M0: usize = 125;
    pub const EXEC: usize = 126;
    // The rest are ours, and lie beyond the longest tuple that an instruction can name.
    pub const DISCARD: usize = 144;
    pub const SAVED_EXEC: usize = 160;
    pub const FLAGS: usize = 161;
    /// A pair: the count of arrivals at the grid's barrier that this wave waits for, or zero.
    pub const AWAITED: usize = 162;
    pub const COUNT: usize = 164;
}

/// Indices into [`Wave::v`] of the register pairs that hold values within an instruction. They lie
/// beyond the longest tuple that an instruction can name.
pub(crate) mod temporary {
    /// An operand after its modifiers.
    pub const SOURCES: [usize; 3] = [272, 274, 276];
    /// A result before its modifiers.
    pub const RESULT: usize = 278;
    /// Results that one part of an instruction hands to another.
    pub const PARTS: [usize; 3] = [280, 282, 284];
    pub const END: usize = 286;
}

/// The MODE register.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Mode(pub u32);

impl Mode {
    /// Single precision has one field; half and double precision share the other.
    fn for_width(self, first_field: u32, width: u32) -> u32 {
        let low = first_field + if width == 32 { 0 } else { 2 };
        self.0.field(low + 1, low)
    }

    pub fn rounding(self, width: u32) -> Round {
        match self.for_width(0, width) {
            0 => Round::NearestTiesToEven,
            1 => Round::TowardPositive,
            2 => Round::TowardNegative,
            _ => Round::TowardZero,
        }
    }

    pub fn flushes_inputs(self, width: u32) -> bool {
        !self.for_width(4, width).bit(0)
    }

    pub fn flushes_results(self, width: u32) -> bool {
        !self.for_width(4, width).bit(1)
    }

    pub fn clamps_nan_to_zero(self) -> bool {
        self.0.bit(8)
    }

    /// RDNA4 has neither of the last two flags, and behaves as if they were so.
    pub fn without_flags(self) -> Self {
        Self(self.0 & 0xff | 1 << 8)
    }

    pub fn is_ieee(self) -> bool {
        self.0.bit(9)
    }
}

#[repr(C, align(64))]
pub(crate) struct Wave {
    pub v: [Lanes; temporary::END],
    pub s: [u32; sgpr::COUNT],
    pub scc: bool,
    pub pc: u64,
    pub mode: Mode,
    /// The HW_ID1 register, which says where on the device the wave is.
    pub hardware_id: u32,
}

impl Wave {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            v: [[0; LANES]; _],
            s: [0; _],
            scc: false,
            pc: 0,
            mode: Mode::default(),
            hardware_id: 0,
        })
    }

    #[inline(always)]
    pub fn exec(&self) -> u32 {
        self.s[sgpr::EXEC]
    }

    #[inline(always)]
    pub fn pair(&self, register: usize) -> u64 {
        join(self.s[register], self.s[register + 1])
    }

    #[inline(always)]
    pub fn set_pair(&mut self, register: usize, value: u64) {
        self.s[register] = value as u32;
        self.s[register + 1] = (value >> 32) as u32;
    }

    /// Consecutive scalar registers, such as a descriptor.
    pub fn tuple<const N: usize>(&self, first: usize) -> [u32; N] {
        std::array::from_fn(|index| self.s[first + index])
    }

    /// Writes the active lanes of a vector register.
    #[inline(always)]
    pub fn write(&mut self, register: usize, values: &Lanes) {
        let exec = self.exec();
        let target = &mut self.v[register];
        if exec == !0 {
            *target = *values;
            return;
        }
        for (lane, (old, new)) in target.iter_mut().zip(values).enumerate() {
            let keep = (exec >> lane & 1).wrapping_sub(1);
            *old = *old & keep | new & !keep;
        }
    }
}

/// A register made lane by lane. Unlike `array::from_fn` it is always inlined, and so vectorised.
#[inline(always)]
pub(crate) fn lanes(mut value: impl FnMut(usize) -> u32) -> Lanes {
    let mut lanes = [0; LANES];
    for (lane, slot) in lanes.iter_mut().enumerate() {
        *slot = value(lane);
    }
    lanes
}

/// What a running wave can reach.
pub(crate) struct Bus<'a> {
    pub drops_stray_lds_writes: bool,
    pub memory: View<'a>,
    pub lds: &'a mut [u8],
    /// The scratch memory of the whole work-group, one lane after another.
    pub scratch: &'a mut [u8],
    pub scratch_per_lane: usize,
    /// The position in its work-group of the running wave's first lane.
    pub first_lane: usize,
    /// How often waves have come to the barrier of the whole grid.
    pub arrivals: &'a AtomicU64,
    pub interrupt: &'a (dyn Fn() + Sync),
}
