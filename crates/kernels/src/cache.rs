//! Compiled code on disk, which any number of processes may share.
//!
//! An entry is a checksum of its key and contents, then those. It appears by a rename, so nobody
//! sees half of one, and whatever fails its checksum is simply compiled again.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::os;

/// Changes whenever the layout of an entry does.
const FORMAT: &str = "redshim code object cache, version 1";
const DEFAULT_LIMIT: u64 = 1 << 30;

/// Entries are spread over folders by their first digit. Each folder keeps to its share of the
/// limit, so that storing never lists more than that.
const SHARDS: &str = "0123456789abcdef";
const CODE_SUFFIX: &str = ".code";
const INDEX_SUFFIX: &str = ".index";
const PARTIAL_SUFFIX: &str = ".partial";

/// An entry's date says when it was last used, to within this.
const DATE_PRECISION: Duration = Duration::from_secs(60);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Kind {
    Code,
    /// What saves us reading a module in order to find its code.
    Index,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Key {
    kind: Kind,
    pub hash: [u8; blake3::OUT_LEN],
}

impl Key {
    pub fn of(kind: Kind, parts: &[&[u8]]) -> Self {
        let mut hasher = blake3::Hasher::new_derive_key(FORMAT);
        // The lengths come last, since BLAKE3 is quickest on long input that starts a chunk.
        for part in parts.iter().rev() {
            hasher.update(part);
        }
        for length in parts.iter().map(|part| part.len()).chain([parts.len()]) {
            hasher.update(&(length as u64).to_le_bytes());
        }
        Self {
            kind,
            hash: hasher.finalize().into(),
        }
    }

    fn checksum(&self, contents: &[u8]) -> blake3::Hash {
        blake3::keyed_hash(&self.hash, contents)
    }
}

#[derive(Debug, Clone)]
pub struct Cache {
    folder: PathBuf,
    limit: u64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Usage {
    /// The code objects.
    pub entries: usize,
    pub bytes: u64,
}

struct Entry {
    is_code: bool,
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
            entries: total.entries + usize::from(entry.is_code),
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
        let name = blake3::Hash::from(key.hash).to_hex();
        let suffix = if key.kind == Kind::Code {
            CODE_SUFFIX
        } else {
            INDEX_SUFFIX
        };
        let shard = self.folder.join(&name[..1]);
        let path = shard.join(format!("{name}{suffix}"));
        (shard, path)
    }

    pub(crate) fn load(&self, key: &Key) -> Option<Vec<u8>> {
        let (_, path) = self.place(key);
        // Opening a pipe would block.
        let metadata = fs::metadata(&path).ok().filter(fs::Metadata::is_file)?;
        let mut file = os::open_to_touch(&path).ok()?;
        let size = Some(metadata.len()).filter(|&size| size <= self.shard_limit());
        let mut bytes = vec![0; size.unwrap_or(0) as usize];
        let is_sound = file.read_exact(&mut bytes).is_ok()
            && bytes
                .split_first_chunk()
                .is_some_and(|(checksum, rest)| key.checksum(rest) == *checksum);
        if !is_sound {
            log::info!("ignoring the damaged cache entry {}", path.display());
            return None;
        }
        let age = metadata
            .modified()
            .ok()
            .and_then(|date| date.elapsed().ok());
        if age.is_none_or(|age| age > DATE_PRECISION) {
            // A read-only cache still serves; it only forgets which entries were used last.
            let _ = file.set_modified(SystemTime::now());
        }
        bytes.drain(..blake3::OUT_LEN);
        Some(bytes)
    }

    pub(crate) fn load_value<T: DeserializeOwned>(&self, key: &Key) -> Option<T> {
        postcard::from_bytes(&self.load(key)?).ok()
    }

    /// A cache that cannot be written to only makes the next run slower.
    pub(crate) fn store(&self, key: &Key, contents: &[u8]) {
        if let Err(cause) = self.write(key, contents) {
            log::info!("cannot cache code in {}: {cause}", self.folder.display());
        }
    }

    pub(crate) fn store_value(&self, key: &Key, value: &impl Serialize) {
        if let Ok(bytes) = postcard::to_allocvec(value) {
            self.store(key, &bytes);
        }
    }

    fn write(&self, key: &Key, contents: &[u8]) -> io::Result<()> {
        let (shard, path) = self.place(key);
        let size = (blake3::OUT_LEN + contents.len()) as u64;
        let room = self
            .shard_limit()
            .checked_sub(size)
            .ok_or(io::ErrorKind::FileTooLarge)?;
        fs::create_dir_all(&shard)?;
        shrink(&shard, room)?;
        let mut file = tempfile::NamedTempFile::with_suffix_in(PARTIAL_SUFFIX, &shard)?;
        file.write_all(key.checksum(contents).as_bytes())?;
        file.write_all(contents)?;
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
        let is_code = name.ends_with(CODE_SUFFIX);
        let is_ours = is_code || name.ends_with(INDEX_SUFFIX) || name.ends_with(PARTIAL_SUFFIX);
        let (last_used, bytes) = (metadata.modified().ok()?, metadata.len());
        is_ours.then_some(Entry {
            is_code,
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
