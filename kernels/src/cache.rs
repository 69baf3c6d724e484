//! Compiled code on disk, which any number of processes may share.
//!
//! An entry is a checksum of its key and code, then the code. It appears by a rename, so nobody
//! sees half of one, and whatever fails its checksum is simply compiled again.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Changes whenever the layout of an entry does.
const FORMAT: &str = "redshim code object cache, version 1";
const DEFAULT_LIMIT: u64 = 1 << 30;

/// Entries are spread over folders by their first digit. Each folder keeps to its share of the
/// limit, so that storing never lists more than that.
const SHARDS: &str = "0123456789abcdef";
const ENTRY_SUFFIX: &str = ".code";
const PARTIAL_SUFFIX: &str = ".partial";

#[derive(Debug, Clone, Copy)]
pub(crate) struct Key(blake3::Hash);

impl Key {
    pub fn of(parts: &[&[u8]]) -> Self {
        let mut hasher = blake3::Hasher::new_derive_key(FORMAT);
        for part in parts {
            hasher
                .update(&(part.len() as u64).to_le_bytes())
                .update(part);
        }
        Self(hasher.finalize())
    }

    fn checksum(&self, code: &[u8]) -> blake3::Hash {
        blake3::keyed_hash(self.0.as_bytes(), code)
    }
}

#[derive(Debug, Clone)]
pub struct Cache {
    folder: PathBuf,
    limit: u64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Usage {
    pub entries: usize,
    pub bytes: u64,
}

struct Entry {
    last_used: SystemTime,
    bytes: u64,
    path: PathBuf,
}

impl Cache {
    /// A cache in `folder` that holds at most `limit` bytes.
    pub fn new(folder: PathBuf, limit: u64) -> Self {
        Self { folder, limit }
    }

    /// The one under `REDSHIM_CACHE` or in the user's cache folder, if there is either.
    pub fn of_user() -> Option<Self> {
        Some(Self::new(
            hip_sys::cache_folder()?.join("kernels"),
            DEFAULT_LIMIT,
        ))
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn limit(&self) -> u64 {
        self.limit
    }

    pub fn usage(&self) -> Usage {
        self.entries().fold(Usage::default(), |total, entry| Usage {
            entries: total.entries + 1,
            bytes: total.bytes + entry.bytes,
        })
    }

    /// Removes every entry, and nothing else.
    pub fn clear(&self) -> io::Result<()> {
        self.entries().try_for_each(|entry| remove(&entry.path))
    }

    fn entries(&self) -> impl Iterator<Item = Entry> {
        SHARDS
            .chars()
            .flat_map(|digit| entries_in(&self.folder.join(digit.to_string())))
    }

    fn shard_limit(&self) -> u64 {
        self.limit / SHARDS.len() as u64
    }

    /// An entry's shard and path.
    fn place(&self, key: &Key) -> (PathBuf, PathBuf) {
        let name = key.0.to_hex();
        let shard = self.folder.join(&name[..1]);
        let path = shard.join(format!("{name}{ENTRY_SUFFIX}"));
        (shard, path)
    }

    pub(crate) fn load(&self, key: &Key) -> Option<Vec<u8>> {
        let (_, path) = self.place(key);
        // Opening a pipe would block.
        let size = fs::metadata(&path)
            .ok()
            .filter(fs::Metadata::is_file)?
            .len();
        let mut file = File::open(&path).ok()?;
        let (mut checksum, mut code) = ([0; blake3::OUT_LEN], Vec::new());
        let is_sound = size <= self.shard_limit()
            && file.read_exact(&mut checksum).is_ok()
            && file.read_to_end(&mut code).is_ok()
            && key.checksum(&code) == checksum;
        if !is_sound {
            log::info!("ignoring the damaged cache entry {}", path.display());
            return None;
        }
        // A read-only cache still serves; it only forgets which entries were used last.
        let _ = file.set_modified(SystemTime::now());
        Some(code)
    }

    pub(crate) fn store(&self, key: &Key, code: &[u8]) -> io::Result<()> {
        let (shard, path) = self.place(key);
        let size = (blake3::OUT_LEN + code.len()) as u64;
        let room = self
            .shard_limit()
            .checked_sub(size)
            .ok_or(io::ErrorKind::FileTooLarge)?;
        fs::create_dir_all(&shard)?;
        shrink(&shard, room)?;
        let mut file = tempfile::NamedTempFile::with_suffix_in(PARTIAL_SUFFIX, &shard)?;
        file.write_all(key.checksum(code).as_bytes())?;
        file.write_all(code)?;
        Ok(file.persist(path).map(drop)?)
    }
}

/// The files in a shard that are ours, with those that a dead process left unfinished.
fn entries_in(shard: &Path) -> Vec<Entry> {
    let describe = |file: io::Result<fs::DirEntry>| {
        let path = file.ok()?.path();
        let name = path.file_name()?.to_str()?;
        let metadata = fs::symlink_metadata(&path)
            .ok()
            .filter(fs::Metadata::is_file)?;
        let is_ours = name.ends_with(ENTRY_SUFFIX) || name.ends_with(PARTIAL_SUFFIX);
        let (last_used, bytes) = (metadata.modified().ok()?, metadata.len());
        is_ours.then_some(Entry {
            last_used,
            bytes,
            path,
        })
    };
    fs::read_dir(shard)
        .into_iter()
        .flatten()
        .filter_map(describe)
        .collect()
}

/// Removes the least recently used entries until at most `limit` bytes are left.
fn shrink(shard: &Path, limit: u64) -> io::Result<()> {
    let mut entries = entries_in(shard);
    entries.sort_by_key(|entry| std::cmp::Reverse(entry.last_used));
    let mut kept = 0_u64;
    for entry in entries {
        kept = kept.saturating_add(entry.bytes);
        if kept > limit {
            remove(&entry.path)?;
        }
    }
    Ok(())
}

/// Another process may have been quicker.
fn remove(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome,
    }
}
