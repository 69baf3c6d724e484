//! What is known of the registers that a function writes only once, as compilers mostly do.
//!
//! LLVM finds the same facts, but too late for us to choose an instruction by them.

use foldhash::HashMap;

use crate::ir::{Action, Body, Operand, OperandKind, Program, Storage};
use crate::isa::{Form, Modifier, Opcode, Type};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Known {
    Nothing,
    Bits(u64),
    /// An `.f32` from 0 to 1.
    Saturated,
}

/// By register number.
pub fn registers(program: &Program, body: &Body) -> HashMap<u32, Known> {
    let mut known = HashMap::default();
    let mut write = |number, fact| {
        known
            .entry(number)
            .and_modify(|it| *it = Known::Nothing)
            .or_insert(fact);
    };
    for storage in &body.parameters {
        if let Storage::Register(register) = storage {
            write(register.number, Known::Nothing);
        }
    }
    let mut written: Vec<&Operand> = Vec::new();
    for statement in &body.statements {
        let mut fact = Known::Nothing;
        match &statement.action {
            Action::Label(_) => {}
            Action::Call(call) => written.extend(&body[call.results]),
            Action::Instruction(form, operands) => {
                let (form, operands) = (&program[*form], &body[*operands]);
                if form.slots.first().is_some_and(|slot| slot.is_written) {
                    fact = result_of(form, operands);
                    written.push(&operands[0]);
                }
            }
        }
        while let Some(operand) = written.pop() {
            match operand.kind {
                OperandKind::Register(register) => write(register.number, fact),
                OperandKind::Selected(register, _) => write(register.number, Known::Nothing),
                OperandKind::Vector(items) | OperandKind::Pair(items) => {
                    fact = Known::Nothing;
                    written.extend(&body[items]);
                }
                _ => {}
            }
        }
    }
    known
}

fn result_of(form: &Form, operands: &[Operand]) -> Known {
    match (form.opcode, operands.get(1).map(|source| source.kind)) {
        (Opcode::Mov, Some(OperandKind::Constant(constant))) => constant
            .encode(form.ty())
            .map_or(Known::Nothing, Known::Bits),
        _ if form.has(Modifier::Sat) && form.ty() == Type::F32 => Known::Saturated,
        _ => Known::Nothing,
    }
}
