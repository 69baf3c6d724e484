//! Code objects, executables and symbols. Their handles are structures of one `u64`.

use super::{Address, Answer, Array, Out, Status, Text, call};
use crate::abi::*;
use crate::status::{INVALID_ARGUMENT, require};
use crate::topology::Agent;

#[unsafe(no_mangle)]
extern "C" fn hsa_code_object_reader_create_from_memory(
    bytes: Array<u8>,
    size: usize,
    reader: Out<u64>,
) -> Status {
    call(|runtime| {
        require(size > 0, INVALID_ARGUMENT)?;
        reader.set_with(|| Ok(runtime.loader.create_reader(bytes.get(size)?)))
    })
}

#[unsafe(no_mangle)]
extern "C" fn hsa_code_object_reader_destroy(reader: u64) -> Status {
    call(|runtime| runtime.loader.destroy_reader(reader))
}

#[unsafe(no_mangle)]
extern "C" fn hsa_executable_create_alt(
    _profile: u32,
    _rounding: u32,
    _options: Text,
    executable: Out<u64>,
) -> Status {
    call(|runtime| executable.set_with(|| Ok(runtime.loader.create_executable())))
}

#[unsafe(no_mangle)]
extern "C" fn hsa_executable_destroy(executable: u64) -> Status {
    call(|runtime| runtime.loader.destroy_executable(executable))
}

#[unsafe(no_mangle)]
extern "C" fn hsa_executable_agent_global_variable_define(
    executable: u64,
    agent: hsa_agent_t,
    name: Text,
    address: Address,
) -> Status {
    call(|runtime| {
        runtime.loader.define(
            executable,
            Agent::find_gpu(runtime, agent)?,
            name.get()?,
            address,
        )
    })
}

#[unsafe(no_mangle)]
extern "C" fn hsa_executable_load_agent_code_object(
    executable: u64,
    agent: hsa_agent_t,
    reader: u64,
    _options: Text,
    loaded: Out<u64>,
) -> Status {
    call(|runtime| {
        loaded.set_if_wanted(runtime.loader.load(
            runtime,
            executable,
            Agent::find_gpu(runtime, agent)?,
            reader,
        )?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn hsa_executable_freeze(executable: u64, _options: Text) -> Status {
    call(|runtime| runtime.loader.freeze(executable))
}

#[unsafe(no_mangle)]
extern "C" fn hsa_executable_get_symbol_by_name(
    executable: u64,
    name: Text,
    agent: Option<&hsa_agent_t>,
    symbol: Out<u64>,
) -> Status {
    call(|runtime| {
        // Every symbol belongs to an agent.
        let gpu = Agent::find_gpu(runtime, *agent.ok_or(HSA_STATUS_ERROR_INVALID_SYMBOL_NAME)?)?;
        symbol.set(runtime.loader.find_symbol(executable, gpu, &name.get()?)?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn hsa_executable_iterate_symbols(
    executable: u64,
    visitor: Option<extern "C" fn(u64, u64, Address) -> Status>,
    data: Address,
) -> Status {
    call(|runtime| {
        let visitor = visitor.ok_or(INVALID_ARGUMENT)?;
        let mut statuses = runtime
            .loader
            .symbols_of(executable)?
            .into_iter()
            .map(|symbol| visitor(executable, symbol, data));
        statuses.try_for_each(|status| require(status == HSA_STATUS_SUCCESS, status))
    })
}

#[unsafe(no_mangle)]
extern "C" fn hsa_executable_symbol_get_info(
    symbol: u64,
    attribute: hsa_executable_symbol_info_t,
    answer: Answer,
) -> Status {
    call(|runtime| {
        let symbol = runtime.loader.symbol(symbol)?;
        match (attribute, symbol.kernel) {
            (HSA_EXECUTABLE_SYMBOL_INFO_TYPE, Some(_)) => answer.set(HSA_SYMBOL_KIND_KERNEL),
            (HSA_EXECUTABLE_SYMBOL_INFO_TYPE, None) => answer.set(HSA_SYMBOL_KIND_VARIABLE),
            (HSA_EXECUTABLE_SYMBOL_INFO_NAME_LENGTH, _) => answer.set(symbol.name.len() as u32),
            (HSA_EXECUTABLE_SYMBOL_INFO_NAME, _) => answer.set_bytes(symbol.name.as_bytes()),
            (HSA_EXECUTABLE_SYMBOL_INFO_AGENT, _) => answer.set(Agent::Gpu(symbol.gpu).handle()),
            (
                HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS
                | HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT,
                _,
            ) => answer.set(symbol.address),
            (HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_SIZE, None) => answer.set(symbol.size as u32),
            (HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_IS_CONST, None) => answer.set(false),
            (HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_KERNARG_SEGMENT_SIZE, Some(kernel)) => {
                answer.set(kernel.argument_bytes)
            }
            (HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_GROUP_SEGMENT_SIZE, Some(kernel)) => {
                answer.set(kernel.lds_bytes)
            }
            (HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_PRIVATE_SEGMENT_SIZE, Some(kernel)) => {
                answer.set(kernel.scratch_bytes)
            }
            (HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_DYNAMIC_CALLSTACK, Some(kernel)) => {
                answer.set(kernel.has_dynamic_stack())
            }
            _ => Err(INVALID_ARGUMENT),
        }
    })
}
