//! What a node does.

use std::sync::Arc;

use cuda_types::{CUgraphNodeType as Type, CUlaunchAttributeID, CUstreamBatchMemOpParams};

use super::Graph;
use super::memory::{Block, Wish};
use crate::core::context::Context;
use crate::core::event::Event;
use crate::core::handle::Handle;
use crate::core::hints::Hints;
use crate::core::launch::Launch;
use crate::core::library::Kernel;
use crate::core::work::{HostCall, WordOperation};
use crate::core::{copy, fill};
use crate::error::Result;

/// Copies, memsets and words are kept as they were described. So a graph keeps no memory from being
/// freed, and a launch finds out if some has been.
#[derive(Clone)]
pub enum Operation {
    Empty,
    Kernel(Box<KernelCall>),
    Copy(Box<copy::Request>, Arc<Context>),
    Fill(fill::Request, Arc<Context>),
    Host(HostCall),
    Child(Arc<Graph>),
    Record(Handle<Event>, Arc<Event>),
    Wait(Handle<Event>, Arc<Event>),
    /// The operations, and the same as the program gave them.
    Words(
        Arc<(Vec<WordOperation>, Vec<CUstreamBatchMemOpParams>)>,
        Arc<Context>,
    ),
    Allocate(Arc<Block>, Arc<Wish>),
    Free(Arc<Block>),
}

#[derive(Clone)]
pub struct KernelCall {
    pub launch: Launch<'static>,
    /// The library's kernel by which the program named it, or null.
    pub kernel: Handle<Kernel>,
    pub hints: Hints,
    /// Another copy of the arguments, aligned, and the address of each, for the program to read.
    shown: Arc<(Vec<u128>, Vec<usize>)>,
}

impl KernelCall {
    pub fn new(launch: &Launch, kernel: Handle<Kernel>) -> Result<Box<Self>> {
        let word = |bytes: &[u8]| {
            let mut word = [0; size_of::<u128>()];
            word[..bytes.len()].copy_from_slice(bytes);
            u128::from_ne_bytes(word)
        };
        let words: Vec<_> = launch
            .parameters()
            .chunks(size_of::<u128>())
            .map(word)
            .collect();
        let parameters = launch.function.kernel().parameters.iter();
        let addresses = parameters
            .map(|parameter| words.as_ptr() as usize + parameter.offset)
            .collect();
        let mut hints = Hints::default();
        hints.set_number(
            CUlaunchAttributeID::CU_LAUNCH_ATTRIBUTE_COOPERATIVE,
            launch.cooperative.into(),
        )?;
        Ok(Box::new(Self {
            launch: launch.kept(),
            kernel,
            hints,
            shown: Arc::new((words, addresses)),
        }))
    }

    pub fn argument_addresses(&self) -> &[usize] {
        &self.shown.1
    }

    pub fn set_hints(&mut self, hints: Hints) {
        self.launch.cooperative =
            hints.number(CUlaunchAttributeID::CU_LAUNCH_ATTRIBUTE_COOPERATIVE) != 0;
        self.hints = hints;
    }
}

impl Operation {
    pub fn node_type(&self) -> Type {
        match self {
            Self::Empty => Type::CU_GRAPH_NODE_TYPE_EMPTY,
            Self::Kernel(_) => Type::CU_GRAPH_NODE_TYPE_KERNEL,
            Self::Copy(..) => Type::CU_GRAPH_NODE_TYPE_MEMCPY,
            Self::Fill(..) => Type::CU_GRAPH_NODE_TYPE_MEMSET,
            Self::Host(_) => Type::CU_GRAPH_NODE_TYPE_HOST,
            Self::Child(_) => Type::CU_GRAPH_NODE_TYPE_GRAPH,
            Self::Record(..) => Type::CU_GRAPH_NODE_TYPE_EVENT_RECORD,
            Self::Wait(..) => Type::CU_GRAPH_NODE_TYPE_WAIT_EVENT,
            Self::Words(..) => Type::CU_GRAPH_NODE_TYPE_BATCH_MEM_OP,
            Self::Allocate(..) => Type::CU_GRAPH_NODE_TYPE_MEM_ALLOC,
            Self::Free(_) => Type::CU_GRAPH_NODE_TYPE_MEM_FREE,
        }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Empty => "empty",
            Self::Kernel(_) => "kernel",
            Self::Copy(..) => "memcpy",
            Self::Fill(..) => "memset",
            Self::Host(_) => "host",
            Self::Child(_) => "child graph",
            Self::Record(..) => "event record",
            Self::Wait(..) => "event wait",
            Self::Words(..) => "memory operation",
            Self::Allocate(..) => "allocation",
            Self::Free(_) => "free",
        }
    }

    /// The context in which it must run, if that matters.
    pub fn context(&self) -> Option<&Arc<Context>> {
        match self {
            Self::Kernel(call) => Some(&call.launch.function.context),
            Self::Copy(_, context) | Self::Fill(_, context) | Self::Words(_, context) => {
                Some(context)
            }
            Self::Record(_, event) => Some(&event.context),
            _ => None,
        }
    }

    /// Readies these parameters to replace a node's. A kernel keeps its attributes.
    pub(super) fn take_over_from(&mut self, old: &Self) -> Result {
        let (kind, given) = (old.name(), self.name());
        ensure!(
            kind == given,
            INVALID_VALUE,
            "the node is a {kind} node, not a {given} node"
        );
        if let (Self::Kernel(new), Self::Kernel(old)) = (self, old) {
            new.set_hints(old.hints.clone());
        }
        Ok(())
    }

    /// Ends the handle of a node's own child graph.
    pub(super) fn end_child(&self) {
        if let Self::Child(child) = self {
            let _ = child.handle.remove();
        }
    }
}
