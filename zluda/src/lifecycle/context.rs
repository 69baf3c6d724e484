//! The beginning and the end of a context.

use std::sync::Arc;

use crate::base::handle::{self, Handle};
use crate::device::Device;
use crate::error::Result;
use crate::memory;
use crate::memory::reclaim::{self, Occasion};
use crate::queue::capture;
use crate::queue::context::{self, Context};
use crate::resources::{housekeeping, pool};

pub fn create(device: &'static Device, flags: u32) -> Result<Handle<Context>> {
    let handle = Handle::reserve()?;
    Context::open(handle, device, flags, false);
    Ok(handle)
}

pub fn destroy(handle: Handle<Context>) -> Result {
    let context = handle.get()?;
    ensure!(
        !context.is_primary,
        INVALID_CONTEXT,
        "a primary context is released, not destroyed"
    );
    ensure!(
        context.green().is_none(),
        INVALID_CONTEXT,
        "a green context needs cuGreenCtxDestroy"
    );
    prepare_end(&context);
    drop(context);
    handle.remove().map(tear_down)
}

/// Comes while the context's handle still names it.
pub(super) fn prepare_end(context: &Context) {
    context.announce_end();
    // Destroying it is how a program recovers from a fault.
    let _ = context.synchronize();
}

/// Releases all that a context owns, once its handle names it no more.
pub(super) fn tear_down(context: Arc<Context>) {
    // For work that another thread has added since.
    let _ = context.synchronize();
    context.mark_destroyed();
    capture::abandon_in(context.id);
    handle::remove_owned_by(context.owner());
    memory::remove_owned_by(context.owner());
    context.unlist();
    drop(context);
    pool::release_over_thresholds(None);
    match context::all().is_empty() {
        true => reclaim::give_back(Occasion::NoContext),
        false => housekeeping::if_idle(Occasion::Inspection),
    }
}
