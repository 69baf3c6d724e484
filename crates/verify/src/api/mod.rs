//! A sample of `tests/api`: the cases whose answers depend most on the GPU and its runtime.

mod copies;
mod images;
pub mod kit;
mod launches;
mod lookups;
mod memory;
mod ordering;
mod texture_unit;

use crate::sheet::Area;

/// Each case has the function of its own name, or the one after `=`.
macro_rules! area {
    ($name:literal, $module:ident: $($(#[$only:meta])? $case:ident $(= $steps:ident)?),*) => {
        Area {
            name: concat!("api/", $name),
            needs: &[],
            // Without the first, asynchronous copies of format 80 are refused on purpose.
            settings: &[("REDSHIM_PACKED_FORMATS", "gpu"), ("REDSHIM_TEXTURES", "exact")],
            recorded: include_str!(concat!("../../../../tests/api/expected/", $name, ".txt")),
            cases: &[$($(#[$only])? (stringify!($case), area!(@steps $module $case $($steps)?))),*],
        }
    };
    (@steps $module:ident $case:ident) => { $module::$case };
    (@steps $module:ident $case:ident $steps:ident) => { $module::$steps };
}

pub const AREAS: &[Area] = &[
    area!("memory", memory: alloc_free, managed, memset_linear, memset_2d),
    area!("pinned", memory: kernel_access),
    area!("pool", memory: numa_memory_in_use),
    area!("vmm", memory: life_cycle),
    area!("vmm_rules", memory: device = mapped_device_memory, #[cfg(not(windows))] numa = mapped_host_memory),
    area!("copy", copies: unified_pairs, who_waits, large),
    area!("copy2d", copies: sync_pairs = flat_pairs, async_pairs = queued_flat_pairs, odd_pitches),
    area!("copy3d", copies: sync_pairs = deep_pairs, async_pairs = queued_deep_pairs),
    area!("format80", copies: round_trips),
    area!("stream", ordering: ordering, memory_operations),
    area!("event", ordering: elapsed_time, wait_takes_a_snapshot),
    area!("module", launches: symbols, arguments),
    area!("graph", launches: capture_and_replay, fork_and_join),
    area!("sticky", launches: trap),
    area!("sampling", lookups: formats, geometries, linear_memory, levels),
    area!("surface", lookups: loads, stores),
    Area {
        name: "api/texture_unit",
        needs: &[],
        settings: &[("REDSHIM_TEXTURES", "auto")],
        recorded: "",
        cases: &[
            ("formats", texture_unit::formats),
            ("geometries", texture_unit::geometries),
            ("linear_memory", texture_unit::linear_memory),
        ],
    },
];
