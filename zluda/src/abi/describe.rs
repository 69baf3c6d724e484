//! Arguments as the trace shows them: with what they point at, and with constants by name.

use std::any::Any;
use std::fmt::{self, Debug};

use super::{In, Out, Text};
use crate::core::handle::Handle;
use crate::core::launch::Function;
use crate::core::library::Kernel;

/// Between a result's address and its value.
const WRITTEN: &str = " => ";
/// A number of this many digits is taken for an address.
const ADDRESS_DIGITS: usize = 13;

pub trait Argument: Any + Debug {}

impl<T: Any + Debug> Argument for T {}

/// For a call that has returned. If it failed, its results mean nothing and are left out.
pub fn describe(argument: &dyn Argument, succeeded: bool) -> String {
    let any: &dyn Any = argument;
    if let Some(text) = any.downcast_ref::<Text>() {
        return text
            .read("")
            .map_or("null".into(), |text| text.to_string_lossy().into());
    }
    let text = format!("{argument:?}");
    if let Some(name) = kernel_name(any) {
        return format!("{text} {name}");
    }
    let given = text.split_once(WRITTEN).filter(|_| !succeeded);
    readable(given.map_or(&text, |(address, _)| address))
}

/// A launch takes either kind of handle.
fn kernel_name(argument: &dyn Any) -> Option<String> {
    let function = argument.downcast_ref::<Handle<Function>>().copied();
    let function = function.or_else(|| Some(argument.downcast_ref::<Handle<Kernel>>()?.cast()))?;
    if let Some(function) = function.find() {
        return Some(function.kernel().name.clone());
    }
    let kernel = function.cast::<Kernel>().find()?;
    let name = &kernel.library.program.kernel_names[kernel.index];
    Some(name.to_string_lossy().into())
}

/// Rewrites `Debug`'s text, so that `CUlimit_enum(0)` is a name and an address is hexadecimal.
fn readable(mut text: &str) -> String {
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut result = String::new();
    while let Some(start) = text.find(is_in_word) {
        result += &text[..start];
        let length = text[start..].find(|c| !is_in_word(c));
        let (word, rest) = text[start..].split_at(length.unwrap_or(text.len() - start));
        let constant = || {
            let (value, rest) = rest.strip_prefix('(')?.split_once(')')?;
            Some((cuda_types::constant_name(word, value.parse().ok()?)?, rest))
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
fn follow<T: Debug>(pointer: *const T, arrow: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    write!(f, "{pointer:?}")?;
    let ends = [0, size_of::<T>().saturating_sub(1)].map(|end| pointer.addr().wrapping_add(end));
    if size_of::<T>() > 1 && pointer.is_aligned() && ends.into_iter().all(crate::os::is_readable) {
        // SAFETY: aligned and readable, and the caller gave it as a `T`.
        write!(f, "{arrow}{:?}", unsafe { &*pointer })?;
    }
    Ok(())
}

impl<T: Debug> Debug for In<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        follow(self.0, " -> ", f)
    }
}

impl<T: Debug> Debug for Out<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        follow(self.0, WRITTEN, f)
    }
}

/// Only its address: this is reached through arrays, whose elements may be unset.
impl Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
