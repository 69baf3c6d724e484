//! Releases have no caller to report to. One that HIP refuses is kept, and tried again.

use cuda_types::CUresult;

use super::status::FAULTS;
use crate::error::Result;
use crate::locks::{Mutex, before_waiting};

type Release = Box<dyn Fn() -> Result + Send>;

static REFUSED: Mutex<Vec<Release>> = Mutex::new(Vec::new());

pub(super) fn release(call: impl Fn() -> Result + Send + 'static) {
    if may_pass_later(call()) {
        REFUSED.lock().push(Box::new(call));
    }
}

/// An object that HIP does not know stays unknown, and a fault lasts.
fn may_pass_later(result: Result) -> bool {
    const UNKNOWN_OBJECT: [CUresult; 2] = [
        CUresult::CUDA_ERROR_INVALID_VALUE,
        CUresult::CUDA_ERROR_INVALID_HANDLE,
    ];
    result.is_err_and(|error| {
        log::warn!("{}", error.text());
        !UNKNOWN_OBJECT.contains(&error.code) && !FAULTS.contains(&error.code)
    })
}

/// In their first order, which is that of what depends on what.
pub fn retry_releases() {
    before_waiting();
    let mut refused = std::mem::take(&mut *REFUSED.lock());
    refused.retain(|call| may_pass_later(call()));
    REFUSED.lock().splice(..0, refused);
}
