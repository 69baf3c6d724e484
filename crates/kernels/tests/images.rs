//! Fat binaries and cubins, well-formed and not. nvcc's own are tested with the whole driver.

#![allow(clippy::unwrap_used, reason = "this is how a test fails")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use kernels::{ErrorKind, Image, Source, fatbins_in};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

const PTX: u16 = 1;
const CUBIN: u16 = 2;
const LZ4: u64 = 0x2000;
const ZSTD: u64 = 0x8000;
const SPECIFIC: u64 = 0x10_0000;
/// Where the first entry's expanded size is.
const CLAIM: usize = 16 + 56;

thread_local!(static LARGEST_ALLOCATION: Cell<usize> = const { Cell::new(0) });

struct Watching;

// SAFETY: it is the system's allocator.
unsafe impl GlobalAlloc for Watching {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LARGEST_ALLOCATION.set(LARGEST_ALLOCATION.get().max(layout.size()));
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Watching = Watching;

/// A module whose one kernel has this name.
fn ptx(name: &str) -> Vec<u8> {
    format!(
        ".version 7.0\n.target sm_70\n.address_size 64\n.visible .entry {name}() {{ ret; }}\n\0"
    )
    .into()
}

fn cubin(names: &[&str]) -> Vec<u8> {
    let (files, mut image): (Vec<_>, _) = (
        names.iter().map(|name| ptx(name)).collect(),
        Image::default(),
    );
    files
        .iter()
        .for_each(|file| image.append(Image::read(file).unwrap()).unwrap());
    image.to_cubin()
}

fn entry(kind: u16, target: u32, flags: u64, contents: &[u8]) -> Vec<u8> {
    let payload = match flags & (LZ4 | ZSTD) {
        LZ4 => lz4_flex::block::compress(contents),
        ZSTD => compress_to_vec(contents, CompressionLevel::Fastest),
        _ => contents.into(),
    };
    let padded = payload.len().next_multiple_of(8);
    let mut bytes = vec![0; 80 + padded];
    for (offset, field) in [
        (0, &kind.to_le_bytes()[..]),
        (4, &80_u32.to_le_bytes()),
        (8, &padded.to_le_bytes()),
        (16, &(payload.len() as u32).to_le_bytes()),
        (28, &target.to_le_bytes()),
        (40, &flags.to_le_bytes()),
        (56, &contents.len().to_le_bytes()),
        (80, &payload),
    ] {
        bytes[offset..][..field.len()].copy_from_slice(field);
    }
    bytes
}

fn fatbin(entries: &[Vec<u8>]) -> Vec<u8> {
    let entries = entries.concat();
    [
        &b"\x50\xed\x55\xba\x01\0\x10\0"[..],
        &entries.len().to_le_bytes(),
        &entries,
    ]
    .concat()
}

fn kernels_of(image: &[u8]) -> Result<String, ErrorKind> {
    let source = Source::from_bytes(image).map_err(|error| error.kind())?;
    let names: Vec<_> = source
        .interface()
        .kernels
        .iter()
        .map(|kernel| &*kernel.name)
        .collect();
    Ok(names.join(" "))
}

fn samples() -> Vec<Vec<u8>> {
    let forms = [(PTX, ptx("k")), (CUBIN, cubin(&["k"]))];
    let packed = |(kind, contents): &(u16, Vec<u8>)| {
        [0, LZ4, ZSTD].map(|flags| fatbin(&[entry(*kind, 70, flags, contents)]))
    };
    forms
        .iter()
        .flat_map(packed)
        .chain([cubin(&["k"])])
        .collect()
}

#[test]
fn the_newest_ptx_that_the_device_has_wins_and_else_the_oldest() {
    let best_first = [(86, 0), (80, 0), (52, 0), (89, 0), (120, 0), (90, SPECIFIC)];
    for start in 0..best_first.len() {
        let named = |&(target, flags)| entry(PTX, target, flags, &ptx(&format!("k{target}")));
        let mut entries: Vec<_> = best_first[start..].iter().map(named).collect();
        entries.extend([
            entry(CUBIN, 86, 0, &cubin(&["other"])),
            entry(8, 86, 0, b"unknown"),
        ]);
        for _ in 0..entries.len() {
            entries.rotate_left(1);
            assert_eq!(
                kernels_of(&fatbin(&entries)),
                Ok(format!("k{}", best_first[start].0))
            );
        }
    }
}

#[test]
fn a_cubins_files_are_linked() {
    assert_eq!(kernels_of(&cubin(&["a", "b", "c"])).unwrap(), "a b c");
}

#[test]
fn machine_code_alone_is_no_binary_for_this_gpu() {
    let image = fatbin(&[
        entry(CUBIN, 90, ZSTD, &cubin(&[])),
        entry(CUBIN, 75, 0, b"code"),
    ]);
    let error = Image::read(&image).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NoBinaryForGpu);
    assert!(error.to_string().contains("(sm_75, sm_90)"), "{error}");
    assert_eq!(kernels_of(&cubin(&[])), Err(ErrorKind::NoBinaryForGpu));
}

#[test]
fn every_form_is_read_and_every_cut_of_it_is_refused() {
    for image in samples() {
        assert_eq!(kernels_of(&image).unwrap(), "k");
        for cut in 0..image.len() {
            assert_eq!(
                kernels_of(&image[..cut]),
                Err(ErrorKind::InvalidImage),
                "{cut}"
            );
        }
    }
}

#[test]
fn text_that_shrinks_very_well_is_read() {
    let text = [&b"\n".repeat(1 << 20)[..], &ptx("k")].concat();
    for flags in [LZ4, ZSTD] {
        assert_eq!(
            kernels_of(&fatbin(&[entry(PTX, 70, flags, &text)])).unwrap(),
            "k"
        );
    }
}

#[test]
fn a_false_size_is_refused_with_little_memory() {
    let size = ptx("k").len() as u64;
    for flags in [LZ4, ZSTD] {
        for claim in [0, size - 1, size + 1, 500 << 20, 1 << 40, u64::MAX] {
            let mut image = fatbin(&[entry(PTX, 70, flags, &ptx("k"))]);
            image[CLAIM..][..8].copy_from_slice(&claim.to_le_bytes());
            LARGEST_ALLOCATION.set(0);
            assert_eq!(kernels_of(&image), Err(ErrorKind::InvalidImage), "{claim}");
            assert!(LARGEST_ALLOCATION.get() < 1 << 20, "{claim}");
        }
    }
}

#[test]
fn fat_binaries_are_found_among_other_bytes() {
    let [first, second] = ["a", "b"].map(|name| fatbin(&[entry(PTX, 70, LZ4, &ptx(name))]));
    let file = [
        &first[..9],
        &first,
        b"padding",
        &first[..4],
        &second,
        &second[..40],
    ]
    .concat();
    assert_eq!(fatbins_in(&file), [&first, &second]);
}

#[test]
fn damage_at_random_costs_neither_a_panic_nor_much_memory() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut below = |limit| random.usize(..limit);
    let (samples, mut refused) = (samples(), 0);
    LARGEST_ALLOCATION.set(0);
    for _ in 0..50_000 {
        let mut image = samples[below(samples.len())].clone();
        for _ in 0..=below(3) {
            let (start, byte) = (
                below(image.len()),
                [0, 1, 0x7f, 0xff, below(256) as u8][below(5)],
            );
            image[start..]
                .iter_mut()
                .take(1 << below(4))
                .for_each(|place| *place = byte);
        }
        refused += usize::from(Image::read(&image).is_err());
        assert!(fatbins_in(&image).len() <= 1);
    }
    assert!((10_000..45_000).contains(&refused), "{refused}");
    assert!(LARGEST_ALLOCATION.get() < 4 << 20);
}
