//! Pools, virtual memory and managed memory.

use super::names::*;
use crate::memory::mapped::{self, Physical};
use crate::resources::pool::Pool;

const DESCRIPTORS: &str = "only file descriptors on Linux, which only redshim can import";
const KEPT_PAGES: &str = "the discarded pages stay allocated";

edge::declare_api! {
    library: Driver;

    // Pools
    cuMemPoolCreate @11020 (pool: Out<Handle<Pool>>, properties: In<CUmemPoolProps>) => pool::create;
    cuMemPoolDestroy @11020 (pool: Handle<Pool>) => pool::destroy;
    cuMemPoolGetAttribute @11020 (pool: Handle<Pool>, attribute: CUmemPool_attribute, value: Out<c_void>) => pool::attribute;
    cuMemPoolSetAttribute @11020 (pool: Handle<Pool>, attribute: CUmemPool_attribute, value: In<c_void>) => pool::set_attribute;
    cuMemPoolGetAccess @11020 (flags: Out<u32>, pool: Handle<Pool>, location: In<CUmemLocation>) => pool::access;
    cuMemPoolSetAccess @11020 (pool: Handle<Pool>, list: In<CUmemAccessDesc> [count], #[length] count: usize) => pool::set_access | "a kernel without access is not stopped";
    cuMemPoolTrimTo @11020 (pool: Handle<Pool>, keep: usize) => pool::trim;
    cuDeviceGetDefaultMemPool @11020 (pool: Out<Handle<Pool>>, device: CUdevice) => pool::default_of_device;
    cuDeviceGetMemPool @11020 (pool: Out<Handle<Pool>>, device: CUdevice) => pool::current_of_device;
    cuDeviceSetMemPool @11020 (device: CUdevice, pool: Handle<Pool>) => pool::set_for_device;
    cuMemGetDefaultMemPool @13000 (pool: Out<Handle<Pool>>, location: In<CUmemLocation>, kind: CUmemAllocationType) => pool::default_at;
    cuMemGetMemPool @13000 (pool: Out<Handle<Pool>>, location: In<CUmemLocation>, kind: CUmemAllocationType) => pool::current_at;
    cuMemSetMemPool @13000 (location: In<CUmemLocation>, kind: CUmemAllocationType, pool: Handle<Pool>) => pool::set_at;
    cuMemAllocAsync @11020 [_ptsz @11020] (address: Out<usize>, bytes: usize, stream: StreamArg) => pool::allocate;
    cuMemAllocFromPoolAsync @11020 [_ptsz @11020] (address: Out<usize>, bytes: usize, pool: Handle<Pool>, stream: StreamArg) => pool::allocate_from;
    cuMemFreeAsync @11020 [_ptsz @11020] (address: usize, stream: StreamArg) => pool::free;

    // Virtual memory
    cuMemGetAllocationGranularity @10020 (bytes: Out<usize>, properties: In<CUmemAllocationProp>, option: CUmemAllocationGranularity_flags) => virtual_memory::granularity;
    cuMemAddressReserve @10020 (address: Out<usize>, bytes: usize, alignment: usize, hint: usize, flags: u64) => virtual_memory::reserve;
    cuMemAddressFree @10020 (address: usize, bytes: usize) => mapped::free_range;
    cuMemCreate @10020 (handle: Out<Handle<Physical>>, bytes: usize, properties: In<CUmemAllocationProp>, flags: u64) => virtual_memory::create;
    cuMemRelease @10020 (handle: Handle<Physical>) => virtual_memory::release;
    cuMemGetAllocationPropertiesFromHandle @10020 (properties: Out<CUmemAllocationProp>, handle: Handle<Physical>) => virtual_memory::properties;
    cuMemRetainAllocationHandle @11000 (handle: Out<Handle<Physical>>, address: usize) => virtual_memory::retain_handle;
    cuMemMap @10020 (address: usize, bytes: usize, offset: usize, handle: Handle<Physical>, flags: u64) => virtual_memory::map | "host memory only where kernels see registered memory at its host address";
    cuMemUnmap @10020 (address: usize, bytes: usize) => mapped::unmap;
    cuMemSetAccess @10020 (address: usize, bytes: usize, list: In<CUmemAccessDesc> [count], #[length] count: usize) => virtual_memory::set_access | "a kernel on one GPU is not stopped from what another may do";
    cuMemGetAccess @10020 (flags: Out<u64>, location: In<CUmemLocation>, address: usize) => virtual_memory::access;

    // Sharing between processes
    cuMemExportToShareableHandle @10020 (descriptor: Out<i32>, handle: Handle<Physical>, kind: CUmemAllocationHandleType, flags: u64) => processes::export_physical | DESCRIPTORS;
    cuMemImportFromShareableHandle @10020 (handle: Out<Handle<Physical>>, descriptor: usize, kind: CUmemAllocationHandleType) => processes::import_physical | DESCRIPTORS;
    cuMemPoolExportToShareableHandle @11020 (descriptor: Out<i32>, pool: Handle<Pool>, kind: CUmemAllocationHandleType, flags: u64) => processes::export_pool | DESCRIPTORS;
    cuMemPoolImportFromShareableHandle @11020 (pool: Out<Handle<Pool>>, descriptor: usize, kind: CUmemAllocationHandleType, flags: u64) => processes::import_pool | DESCRIPTORS;
    cuMemPoolExportPointer @11020 (data: Out<Ticket>, address: usize) => processes::export_pointer | SHARING;
    cuMemPoolImportPointer @11020 (address: Out<usize>, pool: Handle<Pool>, data: In<Ticket>) => processes::import_pointer | SHARING;

    // Managed memory
    cuMemAdvise @8000 (address: usize, bytes: usize, advice: CUmem_advise, device: CUdevice) => managed::advise_device;
    cuMemAdvise _v2 @12020 (address: usize, bytes: usize, advice: CUmem_advise, location: CUmemLocation) => managed::advise;
    cuMemRangeGetAttribute @8000 (value: Out<i32>, size: usize, attribute: CUmem_range_attribute, address: usize, bytes: usize) => managed::attribute;
    cuMemRangeGetAttributes @8000 (values: In<Out<i32>> [count], sizes: In<usize> [count], attributes: In<CUmem_range_attribute> [count], #[length] count: usize, address: usize, bytes: usize) => managed::attributes;
    cuMemPrefetchAsync @8000 [_ptsz @8000] (address: usize, bytes: usize, device: CUdevice, stream: StreamArg) => managed::prefetch_to_device;
    cuMemPrefetchAsync _v2 @12020 [_ptsz @12020] (address: usize, bytes: usize, location: CUmemLocation, flags: u32, stream: StreamArg) => managed::prefetch;
    cuMemPrefetchBatchAsync @13000 [_ptsz @13000] (addresses: In<usize> [count], sizes: In<usize> [count], #[length] count: usize, locations: In<CUmemLocation> [location_count], starts: In<usize> [location_count], #[length] location_count: usize, flags: u64, stream: StreamArg) => managed::prefetch_batch;
    cuMemDiscardAndPrefetchBatchAsync @13000 [_ptsz @13000] (addresses: In<usize> [count], sizes: In<usize> [count], #[length] count: usize, locations: In<CUmemLocation> [location_count], starts: In<usize> [location_count], #[length] location_count: usize, flags: u64, stream: StreamArg) => managed::prefetch_batch | KEPT_PAGES;
    cuMemDiscardBatchAsync @13000 [_ptsz @13000] (addresses: In<usize> [count], sizes: In<usize> [count], #[length] count: usize, flags: u64, stream: StreamArg) => managed::discard_batch | KEPT_PAGES;
    cuStreamAttachMemAsync @6000 [_ptsz @7000] (stream: StreamArg, address: usize, bytes: usize, flags: CUmemAttach_flags) => managed::attach;
}
