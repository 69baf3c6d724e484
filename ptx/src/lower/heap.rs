//! `malloc` and `free`, without locks, which the lanes of one wave could not share.
//!
//! The heap starts with a cursor and a bitmap that has a bit for each granule. A block's first
//! granule holds its length in granules.

use crate::Link;
use crate::llvm::{AddressSpace, Atomic, Builder, Ordering, Scope, Ty, Value};

use super::unit::Unit;

const GRANULE: u64 = 16;
const ATOMIC: Atomic = Atomic(Scope::Device, Ordering::AcquireRelease);

struct Heap<'a> {
    cursor: Value<'a>,
    bitmap: Value<'a>,
    first_granule: Value<'a>,
    granules: Value<'a>,
}

impl<'a> Heap<'a> {
    fn new(unit: &Unit, ir: &'a Builder) -> Self {
        let base = unit.link(ir, Link::Heap);
        // Each 128 granules take one more for their bits.
        let usable = unit.link(ir, Link::HeapBytes).maximum(GRANULE, false) - GRANULE;
        let groups = usable / (129 * GRANULE);
        let cursor = base.to_pointer(AddressSpace::Global);
        Self {
            cursor,
            bitmap: cursor.offset(GRANULE as i64),
            first_granule: base + (groups + 1) * GRANULE,
            granules: groups * 128,
        }
    }

    /// The bitmap's word for granule `from`, its bits for `from..end`, and the granule after those.
    fn word(&self, from: Value<'a>, end: Value<'a>) -> [Value<'a>; 3] {
        let next = ((from | 63) + 1).minimum(end, false);
        let mask = (from.like(-1) >> (from.like(64) - (next - from))) << (from & 63);
        [self.bitmap.advance((from >> 6) * 8), mask, next]
    }

    fn release(&self, start: Value<'a>, end: Value<'a>) {
        let position = start.ir.variable(start);
        start.ir.repeat_while(
            || position.get().below(end),
            || {
                let [word, mask, next] = self.word(position.get(), end);
                word.modify("and", !mask, ATOMIC);
                position.set(next);
            },
        );
    }

    /// Takes `start..end` and returns 0, or takes nothing and returns where to try next.
    fn claim(&self, start: Value<'a>, end: Value<'a>) -> Value<'a> {
        let ir = start.ir;
        let position = ir.variable(start);
        let (taken, last) = ir.repeat_until(|| {
            let from = position.get();
            let [word, mask, next] = self.word(from, end);
            let take = |bits: Value<'a>| (bits & mask).equals(0).select(bits | mask, bits);
            let taken = word.update(Ty::I64, ATOMIC, take).0 & mask;
            position.set(next);
            (taken.differs(0) | next.equals(end), (taken, from))
        });
        ir.when(taken.differs(0), || self.release(start, last));
        taken
            .equals(0)
            .select(ir.i64(0), (last | 63) + 1 - taken.leading_zeros())
    }
}

pub fn allocate<'a>(unit: &Unit, size: Value<'a>) -> Value<'a> {
    let ir = size.ir;
    let (heap, result) = (Heap::new(unit, ir), ir.variable(ir.i64(0)));
    let length = (size + (2 * GRANULE - 1)) / GRANULE;
    let could_fit =
        size.differs(0) & size.below(heap.granules * GRANULE) & !length.above(heap.granules);
    ir.when(could_fit, || {
        // The cursor sends each caller to a different place. Failing there, it searches from 0.
        let hint = heap
            .cursor
            .modify("add", length, ATOMIC)
            .remainder(heap.granules, false);
        let (position, has_wrapped) = (ir.variable(hint), ir.variable(ir.bool(false)));
        ir.repeat_until(|| {
            let (start, was_wrapped) = (position.get(), has_wrapped.get());
            let is_past_end = (start + length).above(heap.granules);
            position.set(ir.i64(0));
            has_wrapped.set(was_wrapped | is_past_end);
            ir.when(!is_past_end, || {
                position.set(heap.claim(start, start + length));
                ir.when(position.get().equals(0), || {
                    let block = heap.first_granule + start * GRANULE;
                    block.to_pointer(AddressSpace::Global).store(length);
                    result.set(block + GRANULE);
                });
            });
            (result.get().differs(0) | (is_past_end & was_wrapped), ())
        });
    });
    result.get()
}

pub fn free(unit: &Unit, address: Value) {
    address.ir.when(address.differs(0), || {
        let (heap, block) = (Heap::new(unit, address.ir), address - GRANULE);
        let start = (block - heap.first_granule) / GRANULE;
        heap.release(
            start,
            start + block.to_pointer(AddressSpace::Global).load(Ty::I64),
        );
    });
}
