//! Graphs and stream capture.

use super::names::*;
use crate::api::graph::parameters::{AwaitedEvent, RecordedEvent};
use crate::api::graph::{any_node, conditional, executable, memory, node, structure, user_object};
use crate::base::handle::AnyHandle;
use crate::graph::user_object::UserObject;
use crate::graph::{Executable, Graph, Node};

type Nodes<'call> = In<'call, Handle<Node>>;

const HELD_MEMORY: &str = "a graph holds its memory for as long as it or its executable exists";
const HOST_LAUNCH: &str = "no launches from kernels";
const NODE_TYPES: &str = "no nodes for semaphores or batches of copies";

edge::declare_api! {
    library: Driver;

    // Structure
    cuGraphCreate @10000 (graph: Out<Handle<Graph>>, flags: u32) => structure::create;
    cuGraphDestroy @10000 (graph: Handle<Graph>) => structure::destroy;
    cuGraphGetId @13010 (graph: Handle<Graph>, id: Out<u32>) => structure::id;
    cuGraphClone @10000 (clone: Out<Handle<Graph>>, graph: Handle<Graph>) => structure::duplicate;
    cuGraphNodeFindInClone @10000 (node: Out<Handle<Node>>, original: Handle<Node>, clone: Handle<Graph>) => structure::find_in_clone;
    cuGraphGetNodes @10000 (graph: Handle<Graph>, nodes: Out<Handle<Node>> [count], count: Out<usize>) => structure::nodes;
    cuGraphGetRootNodes @10000 (graph: Handle<Graph>, nodes: Out<Handle<Node>> [count], count: Out<usize>) => structure::roots;
    cuGraphGetEdges @10000 (graph: Handle<Graph>, from: Out<Handle<Node>> [count], to: Out<Handle<Node>> [count], count: Out<usize>) => structure::edges;
    cuGraphGetEdges _v2 @12030 (graph: Handle<Graph>, from: Out<Handle<Node>> [count], to: Out<Handle<Node>> [count], data: Out<CUgraphEdgeData> [count], count: Out<usize>) => structure::edges_with_data;
    cuGraphNodeGetDependencies @10000 (node: Handle<Node>, nodes: Out<Handle<Node>> [count], count: Out<usize>) => structure::dependencies;
    cuGraphNodeGetDependencies _v2 @12030 (node: Handle<Node>, nodes: Out<Handle<Node>> [count], data: Out<CUgraphEdgeData> [count], count: Out<usize>) => structure::dependencies_with_data;
    cuGraphNodeGetDependentNodes @10000 (node: Handle<Node>, nodes: Out<Handle<Node>> [count], count: Out<usize>) => structure::dependents;
    cuGraphNodeGetDependentNodes _v2 @12030 (node: Handle<Node>, nodes: Out<Handle<Node>> [count], data: Out<CUgraphEdgeData> [count], count: Out<usize>) => structure::dependents_with_data;
    cuGraphAddDependencies @10000 (graph: Handle<Graph>, from: Nodes [count], to: Nodes [count], #[length] count: usize) => structure::add_edges;
    cuGraphAddDependencies _v2 @12030 (graph: Handle<Graph>, from: Nodes [count], to: Nodes [count], data: In<CUgraphEdgeData> [count], #[length] count: usize) => structure::add_edges_with_data;
    cuGraphRemoveDependencies @10000 (graph: Handle<Graph>, from: Nodes [count], to: Nodes [count], #[length] count: usize) => structure::remove_edges;
    cuGraphRemoveDependencies _v2 @12030 (graph: Handle<Graph>, from: Nodes [count], to: Nodes [count], data: In<CUgraphEdgeData> [count], #[length] count: usize) => structure::remove_edges_with_data;
    cuGraphDebugDotPrint @11030 (graph: Handle<Graph>, path: Text, flags: u32) => structure::write_dot_file;

    // Nodes
    cuGraphAddEmptyNode @10000 (node: Out<Handle<Node>>, graph: Handle<Graph>, after: Nodes [count], #[length] count: usize) => node::add_empty;
    cuGraphDestroyNode @10000 (node: Handle<Node>) => node::destroy;
    cuGraphNodeGetType @10000 (node: Handle<Node>, kind: Out<CUgraphNodeType>) => node::kind;
    cuGraphAddNode @12020 (node: Out<Handle<Node>>, graph: Handle<Graph>, after: Nodes [count], #[length] count: usize, parameters: Out<CUgraphNodeParams>) => any_node::add | NODE_TYPES;
    cuGraphAddNode _v2 @12030 (node: Out<Handle<Node>>, graph: Handle<Graph>, after: Nodes [count], data: In<CUgraphEdgeData> [count], #[length] count: usize, parameters: Out<CUgraphNodeParams>) => any_node::add_with_data | NODE_TYPES;
    cuGraphAddNode _v3 @13040 (node: Out<Handle<Node>>, graph: Handle<Graph>, after: Nodes [count], data: In<CUgraphEdgeData> [count], #[length] count: usize, parameters: Out<CUgraphNodeParams>) => any_node::add_with_data | NODE_TYPES;
    cuGraphNodeSetParams @12020 (node: Handle<Node>, parameters: In<CUgraphNodeParams>) => node::set;
    cuGraphNodeSetParams _v2 @13040 (node: Handle<Node>, parameters: In<CUgraphNodeParams>) => node::set;
    cuGraphNodeGetParams @13020 (node: Handle<Node>, parameters: Out<CUgraphNodeParams>) => node::get;
    cuGraphNodeGetContainingGraph @13010 (node: Handle<Node>, graph: Out<Handle<Graph>>) => node::graph;
    cuGraphNodeGetLocalId @13010 (node: Handle<Node>, id: Out<u32>) => node::local_id;
    cuGraphNodeGetToolsId @13010 (node: Handle<Node>, id: Out<u64>) => node::tools_id;
    cuGraphConditionalHandleCreate @12030 (handle: Out<usize>, graph: Handle<Graph>, context: Handle<Context>, default: u32, flags: u32) => conditional::create_handle | "a thread of the host reads each condition, so a round of a loop costs a wait for the GPU";
    cuGraphExecNodeSetParams @12020 (executable: Handle<Executable>, node: Handle<Node>, parameters: In<CUgraphNodeParams>) => node::set_in_executable;
    cuGraphAddKernelNode @10000 (node: Out<Handle<Node>>, graph: Handle<Graph>, after: Nodes [count], #[length] count: usize, parameters: In<CUDA_KERNEL_NODE_PARAMS_v1>) => node::add;
    cuGraphKernelNodeGetParams @10000 (node: Handle<Node>, parameters: Out<CUDA_KERNEL_NODE_PARAMS_v1>) => node::get;
    cuGraphKernelNodeSetParams @10000 (node: Handle<Node>, parameters: In<CUDA_KERNEL_NODE_PARAMS_v1>) => node::set;
    cuGraphExecKernelNodeSetParams @10010 (executable: Handle<Executable>, node: Handle<Node>, parameters: In<CUDA_KERNEL_NODE_PARAMS_v1>) => node::set_in_executable;
    cuGraphAddKernelNode _v2 @12000 (node: Out<Handle<Node>>, graph: Handle<Graph>, after: Nodes [count], #[length] count: usize, parameters: In<CUDA_KERNEL_NODE_PARAMS_v2>) => node::add;
    cuGraphKernelNodeGetParams _v2 @12000 (node: Handle<Node>, parameters: Out<CUDA_KERNEL_NODE_PARAMS_v2>) => node::get;
    cuGraphKernelNodeSetParams _v2 @12000 (node: Handle<Node>, parameters: In<CUDA_KERNEL_NODE_PARAMS_v2>) => node::set;
    cuGraphExecKernelNodeSetParams _v2 @12000 (executable: Handle<Executable>, node: Handle<Node>, parameters: In<CUDA_KERNEL_NODE_PARAMS_v2>) => node::set_in_executable;
    cuGraphAddMemcpyNode @10000 (node: Out<Handle<Node>>, graph: Handle<Graph>, after: Nodes [count], #[length] count: usize, parameters: In<CUDA_MEMCPY3D>, context: Handle<Context>) => node::add_in | FORMAT_80;
    cuGraphMemcpyNodeGetParams @10000 (node: Handle<Node>, parameters: Out<CUDA_MEMCPY3D>) => node::get;
    cuGraphMemcpyNodeSetParams @10000 (node: Handle<Node>, parameters: In<CUDA_MEMCPY3D>) => node::set | FORMAT_80;
    cuGraphExecMemcpyNodeSetParams @10020 (executable: Handle<Executable>, node: Handle<Node>, parameters: In<CUDA_MEMCPY3D>, context: Handle<Context>) => node::set_in_executable_in | FORMAT_80;
    cuGraphAddMemsetNode @10000 (node: Out<Handle<Node>>, graph: Handle<Graph>, after: Nodes [count], #[length] count: usize, parameters: In<CUDA_MEMSET_NODE_PARAMS>, context: Handle<Context>) => node::add_in;
    cuGraphMemsetNodeGetParams @10000 (node: Handle<Node>, parameters: Out<CUDA_MEMSET_NODE_PARAMS>) => node::get;
    cuGraphMemsetNodeSetParams @10000 (node: Handle<Node>, parameters: In<CUDA_MEMSET_NODE_PARAMS>) => node::set;
    cuGraphExecMemsetNodeSetParams @10020 (executable: Handle<Executable>, node: Handle<Node>, parameters: In<CUDA_MEMSET_NODE_PARAMS>, context: Handle<Context>) => node::set_in_executable_in;
    cuGraphAddHostNode @10000 (node: Out<Handle<Node>>, graph: Handle<Graph>, after: Nodes [count], #[length] count: usize, parameters: In<CUDA_HOST_NODE_PARAMS>) => node::add;
    cuGraphHostNodeGetParams @10000 (node: Handle<Node>, parameters: Out<CUDA_HOST_NODE_PARAMS>) => node::get;
    cuGraphHostNodeSetParams @10000 (node: Handle<Node>, parameters: In<CUDA_HOST_NODE_PARAMS>) => node::set;
    cuGraphExecHostNodeSetParams @10020 (executable: Handle<Executable>, node: Handle<Node>, parameters: In<CUDA_HOST_NODE_PARAMS>) => node::set_in_executable;
    cuGraphAddBatchMemOpNode @11070 (node: Out<Handle<Node>>, graph: Handle<Graph>, after: Nodes [count], #[length] count: usize, parameters: In<CUDA_BATCH_MEM_OP_NODE_PARAMS>) => node::add;
    cuGraphBatchMemOpNodeGetParams @11070 (node: Handle<Node>, parameters: Out<CUDA_BATCH_MEM_OP_NODE_PARAMS>) => node::get;
    cuGraphBatchMemOpNodeSetParams @11070 (node: Handle<Node>, parameters: In<CUDA_BATCH_MEM_OP_NODE_PARAMS>) => node::set;
    cuGraphExecBatchMemOpNodeSetParams @11070 (executable: Handle<Executable>, node: Handle<Node>, parameters: In<CUDA_BATCH_MEM_OP_NODE_PARAMS>) => node::set_in_executable;
    cuGraphAddEventRecordNode @11010 (node: Out<Handle<Node>>, graph: Handle<Graph>, after: Nodes [count], #[length] count: usize, event: RecordedEvent) => node::add;
    cuGraphEventRecordNodeGetEvent @11010 (node: Handle<Node>, event: Out<RecordedEvent>) => node::get;
    cuGraphEventRecordNodeSetEvent @11010 (node: Handle<Node>, event: RecordedEvent) => node::set;
    cuGraphExecEventRecordNodeSetEvent @11010 (executable: Handle<Executable>, node: Handle<Node>, event: RecordedEvent) => node::set_in_executable;
    cuGraphAddEventWaitNode @11010 (node: Out<Handle<Node>>, graph: Handle<Graph>, after: Nodes [count], #[length] count: usize, event: AwaitedEvent) => node::add;
    cuGraphEventWaitNodeGetEvent @11010 (node: Handle<Node>, event: Out<AwaitedEvent>) => node::get;
    cuGraphEventWaitNodeSetEvent @11010 (node: Handle<Node>, event: AwaitedEvent) => node::set;
    cuGraphExecEventWaitNodeSetEvent @11010 (executable: Handle<Executable>, node: Handle<Node>, event: AwaitedEvent) => node::set_in_executable;
    cuGraphAddChildGraphNode @10000 (node: Out<Handle<Node>>, graph: Handle<Graph>, after: Nodes [count], #[length] count: usize, child: Handle<Graph>) => node::add;
    cuGraphChildGraphNodeGetGraph @10000 (node: Handle<Node>, child: Out<Handle<Graph>>) => node::get;
    cuGraphExecChildGraphNodeSetParams @11010 (executable: Handle<Executable>, node: Handle<Node>, child: Handle<Graph>) => node::set_in_executable;
    cuGraphKernelNodeGetAttribute @11000 (node: Handle<Node>, id: CUlaunchAttributeID, value: Out<u8>) => launch_attributes::of_node;
    cuGraphKernelNodeSetAttribute @11000 (node: Handle<Node>, id: CUlaunchAttributeID, value: In<u8>) => launch_attributes::set_of_node | "no clusters, and no updates from kernels";
    cuGraphKernelNodeCopyAttributes @11000 (dst: Handle<Node>, src: Handle<Node>) => launch_attributes::copy_between_nodes;

    // Memory
    cuGraphAddMemAllocNode @11040 (node: Out<Handle<Node>>, graph: Handle<Graph>, after: Nodes [count], #[length] count: usize, parameters: Out<CUDA_MEM_ALLOC_NODE_PARAMS>) => memory::add_allocation | HELD_MEMORY;
    cuGraphMemAllocNodeGetParams @11040 (node: Handle<Node>, parameters: Out<CUDA_MEM_ALLOC_NODE_PARAMS>) => node::get;
    cuGraphAddMemFreeNode @11040 (node: Out<Handle<Node>>, graph: Handle<Graph>, after: Nodes [count], #[length] count: usize, address: usize) => memory::add_free;
    cuGraphMemFreeNodeGetParams @11040 (node: Handle<Node>, address: Out<CUDA_MEM_FREE_NODE_PARAMS>) => node::get;
    cuDeviceGetGraphMemAttribute @11040 (device: CUdevice, attribute: CUgraphMem_attribute, value: Out<usize>) => memory::attribute;
    cuDeviceSetGraphMemAttribute @11040 (device: CUdevice, attribute: CUgraphMem_attribute, value: In<u64>) => memory::set_attribute;
    cuDeviceGraphMemTrim @11040 (device: CUdevice) => memory::trim | HELD_MEMORY;

    // Executables
    cuGraphInstantiate @10000 (executable: Out<Handle<Executable>>, graph: Handle<Graph>, culprit: Out<Handle<Node>>, log: Out<u8> [capacity], #[length] capacity: usize) => executable::instantiate_with_log;
    cuGraphInstantiate _v2 @11000 (executable: Out<Handle<Executable>>, graph: Handle<Graph>, culprit: Out<Handle<Node>>, log: Out<u8> [capacity], #[length] capacity: usize) => executable::instantiate_with_log;
    cuGraphInstantiateWithFlags @11040 (executable: Out<Handle<Executable>>, graph: Handle<Graph>, flags: u64) => executable::instantiate | HOST_LAUNCH;
    cuGraphInstantiateWithParams @12000 [_ptsz @12000] (executable: Out<Handle<Executable>>, graph: Handle<Graph>, parameters: Out<CUDA_GRAPH_INSTANTIATE_PARAMS>; default) => executable::instantiate_with | HOST_LAUNCH;
    cuGraphExecDestroy @10000 (executable: Handle<Executable>) => executable::destroy;
    cuGraphExecGetId @13010 (executable: Handle<Executable>, id: Out<u32>) => executable::id;
    cuGraphExecGetFlags @12000 (executable: Handle<Executable>, flags: Out<u64>) => executable::flags;
    cuGraphUpload @11010 [_ptsz @11010] (executable: Handle<Executable>, stream: StreamArg) => executable::upload;
    cuGraphLaunch @10000 [_ptsz @10000] (executable: Handle<Executable>, stream: StreamArg) => executable::launch;
    cuGraphExecUpdate @10020 (executable: Handle<Executable>, graph: Handle<Graph>, culprit: Out<Handle<Node>>, reason: Out<CUgraphExecUpdateResult>) => executable::update_with_node;
    cuGraphExecUpdate _v2 @12000 (executable: Handle<Executable>, graph: Handle<Graph>, info: Out<CUgraphExecUpdateResultInfo>) => executable::update;
    cuGraphNodeGetEnabled @11060 (executable: Handle<Executable>, node: Handle<Node>, enabled: Out<u32>) => executable::is_enabled;
    cuGraphNodeSetEnabled @11060 (executable: Handle<Executable>, node: Handle<Node>, enabled: u32) => executable::set_enabled;

    // User objects
    cuUserObjectCreate @11030 (object: Out<Handle<UserObject>>, data: *mut c_void, destructor: CUhostFn, references: u32, flags: u32) => user_object::create;
    cuUserObjectRetain @11030 (object: Handle<UserObject>, count: u32) => user_object::retain;
    cuUserObjectRelease @11030 (object: Handle<UserObject>, count: u32) => user_object::release;
    cuGraphRetainUserObject @11030 (graph: Handle<Graph>, object: Handle<UserObject>, count: u32, flags: u32) => user_object::retain_in;
    cuGraphReleaseUserObject @11030 (graph: Handle<Graph>, object: Handle<UserObject>, count: u32) => user_object::release_in;

    // Capture
    cuStreamBeginCapture @10000 [_ptsz @10000] (stream: StreamArg) => capture::begin_global;
    cuStreamBeginCapture _v2 @10010 [_ptsz @10010] (stream: StreamArg, mode: CUstreamCaptureMode) => capture::begin;
    cuStreamBeginCaptureToGraph @12030 [_ptsz @12030] (stream: StreamArg, graph: Handle<Graph>, after: Nodes [count], data: In<CUgraphEdgeData> [count], #[length] count: usize, mode: CUstreamCaptureMode) => capture::begin_in;
    cuStreamEndCapture @10000 [_ptsz @10000] (stream: StreamArg, graph: Out<Handle<Graph>>) => capture::end;
    cuThreadExchangeStreamCaptureMode @10010 (mode: Out<CUstreamCaptureMode>) => capture::exchange_mode;
    cuStreamIsCapturing @10000 [_ptsz @10000] (stream: StreamArg, status: Out<CUstreamCaptureStatus>) => capture::status;
    cuStreamGetCaptureInfo @10010 [_ptsz @10010] (stream: StreamArg, status: Out<CUstreamCaptureStatus>, id: Out<u64>) => capture::status_and_id;
    cuStreamGetCaptureInfo _v2 @11030 [_ptsz @11030] (stream: StreamArg, status: Out<CUstreamCaptureStatus>, id: Out<u64>, graph: Out<Handle<Graph>>, ends: Out<*const AnyHandle>, count: Out<usize>) => capture::information;
    cuStreamGetCaptureInfo _v3 @12030 [_ptsz @12030] (stream: StreamArg, status: Out<CUstreamCaptureStatus>, id: Out<u64>, graph: Out<Handle<Graph>>, ends: Out<*const AnyHandle>, data: Out<*const CUgraphEdgeData>, count: Out<usize>) => capture::information_with_data;
    cuStreamUpdateCaptureDependencies @11030 [_ptsz @11030] (stream: StreamArg, nodes: Nodes [count], #[length] count: usize, flags: u32) => capture::update_dependencies;
    cuStreamUpdateCaptureDependencies _v2 @12030 [_ptsz @12030] (stream: StreamArg, nodes: Nodes [count], data: In<CUgraphEdgeData> [count], #[length] count: usize, flags: u32) => capture::update_dependencies_with_data;
}
