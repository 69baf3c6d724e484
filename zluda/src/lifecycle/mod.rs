pub mod context;
pub mod primary;
pub mod start;
