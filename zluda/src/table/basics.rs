//! Devices, contexts, memory, streams, events and launches.

use super::names::*;

const LONG_GRID: &str = "fewer than 2^32 threads along x";
const NO_ATOMICS: &str = "it reports none, since HIP does not say which a link carries";
const OWN_LOG: &str = "the lines are in redshim's words, without the time and the thread";
const NO_PROFILER: &str = "there is no profiler to tell";
const ONLY_UNITS: &str = "multiprocessors are the only resource";
const NO_WRAP: &str = "CU_STREAM_WAIT_VALUE_GEQ does not allow for a counter that wraps";

edge::declare_api! {
    library: Driver;

    // The log of failures
    #[before_init] cuLogsRegisterCallback @12090 (function: logs::LogFunction, data: *mut c_void, handle: Out<Handle<logs::LogCallback>>) => logs::register | OWN_LOG;
    #[before_init] cuLogsUnregisterCallback @12090 (handle: Handle<logs::LogCallback>) => logs::unregister;
    #[before_init] cuLogsCurrent @12090 (position: Out<u32>, flags: u32) => logs::current;
    #[before_init] cuLogsDumpToFile @12090 (position: Out<u32>, path: Text, flags: u32) => logs::dump_to_file | OWN_LOG;
    #[before_init] cuLogsDumpToMemory @12090 (position: Out<u32>, buffer: Out<u8>, size: Out<usize>, flags: u32) => logs::dump_to_memory | OWN_LOG;

    // Starting up
    #[before_init] cuInit @2000 (flags: u32) => init::initialise;
    #[before_init] cuDriverGetVersion @2020 (version: Out<i32>) => init::version;
    #[before_init] cuGetErrorName @6000 (code: CUresult, name: Out<*const c_char>) => init::error_name;
    #[before_init] cuGetErrorString @6000 (code: CUresult, text: Out<*const c_char>) => init::error_string;

    // Devices
    cuDeviceGetCount @2000 (count: Out<i32>) => device::count;
    cuDeviceGet @2000 (device: Out<CUdevice>, ordinal: i32) => device::get;
    cuDeviceGetName @2000 (name: Out<u8> [capacity], #[length] capacity: i32, device: CUdevice) => device::name;
    cuDeviceGetUuid @9020 (uuid: Out<CUuuid>, device: CUdevice) => device::uuid;
    cuDeviceGetUuid _v2 @11040 (uuid: Out<CUuuid>, device: CUdevice) => device::uuid;
    cuDeviceTotalMem _v2 @3020 (bytes: Out<usize>, device: CUdevice) => device::total_memory;
    cuDeviceGetAttribute @2000 (value: Out<i32>, attribute: CUdevice_attribute, device: CUdevice) => device::attribute;
    cuDeviceComputeCapability @2000 (major: Out<i32>, minor: Out<i32>, device: CUdevice) => device::compute_capability;
    cuDeviceGetProperties @2000 (properties: Out<CUdevprop>, device: CUdevice) => device::properties;
    cuDeviceGetPCIBusId @4010 (id: Out<u8> [capacity], #[length] capacity: i32, device: CUdevice) => device::pci_bus_id;
    cuDeviceGetByPCIBusId @4010 (device: Out<CUdevice>, id: Text) => device::by_pci_bus_id;
    cuDeviceCanAccessPeer @4000 (answer: Out<i32>, device: CUdevice, peer: CUdevice) => device::can_access_peer;
    cuDeviceGetP2PAttribute @8000 (value: Out<i32>, attribute: CUdevice_P2PAttribute, device: CUdevice, peer: CUdevice) => device::peer_attribute;
    cuDevicePrimaryCtxRetain @7000 (context: Out<Handle<Context>>, device: CUdevice) => device::retain_primary;
    cuDevicePrimaryCtxRelease @7000 (device: CUdevice) => device::release_primary;
    cuDevicePrimaryCtxRelease _v2 @11000 (device: CUdevice) => device::release_primary;
    cuDevicePrimaryCtxReset @7000 (device: CUdevice) => device::reset_primary;
    cuDevicePrimaryCtxReset _v2 @11000 (device: CUdevice) => device::reset_primary;
    cuDevicePrimaryCtxSetFlags @7000 (device: CUdevice, flags: u32) => device::set_inactive_primary_flags;
    cuDevicePrimaryCtxSetFlags _v2 @11000 (device: CUdevice, flags: u32) => device::set_primary_flags;
    cuDevicePrimaryCtxGetState @7000 (device: CUdevice, flags: Out<u32>, active: Out<i32>) => device::primary_state;
    cuDeviceGetHostAtomicCapabilities @13000 (capabilities: Out<u32> [count], operations: In<CUatomicOperation> [count], #[length] count: u32, device: CUdevice) => device::host_atomics | NO_ATOMICS;
    cuDeviceGetP2PAtomicCapabilities @13000 (capabilities: Out<u32> [count], operations: In<CUatomicOperation> [count], #[length] count: u32, device: CUdevice, peer: CUdevice) => device::peer_atomics | NO_ATOMICS;
    cuDeviceRegisterAsyncNotification @12040 (device: CUdevice, callback: CUasyncCallback, data: *mut c_void, handle: Out<Handle<device::Notification>>) => device::register_notification | "it is never called, since HIP has no memory budget to exceed";
    cuDeviceUnregisterAsyncNotification @12040 (device: CUdevice, handle: Handle<device::Notification>) => device::unregister_notification;

    // Contexts
    cuCtxCreate _v2 @3020 (context: Out<Handle<Context>>, flags: u32, device: CUdevice) => context::create;
    cuCtxCreate _v3 @11040 (context: Out<Handle<Context>>, affinities: *const c_void, count: i32, flags: u32, device: CUdevice) => context::create_with_affinity;
    cuCtxCreate _v4 @12050 (context: Out<Handle<Context>>, options: In<CUctxCreateParams>, flags: u32, device: CUdevice) => context::create_with;
    cuCtxDestroy @2000 (context: Handle<Context>) => context::destroy;
    cuCtxDestroy _v2 @4000 (context: Handle<Context>) => context::destroy;
    cuCtxPushCurrent @2000 (context: Handle<Context>) => context::push;
    cuCtxPushCurrent _v2 @4000 (context: Handle<Context>) => context::push;
    cuCtxPopCurrent @2000 (context: Out<Handle<Context>>) => context::pop;
    cuCtxPopCurrent _v2 @4000 (context: Out<Handle<Context>>) => context::pop;
    cuCtxSetCurrent @4000 (context: Handle<Context>) => context::set_current;
    cuCtxGetCurrent @4000 (context: Out<Handle<Context>>) => context::current;
    cuCtxGetDevice @2000 (device: Out<CUdevice>) => context::current_device;
    cuCtxGetDevice _v2 @13000 (device: Out<CUdevice>, context: Handle<Context>) => context::device;
    cuCtxSynchronize @2000 () => context::synchronize_current;
    cuCtxSynchronize _v2 @13000 (context: Handle<Context>) => context::synchronize;
    cuCtxGetFlags @7000 (flags: Out<u32>) => context::flags;
    cuCtxSetFlags @12010 (flags: u32) => context::set_flags;
    cuCtxGetId @12000 (context: Handle<Context>, id: Out<u64>) => context::id;
    cuCtxGetApiVersion @3020 (context: Handle<Context>, version: Out<u32>) => context::api_version;
    cuCtxGetStreamPriorityRange @5050 (least: Out<i32>, greatest: Out<i32>) => context::stream_priority_range;
    cuCtxGetLimit @3010 (value: Out<usize>, limit: CUlimit) => context::limit;
    cuCtxSetLimit @3010 (limit: CUlimit, value: usize) => context::set_limit | "the printf buffer cannot grow past 1 MiB";
    cuCtxGetCacheConfig @3020 (preference: Out<CUfunc_cache>) => context::cache_preference;
    cuCtxSetCacheConfig @3020 (preference: CUfunc_cache) => context::set_cache_preference;
    cuCtxGetSharedMemConfig @4020 (banks: Out<CUsharedconfig>) => context::shared_banks;
    cuCtxSetSharedMemConfig @4020 (banks: CUsharedconfig) => context::set_shared_banks;
    cuCtxEnablePeerAccess @4000 (peer: Handle<Context>, flags: u32) => context::enable_peer_access;
    cuCtxDisablePeerAccess @4000 (peer: Handle<Context>) => context::disable_peer_access;
    cuCtxRecordEvent @12050 (context: Handle<Context>, event: Handle<Event>) => context::record_event;
    cuCtxWaitEvent @12050 (context: Handle<Context>, event: Handle<Event>) => context::wait_for_event;
    cuCtxAttach @2000 (context: Out<Handle<Context>>, flags: u32) => context::attach;
    cuCtxDetach @2000 (context: Handle<Context>) => context::detach;
    cuCtxResetPersistingL2Cache @11000 () => context::check_current | "no lines of the cache ever persist";
    cuProfilerStart @4000 () => context::check_current | NO_PROFILER;
    cuProfilerStop @4000 () => context::check_current | NO_PROFILER;

    // Green contexts
    cuDeviceGetDevResource @12040 (device: CUdevice, resource: Out<green::Resource>, kind: u32) => green::device_resource | ONLY_UNITS;
    cuCtxGetDevResource @12040 (context: Handle<Context>, resource: Out<green::Resource>, kind: u32) => green::context_resource | ONLY_UNITS;
    cuGreenCtxGetDevResource @12040 (green: Handle<Context>, resource: Out<green::Resource>, kind: u32) => green::resource | ONLY_UNITS;
    cuStreamGetDevResource @13010 [_ptsz @13010] (stream: StreamArg, resource: Out<green::Resource>, kind: u32) => green::stream_resource | ONLY_UNITS;
    cuDevSmResourceSplitByCount @12040 (parts: Out<green::Resource>, count: Out<u32>, whole: In<green::Resource>, rest: Out<green::Resource>, flags: u32, least: u32) => green::split;
    cuDevResourceGenerateDesc @12040 (description: Out<Handle<green::Description>>, resources: In<green::Resource> [count], #[length] count: u32) => green::describe;
    cuGreenCtxCreate @12040 (green: Out<Handle<Context>>, description: Handle<green::Description>, device: CUdevice, flags: u32) => green::create | "a graph's branches and cooperative launches use the whole GPU";
    cuGreenCtxDestroy @12040 (green: Handle<Context>) => green::destroy;
    cuCtxFromGreenCtx @12040 (context: Out<Handle<Context>>, green: Handle<Context>) => green::as_context;
    cuGreenCtxGetId @12090 (green: Handle<Context>, id: Out<u64>) => green::id;
    cuGreenCtxStreamCreate @12050 (stream: Out<Handle<Stream>>, green: Handle<Context>, flags: u32, priority: i32) => green::create_stream | "the priority does not change scheduling";
    cuGreenCtxRecordEvent @12040 (green: Handle<Context>, event: Handle<Event>) => green::record_event;
    cuGreenCtxWaitEvent @12040 (green: Handle<Context>, event: Handle<Event>) => green::wait_for_event;
    cuStreamGetGreenCtx @12040 (stream: StreamArg, green: Out<Handle<Context>>) => stream::green_context;
    cuDeviceGetExecAffinitySupport @11040 (answer: Out<i32>, kind: u32, device: CUdevice) => green::has_affinity;
    cuCtxGetExecAffinity @11040 (affinity: Out<CUexecAffinityParam>, kind: CUexecAffinityType) => green::affinity;

    // Memory
    cuMemAlloc _v2 @3020 (address: Out<usize>, bytes: usize) => memory::allocate;
    cuMemAllocPitch _v2 @3020 (address: Out<usize>, pitch: Out<usize>, width: usize, height: usize, element_bytes: u32) => memory::allocate_pitched;
    cuMemAllocManaged @6000 (address: Out<usize>, bytes: usize, flags: CUmemAttach_flags) => memory::allocate_managed;
    cuMemFree _v2 @3020 (address: usize) => memory::free;
    cuMemGetInfo _v2 @3020 (free: Out<usize>, total: Out<usize>) => memory::info;
    cuMemGetAddressRange _v2 @3020 (base: Out<usize>, bytes: Out<usize>, address: usize) => memory::address_range;
    cuMemAllocHost _v2 @3020 (address: Out<usize>, bytes: usize) => pinned::allocate;
    cuMemHostAlloc @2020 (address: Out<usize>, bytes: usize, flags: u32) => pinned::allocate_with;
    cuMemFreeHost @2000 (address: usize) => pinned::free;
    cuMemHostRegister @4000 (address: usize, bytes: usize, flags: u32) => pinned::register;
    cuMemHostRegister _v2 @6050 (address: usize, bytes: usize, flags: u32) => pinned::register;
    cuMemHostUnregister @4000 (address: usize) => pinned::unregister;
    cuMemHostGetFlags @2030 (flags: Out<u32>, address: usize) => pinned::flags;
    cuMemHostGetDevicePointer _v2 @3020 (on_device: Out<usize>, address: usize, flags: u32) => pinned::device_pointer;
    cuPointerGetAttribute @4000 (value: Out<c_void>, attribute: CUpointer_attribute, address: usize) => pointer::attribute;
    cuPointerGetAttributes @7000 (#[length] count: u32, attributes: In<CUpointer_attribute> [count], values: In<Out<c_void>> [count], address: usize) => pointer::attributes;
    cuPointerSetAttribute @6000 (value: In<u32>, attribute: CUpointer_attribute, address: usize) => pointer::set_attribute;

    // Sharing between processes
    cuIpcGetMemHandle @4010 (handle: Out<Ticket>, address: usize) => processes::export_memory | SHARING;
    cuIpcOpenMemHandle @4010 (address: Out<usize>, handle: Ticket, flags: u32) => processes::open_memory | SHARING;
    cuIpcOpenMemHandle _v2 @11000 (address: Out<usize>, handle: Ticket, flags: u32) => processes::open_memory | SHARING;
    cuIpcCloseMemHandle @4010 (address: usize) => processes::close_memory;
    cuIpcGetEventHandle @4010 (handle: Out<Ticket>, event: Handle<Event>) => processes::export_event | SHARING;
    cuIpcOpenEventHandle @4010 (event: Out<Handle<Event>>, handle: Ticket) => processes::open_event | SHARING;

    // Copies
    cuMemcpy @4000 [_ptds @7000] (dst: usize, src: usize, bytes: usize; default) => copy::unified;
    cuMemcpyAsync @4000 [_ptsz @7000] (dst: usize, src: usize, bytes: usize, stream: StreamArg) => copy::unified;
    cuMemcpyHtoD _v2 @3020 [_ptds @7000] (dst: usize, src: usize, bytes: usize; default) => copy::host_to_device;
    cuMemcpyHtoDAsync _v2 @3020 [_ptsz @7000] (dst: usize, src: usize, bytes: usize, stream: StreamArg) => copy::host_to_device;
    cuMemcpyDtoH _v2 @3020 [_ptds @7000] (dst: usize, src: usize, bytes: usize; default) => copy::device_to_host;
    cuMemcpyDtoHAsync _v2 @3020 [_ptsz @7000] (dst: usize, src: usize, bytes: usize, stream: StreamArg) => copy::device_to_host;
    cuMemcpyDtoD _v2 @3020 [_ptds @7000] (dst: usize, src: usize, bytes: usize; default) => copy::device_to_device;
    cuMemcpyDtoDAsync _v2 @3020 [_ptsz @7000] (dst: usize, src: usize, bytes: usize, stream: StreamArg) => copy::device_to_device;
    cuMemcpyPeer @4000 [_ptds @7000] (dst: usize, dst_context: Handle<Context>, src: usize, src_context: Handle<Context>, bytes: usize; default) => copy::between_contexts;
    cuMemcpyPeerAsync @4000 [_ptsz @7000] (dst: usize, dst_context: Handle<Context>, src: usize, src_context: Handle<Context>, bytes: usize, stream: StreamArg) => copy::between_contexts;
    cuMemcpyHtoA _v2 @3020 [_ptds @7000] (dst: Handle<Array>, offset: usize, src: usize, bytes: usize; default) => copy::host_to_array;
    cuMemcpyHtoAAsync _v2 @3020 [_ptsz @7000] (dst: Handle<Array>, offset: usize, src: usize, bytes: usize, stream: StreamArg) => copy::host_to_array | FORMAT_80;
    cuMemcpyAtoH _v2 @3020 [_ptds @7000] (dst: usize, src: Handle<Array>, offset: usize, bytes: usize; default) => copy::array_to_host;
    cuMemcpyAtoHAsync _v2 @3020 [_ptsz @7000] (dst: usize, src: Handle<Array>, offset: usize, bytes: usize, stream: StreamArg) => copy::array_to_host | FORMAT_80;
    cuMemcpyDtoA _v2 @3020 [_ptds @7000] (dst: Handle<Array>, offset: usize, src: usize, bytes: usize; default) => copy::device_to_array;
    cuMemcpyAtoD _v2 @3020 [_ptds @7000] (dst: usize, src: Handle<Array>, offset: usize, bytes: usize; default) => copy::array_to_device;
    cuMemcpyAtoA _v2 @3020 [_ptds @7000] (dst: Handle<Array>, dst_offset: usize, src: Handle<Array>, src_offset: usize, bytes: usize; default) => copy::array_to_array;
    cuMemcpy2D _v2 @3020 [_ptds @7000] (copy: In<CUDA_MEMCPY2D>; default) => copy::described;
    cuMemcpy2DUnaligned _v2 @3020 [_ptds @7000] (copy: In<CUDA_MEMCPY2D>; default) => copy::described;
    cuMemcpy2DAsync _v2 @3020 [_ptsz @7000] (copy: In<CUDA_MEMCPY2D>, stream: StreamArg) => copy::described | FORMAT_80;
    cuMemcpy3D _v2 @3020 [_ptds @7000] (copy: In<CUDA_MEMCPY3D>; default) => copy::described;
    cuMemcpy3DAsync _v2 @3020 [_ptsz @7000] (copy: In<CUDA_MEMCPY3D>, stream: StreamArg) => copy::described | FORMAT_80;
    cuMemcpy3DPeer @4000 [_ptds @7000] (copy: In<CUDA_MEMCPY3D_PEER>; default) => copy::described;
    cuMemcpy3DPeerAsync @4000 [_ptsz @7000] (copy: In<CUDA_MEMCPY3D_PEER>, stream: StreamArg) => copy::described | FORMAT_80;
    cuMemcpyBatchAsync @12080 [_ptsz @12080] (dsts: In<usize> [count], srcs: In<usize> [count], sizes: In<usize> [count], #[length] count: usize, attributes: In<CUmemcpyAttributes> [attribute_count], starts: In<usize> [attribute_count], #[length] attribute_count: usize, failed: Out<usize>, stream: StreamArg) => batch::lines_with_index;
    cuMemcpyBatchAsync _v2 @13000 [_ptsz @13000] (dsts: In<usize> [count], srcs: In<usize> [count], sizes: In<usize> [count], #[length] count: usize, attributes: In<CUmemcpyAttributes> [attribute_count], starts: In<usize> [attribute_count], #[length] attribute_count: usize, stream: StreamArg) => batch::lines;
    cuMemcpyWithAttributesAsync @13020 [_ptsz @13020] (dst: usize, src: usize, bytes: usize, attributes: In<CUmemcpyAttributes>, stream: StreamArg) => batch::line_with;
    cuMemcpy3DWithAttributesAsync @13020 [_ptsz @13020] (copy: In<CUDA_MEMCPY3D_BATCH_OP>, flags: u64, stream: StreamArg) => batch::box_with | FORMAT_80;
    cuMemcpy3DBatchAsync @12080 [_ptsz @12080] (#[length] count: usize, copies: In<CUDA_MEMCPY3D_BATCH_OP> [count], failed: Out<usize>, flags: u64, stream: StreamArg) => batch::boxes_with_index | FORMAT_80;
    cuMemcpy3DBatchAsync _v2 @13000 [_ptsz @13000] (#[length] count: usize, copies: In<CUDA_MEMCPY3D_BATCH_OP> [count], flags: u64, stream: StreamArg) => batch::boxes | FORMAT_80;

    // Memsets
    cuMemsetD8 _v2 @3020 [_ptds @7000] (address: usize, value: u8, count: usize; default) => fill::line;
    cuMemsetD16 _v2 @3020 [_ptds @7000] (address: usize, value: u16, count: usize; default) => fill::line;
    cuMemsetD32 _v2 @3020 [_ptds @7000] (address: usize, value: u32, count: usize; default) => fill::line;
    cuMemsetD8Async @3020 [_ptsz @7000] (address: usize, value: u8, count: usize, stream: StreamArg) => fill::line;
    cuMemsetD16Async @3020 [_ptsz @7000] (address: usize, value: u16, count: usize, stream: StreamArg) => fill::line;
    cuMemsetD32Async @3020 [_ptsz @7000] (address: usize, value: u32, count: usize, stream: StreamArg) => fill::line;
    cuMemsetD2D8 _v2 @3020 [_ptds @7000] (address: usize, pitch: usize, value: u8, width: usize, height: usize; default) => fill::plane;
    cuMemsetD2D16 _v2 @3020 [_ptds @7000] (address: usize, pitch: usize, value: u16, width: usize, height: usize; default) => fill::plane;
    cuMemsetD2D32 _v2 @3020 [_ptds @7000] (address: usize, pitch: usize, value: u32, width: usize, height: usize; default) => fill::plane;
    cuMemsetD2D8Async @3020 [_ptsz @7000] (address: usize, pitch: usize, value: u8, width: usize, height: usize, stream: StreamArg) => fill::plane;
    cuMemsetD2D16Async @3020 [_ptsz @7000] (address: usize, pitch: usize, value: u16, width: usize, height: usize, stream: StreamArg) => fill::plane;
    cuMemsetD2D32Async @3020 [_ptsz @7000] (address: usize, pitch: usize, value: u32, width: usize, height: usize, stream: StreamArg) => fill::plane;

    // Streams
    cuStreamCreate @2000 (stream: Out<Handle<Stream>>, flags: u32) => stream::create;
    cuStreamCreateWithPriority @5050 (stream: Out<Handle<Stream>>, flags: u32, priority: i32) => stream::create_with_priority;
    cuStreamDestroy @2000 (stream: Handle<Stream>) => stream::destroy;
    cuStreamDestroy _v2 @4000 (stream: Handle<Stream>) => stream::destroy;
    cuStreamQuery @2000 [_ptsz @7000] (stream: StreamArg) => stream::query;
    cuStreamSynchronize @2000 [_ptsz @7000] (stream: StreamArg) => stream::synchronize;
    cuStreamGetFlags @5050 [_ptsz @7000] (stream: StreamArg, flags: Out<u32>) => stream::flags;
    cuStreamGetPriority @5050 [_ptsz @7000] (stream: StreamArg, priority: Out<i32>) => stream::priority;
    cuStreamGetId @12000 [_ptsz @12000] (stream: StreamArg, id: Out<u64>) => stream::id;
    cuStreamGetCtx @9020 [_ptsz @9020] (stream: StreamArg, context: Out<Handle<Context>>) => stream::context;
    cuStreamGetCtx _v2 @12050 [_ptsz @12050] (stream: StreamArg, context: Out<Handle<Context>>, green: Out<Handle<Context>>) => stream::contexts;
    cuStreamGetDevice @12080 [_ptsz @12080] (stream: StreamArg, device: Out<CUdevice>) => stream::device;
    cuStreamWaitEvent @3020 [_ptsz @7000] (stream: StreamArg, event: Handle<Event>, flags: u32) => stream::wait_for_event;
    cuLaunchHostFunc _v2 @13010 [_ptsz @13010] (stream: StreamArg, function: CUhostFn, data: *mut c_void, mode: u32) => stream::launch_host_function_with;
    cuLaunchHostFunc @10000 [_ptsz @10000] (stream: StreamArg, function: CUhostFn, data: *mut c_void) => stream::launch_host_function;
    cuStreamAddCallback @5000 [_ptsz @7000] (stream: StreamArg, callback: CUstreamCallback, data: *mut c_void, flags: u32) => stream::add_callback;
    cuStreamWriteValue32 _v2 @11070 [_ptsz @11070] (stream: StreamArg, address: usize, value: u32, flags: u32) => stream_value::write;
    cuStreamWriteValue64 _v2 @11070 [_ptsz @11070] (stream: StreamArg, address: usize, value: u64, flags: u32) => stream_value::write;
    cuStreamWaitValue32 _v2 @11070 [_ptsz @11070] (stream: StreamArg, address: usize, value: u32, flags: u32) => stream_value::wait | NO_WRAP;
    cuStreamWaitValue64 _v2 @11070 [_ptsz @11070] (stream: StreamArg, address: usize, value: u64, flags: u32) => stream_value::wait | NO_WRAP;
    cuStreamBatchMemOp _v2 @11070 [_ptsz @11070] (stream: StreamArg, #[length] count: u32, list: In<CUstreamBatchMemOpParams> [count], flags: u32) => stream_value::batch | NO_WRAP;
    cuStreamGetAttribute @11000 [_ptsz @11000] (stream: StreamArg, id: CUlaunchAttributeID, value: Out<u8>) => launch_attributes::of_stream;
    cuStreamSetAttribute @11000 [_ptsz @11000] (stream: StreamArg, id: CUlaunchAttributeID, value: In<u8>) => launch_attributes::set_of_stream | "the attributes are kept and read back, but do not change scheduling";
    cuStreamCopyAttributes @11000 [_ptsz @11000] (dst: StreamArg, src: StreamArg) => launch_attributes::copy_between_streams;

    // Events
    cuEventCreate @2000 (event: Out<Handle<Event>>, flags: u32) => event::create;
    cuEventDestroy @2000 (event: Handle<Event>) => event::destroy;
    cuEventDestroy _v2 @4000 (event: Handle<Event>) => event::destroy;
    cuEventRecord @2000 [_ptsz @7000] (event: Handle<Event>, stream: StreamArg) => event::record;
    cuEventRecordWithFlags @11010 [_ptsz @11010] (event: Handle<Event>, stream: StreamArg, flags: u32) => event::record_with;
    cuEventQuery @2000 (event: Handle<Event>) => event::query;
    cuEventSynchronize @2000 (event: Handle<Event>) => event::synchronize;
    cuEventElapsedTime @2000 (milliseconds: Out<f32>, start: Handle<Event>, end: Handle<Event>) => event::elapsed_time;
    cuEventElapsedTime _v2 @12080 (milliseconds: Out<f32>, start: Handle<Event>, end: Handle<Event>) => event::elapsed_time;

    // Functions and launches
    cuFuncGetAttribute @2020 (value: Out<i32>, attribute: CUfunction_attribute, function: Handle<Function>) => function::attribute;
    cuFuncSetAttribute @9000 (function: Handle<Function>, attribute: CUfunction_attribute, value: i32) => function::set_attribute;
    cuFuncSetCacheConfig @3000 (function: Handle<Function>, preference: CUfunc_cache) => function::set_cache_preference;
    cuFuncSetSharedMemConfig @4020 (function: Handle<Function>, banks: CUsharedconfig) => function::set_shared_banks;
    cuFuncGetName @12030 (name: Out<*const c_char>, function: Handle<Function>) => function::name;
    cuFuncGetModule @11000 (module: Out<Handle<Module>>, function: Handle<Function>) => function::module;
    cuFuncGetParamInfo @12040 (function: Handle<Function>, index: usize, offset: Out<usize>, bytes: Out<usize>) => function::parameter;
    cuFuncGetParamCount @13020 (function: Handle<Function>, count: Out<usize>) => function::parameter_count;
    cuFuncIsLoaded @12040 (state: Out<CUfunctionLoadingState>, function: Handle<Function>) => function::is_loaded;
    cuFuncLoad @12040 (function: Handle<Function>) => function::load;
    cuOccupancyMaxActiveBlocksPerMultiprocessor @6050 (blocks: Out<i32>, function: Handle<Function>, threads: i32, shared_bytes: usize) => function::active_blocks;
    cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags @7000 (blocks: Out<i32>, function: Handle<Function>, threads: i32, shared_bytes: usize, flags: u32) => function::active_blocks_with;
    cuOccupancyMaxPotentialBlockSize @6050 (grid: Out<i32>, threads: Out<i32>, function: Handle<Function>, shared_bytes_of: function::SharedBytesOf, shared_bytes: usize, most_threads: i32) => function::best_block_size;
    cuOccupancyMaxPotentialBlockSizeWithFlags @7000 (grid: Out<i32>, threads: Out<i32>, function: Handle<Function>, shared_bytes_of: function::SharedBytesOf, shared_bytes: usize, most_threads: i32, flags: u32) => function::best_block_size_with;
    cuOccupancyAvailableDynamicSMemPerBlock @10020 (bytes: Out<usize>, function: Handle<Function>, blocks: i32, threads: i32) => function::available_shared_bytes;
    cuLaunchKernel @4000 [_ptsz @7000] (function: Handle<Function>, grid_x: u32, grid_y: u32, grid_z: u32, block_x: u32, block_y: u32, block_z: u32, shared_bytes: u32, stream: StreamArg, arguments: In<In<u8>>, extra: In<usize>) => launch::kernel | LONG_GRID;
    cuLaunchKernelEx @11060 [_ptsz @11060] (config: In<CUlaunchConfig>, function: Handle<Function>, arguments: In<In<u8>>, extra: In<usize>; default) => launch::configured_kernel | "no clusters, a launch's events wait for its end, and fewer than 2^32 threads along x";
    cuLaunchCooperativeKernel @9000 [_ptsz @9000] (function: Handle<Function>, grid_x: u32, grid_y: u32, grid_z: u32, block_x: u32, block_y: u32, block_z: u32, shared_bytes: u32, stream: StreamArg, arguments: In<In<u8>>) => launch::cooperative_kernel;
    cuLaunchCooperativeKernelMultiDevice @9000 (launches: In<CUDA_LAUNCH_PARAMS> [count], #[length] count: u32, flags: u32) => launch::on_several_devices | "on one device only";
    cuFuncSetBlockShape @2000 (function: Handle<Function>, x: u32, y: u32, z: u32) => preset_launch::set_block;
    cuFuncSetSharedSize @2000 (function: Handle<Function>, bytes: u32) => preset_launch::set_shared_bytes;
    cuParamSetSize @2000 (function: Handle<Function>, bytes: u32) => preset_launch::set_parameter_bytes;
    cuParamSeti @2000 (function: Handle<Function>, offset: u32, value: u32) => preset_launch::set_integer;
    cuParamSetf @2000 (function: Handle<Function>, offset: u32, value: f32) => preset_launch::set_float;
    cuParamSetv @2000 (function: Handle<Function>, offset: u32, value: In<u8> [bytes], #[length] bytes: u32) => preset_launch::set_bytes;
    cuLaunch @2000 (function: Handle<Function>) => preset_launch::one_block;
    cuLaunchGrid @2000 (function: Handle<Function>, width: u32, height: u32; default) => preset_launch::grid;
    cuLaunchGridAsync @2000 (function: Handle<Function>, width: u32, height: u32, stream: StreamArg) => preset_launch::grid;
}
