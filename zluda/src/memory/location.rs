//! Where memory is, and who may use it.

use cuda_types::{CUdevice, CUmemAccess_flags, CUmemLocation, CUmemLocationType};

use crate::device::Device;
use crate::error::Result;
use crate::os;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Location {
    Device(CUdevice),
    Host,
    /// One NUMA node of the host.
    Node(u32),
}

impl Location {
    /// Most calls answer a bad device with `INVALID_VALUE`, as this does.
    pub fn new(location: CUmemLocation) -> Result<Self> {
        let id = location.id;
        match location.type_ {
            CUmemLocationType::CU_MEM_LOCATION_TYPE_DEVICE => {
                Device::get(id).map_err(|cause| error!(INVALID_VALUE, "{}", cause.text()))?;
                Ok(Self::Device(id))
            }
            CUmemLocationType::CU_MEM_LOCATION_TYPE_HOST => Ok(Self::Host),
            CUmemLocationType::CU_MEM_LOCATION_TYPE_HOST_NUMA => {
                let node = u32::try_from(id)
                    .ok()
                    .filter(|&node| os::has_memory_node(node));
                node.map(Self::Node)
                    .ok_or_else(|| error!(INVALID_VALUE, "there is no NUMA node {id}"))
            }
            other => bail!(
                INVALID_VALUE,
                "this call does not take location type {}",
                other.0
            ),
        }
    }

    /// For the calls that answer a bad device with `INVALID_DEVICE`.
    pub fn with_device_checked(location: CUmemLocation) -> Result<Self> {
        if location.type_ == CUmemLocationType::CU_MEM_LOCATION_TYPE_DEVICE {
            Device::get(location.id)?;
        }
        Self::new(location)
    }

    pub fn is_host(self) -> bool {
        !matches!(self, Self::Device(_))
    }

    /// The device through which HIP is asked for such memory.
    pub fn device(self) -> Result<&'static Device> {
        Device::get(match self {
            Self::Device(ordinal) => ordinal,
            _ => 0,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u32)]
pub enum Access {
    None = CUmemAccess_flags::CU_MEM_ACCESS_FLAGS_PROT_NONE.0,
    Read = CUmemAccess_flags::CU_MEM_ACCESS_FLAGS_PROT_READ.0,
    ReadWrite = CUmemAccess_flags::CU_MEM_ACCESS_FLAGS_PROT_READWRITE.0,
}

impl Access {
    pub fn new(flags: CUmemAccess_flags) -> Result<Self> {
        let mut known = [Self::None, Self::Read, Self::ReadWrite].into_iter();
        let access = known.find(|access| *access as u32 == flags.0);
        access.ok_or_else(|| error!(INVALID_VALUE, "{:#x} is no kind of access", flags.0))
    }
}

/// The access of each device, and of the host as a whole.
#[derive(Clone, Default)]
pub struct Grants(Vec<(Location, Access)>);

impl Grants {
    fn holder(location: Location) -> Location {
        if location.is_host() {
            Location::Host
        } else {
            location
        }
    }

    pub fn get(&self, location: Location) -> Access {
        let grant = self
            .0
            .iter()
            .find(|(holder, _)| *holder == Self::holder(location));
        grant.map_or(Access::None, |(_, access)| *access)
    }

    pub fn set(&mut self, location: Location, access: Access) {
        self.0
            .retain(|(holder, _)| *holder != Self::holder(location));
        self.0.push((Self::holder(location), access));
    }

    /// The most that anyone may do.
    pub fn widest(&self) -> Access {
        self.0
            .iter()
            .map(|(_, access)| *access)
            .max()
            .unwrap_or(Access::None)
    }
}

impl From<Location> for CUmemLocation {
    fn from(location: Location) -> Self {
        let (type_, id) = match location {
            Location::Device(ordinal) => (CUmemLocationType::CU_MEM_LOCATION_TYPE_DEVICE, ordinal),
            Location::Host => (CUmemLocationType::CU_MEM_LOCATION_TYPE_HOST, 0),
            Location::Node(node) => (
                CUmemLocationType::CU_MEM_LOCATION_TYPE_HOST_NUMA,
                node as i32,
            ),
        };
        Self { type_, id }
    }
}
