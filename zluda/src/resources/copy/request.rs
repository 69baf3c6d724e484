//! Copies as callers describe them. A graph keeps these, and checks them again at each launch.

use cuda_types::{CUDA_MEMCPY2D, CUDA_MEMCPY3D, CUDA_MEMCPY3D_PEER, CUmemorytype};

use super::extent::Extent;
use super::linear::{Claim, Layout, Linear};
use super::side::{Side, Window};
use crate::base::handle::Handle;
use crate::error::Result;
use crate::resources::array::Array;

type Type = CUmemorytype;

/// One end of a copy. An empty copy never looks at it.
#[derive(Clone, Copy)]
pub struct End {
    pub kind: Type,
    /// An address, or an array's handle.
    pub place: usize,
    pub layout: Layout,
}

impl End {
    fn line(kind: Type, place: usize) -> Self {
        Self {
            kind,
            place,
            layout: Layout::default(),
        }
    }

    pub fn host(address: usize) -> Self {
        Self::line(Type::CU_MEMORYTYPE_HOST, address)
    }

    pub fn device(address: usize) -> Self {
        Self::line(Type::CU_MEMORYTYPE_DEVICE, address)
    }

    pub fn any(address: usize) -> Self {
        Self::line(Type::CU_MEMORYTYPE_UNIFIED, address)
    }

    /// `offset` is in bytes.
    pub fn array(array: Handle<Array>, offset: usize) -> Self {
        let mut end = Self::line(Type::CU_MEMORYTYPE_ARRAY, array.bits());
        end.layout.origin[0] = offset;
        end
    }

    /// # Safety
    /// As for [`Linear::new`].
    #[inline(always)]
    unsafe fn check(&self, extent: Extent, role: &str) -> Result<Side<'static>> {
        let claim = match self.kind {
            Type::CU_MEMORYTYPE_HOST | Type::CU_MEMORYTYPE_UNIFIED => Claim::Any,
            Type::CU_MEMORYTYPE_DEVICE => Claim::Device,
            Type::CU_MEMORYTYPE_ARRAY => {
                ensure!(self.place != 0, INVALID_VALUE, "the {role} array is null");
                let array = Handle::<Array>::from_bits(self.place).borrow()?;
                return Window::new(array, self.layout.origin, extent, role).map(Side::Array);
            }
            other => bail!(INVALID_VALUE, "the {role}'s memory type is {}", other.0),
        };
        // SAFETY: the caller's promise.
        unsafe { Linear::new(self.place, claim, self.layout, extent, role) }.map(Side::Linear)
    }
}

#[derive(Clone, Copy)]
pub struct Request {
    dst: End,
    src: End,
    extent: Extent,
}

impl Request {
    /// # Safety
    /// The program asked for this copy, and keeps its host memory for as long as CUDA's manual says.
    #[inline(always)]
    pub unsafe fn new(dst: End, src: End, extent: Extent) -> Self {
        Self { dst, src, extent }
    }

    pub fn dst(&self) -> &End {
        &self.dst
    }

    pub fn src(&self) -> &End {
        &self.src
    }

    pub fn extent(&self) -> Extent {
        self.extent
    }

    /// The destination and the source.
    #[inline(always)]
    pub(super) fn sides(&self) -> Result<(Side<'static>, Side<'static>)> {
        let extent = self.extent;
        ensure!(!extent.is_empty(), INVALID_VALUE, "the copy is empty");
        // SAFETY: promised to `new`.
        let (src, dst) = unsafe {
            (
                self.src.check(extent, "source")?,
                self.dst.check(extent, "destination")?,
            )
        };
        if let Side::Linear(linear) = &dst {
            linear.check_writable()?;
        }
        Ok((dst, src))
    }
}

/// One of CUDA's structures that describe a copy.
pub trait Descriptor: Copy {
    /// # Safety
    /// As for [`Request::new`].
    unsafe fn request(self) -> Request;
}

/// The fields of one side of a descriptor, which differ only in their prefix.
macro_rules! end {
    ($copy:ident.$side:ident, $z:expr, $rows:expr) => {
        pastey::paste! {{
            let (kind, origin) = ($copy.[<$side MemoryType>], [$copy.[<$side XInBytes>], $copy.[<$side Y>], $z]);
            let place = match kind {
                Type::CU_MEMORYTYPE_HOST => $copy.[<$side Host>] as usize,
                Type::CU_MEMORYTYPE_ARRAY => $copy.[<$side Array>] as usize,
                _ => $copy.[<$side Device>] as usize,
            };
            End { kind, place, layout: Layout { origin, pitch: $copy.[<$side Pitch>], rows: $rows } }
        }}
    };
}

impl Descriptor for CUDA_MEMCPY2D {
    #[inline(always)]
    unsafe fn request(self) -> Request {
        Request {
            dst: end!(self.dst, 0, 0),
            src: end!(self.src, 0, 0),
            extent: Extent::plane(self.WidthInBytes, self.Height),
        }
    }
}

macro_rules! three_dimensional {
    ($($descriptor:ty),*) => {$(
        impl Descriptor for $descriptor {
            unsafe fn request(self) -> Request {
                Request {
                    dst: end!(self.dst, self.dstZ, self.dstHeight),
                    src: end!(self.src, self.srcZ, self.srcHeight),
                    extent: Extent { width: self.WidthInBytes, height: self.Height, depth: self.Depth },
                }
            }
        }
    )*};
}

three_dimensional!(CUDA_MEMCPY3D, CUDA_MEMCPY3D_PEER);

impl From<Request> for CUDA_MEMCPY3D {
    fn from(Request { dst, src, extent }: Request) -> Self {
        let mut copy = Self::default();
        macro_rules! describe {
            ($side:ident) => {
                pastey::paste! {
                    copy.[<$side MemoryType>] = $side.kind;
                    [copy.[<$side XInBytes>], copy.[<$side Y>], copy.[<$side Z>]] = $side.layout.origin;
                    (copy.[<$side Pitch>], copy.[<$side Height>]) = ($side.layout.pitch, $side.layout.rows);
                    match $side.kind {
                        Type::CU_MEMORYTYPE_HOST => copy.[<$side Host>] = $side.place as _,
                        Type::CU_MEMORYTYPE_ARRAY => copy.[<$side Array>] = $side.place as _,
                        _ => copy.[<$side Device>] = $side.place as _,
                    }
                }
            };
        }
        describe!(dst);
        describe!(src);
        [copy.WidthInBytes, copy.Height, copy.Depth] = extent.as_array();
        copy
    }
}
