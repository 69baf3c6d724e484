//! Keeps `docs/coverage.md` equal to what the declaration table says.

use std::collections::BTreeMap;
use std::fmt::Write;

use cuda_macros::{Entry, Support};

use crate::table;

/// A function counts as its newest symbol does, since that is the one that programs call.
fn newest_symbols() -> BTreeMap<&'static str, &'static Entry> {
    let mut entries: Vec<_> = table::entries().collect();
    entries.sort_by_key(|entry| entry.version);
    entries
        .into_iter()
        .map(|entry| (entry.function, entry))
        .collect()
}

fn page() -> String {
    let (mut full, mut partial, mut absent) = (Vec::new(), BTreeMap::new(), BTreeMap::new());
    let functions = newest_symbols();
    for (function, entry) in &functions {
        let list: &mut Vec<_> = match entry.support {
            Support::Full => &mut full,
            Support::Partial(limit) => partial.entry(limit).or_default(),
            Support::Absent(reason) => absent.entry(reason).or_default(),
        };
        list.push(format!("`{function}`"));
    }
    let count = |groups: &BTreeMap<_, Vec<_>>| groups.values().map(Vec::len).sum::<usize>();
    let mut page = format!(
        "# Driver API coverage\n\n\
         The library exports {} symbols, which are {} functions once a name's versions count as one.\n\
         {} are implemented, {} are implemented with a limit, and {} return `CUDA_ERROR_NOT_SUPPORTED`.\n\
         So do the 32-bit forms from before CUDA 3.2.\n\n\
         This page comes from `zluda/src/table/`. To rewrite it, run\n\
         `REDSHIM_BLESS=1 cargo test -p redshim-driver coverage`.\n\n\
         ## Implemented\n\n{}\n",
        table::entries().count(),
        functions.len(),
        full.len(),
        count(&partial),
        count(&absent),
        full.join(", ")
    );
    for (title, column, groups) in [
        ("Implemented with a limit", "Limit", partial),
        ("Not supported", "Reason", absent),
    ] {
        writeln!(
            page,
            "\n## {title}\n\n| {column} | Functions |\n| --- | --- |"
        )
        .unwrap();
        for (text, names) in groups {
            writeln!(page, "| {text} | {} |", names.join(", ")).unwrap();
        }
    }
    page
}

#[test]
fn the_coverage_page_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/coverage.md");
    if std::env::var_os("REDSHIM_BLESS").is_some() {
        std::fs::write(path, page()).unwrap();
    }
    let current = std::fs::read_to_string(path).unwrap() == page();
    assert!(
        current,
        "run `REDSHIM_BLESS=1 cargo test -p redshim-driver coverage`"
    );
}
