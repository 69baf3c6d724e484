//! Arguments as the trace shows them: with what they point at, and with constants by name.

use std::fmt::{self, Debug};

use crate::pointers::{In, Out, Text};

/// Between a result's address and its value.
const WRITTEN: &str = " => ";
/// A number of this many digits is taken for an address.
const ADDRESS_DIGITS: usize = 13;

type ConstantName = fn(&str, i64) -> Option<&'static str>;

/// For a call that has returned. If it failed, its results mean nothing and are left out.
pub fn describe(argument: &dyn Debug, succeeded: bool, constant_name: ConstantName) -> String {
    let text = format!("{argument:?}");
    let given = text.split_once(WRITTEN).filter(|_| !succeeded);
    readable(given.map_or(&text, |(address, _)| address), constant_name)
}

/// Rewrites `Debug`'s text, so that `CUlimit_enum(0)` is a name and an address is hexadecimal.
fn readable(mut text: &str, constant_name: ConstantName) -> String {
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut result = String::new();
    while let Some(start) = text.find(is_in_word) {
        result += &text[..start];
        let length = text[start..].find(|c| !is_in_word(c));
        let (word, rest) = text[start..].split_at(length.unwrap_or(text.len() - start));
        let constant = || {
            let (value, rest) = rest.strip_prefix('(')?.split_once(')')?;
            Some((constant_name(word, value.parse().ok()?)?, rest))
        };
        text = rest;
        match (constant(), word.parse::<u64>()) {
            (Some((name, rest)), _) => (result, text) = (result + name, rest),
            (_, Ok(address)) if word.len() >= ADDRESS_DIGITS => result += &format!("{address:#x}"),
            _ => result += word,
        }
    }
    result + text
}

/// A single byte is only the start of a buffer, and an empty array's pointer may be anything.
fn follow<T: Debug, S>(
    In(pointer, _): In<T, S>,
    arrow: &str,
    f: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    write!(f, "{pointer:?}")?;
    let ends = [0, size_of::<T>().saturating_sub(1)].map(|end| pointer.addr().wrapping_add(end));
    if size_of::<T>() > 1 && pointer.is_aligned() && ends.into_iter().all(crate::os::is_readable) {
        // SAFETY: aligned and readable, and the caller gave it as a `T`.
        write!(f, "{arrow}{:?}", unsafe { &*pointer })?;
    }
    Ok(())
}

impl<T: Debug, S> Debug for In<'_, T, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        follow(*self, " -> ", f)
    }
}

impl<T: Debug, S> Debug for Out<'_, T, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        follow(self.as_input(), WRITTEN, f)
    }
}

/// Only its address: this is reached through arrays, whose elements may be unset.
impl<S> Debug for Text<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
