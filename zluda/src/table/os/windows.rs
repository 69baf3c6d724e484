//! The exports of Windows alone. A program that imports one of Direct3D's must still start.

use std::ffi::c_char;

use cuda_types::CUdevice;

use crate::api::arguments::{Driver, Out};
use crate::device::Device;
use crate::error::Result;

const GRAPHICS: &str = "redshim does not share resources with Direct3D or OpenGL";

edge::declare_api! {
    library: Driver;

    cuDeviceGetLuid @10000 (id: Out<[c_char; 8]>, node_mask: Out<u32>, device: CUdevice) => luid;

    cuD3D10CtxCreate @2010 | GRAPHICS;
    cuD3D10CtxCreate _v2 @3020 | GRAPHICS;
    cuD3D10CtxCreateOnDevice @3020 | GRAPHICS;
    cuD3D10GetDevice @2010 | GRAPHICS;
    cuD3D10GetDevices @3020 | GRAPHICS;
    cuD3D10GetDirect3DDevice @3020 | GRAPHICS;
    cuD3D10MapResources @2010 | GRAPHICS;
    cuD3D10RegisterResource @2010 | GRAPHICS;
    cuD3D10ResourceGetMappedArray @2010 | GRAPHICS;
    cuD3D10ResourceGetMappedPitch @2010 | GRAPHICS;
    cuD3D10ResourceGetMappedPitch _v2 @3020 | GRAPHICS;
    cuD3D10ResourceGetMappedPointer @2010 | GRAPHICS;
    cuD3D10ResourceGetMappedPointer _v2 @3020 | GRAPHICS;
    cuD3D10ResourceGetMappedSize @2010 | GRAPHICS;
    cuD3D10ResourceGetMappedSize _v2 @3020 | GRAPHICS;
    cuD3D10ResourceGetSurfaceDimensions @2010 | GRAPHICS;
    cuD3D10ResourceGetSurfaceDimensions _v2 @3020 | GRAPHICS;
    cuD3D10ResourceSetMapFlags @2010 | GRAPHICS;
    cuD3D10UnmapResources @2010 | GRAPHICS;
    cuD3D10UnregisterResource @2010 | GRAPHICS;
    cuD3D11CtxCreate @3000 | GRAPHICS;
    cuD3D11CtxCreate _v2 @3020 | GRAPHICS;
    cuD3D11CtxCreateOnDevice @3020 | GRAPHICS;
    cuD3D11GetDevice @3000 | GRAPHICS;
    cuD3D11GetDevices @3020 | GRAPHICS;
    cuD3D11GetDirect3DDevice @3020 | GRAPHICS;
    cuD3D9Begin @2000 | GRAPHICS;
    cuD3D9CtxCreate @2000 | GRAPHICS;
    cuD3D9CtxCreate _v2 @3020 | GRAPHICS;
    cuD3D9CtxCreateOnDevice @3020 | GRAPHICS;
    cuD3D9End @2000 | GRAPHICS;
    cuD3D9GetDevice @2000 | GRAPHICS;
    cuD3D9GetDevices @3020 | GRAPHICS;
    cuD3D9GetDirect3DDevice @2000 | GRAPHICS;
    cuD3D9MapResources @2000 | GRAPHICS;
    cuD3D9MapVertexBuffer @2000 | GRAPHICS;
    cuD3D9MapVertexBuffer _v2 @3020 | GRAPHICS;
    cuD3D9RegisterResource @2000 | GRAPHICS;
    cuD3D9RegisterVertexBuffer @2000 | GRAPHICS;
    cuD3D9ResourceGetMappedArray @2010 | GRAPHICS;
    cuD3D9ResourceGetMappedPitch @2000 | GRAPHICS;
    cuD3D9ResourceGetMappedPitch _v2 @3020 | GRAPHICS;
    cuD3D9ResourceGetMappedPointer @2000 | GRAPHICS;
    cuD3D9ResourceGetMappedPointer _v2 @3020 | GRAPHICS;
    cuD3D9ResourceGetMappedSize @2000 | GRAPHICS;
    cuD3D9ResourceGetMappedSize _v2 @3020 | GRAPHICS;
    cuD3D9ResourceGetSurfaceDimensions @2000 | GRAPHICS;
    cuD3D9ResourceGetSurfaceDimensions _v2 @3020 | GRAPHICS;
    cuD3D9ResourceSetMapFlags @2000 | GRAPHICS;
    cuD3D9UnmapResources @2000 | GRAPHICS;
    cuD3D9UnmapVertexBuffer @2000 | GRAPHICS;
    cuD3D9UnregisterResource @2000 | GRAPHICS;
    cuD3D9UnregisterVertexBuffer @2000 | GRAPHICS;
    cuGraphicsD3D10RegisterResource @3000 | GRAPHICS;
    cuGraphicsD3D11RegisterResource @3000 | GRAPHICS;
    cuGraphicsD3D9RegisterResource @3000 | GRAPHICS;
    cuWGLGetDevice @2020 | GRAPHICS;
}

/// Windows' own number for the adapter. NVIDIA's runtime does not start without it.
fn luid(id: Out<[c_char; 8]>, node_mask: Out<u32>, device: CUdevice) -> Result {
    let (id, node_mask) = (id.required()?, node_mask.required()?);
    let properties = &Device::get(device)?.properties;
    id.set(properties.luid)?;
    node_mask.set(properties.luidDeviceNodeMask)
}
