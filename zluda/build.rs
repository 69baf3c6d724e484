//! Links the library so that it can stand in for NVIDIA's.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_OS").as_deref() != Ok("linux") {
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
