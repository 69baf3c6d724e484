//! Contexts and the per-thread stack of them.

use std::ffi::c_void;

use cuda_types::{CUctx_flags, CUctxCreateParams, CUdevice, CUfunc_cache, CUlimit, CUsharedconfig};
use kernels::Mailbox;

use super::arguments::{In, Out};
use crate::base::handle::Handle;
use crate::base::launch_attributes::{GREATEST_PRIORITY, LEAST_PRIORITY};
use crate::device::Device;
use crate::error::{Report, Result, known_flags};
use crate::lifecycle::{self, primary};
use crate::queue::context::Context;
use crate::queue::event::Event;
use crate::queue::{capture, current};
use crate::resources::housekeeping;

type ContextHandle = Handle<Context>;

/// The version of the ABI in which sizes and addresses became 64 bits wide.
const API_VERSION: u32 = 3020;

pub fn check_flags(flags: u32) -> Result {
    known_flags(flags, CUctx_flags::CU_CTX_FLAGS_MASK.0)?;
    let schedules = flags & CUctx_flags::CU_CTX_SCHED_MASK.0;
    ensure!(
        schedules.count_ones() <= 1,
        INVALID_VALUE,
        "flags {flags:#x} name several schedules"
    );
    Ok(())
}

pub fn create(context: Out<ContextHandle>, flags: u32, device: CUdevice) -> Result {
    let (context, device) = (context.required()?, Device::get(device)?);
    check_flags(flags)?;
    let handle = lifecycle::context::create(device, flags)?;
    current::push(handle);
    context.set(handle)
}

pub fn create_with_affinity(
    context: Out<ContextHandle>,
    _affinities: *const c_void,
    affinity_count: i32,
    flags: u32,
    device: CUdevice,
) -> Result {
    ensure!(
        affinity_count >= 0,
        INVALID_VALUE,
        "the count of affinities is {affinity_count}"
    );
    ensure!(
        affinity_count == 0,
        UNSUPPORTED_EXEC_AFFINITY,
        "a context cannot be confined to part of the GPU"
    );
    create(context, flags, device)
}

pub fn create_with(
    context: Out<ContextHandle>,
    options: In<CUctxCreateParams>,
    flags: u32,
    device: CUdevice,
) -> Result {
    let options = options.read_if_given().unwrap_or_default();
    ensure!(
        options.cigParams.is_null(),
        NOT_SUPPORTED,
        "a context cannot be shared with graphics"
    );
    let affinities = options.execAffinityParams.cast();
    create_with_affinity(
        context,
        affinities,
        options.numExecAffinityParams,
        flags,
        device,
    )
}

pub fn destroy(handle: ContextHandle) -> Result {
    ensure!(!handle.is_null(), INVALID_VALUE, "the context is null");
    lifecycle::context::destroy(handle)?;
    if current::top() == Some(handle) {
        current::pop();
    }
    Ok(())
}

/// A primary context may be made current before it is retained, as NVIDIA's runtime does.
fn device_of(handle: ContextHandle) -> Result<&'static Device> {
    primary::device_with(handle).map_or_else(|| Ok(handle.get()?.device), Ok)
}

pub fn push(context: ContextHandle) -> Result {
    ensure!(!context.is_null(), INVALID_VALUE, "the context is null");
    device_of(context)?;
    current::push(context);
    Ok(())
}

pub fn pop(popped: Out<ContextHandle>) -> Result {
    let context = current::pop();
    popped.set_if_wanted(context.unwrap_or(Handle::NULL));
    ensure!(
        context.is_some(),
        INVALID_CONTEXT,
        "this thread has no context to pop"
    );
    Ok(())
}

pub fn set_current(context: ContextHandle) -> Result {
    if !context.is_null() {
        device_of(context)?;
    }
    current::pop();
    if !context.is_null() {
        current::push(context);
    }
    Ok(())
}

#[inline(always)]
pub fn current(context: Out<ContextHandle>) -> Result {
    context.set(current::top().unwrap_or(Handle::NULL))
}

pub fn current_device(device: Out<CUdevice>) -> Result {
    self::device(device, Handle::NULL)
}

pub fn device(device: Out<CUdevice>, context: ContextHandle) -> Result {
    let given = Some(context).filter(|context| !context.is_null());
    // NVIDIA's runtime asks this to learn whether there is a context.
    let context = given.or_else(current::top).ok_or_else(|| {
        error!(INVALID_CONTEXT, "this thread has no current context").reported(Report::Never)
    })?;
    device.required()?.set(device_of(context)?.ordinal())
}

pub fn synchronize_current() -> Result {
    synchronize(Handle::NULL)
}

pub fn synchronize(context: ContextHandle) -> Result {
    let context = Context::given_or_current(context)?;
    capture::forbid_in_context(context.id)?;
    context.synchronize()?;
    housekeeping::after_wait(None);
    Ok(())
}

pub fn record_event(context: ContextHandle, event: Handle<Event>) -> Result {
    let (context, event) = (context.get()?, event.get()?);
    ensure!(
        event.context.id == context.id,
        INVALID_HANDLE,
        "the event belongs to another context"
    );
    capture::forbid_in_context(context.id)?;
    context.record(&event)
}

pub fn wait_for_event(context: ContextHandle, event: Handle<Event>) -> Result {
    let (context, event) = (context.get()?, event.get()?);
    capture::forbid_in_context(context.id)?;
    context.hold_for(&event)
}

pub fn attach(attached: Out<ContextHandle>, flags: u32) -> Result {
    let (context, attached) = (Context::current()?, attached.required()?);
    known_flags(flags, 0u32)?;
    context.settings.lock().attachments += 1;
    attached.set(context.handle)
}

/// The one that matches no `attach` destroys the context.
pub fn detach(handle: ContextHandle) -> Result {
    let context = handle.get()?;
    ensure!(
        current::top() == Some(handle),
        INVALID_CONTEXT,
        "the context is not this thread's"
    );
    let mut settings = context.settings.lock();
    match settings.attachments.checked_sub(1) {
        Some(left) => settings.attachments = left,
        None => {
            drop(settings);
            destroy(handle)?;
        }
    }
    Ok(())
}

/// For the calls that concern a profiler, or lines kept in the L2 cache. There never is either, and
/// without them NVIDIA's do nothing too.
pub fn check_current() -> Result {
    Context::current().map(drop)
}

pub fn flags(flags: Out<u32>) -> Result {
    let context = Context::current()?;
    // A primary context always maps host memory.
    let implied = if context.is_primary {
        CUctx_flags::CU_CTX_MAP_HOST.0
    } else {
        0
    };
    flags.set(context.settings.lock().flags | implied)
}

pub fn set_flags(flags: u32) -> Result {
    let context = Context::current()?;
    check_flags(flags)?;
    context.settings.lock().flags = flags;
    Ok(())
}

pub fn id(context: ContextHandle, id: Out<u64>) -> Result {
    id.set(Context::given_or_current(context)?.own_id())
}

pub fn api_version(context: ContextHandle, version: Out<u32>) -> Result {
    // NVIDIA's runtime asks this to learn whether a primary context is active.
    Context::given_or_current(context).map_err(|error| error.reported(Report::Never))?;
    version.set(API_VERSION)
}

pub fn stream_priority_range(least: Out<i32>, greatest: Out<i32>) -> Result {
    Context::current()?;
    least.set_if_wanted(LEAST_PRIORITY);
    greatest.set_if_wanted(GREATEST_PRIORITY);
    Ok(())
}

pub fn limit(value: Out<usize>, limit: CUlimit) -> Result {
    let context = Context::current()?;
    let (value, settings) = (value.required()?, context.settings.lock());
    value.set(match limit {
        CUlimit::CU_LIMIT_STACK_SIZE => settings.stack_bytes,
        CUlimit::CU_LIMIT_PRINTF_FIFO_SIZE => Mailbox::BYTES,
        CUlimit::CU_LIMIT_MALLOC_HEAP_SIZE => settings.heap_bytes,
        CUlimit::CU_LIMIT_DEV_RUNTIME_PENDING_LAUNCH_COUNT => settings.pending_launches,
        CUlimit::CU_LIMIT_MAX_L2_FETCH_GRANULARITY => settings.l2_fetch_bytes,
        CUlimit::CU_LIMIT_SHMEM_SIZE => context.device.properties.sharedMemPerBlock,
        CUlimit::CU_LIMIT_PERSISTING_L2_CACHE_SIZE | CUlimit::CU_LIMIT_CIG_ENABLED => 0,
        _ => return absent_limit(limit),
    })
}

pub fn set_limit(limit: CUlimit, value: usize) -> Result {
    const SMALLEST_HEAP: usize = 4 << 20;
    let context = Context::current()?;
    match limit {
        CUlimit::CU_LIMIT_STACK_SIZE => context.set_stack_bytes(value)?,
        CUlimit::CU_LIMIT_MALLOC_HEAP_SIZE => context.set_heap_bytes(value.max(SMALLEST_HEAP))?,
        CUlimit::CU_LIMIT_PRINTF_FIFO_SIZE => {
            // CUDA may adjust a limit, and programs read back what they got.
            if value > Mailbox::BYTES {
                log::warn!(
                    "the printf buffer stays at {} bytes, not {value}",
                    Mailbox::BYTES
                );
            }
        }
        CUlimit::CU_LIMIT_DEV_RUNTIME_PENDING_LAUNCH_COUNT => {
            context.settings.lock().pending_launches = value
        }
        CUlimit::CU_LIMIT_MAX_L2_FETCH_GRANULARITY => {
            ensure!(
                value <= 128,
                INVALID_VALUE,
                "a fetch is at most 128 bytes, not {value}"
            );
            context.settings.lock().l2_fetch_bytes = value;
        }
        // It may be cut to what the GPU has, which is none.
        CUlimit::CU_LIMIT_PERSISTING_L2_CACHE_SIZE => {}
        CUlimit::CU_LIMIT_SHMEM_SIZE | CUlimit::CU_LIMIT_CIG_ENABLED => {
            bail!(NOT_PERMITTED, "limit {} is read-only", limit.0)
        }
        _ => absent_limit(limit)?,
    }
    Ok(())
}

fn absent_limit(limit: CUlimit) -> Result {
    ensure!(
        limit.0 < CUlimit::CU_LIMIT_MAX.0,
        INVALID_VALUE,
        "there is no limit {}",
        limit.0
    );
    bail!(
        UNSUPPORTED_LIMIT,
        "this GPU does not have limit {}",
        limit.0
    )
}

pub fn check_cache_preference(preference: CUfunc_cache) -> Result {
    let known = preference.0 <= CUfunc_cache::CU_FUNC_CACHE_PREFER_EQUAL.0;
    ensure!(
        known,
        INVALID_VALUE,
        "there is no cache preference {}",
        preference.0
    );
    Ok(())
}

pub fn check_shared_banks(banks: CUsharedconfig) -> Result {
    let known = banks.0 <= CUsharedconfig::CU_SHARED_MEM_CONFIG_EIGHT_BYTE_BANK_SIZE.0;
    ensure!(known, INVALID_VALUE, "there is no bank size {}", banks.0);
    Ok(())
}

pub fn cache_preference(preference: Out<CUfunc_cache>) -> Result {
    preference.set(Context::current()?.settings.lock().cache)
}

pub fn set_cache_preference(preference: CUfunc_cache) -> Result {
    let context = Context::current()?;
    check_cache_preference(preference)?;
    context.settings.lock().cache = preference;
    Ok(())
}

pub fn shared_banks(banks: Out<CUsharedconfig>) -> Result {
    Context::current()?;
    banks.set(CUsharedconfig::CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE)
}

/// CUDA defines this as having no effect where the size is fixed.
pub fn set_shared_banks(banks: CUsharedconfig) -> Result {
    Context::current()?;
    check_shared_banks(banks)
}

pub fn enable_peer_access(peer: ContextHandle, flags: u32) -> Result {
    let (context, peer) = (Context::current()?, peer.get()?);
    known_flags(flags, 0u32)?;
    let (from, to) = (context.device.gpu, peer.device.gpu);
    ensure!(
        from.can_reach(to)?,
        PEER_ACCESS_UNSUPPORTED,
        "device {} is no peer of device {}",
        to.ordinal(),
        from.ordinal()
    );
    from.reach(to)?;
    let mut settings = context.settings.lock();
    ensure!(
        !settings.peers.contains(&peer.id),
        PEER_ACCESS_ALREADY_ENABLED,
        "that context is a peer already"
    );
    settings.peers.push(peer.id);
    Ok(())
}

/// HIP's access stays on, since it is for the whole GPU and other contexts may rely on it.
pub fn disable_peer_access(peer: ContextHandle) -> Result {
    let (context, peer) = (Context::current()?, peer.get()?);
    let mut settings = context.settings.lock();
    ensure!(
        settings.peers.contains(&peer.id),
        PEER_ACCESS_NOT_ENABLED,
        "that context is not a peer"
    );
    settings.peers.retain(|&id| id != peer.id);
    Ok(())
}
