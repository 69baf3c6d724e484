//! The private functions that runtimes 11.8 to 13.5 call.

use std::ffi::c_void;
use std::sync::atomic::AtomicU32;

use cuda_types::CUdevice;

use super::storage::{self, Destructor};
use super::{Table, handshake};
use crate::abi::{self, In, Out};
use crate::api::{context, module};
use crate::core::context::Context;
use crate::core::device::Device;
use crate::core::handle::Handle;
use crate::core::module::Module;
use crate::error::Result;

type ContextHandle = Handle<Context>;

/// Each line is a table, a slot, the name that the log and the trace show, and the handler's call.
macro_rules! slots {
    ($($table:ident[$slot:literal] $name:ident($($argument:ident: $type:ty),*) => $call:expr;)*) => {
        pub const IMPLEMENTED: &[(Table, usize, *const ())] = &[$({
            unsafe extern "C" fn entry($($argument: $type),*) -> abi::Code {
                abi::enter(
                    concat!("private ", stringify!($name)),
                    true,
                    |_list| { $(_list(stringify!($argument), &$argument);)* },
                    || $call,
                )
            }
            (Table::$table, $slot, entry as *const ())
        }),*];
    };
}

slots! {
    Core[1] load_module(module: Out<Handle<Module>>, image: In<u8>) => module::load_data(module, image);
    Core[2] primary_context(context: Out<ContextHandle>, device: CUdevice) => primary_context(context, device);
    // These two take three more arguments, which are for options that the runtime leaves empty.
    Core[6] load_module(module: Out<Handle<Module>>, image: In<u8>) => module::load_data(module, image);
    Core[8] load_module(image: In<u8>, module: Out<Handle<Module>>) => module::load_data(module, image);
    // We keep nothing of an image once it is loaded, and our compiler starts when it is needed.
    Core[7] forget_image(image: *const c_void) => Ok(());
    Core[12] load_compilers() => Ok(());

    Callbacks[2] call_hooks(hooks: Out<*const AtomicU32>, count: Out<usize>) => unset_hooks::<1024>(hooks, count);
    Callbacks[6] event_hooks(hooks: Out<*const AtomicU32>, count: Out<usize>) => unset_hooks::<14>(hooks, count);

    Thread[2] current_context(context: Out<ContextHandle>) => context::current(context);

    Storage[0] store(context: ContextHandle, key: usize, value: usize, destructor: Destructor) => storage::store(context, key, value, destructor);
    Storage[1] remove(context: ContextHandle, key: usize) => storage::remove(context, key);
    Storage[2] look_up(value: Out<usize>, context: ContextHandle, key: usize) => storage::look_up(value, context, key);

    // NVIDIA's driver answers both with zero for an ordinary context.
    Checks[2] check_context(context: ContextHandle, answer: Out<u32>) => answer.set(0);
    Checks[3] check_driver() => Ok(());

    Handshake[1] handshake(version: u32, time: u64, answer: Out<[u8; 16]>) => handshake::answer(version, time, answer);

    Tools[4] context_id(context: ContextHandle, id: Out<u64>) => id.set(Context::given_or_current(context)?.id);
}

/// The handle that a later retain gives. No release follows this call, so it retains nothing.
fn primary_context(context: Out<ContextHandle>, device: CUdevice) -> Result {
    context.required()?.set(Device::get(device)?.primary_handle)
}

/// The flags by which a profiler would ask the runtime to call it. None ever does.
fn unset_hooks<const COUNT: usize>(hooks: Out<*const AtomicU32>, count: Out<usize>) -> Result {
    static HOOKS: [AtomicU32; 1024] = [const { AtomicU32::new(0) }; _];
    hooks.set(HOOKS[..COUNT].as_ptr())?;
    count.set(COUNT)
}
