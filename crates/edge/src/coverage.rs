//! A library's page in the manual, written from its declarations.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs, io};

use cuda_macros::{Entry, Support};

use crate::error::Status;
use crate::library::Library;

/// `remarks` follow the counts.
pub fn page<'a, L: Library>(
    title: &str,
    remarks: &str,
    entries: impl IntoIterator<Item = &'a Entry>,
) -> String {
    let mut entries: Vec<_> = entries.into_iter().collect();
    entries.sort_by_key(|entry| entry.version);
    // A function counts as its newest symbol does, since that is the one that programs call.
    let newest = entries.iter().map(|entry| (entry.function, entry.support));
    let functions: BTreeMap<_, _> = newest.collect();
    let (mut full, mut partial, mut absent) = (Vec::new(), BTreeMap::new(), BTreeMap::new());
    for (function, support) in &functions {
        let list: &mut Vec<_> = match support {
            Support::Full => &mut full,
            Support::Partial(limit) => partial.entry(limit).or_default(),
            Support::Absent(reason) => absent.entry(reason).or_default(),
        };
        list.push(format!("`{function}`"));
    }
    let count = |groups: &BTreeMap<_, Vec<_>>| groups.values().map(Vec::len).sum::<usize>();
    let mut page = format!(
        "# {title}\n\n\
         The library exports {} symbols, which are {} functions once a name's versions count as one.\n\
         {} are implemented, {} are implemented with a limit, and {} return `{}`.\n\
         {remarks}\n\n\
         ## Implemented\n\n{}\n",
        entries.len(),
        functions.len(),
        full.len(),
        count(&partial),
        count(&absent),
        L::Status::NOT_SUPPORTED.name(),
        full.join(", ")
    );
    for (title, column, groups) in [
        ("Implemented with a limit", "Limit", partial),
        ("Not supported", "Reason", absent),
    ] {
        let _ = writeln!(
            page,
            "\n## {title}\n\n| {column} | Functions |\n| --- | --- |"
        );
        for (text, names) in groups {
            let _ = writeln!(page, "| {text} | {} |", names.join(", "));
        }
    }
    page
}

/// Whether the file holds the page. With `REDSHIM_BLESS` set, it is rewritten first.
pub fn is_current(path: &Path, page: &str) -> io::Result<bool> {
    if env::var_os("REDSHIM_BLESS").is_some() {
        fs::write(path, page)?;
    }
    Ok(fs::read_to_string(path)? == page)
}
