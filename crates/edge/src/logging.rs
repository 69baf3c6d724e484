//! The log: one line for each event, filtered by `REDSHIM_LOG`, on standard error or in the file
//! that `REDSHIM_LOG_FILE` names.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Write};
use std::panic::Location;
use std::path::Path;
use std::sync::LazyLock;

use log::{Level, LevelFilter};
use parking_lot::Mutex;

use crate::error::{Error, Report, Status};
use crate::os;

/// Past this many different reports, further ones are debug lines, so that memory stays bounded.
const MAX_REPORTS: usize = 4096;

/// A file that we chose starts afresh once it is larger, since nobody may know that it grows.
const MAX_FALLBACK_BYTES: u64 = 1 << 20;

/// Opened for the first line, so that a quiet run leaves no file.
static FILE: LazyLock<Option<File>> = LazyLock::new(|| {
    let append_to = |path: &Path| File::options().append(true).create(true).open(path);
    if let Some(chosen) = std::env::var_os("REDSHIM_LOG_FILE").filter(|path| !path.is_empty()) {
        match append_to(chosen.as_ref()) {
            Ok(file) => return Some(file),
            Err(cause) => {
                _ = writeln!(
                    io::stderr(),
                    "redshim: cannot write the log to {}: {cause}",
                    chosen.display()
                )
            }
        }
    }
    let path = os::fallback_log_file()?;
    if path
        .metadata()
        .is_ok_and(|old| old.len() > MAX_FALLBACK_BYTES)
    {
        let _ = std::fs::remove_file(&path);
    }
    append_to(&path).ok()
});

struct Logger;

impl log::Log for Logger {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.level() <= log::max_level()
    }

    fn log(&self, record: &log::Record) {
        // One write, so that threads' lines do not mix. The program may have closed the stream.
        let line = format!("redshim: {}\n", record.args());
        let _ = match FILE.as_ref() {
            Some(mut file) => file.write_all(line.as_bytes()),
            None => io::stderr().write_all(line.as_bytes()),
        };
    }

    fn flush(&self) {}
}

pub fn start() {
    let setting = std::env::var("REDSHIM_LOG").unwrap_or_default();
    let level = setting.trim().parse();
    let _ = log::set_logger(&Logger);
    log::set_max_level(*level.as_ref().unwrap_or(&LevelFilter::Warn));
    if level.is_err() && !setting.is_empty() {
        log::warn!("REDSHIM_LOG={setting} is not off, error, warn, info, debug or trace");
    }
}

/// Logs why a call failed: as a warning the first time, and as a debug line after that.
#[cold]
pub fn report(symbol: &'static str, error: &Error<impl Status>) {
    static SEEN: Mutex<BTreeSet<(&str, &Location, String)>> = Mutex::new(BTreeSet::new());
    let Some(cause) = &error.cause else { return };
    let is_new = |text: &str| {
        let mut seen = SEEN.lock();
        seen.len() < MAX_REPORTS && seen.insert((symbol, cause.check, text.to_owned()))
    };
    let level = match cause.report {
        Report::Once if is_new("") => Level::Warn,
        Report::EachText if is_new(&cause.text) => Level::Warn,
        _ => Level::Debug,
    };
    log::log!(level, "{symbol}: {}: {}", error.code.name(), cause.text);
}
