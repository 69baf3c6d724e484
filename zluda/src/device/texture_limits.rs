//! The sizes and alignments of arrays, textures and surfaces.

use cuda_types::CUdevice_attribute;
use kernels::texture::MAX_LEVELS;

use super::description::Device;

// Kernels read linear memory with plain loads, so these limits are NVIDIA's rather than HIP's.
pub const BASE_ALIGNMENT: usize = 512;
pub const PITCH_ALIGNMENT: usize = 32;
pub const LARGEST_PITCHED: [usize; 2] = [131_072, 65_000];
pub const LARGEST_PITCH: usize = (2 << 20) - PITCH_ALIGNMENT;

/// The most elements in a texture over linear memory.
pub fn longest_linear(element_bytes: usize) -> usize {
    (1 << 32) / element_bytes.max(4)
}

/// The most elements, rows and slices of an array with the dimensions given.
pub fn largest_array(
    device: &Device,
    has_height: bool,
    has_depth: bool,
    layered: bool,
) -> [usize; 3] {
    let hip = &device.properties;
    let limits = match (has_height, has_depth) {
        _ if layered => hip.maxTexture2DLayered,
        (_, true) => hip.maxTexture3D,
        (true, false) => [hip.maxTexture2D[0], hip.maxTexture2D[1], 0],
        (false, false) => [hip.maxTexture1D, 0, 0],
    };
    limits.map(|limit| (limit as usize).min(1 << (MAX_LEVELS - 1)))
}

/// The device attributes that are about these.
pub fn attribute(device: &Device, attribute: CUdevice_attribute) -> Option<i32> {
    let [line, flat, deep, layered] = [
        (false, false, false),
        (true, false, false),
        (true, true, false),
        (true, true, true),
    ]
    .map(|(height, depth, layered)| largest_array(device, height, depth, layered));
    macro_rules! table {
        ($($($name:ident)|+ => $value:expr,)*) => {
            pastey::paste!(match attribute {
                $($(CUdevice_attribute::[<CU_DEVICE_ATTRIBUTE_ $name>])|+ => Some($value as i32),)*
                _ => None,
            })
        };
    }
    table! {
        TEXTURE_ALIGNMENT | SURFACE_ALIGNMENT => BASE_ALIGNMENT,
        TEXTURE_PITCH_ALIGNMENT => PITCH_ALIGNMENT,
        MAXIMUM_TEXTURE1D_LINEAR_WIDTH => longest_linear(16),
        MAXIMUM_TEXTURE2D_LINEAR_WIDTH => LARGEST_PITCHED[0],
        MAXIMUM_TEXTURE2D_LINEAR_HEIGHT => LARGEST_PITCHED[1],
        MAXIMUM_TEXTURE2D_LINEAR_PITCH => LARGEST_PITCH,
        MAXIMUM_TEXTURE1D_WIDTH | MAXIMUM_SURFACE1D_WIDTH | MAXIMUM_TEXTURE1D_MIPMAPPED_WIDTH => line[0],
        MAXIMUM_TEXTURE2D_WIDTH | MAXIMUM_SURFACE2D_WIDTH => flat[0],
        MAXIMUM_TEXTURE2D_HEIGHT | MAXIMUM_SURFACE2D_HEIGHT => flat[1],
        MAXIMUM_TEXTURE2D_GATHER_WIDTH | MAXIMUM_TEXTURE2D_MIPMAPPED_WIDTH => flat[0],
        MAXIMUM_TEXTURE2D_GATHER_HEIGHT | MAXIMUM_TEXTURE2D_MIPMAPPED_HEIGHT => flat[1],
        MAXIMUM_TEXTURE3D_WIDTH | MAXIMUM_SURFACE3D_WIDTH | MAXIMUM_TEXTURE3D_WIDTH_ALTERNATE => deep[0],
        MAXIMUM_TEXTURE3D_HEIGHT | MAXIMUM_SURFACE3D_HEIGHT | MAXIMUM_TEXTURE3D_HEIGHT_ALTERNATE => deep[1],
        MAXIMUM_TEXTURE3D_DEPTH | MAXIMUM_SURFACE3D_DEPTH | MAXIMUM_TEXTURE3D_DEPTH_ALTERNATE => deep[2],
        MAXIMUM_TEXTURE1D_LAYERED_WIDTH | MAXIMUM_SURFACE1D_LAYERED_WIDTH => layered[0],
        MAXIMUM_TEXTURE2D_LAYERED_WIDTH | MAXIMUM_SURFACE2D_LAYERED_WIDTH => layered[0],
        MAXIMUM_TEXTURECUBEMAP_WIDTH | MAXIMUM_SURFACECUBEMAP_WIDTH => layered[0],
        MAXIMUM_TEXTURECUBEMAP_LAYERED_WIDTH | MAXIMUM_SURFACECUBEMAP_LAYERED_WIDTH => layered[0],
        MAXIMUM_TEXTURE2D_LAYERED_HEIGHT | MAXIMUM_SURFACE2D_LAYERED_HEIGHT => layered[1],
        MAXIMUM_TEXTURE1D_LAYERED_LAYERS | MAXIMUM_SURFACE1D_LAYERED_LAYERS => layered[2],
        MAXIMUM_TEXTURE2D_LAYERED_LAYERS | MAXIMUM_SURFACE2D_LAYERED_LAYERS => layered[2],
        MAXIMUM_TEXTURECUBEMAP_LAYERED_LAYERS | MAXIMUM_SURFACECUBEMAP_LAYERED_LAYERS => layered[2] / 6 * 6,
    }
}
