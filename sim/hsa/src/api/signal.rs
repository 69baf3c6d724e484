//! Signals. Every operation is sequentially consistent, whatever order its name asks for.

use super::{Address, Out, SignalHandle, Status, call};
use crate::abi::*;
use crate::signal::{Condition, Signal};
use crate::status::{INVALID_ARGUMENT, Result};
use std::sync::atomic::Ordering;
use std::time::Duration;

fn valid(signal: SignalHandle) -> Result<&'static Signal> {
    signal.ok_or(HSA_STATUS_ERROR_INVALID_SIGNAL)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_signal_create(
    value: i64,
    _count: u32,
    _consumers: Address,
    signal: Out<&'static Signal>,
) -> Status {
    call(|runtime| signal.set_with(|| Ok(runtime.signals.create(runtime, value))))
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_signal_create(
    value: i64,
    count: u32,
    consumers: Address,
    _attributes: u64,
    signal: Out<&'static Signal>,
) -> Status {
    hsa_signal_create(value, count, consumers, signal)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_signal_destroy(signal: SignalHandle) -> Status {
    call(|runtime| runtime.signals.destroy(valid(signal)?))
}

#[unsafe(no_mangle)]
extern "C" fn hsa_signal_load_relaxed(signal: SignalHandle) -> i64 {
    signal.map_or(0, Signal::load)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_signal_store_screlease(signal: SignalHandle, value: i64) {
    signal.inspect(|signal| signal.store(value));
}

#[unsafe(no_mangle)]
extern "C" fn hsa_signal_store_relaxed(signal: SignalHandle, value: i64) {
    hsa_signal_store_screlease(signal, value);
}

#[unsafe(no_mangle)]
extern "C" fn hsa_signal_silent_store_relaxed(signal: SignalHandle, value: i64) {
    signal.inspect(|signal| signal.value().store(value, Ordering::SeqCst));
}

#[unsafe(no_mangle)]
extern "C" fn hsa_signal_add_relaxed(signal: SignalHandle, amount: i64) {
    signal.inspect(|signal| signal.add(amount));
}

#[unsafe(no_mangle)]
extern "C" fn hsa_signal_subtract_relaxed(signal: SignalHandle, amount: i64) {
    hsa_signal_add_relaxed(signal, amount.wrapping_neg());
}

/// Sleeps even if asked to spin: the cores are needed to run the GPU.
#[unsafe(no_mangle)]
extern "C" fn hsa_signal_wait_scacquire(
    signal: SignalHandle,
    condition: hsa_signal_condition_t,
    value: i64,
    nanoseconds: u64,
    _state: u32,
) -> i64 {
    match (signal, Condition::new(condition, value)) {
        (Some(signal), Ok(condition)) => signal.wait(condition, Duration::from_nanos(nanoseconds)),
        _ => hsa_signal_load_relaxed(signal),
    }
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_signal_async_handler(
    signal: SignalHandle,
    condition: hsa_signal_condition_t,
    value: i64,
    handler: Option<extern "C" fn(i64, Address) -> bool>,
    data: Address,
) -> Status {
    call(|runtime| {
        let handler = handler.ok_or(INVALID_ARGUMENT)?;
        valid(signal)?.handle_async(runtime, Condition::new(condition, value)?, move |value| {
            handler(value, data)
        });
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_signal_value_pointer(signal: SignalHandle, pointer: Out<*mut i64>) -> Status {
    call(|_| pointer.set(valid(signal)?.value().as_ptr()))
}

/// Times are always recorded.
#[unsafe(no_mangle)]
extern "C" fn hsa_amd_profiling_async_copy_enable(_enable: bool) -> Status {
    call(|_| Ok(()))
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_profiling_get_async_copy_time(
    signal: SignalHandle,
    times: Out<[u64; 2]>,
) -> Status {
    call(|_| times.set(valid(signal)?.times()))
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_profiling_get_dispatch_time(
    _agent: hsa_agent_t,
    signal: SignalHandle,
    times: Out<[u64; 2]>,
) -> Status {
    hsa_amd_profiling_get_async_copy_time(signal, times)
}
