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
    write_page::<L>(title, remarks, entries, |functions| {
        let full = functions
            .iter()
            .filter(|(_, support)| matches!(support, Support::Full));
        let names: Vec<_> = full.map(|(function, _)| format!("`{function}`")).collect();
        format!("## Implemented\n\n{}\n", names.join(", "))
    })
}

/// A name, and the starts of its functions' names. A function belongs to the subject with the longest start.
pub type Subject = (&'static str, &'static [&'static str]);

/// The same, but with counts for each subject in place of the implemented functions' names.
pub fn page_by_subject<'a, L: Library>(
    title: &str,
    remarks: &str,
    entries: impl IntoIterator<Item = &'a Entry>,
    subjects: &[Subject],
) -> String {
    write_page::<L>(title, remarks, entries, |functions| {
        let mut counts = vec![[0; 3]; subjects.len()];
        for (function, support) in functions {
            let fit = |(_, starts): &Subject| {
                starts
                    .iter()
                    .filter(|start| function.starts_with(**start))
                    .map(|start| start.len())
                    .max()
            };
            if let Some((_, row)) = subjects
                .iter()
                .zip(&mut counts)
                .max_by_key(|(subject, _)| fit(subject))
            {
                row[match support {
                    Support::Full => 0,
                    Support::Partial(_) => 1,
                    Support::Absent(_) => 2,
                }] += 1;
            }
        }
        let mut table = String::from(
            "| Subject | Implemented | With a limit | Not supported |\n| --- | ---: | ---: | ---: |\n",
        );
        for ((name, _), [full, partial, absent]) in subjects.iter().zip(counts) {
            let _ = writeln!(table, "| {name} | {full} | {partial} | {absent} |");
        }
        table + "\nA function that is not named below is implemented in full.\n"
    })
}

fn write_page<'a, L: Library>(
    title: &str,
    remarks: &str,
    entries: impl IntoIterator<Item = &'a Entry>,
    overview: impl FnOnce(&BTreeMap<&str, Support>) -> String,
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
         {remarks}\n\n{}",
        entries.len(),
        functions.len(),
        full.len(),
        count(&partial),
        count(&absent),
        L::Status::NOT_SUPPORTED.name(),
        overview(&functions)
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
