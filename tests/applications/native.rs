//! Programs that are not written in Python.

use crate::page::{Row, from};
use crate::python::{assert_ok, nvrtc, on_conda, script_under, script_with_conda};
use crate::support::*;

#[test]
fn sample_ffmpegs_filters_give_nvidias_frames() {
    let checked = "Twelve CUDA filters, against the frames of an NVIDIA H200";
    on_conda("ffmpeg", xtask::FFMPEG, checked).works(|| {
        let ffmpeg = xtask::ffmpeg().unwrap();
        assert_ok(script_under("python3".into(), "ffmpeg_filters").arg(&ffmpeg));
        let report = command(LAUNCHER).arg("doctor").arg(ffmpeg).succeeds().out;
        assert_mentions(&report, &["scale_cuda", "NVDEC", "NVENC", "gets redshim"]);
    });
}

#[test]
fn gromacs_gives_the_cpus_energy() {
    let package = "gromacs=2026.3=nompi_cuda*";
    on_conda(
        "GROMACS",
        package,
        "Four steps of water, all on the GPU, give the CPU's energy. The simulator needs `REDSHIM_SIM_BOUNDS=loose`",
    )
    .works(|| {
        let mut command = script_with_conda("gromacs_water", &[package, "python"]);
        // The idle threads of one of rocFFT's kernels write outside their shared memory.
        assert_ok(with_maths(&mut command).env("REDSHIM_SIM_BOUNDS", "loose"));
    });
}

#[test]
fn hashcat_finds_passwords() {
    let folder = new_folder();
    let (root, unpack) = (
        folder.path(),
        r#"apt-get download hashcat hashcat-data libminizip1 && for file in *.deb; do dpkg -x $file .; done
        cp -r usr/bin/hashcat usr/lib/hashcat/modules usr/lib/*/lib*.so* . && cp -rn usr/share/hashcat/* . ; dpkg-deb -f hashcat_*.deb Version"#,
    );
    std::os::unix::fs::symlink(nvrtc().join("libnvrtc.so.13"), root.join("libnvrtc.so")).unwrap();
    let version = command("sh")
        .args(["-c", unpack])
        .current_dir(root)
        .succeeds()
        .out;
    let package = from(
        "Debian",
        &format!("hashcat={}", version.lines().last().unwrap()),
    );
    Row {
        application: "hashcat",
        package,
        checked: "It finds a password from its MD5 and SHA-256 hashes",
    }
    .works(|| {
        for (kind, hash) in [
            ("0", "900150983cd24fb0d6963f7d28e17f72"),
            (
                "1400",
                "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
            ),
        ] {
            let mut hashcat = on_simulator(root.join("hashcat"));
            hashcat.args([
                "--quiet", "--force", "-n1", "-u32", "-T32", "-O", "-a3", "-m", kind, hash, "a?l?l",
            ]);
            let outcome = hashcat
                .env(
                    "LD_LIBRARY_PATH",
                    std::env::join_paths([root, &nvrtc()]).unwrap(),
                )
                .succeeds();
            assert_mentions(&outcome.out, &[":abc"]);
        }
    });
}
