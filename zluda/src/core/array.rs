//! CUDA arrays.

use cuda_types::*;

use super::attributes;
use super::context::Context;
use super::format::Format;
use super::handle::Object;
use crate::error::{Result, known_flags};
use crate::hip::Image;

pub struct Array {
    /// As the program gave it. HIP's own may differ in format and shape.
    pub descriptor: CUDA_ARRAY3D_DESCRIPTOR,
    pub format: Format,
    pub image: Image,
}

impl Object for Array {
    const NAME: &'static str = "array";
}

impl Array {
    pub fn new(context: &Context, descriptor: CUDA_ARRAY3D_DESCRIPTOR) -> Result<Self> {
        let format = Format::new(descriptor.Format, descriptor.NumChannels)?;
        check_shape(context, &descriptor)?;
        // Workaround *layers for all*: HIP has no cubemaps, and copies to its layered 1D arrays
        // swap two coordinates. Both are kept as layered 2D arrays.
        let layered = descriptor.Flags & (CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP) != 0;
        let height = descriptor.Height.max(usize::from(layered));
        let size = [descriptor.Width, height, descriptor.Depth];
        let image = Image::new(context.device.gpu, format.stored, size, layered)?;
        Ok(Self {
            descriptor,
            format,
            image,
        })
    }

    /// Bytes in a row, rows and slices, as copies count them.
    pub fn size(&self) -> [usize; 3] {
        let CUDA_ARRAY3D_DESCRIPTOR {
            Width,
            Height,
            Depth,
            ..
        } = self.descriptor;
        [
            Width * self.format.element_bytes(),
            Height.max(1),
            Depth.max(1),
        ]
    }
}

fn check_shape(context: &Context, descriptor: &CUDA_ARRAY3D_DESCRIPTOR) -> Result {
    const CUBE_FACES: usize = 6;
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
        shapes | CUDA_ARRAY3D_SURFACE_LDST | CUDA_ARRAY3D_TEXTURE_GATHER,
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
    let limit = attributes::largest_array(context.device, height > 0, depth > 0, has(shapes));
    ensure!(
        width <= limit[0] && height <= limit[1] && depth <= limit[2],
        INVALID_VALUE,
        "{width} x {height} x {depth} exceeds this GPU's limit of {limit:?} for such an array"
    );
    Ok(())
}
