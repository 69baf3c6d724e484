//! The structures that describe nodes, read into operations and written from them.

use std::sync::Arc;

use cuda_types::{CUgraphNodeType as Type, *};

use crate::abi::In;
use crate::api::launch::{Arguments, prepare};
use crate::api::stream_value;
use crate::core::context::Context;
use crate::core::event::Event;
use crate::core::graph::{Graph, KernelCall, Operation};
use crate::core::handle::Handle;
use crate::core::launch::Function;
use crate::core::library::Kernel;
use crate::core::work::HostCall;
use crate::core::{copy, fill};
use crate::error::Result;
use crate::hip::{Pattern, Shape};

pub trait Parameters: Copy {
    /// `context` is the call's own argument, if it has one, and else null.
    fn read(self, context: Handle<Context>) -> Result<Operation>;
}

pub trait Shown: Sized {
    /// `None` if the node is of another kind.
    fn show(operation: &Operation) -> Option<Self>;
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

impl Parameters for CUDA_KERNEL_NODE_PARAMS_v2 {
    fn read(self, _: Handle<Context>) -> Result<Operation> {
        let kernel = Handle::<Kernel>::from_pointer(self.kern);
        let named = if self.func.is_null() {
            kernel.cast()
        } else {
            // Unlike a launch, this field does not take a library's kernel.
            Handle::<Function>::from_pointer(self.func).get()?.handle
        };
        let context = match named.find() {
            Some(function) => function.context.clone(),
            None => Context::given_or_current(Handle::from_pointer(self.ctx))?,
        };
        let shape = Shape {
            grid: [self.gridDimX, self.gridDimY, self.gridDimZ],
            block: [self.blockDimX, self.blockDimY, self.blockDimZ],
            shared_bytes: self.sharedMemBytes,
        };
        // SAFETY: the caller put these pointers in the structure, to mean what a launch's do.
        let arguments = unsafe {
            Arguments {
                each: In::from_raw(self.kernelParams.cast()),
                extra: In::from_raw(self.extra.cast()),
            }
        };
        Ok(Operation::Kernel(KernelCall::new(
            &prepare(
                &context,
                named,
                shape,
                arguments,
                false,
                &mut Default::default(),
            )?,
            kernel,
        )?))
    }
}

impl Shown for CUDA_KERNEL_NODE_PARAMS_v2 {
    fn show(operation: &Operation) -> Option<Self> {
        let Operation::Kernel(call) = operation else {
            return None;
        };
        let (
            function,
            Shape {
                grid,
                block,
                shared_bytes,
            },
        ) = (&call.launch.function, call.launch.shape);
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
            ctx: function.context.handle.to_pointer(),
        })
    }
}

impl Parameters for CUDA_KERNEL_NODE_PARAMS_v1 {
    fn read(self, context: Handle<Context>) -> Result<Operation> {
        kernel_fields!(CUDA_KERNEL_NODE_PARAMS_v2, self, Default::default()).read(context)
    }
}

impl Shown for CUDA_KERNEL_NODE_PARAMS_v1 {
    fn show(operation: &Operation) -> Option<Self> {
        Some(kernel_fields!(
            Self,
            CUDA_KERNEL_NODE_PARAMS_v2::show(operation)?
        ))
    }
}

impl Parameters for CUDA_MEMCPY3D {
    fn read(self, context: Handle<Context>) -> Result<Operation> {
        let (request, context) = (
            copy::Request::from(self),
            Context::given_or_current(context)?,
        );
        request.check_asynchronous()?;
        Ok(Operation::Copy(Box::new(request), context))
    }
}

impl Shown for CUDA_MEMCPY3D {
    fn show(operation: &Operation) -> Option<Self> {
        let Operation::Copy(request, _) = operation else {
            return None;
        };
        Some((**request).into())
    }
}

impl Parameters for CUDA_MEMSET_NODE_PARAMS {
    fn read(self, context: Handle<Context>) -> Result<Operation> {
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
        let request = fill::Request {
            address: self.dst as usize,
            pitch,
            pattern,
            width,
            height,
        };
        request.check()?;
        Ok(Operation::Fill(
            request,
            Context::given_or_current(context)?,
        ))
    }
}

impl Shown for CUDA_MEMSET_NODE_PARAMS {
    fn show(operation: &Operation) -> Option<Self> {
        let &Operation::Fill(
            fill::Request {
                address,
                pitch,
                pattern,
                width,
                height,
            },
            _,
        ) = operation
        else {
            return None;
        };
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
    fn read(self, _: Handle<Context>) -> Result<Operation> {
        HostCall::new(self.fn_, self.userData).map(Operation::Host)
    }
}

impl Shown for CUDA_HOST_NODE_PARAMS {
    fn show(operation: &Operation) -> Option<Self> {
        let Operation::Host(call) = operation else {
            return None;
        };
        Some(Self {
            fn_: Some(call.function),
            userData: call.data as _,
        })
    }
}

impl Parameters for CUDA_BATCH_MEM_OP_NODE_PARAMS {
    fn read(self, _: Handle<Context>) -> Result<Operation> {
        let context = Context::given_or_current(Handle::from_pointer(self.ctx))?;
        // SAFETY: the caller put this pointer in the structure, with that count.
        let given = stream_value::read_list(
            unsafe { In::from_raw(self.paramArray) },
            self.count,
            self.flags,
        )?;
        stream_value::as_node(given, context)
    }
}

impl Shown for CUDA_BATCH_MEM_OP_NODE_PARAMS {
    fn show(operation: &Operation) -> Option<Self> {
        let Operation::Words(words, context) = operation else {
            return None;
        };
        let (count, array) = (words.1.len() as u32, words.1.as_ptr().cast_mut());
        Some(Self {
            ctx: context.handle.to_pointer(),
            count,
            paramArray: array,
            flags: 0,
        })
    }
}

impl Parameters for Handle<Graph> {
    fn read(self, _: Handle<Context>) -> Result<Operation> {
        self.get().map(Operation::Child)
    }
}

impl Shown for Handle<Graph> {
    fn show(operation: &Operation) -> Option<Self> {
        let Operation::Child(child) = operation else {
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
        pub struct $type(Handle<Event>);

        impl Parameters for $type {
            fn read(self, _: Handle<Context>) -> Result<Operation> {
                Ok(Operation::$variant(self.0, event(self.0)?))
            }
        }

        impl Shown for $type {
            fn show(operation: &Operation) -> Option<Self> {
                let &Operation::$variant(event, _) = operation else { return None };
                Some(Self(event))
            }
        }
    )*};
}

event_parameters!(RecordedEvent => Record, AwaitedEvent => Wait);

fn event(handle: Handle<Event>) -> Result<Arc<Event>> {
    ensure!(!handle.is_null(), INVALID_VALUE, "the event is null");
    handle.get()
}

/// Checks that nothing is set beyond the first `used` bytes of the union.
pub fn check_blank(given: &CUgraphNodeParams, used: usize) -> Result {
    // SAFETY: the caller has zeroed the whole structure, and this member spans the union.
    let rest = unsafe { &given.__bindgen_anon_1.reserved1[used.div_ceil(8)..] };
    let is_blank =
        given.reserved0 == [0; 3] && given.reserved2 == 0 && rest.iter().all(|&word| word == 0);
    ensure!(
        is_blank,
        INVALID_VALUE,
        "a reserved part of the node's parameters is not zero"
    );
    Ok(())
}

impl Parameters for CUgraphNodeParams {
    fn read(self, none: Handle<Context>) -> Result<Operation> {
        macro_rules! member {
            ($name:ident) => {{
                // SAFETY: the type says which member is set.
                let member = unsafe { self.__bindgen_anon_1.$name };
                check_blank(&self, size_of_val(&member))?;
                member
            }};
        }
        match self.type_ {
            Type::CU_GRAPH_NODE_TYPE_EMPTY => check_blank(&self, 0).map(|()| Operation::Empty),
            Type::CU_GRAPH_NODE_TYPE_KERNEL => {
                let given = member!(kernel);
                let rest = CUDA_KERNEL_NODE_PARAMS_v2 {
                    kern: given.kern,
                    ctx: given.ctx,
                    ..Default::default()
                };
                kernel_fields!(CUDA_KERNEL_NODE_PARAMS_v2, given, rest).read(none)
            }
            Type::CU_GRAPH_NODE_TYPE_MEMCPY => {
                let given = member!(memcpy);
                ensure!(
                    given.flags | given.reserved == 0,
                    INVALID_VALUE,
                    "the copy's flags are not zero"
                );
                given.copyParams.read(Handle::from_pointer(given.copyCtx))
            }
            Type::CU_GRAPH_NODE_TYPE_MEMSET => {
                let CUDA_MEMSET_NODE_PARAMS_v2 {
                    dst,
                    pitch,
                    value,
                    elementSize: size,
                    width,
                    height,
                    ctx,
                } = member!(memset);
                CUDA_MEMSET_NODE_PARAMS {
                    dst,
                    pitch,
                    value,
                    elementSize: size,
                    width,
                    height,
                }
                .read(Handle::from_pointer(ctx))
            }
            Type::CU_GRAPH_NODE_TYPE_HOST => {
                let given = member!(host);
                HostCall::new(given.fn_, given.userData).map(Operation::Host)
            }
            Type::CU_GRAPH_NODE_TYPE_GRAPH => {
                let given = member!(graph);
                let is_clone = given.ownership
                    == CUgraphChildGraphNodeOwnership::CU_GRAPH_CHILD_GRAPH_OWNERSHIP_CLONE;
                ensure!(
                    is_clone,
                    NOT_SUPPORTED,
                    "a child graph can be cloned into its node, but not moved"
                );
                Handle::<Graph>::from_pointer(given.graph).read(none)
            }
            Type::CU_GRAPH_NODE_TYPE_EVENT_RECORD => {
                RecordedEvent(Handle::from_pointer(member!(eventRecord).event)).read(none)
            }
            Type::CU_GRAPH_NODE_TYPE_WAIT_EVENT => {
                AwaitedEvent(Handle::from_pointer(member!(eventWait).event)).read(none)
            }
            Type::CU_GRAPH_NODE_TYPE_BATCH_MEM_OP => {
                let CUDA_BATCH_MEM_OP_NODE_PARAMS_v2 {
                    ctx,
                    count,
                    paramArray: array,
                    flags,
                } = member!(memOp);
                CUDA_BATCH_MEM_OP_NODE_PARAMS {
                    ctx,
                    count,
                    paramArray: array,
                    flags,
                }
                .read(none)
            }
            Type::CU_GRAPH_NODE_TYPE_MEM_ALLOC | Type::CU_GRAPH_NODE_TYPE_MEM_FREE => {
                bail!(
                    NOT_SUPPORTED,
                    "a node that allocates or frees memory cannot be changed"
                )
            }
            Type::CU_GRAPH_NODE_TYPE_CONDITIONAL
            | Type::CU_GRAPH_NODE_TYPE_EXT_SEMAS_SIGNAL
            | Type::CU_GRAPH_NODE_TYPE_EXT_SEMAS_WAIT => {
                bail!(
                    NOT_SUPPORTED,
                    "redshim has no conditional nodes and no external semaphores"
                )
            }
            other => bail!(INVALID_VALUE, "there is no node type {}", other.0),
        }
    }
}
