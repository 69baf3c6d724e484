//! The launcher's answers to "why doesn't it work?", and the driver's guards behind them.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::clients::toolchains::Nvcc;
use crate::support::*;

fn redshim(words: &str) -> Command {
    let mut command = command(LAUNCHER);
    command.args(words.split_whitespace());
    command
}

/// The findings of one status, as "check: detail (fix)".
fn findings(doctor: &mut Command, status: &str) -> Vec<String> {
    let outcome = doctor.arg("--json").outcome();
    let report: Value = serde_json::from_str(&outcome.out).unwrap();
    let all = report["findings"].as_array().unwrap();
    let is_well = all.iter().all(|finding| finding["status"] != "fault");
    assert_eq!(
        (&report["ok"], outcome.status.code()),
        (&is_well.into(), Some((!is_well).into()))
    );
    assert!(
        all.iter()
            .all(|finding| (finding["status"] == "ok") == finding["fix"].is_null())
    );
    let text = |finding: &Value| {
        let [check, detail, fix] =
            ["check", "detail", "fix"].map(|key| finding[key].as_str().unwrap_or_default());
        format!("{check}: {detail} ({fix})")
    };
    all.iter()
        .filter(|finding| finding["status"] == status)
        .map(text)
        .collect()
}

/// A library that answers `cuDriverGetVersion` with 1.
fn other_library(path: PathBuf) -> PathBuf {
    let source = path.with_extension("c");
    fs::write(
        &source,
        "int cuDriverGetVersion(int *version) { *version = 1; return 0; }",
    )
    .unwrap();
    let soname = format!("-Wl,-soname,{}", path.file_name().unwrap().display());
    command("cc")
        .args(["-shared", "-fPIC", &soname])
        .arg(&source)
        .arg("-o")
        .arg(&path)
        .succeeds();
    path
}

#[test]
fn setup_installs_a_hip_that_passes_the_self_test() {
    let home = new_folder();
    let in_new_home = |words| {
        let mut command = redshim(words);
        command
            .env("XDG_CACHE_HOME", home.path())
            .env_remove("REDSHIM_ROCM")
            .env_remove("ROCM_PATH")
            .env_remove("HIP_PATH");
        command.succeeds()
    };
    let hip = in_new_home("setup").log;
    let hip = hip.trim_end().rsplit_once("HIP is ").unwrap().1;
    let is_systems = ["/opt/", "/usr/"]
        .iter()
        .any(|place| hip.starts_with(place));
    assert!(is_systems || Path::new(hip).starts_with(&home), "{hip}");
    assert_mentions(&in_new_home("doctor --device sim").out, &[hip]);
    assert!(!in_new_home("setup").log.contains("installing"));
}

#[test]
fn doctor_describes_a_working_machine() {
    let good = findings(&mut redshim("doctor --device sim"), "ok").join("\n");
    assert_mentions(
        &good,
        &[
            "HIP: version ",
            "comgr: version ",
            "gfx1100",
            "cache: ",
            "self-test: ",
        ],
    );
    assert_mentions(
        &redshim("doctor --device sim").succeeds().out,
        &["ok      self-test"],
    );
}

#[test]
fn doctor_names_each_fault_of_the_machine_with_its_fix() {
    let folder = new_folder();
    let (folder, rocm) = (folder.path(), hip_sys::Rocm::find().unwrap());
    let doctor = |name, value: &Path, status| {
        findings(redshim("doctor --device sim").env(name, value), status).join("\n")
    };
    assert_mentions(
        &doctor("REDSHIM_ROCM", folder, "fault"),
        &["HIP: ", "not found", "redshim setup"],
    );

    fs::create_dir(folder.join("lib")).unwrap();
    fs::write(
        folder
            .join("lib")
            .join(rocm.hip_library().file_name().unwrap()),
        "damaged",
    )
    .unwrap();
    assert_mentions(
        &doctor("REDSHIM_ROCM", folder, "fault"),
        &["comgr: ", "is missing", "self-test: cannot load"],
    );

    let rival = other_library(folder.join("libcuda.so.1"));
    assert_mentions(
        &doctor("LD_LIBRARY_PATH", folder, "warning"),
        &[rival.to_str().unwrap(), "--audit"],
    );
    assert_mentions(
        &doctor("REDSHIM_CACHE", &rival, "warning"),
        &["cache: cannot write", "Set REDSHIM_CACHE"],
    );
}

#[test]
fn doctor_lists_the_stand_ins_in_use() {
    let doctor = |setting, status| {
        let mut doctor = redshim("doctor --device sim");
        findings(doctor.env("REDSHIM_LIBRARIES", setting), status).join("\n")
    };
    let all = "libraries: redshim's own cuBLAS, cuBLASLt, cuDNN, cuFFT, cuFile, NVML (";
    assert_mentions(&doctor("auto", "ok"), &[all]);
    assert_mentions(&doctor("nvml", "ok"), &["libraries: redshim's own NVML ("]);
    assert_mentions(&doctor("off", "ok"), &["libraries: none"]);
    assert_mentions(
        &doctor("nvlm", "fault"),
        &["libraries: REDSHIM_LIBRARIES names \"nvlm\""],
    );
}

#[test]
fn doctor_says_for_each_gpu_whether_it_has_rocblas() {
    // HIP's prefix, as links, so that files can be added. Doctor only looks for rocBLAS.
    let (folder, rocm) = (new_folder(), hip_sys::Rocm::find().unwrap());
    let inner = rocm.library_folder().strip_prefix(rocm.prefix()).unwrap();
    let libraries = folder.path().join(inner);
    fs::create_dir_all(libraries.join("rocblas/library")).unwrap();
    for entry in fs::read_dir(rocm.library_folder()).unwrap().flatten() {
        if !entry.file_name().to_string_lossy().contains("rocblas") {
            std::os::unix::fs::symlink(entry.path(), libraries.join(entry.file_name())).unwrap();
        }
    }
    let doctor = |(name, value), status| {
        let mut doctor = redshim("doctor --device sim");
        doctor.env("REDSHIM_ROCM", folder.path()).env(name, value);
        doctor.env_remove("ROCBLAS_TENSILE_LIBPATH");
        let mut findings = findings(&mut doctor, status);
        findings.retain(|finding| finding.starts_with("rocBLAS: "));
        findings.join("\n")
    };
    let (two_gpus, blas) = (("REDSHIM_SIM_GPUS", "2"), |value| ("REDSHIM_BLAS", value));
    assert_mentions(
        &doctor(two_gpus, "warning"),
        &["rocBLAS: 0: ", "rocBLAS: 1: ", "built-in", "librocblas4"],
    );
    assert_eq!(doctor(("REDSHIM_LIBRARIES", "nvml"), "warning"), "");
    assert_mentions(&doctor(blas("builtin"), "ok"), &["built-in"]);
    assert_mentions(&doctor(blas("rocblas"), "fault"), &["has no rocBLAS"]);
    assert_mentions(&doctor(blas("fast"), "fault"), &["\"fast\""]);

    for name in ["librocblas.so.4", "librocblas.so.5"] {
        fs::write(libraries.join(name), "").unwrap();
    }
    assert_mentions(&doctor(two_gpus, "warning"), &["no kernels for gfx1100"]);
    let kernels = libraries.join("rocblas/library/TensileLibrary_lazy_gfx1100.dat");
    fs::write(kernels, "").unwrap();
    assert_eq!(doctor(two_gpus, "ok").matches("/librocblas.so.").count(), 2);
}

#[test]
fn doctor_names_the_packages_for_transforms_and_convolutions() {
    let lacking = findings(
        with_hip_alone(&mut redshim("doctor --device sim")),
        "warning",
    );
    assert_mentions(
        &lacking.join("\n"),
        &["rocFFT: ", "librocfft0", "MIOpen: ", "libmiopen1"],
    );
    let found = findings(with_maths(&mut redshim("doctor --device sim")), "ok");
    assert_mentions(&found.join("\n"), &["/librocfft.so.", "/libMIOpen.so."]);
}

#[test]
fn doctor_sends_a_pytorch_without_ptx_to_the_build_that_has_it() {
    let (nvcc, folder) = (Nvcc::new("13.0"), new_folder());
    let library = |code| {
        let options = format!("-shared -Xcompiler=-fPIC -gencode arch=compute_86,code={code}");
        nvcc.build(
            &["smallest.cu".as_ref()],
            &options,
            &folder.path().join("libtorch_cuda.so"),
        )
    };
    let faults = findings(redshim("doctor").arg(library("sm_86")), "fault");
    assert_mentions(&faults.join("\n"), &["PyPI's", "conda-forge's"]);
    let out = redshim("doctor").arg(library("compute_86")).succeeds().out;
    assert_mentions(&out, &["a build of PyTorch that holds PTX"]);
}

#[test]
fn doctor_does_not_judge_a_library_that_a_stand_in_replaces() {
    let (folder, nvidias) = (new_folder(), xtask::nvidia_libraries().unwrap().join("lib"));
    let (source, program) = (folder.path().join("user.c"), folder.path().join("user"));
    let text = "int cuInit(int), cuFileDriverOpen(void);\n\
        int main(void) { return cuInit(0) + cuFileDriverOpen(); }";
    fs::write(&source, text).unwrap();
    let nvml = other_library(folder.path().join("libnvidia-ml.so.1"));
    let linking = format!(
        "-Wl,--no-as-needed,-rpath,{0},-L{0},-l:libcublas.so.13,-l:libcublasLt.so.13,-l:libcufile.so.0,{1}",
        nvidias.display(),
        nvml.display()
    );
    TOOLKIT.build(&source, &program, &[&linking]).unwrap();

    let out = redshim("doctor").arg(&program).succeeds().out;
    for title in ["cuBLAS", "cuBLASLt", "cuFile", "NVML"] {
        assert_mentions(&out, &[&format!("gets redshim's own {title}\n")]);
    }
    assert!(!out.contains(nvidias.to_str().unwrap()), "{out}");
    let mut without = redshim("doctor");
    without.arg(&program).env("REDSHIM_LIBRARIES", "cufile");
    assert_mentions(
        &findings(&mut without, "fault").join("\n"),
        &["without PTX", "Add cublas to REDSHIM_LIBRARIES"],
    );
}

#[test]
fn doctor_names_the_line_where_threads_wait_through_recursion() {
    let folder = new_folder();
    let file = folder.path().join("deep.ptx");
    let kernel = |name, axis| {
        format!(
            ".entry {name}() {{ .reg .b32 t; .reg .pred p; mov.u32 t, %tid.{axis}; \
             setp.eq.u32 p, t, 0; @p call deep, (t); @!p call deep, (t); }}\n"
        )
    };
    let start = ".version 8.0\n.target sm_80\n.func deep(.reg .b32 n) { .reg .pred p; \
        bar.warp.sync -1; setp.eq.u32 p, 1, 0; @p call deep, (n); }\n";
    let text = [start, &kernel("by_lane", "x"), &kernel("by_row", "y")].concat();
    fs::write(&file, text).unwrap();
    let said = |status| findings(redshim("doctor").arg(&file), status).join("\n");
    assert_mentions(
        &said("fault"),
        &["by_lane", "line 4, ", "through recursion"],
    );
    assert_mentions(&said("warning"), &["by_row", "multiple of 32", "line 5, "]);
}

#[test]
fn doctor_lists_what_a_program_cannot_do_without_running_it() {
    let (nvcc, folder) = (Nvcc::new("13.0"), new_folder());
    let object = nvcc.build_one("unsupported.cu", "-arch=sm_90 -c", folder.path());
    let cudnn = other_library(folder.path().join("libcudnn.so.8"));
    for runtime in ["static", "shared"] {
        let options = format!(
            "-arch=sm_90 -lcuda -cudart {runtime} -Xlinker=--no-as-needed,{}",
            cudnn.display()
        );
        let program = nvcc.build(&[&object], &options, &folder.path().join("my program"));
        let faults = findings(redshim("doctor").arg(&program), "fault");
        let causes = [
            "needs_clusters",
            "cuGraphicsUnregisterResource",
            "cudaGraphicsUnmapResources",
            "cuDNN's",
        ];
        assert_eq!(faults.len(), causes.len(), "{faults:#?}");
        assert_mentions(&faults.join("\n"), &causes);
        let out = redshim("doctor").arg(&program).outcome().out;
        assert!(
            out.contains("PTX for sm_90, with 1 kernel ") && !out.contains("it ran"),
            "{out}"
        );
    }
    let with_text = redshim("doctor")
        .arg(program("tests/programs/scenario.c"))
        .succeeds();
    assert_mentions(
        &with_text.out,
        &["holds PTX for sm_70", "no CUDA function that redshim lacks"],
    );
    assert_mentions(
        &redshim("doctor sh").succeeds().out,
        &["holds no PTX", "--trace"],
    );
    for unreadable in ["no-such-program", "/dev/zero"] {
        let outcome = redshim("doctor").arg(unreadable).outcome();
        assert_eq!(outcome.status.code(), Some(1));
        assert_mentions(&outcome.log, &["cannot read", unreadable]);
    }
}

#[test]
fn precompile_leaves_a_run_nothing_to_compile() {
    let (nvcc, folder) = (Nvcc::new("13.0"), new_folder());
    let (programs, cache) = (
        folder.path().join("my programs"),
        folder.path().join("cache"),
    );
    fs::create_dir(&programs).unwrap();
    let sources = ["caller.cu", "callee.cu"].map(Path::new);
    let linked = nvcc.build(&sources, "-rdc=true", &programs.join("linked"));
    let with_text = programs.join("scenario");
    fs::copy(program("tests/programs/scenario.c"), &with_text).unwrap();
    fs::write(programs.join("notes.txt"), "no kernels here").unwrap();
    let with_cache = |mut command: Command| command.env("REDSHIM_CACHE", &cache).succeeds().out;

    let mut precompile = redshim("precompile --device sim --jobs 2");
    precompile.arg(&programs);
    assert_mentions(&with_cache(precompile), &["kernels ready for gfx1100"]);
    let filled = with_cache(redshim("cache"));
    assert!(!filled.contains(" 0 code objects"), "{filled}");
    let mut second = on_simulator(with_text);
    second.arg("one_kernel");
    assert_eq!(
        with_cache(on_simulator(&linked)) + &with_cache(second),
        "separate_objects: right\n42\n"
    );
    assert_eq!(with_cache(redshim("cache show")), filled);

    assert_mentions(
        &with_cache(redshim("cache clear")),
        &[cache.to_str().unwrap(), " 0 code objects"],
    );
    with_cache(on_simulator(&linked));
    // Its two kernels make calls, so each is compiled by itself.
    assert_mentions(&with_cache(redshim("cache")), &[" 2 code objects,"]);
}

#[test]
fn precompile_goes_on_past_a_fault_and_then_fails() {
    let folder = new_folder();
    fs::copy(
        in_repository("examples/julia.ptx"),
        folder.path().join("good.ptx"),
    )
    .unwrap();
    fs::write(
        folder.path().join("bad.ptx"),
        ".version 7.0\n.target sm_70\n.entry k() { frobnicate; }",
    )
    .unwrap();
    fs::write(folder.path().join("wide.ptx"), b"\xff\xfe.\0v\0").unwrap();
    let outcome = redshim("precompile --arch gfx1030 --arch gfx1100 . absent")
        .current_dir(&folder)
        .outcome();
    assert_eq!(outcome.status.code(), Some(1));
    assert_mentions(&outcome.out, &["1 kernel ready for gfx1030, gfx1100"]);
    assert_mentions(
        &outcome.log,
        &["bad.ptx", "frobnicate", "UTF-16", "absent", "3 failures"],
    );
}

#[test]
fn the_trace_is_whole_and_decoded_despite_threads_a_fork_and_a_crash() {
    let folder = new_folder();
    let mut traced = redshim("run --device sim --trace");
    traced
        .arg("my trace.json")
        .arg(program("tests/programs/busy_tracing.c"))
        .current_dir(&folder);
    let outcome = traced.outcome();
    assert_eq!(
        outcome.status.signal(),
        Some(libc::SIGKILL),
        "{}",
        outcome.log
    );
    let trace: Value =
        serde_json::from_slice(&fs::read(folder.path().join("my trace.json")).unwrap()).unwrap();
    let events = trace["traceEvents"].as_array().unwrap();
    let named = |name: &'static str| events.iter().filter(move |event| event["name"] == name);
    for event in events {
        assert!(
            event["name"].is_string() && event["args"].is_object(),
            "{event}"
        );
        assert!(
            ["ts", "pid", "tid"].iter().all(|key| event[key].is_u64()),
            "{event}"
        );
        let is_call =
            event["ph"] == "X" && event["dur"].is_number() && event["args"]["result"].is_string();
        assert!(is_call || event["ph"] == "M", "{event}");
    }
    assert_eq!(
        (
            named("process_name").count(),
            named("cuDriverGetVersion").count()
        ),
        (2, 400)
    );
    let threads: BTreeSet<_> = named("cuDriverGetVersion")
        .map(|event| event["tid"].as_u64())
        .collect();
    assert_eq!(threads.len(), 4);

    let arguments = |name| named(name).next().unwrap()["args"].to_string();
    assert_mentions(
        &arguments("cuDeviceGetAttribute"),
        &["CU_DEVICE_ATTRIBUTE_WARP_SIZE", "=> 32"],
    );
    assert_mentions(
        &arguments("cuMemAlloc_v2"),
        &[&format!("=> {}", outcome.out), r#""bytes":4"#],
    );
    assert_mentions(&arguments("cuLaunchKernel"), &[" store\"", "CUDA_SUCCESS"]);
    assert_mentions(
        &arguments("cuMemcpy2D_v2"),
        &["srcMemoryType: CU_MEMORYTYPE_DEVICE", "WidthInBytes: 4"],
    );
    let failure = &named("cuModuleLoad").next().unwrap()["args"];
    assert_eq!(failure["path"], "a \"b\"\\\n\u{fffd}");
    assert_eq!(failure["result"], "CUDA_ERROR_FILE_NOT_FOUND");
    assert!(failure["cause"].is_string() && !failure["module"].to_string().contains("=>"));
}

#[test]
fn a_trace_with_no_calls_is_valid_and_one_with_no_place_is_refused() {
    let folder = new_folder();
    let file = folder.path().join("trace.json");
    redshim("run --device sim --trace")
        .arg(&file)
        .arg("true")
        .succeeds();
    let trace: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    assert_eq!(trace["traceEvents"], Value::Array(Vec::new()));
    let refused = redshim("run --trace")
        .arg(file.join("below"))
        .arg("true")
        .outcome();
    assert_eq!(refused.status.code(), Some(125));

    fs::write(&file, "someone's notes").unwrap();
    let outcome = scenario("one_kernel")
        .env("REDSHIM_TRACE", &file)
        .succeeds();
    assert_eq!(outcome.log.matches("cannot write the trace").count(), 1);
    assert_eq!(fs::read_to_string(&file).unwrap(), "someone's notes");
}

#[test]
fn audit_beats_a_full_path_and_an_rpath() {
    let (folder, temporary) = (new_folder(), tempfile::tempdir().unwrap());
    let rival = other_library(folder.path().join("libcuda.so"));
    let (opener, rpath) = (
        folder.path().join("opener"),
        "-Wl,--disable-new-dtags,-rpath,$ORIGIN",
    );
    TOOLKIT
        .build(
            &in_repository("tests/programs/by_path.c"),
            &opener,
            &[rpath],
        )
        .unwrap();
    // The libraries are unpacked to a path with a space.
    let run = |options: &str| {
        let mut run = redshim(&format!("run --device sim {options}"));
        run.env("XDG_CACHE_HOME", folder.path().join("my cache"))
            .env("TMPDIR", temporary.path());
        run.env("REDSHIM_ROCM", hip_sys::Rocm::find().unwrap().prefix());
        run
    };
    for name in [&rival, Path::new("libcuda.so")] {
        assert_eq!(run("").arg(&opener).arg(name).succeeds().out, "1");
        assert_eq!(
            run("--audit").arg(&opener).arg(name).succeeds().out,
            "13050"
        );
    }
    let kernel = run("--audit")
        .arg(program("tests/programs/scenario.c"))
        .arg("one_kernel")
        .succeeds();
    assert_eq!((&*kernel.out, &*kernel.log), ("42\n", ""));
}

#[test]
fn the_driver_loads_with_every_symbol_bound() {
    let folder = new_folder();
    redshim("unpack").arg(folder.path()).succeeds();
    let opener = folder.path().join("opener");
    command("cc")
        .arg(in_repository("tests/programs/by_path.c"))
        .args(["-ldl", "-o"])
        .arg(&opener)
        .succeeds();
    assert_eq!(
        command(opener)
            .arg(folder.path().join("libcuda.so.1"))
            .succeeds()
            .out,
        "13050"
    );
}

#[test]
fn switches_are_set_unless_the_user_has_set_them() {
    let names = [
        "CUPY_COMPILE_WITH_PTX",
        "CUPY_ACCELERATORS",
        "REDSHIM_LINE_INFO",
    ];
    let show = |value: Option<&str>| {
        let mut show = on_simulator("printenv");
        for name in names {
            match value {
                Some(value) => show.env(name, value),
                None => show.env_remove(name),
            };
        }
        show.args(names).arg("LD_PRELOAD").succeeds().out
    };
    let (ours, theirs) = (show(None), show(Some("0")));
    assert!(
        ours.starts_with("1\n\n1\n") && ours.contains("hooks"),
        "{ours}"
    );
    assert!(
        theirs.starts_with("0\n0\n0\n") && !theirs.contains("hooks"),
        "{theirs}"
    );
    assert!(show(Some("")).starts_with("\n\n\n"));
}

#[test]
fn help_completions_and_usage_errors_follow_convention() {
    let commands = [
        "run",
        "doctor",
        "smi",
        "setup",
        "precompile",
        "cache",
        "compile",
        "completions",
    ];
    assert_mentions(&redshim("--help").succeeds().out, &commands);
    assert_mentions(
        &redshim("--version").succeeds().out,
        &[env!("CARGO_PKG_VERSION")],
    );
    for name in commands {
        assert_mentions(
            &redshim(name).arg("--help").succeeds().out,
            &[&format!("Usage: redshim {name}")],
        );
    }
    for wrong in [
        "",
        "frobnicate",
        "run",
        "run --device tpu true",
        "precompile -j 0 x",
        "completions dos",
    ] {
        let outcome = redshim(wrong).outcome();
        assert_eq!(
            (outcome.status.code(), &*outcome.out),
            (Some(2), ""),
            "{wrong}"
        );
    }
    for shell in ["zsh", "fish", "powershell"] {
        assert_mentions(&redshim("completions").arg(shell).succeeds().out, &commands);
    }
    let script = r#"eval "$("$0" completions bash)"; COMP_WORDS=(redshim run --tr) COMP_CWORD=2
        _redshim redshim --tr run; echo "${COMPREPLY[@]}""#;
    assert_eq!(
        command("bash")
            .args(["-c", script, LAUNCHER])
            .succeeds()
            .out,
        "--trace\n"
    );
}

#[test]
fn an_unknown_table_or_slot_is_refused_by_its_id() {
    let log = on_simulator(program("tests/programs/private_tables.c"))
        .succeeds()
        .log;
    let core = "of the private table 6bd5fb6c5bf4e74a8987d93912fd9df9";
    assert_mentions(
        &log,
        &[
            "30313233343536373839616263646566",
            &format!("slot 4 {core}"),
            &format!("slot 13 {core}"),
        ],
    );
    assert_eq!(log.lines().count(), 3, "{log}");
}

#[test]
fn libraries_the_linker_and_lying_images() {
    let folder = new_folder();
    on_simulator(program("tests/programs/libraries.c"))
        .arg(folder.path().join("linked.cubin"))
        .succeeds();
}
