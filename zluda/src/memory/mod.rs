pub mod advice;
mod allocation;
mod claim;
pub mod host_regions;
mod kind;
mod location;
mod map;
pub mod mapped;
pub mod parcel;
pub mod reclaim;
pub mod registered;
pub mod shared;
pub mod spare;

pub use allocation::{Allocation, Backing, Origin};
pub use kind::{Kind, Residence};
pub use location::{Access, Grants, Location};
pub use map::{Found, containing, find, overlapping, remove_owned_by, starting_at, summary};
