//! The structures that describe nodes, read into their contents and written from those.

use std::sync::Arc;

use cuda_types::*;

use crate::api::arguments::In;
use crate::api::function::resolve_in;
use crate::api::launch::Arguments;
use crate::api::stream_value;
use crate::base::handle::Handle;
use crate::code::function::Function;
use crate::code::launch::{self, Launch};
use crate::code::library::Kernel;
use crate::error::Result;
use crate::graph::{Content, Graph, KernelNode};
use crate::hip::{Pattern, Shape};
use crate::queue::context::Context;
use crate::queue::event::Event;
use crate::queue::state::ContextState;
use crate::resources::copy::{Descriptor, Timing, Transfer};
use crate::resources::fill;
use crate::resources::host_work::HostCall;

fn state_of(context: Handle<Context>) -> Result<Arc<ContextState>> {
    Ok(Context::given_or_current(context)?.state.clone())
}

pub trait Parameters: Copy {
    /// `context` is the call's own argument, if it has one, and else null.
    ///
    /// # Safety
    /// The program gave these parameters, as it would to the call that the node stands for.
    unsafe fn read(self, context: Handle<Context>) -> Result<Content>;
}

pub trait Shown: Sized {
    /// `None` if the node is of another kind.
    fn show(content: &Content) -> Option<Self>;
}

/// The fields that every version of the kernel's structure has, in another version.
macro_rules! kernel_fields {
    ($type:ident, $from:expr $(, $rest:expr)?) => {{
        let from = $from;
        $type {
            func: from.func,
            gridDimX: from.gridDimX,
            gridDimY: from.gridDimY,
            gridDimZ: from.gridDimZ,
            blockDimX: from.blockDimX,
            blockDimY: from.blockDimY,
            blockDimZ: from.blockDimZ,
            sharedMemBytes: from.sharedMemBytes,
            kernelParams: from.kernelParams,
            extra: from.extra,
            $(..$rest)?
        }
    }};
}

pub(super) use kernel_fields;

impl Parameters for CUDA_KERNEL_NODE_PARAMS_v2 {
    unsafe fn read(self, _: Handle<Context>) -> Result<Content> {
        let kernel = Handle::<Kernel>::from_pointer(self.kern);
        let named = if self.func.is_null() {
            kernel.cast()
        } else {
            // Unlike a launch, this field does not take a library's kernel.
            Handle::<Function>::from_pointer(self.func).get()?.handle
        };
        let context = match named.find() {
            Some(function) => function.context.clone(),
            None => state_of(Handle::from_pointer(self.ctx))?,
        };
        let shape = Shape {
            grid: [self.gridDimX, self.gridDimY, self.gridDimZ],
            block: [self.blockDimX, self.blockDimY, self.blockDimZ],
            shared_bytes: self.sharedMemBytes,
        };
        let (function, mut room) = (resolve_in(named, &context)?, launch::Parameters::new());
        // SAFETY: the caller put these pointers in the structure, to mean what a launch's do.
        let launch = unsafe {
            let (each, extra) = (
                In::from_raw(self.kernelParams.cast()),
                In::from_raw(self.extra.cast()),
            );
            Arguments { each, extra }.pack(function.kernel(), &mut room)?;
            Launch::new(&function, shape, &mut room, false)?
        };
        KernelNode::new(&launch, kernel).map(Content::Kernel)
    }
}

impl Shown for CUDA_KERNEL_NODE_PARAMS_v2 {
    fn show(content: &Content) -> Option<Self> {
        let Content::Kernel(call) = content else {
            return None;
        };
        let (
            function,
            Shape {
                grid,
                block,
                shared_bytes,
            },
        ) = (call.launch.function(), call.launch.shape());
        let arguments = call.argument_addresses().first();
        Some(Self {
            func: function.handle.to_pointer(),
            gridDimX: grid[0],
            gridDimY: grid[1],
            gridDimZ: grid[2],
            blockDimX: block[0],
            blockDimY: block[1],
            blockDimZ: block[2],
            sharedMemBytes: shared_bytes,
            kernelParams: arguments.map_or(std::ptr::null_mut(), |_| {
                call.argument_addresses().as_ptr() as _
            }),
            extra: std::ptr::null_mut(),
            kern: call.kernel.to_pointer(),
            ctx: Context::handle_of(&function.context).to_pointer(),
        })
    }
}

impl Parameters for CUDA_KERNEL_NODE_PARAMS_v1 {
    unsafe fn read(self, context: Handle<Context>) -> Result<Content> {
        let newer = kernel_fields!(CUDA_KERNEL_NODE_PARAMS_v2, self, Default::default());
        // SAFETY: the caller's promise.
        unsafe { newer.read(context) }
    }
}

impl Shown for CUDA_KERNEL_NODE_PARAMS_v1 {
    fn show(content: &Content) -> Option<Self> {
        Some(kernel_fields!(
            Self,
            CUDA_KERNEL_NODE_PARAMS_v2::show(content)?
        ))
    }
}

impl Parameters for CUDA_MEMCPY3D {
    unsafe fn read(self, context: Handle<Context>) -> Result<Content> {
        // SAFETY: the caller's promise.
        let (request, context) = (unsafe { self.request() }, state_of(context)?);
        Transfer::new(&request, Timing::Deferred)?;
        Ok(Content::Copy(Box::new(request), context))
    }
}

impl Shown for CUDA_MEMCPY3D {
    fn show(content: &Content) -> Option<Self> {
        let Content::Copy(request, _) = content else {
            return None;
        };
        Some((**request).into())
    }
}

impl Parameters for CUDA_MEMSET_NODE_PARAMS {
    unsafe fn read(self, context: Handle<Context>) -> Result<Content> {
        let pattern = match self.elementSize {
            1 => Pattern::Byte(self.value as u8),
            2 => Pattern::Half(self.value as u16),
            4 => Pattern::Word(self.value),
            other => bail!(INVALID_VALUE, "an element has 1, 2 or 4 bytes, not {other}"),
        };
        let Self {
            pitch,
            width,
            height,
            ..
        } = self;
        let description = fill::Description {
            address: self.dst as usize,
            pitch,
            pattern,
            width,
            height,
        };
        // SAFETY: the caller's promise.
        let request = unsafe { fill::Request::new(description) };
        request.check()?;
        Ok(Content::Fill(request, state_of(context)?))
    }
}

impl Shown for CUDA_MEMSET_NODE_PARAMS {
    fn show(content: &Content) -> Option<Self> {
        let Content::Fill(request, _) = content else {
            return None;
        };
        let fill::Description {
            address,
            pitch,
            pattern,
            width,
            height,
        } = request.description();
        let value = match pattern {
            Pattern::Byte(value) => value.into(),
            Pattern::Half(value) => value.into(),
            Pattern::Word(value) => value,
        };
        Some(Self {
            dst: address as CUdeviceptr,
            pitch,
            value,
            elementSize: pattern.bytes() as u32,
            width,
            height,
        })
    }
}

impl Parameters for CUDA_HOST_NODE_PARAMS {
    unsafe fn read(self, _: Handle<Context>) -> Result<Content> {
        // SAFETY: the caller's promise.
        unsafe { HostCall::new(self.fn_, self.userData) }.map(Content::Host)
    }
}

impl Shown for CUDA_HOST_NODE_PARAMS {
    fn show(content: &Content) -> Option<Self> {
        let Content::Host(call) = content else {
            return None;
        };
        let (function, data) = call.parts();
        Some(Self {
            fn_: function,
            userData: data,
        })
    }
}

impl Parameters for CUDA_BATCH_MEM_OP_NODE_PARAMS {
    unsafe fn read(self, _: Handle<Context>) -> Result<Content> {
        let context = state_of(Handle::from_pointer(self.ctx))?;
        // SAFETY: the caller put this pointer in the structure, with that count.
        let words = unsafe {
            stream_value::read_list(
                In::from_raw(self.paramArray).with_length(self.count),
                self.flags,
            )
        }?;
        words.check()?;
        Ok(Content::Words(Arc::new(words), context))
    }
}

impl Shown for CUDA_BATCH_MEM_OP_NODE_PARAMS {
    fn show(content: &Content) -> Option<Self> {
        let Content::Words(words, context) = content else {
            return None;
        };
        let (count, array) = (
            words.given().len() as u32,
            words.given().as_ptr().cast_mut(),
        );
        Some(Self {
            ctx: Context::handle_of(context).to_pointer(),
            count,
            paramArray: array,
            flags: 0,
        })
    }
}

impl Parameters for Handle<Graph> {
    unsafe fn read(self, _: Handle<Context>) -> Result<Content> {
        self.get().map(Content::Child)
    }
}

impl Shown for Handle<Graph> {
    fn show(content: &Content) -> Option<Self> {
        let Content::Child(child) = content else {
            return None;
        };
        Some(child.handle)
    }
}

/// An event, as the parameter of one kind of node.
macro_rules! event_parameters {
    ($($type:ident => $variant:ident),*) => {$(
        #[derive(Clone, Copy, Debug)]
        #[repr(transparent)]
        pub struct $type(pub(super) Handle<Event>);

        impl Parameters for $type {
            unsafe fn read(self, _: Handle<Context>) -> Result<Content> {
                event(self.0).map(Content::$variant)
            }
        }

        impl Shown for $type {
            fn show(content: &Content) -> Option<Self> {
                let Content::$variant(event) = content else { return None };
                Some(Self(event.handle))
            }
        }
    )*};
}

event_parameters!(RecordedEvent => Record, AwaitedEvent => Wait);

fn event(handle: Handle<Event>) -> Result<Arc<Event>> {
    ensure!(!handle.is_null(), INVALID_VALUE, "the event is null");
    handle.get()
}
