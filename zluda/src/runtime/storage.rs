//! Where each copy of the runtime keeps its state for a context, under a key of its own.

use std::any::Any;
use std::sync::Arc;

use cuda_types::CUresult;
use parking_lot::RwLock;

use crate::abi::Out;
use crate::core::context::{Attachment, Context};
use crate::core::handle::Handle;
use crate::core::thread;
use crate::error::{Error, Result};

pub type Destructor = Option<unsafe extern "C" fn(Handle<Context>, key: usize, value: usize)>;

struct Entry {
    key: usize,
    value: usize,
    destructor: Destructor,
}

/// A process has a few copies of the runtime at most, so a list is quickest.
#[derive(Default)]
struct Storage(RwLock<Vec<Entry>>);

impl Attachment for Storage {
    fn context_ends(&self, context: Handle<Context>) {
        let entries = std::mem::take(&mut *self.0.write());
        for entry in entries {
            if let Some(destructor) = entry.destructor {
                // SAFETY: the runtime stored it to be called so, and no lock is held.
                unsafe { destructor(context, entry.key, entry.value) };
            }
        }
    }
}

/// The runtime asks before nearly every call, and takes a failure as its cue to start. So a
/// context with a fault still answers, and a failure is not worth a line in the log.
fn with_entries<T>(
    context: Handle<Context>,
    action: impl FnOnce(&RwLock<Vec<Entry>>) -> Option<T>,
) -> Result<T> {
    let given = Some(context).filter(|context| !context.is_null());
    let context: Arc<Context> = (given.or_else(thread::current_context))
        .and_then(Handle::find)
        .ok_or(silent(CUresult::CUDA_ERROR_INVALID_CONTEXT))?;
    let attachment: &dyn Any = &**context.attachment.get_or_init(|| Box::<Storage>::default());
    (attachment.downcast_ref::<Storage>())
        .and_then(|storage| action(&storage.0))
        .ok_or(silent(CUresult::CUDA_ERROR_INVALID_HANDLE))
}

const fn silent(code: CUresult) -> Error {
    Error { code, cause: None }
}

pub fn store(context: Handle<Context>, key: usize, value: usize, destructor: Destructor) -> Result {
    with_entries(context, |entries| {
        let mut entries = entries.write();
        entries.retain(|entry| entry.key != key);
        entries.push(Entry {
            key,
            value,
            destructor,
        });
        Some(())
    })
}

pub fn remove(context: Handle<Context>, key: usize) -> Result {
    with_entries(context, |entries| {
        let mut entries = entries.write();
        entries
            .extract_if(.., |entry| entry.key == key)
            .next()
            .map(drop)
    })
}

pub fn look_up(value: Out<usize>, context: Handle<Context>, key: usize) -> Result {
    let value = value.required()?;
    value.set(with_entries(context, |entries| {
        let entries = entries.read();
        Some(entries.iter().find(|entry| entry.key == key)?.value)
    })?)
}
