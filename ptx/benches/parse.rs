//! How fast modules are parsed and validated, at two sizes: `cargo bench -p ptx`.

#![allow(clippy::print_stdout, reason = "the figures are its result")]

use std::error::Error;
use std::path::Path;
use std::time::{Duration, Instant};

const HEADER: &str = ".version 8.7\n.target sm_80\n.address_size 64\n";
const SIZES: [usize; 2] = [4_000_000, 40_000_000];
const RUNS: usize = 7;

/// The oracle's kernels in one text, with `#` after each name at module scope.
fn kernels() -> Result<String, Box<dyn Error>> {
    let mut all = String::new();
    for file in Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../tests/ptx/kernels")
        .read_dir()?
    {
        let path = file?.path();
        if path.extension().is_some_and(|it| it == "ptx") {
            let text = std::fs::read_to_string(&path)?;
            let (_, body) = text.split_once(".address_size 64").ok_or("no header")?;
            all += &body
                .replace(".entry ", ".entry k#")
                .replace("ROUND_CONSTANTS", "table#");
        }
    }
    Ok(all)
}

fn main() -> Result<(), Box<dyn Error>> {
    let kernels = kernels()?;
    for (shape, start, part, end) in [
        ("nvcc's kernels", "", &*kernels, ""),
        (
            "one long kernel",
            ".entry k() { .reg .b32 %r<9999999>; .reg .pred %p;",
            "L#:\n\tadd.s32 \t%r#, %r1, 4;\n\t@%p bra \tL#;\n",
            "}",
        ),
        (
            "small functions",
            "",
            ".func f#()\n{\n\tret;\n}\n.entry k#()\n{\n\tcall.uni f#;\n}\n",
            "",
        ),
        (
            "one long array",
            ".global .b8 table[] = {",
            "152, 47, 138, 66, ",
            "0};",
        ),
    ] {
        let mut speeds = Vec::new();
        for size in SIZES {
            let mut text = format!("{HEADER}{start}");
            for number in 0.. {
                if text.len() >= size {
                    break;
                }
                text += &part.replace('#', &number.to_string());
            }
            text += end;
            let mut best = Duration::MAX;
            for _ in 0..RUNS {
                let start = Instant::now();
                let _module = ptx::Module::parse(text.as_bytes())?;
                best = best.min(start.elapsed());
            }
            speeds.push(text.len() as f64 / 1e6 / best.as_secs_f64());
        }
        let ratio = speeds[0] / speeds[1];
        println!(
            "{shape}: {:.0} MB/s at 4 MB, {:.0} MB/s at 40 MB; time per byte x{ratio:.2}",
            speeds[0], speeds[1]
        );
    }
    Ok(())
}
