//! What the driver promises beyond NVIDIA's recorded answers.

use std::os::unix::process::ExitStatusExt;

use crate::support::*;

fn run(name: &str) -> Outcome {
    on_simulator(program(&format!("tests/programs/{name}.c"))).succeeds()
}

#[test]
fn random_copies_agree_with_a_model() {
    run("random_copies");
}

#[test]
fn random_copies_agree_with_a_model_when_format_80_stays_packed() {
    on_simulator(program("tests/programs/random_copies.c"))
        .env("REDSHIM_PACKED_FORMATS", "gpu")
        .succeeds();
}

#[test]
fn asynchronous_conversion_is_refused_and_the_log_names_the_setting() {
    assert_mentions(
        &run("packed_refusal").log,
        &[
            "cuMemcpy2DAsync_v2: CUDA_ERROR_NOT_SUPPORTED",
            "REDSHIM_PACKED_FORMATS=gpu",
        ],
    );
}

#[test]
fn bad_input_gets_an_error_and_a_cause() {
    let causes = [
        "is no stream, or has been destroyed",
        "overflows the address space",
        "of an allocation of 4096",
    ];
    assert_mentions(&run("bad_input").log, &causes);
}

#[test]
fn every_export_survives_zero_arguments() {
    assert_eq!(run("zero_arguments").out, "");
}

#[test]
fn a_clean_run_logs_nothing() {
    let outcome = scenario("one_kernel").succeeds();
    assert_eq!((&*outcome.out, &*outcome.log), ("42\n", ""));
}

#[test]
fn each_refusal_is_logged_once_unless_more_or_less_is_asked_for() {
    for (level, times) in [("", 1), ("debug", 3), ("off", 0)] {
        let log = scenario("repeated_refusals")
            .env("REDSHIM_LOG", level)
            .succeeds()
            .log;
        assert_eq!(
            log.matches("cuGLInit: CUDA_ERROR_NOT_SUPPORTED").count(),
            times,
            "{log}"
        );
        assert_eq!(
            log.matches("is not in any live allocation").count(),
            times,
            "{log}"
        );
    }
}

#[test]
fn the_trace_shows_calls_with_their_arguments() {
    let log = scenario("one_kernel")
        .env("REDSHIM_LOG", "trace")
        .succeeds()
        .log;
    assert_mentions(
        &log,
        &[
            "cuInit(flags: 0) = CUDA_SUCCESS",
            "name: store) = CUDA_SUCCESS",
        ],
    );
}

#[test]
fn without_hip_the_library_loads_and_says_what_to_do() {
    let empty = new_folder();
    let outcome = scenario("init_only")
        .env("REDSHIM_ROCM", empty.path())
        .succeeds();
    assert_eq!(outcome.out, "100 100 3 13050\n");
    assert_mentions(
        &outcome.log,
        &[
            "libamdhip64.so.6",
            empty.path().to_str().unwrap(),
            "redshim setup",
        ],
    );
}

#[test]
fn a_damaged_hip_is_named() {
    let prefix = new_folder();
    std::fs::create_dir(prefix.path().join("lib")).unwrap();
    std::fs::write(prefix.path().join("lib/libamdhip64.so.6"), "not a library").unwrap();
    let outcome = scenario("init_only")
        .env("REDSHIM_ROCM", prefix.path())
        .succeeds();
    assert_eq!(outcome.out, "100 100 3 13050\n");
    assert_mentions(
        &outcome.log,
        &["cannot load", "lib/libamdhip64.so.6", "REDSHIM_ROCM"],
    );
}

#[test]
fn a_misspelt_setting_is_refused() {
    let outcome = scenario("init_only")
        .env("REDSHIM_PACKED_FORMATS", "gpus")
        .succeeds();
    assert_eq!(outcome.out, "1 1 3 13050\n");
    assert_mentions(&outcome.log, &["REDSHIM_PACKED_FORMATS", "cpu or gpu"]);
}

#[test]
fn a_kernel_that_leaves_its_memory_is_reported_with_its_name_and_the_address() {
    let outcome = with_hip_alone(&mut scenario("stray_store")).outcome();
    assert_eq!(
        outcome.status.signal(),
        Some(libc::SIGABRT),
        "{}",
        outcome.log
    );
    assert_mentions(&outcome.log, &["store", outcome.out.trim()]);
}

#[test]
fn under_hip_7_the_program_outlives_that() {
    let hip = xtask::stack::Stack::Hip7.prefix().unwrap();
    let outcome = scenario("stray_store_survived")
        .env("REDSHIM_ROCM", hip)
        .succeeds();
    assert_mentions(&outcome.log, &["CUDA_ERROR_ILLEGAL_ADDRESS"]);
}

#[test]
fn calls_after_the_drivers_exit_handler_are_told_so() {
    let outcome = scenario("exit_with_work_queued").succeeds();
    assert_eq!((&*outcome.out, &*outcome.log), ("4 4\n", ""));
}

#[test]
fn a_callback_that_waits_for_its_stream_is_refused() {
    assert_eq!(scenario("callback_that_waits").succeeds().out, "800\n");
}

#[test]
fn an_event_stays_usable_while_a_thread_waits_for_it() {
    scenario("shared_event").succeeds();
}

#[test]
fn a_stream_stays_usable_while_a_copy_waits_for_it() {
    scenario("shared_stream").succeeds();
}

#[test]
fn kernels_compile_in_a_daemon() {
    let cache = new_folder();
    assert_eq!(
        scenario("unusual_host")
            .env("REDSHIM_CACHE", cache.path())
            .succeeds()
            .out,
        "42\n"
    );
}

#[test]
fn kernels_compile_and_run_without_a_temporary_folder() {
    for missing in ["/no/such/folder", "no such folder", "/dev/null"] {
        let cache = new_folder();
        let outcome = scenario("one_kernel")
            .env("REDSHIM_CACHE", cache.path())
            .env("TMPDIR", missing)
            .succeeds();
        assert_eq!((&*outcome.out, &*outcome.log), ("42\n", ""));
    }
}

#[test]
fn the_examples_pass() {
    let folder = new_folder();
    let batching = on_simulator(program("examples/input_batching.c"))
        .arg(folder.path())
        .succeeds();
    assert_mentions(
        &batching.out,
        &["asynchronous copy: CUDA_ERROR_NOT_SUPPORTED", "PASSED"],
    );
    let julia = on_simulator(program("examples/julia.c"))
        .arg(in_repository("examples/julia.ptx"))
        .succeeds();
    assert_mentions(&julia.out, &["PASSED"]);
}

#[test]
fn the_simulators_handlers_finish_before_hip_is_taken_apart() {
    assert_eq!(test_program("late_handler.c").succeeds().out, "finished\n");
}

#[test]
fn exit_is_safe_when_another_thread_started_the_driver() {
    assert_eq!(scenario("started_by_another_thread").succeeds().out, "42\n");
}

#[test]
fn the_calls_after_cuda_13_0_follow_their_manual() {
    test_program("newer_calls.c").succeeds();
}
