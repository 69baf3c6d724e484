//! Lets a test make any call of HIP fail, and count those that succeed. It takes the feature
//! `self-check`, which adds three exports; `tests/programs/failing_hip.c` uses them.

#[cfg(not(feature = "self-check"))]
#[inline(always)]
pub fn pass<Status>(_function: &str, call: impl FnOnce() -> Status) -> Status {
    call()
}

#[cfg(feature = "self-check")]
pub use enabled::pass;

#[cfg(feature = "self-check")]
mod enabled {
    use std::collections::BTreeMap;
    use std::ffi::CString;
    use std::sync::{Mutex, MutexGuard, PoisonError};

    use cuda_types::CUresult;
    use hip_sys::hip::hipError_t;

    type Text<'call> = edge::Text<'call, CUresult>;

    struct Failure {
        /// With none, every function counts.
        function: Option<CString>,
        calls_to_spare: usize,
        status: hipError_t,
    }

    struct State {
        planned: Option<Failure>,
        failed: Option<CString>,
        successes: BTreeMap<&'static [u8], i64>,
    }

    /// Not one of the driver's own locks, since HIP is called under the innermost of those.
    fn state() -> MutexGuard<'static, State> {
        static STATE: Mutex<State> = Mutex::new(State {
            planned: None,
            failed: None,
            successes: BTreeMap::new(),
        });
        STATE.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn pass(function: &'static str, call: impl FnOnce() -> hipError_t) -> hipError_t {
        let is_due = |failure: &mut Failure| {
            let named = failure.function.as_ref();
            if named.is_some_and(|name| name.as_bytes() != function.as_bytes()) {
                return false;
            }
            let is_due = failure.calls_to_spare == 0;
            failure.calls_to_spare = failure.calls_to_spare.saturating_sub(1);
            is_due
        };
        let due = state().planned.take_if(is_due);
        if let Some(failure) = due {
            state().failed = CString::new(function).ok();
            return failure.status;
        }
        let status = call();
        if status == hipError_t::hipSuccess {
            *state().successes.entry(function.as_bytes()).or_default() += 1;
        }
        status
    }

    /// After so many calls of the function, or with null of any, one gives `status` without reaching
    /// HIP. Success cancels the plan.
    #[unsafe(no_mangle)]
    extern "C" fn redshim_fail_hip(function: Text, calls_to_spare: usize, status: hipError_t) {
        let mut state = state();
        state.failed = None;
        state.planned = (status != hipError_t::hipSuccess).then(|| Failure {
            function: function.read("").ok().map(CString::from),
            calls_to_spare,
            status,
        });
    }

    /// The function that has been made to fail, or null. The text lasts until the next plan.
    #[unsafe(no_mangle)]
    extern "C" fn redshim_failed_hip() -> *const std::ffi::c_char {
        (state().failed.as_ref()).map_or(std::ptr::null(), |name| name.as_ptr())
    }

    #[unsafe(no_mangle)]
    extern "C" fn redshim_hip_successes(function: Text) -> i64 {
        let name = function.read("").unwrap_or_default().to_bytes();
        state().successes.get(name).copied().unwrap_or(0)
    }
}
