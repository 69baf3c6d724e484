//! What a texture or surface reads, checked, and the part of its header that says so.

use std::sync::Arc;

use cuda_types::*;
use kernels::texture::{Field, Header, Number, flag, shape};

use crate::base::format::Texels;
use crate::base::handle::Handle;
use crate::device::texture_limits::{
    self, BASE_ALIGNMENT, LARGEST_PITCH, LARGEST_PITCHED, PITCH_ALIGNMENT,
};
use crate::error::Result;
use crate::resources::array::{Array, CUBE_FACES, Mipmap};

/// Instructions for any of these three see the other two as well.
const FLAT: u32 = shape::LINE | shape::PLANE | shape::PLANES;

pub struct Resource {
    pub texels: Texels,
    /// None is zero, unless `shapes` is empty.
    pub size: [usize; 3],
    pub shapes: u32,
    /// How many address modes matter.
    pub axes: usize,
    pub is_mipmapped: bool,
    /// None for linear memory.
    pub levels: Vec<Arc<Array>>,
    first_layer: usize,
    pub address: u64,
    pub pitch: usize,
}

impl Resource {
    pub fn new(description: &CUDA_RESOURCE_DESC) -> Result<Self> {
        ensure!(
            description.flags == 0,
            INVALID_VALUE,
            "a resource's flags must be 0"
        );
        // SAFETY: each member of the union is plain data.
        let (array, mipmap, linear, pitched) = unsafe {
            let res = &description.res;
            (
                res.array.hArray,
                res.mipmap.hMipmappedArray,
                res.linear,
                res.pitch2D,
            )
        };
        match description.resType {
            CUresourcetype::CU_RESOURCE_TYPE_ARRAY => {
                ensure!(
                    !array.is_null(),
                    INVALID_VALUE,
                    "the resource's array is null"
                );
                Ok(Self::of_arrays(
                    vec![Handle::from_pointer(array).get()?],
                    false,
                ))
            }
            CUresourcetype::CU_RESOURCE_TYPE_MIPMAPPED_ARRAY => {
                ensure!(
                    !mipmap.is_null(),
                    INVALID_VALUE,
                    "the resource's mipmapped array is null"
                );
                let mipmap = Handle::<Mipmap>::from_pointer(mipmap).get()?;
                let levels = mipmap.levels.iter().map(|(_, level)| level.clone());
                Ok(Self::of_arrays(levels.collect(), true))
            }
            CUresourcetype::CU_RESOURCE_TYPE_LINEAR => {
                let texels = Texels::in_memory(linear.format, linear.numChannels)?;
                let bytes = texels.element_bytes();
                let (width, most) = (
                    linear.sizeInBytes / bytes,
                    texture_limits::longest_linear(bytes),
                );
                ensure!(
                    width <= most,
                    INVALID_VALUE,
                    "{width} elements exceed the limit of {most}"
                );
                Self::of_memory(texels, linear.devPtr, [width, 1], 0, shape::BUFFER)
            }
            CUresourcetype::CU_RESOURCE_TYPE_PITCH2D => {
                let texels = Texels::in_memory(pitched.format, pitched.numChannels)?;
                let (size, pitch) = ([pitched.width, pitched.height], pitched.pitchInBytes);
                ensure!(
                    pitch.is_multiple_of(PITCH_ALIGNMENT) && pitch <= LARGEST_PITCH,
                    INVALID_VALUE,
                    "the pitch, {pitch}, must be a multiple of {PITCH_ALIGNMENT} up to {LARGEST_PITCH}"
                );
                ensure!(
                    size[0] <= LARGEST_PITCHED[0] && size[1] <= LARGEST_PITCHED[1],
                    INVALID_VALUE,
                    "{size:?} exceeds the limit of {LARGEST_PITCHED:?}"
                );
                Self::of_memory(texels, pitched.devPtr, size, pitch, FLAT)
            }
            other => bail!(INVALID_VALUE, "there is no resource type {}", other.0),
        }
    }

    /// As on NVIDIA's GPUs, the memory has to exist only where and when a kernel reads it.
    fn of_memory(
        texels: Texels,
        address: u64,
        [width, height]: [usize; 2],
        pitch: usize,
        shapes: u32,
    ) -> Result<Self> {
        ensure!(
            address != 0 && address.is_multiple_of(BASE_ALIGNMENT as u64),
            INVALID_VALUE,
            "a texture's memory, here {address:#x}, must be aligned to {BASE_ALIGNMENT} bytes"
        );
        Ok(Self {
            texels,
            size: [width, height, 1],
            shapes: if width == 0 || height == 0 { 0 } else { shapes },
            axes: if shapes == shape::BUFFER { 0 } else { 2 },
            is_mipmapped: false,
            levels: Vec::new(),
            first_layer: 0,
            address,
            pitch,
        })
    }

    fn of_arrays(levels: Vec<Arc<Array>>, is_mipmapped: bool) -> Self {
        let first = &levels[0];
        let CUDA_ARRAY3D_DESCRIPTOR {
            Width,
            Height,
            Depth,
            ..
        } = first.descriptor;
        let (shapes, axes) = match (Height, Depth) {
            _ if first.has_flag(CUDA_ARRAY3D_CUBEMAP) => (shape::CUBE, 2),
            (0, 0) => (FLAT, 1),
            (0, _) => (shape::LINES, 1),
            (_, 1..) if !first.has_flag(CUDA_ARRAY3D_LAYERED) => (shape::VOLUME, 3),
            _ => (FLAT, 2),
        };
        Self {
            texels: first.format.texels,
            size: [Width, Height, Depth].map(|side| side.max(1)),
            shapes,
            axes,
            is_mipmapped,
            levels,
            first_layer: 0,
            address: 0,
            pitch: 0,
        }
    }

    /// Narrows it to a view. Linear memory ignores one.
    pub fn apply(&mut self, view: &CUDA_RESOURCE_VIEW_DESC) -> Result {
        let Some(array) = self.levels.first().cloned() else {
            return Ok(());
        };
        ensure!(
            view.reserved == [0; 16],
            INVALID_VALUE,
            "the view's reserved words must be 0"
        );
        let (own, texels) = (self.texels, Texels::of_view(view.format)?);
        let holds_words = own.number == Number::Unsigned && own.bits == 32;
        ensure!(
            own.compression == 0
                && own.element_bytes() == texels.element_bytes()
                && (texels.compression == 0 || holds_words),
            INVALID_VALUE,
            "view format {:#x} does not fit the array's elements",
            view.format.0
        );
        let (block, shape) = (texels.block_side(), array.descriptor);
        let size = [shape.Width * block, shape.Height * block, shape.Depth];
        ensure!(
            [view.width, view.height, view.depth] == size,
            INVALID_VALUE,
            "the view's width, height and depth must be {size:?}"
        );
        let is_layered = array.has_flag(CUDA_ARRAY3D_LAYERED);
        let levels = [view.firstMipmapLevel, view.lastMipmapLevel];
        let (first, levels) = subrange(
            "levels",
            levels,
            self.is_mipmapped.then_some(self.levels.len()),
        )?;
        let (first_layer, layers) = subrange(
            "layers",
            [view.firstLayer, view.lastLayer],
            is_layered.then_some(shape.Depth),
        )?;
        self.levels.drain(..first);
        self.levels.truncate(levels);
        // NVIDIA's driver counts whole cubes, but from a face.
        let faces = if self.shapes == shape::CUBE {
            CUBE_FACES
        } else {
            1
        };
        let depth = match is_layered {
            true => (layers * faces).min(shape.Depth - first_layer),
            false => self.levels[0].descriptor.Depth,
        };
        self.size = [size[0] >> first, size[1] >> first, depth].map(|side| side.max(1));
        (self.texels, self.first_layer) = (texels, first_layer);
        Ok(())
    }

    /// The height and depth that `txq` gives.
    fn reported(&self) -> [usize; 2] {
        let ([_, height, depth], array) = (self.size, self.levels.first());
        let is_layered = array.is_some_and(|array| array.has_flag(CUDA_ARRAY3D_LAYERED));
        match self.shapes {
            shape::BUFFER => [0, 0],
            shape::LINES => [depth, 0],
            shape::CUBE if is_layered => [height, depth / CUBE_FACES],
            _ if is_layered || self.shapes == shape::VOLUME => [height, depth],
            _ => [height, 0],
        }
    }

    pub fn surface_array(&self) -> Result<&Array> {
        match &self.levels[..] {
            [array] if !self.is_mipmapped && self.texels.compression == 0 => Ok(array),
            _ => bail!(
                INVALID_VALUE,
                "a surface needs an array that is not compressed, or one level of a mipmapped array"
            ),
        }
    }

    pub fn surface_header(&self) -> Result<Header> {
        let shape = self.surface_array()?.descriptor;
        let mut header = self.header()?;
        header[Field::Shapes] = match (shape.Height, shape.Depth) {
            (0, 0) => shape::LINE,
            (0, _) => shape::LINE | shape::LINES,
            (_, 0) => shape::PLANE,
            _ if self.shapes == shape::VOLUME => shape::PLANE | shape::VOLUME,
            _ => shape::PLANE | shape::PLANES,
        };
        if self.shapes != shape::LINES {
            header[Field::ReportedHeight] = shape.Height as u32;
            header[Field::ReportedDepth] = shape.Depth as u32;
        }
        Ok(header)
    }

    /// A header with all but the sampler's fields.
    pub fn header(&self) -> Result<Header> {
        let (mut header, texels) = (Header::default(), self.texels);
        for (descriptor, level) in header.levels.iter_mut().zip(&self.levels) {
            *descriptor = level.image.descriptor()?;
        }
        let format = self.levels.first().map(|array| array.format);
        header[Field::Flags] = match format {
            None => flag::IN_MEMORY,
            Some(format) if format.converted => flag::WIDENED,
            Some(_) => 0,
        };
        if format.is_some_and(|format| format.texels.compression > 0) {
            header[Field::AbsentAlpha] = 1f32.to_bits();
        }
        header[Field::Address] = self.address as u32;
        header[Field::AddressHigh] = (self.address >> 32) as u32;
        header[Field::Pitch] = self.pitch as u32;
        header[Field::Shapes] = self.shapes;
        [
            header[Field::Width],
            header[Field::Height],
            header[Field::Depth],
        ] = self.size.map(|side| side as u32);
        [header[Field::ReportedHeight], header[Field::ReportedDepth]] =
            self.reported().map(|side| side as u32);
        header[Field::FirstLayer] = self.first_layer as u32;
        header[Field::Levels] = self.levels.len().max(1) as u32;
        header[Field::ElementShift] = texels.element_bytes().ilog2();
        header[Field::Number] = texels.number as u32;
        header[Field::ChannelBits] = texels.bits;
        header[Field::Channels] = texels.channels;
        header[Field::Compression] = texels.compression;
        Ok(header)
    }
}

/// The start and length of a view's range, of which only the start has to exist.
fn subrange(what: &str, range: [u32; 2], count: Option<usize>) -> Result<(usize, usize)> {
    let [first, last] = range.map(|index| index as usize);
    ensure!(
        first <= last && count.map_or(last == 0, |count| first < count),
        INVALID_VALUE,
        "the array does not have the view's {what}, {first} to {last}"
    );
    Ok((first, last - first + 1))
}
