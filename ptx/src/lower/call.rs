//! Calls, and the functions that they reach.
//!
//! A function returns a structure: whether the thread has exited, then its results. An indirect
//! call is a switch over the functions whose address is taken, so LLVM sees the whole call graph.

use crate::ir::{Call, Callee, FunctionId, OperandKind, Signature, SignatureId, Storage};
use crate::isa::Type;
use crate::llvm::{AddressSpace, Builder, Ty, Value};
use crate::mailbox;
use crate::validate::{Builtin, Environment, Routine};

use super::function::Frame;
use super::memory::writable;
use super::unit::Unit;
use super::{barrier, heap, print, special};

/// Whether the thread has exited, then the results.
type Outcome<'a> = Vec<Value<'a>>;

fn passed_type(bits: u32) -> Ty {
    match bits {
        // An array without a size is passed by its address.
        0 => Ty::pointer(AddressSpace::Private),
        1 | 8 | 16 | 32 | 64 | 128 => Ty::int(bits),
        _ => Ty::words(bits.div_ceil(32)),
    }
}

fn outcome_types(signature: &Signature) -> impl Iterator<Item = Ty> {
    std::iter::once(Ty::BOOL).chain(signature.results.iter().copied().map(passed_type))
}

fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items
        .into_iter()
        .map(|item| item.to_string())
        .collect::<Vec<_>>()
        .join(", ")
}

fn invoke<'a>(
    ir: &'a Builder,
    symbol: &str,
    signature: &Signature,
    arguments: &[Value],
) -> Outcome<'a> {
    let (types, arguments) = (list(outcome_types(signature)), list(arguments));
    let call = format_args!("call fastcc {{{types}}} @\"{symbol}\"({arguments})");
    let whole = ir.compute(Ty::BOOL, call).name();
    let field = |(index, ty)| {
        ir.compute(
            ty,
            format_args!("extractvalue {{{types}}} {whole}, {index}"),
        )
    };
    outcome_types(signature).enumerate().map(field).collect()
}

fn give_back(ir: &Builder, outcome: &[Value]) {
    let types = list(outcome.iter().map(|value| value.ty));
    let mut whole = "undef".to_owned();
    for (index, value) in outcome.iter().enumerate() {
        let insert = format_args!("insertvalue {{{types}}} {whole}, {value}, {index}");
        whole = ir.compute(Ty::BOOL, insert).name().to_string();
    }
    ir.terminate(format_args!("ret {{{types}}} {whole}"));
}

impl<'a> Frame<'a> {
    fn take(&self, storage: Storage, bits: u32) -> Value<'a> {
        match storage {
            Storage::Register(register) => self.read(register).packed(),
            Storage::Variable(id) if bits == 0 => self
                .pointer(id)
                .address()
                .resize(Ty::I32)
                .to_pointer(AddressSpace::Private),
            Storage::Variable(id) => self.pointer(id).load(passed_type(bits)),
        }
    }

    fn put(&self, storage: Storage, value: Value<'a>) {
        match storage {
            Storage::Register(register) => self.write(register, value),
            Storage::Variable(id) if value.ty == passed_type(0) => self.place(id, value),
            Storage::Variable(id) => writable(self.pointer(id)).store(value),
        }
    }
}

fn storage(operand: OperandKind) -> Option<Storage> {
    match operand {
        OperandKind::Register(register) => Some(Storage::Register(register)),
        OperandKind::Variable(id, _) => Some(Storage::Variable(id)),
        _ => None,
    }
}

/// The last parameter may have no argument, if it is an array without a size.
fn argument<'a>(frame: &Frame<'a>, call: &Call, index: usize) -> Value<'a> {
    let bits = frame.unit.program[call.signature].parameters[index];
    let Some(operand) = frame.body[call.arguments].get(index) else {
        return frame.ir.i32(0).convert("inttoptr", passed_type(0));
    };
    match storage(operand.kind) {
        Some(storage) => frame.take(storage, bits),
        None => frame.operand(operand, Type::untyped(bits).unwrap_or(Type::B32)),
    }
}

pub fn give_results<'a>(frame: &Frame<'a>, call: &Call, results: &[Value<'a>]) {
    for (operand, &value) in frame.body[call.results].iter().zip(results) {
        if let Some(storage) = storage(operand.kind) {
            frame.put(storage, value);
        }
    }
}

fn results<'a>(frame: &Frame<'a>) -> Vec<Value<'a>> {
    let program = frame.unit.program;
    let sizes = &program[program[frame.id].signature].results;
    let results = frame.body.results.iter().zip(sizes);
    results.map(|(&it, &bits)| frame.take(it, bits)).collect()
}

pub fn lower(frame: &Frame, call: &Call) {
    let program = frame.unit.program;
    let signature = &program[call.signature];
    let (routine, mut arguments) = match call.callee {
        Callee::Direct(id) => (Routine::Function(program.definition(id)), Vec::new()),
        Callee::Indirect(register) => (
            Routine::Dispatcher(call.signature),
            vec![frame.read(register).packed()],
        ),
    };
    arguments.extend((0..signature.parameters.len()).map(|index| argument(frame, call, index)));
    let symbol = frame.unit.routine(routine, frame.environment);
    let outcome = invoke(frame.ir, &symbol, signature, &arguments);
    frame.exit_if(outcome[0]);
    give_results(frame, call, &outcome[1..]);
}

/// Whether a call goes to `callee`, which is one that it can reach.
pub fn leads_to<'a>(frame: &Frame<'a>, call: &Call, callee: FunctionId) -> Value<'a> {
    match call.callee {
        Callee::Direct(_) => frame.ir.bool(true),
        Callee::Indirect(register) => frame.read(register).packed().equals(callee.address()),
    }
}

fn pass<'a>(caller: &Frame<'a>, call: &Call, callee: &Frame<'a>, by_address: bool) {
    let sizes = caller.unit.program[call.signature].parameters.iter();
    let chosen = sizes
        .enumerate()
        .filter(|&(_, &bits)| (bits == 0) == by_address);
    // An argument and another's parameter may have the same variable.
    let arguments: Vec<_> = chosen
        .map(|(index, _)| (index, argument(caller, call, index)))
        .collect();
    for (index, value) in arguments {
        callee.put(callee.body.parameters[index], value);
    }
}

/// For a callee that is copied into its kernel. This comes at the kernel's start, [`enter`] at the
/// copy's start and [`leave`] at its end.
pub fn pass_addresses<'a>(caller: &Frame<'a>, call: &Call, callee: &Frame<'a>) {
    pass(caller, call, callee, true);
}

pub fn enter<'a>(caller: &Frame<'a>, call: &Call, callee: &Frame<'a>) {
    pass(caller, call, callee, false);
}

pub fn leave<'a>(caller: &Frame<'a>, call: &Call, callee: &Frame<'a>) {
    if let Some((_, used)) = callee.arena.get() {
        used.set(callee.ir.i32(0));
    }
    give_results(caller, call, &results(callee));
}

pub fn define(unit: &Unit, routine: Routine, environment: Environment) {
    let ir = Builder::default();
    let (signature, mut parameters) = match routine {
        Routine::Function(id) => (unit.program[id].signature, Vec::new()),
        Routine::Dispatcher(signature) => (signature, vec![ir.fresh(Ty::I64)]),
    };
    let sizes = &unit.program[signature].parameters;
    parameters.extend(sizes.iter().map(|&bits| ir.fresh(passed_type(bits))));
    let mut inlining = "";
    match routine {
        Routine::Dispatcher(_) => dispatch(unit, signature, environment, &parameters),
        Routine::Function(id) => match unit.valid.builtin(id) {
            Some(builtin) => {
                give_back(&ir, &run_builtin(unit, builtin, &parameters));
                inlining = " noinline";
            }
            None => function(unit, &ir, id, environment, &parameters),
        },
    }
    let heading = format!(
        "internal fastcc {{{}}} @\"{}\"({}){inlining}",
        list(outcome_types(&unit.program[signature])),
        unit.routine(routine, environment),
        list(parameters),
    );
    unit.define(&heading, environment, &ir);
}

fn function<'a>(
    unit: &'a Unit,
    ir: &'a Builder,
    id: FunctionId,
    environment: Environment,
    parameters: &[Value<'a>],
) {
    let frame = Frame::new(unit, ir, id, environment);
    for (&storage, &value) in frame.body.parameters.iter().zip(parameters) {
        frame.put(storage, value);
    }
    frame.statements(|has_exited| {
        give_back(ir, &[vec![ir.bool(has_exited)], results(&frame)].concat());
    });
}

fn dispatch(unit: &Unit, id: SignatureId, environment: Environment, parameters: &[Value]) {
    let (address, signature) = (parameters[0], &unit.program[id]);
    let ir = address.ir;
    for &candidate in unit.valid.candidates(id) {
        let callee = Routine::Function(candidate);
        ir.when(address.equals(candidate.address()), || {
            let symbol = unit.routine(callee, environment);
            give_back(ir, &invoke(ir, &symbol, signature, &parameters[1..]));
        });
    }
    print::report_fault(unit, ir, mailbox::TRAP);
    let mut outcome: Vec<_> = outcome_types(signature)
        .map(|ty| ir.constant(ty, 0))
        .collect();
    outcome[0] = ir.bool(true);
    give_back(ir, &outcome);
}

fn run_builtin<'a>(unit: &Unit, builtin: Builtin, arguments: &[Value<'a>]) -> Outcome<'a> {
    let ir = arguments[0].ir;
    match builtin {
        Builtin::Printf => vec![
            ir.bool(false),
            print::printf(unit, arguments[0], arguments[1]),
        ],
        Builtin::Malloc => vec![ir.bool(false), heap::allocate(unit, arguments[0])],
        Builtin::Free => {
            heap::free(unit, arguments[0]);
            vec![ir.bool(false)]
        }
        Builtin::GridHandle => vec![ir.bool(false), special::grid_workspace(ir)],
        Builtin::GridSync => {
            let is_ordinary_launch = arguments[0].equals(0);
            let trap = || print::report_fault(unit, ir, mailbox::TRAP);
            ir.choose(is_ordinary_launch, trap, || {
                barrier::whole_grid(arguments[0])
            });
            vec![is_ordinary_launch, ir.i32(0)]
        }
        Builtin::SetConditional => {
            // A condition's handle is the address of its word in the host's memory.
            let word = arguments[0].to_pointer(AddressSpace::Global);
            word.store_atomic(arguments[1], print::RELEASE);
            vec![ir.bool(false)]
        }
        Builtin::AssertFail => {
            print::failed_assertion(unit, arguments);
            vec![ir.bool(true)]
        }
    }
}
