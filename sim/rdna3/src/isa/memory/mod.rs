//! Memory instructions. Each computes its lanes' addresses into a temporary register, and then
//! makes a [`transfer::Transfer`] in one of the [`space::Space`]s.

mod atomic;
mod buffer;
mod flat;
mod image;
mod lds;
mod scalar;
mod space;
mod transfer;

pub(super) use buffer::mubuf;
pub(super) use flat::flat;
pub(super) use image::mimg;
pub(super) use lds::ds;
pub(super) use scalar::smem;

/// The register pair that holds each lane's address.
const ADDRESS: usize = crate::wave::temporary::PARTS[0];
