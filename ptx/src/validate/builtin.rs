//! The functions that CUDA's driver, or its device runtime, supplies to every module.

use crate::error::{Fallible, Fault};
use crate::ir::{Function, Program};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Builtin {
    Printf,
    AssertFail,
    Malloc,
    Free,
    GridHandle,
    GridSync,
    SetConditional,
}

impl Builtin {
    pub fn of(program: &Program, function: &Function) -> Fallible<Option<Self>> {
        let (builtin, results, parameters): (_, &[u32], &[u32]) = match &*function.name {
            _ if function.body.is_some() || function.is_kernel || function.alias_of.is_some() => {
                return Ok(None);
            }
            "vprintf" => (Self::Printf, &[32], &[64, 64]),
            "__assertfail" => (Self::AssertFail, &[], &[64, 64, 32, 64, 64]),
            "malloc" => (Self::Malloc, &[64], &[64]),
            "free" => (Self::Free, &[], &[64]),
            "cudaCGGetIntrinsicHandle" => (Self::GridHandle, &[64], &[32]),
            "cudaCGSynchronize" | "cudaCGSynchronizeGrid" => (Self::GridSync, &[32], &[64, 32]),
            "cudaGraphSetConditional" => (Self::SetConditional, &[], &[64, 32]),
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

/// The beginnings of the names that NVIDIA's driver and device runtime supply and we do not.
const DEVICE_RUNTIME: &[&str] = &["cnp", "cuda", "__cuda", "cuGraph", "_cnp", "__cnp"];

/// The fault of using a name that no input defines.
pub fn missing(name: &str, at: u32) -> Fault {
    match DEVICE_RUNTIME.iter().any(|prefix| name.starts_with(prefix)) {
        true => Fault::unsupported(
            at,
            format!("`{name}`, of CUDA's device runtime, is not supported"),
        ),
        false => Fault::invalid(at, format!("`{name}` is never defined")),
    }
}
