//! Shows every call: in the log at its `trace` level, and in the file that `REDSHIM_TRACE` names,
//! in the Trace Event format that Perfetto opens.

use std::fmt::Write as _;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::{Duration, Instant, SystemTime};

use crate::error::{Cause, Error, Status};
use crate::os;

const OPENING: &str = r#"{"traceEvents":["#;
const CLOSING: &str = "\n]}\n";

static IS_ON: AtomicBool = AtomicBool::new(false);
static FILE: OnceLock<TraceFile> = OnceLock::new();

struct TraceFile {
    path: PathBuf,
    /// One moment on two clocks: the steady one, and the one that other processes share.
    origin: (Instant, Duration),
    /// The process that has been introduced by name. A fork is another.
    named: AtomicU32,
    has_failed: AtomicBool,
}

/// Reads the settings, once the log has its level.
pub fn start() {
    let path = std::env::var_os("REDSHIM_TRACE").and_then(|path| std::path::absolute(path).ok());
    if let Some(path) = path {
        let since_epoch = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        FILE.get_or_init(|| TraceFile {
            path,
            origin: (Instant::now(), since_epoch),
            named: AtomicU32::new(0),
            has_failed: AtomicBool::new(false),
        });
    }
    let is_on = FILE.get().is_some() || log::log_enabled!(log::Level::Trace);
    IS_ON.store(is_on, Ordering::Relaxed);
}

/// A call in progress.
pub struct Call {
    began: Instant,
}

/// A call that has returned.
pub struct Record<'a> {
    began: Instant,
    took: Duration,
    code: &'static str,
    cause: Option<&'a Cause>,
    arguments: Vec<(&'static str, String)>,
}

impl Call {
    /// `None` unless calls are shown.
    #[inline]
    pub fn begin() -> Option<Self> {
        IS_ON.load(Ordering::Relaxed).then(|| Self {
            began: Instant::now(),
        })
    }

    #[cold]
    pub fn end<S: Status>(self, error: Option<&Error<S>>) -> Record<'_> {
        Record {
            began: self.began,
            took: self.began.elapsed(),
            code: error.map_or(S::SUCCESS, |error| error.code).name(),
            cause: error.and_then(|error| error.cause.as_deref()),
            arguments: Vec::new(),
        }
    }
}

impl Record<'_> {
    pub fn add(&mut self, name: &'static str, value: String) {
        self.arguments.push((name, value));
    }

    pub fn show(mut self, symbol: &str, category: &str) {
        let (code, cause) = (self.code, self.cause);
        if log::log_enabled!(log::Level::Trace) {
            let list = self.list(|name, value| format!("{name}: {}", value.escape_debug()));
            log::trace!("{symbol}({list}) = {code}");
        }
        let Some(file) = FILE.get() else { return };
        self.arguments.push(("result", code.into()));
        self.arguments
            .extend(cause.map(|cause| ("cause", cause.text.clone())));
        let (process, thread) = (std::process::id(), os::thread_id());
        if file.named.swap(process, Ordering::Relaxed) != process {
            let program = std::env::current_exe().unwrap_or_default();
            let name = json_string(&program.file_name().unwrap_or_default().to_string_lossy());
            file.add(&format!(
                r#"{{"name": "process_name", "ph": "M", "ts": 0, "pid": {process}, "tid": {thread}, "args": {{"name": {name}}}}}"#
            ));
        }
        let began = (file.origin.1 + (self.began - file.origin.0)).as_micros();
        let took = self.took.as_nanos() as f64 / 1000.0;
        let list = self.list(|name, value| match value.parse::<i64>() {
            Ok(number) if number.to_string() == value => format!(r#""{name}": {number}"#),
            _ => format!(r#""{name}": {}"#, json_string(value)),
        });
        file.add(&format!(
            r#"{{"name": "{symbol}", "cat": "{category}", "ph": "X", "ts": {began}, "dur": {took}, "pid": {process}, "tid": {thread}, "args": {{{list}}}}}"#
        ));
    }

    fn list(&self, item: impl Fn(&str, &str) -> String) -> String {
        let items = self.arguments.iter().map(|(name, value)| item(name, value));
        items.collect::<Vec<_>>().join(", ")
    }
}

fn json_string(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            ..' ' => _ = write!(quoted, "\\u{:04x}", u32::from(character)),
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}

impl TraceFile {
    fn add(&self, event: &str) {
        if let Err(cause) = append(&self.path, event)
            && !self.has_failed.swap(true, Ordering::Relaxed)
        {
            log::warn!("cannot write the trace to {}: {cause}", self.path.display());
        }
    }
}

/// Leaves the file whole after every event, since the program may crash at any time. Opening it
/// anew makes its lock hold between threads and forks as it does between processes.
fn append(path: &Path, event: &str) -> io::Result<()> {
    let mut options = File::options();
    let mut file = options.read(true).write(true).create(true).open(path)?;
    file.lock()?;
    let written = move_to_end(&mut file)
        .and_then(|before| file.write_all(format!("{before}\n{event}{CLOSING}").as_bytes()));
    // Closing would not unlock it if a fork has copied the descriptor meanwhile.
    file.unlock().and(written)
}

/// Seeks to where the next event goes, and gives what must come before it.
fn move_to_end(file: &mut File) -> io::Result<&'static str> {
    if file.seek(SeekFrom::End(0))? == 0 {
        return Ok(OPENING);
    }
    let mut tail = [0; 1 + CLOSING.len()];
    let read = file
        .seek(SeekFrom::End(-(tail.len() as i64)))
        .and_then(|_| file.read_exact(&mut tail));
    if read.is_err() || !tail.ends_with(CLOSING.as_bytes()) {
        return Err(io::Error::other("it holds something else"));
    }
    file.seek(SeekFrom::End(-(CLOSING.len() as i64)))?;
    Ok(if tail[0] == b'[' { "" } else { "," })
}
