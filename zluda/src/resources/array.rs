//! CUDA arrays, and mipmapped ones.

use std::sync::Arc;

use cuda_types::*;

use crate::base::format::Format;
use crate::base::handle::{Handle, object};
use crate::device::texture_limits;
use crate::error::{Result, known_flags};
use crate::hip::Image;
use crate::memory::Kind;
use crate::memory::reclaim::with_room;
use crate::queue::context::Context;

pub const CUBE_FACES: usize = 6;

pub struct Array {
    /// As the program gave it. HIP's own may differ in format and shape.
    pub descriptor: CUDA_ARRAY3D_DESCRIPTOR,
    pub format: Format,
    pub image: Image,
    /// Bytes in a row, rows and slices, as copies count them. A compressed block is one element.
    pub size: [usize; 3],
    /// It lives as long as its mipmapped array; destroying it alone does nothing.
    pub is_level: bool,
}

object!(Array, "array", INVALID_HANDLE);

impl Array {
    pub fn new(context: &Context, descriptor: CUDA_ARRAY3D_DESCRIPTOR) -> Result<Self> {
        let format = Format::new(descriptor.Format, descriptor.NumChannels)?;
        check_shape(context, &descriptor)?;
        let block = format.texels.block_side();
        if block > 1 {
            ensure!(
                descriptor.Height > 0,
                INVALID_VALUE,
                "a block-compressed array needs a height"
            );
            ensure!(
                descriptor.Flags & CUDA_ARRAY3D_SURFACE_LDST == 0,
                NOT_SUPPORTED,
                "a block-compressed array cannot be a surface"
            );
        }
        // Workaround *layers for all*: HIP has no cubemaps, and copies to its layered 1D arrays
        // swap two coordinates. Both are kept as layered 2D arrays.
        let layered = descriptor.Flags & (CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP) != 0;
        let height = descriptor.Height.max(usize::from(layered));
        let size = [
            descriptor.Width.div_ceil(block),
            height.div_ceil(block),
            descriptor.Depth,
        ];
        let gpu = context.device.gpu;
        let for_kernels = format
            .normalised
            .filter(|_| context.device.traits.is_nvidias);
        let image = with_room(Kind::on(context.device), || {
            Image::new(gpu, format.stored, size, layered, for_kernels)
        })?;
        Ok(Self {
            descriptor,
            format,
            image,
            size: [
                size[0] * format.element_bytes(),
                size[1].max(1),
                size[2].max(1),
            ],
            is_level: false,
        })
    }

    pub fn has_flag(&self, flags: u32) -> bool {
        self.descriptor.Flags & flags != 0
    }
}

/// Workaround *levels apart*: HIP on Linux has no mipmapped arrays, so each level is an array.
pub struct Mipmap {
    pub levels: Vec<(Handle<Array>, Arc<Array>)>,
}

object!(Mipmap, "mipmapped array", INVALID_HANDLE);

impl Mipmap {
    /// There is at least one level, and none after the one that is a single texel.
    pub fn new(
        context: &Context,
        mut descriptor: CUDA_ARRAY3D_DESCRIPTOR,
        wanted: u32,
    ) -> Result<Self> {
        let has_layers = descriptor.Flags & (CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP) != 0;
        let mut mipmap = Self { levels: Vec::new() };
        for _ in 0..wanted.max(1) {
            let mut level = Array::new(context, descriptor)?;
            level.is_level = true;
            let level = Arc::new(level);
            let handle = Handle::new(Some(context.owner()), level.clone())?;
            mipmap.levels.push((handle, level));
            let CUDA_ARRAY3D_DESCRIPTOR {
                Width,
                Height,
                Depth,
                ..
            } = &mut descriptor;
            let sides = [Width, Height]
                .into_iter()
                .chain((!has_layers).then_some(Depth));
            if sides
                .filter(|side| **side > 1)
                .map(|side| *side /= 2)
                .count()
                == 0
            {
                break;
            }
        }
        Ok(mipmap)
    }
}

impl Drop for Mipmap {
    fn drop(&mut self) {
        // They may have gone with their context already.
        self.levels
            .iter()
            .for_each(|(handle, _)| _ = handle.remove());
    }
}

fn check_shape(context: &Context, descriptor: &CUDA_ARRAY3D_DESCRIPTOR) -> Result {
    let &CUDA_ARRAY3D_DESCRIPTOR {
        Width: width,
        Height: height,
        Depth: depth,
        Flags: flags,
        ..
    } = descriptor;
    let has = |flag| flags & flag != 0;
    ensure!(
        !has(CUDA_ARRAY3D_SPARSE | CUDA_ARRAY3D_DEFERRED_MAPPING),
        NOT_SUPPORTED,
        "HIP has no sparse or deferred arrays"
    );
    let shapes = CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP;
    known_flags(
        flags,
        shapes
            | CUDA_ARRAY3D_SURFACE_LDST
            | CUDA_ARRAY3D_TEXTURE_GATHER
            | CUDA_ARRAY3D_VIDEO_ENCODE_DECODE,
    )?;
    let (is_valid, rule) = match (has(CUDA_ARRAY3D_CUBEMAP), has(CUDA_ARRAY3D_LAYERED)) {
        (true, false) => (
            width == height && depth == CUBE_FACES,
            "a cubemap has 6 square faces",
        ),
        (true, true) => (
            width == height && depth > 0 && depth % CUBE_FACES == 0,
            "each layer of a cubemap has 6 square faces",
        ),
        (false, true) => (depth > 0, "a layered array needs a layer"),
        (false, false) => (
            depth == 0 || height > 0,
            "an array with a depth needs a height",
        ),
    };
    ensure!(
        is_valid,
        INVALID_VALUE,
        "{width} x {height} x {depth}: {rule}"
    );
    ensure!(width > 0, INVALID_VALUE, "the array's width is 0");
    ensure!(
        !has(CUDA_ARRAY3D_TEXTURE_GATHER) || (height > 0 && depth == 0),
        INVALID_VALUE,
        "only a 2D array can be gathered from"
    );
    let limit = texture_limits::largest_array(context.device, height > 0, depth > 0, has(shapes));
    ensure!(
        width <= limit[0] && height <= limit[1] && depth <= limit[2],
        INVALID_VALUE,
        "{width} x {height} x {depth} exceeds this GPU's limit of {limit:?} for such an array"
    );
    Ok(())
}
