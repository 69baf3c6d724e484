//! Graphs are ours and not HIP's, so that a node goes the way of the call that it stands for: both are
//! an [`Operation`], with the same checks, the same routes and the same formats.

pub mod block;
mod branches;
pub mod capture;
pub mod condition;
mod content;
pub mod dot;
mod edges;
mod executable;
mod memory_nodes;
mod operation;
mod plan;
mod runs;
mod steering;
mod structure;
mod submit;
pub mod user_object;

pub use content::KernelNode;
pub use executable::{Executable, Options};
pub use memory_nodes::{add_allocation, add_free};
pub use operation::Operation;
pub use structure::{Content, Dependency, Graph, Node};
pub use submit::submit;
