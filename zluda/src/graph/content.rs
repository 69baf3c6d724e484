//! What a node does.

use std::sync::Arc;

use cuda_types::{CUgraphNodeType as Type, CUlaunchAttribute, CUlaunchAttributeID as Id};

use super::block::{Block, BlockRequest};
use super::condition::Conditional;
use super::operation::Operation;
use crate::base::handle::Handle;
use crate::base::launch_attributes::LaunchAttributes;
use crate::code::launch::Launch;
use crate::code::library::Kernel;
use crate::error::Result;
use crate::queue::event::Event;
use crate::queue::state::ContextState;
use crate::queue::stream::Stream;
use crate::resources::copy::{self, Timing};
use crate::resources::fill;
use crate::resources::host_work::HostCall;
use crate::resources::library_work::LibraryWork;
use crate::resources::words::Words;

/// Copies, memsets and words are kept as they were described. So a graph keeps no memory from being
/// freed, and a launch finds out if some has been.
#[derive(Clone)]
pub enum ContentOf<Graph> {
    Empty,
    Kernel(Box<KernelNode>),
    Copy(Box<copy::Request>, Arc<ContextState>),
    Fill(fill::Request, Arc<ContextState>),
    Words(Arc<Words>, Arc<ContextState>),
    Host(HostCall),
    Library(Arc<LibraryWork<'static>>, Arc<ContextState>),
    Record(Arc<Event>),
    Wait(Arc<Event>),
    Child(Graph),
    /// With its bodies, which a plan has as steps instead.
    Conditional(Arc<Conditional>, Vec<Graph>),
    Allocate(Arc<Block>, Arc<BlockRequest>),
    Free(Arc<Block>),
}

#[derive(Clone)]
pub struct KernelNode {
    pub launch: Launch<'static>,
    /// The library's kernel by which the program named it, or null.
    pub kernel: Handle<Kernel>,
    pub attributes: LaunchAttributes,
    /// Another copy of the arguments, aligned, and the address of each, for the program to read.
    shown: Arc<(Vec<u128>, Vec<usize>)>,
}

impl KernelNode {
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
        let parameters = launch.function().kernel().parameters.iter();
        let addresses = parameters
            .map(|parameter| words.as_ptr() as usize + parameter.offset)
            .collect();
        let mut attributes = LaunchAttributes::default();
        attributes.set_number(
            Id::CU_LAUNCH_ATTRIBUTE_COOPERATIVE,
            launch.cooperative.into(),
        )?;
        Ok(Box::new(Self {
            launch: launch.kept(),
            kernel,
            attributes,
            shown: Arc::new((words, addresses)),
        }))
    }

    /// A captured launch also has its stream's priority.
    pub(super) fn captured(
        launch: &Launch,
        given: &[CUlaunchAttribute],
        stream: &Stream,
    ) -> Result<Box<Self>> {
        let mut node = Self::new(launch, Handle::NULL)?;
        let priority = stream
            .attributes
            .lock()
            .get(Id::CU_LAUNCH_ATTRIBUTE_PRIORITY);
        node.attributes
            .set(Id::CU_LAUNCH_ATTRIBUTE_PRIORITY, priority)?;
        for attribute in given {
            node.attributes.set_if_kept(attribute)?;
        }
        Ok(node)
    }

    pub fn argument_addresses(&self) -> &[usize] {
        &self.shown.1
    }

    pub fn set_attributes(&mut self, attributes: LaunchAttributes) {
        self.launch.cooperative = attributes.number(Id::CU_LAUNCH_ATTRIBUTE_COOPERATIVE) != 0;
        self.attributes = attributes;
    }
}

impl<Graph> ContentOf<Graph> {
    /// What launching it queues, if anything.
    pub fn operation(&self) -> Option<Operation<'_>> {
        let is_external = true;
        Some(match self {
            Self::Kernel(node) => Operation::Kernel(&node.launch, &[]),
            Self::Copy(request, _) => Operation::Copy(request, Timing::Deferred),
            Self::Fill(request, _) => Operation::Fill {
                request,
                is_synchronous: false,
            },
            Self::Words(words, _) => Operation::Words(words),
            Self::Host(call) => Operation::Host(*call),
            Self::Library(work, _) => Operation::Library(work),
            Self::Record(event) => Operation::Record { event, is_external },
            Self::Wait(event) => Operation::Wait { event, is_external },
            Self::Empty
            | Self::Child(_)
            | Self::Conditional(..)
            | Self::Allocate(..)
            | Self::Free(_) => return None,
        })
    }

    /// The graphs that belong to it.
    pub fn graphs(&self) -> &[Graph] {
        match self {
            Self::Child(child) => std::slice::from_ref(child),
            Self::Conditional(_, bodies) => bodies,
            _ => &[],
        }
    }

    /// Checks what may have ended since the node was made.
    pub fn check_still_valid(&self) -> Result {
        self.context().map_or(Ok(()), |context| context.check())?;
        match self {
            Self::Kernel(node) => {
                let function = node.launch.function();
                ensure!(
                    function.handle.is_open(),
                    INVALID_HANDLE,
                    "the module of {:?} has been unloaded",
                    function.name()
                );
                Ok(())
            }
            Self::Wait(event) => event.point().map(drop),
            _ => Ok(()),
        }
    }

    pub fn node_type(&self) -> Type {
        match self {
            Self::Empty => Type::CU_GRAPH_NODE_TYPE_EMPTY,
            Self::Kernel(_) | Self::Library(..) => Type::CU_GRAPH_NODE_TYPE_KERNEL,
            Self::Copy(..) => Type::CU_GRAPH_NODE_TYPE_MEMCPY,
            Self::Fill(..) => Type::CU_GRAPH_NODE_TYPE_MEMSET,
            Self::Host(_) => Type::CU_GRAPH_NODE_TYPE_HOST,
            Self::Child(_) => Type::CU_GRAPH_NODE_TYPE_GRAPH,
            Self::Conditional(..) => Type::CU_GRAPH_NODE_TYPE_CONDITIONAL,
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
            Self::Library(..) => "library call",
            Self::Child(_) => "child graph",
            Self::Conditional(..) => "conditional",
            Self::Record(..) => "event record",
            Self::Wait(..) => "event wait",
            Self::Words(..) => "memory operation",
            Self::Allocate(..) => "allocation",
            Self::Free(_) => "free",
        }
    }

    /// The context in which it must run, if that matters.
    pub fn context(&self) -> Option<&Arc<ContextState>> {
        match self {
            Self::Kernel(call) => Some(&call.launch.function().context),
            Self::Copy(_, context)
            | Self::Fill(_, context)
            | Self::Words(_, context)
            | Self::Library(_, context) => Some(context),
            Self::Record(event) => Some(&event.context),
            Self::Conditional(conditional, _) => Some(&conditional.condition.context),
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
            new.set_attributes(old.attributes.clone());
        }
        Ok(())
    }
}
