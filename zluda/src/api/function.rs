//! A kernel's attributes, parameters and occupancy.

use std::ffi::c_char;
use std::sync::atomic::Ordering;

use cuda_types::{
    CUfunc_cache, CUfunction_attribute as Attribute, CUfunctionLoadingState, CUsharedconfig,
};

use super::arguments::Out;
use super::context::{check_cache_preference, check_shared_banks};
use crate::base::handle::{Borrowed, Handle};
use crate::code::function::Function;
use crate::code::library::{Kernel, Setting};
use crate::code::module::Module;
use crate::device::limits::WARP_SIZE;
use crate::error::{Result, known_flags};
use crate::queue::context::Context;
use crate::queue::state::ContextState;

/// Where a function is wanted, a library's kernel will do: it means its function in `context`.
#[inline(always)]
pub fn resolve_in(handle: Handle<Function>, context: &ContextState) -> Result<Borrowed<Function>> {
    match handle.look_up() {
        Some(function) => Ok(function),
        None => match handle.cast::<Kernel>().look_up() {
            Some(kernel) => kernel.function(context),
            None => handle.borrow(),
        },
    }
}

/// The same in the current context, which only a library's kernel needs.
fn resolve(handle: Handle<Function>) -> Result<Borrowed<Function>> {
    match handle.cast::<Kernel>().look_up() {
        Some(kernel) => kernel.function(&Context::current()?.state),
        None => handle.borrow(),
    }
}

/// The trace shows each with its kernel's name. A launch takes either kind of handle.
impl Handle<Function> {
    pub fn in_words(self) -> Option<String> {
        let name = match self.look_up() {
            Some(function) => function.name().to_owned(),
            None => {
                let kernel = self.cast::<Kernel>().look_up()?;
                kernel.library.program.kernel_names[kernel.index].clone()
            }
        };
        Some(format!("{self:?} {}", name.to_string_lossy()))
    }
}

impl Handle<Kernel> {
    pub fn in_words(self) -> Option<String> {
        self.cast::<Function>().in_words()
    }
}

pub fn attribute_of(function: &Function, attribute: Attribute) -> Result<i32> {
    let interface = function.program.source.interface();
    let hint = function.hints.lock().get(&attribute.0).copied();
    Ok(match attribute {
        Attribute::CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK => function.max_threads() as i32,
        Attribute::CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES => function.static_shared_bytes as i32,
        Attribute::CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES => {
            let constants = interface
                .variables
                .iter()
                .filter(|variable| variable.is_const);
            constants.map(|variable| variable.size).sum::<usize>() as i32
        }
        Attribute::CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES => function.load()?.local_bytes()?,
        Attribute::CU_FUNC_ATTRIBUTE_NUM_REGS => function.load()?.registers()?,
        Attribute::CU_FUNC_ATTRIBUTE_PTX_VERSION => interface.target as i32,
        Attribute::CU_FUNC_ATTRIBUTE_BINARY_VERSION => {
            let [major, minor] = function.context.device.traits.compute_capability;
            major * 10 + minor
        }
        Attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES => {
            function.max_dynamic_shared_bytes.load(Ordering::Relaxed) as i32
        }
        Attribute::CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT => hint.unwrap_or(-1),
        // The cache mode, the attributes of clusters, and two that came after CUDA 13.0.
        Attribute(..=17) => hint.unwrap_or(0),
        other => bail!(INVALID_VALUE, "there is no function attribute {}", other.0),
    })
}

pub fn setting(attribute: Attribute, value: i32) -> Result<Setting> {
    Ok(match (attribute, value) {
        (Attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 0..) => {
            Setting::MaxDynamicSharedBytes(value as usize)
        }
        (Attribute::CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, -1..=100)
| (Attribute::CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, _)
| (Attribute::CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE, 0..=2)
// A cluster of one block, and the mode of shared memory.
| (Attribute(11..=13), 0..=1) | (Attribute(17), 0..=4) => Setting::Hint(attribute.0, value),
(Attribute(11..=13), 2..) => bail!(NOT_SUPPORTED, "this GPU has no clusters of blocks"),
        _ => bail!(
            INVALID_VALUE,
            "function attribute {} cannot be set to {value}",
            attribute.0
        ),
    })
}

pub fn attribute(value: Out<i32>, attribute: Attribute, function: Handle<Function>) -> Result {
    value
        .required()?
        .set(attribute_of(&*resolve(function)?, attribute)?)
}

pub fn set_attribute(function: Handle<Function>, attribute: Attribute, value: i32) -> Result {
    let function = resolve(function)?;
    setting(attribute, value)?.apply(&function)
}

/// A Radeon's caches and shared memory are separate, so the preference changes nothing.
pub fn set_cache_preference(function: Handle<Function>, preference: CUfunc_cache) -> Result {
    resolve(function)?;
    check_cache_preference(preference)
}

/// CUDA defines this as having no effect where the size is fixed.
pub fn set_shared_banks(function: Handle<Function>, banks: CUsharedconfig) -> Result {
    resolve(function)?;
    check_shared_banks(banks)
}

pub fn name(name: Out<*const c_char>, function: Handle<Function>) -> Result {
    name.required()?.set(function.get()?.name().as_ptr())
}

pub fn module(module: Out<Handle<Module>>, function: Handle<Function>) -> Result {
    module.required()?.set(function.get()?.module.cast())
}

pub fn parameter(
    function: Handle<Function>,
    index: usize,
    offset: Out<usize>,
    bytes: Out<usize>,
) -> Result {
    offset.required()?;
    describe_parameter(function.get()?.kernel(), index, offset, bytes)
}

pub fn parameter_count(function: Handle<Function>, count: Out<usize>) -> Result {
    count.set(function.get()?.kernel().parameters.len())
}

pub fn describe_parameter(
    kernel: &kernels::Kernel,
    index: usize,
    offset: Out<usize>,
    bytes: Out<usize>,
) -> Result {
    let Some(parameter) = kernel.parameters.get(index) else {
        bail!(
            INVALID_VALUE,
            "{} has {} parameters",
            kernel.name,
            kernel.parameters.len()
        );
    };
    bytes.set_if_wanted(parameter.size);
    offset.set(parameter.offset)
}

pub fn is_loaded(state: Out<CUfunctionLoadingState>, function: Handle<Function>) -> Result {
    state.required()?.set(match function.get()?.is_loaded() {
        true => CUfunctionLoadingState::CU_FUNCTION_LOADING_STATE_LOADED,
        false => CUfunctionLoadingState::CU_FUNCTION_LOADING_STATE_UNLOADED,
    })
}

pub fn load(function: Handle<Function>) -> Result {
    function.get()?.load().map(drop)
}

/// The dynamic shared memory that a block of so many threads needs.
pub type SharedBytesOf = Option<extern "C" fn(i32) -> usize>;

/// The one occupancy flag is about a cache mode that Radeons do not have.
const OCCUPANCY_FLAGS: u32 = 1;

fn resident_blocks(function: &Function, threads: i32, shared_bytes: usize) -> Result<i32> {
    let fits = threads as u32 <= function.max_threads()
        && shared_bytes <= function.max_dynamic_shared_bytes.load(Ordering::Relaxed);
    match (fits, function.needs_slabs(shared_bytes)) {
        (true, false) => function
            .load()?
            .blocks_per_multiprocessor(threads, shared_bytes),
        _ => Ok(fits.into()),
    }
}

pub fn active_blocks(
    blocks: Out<i32>,
    function: Handle<Function>,
    threads: i32,
    shared_bytes: usize,
) -> Result {
    active_blocks_with(blocks, function, threads, shared_bytes, 0)
}

pub fn active_blocks_with(
    blocks: Out<i32>,
    function: Handle<Function>,
    threads: i32,
    shared_bytes: usize,
    flags: u32,
) -> Result {
    let (blocks, function) = (blocks.required()?, resolve(function)?);
    known_flags(flags, OCCUPANCY_FLAGS)?;
    ensure!(
        threads > 0,
        INVALID_VALUE,
        "a block cannot have {threads} threads"
    );
    blocks.set(resident_blocks(&function, threads, shared_bytes)?)
}

pub fn best_block_size(
    grid: Out<i32>,
    threads: Out<i32>,
    function: Handle<Function>,
    shared_bytes_of: SharedBytesOf,
    shared_bytes: usize,
    most_threads: i32,
) -> Result {
    best_block_size_with(
        grid,
        threads,
        function,
        shared_bytes_of,
        shared_bytes,
        most_threads,
        0,
    )
}

/// The largest of the block sizes that keep the most threads resident.
pub fn best_block_size_with(
    grid: Out<i32>,
    threads: Out<i32>,
    function: Handle<Function>,
    shared_bytes_of: SharedBytesOf,
    shared_bytes: usize,
    most_threads: i32,
    flags: u32,
) -> Result {
    let (grid, threads) = (grid.required()?, threads.required()?);
    let function = resolve(function)?;
    known_flags(flags, OCCUPANCY_FLAGS)?;
    ensure!(
        most_threads >= 0,
        INVALID_VALUE,
        "a block cannot have {most_threads} threads"
    );
    let limit = function.max_threads() as i32;
    let limit = if most_threads == 0 {
        limit
    } else {
        limit.min(most_threads)
    };
    let (mut best_size, mut best_blocks) = (0, 0);
    for warps in (1..=(limit + WARP_SIZE - 1) / WARP_SIZE).rev() {
        let size = limit.min(warps * WARP_SIZE);
        let shared_bytes = shared_bytes_of.map_or(shared_bytes, |bytes_of| bytes_of(size));
        let blocks = resident_blocks(&function, size, shared_bytes)?;
        if size * blocks > best_size * best_blocks {
            (best_size, best_blocks) = (size, blocks);
        }
    }
    grid.set(best_blocks * function.context.device.properties.multiProcessorCount)?;
    threads.set(best_size)
}

/// The most dynamic shared memory with which `blocks` blocks stay resident.
pub fn available_shared_bytes(
    bytes: Out<usize>,
    function: Handle<Function>,
    blocks: i32,
    threads: i32,
) -> Result {
    let (bytes, function) = (bytes.required()?, resolve(function)?);
    ensure!(
        blocks > 0 && threads > 0 && resident_blocks(&function, threads, 0)? >= blocks,
        INVALID_VALUE,
        "{blocks} blocks of {threads} threads cannot be resident"
    );
    let (mut fits, mut too_much) = (
        0,
        function.max_dynamic_shared_bytes.load(Ordering::Relaxed) + 1,
    );
    while too_much - fits > 1 {
        let middle = fits.midpoint(too_much);
        if resident_blocks(&function, threads, middle)? >= blocks {
            fits = middle;
        } else {
            too_much = middle;
        }
    }
    bytes.set(fits)
}
