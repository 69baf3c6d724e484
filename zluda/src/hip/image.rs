//! HIP's arrays. Dropping one waits until every stream of its GPU is idle, as HIP's frees do.

use std::ptr::{null, null_mut};

use cuda_types::CUarray_format;
use hip_sys::hip::*;
use kernels::texture::ImageDescriptor;

use super::device::Gpu;
use super::release::release;
use crate::error::Result;
use crate::locks::{Lazy, before_waiting};

/// One of the element types that HIP's arrays have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageFormat {
    pub channel: hipArray_Format,
    pub channels: u32,
}

impl ImageFormat {
    pub fn element_bytes(self) -> usize {
        let channel_bytes = match self.channel {
            hipArray_Format::HIP_AD_FORMAT_UNSIGNED_INT8
            | hipArray_Format::HIP_AD_FORMAT_SIGNED_INT8 => 1,
            hipArray_Format::HIP_AD_FORMAT_UNSIGNED_INT16
            | hipArray_Format::HIP_AD_FORMAT_SIGNED_INT16
            | hipArray_Format::HIP_AD_FORMAT_HALF => 2,
            _ => 4,
        };
        channel_bytes * self.channels as usize
    }
}

/// How the texture unit is to read elements.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    pub format: ImageFormat,
    /// Whether integers become fractions.
    pub is_normalised: bool,
}

/// In the order in which HIP numbers the formats of views.
const CHANNELS: [hipArray_Format; 8] = [
    hipArray_Format::HIP_AD_FORMAT_UNSIGNED_INT8,
    hipArray_Format::HIP_AD_FORMAT_SIGNED_INT8,
    hipArray_Format::HIP_AD_FORMAT_UNSIGNED_INT16,
    hipArray_Format::HIP_AD_FORMAT_SIGNED_INT16,
    hipArray_Format::HIP_AD_FORMAT_UNSIGNED_INT32,
    hipArray_Format::HIP_AD_FORMAT_SIGNED_INT32,
    hipArray_Format::HIP_AD_FORMAT_HALF,
    hipArray_Format::HIP_AD_FORMAT_FLOAT,
];

/// One value for each reading of elements that have one size.
pub struct ByReading<T>([[Lazy<T>; 2]; CHANNELS.len()]);

impl<T> Default for ByReading<T> {
    fn default() -> Self {
        Self(Default::default())
    }
}

impl<T> ByReading<T> {
    pub fn of(&self, reading: Reading) -> &Lazy<T> {
        &self.0[reading.channel_index()][usize::from(reading.is_normalised)]
    }
}

impl Reading {
    /// With unsigned channels that are as wide as can be.
    fn of_words(element_bytes: usize) -> Self {
        let (channel, channels) = match element_bytes {
            1 => (hipArray_Format::HIP_AD_FORMAT_UNSIGNED_INT8, 1),
            2 => (hipArray_Format::HIP_AD_FORMAT_UNSIGNED_INT16, 1),
            bytes => (
                hipArray_Format::HIP_AD_FORMAT_UNSIGNED_INT32,
                bytes as u32 / 4,
            ),
        };
        Self {
            format: ImageFormat { channel, channels },
            is_normalised: false,
        }
    }

    fn channel_index(self) -> usize {
        CHANNELS
            .iter()
            .take_while(|it| **it != self.format.channel)
            .count()
    }

    pub fn sampler(self) -> HIP_TEXTURE_DESC {
        HIP_TEXTURE_DESC {
            addressMode: [HIPaddress_mode::HIP_TR_ADDRESS_MODE_CLAMP; 3],
            flags: if self.is_normalised {
                0
            } else {
                HIP_TRSF_READ_AS_INTEGER
            },
            ..Default::default()
        }
    }
}

/// A HIP array.
pub struct Image {
    handle: usize,
    pub format: ImageFormat,
    gpu: Gpu,
    /// Each is made for the first texture or surface that needs it.
    views: ByReading<TextureObject>,
}

impl Image {
    /// A height or depth of 0 leaves that dimension out. Only NVIDIA's adapter takes a `kernel_format`.
    pub fn new(
        gpu: Gpu,
        format: ImageFormat,
        size: [usize; 3],
        layered: bool,
        kernel_format: Option<CUarray_format>,
    ) -> Result<Self> {
        let shape = if layered { hipArrayLayered } else { 0 };
        let descriptor = HIP_ARRAY3D_DESCRIPTOR {
            Width: size[0],
            Height: size[1],
            Depth: size[2],
            Format: format.channel,
            NumChannels: format.channels,
            Flags: shape | kernel_format.map_or(0, |format| format.0 << KERNEL_FORMAT_SHIFT),
        };
        let mut handle = null_mut();
        gpu.select()?;
        // SAFETY: both pointers are valid.
        unsafe { call!(hipArray3DCreate(&mut handle, &descriptor)) }?;
        Ok(Self {
            handle: handle as usize,
            format,
            gpu,
            views: ByReading::default(),
        })
    }

    /// How kernels reach the elements as unsigned words. It is valid while the array lives.
    pub fn descriptor(&self) -> Result<ImageDescriptor> {
        self.descriptor_for(Reading::of_words(self.format.element_bytes()))
    }

    /// The same in another format, whose elements have the same size.
    pub fn descriptor_for(&self, reading: Reading) -> Result<ImageDescriptor> {
        // HIP reads only the format of a view.
        let number = 1 + 3 * reading.channel_index() as u32 + reading.format.channels.ilog2();
        let view = HIP_RESOURCE_VIEW_DESC {
            format: HIPresourceViewFormat(number as _),
            ..Default::default()
        };
        let make = || {
            TextureObject::texture(
                self.gpu,
                Default::default(),
                Some(self),
                &reading.sampler(),
                Some(&view),
            )
        };
        self.views.of(reading).get_or_make(make)?.descriptor()
    }

    pub(super) fn raw(&self) -> hipArray_t {
        self.handle as hipArray_t
    }
}

impl Drop for Image {
    fn drop(&mut self) {
        let handle = self.handle;
        before_waiting();
        self.views = ByReading::default();
        // SAFETY: we own the array, and HIP waits for the work that uses it.
        release(move || unsafe { call!(hipArrayDestroy(handle as hipArray_t)) });
    }
}

/// One of HIP's texture or surface objects.
pub struct TextureObject {
    pub handle: usize,
    is_surface: bool,
}

impl TextureObject {
    /// An array in `resource` is named by `image` instead.
    pub fn texture(
        gpu: Gpu,
        mut resource: HIP_RESOURCE_DESC,
        image: Option<&Image>,
        sampler: &HIP_TEXTURE_DESC,
        view: Option<&HIP_RESOURCE_VIEW_DESC>,
    ) -> Result<Self> {
        if let Some(image) = image {
            resource.resType = HIPresourcetype::HIP_RESOURCE_TYPE_ARRAY;
            resource.res.array.hArray = image.raw();
        } else {
            let is_memory = matches!(
                resource.resType,
                HIPresourcetype::HIP_RESOURCE_TYPE_LINEAR
                    | HIPresourcetype::HIP_RESOURCE_TYPE_PITCH2D
            );
            ensure!(is_memory, INVALID_VALUE, "the texture has no array");
        }
        let (mut handle, view) = (null_mut(), view.map_or(null(), std::ptr::from_ref));
        gpu.select()?;
        // SAFETY: the pointers are valid, and so is the array.
        unsafe { call!(hipTexObjectCreate(&mut handle, &resource, sampler, view)) }?;
        Ok(Self {
            handle: handle as usize,
            is_surface: false,
        })
    }

    /// Only AMD's textures have one.
    pub fn descriptor(&self) -> Result<ImageDescriptor> {
        ensure!(
            edge::os::is_readable(self.handle),
            NOT_SUPPORTED,
            "this HIP's textures do not show their descriptors"
        );
        // SAFETY: AMD's texture object is host memory that starts with its image's descriptor,
        // which is where HIP's own kernels read it.
        Ok(unsafe { (self.handle as *const ImageDescriptor).read() })
    }

    pub fn surface(image: &Image) -> Result<Self> {
        let mut resource = hipResourceDesc {
            resType: hipResourceType::hipResourceTypeArray,
            ..Default::default()
        };
        resource.res.array.array = image.raw();
        let mut handle = null_mut();
        image.gpu.select()?;
        // SAFETY: the pointers are valid, and so is the array.
        unsafe { call!(hipCreateSurfaceObject(&mut handle, &resource)) }?;
        Ok(Self {
            handle: handle as usize,
            is_surface: true,
        })
    }
}

impl Drop for TextureObject {
    fn drop(&mut self) {
        let (handle, is_surface) = (self.handle, self.is_surface);
        // SAFETY: we own the object.
        release(move || unsafe {
            match is_surface {
                true => call!(hipDestroySurfaceObject(handle as hipSurfaceObject_t)),
                false => call!(hipTexObjectDestroy(handle as hipTextureObject_t)),
            }
        });
    }
}
