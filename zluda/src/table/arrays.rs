//! Arrays, and the textures and surfaces over them.

use super::*;

const NO_COMPRESSED: &str = "no block-compressed, sparse or deferred arrays";
const NOT_YET: &str = "redshim does not implement it yet";

cuda_macros::driver_api! {
    edge: abi;

    cuArrayCreate _v2 @3020 (array: Out<Handle<Array>>, descriptor: In<CUDA_ARRAY_DESCRIPTOR>) => array::create | NO_COMPRESSED;
    cuArray3DCreate _v2 @3020 (array: Out<Handle<Array>>, descriptor: In<CUDA_ARRAY3D_DESCRIPTOR>) => array::create_3d | NO_COMPRESSED;
    cuArrayDestroy @2000 (array: Handle<Array>) => array::destroy;
    cuArrayGetDescriptor _v2 @3020 (descriptor: Out<CUDA_ARRAY_DESCRIPTOR>, array: Handle<Array>) => array::descriptor;
    cuArray3DGetDescriptor _v2 @3020 (descriptor: Out<CUDA_ARRAY3D_DESCRIPTOR>, array: Handle<Array>) => array::descriptor_3d;

    cuDeviceGetTexture1DLinearMaxWidth @11010 | NOT_YET;
    cuMipmappedArrayCreate @5000 | NOT_YET;
    cuMipmappedArrayDestroy @5000 | NOT_YET;
    cuMipmappedArrayGetLevel @5000 | NOT_YET;
    cuSurfObjectCreate @5000 | NOT_YET;
    cuSurfObjectDestroy @5000 | NOT_YET;
    cuSurfObjectGetResourceDesc @5000 | NOT_YET;
    cuTexObjectCreate @5000 | NOT_YET;
    cuTexObjectDestroy @5000 | NOT_YET;
    cuTexObjectGetResourceDesc @5000 | NOT_YET;
    cuTexObjectGetResourceViewDesc @5000 | NOT_YET;
    cuTexObjectGetTextureDesc @5000 | NOT_YET;
}
