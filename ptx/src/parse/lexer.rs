//! Splits text into tokens. Only comments and strings may hold bytes outside ASCII.

use crate::error::{Fallible, Fault};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A name with any dotted suffixes: `ld.global.f32`, `%tid.x`.
    Word,
    /// `.reg`
    Directive,
    Number,
    String,
    Mark,
    End,
}

#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub at: u32,
}

#[derive(Clone)]
pub struct Lexer<'a> {
    text: &'a str,
    position: usize,
}

const CONTINUES_NAME: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0_u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
        byte += 1;
    }
    table
};

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, position: usize) -> Self {
        Self { text, position }
    }

    fn byte(&self, position: usize) -> u8 {
        self.text.as_bytes().get(position).copied().unwrap_or(0)
    }

    fn continues_name(&self, position: usize) -> bool {
        CONTINUES_NAME[usize::from(self.byte(position))]
    }

    fn end_of_name(&self, mut position: usize) -> usize {
        while self.continues_name(position) {
            position += 1;
        }
        position
    }

    /// The end of the `.name` or `.name::name` whose dot is at `position`.
    fn end_of_suffix(&self, position: usize) -> usize {
        let mut end = self.end_of_name(position + 1);
        while self.byte(end) == b':' && self.byte(end + 1) == b':' {
            end = self.end_of_name(end + 2);
        }
        end
    }

    fn end_of_number(&self, start: usize) -> usize {
        let is_decimal = !matches!(self.byte(start + 1) | 0x20, b'x' | b'f' | b'd');
        let mut end = self.end_of_name(start);
        if self.byte(end) == b'.' {
            end = self.end_of_name(end + 1);
        }
        if is_decimal && self.byte(end - 1) | 0x20 == b'e' && matches!(self.byte(end), b'+' | b'-')
        {
            end = self.end_of_name(end + 1);
        }
        end
    }

    fn end_of_string(&self, start: usize) -> Fallible<usize> {
        let mut position = start + 1;
        loop {
            match self.byte(position) {
                b'"' => return Ok(position + 1),
                b'\\' if matches!(self.byte(position + 1), b'"' | b'\\') => position += 2,
                0 | b'\n' => return Err(Fault::invalid(start as u32, "this string never ends")),
                _ => position += 1,
            }
        }
    }

    pub fn skip_line(&mut self) {
        let rest = &self.text.as_bytes()[self.position..];
        let length = rest.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
        self.position += length.unwrap_or(rest.len());
    }

    fn skip_blanks(&mut self) -> Fallible<()> {
        loop {
            match self.byte(self.position) {
                b' ' | b'\t'..=b'\r' => self.position += 1,
                b'/' if self.byte(self.position + 1) == b'/' => self.skip_line(),
                b'/' if self.byte(self.position + 1) == b'*' => {
                    let length = self.text[self.position + 2..].find("*/").ok_or_else(|| {
                        Fault::invalid(self.position as u32, "this comment never ends")
                    })?;
                    self.position += length + 4;
                }
                // A line marker left by the C preprocessor.
                b'#' if self.is_line_marker() => self.skip_line(),
                _ => return Ok(()),
            }
        }
    }

    fn is_line_marker(&self) -> bool {
        let rest = self.text[self.position + 1..].trim_start_matches(' ');
        rest.starts_with("line") || rest.starts_with(|first: char| first.is_ascii_digit())
    }

    pub fn next(&mut self) -> Fallible<Token<'a>> {
        self.skip_blanks()?;
        let start = self.position;
        let (first, second) = (self.byte(start), self.byte(start + 1));
        let (kind, end) = match first {
            b'0'..=b'9' => (Kind::Number, self.end_of_number(start)),
            b'.' if second.is_ascii_digit() => (Kind::Number, self.end_of_number(start)),
            b'.' if self.continues_name(start + 1) => (Kind::Directive, self.end_of_suffix(start)),
            _ if self.continues_name(start + usize::from(first == b'%')) => {
                let mut end = self.end_of_name(start + 1);
                while self.byte(end) == b'.' && self.continues_name(end + 1) {
                    end = self.end_of_suffix(end);
                }
                (Kind::Word, end)
            }
            b'"' => (Kind::String, self.end_of_string(start)?),
            b'<' | b'>' | b'=' | b'!' if second == b'=' => (Kind::Mark, start + 2),
            b'<' | b'>' | b'&' | b'|' | b'@' if second == first => (Kind::Mark, start + 2),
            _ if first.is_ascii_punctuation() => (Kind::Mark, start + 1),
            _ => match self.text[start..].chars().next() {
                None => (Kind::End, start),
                Some(character) => {
                    let message = format!("unexpected character U+{:04X}", u32::from(character));
                    return Err(Fault::invalid(start as u32, message));
                }
            },
        };
        self.position = end;
        Ok(Token {
            kind,
            text: &self.text[start..end],
            at: start as u32,
        })
    }
}
