//! Lists the constants of the bindings' enums, so that a trace can show them by name.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src/generated.rs");
    let mut list = String::new();
    for item in fs::read_to_string("src/generated.rs")?.split("pub const ") {
        if let Some((name, kind, value)) = enum_constant(item) {
            writeln!(list, "{kind} {value} {name}")?;
        }
    }
    Ok(fs::write(
        Path::new(&env::var("OUT_DIR")?).join("constants.txt"),
        list,
    )?)
}

/// Reads `NAME: Type = Type(VALUE);`.
fn enum_constant(item: &str) -> Option<(&str, &str, i64)> {
    let (name, rest) = item.split_once(';')?.0.split_once(':')?;
    let (kind, value) = rest.split_once('=')?.1.split_once('(')?;
    let value = value.trim_matches(|c: char| c != '-' && !c.is_ascii_digit());
    Some((name, kind.trim(), value.parse().ok()?))
}
