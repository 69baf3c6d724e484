//! Queues.

use super::{Address, Out, Status, call};
use crate::abi::*;
use crate::queue::{ErrorCallback, Indices};
use crate::topology::Agent;
use std::ffi::c_int;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};

#[unsafe(no_mangle)]
extern "C" fn hsa_queue_create(
    agent: hsa_agent_t,
    packets: u32,
    kind: hsa_queue_type32_t,
    callback: Option<extern "C" fn(Status, Address, Address)>,
    data: Address,
    _scratch_bytes: u32,
    _lds_bytes: u32,
    queue: Out<Address>,
) -> Status {
    call(|runtime| {
        let on_error = callback
            .map(|it| Box::new(move |status, queue| it(status, queue, data)) as ErrorCallback);
        queue.set_with(|| {
            runtime.queues.create(
                runtime,
                Agent::find_gpu(runtime, agent)?,
                packets,
                kind,
                on_error,
            )
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn hsa_queue_destroy(queue: Address) -> Status {
    call(|runtime| runtime.queues.destroy(queue))
}

#[unsafe(no_mangle)]
extern "C" fn hsa_queue_inactivate(queue: Address) -> Status {
    call(|runtime| runtime.queues.inactivate(queue))
}

#[unsafe(no_mangle)]
extern "C" fn hsa_queue_store_read_index_screlease(queue: Option<&Indices>, index: u64) {
    queue.inspect(|queue| queue.read.store(index, Release));
}

#[unsafe(no_mangle)]
extern "C" fn hsa_queue_add_write_index_screlease(queue: Option<&Indices>, amount: u64) -> u64 {
    queue.map_or(0, |queue| queue.write.fetch_add(amount, AcqRel))
}

#[unsafe(no_mangle)]
extern "C" fn hsa_queue_load_write_index_relaxed(queue: Option<&Indices>) -> u64 {
    queue.map_or(0, |queue| queue.write.load(Acquire))
}

#[unsafe(no_mangle)]
extern "C" fn hsa_queue_load_read_index_scacquire(queue: Option<&Indices>) -> u64 {
    queue.map_or(0, |queue| queue.read.load(Acquire))
}

#[unsafe(no_mangle)]
extern "C" fn hsa_queue_load_read_index_relaxed(queue: Option<&Indices>) -> u64 {
    hsa_queue_load_read_index_scacquire(queue)
}

/// A priority is a hint. Here all queues run at once, with equal shares.
#[unsafe(no_mangle)]
extern "C" fn hsa_amd_queue_set_priority(queue: Address, _priority: u32) -> Status {
    call(|runtime| runtime.queues.require_known(queue))
}

/// Times are always recorded.
#[unsafe(no_mangle)]
extern "C" fn hsa_amd_profiling_set_profiler_enabled(queue: Address, _enable: c_int) -> Status {
    call(|runtime| runtime.queues.require_known(queue))
}

/// The mask is checked as on RDNA, where the two units of a pair go together. Here every queue has
/// the same threads whatever its mask.
#[unsafe(no_mangle)]
extern "C" fn hsa_amd_queue_cu_set_mask(
    queue: Address,
    bits: u32,
    mask: super::Array<u32>,
) -> Status {
    call(|runtime| {
        let is_paired = |word: &u32| (word ^ word >> 1) & 0x5555_5555 == 0;
        let is_valid =
            bits.is_multiple_of(32) && mask.get(bits as usize / 32)?.iter().all(is_paired);
        crate::status::require(is_valid, crate::status::INVALID_ARGUMENT)?;
        runtime.queues.require_known(queue)
    })
}
