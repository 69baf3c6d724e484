//! The call graph, backwards: what holds of a function also holds of those that reach it.

use crate::ir::{FunctionId, SignatureId};

use super::{Routine, Valid};

pub struct Callers {
    /// By function, and after those by the signature of indirect calls.
    of: Vec<Vec<usize>>,
}

impl Callers {
    pub fn new(valid: &Valid) -> Self {
        let program = valid.program();
        let index = |routine| match routine {
            Routine::Function(id) => id.index(),
            Routine::Dispatcher(id) => program.functions.len() + id.index(),
        };
        let mut of = vec![Vec::new(); program.functions.len() + program.signatures.len()];
        let dispatchers = (0..program.signatures.len() as u32)
            .map(SignatureId)
            .map(Routine::Dispatcher);
        for routine in program
            .function_ids()
            .map(Routine::Function)
            .chain(dispatchers)
        {
            for callee in valid.callees(routine) {
                of[index(callee)].push(index(routine));
            }
        }
        Self { of }
    }

    /// For each function, the first of `sources` that it is or can reach.
    pub fn spread(&self, sources: impl Iterator<Item = FunctionId>) -> Vec<Option<FunctionId>> {
        let (mut reached, mut work) = (vec![None; self.of.len()], Vec::new());
        for source in sources {
            work.push(source.index());
            while let Some(index) = work.pop() {
                if reached[index].is_none() {
                    reached[index] = Some(source);
                    work.extend(&self.of[index]);
                }
            }
        }
        reached
    }
}
