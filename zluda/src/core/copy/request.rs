//! Copies as callers describe them. A graph keeps these, and checks them again at each launch.

use cuda_types::{CUDA_MEMCPY2D, CUDA_MEMCPY3D, CUDA_MEMCPY3D_PEER, CUmemorytype};

use super::{Claim, Extent, Layout, Linear, Side, Transfer, Window};
use crate::core::array::Array;
use crate::core::handle::Handle;
use crate::error::Result;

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

    #[inline(always)]
    fn check(&self, extent: Extent, role: &str) -> Result<Side> {
        let claim = match self.kind {
            Type::CU_MEMORYTYPE_HOST | Type::CU_MEMORYTYPE_UNIFIED => Claim::Any,
            Type::CU_MEMORYTYPE_DEVICE => Claim::Device,
            Type::CU_MEMORYTYPE_ARRAY => {
                ensure!(self.place != 0, INVALID_VALUE, "the {role} array is null");
                let array = Handle::<Array>::from_bits(self.place).get()?;
                return Window::new(array, self.layout.origin, extent, role).map(Side::Array);
            }
            other => bail!(INVALID_VALUE, "the {role}'s memory type is {}", other.0),
        };
        Linear::new(self.place, claim, self.layout, extent, role).map(Side::Linear)
    }
}

#[derive(Clone, Copy)]
pub struct Request {
    pub dst: End,
    pub src: End,
    pub extent: Extent,
}

impl Request {
    #[inline(always)]
    pub fn check(&self) -> Result<Transfer> {
        let extent = self.extent;
        ensure!(!extent.is_empty(), INVALID_VALUE, "the copy is empty");
        let (src, dst) = (
            self.src.check(extent, "source")?,
            self.dst.check(extent, "destination")?,
        );
        if let Side::Linear(linear) = &dst {
            linear.check_writable()?;
        }
        Ok(Transfer { dst, src, extent })
    }

    /// For a copy that outlives its call.
    #[inline(always)]
    pub fn check_asynchronous(&self) -> Result<Transfer> {
        let transfer = self.check()?;
        transfer.check_asynchronous()?;
        Ok(transfer)
    }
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

impl From<CUDA_MEMCPY2D> for Request {
    fn from(copy: CUDA_MEMCPY2D) -> Self {
        Self {
            dst: end!(copy.dst, 0, 0),
            src: end!(copy.src, 0, 0),
            extent: Extent::plane(copy.WidthInBytes, copy.Height),
        }
    }
}

macro_rules! three_dimensional {
    ($($descriptor:ty),*) => {$(
        impl From<$descriptor> for Request {
            fn from(copy: $descriptor) -> Self {
                Self {
                    dst: end!(copy.dst, copy.dstZ, copy.dstHeight),
                    src: end!(copy.src, copy.srcZ, copy.srcHeight),
                    extent: Extent { width: copy.WidthInBytes, height: copy.Height, depth: copy.Depth },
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
