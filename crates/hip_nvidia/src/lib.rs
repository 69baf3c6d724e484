//! The HIP functions that redshim's driver uses, with AMD's ABI, over NVIDIA's driver. It lets that
//! same driver run on real hardware.
//!
//! It refuses what AMD's HIP refuses, so that the driver's emulation is what runs. Its one
//! difference is that a module is PTX: the device's architecture, such as `sm_90`, tells the driver.
//!
//! # Safety
//! Every export trusts its arguments as HIP does. The two APIs number their errors alike.

#![cfg(target_os = "linux")]
#![allow(non_snake_case, reason = "the names are HIP's")]

#[macro_use]
mod driver;
mod device;
mod memory;
mod module;

use std::ffi::{c_char, c_void};

use cuda_types::CUresult;
use hip_sys::hip::*;

type Pointer = *mut c_void;

/// Each line is a HIP function, and NVIDIA's with the arguments that it is given.
macro_rules! forward {
    ($($hip:ident($($name:ident: $type:ty),*) => $cuda:ident($($argument:expr),*);)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $hip($($name: $type),*) -> CUresult {
            // SAFETY: see the crate.
            unsafe { call!($cuda($($argument),*)) }
        }
    )*};
}

const HOST_FLAGS: u32 =
    cuda_types::CU_MEMHOSTALLOC_PORTABLE | cuda_types::CU_MEMHOSTALLOC_DEVICEMAP;

forward! {
    hipRuntimeGetVersion(version: *mut i32) => cuDriverGetVersion(version);
    hipGetDeviceCount(count: *mut i32) => cuDeviceGetCount(count);
    hipDeviceCanAccessPeer(answer: *mut i32, device: i32, peer: i32) => cuDeviceCanAccessPeer(answer, device, peer);
    hipDeviceEnablePeerAccess(peer: i32, flags: u32) => cuCtxEnablePeerAccess(driver::context_of(peer), flags);
    hipDeviceSetLimit(limit: u32, value: usize) => cuCtxSetLimit(limit, value);
    hipMemGetInfo(free: *mut usize, total: *mut usize) => cuMemGetInfo_v2(free, total);

    hipMalloc(address: Pointer, bytes: usize) => cuMemAlloc_v2(address, bytes);
    hipMallocManaged(address: Pointer, bytes: usize, flags: u32) => cuMemAllocManaged(address, bytes, flags);
    hipFree(address: Pointer) => cuMemFree_v2(address);
    hipIpcGetMemHandle(handle: Pointer, address: Pointer) => cuIpcGetMemHandle(handle, address);
    hipIpcOpenMemHandle(address: Pointer, handle: hipIpcMemHandle_t, flags: u32) => cuIpcOpenMemHandle_v2(address, handle, flags);
    hipIpcCloseMemHandle(address: Pointer) => cuIpcCloseMemHandle(address);
    hipHostMalloc(address: Pointer, bytes: usize, _flags: u32) => cuMemHostAlloc(address, bytes, HOST_FLAGS);
    hipHostFree(address: Pointer) => cuMemFreeHost(address);
    hipHostRegister(address: Pointer, bytes: usize, flags: u32) => cuMemHostRegister_v2(address, bytes, flags);
    hipHostUnregister(address: Pointer) => cuMemHostUnregister(address);
    hipHostGetDevicePointer(found: Pointer, address: Pointer, flags: u32) => cuMemHostGetDevicePointer_v2(found, address, flags);
    hipMemAdvise(address: Pointer, bytes: usize, advice: u32, device: i32) => cuMemAdvise(address, bytes, advice, device);
    hipMemPrefetchAsync(address: Pointer, bytes: usize, device: i32, stream: Pointer) => cuMemPrefetchAsync(address, bytes, device, stream);
    hipMemAddressReserve(address: Pointer, bytes: usize, alignment: usize, hint: Pointer, flags: u64) => cuMemAddressReserve(address, bytes, alignment, hint, flags);
    hipMemAddressFree(address: Pointer, bytes: usize) => cuMemAddressFree(address, bytes);
    hipMemExportToShareableHandle(descriptor: Pointer, handle: Pointer, kind: u32, flags: u64) => cuMemExportToShareableHandle(descriptor, handle, kind, flags);
    hipMemImportFromShareableHandle(handle: Pointer, descriptor: *const i32, kind: u32) => cuMemImportFromShareableHandle(handle, *descriptor as usize, kind);
    hipMemRelease(handle: Pointer) => cuMemRelease(handle);
    hipMemMap(address: Pointer, bytes: usize, offset: usize, handle: Pointer, flags: u64) => cuMemMap(address, bytes, offset, handle, flags);
    hipMemUnmap(address: Pointer, bytes: usize) => cuMemUnmap(address, bytes);
    hipMemSetAccess(address: Pointer, bytes: usize, list: Pointer, count: usize) => cuMemSetAccess(address, bytes, list, count);
    hipMemsetD8Async(address: Pointer, value: u8, count: usize, stream: Pointer) => cuMemsetD8Async(address, value, count, stream);
    hipMemsetD16Async(address: Pointer, value: u16, count: usize, stream: Pointer) => cuMemsetD16Async(address, value, count, stream);
    hipMemsetD32Async(address: Pointer, value: i32, count: usize, stream: Pointer) => cuMemsetD32Async(address, value, count, stream);

    hipArrayDestroy(array: Pointer) => cuArrayDestroy(array);
    hipTexObjectCreate(texture: Pointer, resource: Pointer, sampler: Pointer, view: Pointer) => cuTexObjectCreate(texture, resource, sampler, view);
    hipTexObjectDestroy(texture: Pointer) => cuTexObjectDestroy(texture);
    hipCreateSurfaceObject(surface: Pointer, resource: *const hipResourceDesc) => cuSurfObjectCreate(surface, &memory::array_resource(&*resource));
    hipDestroySurfaceObject(surface: Pointer) => cuSurfObjectDestroy(surface);

    hipStreamCreateWithPriority(stream: Pointer, flags: u32, priority: i32) => cuStreamCreateWithPriority(stream, flags, priority);
    hipStreamQuery(stream: Pointer) => cuStreamQuery(stream);
    hipStreamSynchronize(stream: Pointer) => cuStreamSynchronize(stream);
    hipStreamWaitEvent(stream: Pointer, event: Pointer, flags: u32) => cuStreamWaitEvent(stream, event, flags);
    hipLaunchHostFunc(stream: Pointer, function: Pointer, data: Pointer) => cuLaunchHostFunc(stream, function, data);
    hipStreamWriteValue32(stream: Pointer, address: Pointer, value: u32, flags: u32) => cuStreamWriteValue32_v2(stream, address, value, flags);
    hipStreamWriteValue64(stream: Pointer, address: Pointer, value: u64, flags: u32) => cuStreamWriteValue64_v2(stream, address, value, flags);
    hipStreamWaitValue32(stream: Pointer, address: Pointer, value: u32, flags: u32, _mask: u32) => cuStreamWaitValue32_v2(stream, address, value, flags);
    hipStreamWaitValue64(stream: Pointer, address: Pointer, value: u64, flags: u32, _mask: u64) => cuStreamWaitValue64_v2(stream, address, value, flags);

    hipEventCreateWithFlags(event: Pointer, flags: u32) => cuEventCreate(event, flags);
    hipEventDestroy(event: Pointer) => cuEventDestroy_v2(event);
    hipEventRecord(event: Pointer, stream: Pointer) => cuEventRecord(event, stream);
    hipEventQuery(event: Pointer) => cuEventQuery(event);
    hipEventElapsedTime(time: *mut f32, start: Pointer, end: Pointer) => cuEventElapsedTime(time, start, end);

        hipGraphCreate(graph: Pointer, flags: u32) => cuGraphCreate(graph, flags);
    hipGraphDestroy(graph: Pointer) => cuGraphDestroy(graph);
    hipGraphAddKernelNode(node: Pointer, graph: Pointer, after: Pointer, count: usize, kernel: &hipKernelNodeParams) => cuGraphAddKernelNode_v2(node, graph, after, count, &module::kernel_node(kernel));
    hipGraphInstantiateWithFlags(executable: Pointer, graph: Pointer, flags: u64) => cuGraphInstantiateWithFlags(executable, graph, flags);
    hipGraphExecKernelNodeSetParams(executable: Pointer, node: Pointer, kernel: &hipKernelNodeParams) => cuGraphExecKernelNodeSetParams_v2(executable, node, &module::kernel_node(kernel));
    hipGraphExecDestroy(executable: Pointer) => cuGraphExecDestroy(executable);
    hipGraphLaunch(executable: Pointer, stream: Pointer) => cuGraphLaunch(executable, stream);
    hipModuleUnload(module: Pointer) => cuModuleUnload(module);
    hipModuleGetGlobal(address: Pointer, bytes: *mut usize, module: Pointer, name: *const c_char) => cuModuleGetGlobal_v2(address, bytes, module, name);
    hipFuncGetAttribute(value: *mut i32, attribute: u32, function: Pointer) => cuFuncGetAttribute(value, attribute, function);
    hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(blocks: *mut i32, function: Pointer, threads: i32, shared: usize) => cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared);
    hipModuleLaunchKernel(function: Pointer, gx: u32, gy: u32, gz: u32, bx: u32, by: u32, bz: u32, shared: u32, stream: Pointer, arguments: Pointer, extra: Pointer) => cuLaunchKernel(function, gx, gy, gz, bx, by, bz, shared, stream, arguments, extra);
    hipModuleLaunchCooperativeKernel(function: Pointer, gx: u32, gy: u32, gz: u32, bx: u32, by: u32, bz: u32, shared: u32, stream: Pointer, arguments: Pointer) => cuLaunchCooperativeKernel(function, gx, gy, gz, bx, by, bz, shared, stream, arguments);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hipGetErrorString(code: CUresult) -> *const c_char {
    match driver::failure_to_load() {
        Some(cause) => cause.as_ptr(),
        None => code
            .text()
            .map_or(c"unknown error", |(_, text)| text)
            .as_ptr(),
    }
}
