//! Texture and surface objects.

use cuda_types::*;

use crate::api::arguments::{In, Out};
use crate::base::format::Texels;
use crate::base::handle::Handle;
use crate::code::texture::Description;
use crate::code::texture_object::Texture;
use crate::device::{Device, texture_limits};
use crate::error::Result;
use crate::queue::context::Context;

pub fn longest_linear(
    width: Out<usize>,
    format: CUarray_format,
    channels: u32,
    device: CUdevice,
) -> Result {
    Device::get(device)?;
    let texels = Texels::in_memory(format, channels)?;
    width.set(texture_limits::longest_linear(texels.element_bytes()))
}

pub fn create(
    texture: Out<u64>,
    resource: In<CUDA_RESOURCE_DESC>,
    sampler: In<CUDA_TEXTURE_DESC>,
    view: In<CUDA_RESOURCE_VIEW_DESC>,
) -> Result {
    let (context, texture) = (Context::current()?, texture.required()?);
    let description = Description {
        resource: resource.read("the resource's description")?,
        sampler: Some(sampler.read("the texture's description")?),
        view: view.read_if_given(),
    };
    texture.set(Texture::create(&context, description)?)
}

pub fn create_surface(surface: Out<u64>, resource: In<CUDA_RESOURCE_DESC>) -> Result {
    let (context, surface) = (Context::current()?, surface.required()?);
    let description = Description {
        resource: resource.read("the resource's description")?,
        sampler: None,
        view: None,
    };
    surface.set(Texture::create(&context, description)?)
}

/// NVIDIA's driver lets a handle pass that names nothing, and programs destroy 0.
pub fn destroy<const IS_SURFACE: bool>(object: u64) -> Result {
    if let Some(handle) = Texture::find(&*Context::current()?, object, IS_SURFACE) {
        let _ = handle.remove();
    }
    Ok(())
}

fn description(object: u64, is_surface: bool) -> Result<Description> {
    let handle = Texture::find(&*Context::current()?, object, is_surface);
    let kind = if is_surface { "surface" } else { "texture" };
    match handle.and_then(Handle::find) {
        Some(texture) => Ok(texture.description),
        None => bail!(
            INVALID_VALUE,
            "{object:#x} is no {kind}, or has been destroyed"
        ),
    }
}

pub fn resource<const IS_SURFACE: bool>(resource: Out<CUDA_RESOURCE_DESC>, object: u64) -> Result {
    resource.set(description(object, IS_SURFACE)?.resource)
}

/// As on NVIDIA's driver, the border colour is left as it was.
pub fn sampler(sampler: Out<CUDA_TEXTURE_DESC>, texture: u64) -> Result {
    const WORDS: usize = std::mem::offset_of!(CUDA_TEXTURE_DESC, borderColor) / 4;
    let own = description(texture, false)?.sampler.unwrap_or_default();
    // SAFETY: the structure is all words, and longer than that.
    unsafe {
        sampler
            .cast()
            .set(std::mem::transmute_copy::<_, [u32; WORDS]>(&own))
    }
}

/// As on NVIDIA's driver, nothing is written if the texture has no view.
pub fn view(view: Out<CUDA_RESOURCE_VIEW_DESC>, texture: u64) -> Result {
    let (own, view) = (description(texture, false)?.view, view.required()?);
    own.map_or(Ok(()), |own| view.set(own))
}
