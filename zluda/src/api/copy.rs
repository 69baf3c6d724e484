//! Copies. Each call describes its two ends and an extent; `run` does the rest.

use cuda_types::{CUDA_MEMCPY2D, CUDA_MEMCPY3D, CUDA_MEMCPY3D_PEER, CUmemorytype};

use super::stream_arg::Ordered;
use crate::abi::In;
use crate::core::array::Array;
use crate::core::context::Context;
use crate::core::copy::{Claim, Extent, Layout, Linear, Side, Transfer, Window};
use crate::core::handle::Handle;
use crate::core::work::Work;
use crate::error::Result;

/// One end of a copy as the caller described it. An empty copy never looks at it.
#[derive(Clone, Copy)]
pub enum End {
    Pointer(usize, Claim, Layout),
    Array(Handle<Array>, [usize; 3]),
    Unknown(CUmemorytype),
}

impl End {
    pub fn any(address: usize) -> Self {
        Self::Pointer(address, Claim::Any, Layout::default())
    }

    fn device(address: usize) -> Self {
        Self::Pointer(address, Claim::Device, Layout::default())
    }

    fn array(array: Handle<Array>, offset: usize) -> Self {
        Self::Array(array, [offset, 0, 0])
    }

    fn check(self, extent: Extent, role: &str) -> Result<Side> {
        match self {
            Self::Pointer(address, claim, layout) => {
                Linear::new(address, claim, layout, extent, role).map(Side::Linear)
            }
            Self::Array(array, origin) => {
                ensure!(!array.is_null(), INVALID_VALUE, "the {role} array is null");
                Window::new(array.get()?, origin, extent, role).map(Side::Array)
            }
            Self::Unknown(kind) => bail!(INVALID_VALUE, "the {role}'s memory type is {}", kind.0),
        }
    }
}

/// A whole copy as the caller described it.
#[derive(Clone, Copy)]
pub struct Request {
    pub dst: End,
    pub src: End,
    pub extent: Extent,
}

impl Request {
    /// `None` if there is nothing to copy.
    pub fn check(self) -> Result<Option<Transfer>> {
        let extent = self.extent;
        if extent.is_empty() {
            return Ok(None);
        }
        let (src, dst) = (
            self.src.check(extent, "source")?,
            self.dst.check(extent, "destination")?,
        );
        Ok(Some(Transfer { dst, src, extent }))
    }
}

/// The fields of one side of a descriptor, which differ only in their prefix.
macro_rules! end {
    ($copy:ident.$side:ident, $z:expr, $rows:expr) => {
        pastey::paste! {{
            let origin = [$copy.[<$side XInBytes>], $copy.[<$side Y>], $z];
            let layout = Layout { origin, pitch: $copy.[<$side Pitch>], rows: $rows };
            match $copy.[<$side MemoryType>] {
                CUmemorytype::CU_MEMORYTYPE_HOST => End::Pointer($copy.[<$side Host>] as usize, Claim::Any, layout),
                CUmemorytype::CU_MEMORYTYPE_DEVICE => End::Pointer($copy.[<$side Device>] as usize, Claim::Device, layout),
                CUmemorytype::CU_MEMORYTYPE_UNIFIED => End::Pointer($copy.[<$side Device>] as usize, Claim::Any, layout),
                CUmemorytype::CU_MEMORYTYPE_ARRAY => End::Array(Handle::from_pointer($copy.[<$side Array>]), origin),
                other => End::Unknown(other),
            }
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

fn run<O: Ordered>(order: O, request: impl FnOnce() -> Result<Request>) -> Result {
    let stream = order.stream()?;
    let Some(transfer) = request()?.check()? else {
        return Ok(());
    };
    if !O::SYNCHRONOUS {
        transfer.check_asynchronous()?;
    }
    let waits = O::SYNCHRONOUS && transfer.synchronous_call_waits();
    stream.submit(Work::Copy(transfer))?;
    if waits { stream.synchronize() } else { Ok(()) }
}

fn line(dst: End, src: End, bytes: usize, order: impl Ordered) -> Result {
    run(order, || {
        Ok(Request {
            dst,
            src,
            extent: Extent::line(bytes),
        })
    })
}

/// `cuMemcpy2D`, `cuMemcpy3D` and their kin.
pub fn described<D: Copy + Into<Request>>(descriptor: In<D>, order: impl Ordered) -> Result {
    run(order, || {
        Ok(descriptor.read("the copy's descriptor")?.into())
    })
}

pub fn unified(dst: usize, src: usize, bytes: usize, order: impl Ordered) -> Result {
    line(End::any(dst), End::any(src), bytes, order)
}

pub fn host_to_device(dst: usize, src: usize, bytes: usize, order: impl Ordered) -> Result {
    line(End::device(dst), End::any(src), bytes, order)
}

pub fn device_to_host(dst: usize, src: usize, bytes: usize, order: impl Ordered) -> Result {
    line(End::any(dst), End::device(src), bytes, order)
}

pub fn device_to_device(dst: usize, src: usize, bytes: usize, order: impl Ordered) -> Result {
    line(End::device(dst), End::device(src), bytes, order)
}

pub fn between_contexts(
    dst: usize,
    dst_context: Handle<Context>,
    src: usize,
    src_context: Handle<Context>,
    bytes: usize,
    order: impl Ordered,
) -> Result {
    // The addresses alone say where the memory is.
    Context::given_or_current(dst_context)?;
    Context::given_or_current(src_context)?;
    device_to_device(dst, src, bytes, order)
}

pub fn host_to_array(
    dst: Handle<Array>,
    offset: usize,
    src: usize,
    bytes: usize,
    order: impl Ordered,
) -> Result {
    line(End::array(dst, offset), End::any(src), bytes, order)
}

pub fn device_to_array(
    dst: Handle<Array>,
    offset: usize,
    src: usize,
    bytes: usize,
    order: impl Ordered,
) -> Result {
    line(End::array(dst, offset), End::device(src), bytes, order)
}

pub fn array_to_host(
    dst: usize,
    src: Handle<Array>,
    offset: usize,
    bytes: usize,
    order: impl Ordered,
) -> Result {
    line(End::any(dst), End::array(src, offset), bytes, order)
}

pub fn array_to_device(
    dst: usize,
    src: Handle<Array>,
    offset: usize,
    bytes: usize,
    order: impl Ordered,
) -> Result {
    line(End::device(dst), End::array(src, offset), bytes, order)
}

pub fn array_to_array(
    dst: Handle<Array>,
    dst_offset: usize,
    src: Handle<Array>,
    src_offset: usize,
    bytes: usize,
    order: impl Ordered,
) -> Result {
    line(
        End::array(dst, dst_offset),
        End::array(src, src_offset),
        bytes,
        order,
    )
}
