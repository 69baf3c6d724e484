//! The DLL against the answers recorded from NVIDIA's driver, with Linux's known differences.

use crate::machine::*;

fn check(areas: &str, packed_formats: &str) {
    let machine = Machine::with_hip();
    let mut check = machine.0.linux_command(in_repository("tests/api/check"));
    check
        .args(["--only", areas, "--known"])
        .arg(in_repository("tests/api/known-differences.txt"))
        .arg("--windows")
        .arg(driver())
        .args(["--", "wine"])
        .arg(DIST.join("redshim.exe"))
        .args(["run", "--"])
        .env("CUDA_HOME", &TOOLKIT.home)
        .env("REDSHIM_PACKED_FORMATS", packed_formats)
        .env("REDSHIM_TEXTURES", "exact")
        .succeeds();
}

#[test]
fn memory_and_copies() {
    check("array,copy,copy2d,copy3d,memory,pinned", "cpu");
}

#[test]
fn contexts_streams_and_modules() {
    check(
        "context,device,event,exports,init,module,sticky,stream",
        "cpu",
    );
}

#[test]
fn areas_that_copy_to_format_80_asynchronously() {
    check("batch,format80,graph,pool", "gpu");
}

#[test]
fn the_examples_pass() {
    let machine = Machine::with_hip();
    let folder = machine.folder("examples");
    let run = |name: &str, argument: &dyn AsRef<std::ffi::OsStr>| {
        let (source, program) = (
            format!("../../examples/{name}.c"),
            format!("examples/{name}.exe"),
        );
        let program = machine.build_with_driver(&source, &program, &[]);
        machine.command(program).arg(argument).succeeds().out
    };
    assert_mentions(
        &run("input_batching", &folder),
        &[
            "every array equals its file",
            "came back bit for bit",
            "asynchronous copy: CUDA_ERROR_NOT_SUPPORTED; the array is unchanged",
        ],
    );
    let ptx = folder.join("Julia für alle.ptx");
    std::fs::copy(in_repository("examples/julia.ptx"), &ptx).unwrap();
    assert_mentions(&run("julia", &ptx), &["equal the CPU's"]);
}
