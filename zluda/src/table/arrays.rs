//! Arrays, and the textures and surfaces over them.

use super::names::*;
use crate::api::texture::{object, reference};
use crate::code::texture_reference::Reference;
use crate::resources::array::Mipmap;

const NO_SPARSE: &str = "no sparse or deferred arrays";
const SAMPLING: &str = "no BC6H or BC7, and no anisotropic filtering";
const ISOTROPIC: &str = "filtering stays isotropic";
const OLD_FORM: &str = "it is a form from before CUDA 4.1";

const PLAIN_ARRAYS: &str =
    "no array is sparse, deferred or planar, so it gives the error for one that is not";

edge::declare_api! {
    library: Driver;

    cuArrayCreate _v2 @3020 (array: Out<Handle<Array>>, descriptor: In<CUDA_ARRAY_DESCRIPTOR>) => array::create;
    cuArray3DCreate _v2 @3020 (array: Out<Handle<Array>>, descriptor: In<CUDA_ARRAY3D_DESCRIPTOR>) => array::create_3d | NO_SPARSE;
    cuArrayDestroy @2000 (array: Handle<Array>) => array::destroy;
    cuArrayGetDescriptor _v2 @3020 (descriptor: Out<CUDA_ARRAY_DESCRIPTOR>, array: Handle<Array>) => array::descriptor;
    cuArray3DGetDescriptor _v2 @3020 (descriptor: Out<CUDA_ARRAY3D_DESCRIPTOR>, array: Handle<Array>) => array::descriptor_3d;
    cuMipmappedArrayCreate @5000 (mipmap: Out<Handle<Mipmap>>, descriptor: In<CUDA_ARRAY3D_DESCRIPTOR>, levels: u32) => array::create_mipmap | NO_SPARSE;
    cuMipmappedArrayDestroy @5000 (mipmap: Handle<Mipmap>) => array::destroy_mipmap;
    cuArrayGetMemoryRequirements @11060 (needs: Out<u8>, array: Handle<Array>, device: CUdevice) => array::refuse_special_at | PLAIN_ARRAYS;
    cuArrayGetPlane @11020 (plane: Out<u8>, array: Handle<Array>, index: i32) => array::refuse_special_at | PLAIN_ARRAYS;
    cuArrayGetSparseProperties @11010 (properties: Out<u8>, array: Handle<Array>) => array::refuse_special | PLAIN_ARRAYS;
    cuMipmappedArrayGetMemoryRequirements @11060 (needs: Out<u8>, mipmap: Handle<Mipmap>, device: CUdevice) => array::refuse_special_at | PLAIN_ARRAYS;
    cuMipmappedArrayGetSparseProperties @11010 (properties: Out<u8>, mipmap: Handle<Mipmap>) => array::refuse_special | PLAIN_ARRAYS;
    cuMipmappedArrayGetLevel @5000 (array: Out<Handle<Array>>, mipmap: Handle<Mipmap>, level: u32) => array::level;

    cuDeviceGetTexture1DLinearMaxWidth @11010 (width: Out<usize>, format: CUarray_format, channels: u32, device: CUdevice) => object::longest_linear;
    cuTexObjectCreate @5000 (texture: Out<u64>, resource: In<CUDA_RESOURCE_DESC>, sampler: In<CUDA_TEXTURE_DESC>, view: In<CUDA_RESOURCE_VIEW_DESC>) => object::create | SAMPLING;
    cuTexObjectDestroy @5000 (texture: u64) => object::destroy::<false>;
    cuTexObjectGetResourceDesc @5000 (resource: Out<CUDA_RESOURCE_DESC>, texture: u64) => object::resource::<false>;
    cuTexObjectGetResourceViewDesc @5000 (view: Out<CUDA_RESOURCE_VIEW_DESC>, texture: u64) => object::view;
    cuTexObjectGetTextureDesc @5000 (sampler: Out<CUDA_TEXTURE_DESC>, texture: u64) => object::sampler;
    cuSurfObjectCreate @5000 (surface: Out<u64>, resource: In<CUDA_RESOURCE_DESC>) => object::create_surface;
    cuSurfObjectDestroy @5000 (surface: u64) => object::destroy::<true>;
    cuSurfObjectGetResourceDesc @5000 (resource: Out<CUDA_RESOURCE_DESC>, surface: u64) => object::resource::<true>;

    cuModuleGetTexRef @2000 (texture: Out<Handle<Reference>>, module: Handle<Module>, name: Text) => reference::find_texture;
    cuModuleGetSurfRef @3000 (surface: Out<Handle<Reference>>, module: Handle<Module>, name: Text) => reference::find_surface;
    cuSurfRefGetArray @3000 (array: Out<u64>, surface: Handle<Reference>) => reference::surface_array;
    cuSurfRefSetArray @3000 (surface: Handle<Reference>, array: Handle<Array>, flags: u32) => reference::set_surface_array;
    cuTexRefCreate @2000 (texture: Out<Handle<Reference>>) => reference::create;
    cuTexRefDestroy @2000 (texture: Handle<Reference>) => reference::destroy;
    cuTexRefGetAddress _v2 @3020 (address: Out<u64>, texture: Handle<Reference>) => reference::address;
    cuTexRefGetAddressMode @2000 (mode: Out<CUaddress_mode>, texture: Handle<Reference>, axis: i32) => reference::address_mode;
    cuTexRefGetArray @2000 (array: Out<u64>, texture: Handle<Reference>) => reference::array;
    cuTexRefGetBorderColor @8000 (colour: Out<[f32; 4]>, texture: Handle<Reference>) => reference::border;
    cuTexRefGetFilterMode @2000 (filter: Out<CUfilter_mode>, texture: Handle<Reference>) => reference::filter;
    cuTexRefGetFlags @2000 (flags: Out<u32>, texture: Handle<Reference>) => reference::flags;
    cuTexRefGetFormat @2000 (format: Out<CUarray_format>, channels: Out<u32>, texture: Handle<Reference>) => reference::format;
    cuTexRefGetMaxAnisotropy @5000 (ratio: Out<u32>, texture: Handle<Reference>) => reference::anisotropy;
    cuTexRefGetMipmapFilterMode @5000 (filter: Out<CUfilter_mode>, texture: Handle<Reference>) => reference::mipmap_filter;
    cuTexRefGetMipmapLevelBias @5000 (bias: Out<f32>, texture: Handle<Reference>) => reference::bias;
    cuTexRefGetMipmapLevelClamp @5000 (lowest: Out<f32>, highest: Out<f32>, texture: Handle<Reference>) => reference::clamp;
    cuTexRefGetMipmappedArray @5000 (mipmap: Out<u64>, texture: Handle<Reference>) => reference::mipmap;
    cuTexRefSetAddress _v2 @3020 (offset: Out<usize>, texture: Handle<Reference>, address: u64, bytes: usize) => reference::set_address;
    cuTexRefSetAddress2D _v3 @4010 (texture: Handle<Reference>, descriptor: In<CUDA_ARRAY_DESCRIPTOR>, address: u64, pitch: usize) => reference::set_pitched;
    cuTexRefSetAddressMode @2000 (texture: Handle<Reference>, axis: i32, mode: CUaddress_mode) => reference::set_address_mode;
    cuTexRefSetArray @2000 (texture: Handle<Reference>, array: Handle<Array>, flags: u32) => reference::set_array;
    cuTexRefSetBorderColor @8000 (texture: Handle<Reference>, colour: In<[f32; 4]>) => reference::set_border;
    cuTexRefSetFilterMode @2000 (texture: Handle<Reference>, filter: CUfilter_mode) => reference::set_filter;
    cuTexRefSetFlags @2000 (texture: Handle<Reference>, flags: u32) => reference::set_flags;
    cuTexRefSetFormat @2000 (texture: Handle<Reference>, format: CUarray_format, channels: u32) => reference::set_format;
    cuTexRefSetMaxAnisotropy @5000 (texture: Handle<Reference>, ratio: u32) => reference::set_anisotropy | ISOTROPIC;
    cuTexRefSetMipmapFilterMode @5000 (texture: Handle<Reference>, filter: CUfilter_mode) => reference::set_mipmap_filter;
    cuTexRefSetMipmapLevelBias @5000 (texture: Handle<Reference>, bias: f32) => reference::set_bias;
    cuTexRefSetMipmapLevelClamp @5000 (texture: Handle<Reference>, lowest: f32, highest: f32) => reference::set_clamp;
    cuTexRefSetMipmappedArray @5000 (texture: Handle<Reference>, mipmap: Handle<Mipmap>, flags: u32) => reference::set_mipmap;
    cuTexRefGetAddress @2000 | OLD_FORM;
    cuTexRefSetAddress @2000 | OLD_FORM;
    cuTexRefSetAddress2D @2020 | OLD_FORM;
    cuTexRefSetAddress2D _v2 @3020 | OLD_FORM;
}
