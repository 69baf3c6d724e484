//! The kernel's side of the mailbox: faults, `printf` and failed assertions.

use std::fmt::Write;

use crate::isa::Dimensions;
use crate::llvm::{AddressSpace, Atomic, Builder, Ordering, Scope, Ty, Value, Variable};
use crate::{Link, mailbox};

use super::special::dimension;
use super::unit::Unit;

const RELAXED: Atomic = Atomic(Scope::Device, Ordering::Relaxed);
const ACQUIRE: Atomic = Atomic(Scope::System, Ordering::Acquire);
pub const RELEASE: Atomic = Atomic(Scope::System, Ordering::Release);

const ASSERTION_FORMAT: &str =
    "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n";
const NULL_STRING: &str = "(null)";

pub fn report_fault(unit: &Unit, ir: &Builder, fault: u32) {
    let address = unit.link(ir, Link::Mailbox);
    ir.when(address.equals(0), || ir.effect("trap", &[]));
    let word = address
        .to_pointer(AddressSpace::Global)
        .offset(mailbox::FAULT as i64);
    word.store_atomic(ir.i32(fault), RELEASE);
}

fn string_constant<'a>(unit: &Unit, ir: &'a Builder, symbol: &str, text: &str) -> Value<'a> {
    unit.declare(symbol, || {
        let mut definition = format!(
            "private addrspace(4) constant [{} x i8] c\"",
            text.len() + 1
        );
        for byte in text.bytes().chain([0]) {
            let _ = write!(definition, "\\{byte:02x}");
        }
        definition + "\""
    });
    ir.global(symbol, AddressSpace::Constant).address()
}

/// Counts the bytes of a record, and once room is reserved for it, writes them too.
struct Record<'a> {
    ir: &'a Builder,
    ring: Value<'a>,
    start: Variable<'a>,
    length: Variable<'a>,
    /// The record's reserved size, or 0 while it is being measured.
    room: Variable<'a>,
}

impl<'a> Record<'a> {
    fn at(&self, offset: Value<'a>) -> Value<'a> {
        self.ring
            .advance((self.start.get() + offset) & (mailbox::RING_BYTES as u32 - 1))
    }

    fn byte(&self, byte: Value<'a>) {
        let offset = self.length.get();
        self.ir.when(offset.below(self.room.get()), || {
            self.at(offset).store(byte)
        });
        self.length.set(offset + 1);
    }

    fn number(&self, value: Value<'a>, bytes: Value<'a>) {
        let shift = self.ir.variable(self.ir.i32(0));
        self.ir.repeat_until(|| {
            self.byte((value >> shift.get().resize(value.ty)).resize(Ty::I8));
            shift.set(shift.get() + 8);
            (shift.get().equals(bytes * 8), ())
        });
    }

    fn string(&self, address: Value<'a>) {
        let cursor = self.ir.variable(address);
        self.ir.repeat_until(|| {
            let byte = next_byte(cursor);
            self.byte(byte);
            (byte.equals(0), ())
        });
    }
}

fn next_byte(cursor: Variable) -> Value {
    let address = cursor.get();
    cursor.set(address + 1);
    address.to_pointer(AddressSpace::Flat).load(Ty::I8)
}

fn is_one_of<'a>(byte: Value<'a>, set: &[u8]) -> Value<'a> {
    set.iter().fold(byte.ir.bool(false), |found, &it| {
        found | byte.equals(u32::from(it))
    })
}

/// Adds a format and the arguments that it names to the record. Returns their number.
fn copy_arguments<'a>(
    unit: &Unit,
    record: &Record<'a>,
    format: Value<'a>,
    list: Value<'a>,
) -> Value<'a> {
    let ir = record.ir;
    record.string(format);
    let (cursor, list, count) = (
        ir.variable(format),
        ir.variable(list),
        ir.variable(ir.i32(0)),
    );
    let (is_inside, is_long) = (ir.variable(ir.bool(false)), ir.variable(ir.bool(false)));
    let copy = |byte: Value<'a>, is_wide: Value<'a>| {
        let size = is_wide.select(ir.i64(8), 4);
        let address = (list.get() + size - 1) & -size;
        list.set(address + size);
        count.set(count.get() + 1);
        let pointer = address.to_pointer(AddressSpace::Flat);
        let (low, high) = (
            pointer.load(Ty::I32),
            pointer.advance(size - 4).load(Ty::I32),
        );
        let value = ir.vector(&[low, high]).packed();
        let null = string_constant(unit, ir, "null.string", NULL_STRING);
        ir.choose(
            byte.equals(u32::from(b's')),
            || record.string(value.unless(value.equals(0), null)),
            || record.number(value, size.resize(Ty::I32)),
        );
    };
    ir.repeat_until(|| {
        let (byte, inside) = (next_byte(cursor), is_inside.get());
        let is_integer = is_one_of(byte, b"diouxX");
        let is_wide = is_one_of(byte, b"aAeEfFgGps") | (is_integer & is_long.get());
        let takes_argument = inside & (is_wide | is_integer | is_one_of(byte, b"c*"));
        ir.when(takes_argument, || copy(byte, is_wide));
        is_long.set(inside & (is_long.get() | is_one_of(byte, b"jltz")));
        let continues = is_one_of(byte, mailbox::FORMAT_OPTIONS);
        is_inside.set(inside.select(continues, byte.equals(u32::from(b'%'))));
        (
            byte.equals(0) | count.get().equals(mailbox::MAX_ARGUMENTS),
            (),
        )
    });
    count.get()
}

/// Returns the number of arguments, or -1 if nothing was sent.
fn send<'a>(unit: &Unit, kind: u32, format: Value<'a>, list: Value<'a>) -> Value<'a> {
    let ir = format.ir;
    let address = unit.link(ir, Link::Mailbox);
    let field = |offset: usize| {
        address
            .to_pointer(AddressSpace::Global)
            .offset(offset as i64)
    };
    let [start, length, room] = [(); 3].map(|()| ir.variable(ir.i32(0)));
    let record = Record {
        ir,
        ring: field(mailbox::RING),
        start,
        length,
        room,
    };
    let result = ir.variable(ir.i32(u32::MAX));

    let reserve = || {
        let (size, fits) = ((length.get() + 3) & !3, ir.variable(ir.bool(false)));
        let cursor = unit
            .link(ir, Link::PrintCursor)
            .to_pointer(AddressSpace::Global);
        let (old, _) = cursor.update(Ty::I32, RELAXED, |reserved| {
            let used = reserved - field(mailbox::CONSUMED).load_atomic(Ty::I32, ACQUIRE);
            // If `reserved` is stale, `used` may be negative; the exchange then fails.
            let free = used.like(mailbox::RING_BYTES as u32) - used;
            fits.set(!size.above(free));
            fits.get().select(reserved + size, reserved)
        });
        start.set(old);
        room.set(fits.get().select(size, 0));
        ir.when(!fits.get(), || {
            field(mailbox::OVERFLOW).store_atomic(ir.i32(1), RELEASE)
        });
    };
    ir.when(address.differs(0) & format.differs(0), || {
        ir.repeat_until(|| {
            let is_writing = room.get().differs(0);
            length.set(ir.i32(4));
            let count = copy_arguments(unit, &record, format, list);
            let publish = || {
                record
                    .at(ir.i32(0))
                    .store_atomic(room.get() | kind, RELEASE);
                result.set(count);
            };
            ir.choose(is_writing, publish, reserve);
            (is_writing | room.get().equals(0), ())
        });
    });
    result.get()
}

pub fn printf<'a>(unit: &Unit, format: Value<'a>, list: Value<'a>) -> Value<'a> {
    send(unit, mailbox::PRINT_RECORD, format, list)
}

/// `__assertfail(message, file, line, function, character_size)`
pub fn failed_assertion(unit: &Unit, arguments: &[Value]) {
    let ir = arguments[0].ir;
    let mut values = arguments[1..4].to_vec();
    for register in [Dimensions::Ctaid, Dimensions::Tid] {
        values.extend((0..3).map(|axis| dimension(ir, register, axis)));
    }
    values.push(arguments[0]);
    let (list, mut end) = (ir.stack_bytes(8 * values.len() as u64, 8), 0_u32);
    for value in values {
        let size = value.ty.alignment();
        end = end.next_multiple_of(size) + size;
        list.offset((end - size).into()).store(value);
    }
    let format = string_constant(unit, ir, "assertion.format", ASSERTION_FORMAT);
    send(
        unit,
        mailbox::ASSERTION_RECORD,
        format,
        list.in_space(AddressSpace::Flat).address(),
    );
    report_fault(unit, ir, mailbox::ASSERTION);
}
