//! Formats a kernel's `printf` record with the host's C library, as CUDA does.

use std::ffi::{CString, c_int};

use ptx::mailbox::{FORMAT_OPTIONS, MAX_ARGUMENTS};

use crate::os;

/// A wider or more precise field is printed as written.
const MAX_FIELD: u64 = 4096;

pub enum Argument<'a> {
    Integer(i64),
    Character(c_int),
    Float(f64),
    Pointer(usize),
    Text(&'a std::ffi::CStr),
}

struct Record<'a> {
    bytes: &'a [u8],
    arguments: u32,
}

impl<'a> Record<'a> {
    fn string(&mut self) -> Option<&'a std::ffi::CStr> {
        let text = std::ffi::CStr::from_bytes_until_nul(self.bytes).ok()?;
        self.bytes = &self.bytes[text.count_bytes() + 1..];
        Some(text)
    }

    fn count_argument(&mut self) -> Option<&mut Self> {
        self.arguments += 1;
        (self.arguments <= MAX_ARGUMENTS).then_some(self)
    }

    fn number<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (number, rest) = self.count_argument()?.bytes.split_first_chunk()?;
        self.bytes = rest;
        Some(*number)
    }
}

pub fn format(record: &[u8], output: &mut Vec<u8>) {
    let mut record = Record {
        bytes: record,
        arguments: 0,
    };
    let mut rest = record.string().unwrap_or_default().to_bytes();
    while let Some(start) = rest.iter().position(|&byte| byte == b'%') {
        output.extend(&rest[..start]);
        rest = &rest[start..];
        let is_option = |byte: &&u8| FORMAT_OPTIONS.contains(byte);
        let length = rest[1..].iter().take_while(is_option).count() + 2;
        let Some((specification, after)) = rest.split_at_checked(length) else {
            break;
        };
        let text = convert(specification, &mut record);
        output.extend(text.as_deref().unwrap_or(specification));
        rest = after;
    }
    output.extend(rest);
}

/// Formats one `%...` specification, or returns `None` if it is malformed.
fn convert(specification: &[u8], record: &mut Record) -> Option<Vec<u8>> {
    let (&conversion, options) = specification[1..].split_last()?;
    let mut field = String::new();
    let (mut is_long, mut halvings) = (false, 0);
    for &option in options {
        match option {
            b'*' => match i32::from_le_bytes(record.number()?) {
                // A negative precision counts as none.
                ..0 if field.ends_with('.') => drop(field.pop()),
                number => field += &number.to_string(),
            },
            b'h' => halvings = 2.min(halvings + 1),
            b'j' | b'l' | b't' | b'z' => is_long = true,
            _ => field.push(option.into()),
        }
    }
    let argument = match conversion {
        b'%' => return Some(b"%".to_vec()),
        b'd' | b'i' | b'o' | b'u' | b'x' | b'X' if is_long => {
            Argument::Integer(i64::from_le_bytes(record.number()?))
        }
        b'd' | b'i' | b'o' | b'u' | b'x' | b'X' => {
            let unused = 64 - (32 >> halvings);
            let top = u64::from(u32::from_le_bytes(record.number()?)) << unused;
            Argument::Integer(match conversion {
                b'd' | b'i' => top.cast_signed() >> unused,
                _ => (top >> unused).cast_signed(),
            })
        }
        b'c' => Argument::Character(i32::from_le_bytes(record.number()?)),
        b'a' | b'A' | b'e' | b'E' | b'f' | b'F' | b'g' | b'G' => {
            Argument::Float(f64::from_le_bytes(record.number()?))
        }
        b'p' => Argument::Pointer(u64::from_le_bytes(record.number()?) as usize),
        b's' => Argument::Text(record.count_argument()?.string()?),
        _ => return None,
    };
    let sizes = field.trim_start_matches([' ', '#', '+', '-', '0']);
    let (width, precision) = sizes.split_once('.').unwrap_or((sizes, ""));
    let is_size = |digits: &str| {
        let is_small = digits.parse().is_ok_and(|size: u64| size <= MAX_FIELD);
        digits.is_empty() || (is_small && !digits.starts_with('+'))
    };
    if !is_size(width) || !is_size(precision) {
        return None;
    }
    let length = match argument {
        Argument::Integer(_) => "ll",
        _ => "",
    };
    let format = CString::new(format!("%{field}{length}{}", char::from(conversion))).ok()?;
    // SAFETY: the format is flags, a width, a precision and one conversion that suits `argument`.
    unsafe { os::c_format(&format, &argument) }
}
