//! What a shareable handle holds.

use super::location::Location;
use crate::device::{self, Device};
use crate::error::Result;
use crate::hip::Gpu;
use crate::os::{self, Descriptor};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Memory,
    Pool,
}

pub struct Parcel {
    pub subject: Subject,
    pub location: Location,
    /// The size of memory, or the key of a pool.
    pub number: u64,
    pub pieces: Vec<Descriptor>,
}

/// Processes may number their GPUs differently.
pub(super) fn place_of(device: &Device) -> u64 {
    let parts = Gpu::pci_address(&device.properties);
    (parts.iter()).fold(0, |place, part| place << 16 | *part as u64)
}

pub(super) fn device_at(place: u64) -> Result<&'static Device> {
    let found = device::all().iter().find(|it| place_of(it) == place);
    found.ok_or_else(|| {
        error!(
            PEER_ACCESS_UNSUPPORTED,
            "the memory is on a GPU that this process cannot see"
        )
    })
}

impl Parcel {
    /// Gives a new descriptor. As on NVIDIA, only a pool's is inherited by other programs.
    pub fn pack(&self) -> Result<i32> {
        let (is_host, place) = match self.location {
            Location::Node(node) => (true, node.into()),
            other => (false, place_of(other.device()?)),
        };
        let words = [self.subject as u64, is_host.into(), place, self.number];
        let packed = os::pack(words, &self.pieces, self.subject == Subject::Pool);
        packed.map_err(|cause| error!(OPERATING_SYSTEM, "cannot make a descriptor: {cause}"))
    }

    pub fn unpack(descriptor: i32, subject: Subject) -> Result<Self> {
        let ([found, is_host, place, number], pieces) = os::unpack(descriptor).map_err(|cause| {
            error!(UNKNOWN, "descriptor {descriptor} is no handle that this release of redshim exported: {cause}")
        })?;
        ensure!(
            found == subject as u64,
            NOT_SUPPORTED,
            "descriptor {descriptor} is not a handle of {subject:?}"
        );
        let location = match is_host {
            0 => Location::Device(device_at(place)?.ordinal()),
            _ => Location::Node(place as u32),
        };
        Ok(Self {
            subject,
            location,
            number,
            pieces,
        })
    }
}
