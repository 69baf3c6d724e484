//! Where the DLL looks for AMD's libraries, and where it does not.

use std::fs;

use crate::machine::*;

const NO_DEVICE: &str = "version 13050, cuInit 100";

fn install(machine: &Machine, folder: &str, hip: &str, comgr: &str) {
    fs::copy(&WINE.hip, machine.folder(folder).join(hip)).unwrap();
    fs::copy(&WINE.comgr, machine.folder(folder).join(comgr)).unwrap();
}

#[test]
fn without_hip_the_dll_loads_and_says_where_it_looked() {
    let machine = Machine::without_hip();
    let program = machine.build_with_driver("load.c", "app/linked.exe", &[&"-DLINKED"]);
    // None of these may count: HIP 5, and whatever the current directory holds.
    install(
        &machine,
        "windows/system32",
        "amdhip64.dll",
        "amd_comgr.dll",
    );
    install(&machine, "here", "amdhip64_6.dll", "amd_comgr_2.dll");
    install(&machine, "here/bin", "amdhip64_7.dll", "amd_comgr_3.dll");
    let mut command = machine.command(program);
    command
        .current_dir(machine.folder("here"))
        .env("ROCM_PATH", r"C:\none");
    let outcome = command.env("HIP_PATH", ".").succeeds();
    assert_eq!(outcome.lines(), [NO_DEVICE]);
    assert_mentions(
        &outcome.log,
        &[
            "amdhip64_7.dll or amdhip64_6.dll",
            r"C:\none (ROCM_PATH)",
            ". (HIP_PATH, ignored",
            r"C:\windows\system32",
            "graphics driver",
        ],
    );
    let setup = machine.redshim(&["setup"]).outcome();
    assert_eq!(setup.status.code(), Some(1));
    assert_mentions(&setup.log, &["graphics driver"]);
}

#[test]
fn each_installation_outranks_those_before_it() {
    let machine = Machine::without_hip();
    let program = machine.build_with_driver("load.c", "app/linked.exe", &[&"-DLINKED"]);
    for (folder, hip) in [
        ("Program Files/AMD/ROCm/6.4/bin", "amdhip64_6.dll"),
        ("Program Files/AMD/ROCm/6.10/bin", "amdhip64_6.dll"),
        ("windows/system32", "amdhip64_6.dll"),
        ("windows/system32", "amdhip64_7.dll"),
        ("HIP SDK/bin", "amdhip64_6.dll"),
        ("chosen", "amdhip64_7.dll"),
    ] {
        install(&machine, folder, hip, "amd_comgr_2.dll");
        let outcome = machine
            .command(&program)
            .env("HIP_PATH", r"C:\HIP SDK\")
            .envs((folder == "chosen").then_some(("REDSHIM_ROCM", "C:/chosen")))
            .env("REDSHIM_LOG", "info")
            .succeeds();
        assert_eq!(outcome.lines(), [OURS], "{}", outcome.log);
        assert_mentions(
            &outcome.log,
            &[&format!("C:/{folder}/{hip}").replace('/', "\\")],
        );
    }
}

#[test]
fn each_spelling_of_comgr_is_found_and_hips_own_comes_first() {
    let machine = Machine::without_hip();
    fs::copy(&WINE.hip, machine.0.system32().join("amdhip64_6.dll")).unwrap();
    let (ptx, code) = (
        in_repository("examples/julia.ptx"),
        machine.folder("out").join("julia.co"),
    );
    let compile = || {
        let mut command = machine.redshim(&["compile", "--arch", "gfx1100", "--output"]);
        command.args([&code, &ptx]).outcome()
    };
    // Each is a file that cannot be loaded, so that the complaint shows which was chosen.
    for name in ["amd_comgr32.dll", "amd_comgr0507.dll"] {
        fs::write(machine.0.system32().join(name), "").unwrap();
    }
    for (folder, name) in [
        ("Program Files/AMD/ROCm/6.2/bin", "amd_comgr0602.dll"),
        ("windows/system32", "amd_comgr.dll"),
        ("windows/system32", "amd_comgr_3.dll"),
        ("windows/system32", "amd_comgr0602.dll"),
        ("windows/system32", "amd_comgr0604.dll"),
        ("windows/system32", "amd_comgr_2.dll"),
    ] {
        fs::write(machine.folder(folder).join(name), "").unwrap();
        assert_mentions(
            &compile().log,
            &[&format!("C:/{folder}/{name}").replace('/', "\\")],
        );
    }
    fs::copy(&WINE.comgr, machine.0.system32().join("amd_comgr_2.dll")).unwrap();
    assert_eq!(compile().log, "");
    assert!(fs::read(&code).unwrap().starts_with(b"\x7fELF"));
}
