pub mod any_node;
pub mod conditional;
pub mod executable;
pub mod memory;
pub mod node;
pub mod parameters;
pub mod structure;
pub mod user_object;
