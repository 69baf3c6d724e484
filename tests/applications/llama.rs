//! conda-forge's llama.cpp with SmolLM2-135M, beside its own results on the CPU.

use std::fs;
use std::io::{Read, Write};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::Duration;

use crate::support::*;

const FORMATS: [&str; 4] = ["f16", "bf16", "q8_0", "q4_k_m"];

/// llama.cpp multiplies up to 16 tokens by its own kernels, and more by cuBLAS if the model has 16 bits.
const SHORT: &str = "The capital of France is";
const MEDIUM: &str = "The capital of France is Paris, the capital of Spain is Madrid, the capital of Italy is \
    Rome, and the capital of Germany is";
static LONG: LazyLock<String> = LazyLock::new(|| {
    let days = [
        "Monday",
        "Tuesday",
        "Wednesday",
        "Thursday",
        "Friday",
        "Saturday",
        "Sunday",
    ];
    let sentences =
        (0..22).map(|day| format!("After {} comes {}. ", days[day % 7], days[(day + 1) % 7]));
    sentences.collect::<String>() + "After Tuesday comes"
});

static PROGRAMS: LazyLock<PathBuf> = LazyLock::new(|| xtask::llama::programs().unwrap());

fn model(format: &str) -> PathBuf {
    xtask::llama::model(format, LAUNCHER.as_ref()).unwrap()
}

fn completion(format: &str, prompt: &str, tokens: u32) -> Command {
    let mut command = on_simulator(PROGRAMS.join("llama-simple"));
    command
        .arg("-m")
        .arg(model(format))
        .args(["-n", &tokens.to_string(), "-ngl", "99", prompt]);
    command
}

fn on_cpu(format: &str, prompt: &str, tokens: u32) -> String {
    let text = completion(format, prompt, tokens)
        .env("CUDA_VISIBLE_DEVICES", "-1")
        .succeeds()
        .out;
    assert!(text.trim_end().len() > prompt.len(), "{text}");
    text
}

/// Gives the log, and the kernels that ran.
#[track_caller]
fn assert_as_on_cpu(
    format: &str,
    prompt: &str,
    tokens: u32,
    choose: impl Fn(&mut Command) -> &mut Command,
) -> (String, String) {
    let folder = new_folder();
    let (mut command, counts) = (
        completion(format, prompt, tokens),
        folder.path().join("counts"),
    );
    let outcome = choose(&mut command)
        .env("REDSHIM_SIM_STATS", &counts)
        .succeeds();
    assert_eq!(outcome.out, on_cpu(format, prompt, tokens), "{format}");
    assert_mentions(&outcome.log, &["offloaded 31/31 layers to GPU"]);
    assert!(!outcome.log.contains("redshim: "), "{}", outcome.log);
    (outcome.log, fs::read_to_string(counts).unwrap())
}

#[test]
fn sample_a_16_bit_model_needs_only_hip() {
    crate::python::on_conda(
        "llama.cpp",
        xtask::llama::PACKAGE,
        "SmolLM2-135M gives the CPU's tokens",
    )
    .works(|| {
        assert_mentions(
            &assert_as_on_cpu("f16", MEDIUM, 2, with_hip_alone).1,
            &["gemm_by_wmma"],
        );
    });
}

#[test]
fn each_format_with_hip_alone() {
    for format in FORMATS {
        assert_as_on_cpu(format, SHORT, 4, with_hip_alone);
        assert_as_on_cpu(format, &LONG, 4, with_hip_alone);
    }
}

#[test]
fn each_format_with_rocblas() {
    for format in FORMATS {
        assert_as_on_cpu(format, SHORT, 4, with_maths);
        let (_, kernels) = assert_as_on_cpu(format, &LONG, 4, with_maths);
        assert_eq!(
            kernels.contains("Cijk_"),
            format.ends_with("f16"),
            "{format}"
        );
    }
}

#[test]
fn each_format_split_over_two_gpus() {
    for format in FORMATS {
        let (log, _) = assert_as_on_cpu(format, MEDIUM, 3, |command| {
            with_maths(command).env("REDSHIM_SIM_GPUS", "2")
        });
        assert_mentions(
            &log,
            &["CUDA0 model buffer size", "CUDA1 model buffer size"],
        );
    }
}

#[test]
fn rdna2_and_rdna4_with_hip_alone() {
    for gpu in ["gfx1030", "gfx1201"] {
        for format in ["f16", "q4_k_m"] {
            assert_as_on_cpu(format, MEDIUM, 2, |command| {
                with_hip_alone(command).env("REDSHIM_SIM_ARCH", gpu)
            });
        }
    }
}

/// It tests the simulator, on code that we did not generate. Debian does not build it for RDNA4.
#[test]
fn debians_native_build_on_rdna2() {
    let programs = xtask::stack::Stack::native_llama().unwrap();
    let (folder, mut native) = natively(
        programs.join("llama-simple"),
        &[&programs, &programs.with_file_name("lib")],
    );
    let counts = folder.path().join("counts");
    native
        .arg("-m")
        .arg(model("q4_k_m"))
        .args(["-n", "2", "-ngl", "99", MEDIUM]);
    native
        .env("REDSHIM_SIM_ARCH", "gfx1030")
        .env("REDSHIM_SIM_STATS", &counts);
    assert_eq!(native.succeeds().out, on_cpu("q4_k_m", MEDIUM, 2));
    assert_mentions(&fs::read_to_string(counts).unwrap(), &["mul_mat_q"]);
}

#[test]
fn the_server_answers() {
    // A socket's path must be short.
    let folder = tempfile::tempdir().unwrap();
    let socket = folder.path().join("llama.sock");
    let mut server = on_simulator(PROGRAMS.join("llama-server"))
        .arg("-m")
        .arg(model("f16"))
        .args(["-ngl", "99", "-c", "512", "--host"])
        .arg(&socket)
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let body = serde_json::json!({"prompt": MEDIUM, "n_predict": 2, "temperature": 0}).to_string();
    let ask = || -> std::io::Result<String> {
        let (mut stream, mut answer) = (UnixStream::connect(&socket)?, String::new());
        write!(
            stream,
            "POST /completion HTTP/1.0\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        )?;
        stream.read_to_string(&mut answer).map(|_| answer)
    };
    let mut answer = String::new();
    // It refuses requests while it loads the model.
    while server.try_wait().unwrap().is_none() && (answer.is_empty() || answer.contains("503 ")) {
        std::thread::sleep(Duration::from_secs(1));
        answer = ask().unwrap_or_default();
    }
    server.kill().and_then(|()| server.wait()).unwrap();
    let text = on_cpu("f16", MEDIUM, 2).replace(MEDIUM, "");
    assert_mentions(
        &answer,
        &["200 OK", &format!(r#""content":"{}""#, text.trim_end())],
    );
}
