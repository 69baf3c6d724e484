//! Makes the library stand in for AMD's.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=versions.map");
    if env::var("CARGO_CFG_TARGET_OS").as_deref() != Ok("linux") {
        return;
    }
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libhsa-runtime64.so.1");
    // Our threads outlive any dlclose.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
    // HIP asks for symbol version ROCR_1, and the loader warns unless it is defined. Only lld,
    // which Rust uses on this target, takes a version script beside the compiler's own.
    let own_linker = env::var("CARGO_ENCODED_RUSTFLAGS").is_ok_and(|flags| flags.contains("link"));
    if env::var("TARGET").as_deref() == Ok("x86_64-unknown-linux-gnu") && !own_linker {
        let folder = env!("CARGO_MANIFEST_DIR");
        println!("cargo::rustc-cdylib-link-arg=-Wl,--version-script={folder}/versions.map");
    }
}
