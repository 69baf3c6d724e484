//! Writes LLVM IR text, in the spelling that LLVM 18 and every later version read.
//!
//! A [`Value`] knows its [`Builder`], so `a * b + c` emits two instructions.

mod builder;
mod float;
mod integer;
mod memory;
mod types;
mod value;

pub use builder::{Block, Builder, Variable};
pub use float::Class;
pub use memory::{Atomic, Ordering, Scope};
pub use types::{AddressSpace, Ty};
pub use value::Value;

/// The metadata nodes that instructions may refer to.
pub const METADATA: &str = "!0 = !{}\n!1 = !{float 1.0}\n!2 = !{float 2.5}\n";
pub const INVARIANT: &str = ", !invariant.load !0";
pub const WITHIN_1_ULP: &str = ", !fpmath !1";
pub const WITHIN_2_ULP: &str = ", !fpmath !2";
