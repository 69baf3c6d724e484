//! Where each copy of the runtime keeps its state for a context, under a key of its own.

use std::sync::Arc;

use cuda_types::CUresult;

use crate::api::arguments::Out;
use crate::base::handle::Handle;
use crate::error::{Error, Result};
use crate::locks::RwLock;
use crate::queue::context::Context;
use crate::queue::current;

/// Only the runtime can make one, which it does to have it called with these.
pub type Destructor = Option<extern "C" fn(Handle<Context>, key: usize, value: usize)>;

struct Entry {
    key: usize,
    value: usize,
    destructor: Destructor,
}

/// A process has a few copies of the runtime at most, so a list is quickest.
type Storage = Arc<RwLock<Vec<Entry>>>;

fn attach(context: &Context) -> Storage {
    let (storage, handle) = (Storage::default(), Context::handle_of(context));
    let ending = storage.clone();
    context.on_end(move || {
        let entries = std::mem::take(&mut *ending.write());
        for Entry {
            key,
            value,
            destructor,
        } in entries
        {
            destructor.inspect(|destructor| destructor(handle, key, value));
        }
    });
    storage
}

/// The runtime asks before nearly every call, and takes a failure as its cue to start. So a
/// context with a fault still answers, and a failure is not worth a line in the log.
fn with_entries<T>(
    context: Handle<Context>,
    action: impl FnOnce(&RwLock<Vec<Entry>>) -> Option<T>,
) -> Result<T> {
    let given = Some(context).filter(|context| !context.is_null());
    let context = (given.or_else(current::top).and_then(Handle::look_up))
        .ok_or(Error::silent(CUresult::CUDA_ERROR_INVALID_CONTEXT))?;
    let attachment = context
        .attachment
        .get_or_init(|| Box::new(attach(&context)));
    (attachment.downcast_ref::<Storage>())
        .and_then(|storage| action(storage))
        .ok_or(Error::silent(CUresult::CUDA_ERROR_INVALID_HANDLE))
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
