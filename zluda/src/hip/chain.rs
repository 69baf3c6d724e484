//! Kernels in a row, as one of HIP's graphs. For a graph with no branches, HIP builds each kernel's packet
//! once, and a launch only copies those to the queue.

use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicUsize, Ordering};

use hip_sys::hip::*;
use smallvec::SmallVec;

use super::device::Gpu;
use super::module::{Function, Shape};
use super::queue::Queue;
use super::release::release;
use crate::error::Result;

/// Workaround *few graphs*: each of HIP's executable graphs has a stream of its own, with its pinned
/// memory, and each update takes new memory that is freed only with the graph.
const MOST_CHAINS: usize = 256;
const MOST_UPDATED_BYTES: usize = 4 << 20;
/// What HIP keeps for an update besides the parameters: the hidden arguments, and a packet.
const UPDATE_BYTES: usize = 384;

static CHAINS: AtomicUsize = AtomicUsize::new(0);

/// One kernel's launch.
#[derive(Clone, Copy)]
pub struct Link<'a> {
    function: &'a Function,
    shape: Shape,
    parameters: &'a [u8],
}

/// It does not keep its kernels loaded. Launches that are queued outlive it, and ignore its updates.
pub struct Chain {
    graph: usize,
    executable: usize,
    nodes: Vec<usize>,
    updated_bytes: usize,
}

impl<'a> Link<'a> {
    /// # Safety
    /// As for [`Function::launch`].
    pub unsafe fn new(function: &'a Function, shape: Shape, parameters: &'a [u8]) -> Self {
        Self {
            function,
            shape,
            parameters,
        }
    }

    fn describe(self, take: impl FnOnce(&hipKernelNodeParams) -> Result) -> Result {
        let (size, mut arguments) = (|[x, y, z]: [u32; 3]| dim3 { x, y, z }, SmallVec::new());
        self.function.point_at(self.parameters, &mut arguments);
        take(&hipKernelNodeParams {
            func: self.function.raw().cast(),
            gridDim: size(self.shape.grid),
            blockDim: size(self.shape.block),
            sharedMemBytes: self.shape.shared_bytes,
            kernelParams: arguments.as_mut_ptr(),
            extra: null_mut(),
        })
    }
}

impl Chain {
    /// HIP walks a graph by recursion, on the program's stack.
    pub const LONGEST: usize = 1024;

    pub fn has_room() -> bool {
        // HIP has another back end on Windows, whose graphs nothing has tested.
        !cfg!(windows) && CHAINS.load(Ordering::Relaxed) < MOST_CHAINS
    }

    pub fn new<'a>(gpu: Gpu, links: impl Iterator<Item = Result<Link<'a>>>) -> Result<Self> {
        let (mut graph, mut executable) = (null_mut(), null_mut());
        gpu.select()?;
        // SAFETY: the place is valid.
        unsafe { call!(hipGraphCreate(&mut graph, 0)) }?;
        CHAINS.fetch_add(1, Ordering::Relaxed);
        let mut chain = Self {
            graph: graph as usize,
            executable: 0,
            nodes: Vec::new(),
            updated_bytes: 0,
        };
        for link in links {
            let (mut node, last) = (null_mut(), chain.nodes.last());
            let (after, count) =
                last.map_or((null(), 0), |last| (std::ptr::from_ref(last).cast(), 1));
            // SAFETY: the handles are live, and HIP copies the arguments before it returns.
            link?.describe(|kernel| unsafe {
                call!(hipGraphAddKernelNode(
                    &mut node, graph, after, count, kernel
                ))
            })?;
            chain.nodes.push(node as usize);
        }
        // SAFETY: the place is valid and the graph is live.
        unsafe { call!(hipGraphInstantiateWithFlags(&mut executable, graph, 0)) }?;
        chain.executable = executable as usize;
        Ok(chain)
    }

    /// Whether a new chain should take its place.
    pub fn is_worn(&self) -> bool {
        self.updated_bytes > MOST_UPDATED_BYTES
    }

    /// # Safety
    /// The link has the function that it had before: HIP checks the new arguments against the old function.
    pub unsafe fn update(&mut self, index: usize, link: Link) -> Result {
        self.updated_bytes += UPDATE_BYTES + link.parameters.len();
        let (executable, node) = (
            self.executable as hipGraphExec_t,
            self.nodes[index] as hipGraphNode_t,
        );
        // SAFETY: the handles are live, and HIP copies the arguments before it returns.
        link.describe(|kernel| unsafe {
            call!(hipGraphExecKernelNodeSetParams(executable, node, kernel))
        })
    }

    /// # Safety
    /// Its kernels are still loaded.
    #[inline]
    pub unsafe fn launch(&self, queue: Queue) -> Result {
        // SAFETY: the handles are live.
        unsafe {
            call!(hipGraphLaunch(
                self.executable as hipGraphExec_t,
                queue.raw()
            ))
        }
    }
}

impl Drop for Chain {
    fn drop(&mut self) {
        let Self {
            graph, executable, ..
        } = *self;
        if executable != 0 {
            // SAFETY: we own it, and HIP keeps what its launches need.
            release(move || unsafe { call!(hipGraphExecDestroy(executable as hipGraphExec_t)) });
        }
        // SAFETY: we own it.
        release(move || unsafe { call!(hipGraphDestroy(graph as hipGraph_t)) });
        CHAINS.fetch_sub(1, Ordering::Relaxed);
    }
}
