//! Objects for kernels that NVIDIA's driver compiles, which take the handle that HIP made.

use std::mem::transmute;

use cuda_types::*;
use hip_sys::hip::{HIP_RESOURCE_DESC, HIP_RESOURCE_VIEW_DESC, HIP_TEXTURE_DESC};
use kernels::texture::shape;

use crate::code::texture::{Description, check_sampler};
use crate::error::Result;
use crate::hip::{Gpu, TextureObject};

pub fn create(gpu: Gpu, description: &Description) -> Result<TextureObject> {
    let resource = description.checked_resource()?;
    let array = resource.levels.first();
    let refuse_if = |is_so: bool, what: &str| {
        ensure!(
            !is_so,
            NOT_SUPPORTED,
            "over NVIDIA's driver, kernels cannot use {what}, which HIP lacks"
        );
        Ok(())
    };
    let is_kept_as_planes = matches!(resource.shapes, shape::LINES | shape::CUBE);
    let Some(sampler) = description.sampler else {
        let array = resource.surface_array()?;
        refuse_if(array.format.converted, "format 80 as raw words")?;
        // A cubemap's surface is one of layered planes anyway.
        refuse_if(resource.shapes == shape::LINES, "layered 1D arrays")?;
        return TextureObject::surface(&array.image);
    };
    check_sampler(&resource, &sampler)?;
    refuse_if(resource.is_mipmapped, "mipmaps")?;
    refuse_if(is_kept_as_planes, "cubemaps or layered 1D arrays")?;
    refuse_if(
        array.is_some_and(|array| array.format.texels.compression > 0),
        "compressed arrays",
    )?;
    let view = description.view.filter(|_| array.is_some());
    // SAFETY: HIP's three structures are laid out and numbered as CUDA's, and are plain data.
    let (place, sampler, view) = unsafe {
        (
            transmute::<CUDA_RESOURCE_DESC, HIP_RESOURCE_DESC>(description.resource),
            transmute::<CUDA_TEXTURE_DESC, HIP_TEXTURE_DESC>(sampler),
            view.map(|view| transmute::<CUDA_RESOURCE_VIEW_DESC, HIP_RESOURCE_VIEW_DESC>(view)),
        )
    };
    TextureObject::texture(
        gpu,
        place,
        array.map(|array| &array.image),
        &sampler,
        view.as_ref(),
    )
}
