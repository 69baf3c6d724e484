//! conda-forge's CUDA build of llama.cpp, and SmolLM2-135M for it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{repository, run};

pub const PACKAGE: &str = "llama.cpp ==7880 cuda129*";
const MODEL: &str = "HuggingFaceTB/SmolLM2-135M-Instruct";

fn prefix(name: &str) -> Result<PathBuf> {
    let cache = hip_sys::user_cache_folder().context("there is no home folder")?;
    Ok(cache.join(name))
}

/// The folder of its programs, installed first if need be.
pub fn programs() -> Result<PathBuf> {
    let home = prefix("llama.cpp")?;
    setup::install(&home, &[PACKAGE])?;
    Ok(home.join("bin"))
}

/// The model in a format such as `f16` or `q4_k_m`, converted first if need be.
pub fn model(format: &str, launcher: &Path) -> Result<PathBuf> {
    let path = prefix(&format!("SmolLM2-135M-{format}.gguf"))?;
    if path.exists() {
        return Ok(path);
    }
    let partial = path.with_extension("partial");
    if format == "q4_k_m" {
        run(Command::new(launcher)
            .args(["run", "--device", "sim", "--"])
            .arg(programs()?.join("llama-quantize"))
            .args([&model("f16", launcher)?, &partial])
            .arg(format))?;
    } else {
        let (home, gguf) = (prefix("gguf-converter")?, prefix("gguf")?);
        let packages = [
            "python=3.13",
            "pytorch ==2.10.0 cpu*",
            "transformers=5.9",
            "sentencepiece",
            "pip",
        ];
        setup::install(&home, &packages)?;
        // conda-forge's is older than the script.
        setup::wheels(&home.join("bin/python"), &gguf, &["gguf==0.19.0"])?;
        run(Command::new(home.join("bin/python"))
            .arg(repository().join("tests/applications/scripts/convert_model.py"))
            .arg(MODEL)
            .arg(programs()?.join("convert_hf_to_gguf.py"))
            .arg(format)
            .arg(&partial)
            .env("PYTHONPATH", gguf))?;
    }
    fs::rename(partial, &path)?;
    Ok(path)
}
