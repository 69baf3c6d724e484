//! Cubins: ELF files of NVIDIA machine code. One built with line or debug information also holds
//! the text of each PTX file that went into it, with a NUL for each line break.

use std::borrow::Cow;

use object::elf::{self, FileHeader64, SectionHeader64};
use object::read::elf::{FileHeader, SectionHeader};
use object::{LittleEndian as LE, U16, U32, U64, pod};

use super::{invalid, no_ptx};
use crate::Error;

type Header = FileHeader64<LE>;
type Section = SectionHeader64<LE>;

pub const HEADER_BYTES: usize = size_of::<Header>();
/// Well within the sections that an ELF header can count.
pub const MAX_FILES: usize = 16384;

const EM_CUDA: u16 = 190;
/// The name of such a section, or its start.
const PTX_SECTION: &[u8] = b".nv_debug_ptx_txt";

pub fn header(bytes: &[u8]) -> Result<&Header, Error> {
    let header = Header::parse(bytes).ok();
    header
        .filter(|header| header.endian().is_ok() && header.e_machine(LE) == EM_CUDA)
        .ok_or_else(|| invalid("the image is an ELF file, but not a whole 64-bit CUDA one"))
}

fn damaged(cause: object::Error) -> Error {
    invalid(format!("the cubin is damaged: {cause}"))
}

/// How far a cubin reaches, judged from its first bytes. The header tells where the section table
/// ends, and that where the sections do, so ask again until the answer stops growing.
pub fn claimed_length(start: &[u8]) -> Result<usize, Error> {
    let header = header(start)?;
    let table_bytes = u64::from(header.e_shnum(LE)) * size_of::<Section>() as u64;
    let sections = header.section_headers(LE, start).unwrap_or_default();
    let ranges = sections.iter().filter_map(|section| section.file_range(LE));
    let ends = ranges
        .chain([(header.e_shoff(LE), table_bytes)])
        .map(|(offset, size)| offset.saturating_add(size));
    Ok(ends.max().unwrap_or(0) as usize)
}

/// The sections whose names start with `prefix`.
fn sections_named<'a>(cubin: &'a [u8], prefix: &[u8]) -> Result<Vec<&'a Section>, Error> {
    let header = header(cubin)?;
    let sections = header.section_headers(LE, cubin).map_err(damaged)?;
    let names = header.shstrndx(LE, cubin).ok();
    let names = names.and_then(|index| sections.get(index as usize));
    let names = names.map(|names| names.data(LE, cubin)).transpose();
    let names = names.map_err(damaged)?.unwrap_or_default();
    let is_wanted = |section: &&Section| {
        let name = names.get(section.sh_name(LE) as usize..);
        name.is_some_and(|name| name.starts_with(prefix))
    };
    Ok(sections.iter().filter(is_wanted).collect())
}

pub fn has_no_code(cubin: &[u8]) -> bool {
    sections_named(cubin, b".text").is_ok_and(|sections| sections.is_empty())
}

pub fn ptx_files(cubin: &[u8]) -> Result<Vec<Cow<'static, [u8]>>, Error> {
    let (mut files, mut room) = (Vec::new(), cubin.len());
    for section in sections_named(cubin, PTX_SECTION)? {
        let text = section.data(LE, cubin).map_err(damaged)?;
        room = (room
            .checked_sub(text.len())
            .filter(|_| files.len() < MAX_FILES))
        .ok_or_else(|| invalid("the cubin's PTX sections overlap, or are too many"))?;
        let lines = text
            .iter()
            .map(|&byte| if byte == 0 { b'\n' } else { byte });
        files.push(lines.collect());
    }
    if files.is_empty() {
        return Err(no_ptx(&[target(header(cubin)?)]));
    }
    Ok(files)
}

/// The number in `sm_86`. It moved up a byte in version 8 of the format.
fn target(header: &Header) -> u32 {
    let shift = if header.e_ident.abi_version < 8 { 0 } else { 8 };
    header.e_flags(LE) >> shift & 0xff
}

/// A cubin that consists of these PTX files.
pub fn holding(files: &[Cow<'_, [u8]>]) -> Vec<u8> {
    let mut names = b"\0.shstrtab\0".to_vec();
    let mut bytes = vec![0; HEADER_BYTES];
    let mut table = vec![0; size_of::<Section>()];
    let mut add = |name: usize, kind, contents: &[u8]| {
        table.extend(pod::bytes_of(&Section {
            sh_name: U32::new(LE, name as u32),
            sh_type: U32::new(LE, kind),
            sh_flags: U64::default(),
            sh_addr: U64::default(),
            sh_offset: U64::new(LE, bytes.len() as u64),
            sh_size: U64::new(LE, contents.len() as u64),
            sh_link: U32::default(),
            sh_info: U32::default(),
            sh_addralign: U64::new(LE, 1),
            sh_entsize: U64::default(),
        }));
        bytes.extend(contents);
    };
    for (index, file) in files.iter().enumerate() {
        add(names.len(), elf::SHT_PROGBITS, file);
        names.extend([PTX_SECTION, format!(".{index}\0").as_bytes()].concat());
    }
    add(1, elf::SHT_STRTAB, &names);
    bytes.resize(bytes.len().next_multiple_of(8), 0);
    let count = (table.len() / size_of::<Section>()) as u16;
    let header = Header {
        e_ident: elf::Ident {
            magic: elf::ELFMAG,
            class: elf::ELFCLASS64,
            data: elf::ELFDATA2LSB,
            version: elf::EV_CURRENT,
            os_abi: 0,
            abi_version: 0,
            padding: [0; 7],
        },
        e_type: U16::new(LE, elf::ET_EXEC),
        e_machine: U16::new(LE, EM_CUDA),
        e_version: U32::new(LE, elf::EV_CURRENT.into()),
        e_entry: U64::default(),
        e_phoff: U64::default(),
        e_shoff: U64::new(LE, bytes.len() as u64),
        e_flags: U32::default(),
        e_ehsize: U16::new(LE, HEADER_BYTES as u16),
        e_phentsize: U16::default(),
        e_phnum: U16::default(),
        e_shentsize: U16::new(LE, size_of::<Section>() as u16),
        e_shnum: U16::new(LE, count),
        e_shstrndx: U16::new(LE, count - 1),
    };
    bytes[..HEADER_BYTES].copy_from_slice(pod::bytes_of(&header));
    bytes.extend(table);
    bytes
}
