//! Each device's primary context.

use std::sync::Arc;

use super::context::{prepare_end, tear_down};
use crate::base::handle::Handle;
use crate::device::{Device, PerDevice};
use crate::error::Result;
use crate::locks::{Lazy, Mutex, rank};
use crate::queue::context::Context;

static PRIMARIES: PerDevice<Primary> = PerDevice::new();

#[derive(Default)]
struct Primary {
    handle: Lazy<Handle<Context>>,
    state: Mutex<State, { rank::PRIMARY_CONTEXT }>,
}

#[derive(Default)]
struct State {
    retains: u64,
    /// For its next activation.
    flags: u32,
}

/// Always the same, though it names a context only while that is active.
pub fn handle(device: &Device) -> Result<Handle<Context>> {
    PRIMARIES
        .of(device)
        .handle
        .get_or_make(Handle::reserve)
        .copied()
}

/// The device whose primary context this is, whether active or not.
pub fn device_with(handle: Handle<Context>) -> Option<&'static Device> {
    let found = PRIMARIES
        .each()
        .find(|(_, primary)| primary.handle.get() == Some(&handle));
    found.map(|(device, _)| device)
}

pub fn retain(device: &'static Device) -> Result<Handle<Context>> {
    let handle = handle(device)?;
    let mut state = PRIMARIES.of(device).state.lock();
    if !handle.is_open() {
        Context::open(handle, device, state.flags, true);
    }
    state.retains += 1;
    Ok(handle)
}

pub fn release(device: &Device) -> Result {
    let (handle, state) = (handle(device)?, &PRIMARIES.of(device).state);
    let mut is_prepared = false;
    loop {
        let mut state = state.lock();
        ensure!(
            state.retains > 0,
            INVALID_CONTEXT,
            "the primary context is not retained"
        );
        if state.retains > 1 || is_prepared {
            state.retains -= 1;
            let ended = (state.retains == 0).then(|| deactivate(handle, &mut state));
            drop(state);
            ended.flatten().into_iter().for_each(tear_down);
            return Ok(());
        }
        drop(state);
        handle.find().inspect(|context| prepare_end(context));
        is_prepared = true;
    }
}

/// The retains stay, so each can still be released.
pub fn reset(device: &Device) -> Result {
    let handle = handle(device)?;
    handle.find().inspect(|context| prepare_end(context));
    let ended = deactivate(handle, &mut PRIMARIES.of(device).state.lock());
    ended.into_iter().for_each(tear_down);
    Ok(())
}

fn deactivate(handle: Handle<Context>, state: &mut State) -> Option<Arc<Context>> {
    state.flags = 0;
    handle.close().ok()
}

pub fn set_flags(device: &Device, flags: u32) -> Result {
    let handle = handle(device)?;
    let mut state = PRIMARIES.of(device).state.lock();
    state.flags = flags;
    if let Some(context) = handle.find() {
        context.settings.lock().flags = flags;
    }
    Ok(())
}

/// Its flags, and whether it is active.
pub fn state(device: &Device) -> Result<(u32, bool)> {
    let handle = handle(device)?;
    let state = PRIMARIES.of(device).state.lock();
    Ok(match handle.find() {
        Some(context) => (context.settings.lock().flags, true),
        None => (state.flags, false),
    })
}
