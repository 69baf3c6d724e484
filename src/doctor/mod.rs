//! `redshim doctor`.

mod kernels;
mod machine;
mod opened;
mod program;
mod python;
mod replacements;
mod symbols;
mod watch;

use std::ffi::OsString;
use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::Serialize;

use crate::run::Device;
use crate::{counted, print};

#[derive(clap::Args)]
pub struct Options {
    /// Check this program, library, image or folder instead of the machine, without running it
    #[arg(value_hint = clap::ValueHint::AnyPath)]
    program: Option<PathBuf>,
    /// Print the findings as JSON, for a bug report
    #[arg(long)]
    json: bool,
    /// What to run the self-test or the program on
    #[arg(long, value_enum, default_value_t)]
    device: Device,
    /// Run this program, and say what failed first
    #[arg(last = true, conflicts_with = "program", value_name = "PROGRAM ARGS")]
    command: Vec<OsString>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Ok,
    Warning,
    Fault,
}

#[derive(Debug, Serialize)]
pub struct Finding {
    check: &'static str,
    pub status: Status,
    pub detail: String,
    pub fix: Option<String>,
}

impl Finding {
    pub fn ok(check: &'static str, detail: impl Into<String>) -> Self {
        Self {
            check,
            status: Status::Ok,
            detail: detail.into(),
            fix: None,
        }
    }

    pub fn warning(check: &'static str, detail: impl Into<String>, fix: &str) -> Self {
        Self {
            status: Status::Warning,
            fix: Some(fix.into()),
            ..Self::ok(check, detail)
        }
    }

    pub fn fault(check: &'static str, detail: impl Into<String>, fix: &str) -> Self {
        Self {
            status: Status::Fault,
            ..Self::warning(check, detail, fix)
        }
    }
}

#[derive(Serialize)]
struct Report {
    version: &'static str,
    system: String,
    ok: bool,
    findings: Vec<Finding>,
}

pub fn doctor(options: &Options) -> Result<()> {
    let findings = match &options.program {
        Some(program) => program::examine(program, options.device)?,
        None if !options.command.is_empty() => {
            watch::examine(&options.command, options.device, options.json)?
        }
        None => machine::examine(options.device),
    };
    let faults = findings
        .iter()
        .filter(|finding| finding.status == Status::Fault)
        .count();
    let report = Report {
        version: env!("CARGO_PKG_VERSION"),
        system: crate::os::system_name(),
        ok: faults == 0,
        findings,
    };
    if options.json {
        print(&(serde_json::to_string_pretty(&report)? + "\n"))?;
    } else {
        print(&report.text()?)?;
    }
    ensure!(report.ok, "found {}", counted(faults, "fault"));
    Ok(())
}

impl Report {
    fn text(&self) -> Result<String> {
        let mut text = format!("redshim {} on {}\n", self.version, self.system);
        for finding in &self.findings {
            let status = match finding.status {
                Status::Ok => "ok",
                Status::Warning => "warning",
                Status::Fault => "FAULT",
            };
            let mut label = format!("{status:8}{}", finding.check);
            let fix = finding.fix.iter().map(|fix| format!("Fix: {fix}"));
            for line in finding.detail.lines().map(String::from).chain(fix) {
                // Names come from the file under examination, and must not steer the terminal.
                let line = line.replace(|c: char| c.is_control() && c != '\t', "?");
                writeln!(text, "{:21}{line}", std::mem::take(&mut label))?;
            }
        }
        Ok(text)
    }
}
