//! Links the library so that it can stand in for NVIDIA's.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let setting = |name| std::env::var(name).unwrap_or_default();
    if setting("CARGO_CFG_TARGET_OS") == "windows" {
        // MinGW can link a program against the DLL itself, and then imports by the name inside it.
        if setting("CARGO_CFG_TARGET_ENV") == "gnu" {
            let folder = setting("CARGO_MANIFEST_DIR");
            println!("cargo::rustc-cdylib-link-arg={folder}/nvcuda.def");
        }
        return;
    }
    for argument in [
        "-soname,libcuda.so.1",
        // Or cuGetProcAddress could hand out another library's function of the same name.
        "-Bsymbolic-functions",
        // Exit handlers and HIP's threads still point into the library after a dlclose.
        "-z,nodelete",
        // See `os::compile_child`.
        "--entry=redshim_compile_child",
    ] {
        println!("cargo::rustc-cdylib-link-arg=-Wl,{argument}");
    }
}
