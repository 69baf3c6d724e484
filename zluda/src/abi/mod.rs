//! The C boundary. Every export passes through [`enter`] or [`refuse`].

mod pointers;

use std::fmt::{Debug, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

use cuda_types::CUresult;
pub use pointers::{In, Out, Text};

use crate::core::driver;
use crate::error::Result;
use crate::logging;

pub type Code = CUresult;

/// Runs one call. `arguments` names each argument to its parameter, for the trace.
#[inline]
pub fn enter(
    symbol: &'static str,
    needs_init: bool,
    arguments: impl FnOnce(&mut dyn FnMut(&str, &dyn Debug)),
    body: impl FnOnce() -> Result,
) -> Code {
    let guarded = catch_unwind(AssertUnwindSafe(|| {
        logging::start();
        let ready = if needs_init {
            driver::running()
        } else {
            Ok(())
        };
        let code = match ready.and_then(|()| body()) {
            Ok(()) => CUresult::CUDA_SUCCESS,
            Err(error) => {
                logging::report(symbol, &error);
                error.code
            }
        };
        if log::log_enabled!(log::Level::Trace) {
            let mut list = String::new();
            arguments(&mut |name, value| {
                let comma = if list.is_empty() { "" } else { ", " };
                let _ = write!(list, "{comma}{name}: {value:?}");
            });
            log::trace!("{symbol}({list}) = {}", logging::code_name(code));
        }
        code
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
