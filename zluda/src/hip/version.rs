//! The release of HIP, for the workarounds that only some releases need.

use std::sync::OnceLock;

use hip_sys::Version;

pub(super) static VERSION: OnceLock<Version> = OnceLock::new();

/// Zero until HIP has started.
fn version() -> Version {
    VERSION.get().copied().unwrap_or_default()
}

/// Workaround *fixed stacks*: the most stack that HIP gives a thread of a recursive kernel. It says
/// nothing when it gives less than was asked for.
pub fn largest_dynamic_stack() -> usize {
    match version() < Version::new(6, 4) {
        true => 16 << 10,
        false => usize::MAX,
    }
}

/// Workaround *equal mappings*: `hipMemSetAccess` compares its size with those of the first mappings
/// in the whole address range, and so works everywhere only if all have one size.
pub(super) fn needs_equal_mappings() -> bool {
    version() >= Version::new(7, 1)
}

/// Before 7.1, `hipMemImportFromShareableHandle` takes a descriptor's address, and not its number.
pub(super) fn takes_descriptor_by_value() -> bool {
    version() >= Version::new(7, 1)
}
