//! `redshim cache`.

use anyhow::{Context, Result};
use indicatif::HumanBytes;
use kernels::Cache;

use crate::{counted, print};

#[derive(Clone, Copy, Default, clap::Subcommand)]
pub enum Action {
    /// Say where the cache is and how much it holds (the default)
    #[default]
    Show,
    /// Remove every compiled kernel; an installed HIP stays
    Clear,
}

pub fn cache(action: Action) -> Result<()> {
    let cache = find()?;
    if let Action::Clear = action {
        let cleared = cache.clear();
        cleared.with_context(|| format!("cannot clear {}", cache.folder().display()))?;
    }
    print(&format!("{}\n", summary(&cache)))
}

fn find() -> Result<Cache> {
    Cache::of_user().context("there is no cache: neither a home folder nor REDSHIM_CACHE")
}

/// The user's cache, if compiled code can be stored in it.
pub fn writable() -> Result<Cache> {
    let cache = find()?;
    std::fs::create_dir_all(cache.folder())
        .and_then(|()| tempfile::tempfile_in(cache.folder()))
        .with_context(|| format!("cannot write to {}", cache.folder().display()))?;
    Ok(cache)
}

pub fn summary(cache: &Cache) -> String {
    let usage = cache.usage();
    format!(
        "{}: {}, {} of at most {}",
        cache.folder().display(),
        counted(usage.entries, "code object"),
        HumanBytes(usage.bytes),
        HumanBytes(cache.limit())
    )
}
