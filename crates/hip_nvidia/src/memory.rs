//! The calls on memory whose structures or rules differ.

use cuda_types::*;
use hip_sys::hip::*;

use crate::Pointer;

#[unsafe(no_mangle)]
unsafe extern "C" fn hipMemcpyAsync(
    dst: Pointer,
    src: Pointer,
    bytes: usize,
    kind: hipMemcpyKind,
    stream: Pointer,
) -> CUresult {
    // SAFETY: see the crate.
    unsafe {
        match kind {
            hipMemcpyKind::hipMemcpyHostToDevice => {
                call!(cuMemcpyHtoDAsync_v2(dst, src, bytes, stream))
            }
            hipMemcpyKind::hipMemcpyDeviceToHost => {
                call!(cuMemcpyDtoHAsync_v2(dst, src, bytes, stream))
            }
            hipMemcpyKind::hipMemcpyDeviceToDevice => {
                call!(cuMemcpyDtoDAsync_v2(dst, src, bytes, stream))
            }
            _ => call!(cuMemcpyAsync(dst, src, bytes, stream)),
        }
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hipDrvMemcpy3DAsync(hip: &HIP_MEMCPY3D, stream: Pointer) -> CUresult {
    let mut copy = CUDA_MEMCPY3D {
        WidthInBytes: hip.WidthInBytes,
        Height: hip.Height,
        Depth: hip.Depth,
        ..Default::default()
    };
    macro_rules! translate {
        ($($side:ident),*) => {$(pastey::paste! {
            copy.[<$side MemoryType>] = match hip.[<$side MemoryType>] {
                hipMemoryType::hipMemoryTypeHost => CUmemorytype::CU_MEMORYTYPE_HOST,
                hipMemoryType::hipMemoryTypeArray => CUmemorytype::CU_MEMORYTYPE_ARRAY,
                // To HIP, pinned memory is device memory too.
                _ => CUmemorytype::CU_MEMORYTYPE_UNIFIED,
            };
            (copy.[<$side Host>], copy.[<$side Device>]) = (hip.[<$side Host>], hip.[<$side Device>] as _);
            copy.[<$side Array>] = hip.[<$side Array>].cast();
            (copy.[<$side XInBytes>], copy.[<$side Y>], copy.[<$side Z>]) = (hip.[<$side XInBytes>], hip.[<$side Y>], hip.[<$side Z>]);
            (copy.[<$side Pitch>], copy.[<$side Height>]) = (hip.[<$side Pitch>], hip.[<$side Height>]);
        })*};
    }
    translate!(src, dst);
    // NVIDIA's driver is quicker with the call that a program would make for a frame.
    let is_upload = copy.dstMemoryType == CUmemorytype::CU_MEMORYTYPE_ARRAY
        && copy.srcMemoryType != copy.dstMemoryType;
    if is_upload && (copy.Depth, copy.dstZ) == (1, 0) {
        let mut flat = cuda_types::CUDA_MEMCPY2D::default();
        macro_rules! take {
            ($($field:ident)*) => {$(flat.$field = copy.$field;)*};
        }
        take!(srcMemoryType srcHost srcDevice srcPitch dstMemoryType dstArray dstXInBytes dstY WidthInBytes Height);
        // SAFETY: see the crate.
        return unsafe { call!(cuMemcpy2DAsync_v2(&flat, stream)) };
    }
    // SAFETY: see the crate.
    unsafe { call!(cuMemcpy3DAsync_v2(&copy, stream)) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hipArray3DCreate(array: Pointer, hip: &HIP_ARRAY3D_DESCRIPTOR) -> CUresult {
    // AMD's has only the eight plain formats, which both APIs number alike.
    if hip.Format.0 > hipArray_Format::HIP_AD_FORMAT_FLOAT.0 {
        return CUresult::CUDA_ERROR_INVALID_VALUE;
    }
    let (format, channels) = match CUarray_format(hip.Flags >> KERNEL_FORMAT_SHIFT) {
        CUarray_format(0) => (CUarray_format(hip.Format.0), hip.NumChannels),
        packed @ CUarray_format::CU_AD_FORMAT_UNORM_INT_101010_2 => (packed, 4),
        other => (other, hip.NumChannels),
    };
    let descriptor = CUDA_ARRAY3D_DESCRIPTOR {
        Width: hip.Width,
        Height: hip.Height,
        Depth: hip.Depth,
        Format: format,
        NumChannels: channels,
        Flags: hip.Flags & hipArrayLayered | CUDA_ARRAY3D_SURFACE_LDST,
    };
    // SAFETY: see the crate.
    unsafe { call!(cuArray3DCreate_v2(array, &descriptor)) }
}

pub fn array_resource(hip: &hipResourceDesc) -> CUDA_RESOURCE_DESC {
    let mut resource = CUDA_RESOURCE_DESC {
        resType: CUresourcetype(hip.resType.0),
        ..Default::default()
    };
    // SAFETY: every member starts with a pointer, and a surface takes only an array.
    resource.res.array.hArray = unsafe { hip.res.array.array }.cast();
    resource
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hipMemCreate(
    handle: Pointer,
    bytes: usize,
    hip: &hipMemAllocationProp,
    flags: u64,
) -> CUresult {
    // AMD's has no host locations.
    if hip.location.type_ != hipMemLocationType::hipMemLocationTypeDevice {
        return CUresult::CUDA_ERROR_INVALID_VALUE;
    }
    let properties = CUmemAllocationProp {
        type_: CUmemAllocationType::CU_MEM_ALLOCATION_TYPE_PINNED,
        location: CUmemLocation {
            type_: CUmemLocationType::CU_MEM_LOCATION_TYPE_DEVICE,
            id: hip.location.id,
        },
        requestedHandleTypes: CUmemAllocationHandleType(hip.requestedHandleType.0),
        ..Default::default()
    };
    // SAFETY: see the crate.
    unsafe { call!(cuMemCreate(handle, bytes, &properties, flags)) }
}
