//! `docs/compatibility.md`, in which each run of an application rewrites its own row.

use std::collections::BTreeMap;
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Mutex;

use crate::support::in_repository;

const RULE: &str = "| --- | --- | --- | --- |\n";

pub struct Row {
    pub application: &'static str,
    /// With its version and where it comes from.
    pub package: String,
    pub checked: &'static str,
}

pub fn from(source: &str, package: &str) -> String {
    format!("`{package}` from {source}")
}

impl Row {
    /// `run` panics if the application does not work.
    pub fn works(self, run: impl FnOnce()) {
        self.report(|| {
            run();
            "Works".into()
        });
    }

    /// `run` gives the result. If it panics, the row says why, and the test fails.
    pub fn report(self, run: impl FnOnce() -> String) {
        let outcome = catch_unwind(AssertUnwindSafe(run));
        self.write(&match &outcome {
            Ok(result) => result.clone(),
            Err(panic) => {
                let text = panic.downcast_ref::<String>().map_or("", String::as_str);
                let cause = text
                    .lines()
                    .find(|line| line.starts_with("redshim: "))
                    .or(text.lines().last());
                format!("**Fails:** {}", cause.unwrap_or_default().replace('|', "/"))
            }
        });
        outcome.map_err(resume_unwind).unwrap();
    }

    fn write(&self, result: &str) {
        static PAGE: Mutex<()> = Mutex::new(());
        let (_alone, path) = (PAGE.lock(), in_repository("docs/compatibility.md"));
        let page = fs::read_to_string(&path).unwrap();
        let (head, rows) = page.split_once(RULE).unwrap();
        let Self {
            application,
            package,
            checked,
        } = self;
        let new = format!("| {application} | {package} | {checked} | {result} |\n");
        let by_name = |row| (str::split(row, " | ").next().map(str::to_lowercase), row);
        let rows: BTreeMap<_, _> = rows
            .split_inclusive('\n')
            .chain([&*new])
            .map(by_name)
            .collect();
        fs::write(
            path,
            [head, RULE]
                .into_iter()
                .chain(rows.into_values())
                .collect::<String>(),
        )
        .unwrap();
    }
}
