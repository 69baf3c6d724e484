//! The profiles in `profiles.txt`, which explains its lines.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

pub struct Profile {
    pub title: &'static str,
    marks: &'static str,
    body: &'static str,
}

pub fn all() -> impl Iterator<Item = Profile> {
    include_str!("profiles.txt")
        .split("\n[")
        .skip(1)
        .filter_map(|section| {
            let (head, body) = section.split_once(']')?;
            let (title, marks) = head.split_once(": ")?;
            Some(Profile { title, marks, body })
        })
}

impl Profile {
    /// Whether a file or a package of this name is the program's.
    pub fn owns(&self, name: &str) -> bool {
        let stem = name.trim_start_matches("lib").split(['.', '-']).next();
        self.marks.split(' ').any(|mark| Some(mark) == stem)
    }

    /// The lines that start with that sign, without it.
    pub fn remarks(&self, sign: char) -> impl Iterator<Item = &'static str> + use<> {
        (self.body.lines()).filter_map(move |line| Some(line.strip_prefix(sign)?.trim()))
    }

    /// Each name with any sign after it, and the value as written.
    pub fn settings(&self) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
        let lines = self
            .body
            .lines()
            .filter(|line| line.starts_with(char::is_alphabetic));
        lines.filter_map(|line| line.split_once('='))
    }
}

/// Each with the value that the program is to get. One that needs the cache is left out if there is none.
pub fn variables(libraries: &Path) -> impl Iterator<Item = (&'static str, OsString)> {
    all()
        .flat_map(|profile| profile.settings())
        .filter_map(move |(name, ours)| {
            Some(match name.split_at(name.len() - 1) {
                (name, "/") => (name, inner_folder(name, ours)?.into()),
                (name, "+") => (name, extended_list(name, expand(ours, libraries)?.into())?),
                _ => (name, env::var_os(name).or_else(|| expand(ours, libraries))?),
            })
        })
}

fn extended_list(variable: &str, folder: PathBuf) -> Option<OsString> {
    let users = env::var_os(variable).filter(|list| !list.is_empty());
    let others = users
        .iter()
        .flat_map(env::split_paths)
        .filter(|other| *other != folder);
    env::join_paths(others.chain([folder.clone()])).ok()
}

fn expand(value: &str, libraries: &Path) -> Option<OsString> {
    Some(match value.strip_prefix("{cache}/") {
        Some(file) => made(hip_sys::cache_folder()?).join(file).into(),
        None if value == "{libraries}" => libraries.into(),
        None if let Some(inner) = value.strip_prefix("{libraries}/") => {
            libraries.join(inner).into()
        }
        None => value.into(),
    })
}

fn inner_folder(variable: &str, name: &str) -> Option<PathBuf> {
    let users = env::var_os(variable).filter(|folder| !folder.is_empty());
    let outer = users.map(PathBuf::from).or_else(hip_sys::cache_folder)?;
    // An outer `redshim run` has done this already.
    Some(if outer.ends_with(name) {
        outer
    } else {
        made(outer.join(name))
    })
}

/// Programs expect the folder to be there. If this fails, they do without their cache.
fn made(folder: PathBuf) -> PathBuf {
    let _ = fs::create_dir_all(&folder);
    folder
}
