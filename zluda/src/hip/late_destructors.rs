//! Workaround *late destructors*: at exit, HIP 6 deletes its record of the exiting thread. Unless that
//! thread loaded HIP, a thread-local's destructor has just done the same, and the process crashes.
//!
//! So HIP's thread-local destructors run with the thread's keys instead, which `exit` leaves alone.

use std::cell::RefCell;
use std::ffi::{c_int, c_void};
use std::mem::ManuallyDrop;
use std::path::Path;

use crate::os::ThreadEnd;

type Destructor = unsafe extern "C" fn(*mut c_void);
type Pending = RefCell<Vec<(Destructor, *mut c_void)>>;

thread_local!(static PENDING: ManuallyDrop<Pending> = const { ManuallyDrop::new(RefCell::new(Vec::new())) });

static END: ThreadEnd = ThreadEnd::new(run_all);

/// Comes before HIP starts. The adapter for NVIDIA's GPUs has no such import.
pub fn intercept(hip: &Path) {
    let replace = |imports: plthook::ObjectFile| {
        // SAFETY: it has the signature of the function that it replaces, and stays loaded.

        unsafe { imports.replace("__cxa_thread_atexit", register as *const c_void) }
            .map(|mut old| old.discard())
    };
    if let Err(cause) = plthook::ObjectFile::open_file(hip).and_then(replace) {
        log::debug!("HIP's thread-local destructors are left as they are: {cause}");
    }
}

extern "C" fn register(
    destructor: Destructor,
    object: *mut c_void,
    _library: *mut c_void,
) -> c_int {
    PENDING.with(|pending| pending.borrow_mut().push((destructor, object)));
    END.request();
    0
}

/// The newest first, as C++ has it. A destructor may add another.
extern "C" fn run_all(_: *mut c_void) {
    while let Some((destructor, object)) = PENDING.with(|pending| pending.borrow_mut().pop()) {
        // SAFETY: HIP asked for this call at this thread's end.
        unsafe { destructor(object) };
    }
    PENDING.with(|pending| drop(pending.take()));
}
