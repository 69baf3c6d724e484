//! Lets a library that was linked against a new C library load on an older one. Only its symbol
//! tables change: what it takes from the new one has an older twin, such as `strtol` for
//! `__isoc23_strtol`.

use anyhow::{Context, Result};
use object::LittleEndian as Le;
use object::elf::{SHT_DYNSYM, Vernaux};
use object::read::elf::{ElfFile64, Sym};

/// The newest version of glibc's symbols that is left as it is.
const NEWEST_KEPT: u32 = 34;
const C23: &[u8] = b"__isoc23_";
const UNVERSIONED: u16 = 1;

fn is_too_new(version: &[u8]) -> bool {
    let minor = str::from_utf8(version)
        .ok()
        .and_then(|name| name.strip_prefix("GLIBC_2.")?.parse::<u32>().ok());
    minor.is_some_and(|minor| minor > NEWEST_KEPT)
}

pub fn adapt(library: &mut [u8]) -> Result<()> {
    for (offset, bytes) in edits(library)? {
        library[offset..][..bytes.len()].copy_from_slice(&bytes);
    }
    Ok(())
}

fn edits(library: &[u8]) -> Result<Vec<(usize, Vec<u8>)>> {
    let mut edits = Vec::new();
    let mut replace = |field: *const u8, bytes: &[u8]| {
        edits.push((field as usize - library.as_ptr() as usize, bytes.to_vec()))
    };
    let file = ElfFile64::<Le>::parse(library)?;
    let sections = file.elf_section_table();
    let symbols = sections.symbols(Le, library, SHT_DYNSYM)?;
    let Some((mut needs, _)) = sections.gnu_verneed(Le, library)? else {
        return Ok(Vec::new());
    };
    let mut dropped = Vec::new();
    while let Some((_, mut versions)) = needs.next()? {
        let mut all = Vec::new();
        while let Some(version) = versions.next()? {
            all.push(version);
        }
        let (new, old): (Vec<&Vernaux<Le>>, Vec<_>) = all
            .into_iter()
            .partition(|version| version.name(Le, symbols.strings()).is_ok_and(is_too_new));
        for version in new {
            // An entry cannot be taken out, so it repeats another.
            let twin = old
                .first()
                .context("it needs only new versions of a library")?;
            replace(
                (&raw const version.vna_hash).cast(),
                object::bytes_of(&twin.vna_hash),
            );
            replace(
                (&raw const version.vna_name).cast(),
                object::bytes_of(&twin.vna_name),
            );
            dropped.push(version.vna_other.get(Le));
        }
    }
    let (versions, _) = sections
        .gnu_versym(Le, library)?
        .context("its symbols have no versions")?;
    for (symbol, version) in symbols
        .iter()
        .zip(versions)
        .filter(|(_, version)| dropped.contains(&version.0.get(Le)))
    {
        replace(
            std::ptr::from_ref(version).cast(),
            &UNVERSIONED.to_le_bytes(),
        );
        if symbol.name(Le, symbols.strings())?.starts_with(C23) {
            replace(
                (&raw const symbol.st_name).cast(),
                &(symbol.st_name.get(Le) + C23.len() as u32).to_le_bytes(),
            );
        }
    }
    Ok(edits)
}
