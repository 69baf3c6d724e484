//! `.version`, `.target` and `.address_size`.

use crate::ErrorKind;
use crate::error::{Fallible, Fault};

use super::Parser;
use super::lexer::{Kind, Lexer, Token};

const NEWEST_MAJOR_VERSION: u32 = 9;
const TARGETS: &[u32] = &[
    10, 11, 12, 13, 20, 21, 30, 32, 35, 37, 50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 88, 89,
    90, 100, 101, 103, 110, 120, 121,
];

pub fn first_token<'a>(lexer: &mut Lexer<'a>) -> Fallible<Token<'a>> {
    match lexer.next() {
        Ok(token) if token.text == ".version" => Ok(token),
        other => {
            let at = other.map_or_else(|fault| fault.at(), |token| token.at);
            let message = "this is not PTX, which starts with .version";
            Err(Fault::new(ErrorKind::NotPtx, at, message))
        }
    }
}

impl Parser<'_> {
    pub(super) fn header(&mut self) -> Fallible<()> {
        self.expect(".version")?;
        self.version()?;
        self.expect(".target")?;
        let at = self.token.at;
        self.target = 0;
        self.separated(Self::target_option)?;
        if self.target == 0 {
            return Err(Fault::invalid(at, "expected a target such as sm_86"));
        }
        self.program.target = self.target.max(self.program.target);
        if self.eat(".address_size")? {
            let at = self.token.at;
            match self.count()? {
                64 => {}
                32 => return Err(Fault::invalid(at, "32-bit addresses are not supported")),
                _ => return Err(Fault::invalid(at, "the address size must be 64")),
            }
        }
        Ok(())
    }

    fn version(&mut self) -> Fallible<()> {
        let numbers = self.token.text.split_once('.');
        let version: (u32, u32) = numbers
            .and_then(|(major, minor)| major.parse().ok().zip(minor.parse().ok()))
            .ok_or_else(|| self.unexpected("a version such as 8.0"))?;
        self.program.version = version.max(self.program.version);
        if version.0 > NEWEST_MAJOR_VERSION {
            let version = self.token.text;
            let message = format!("PTX {version} is newer than version {NEWEST_MAJOR_VERSION}");
            return Err(Fault::new(
                ErrorKind::UnsupportedVersion,
                self.token.at,
                message,
            ));
        }
        self.advance().map(drop)
    }

    fn target_option(&mut self) -> Fallible<()> {
        let Token { text, at, .. } = self.take(Kind::Word, "a target such as sm_86")?;
        if matches!(text, "debug" | "texmode_unified" | "texmode_independent") {
            return Ok(());
        }
        let number = text.strip_prefix("sm_").or(text.strip_prefix("compute_"));
        self.target = number
            .and_then(|number| {
                number
                    .strip_suffix(['a', 'f'])
                    .unwrap_or(number)
                    .parse()
                    .ok()
            })
            .filter(|number| TARGETS.contains(number))
            .ok_or_else(|| Fault::invalid(at, format!("unknown target `{text}`")))?;
        Ok(())
    }
}
