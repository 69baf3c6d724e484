//! The C boundary. Every export passes through [`enter`] or [`refuse`].

mod describe;
mod pointers;
mod tables;

use std::panic::{AssertUnwindSafe, catch_unwind};

use cuda_types::CUresult;
pub use describe::{Argument, describe};
pub use pointers::{In, Out, Text};
pub use tables::export_table;

use crate::core::driver;
use crate::error::{Error, Result};
use crate::{logging, trace};

pub type Code = CUresult;

/// Runs one call. `arguments` names each argument to its parameter, for the trace.
#[inline]
pub fn enter(
    symbol: &'static str,
    needs_init: bool,
    arguments: impl FnOnce(&mut dyn FnMut(&'static str, &dyn Argument)),
    body: impl FnOnce() -> Result,
) -> Code {
    let guarded = catch_unwind(AssertUnwindSafe(|| {
        logging::start();
        let ready = if needs_init {
            driver::running()
        } else {
            Ok(())
        };
        let call = trace::Call::begin();
        let result = ready.and_then(|()| body());
        if let Some(call) = call {
            let mut record = call.end(result.as_ref().err());
            arguments(&mut |name, value| record.add(name, value));
            record.show(symbol);
        }
        match result {
            Ok(()) => CUresult::CUDA_SUCCESS,
            Err(Error { code, cause: None }) => code,
            Err(error) => {
                logging::report(symbol, &error);
                error.code
            }
        }
    }));
    guarded.unwrap_or_else(|_| {
        log::error!("{symbol} met a fault in redshim itself; please report the message above");
        CUresult::CUDA_ERROR_UNKNOWN
    })
}

/// Answers a call that is not implemented.
#[inline(never)]
pub fn refuse(symbol: &'static str, reason: &str) -> Code {
    enter(symbol, false, |_| {}, || bail!(NOT_SUPPORTED, "{reason}"))
}
