//! What a program will ask for as it runs, judged from the names in its text and from its profile.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;
use memchr::memmem;
use stand_ins::{Absent, StandIn};

use super::Finding;
use crate::probe::Driver;
use crate::{counted, os, profiles};

const NVML: &str = "libnvidia-ml.so.1";

/// It says each thing once, however many files show it.
#[derive(Default)]
pub struct Opened(BTreeSet<&'static str>);

impl Opened {
    /// Whether anything so far has shown how the program uses a GPU.
    pub fn is_any(&self) -> bool {
        !self.0.is_empty()
    }

    pub fn profile(&mut self, path: &Path) -> Vec<Finding> {
        let mut findings = Vec::new();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        for profile in profiles::all().filter(|it| it.owns(&name) && self.0.insert(it.title)) {
            let title = profile.title;
            let names: Vec<_> = profile
                .settings()
                .map(|(name, _)| name.trim_end_matches(['/', '+']))
                .collect();
            if !names.is_empty() {
                findings.push(Finding::ok(
                    "profile",
                    format!("{title}: `redshim run` sets {}", names.join(", ")),
                ));
            }
            findings.extend(
                profile
                    .remarks('+')
                    .map(|text| Finding::ok("profile", format!("{title}: {text}"))),
            );
            for (text, advice) in profile
                .remarks('!')
                .filter_map(|line| line.split_once(" | "))
            {
                findings.push(Finding::warning(
                    "profile",
                    format!("{title}: {text}"),
                    advice,
                ));
            }
        }
        findings
    }

    pub fn examine(
        &mut self,
        path: &Path,
        bytes: &[u8],
        driver: &Driver,
        chosen: &[&StandIn],
    ) -> Result<Vec<Finding>> {
        let (path, mut findings) = (path.display(), Vec::new());
        let has = |name: &str| memmem::find(bytes, name.as_bytes()).is_some();
        let mut is_news = |name| has(name) && self.0.insert(name);
        // NVIDIA's runtime names every function of the driver, and so tells nothing by that.
        if !has("cuGetExportTable") && is_news(os::DRIVER) {
            findings.push(Finding::ok(
                "libraries",
                format!("{path} opens the driver, and gets redshim"),
            ));
            for (reason, names) in unsupported(bytes, driver)? {
                let (count, first) = (counted(names.len(), "call"), names[0]);
                let detail = format!("{path} can make {count} such as {first}, but {reason}");
                findings.push(Finding::warning(
                    "calls",
                    detail,
                    "Avoid those parts of the program; the rest is unaffected.",
                ));
            }
        }
        if is_news("libnvrtc.so") {
            let detail =
                format!("{path} compiles kernels with NVRTC, which redshim has keep their PTX");
            findings.push(Finding::ok("kernels", detail));
        }
        if is_news(NVML) {
            findings.push(match chosen.iter().any(|it| it.name == "nvml") {
                true => Finding::ok(
                    "libraries",
                    format!("{path} opens {NVML}, and gets redshim's own NVML"),
                ),
                false => Finding::warning(
                    "libraries",
                    format!("{path} opens {NVML}, which is not replaced"),
                    &format!("Add nvml to {}, or unset that.", stand_ins::SETTING),
                ),
            });
        }
        for absent in Absent::files()
            .filter(|name| is_news(name))
            .filter_map(Absent::named)
        {
            findings.push(Finding::warning(
                "libraries",
                format!("{path} can use {absent}"),
                absent.advice,
            ));
        }
        Ok(findings)
    }
}

/// The driver's functions that the text names and redshim lacks, by the reason.
fn unsupported<'a>(bytes: &'a [u8], driver: &Driver) -> Result<BTreeMap<String, Vec<&'a str>>> {
    let starts = memmem::find_iter(bytes, b"\0cu").map(|start| &bytes[start + 1..]);
    let names = starts.filter_map(|rest| {
        std::ffi::CStr::from_bytes_until_nul(rest)
            .ok()?
            .to_str()
            .ok()
    });
    let mut lacking = BTreeMap::<_, Vec<_>>::new();
    for name in names.collect::<BTreeSet<_>>() {
        // A name without its version may be one for `cuGetProcAddress`.
        let newest = driver
            .support(&format!("{name}_v2"))?
            .or(driver.support(name)?);
        if let Some(support) = newest.filter(|it| it.is_absent) {
            lacking.entry(support.text).or_default().push(name);
        }
    }
    Ok(lacking)
}
