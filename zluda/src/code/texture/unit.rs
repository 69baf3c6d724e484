//! Which textures the GPU's texture unit reads: those for which it gives NVIDIA's result, or filters
//! within the precision that CUDA documents. The fields of descriptors are alike from RDNA1 to RDNA4.

use hip_sys::hip::hipArray_Format as Channel;
use kernels::texture::{
    AddressMode, Field, Header, ImageDescriptor, Number, SCALED_SHIFT, flag, shape,
};

use super::resource::Resource;
use super::sampler::{BORDER, MODES};
use super::templates;
use crate::device::Device;
use crate::error::Result;
use crate::hip::{ImageFormat, Reading};

/// Fills in the unit's part of a header that is otherwise complete, if the texture suits it.
pub fn offer(device: &'static Device, resource: &Resource, header: &mut Header) -> Result {
    let Some(shape) = shape_of(resource, header) else {
        return Ok(());
    };
    let blends = shape != shape::BUFFER && header[Field::Flags] & flag::LINEAR != 0;
    let suits = shape == shape::BUFFER || addresses_suit(resource, header, blends);
    let Some(reading) = reading(header, blends).filter(|_| suits) else {
        return Ok(());
    };
    let Some(mut image) = descriptor(device, resource, reading)? else {
        return Ok(());
    };
    if header[Field::Channels] < 4 {
        // An absent alpha is 0 in CUDA, and 1 in HIP's descriptor.
        image[3] &= !(7 << 9);
    }
    (header.unit_image, header.unit_sampler) = (image, sampler(header, blends));
    if blends && header[Field::Number] == Number::Unsigned as u32 {
        header[Field::UnitShapes] = shape << SCALED_SHIFT;
        header[Field::UnitScale] = (((1 << header[Field::ChannelBits]) - 1) as f32).to_bits();
    } else {
        header[Field::UnitShapes] = shape;
    }
    Ok(())
}

/// The one shape that the descriptor has, unless it would not show all of the resource as it is.
fn shape_of(resource: &Resource, header: &Header) -> Option<u32> {
    let is_stored_otherwise =
        header[Field::Flags] & flag::WIDENED != 0 || header[Field::Compression] != 0;
    if resource.is_mipmapped || is_stored_otherwise {
        return None;
    }
    let size = resource
        .levels
        .first()
        .map(|array| (array.descriptor.Height, array.descriptor.Depth));
    match (resource.shapes, size) {
        (0 | shape::CUBE | shape::LINES, _) => None,
        (shape::BUFFER | shape::VOLUME, _) => Some(resource.shapes),
        (_, Some((0, _))) => Some(shape::LINE),
        (_, None | Some((_, 0))) => Some(shape::PLANE),
        (_, Some((_, layers))) => (layers == resource.size[2]).then_some(shape::PLANES),
    }
}

fn addresses_suit(resource: &Resource, header: &Header, blends: bool) -> bool {
    let has_border = |modes: &[Field]| {
        modes
            .iter()
            .any(|mode| header[*mode] == AddressMode::Border as u32)
    };
    let is_black = BORDER[..header[Field::Channels] as usize]
        .iter()
        .all(|field| header[*field] == 0);
    // On NVIDIA's GPUs a line is the top edge of a plane, so a border bleeds into it.
    let bleeds = blends && resource.axes == 1 && has_border(&MODES[..2]);
    // They also round the product of a coordinate and a size, which can choose the next texel.
    let is_rounded = header[Field::Flags] & flag::NORMALISED_COORDINATES != 0
        && !resource.size[..resource.axes]
            .iter()
            .all(|side| side.is_power_of_two());
    (is_black || !has_border(&MODES[..resource.axes])) && !bleeds && (blends || !is_rounded)
}

fn reading(header: &Header, blends: bool) -> Option<Reading> {
    let is = |number: Number| header[Field::Number] == number as u32;
    let is_normalised = is(Number::Unorm) || is(Number::Snorm) || (is(Number::Unsigned) && blends);
    let is_signed = is(Number::Snorm) || is(Number::Signed);
    let channel = match header[Field::ChannelBits] {
        _ if is(Number::Srgb) || (is(Number::Signed) && blends) => return None,
        // As words, floats keep every bit.
        32 if !blends => Channel::HIP_AD_FORMAT_UNSIGNED_INT32,
        32 if is(Number::Float) => Channel::HIP_AD_FORMAT_FLOAT,
        16 if is(Number::Float) => Channel::HIP_AD_FORMAT_HALF,
        16 if is_signed => Channel::HIP_AD_FORMAT_SIGNED_INT16,
        16 => Channel::HIP_AD_FORMAT_UNSIGNED_INT16,
        8 if is_signed => Channel::HIP_AD_FORMAT_SIGNED_INT8,
        8 => Channel::HIP_AD_FORMAT_UNSIGNED_INT8,
        _ => return None,
    };
    let format = ImageFormat {
        channel,
        channels: header[Field::Channels],
    };
    Some(Reading {
        format,
        is_normalised,
    })
}

fn descriptor(
    device: &'static Device,
    resource: &Resource,
    reading: Reading,
) -> Result<Option<ImageDescriptor>> {
    let [width, height, _] = resource.size;
    Ok(match resource.levels.first() {
        Some(array) => Some(array.image.descriptor_for(reading)?),
        None if resource.shapes == shape::BUFFER => {
            templates::buffer(device, reading, resource.address, width)
        }
        None => templates::plane(
            device,
            reading,
            resource.address,
            [width, height],
            resource.pitch,
        ),
    })
}

/// With a border of zeros, and one level.
fn sampler(header: &Header, blends: bool) -> [u32; 4] {
    const UNNORMALISED: u32 = 1 << 15;
    /// Without it, a coordinate just below a texel's edge is rounded into the next texel.
    const TRUNCATE: u32 = 1 << 27;
    const BILINEAR: u32 = 1 << 20 | 1 << 22;
    /// The hardware's number for each [`AddressMode`].
    const CLAMPS: [u32; 4] = [0, 2, 1, 6];
    let [x, y, z] = MODES.map(|mode| CLAMPS[header[mode] as usize]);
    let is_normalised = header[Field::Flags] & flag::NORMALISED_COORDINATES != 0;
    let first = x | y << 3 | z << 6 | if is_normalised { 0 } else { UNNORMALISED };
    match blends {
        true => [first, 0, BILINEAR, 0],
        false => [first | TRUNCATE, 0, 0, 0],
    }
}
