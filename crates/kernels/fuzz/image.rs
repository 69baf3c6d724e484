//! Fuzzes the reader of fat binaries and cubins. `docs/programs.md` has the command.

#![no_main]

use kernels::{Image, fatbins_in, is_placeholder};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    is_placeholder(bytes);
    let _ = Image::read_objects(&fatbins_in(bytes));
    if let Ok(image) = Image::read(bytes) {
        assert!(Image::read(&image.to_cubin()).is_ok());
    }
});
