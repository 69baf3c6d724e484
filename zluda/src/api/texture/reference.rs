//! Texture and surface references.

use std::sync::Arc;

use cuda_types::*;
use kernels::Reference as Kind;

use crate::api::arguments::{In, Out, Text};
use crate::base::format::Texels;
use crate::base::handle::Handle;
use crate::code::module::Module;
use crate::code::texture::KNOWN_FLAGS;
use crate::code::texture_reference::{Reference, Settings};
use crate::device::texture_limits::BASE_ALIGNMENT;
use crate::error::{Result, known_flags};
use crate::queue::context::Context;
use crate::resources::array::{Array, Mipmap};

type Texref = Handle<Reference>;

const ARRAY: CUresourcetype = CUresourcetype::CU_RESOURCE_TYPE_ARRAY;
const MIPMAP: CUresourcetype = CUresourcetype::CU_RESOURCE_TYPE_MIPMAPPED_ARRAY;
const LINEAR: CUresourcetype = CUresourcetype::CU_RESOURCE_TYPE_LINEAR;
const PITCHED: CUresourcetype = CUresourcetype::CU_RESOURCE_TYPE_PITCH2D;

fn texture(reference: Texref) -> Result<Arc<Reference>> {
    Reference::get(reference, Kind::Texture)
}

fn sampler(reference: Texref) -> Result<CUDA_TEXTURE_DESC> {
    Ok(texture(reference)?.settings().sampler)
}

fn change(reference: Texref, change: impl Fn(&mut CUDA_TEXTURE_DESC)) -> Result {
    texture(reference)?.change(|settings| change(&mut settings.sampler))
}

fn find(reference: Out<Texref>, module: Handle<Module>, name: Text, kind: Kind) -> Result {
    let (module, reference) = (module.get()?, reference.required()?);
    reference.set(module.reference(name.read("the name")?, kind)?)
}

pub fn find_texture(reference: Out<Texref>, module: Handle<Module>, name: Text) -> Result {
    find(reference, module, name, Kind::Texture)
}

pub fn find_surface(reference: Out<Texref>, module: Handle<Module>, name: Text) -> Result {
    find(reference, module, name, Kind::Surface)
}

pub fn create(reference: Out<Texref>) -> Result {
    let (context, reference) = (Context::current()?, reference.required()?);
    reference.set(Reference::create(&context, Kind::Texture, None)?)
}

pub fn destroy(reference: Texref) -> Result {
    let is_own = !texture(reference)?.in_module;
    ensure!(is_own, INVALID_VALUE, "the reference belongs to a module");
    reference.remove().map(drop)
}

/// A setter and a getter for each of these fields of the sampler.
macro_rules! settings {
    ($($name:ident: $field:ident as $type:ty,)*) => {pastey::paste!($(
        pub fn [<set_ $name>](reference: Texref, value: $type) -> Result {
            change(reference, |sampler| sampler.$field = value)
        }

        pub fn $name(value: Out<$type>, reference: Texref) -> Result {
            value.set(sampler(reference)?.$field)
        }
    )*);};
}

settings! {
    filter: filterMode as CUfilter_mode,
    mipmap_filter: mipmapFilterMode as CUfilter_mode,
    bias: mipmapLevelBias as f32,
    anisotropy: maxAnisotropy as u32,
}

fn axis(number: i32) -> Result<usize> {
    ensure!(
        (0..3).contains(&number),
        INVALID_VALUE,
        "there is no axis {number}"
    );
    Ok(number as usize)
}

pub fn set_address_mode(reference: Texref, number: i32, mode: CUaddress_mode) -> Result {
    let (reference, axis) = (texture(reference)?, axis(number)?);
    reference.change(|settings| settings.sampler.addressMode[axis] = mode)
}

pub fn address_mode(mode: Out<CUaddress_mode>, reference: Texref, number: i32) -> Result {
    mode.set(sampler(reference)?.addressMode[axis(number)?])
}

pub fn set_flags(reference: Texref, flags: u32) -> Result {
    known_flags(flags, KNOWN_FLAGS)?;
    change(reference, |sampler| sampler.flags = flags)
}

pub fn flags(flags: Out<u32>, reference: Texref) -> Result {
    flags.set(sampler(reference)?.flags)
}

pub fn set_clamp(reference: Texref, lowest: f32, highest: f32) -> Result {
    change(reference, |sampler| {
        (sampler.minMipmapLevelClamp, sampler.maxMipmapLevelClamp) = (lowest, highest);
    })
}

pub fn clamp(lowest: Out<f32>, highest: Out<f32>, reference: Texref) -> Result {
    let (sampler, highest) = (sampler(reference)?, highest.required()?);
    lowest.set(sampler.minMipmapLevelClamp)?;
    highest.set(sampler.maxMipmapLevelClamp)
}

pub fn set_border(reference: Texref, colour: In<[f32; 4]>) -> Result {
    let (reference, colour) = (texture(reference)?, colour.read("the colour")?);
    reference.change(|settings| settings.sampler.borderColor = colour)
}

pub fn border(colour: Out<[f32; 4]>, reference: Texref) -> Result {
    colour.set(sampler(reference)?.borderColor)
}

pub fn set_format(reference: Texref, format: CUarray_format, channels: u32) -> Result {
    let reference = texture(reference)?;
    Texels::new(format, channels)?;
    reference.change(|settings| (settings.format, settings.channels) = (format, channels))
}

pub fn format(format: Out<CUarray_format>, channels: Out<u32>, reference: Texref) -> Result {
    let settings = texture(reference)?.settings();
    format.set_if_wanted(settings.format);
    channels.set_if_wanted(settings.channels);
    Ok(())
}

fn resource(kind: CUresourcetype) -> CUDA_RESOURCE_DESC {
    CUDA_RESOURCE_DESC {
        resType: kind,
        ..Default::default()
    }
}

fn bind_array(reference: &Reference, handle: Handle<Array>) -> Result {
    let (shape, mut resource) = (handle.get()?.descriptor, resource(ARRAY));
    resource.res.array.hArray = handle.to_pointer();
    reference.bind(resource, shape.Format, shape.NumChannels)
}

pub fn set_array(reference: Texref, array: Handle<Array>, flags: u32) -> Result {
    known_flags(flags, CU_TRSA_OVERRIDE_FORMAT)?;
    bind_array(&*texture(reference)?, array)
}

pub fn set_surface_array(reference: Texref, array: Handle<Array>, flags: u32) -> Result {
    let reference = Reference::get(reference, Kind::Surface)?;
    known_flags(flags, 0u32)?;
    ensure!(
        array.get()?.has_flag(CUDA_ARRAY3D_SURFACE_LDST),
        INVALID_VALUE,
        "the array was made without CUDA_ARRAY3D_SURFACE_LDST"
    );
    bind_array(&reference, array)
}

pub fn set_mipmap(reference: Texref, mipmap: Handle<Mipmap>, flags: u32) -> Result {
    let (reference, mut resource) = (texture(reference)?, resource(MIPMAP));
    known_flags(flags, CU_TRSA_OVERRIDE_FORMAT)?;
    let shape = mipmap.get()?.levels[0].1.descriptor;
    resource.res.mipmap.hMipmappedArray = mipmap.to_pointer();
    reference.bind(resource, shape.Format, shape.NumChannels)
}

/// The texture starts at the aligned address below, and `offset` tells kernels how far below.
pub fn set_address(offset: Out<usize>, reference: Texref, address: u64, bytes: usize) -> Result {
    let (reference, mut resource) = (texture(reference)?, resource(LINEAR));
    let lead = address as usize % BASE_ALIGNMENT;
    ensure!(
        lead == 0 || !offset.is_null(),
        INVALID_VALUE,
        "{address:#x} is not aligned to {BASE_ALIGNMENT} bytes, and there is no place for the offset"
    );
    if address == 0 {
        reference.change(|settings| settings.bound = None)?;
    } else {
        resource.res.linear.devPtr = address - lead as u64;
        resource.res.linear.sizeInBytes = bytes.saturating_add(lead);
        let Settings {
            format, channels, ..
        } = reference.settings();
        reference.bind(resource, format, channels)?;
    }
    offset.set_if_wanted(lead);
    Ok(())
}

pub fn set_pitched(
    reference: Texref,
    shape: In<CUDA_ARRAY_DESCRIPTOR>,
    address: u64,
    pitch: usize,
) -> Result {
    let (reference, mut resource) = (texture(reference)?, resource(PITCHED));
    let shape = shape.read("the descriptor")?;
    resource.res.pitch2D = CUDA_RESOURCE_DESC_st__bindgen_ty_1__bindgen_ty_4 {
        devPtr: address,
        format: shape.Format,
        numChannels: shape.NumChannels,
        width: shape.Width,
        height: shape.Height,
        pitchInBytes: pitch,
    };
    reference.bind(resource, shape.Format, shape.NumChannels)
}

/// The handle or address that a reference is bound to, if that is of one of these types.
fn bound(reference: &Reference, types: &[CUresourcetype]) -> Result<u64> {
    match reference.settings().bound {
        Some(resource) if types.contains(&resource.resType) => {
            // SAFETY: every member of the union starts with its handle or address.
            Ok(unsafe { resource.res.linear.devPtr })
        }
        _ => bail!(
            INVALID_VALUE,
            "the reference is not bound to such a resource"
        ),
    }
}

pub fn array(array: Out<u64>, reference: Texref) -> Result {
    array.set(bound(&*texture(reference)?, &[ARRAY])?)
}

pub fn surface_array(array: Out<u64>, reference: Texref) -> Result {
    array.set(bound(
        &*Reference::get(reference, Kind::Surface)?,
        &[ARRAY],
    )?)
}

pub fn mipmap(mipmap: Out<u64>, reference: Texref) -> Result {
    mipmap.set(bound(&*texture(reference)?, &[MIPMAP])?)
}

pub fn address(address: Out<u64>, reference: Texref) -> Result {
    address.set(bound(&*texture(reference)?, &[LINEAR, PITCHED])?)
}
