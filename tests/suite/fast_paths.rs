//! Graphs, copies and lookups that take a quicker way than the general one.

use std::collections::BTreeMap;
use std::fs;

use crate::support::*;

#[test]
fn runs_of_kernels_follow_every_update() {
    let outcome = test_program("long_graphs.c")
        .env("REDSHIM_LOG", "info")
        .succeeds();
    assert!(!outcome.log.contains("one by one"), "{}", outcome.log);
}

#[test]
fn large_copies_are_shared_among_threads() {
    test_program("large_copies.c").succeeds();
}

/// Less those of a kernel without a lookup.
fn instructions_of_lookups(architecture: &str, textures: &str) -> BTreeMap<String, u32> {
    let folder = new_folder();
    let file = folder.path().join("counts");
    test_program("lookups.c")
        .env("REDSHIM_SIM_STATS", &file)
        .envs([
            ("REDSHIM_SIM_ARCH", architecture),
            ("REDSHIM_TEXTURES", textures),
        ])
        .succeeds();
    let lines = fs::read_to_string(file).unwrap();
    let mut counts: BTreeMap<_, u32> = (lines.lines().filter(|line| !line.starts_with("__amd")))
        .map(|line| line.split_whitespace().collect::<Vec<_>>())
        .map(|words| (words[0].to_owned(), words[1].parse().unwrap()))
        .collect();
    let rest = counts.remove("no_lookup").unwrap();
    counts.values_mut().for_each(|count| *count -= rest);
    assert_eq!(counts.len(), 7);
    counts
}

#[test]
fn the_texture_unit_takes_common_lookups_unless_told_not_to() {
    for architecture in ["gfx1030", "gfx1100", "gfx1201"] {
        let counts = instructions_of_lookups(architecture, "auto");
        assert!(counts.values().all(|count| *count < 40), "{counts:?}");
    }
    let counts = instructions_of_lookups("gfx1100", "exact");
    assert!(counts.values().all(|count| *count > 60), "{counts:?}");
}

#[test]
fn a_wrong_setting_for_textures_is_named() {
    let outcome = test_program("lookups.c")
        .env("REDSHIM_TEXTURES", "fast")
        .outcome();
    assert!(!outcome.status.success());
    assert_mentions(&outcome.log, &["REDSHIM_TEXTURES", "auto or exact"]);
}
