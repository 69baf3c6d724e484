//! Finds the CUDA modules in a file without running it.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use kernels::{Image, Source, fatbins_in};
use memchr::memmem;
use object::{Object, ObjectSection};

/// Where nvcc puts separately compiled objects: in ELF files, and in Windows' with shorter names.
const OBJECT_SECTIONS: [&str; 2] = ["__nv_relfatbin", "__nv_rel"];
/// The first bytes of the wrapper of a module that was linked from such objects.
const LINKED_WRAPPER: &[u8] = b"\xb1\x43\x62\x46\x02\0\0\0";
const IMAGE_EXTENSIONS: [&str; 3] = ["ptx", "cubin", "fatbin"];
/// How far into a PTX file its `.target` is looked for. Comments may come first.
const PTX_HEADER_BYTES: usize = 64 << 10;

/// One image, or the objects that are linked into one.
pub struct Module<'a>(Vec<&'a [u8]>);

impl Module<'_> {
    pub fn parse(&self) -> Result<Source, kernels::Error> {
        Source::parse(&Image::read_objects(&self.0)?)
    }
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let read = || {
        // A pipe or a device might never end.
        ensure!(fs::metadata(path)?.is_file(), "it is not a plain file");
        Ok(fs::read(path)?)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// Those of a program, a library or an archive; or the file itself, if it is an image.
pub fn modules<'a>(path: &Path, file: &'a [u8]) -> Vec<Module<'a>> {
    let mut fatbins = fatbins_in(file);
    // Then a file that is too damaged to recognise is reported, not passed over.
    let is_named_so = fatbins.is_empty()
        && IMAGE_EXTENSIONS
            .iter()
            .any(|&name| path.extension() == Some(name.as_ref()));
    if Image::is_binary(file) && fatbins.len() < 2 || is_ptx(file) || is_named_so {
        return vec![Module(vec![file])];
    }
    let mut modules = Vec::new();
    if let Some(section) = object_section(file) {
        let inside = |fatbin: &mut &[u8]| section.as_ptr_range().contains(&fatbin.as_ptr());
        modules.push(Module(fatbins.extract_if(.., inside).collect()));
        // What nvlink made of those is machine code, which the driver passes over.
        let linked = memmem::find_iter(file, LINKED_WRAPPER).count();
        let lacks_ptx = |fatbin: &mut &[u8]| Image::read(fatbin).is_err();
        fatbins
            .extract_if(.., lacks_ptx)
            .take(linked)
            .for_each(drop);
    }
    fatbins.retain(|fatbin| !kernels::is_placeholder(fatbin));
    let images = fatbins
        .iter()
        .copied()
        .chain(ptx_strings(file, &fatbins, &modules));
    let singles: Vec<_> = images.map(|image| Module(vec![image])).collect();
    modules.extend(singles);
    modules
}

fn object_section(file: &[u8]) -> Option<&[u8]> {
    let file = object::File::parse(file).ok()?;
    let section = OBJECT_SECTIONS
        .iter()
        .find_map(|name| file.section_by_name(name))?;
    section.data().ok().filter(|data| !data.is_empty())
}

/// Whether the text's first word, comments aside, is `.version`.
fn is_ptx(text: &[u8]) -> bool {
    let start = String::from_utf8_lossy(&text[..text.len().min(PTX_HEADER_BYTES)]);
    let mut rest = start.trim_start_matches('\u{feff}').trim_start();
    while let Some(end) = [("//", "\n"), ("/*", "*/")]
        .iter()
        .find_map(|(open, close)| Some(rest.strip_prefix(open)?.split_once(close)?.1))
    {
        rest = end.trim_start();
    }
    rest.starts_with(".version") && rest.contains(".target")
}

/// PTX that a program holds as C strings, apart from the fat binaries. What does not parse is
/// taken for a template that the program fills in.
fn ptx_strings<'a>(file: &'a [u8], fatbins: &[&[u8]], linked: &[Module]) -> Vec<&'a [u8]> {
    let mut taken: Vec<_> = (fatbins
        .iter()
        .chain(linked.iter().flat_map(|module| &module.0)))
    .map(|fatbin| fatbin.as_ptr_range())
    .collect();
    taken.sort_by_key(|range| range.start);
    let (mut found, mut rest) = (Vec::new(), file);
    while let Some(start) = memmem::find(rest, b".version ") {
        let text = &rest[start..];
        let (text, after) = text.split_at(memchr::memchr(0, text).unwrap_or(text.len()));
        let next = taken.partition_point(|range| range.end <= text.as_ptr());
        let is_taken = taken
            .get(next)
            .is_some_and(|range| range.contains(&text.as_ptr()));
        if !is_taken && is_ptx(text) && Source::from_bytes(text).is_ok() {
            found.push(text);
        }
        rest = after;
    }
    found
}
