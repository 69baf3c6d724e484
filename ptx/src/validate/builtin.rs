//! The functions that CUDA's driver supplies to every module.

use crate::error::{Fallible, Fault};
use crate::ir::{Function, Program};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Builtin {
    Printf,
    AssertFail,
    Malloc,
    Free,
}

impl Builtin {
    pub fn of(program: &Program, function: &Function) -> Fallible<Option<Self>> {
        let (builtin, results, parameters): (_, &[u32], &[u32]) = match &*function.name {
            _ if function.body.is_some() || function.is_kernel => return Ok(None),
            "vprintf" => (Self::Printf, &[32], &[64, 64]),
            "__assertfail" => (Self::AssertFail, &[], &[64, 64, 32, 64, 64]),
            "malloc" => (Self::Malloc, &[64], &[64]),
            "free" => (Self::Free, &[], &[64]),
            _ => return Ok(None),
        };
        let declared = &program[function.signature];
        if declared.results != results || declared.parameters != parameters {
            let message = format!("`{}` does not match CUDA's prototype", function.name);
            return Err(Fault::invalid(function.at, message));
        }
        Ok(Some(builtin))
    }
}
