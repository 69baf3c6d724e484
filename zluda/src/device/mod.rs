pub mod attributes;
pub mod choice;
mod description;
pub mod large_shared;
pub mod limits;
mod list;
mod queues;
pub mod texture_limits;
mod units;

pub use description::{Device, Traits};
pub use list::{PerDevice, all, install};
pub use queues::LentQueue;
pub use units::Units;
