//! Cases that repeat those of the C programs in `tests`, and so have their recorded answers.

use std::fmt::Display;

use anyhow::Result;

use crate::calls::Failure;
use crate::{Case, Need, Outcome};

pub type Steps = fn(&mut Sheet) -> Result<()>;

pub struct Area {
    pub name: &'static str,
    pub needs: &'static [Need],
    pub settings: &'static [(&'static str, &'static str)],
    /// NVIDIA's lines of `case/check: value`.
    pub recorded: &'static str,
    /// Each name starts with that of the recorded case, of which it may be a part.
    pub cases: &'static [(&'static str, Steps)],
}

impl Area {
    pub fn cases(&self) -> Vec<Case> {
        let recorded = self.recorded;
        let case = |&(case, steps): &(&'static str, Steps)| Case {
            name: case.into(),
            run: Box::new(move |_, outcome| {
                steps(&mut Sheet {
                    recorded,
                    case,
                    outcome,
                })
            }),
        };
        self.cases.iter().map(case).collect()
    }
}

/// Takes a case's answers, and marks them.
pub struct Sheet<'a> {
    recorded: &'static str,
    case: &'static str,
    outcome: &'a mut Outcome,
}

impl Sheet<'_> {
    pub fn show(&mut self, check: impl Display, value: impl Display) {
        let recorded_case = self.case.split(' ').next().unwrap_or_default();
        let (start, value) = (format!("{recorded_case}/{check}: "), value.to_string());
        let expected = (self.recorded.lines()).find_map(|line| line.strip_prefix(&start));
        match expected.unwrap_or("no such check") {
            expected if agree(expected, &value) => self.outcome.passed += 1,
            expected => {
                (self.outcome).abandon(format!("{check}: expected {expected}, got {value}"))
            }
        }
    }

    /// For an answer that is judged by a bound, and not by a recording.
    pub fn at_most(&mut self, check: impl Display, value: f64, bound: f64) {
        match value <= bound {
            true => self.outcome.passed += 1,
            false => {
                (self.outcome).abandon(format!("{check}: expected at most {bound}, got {value}"))
            }
        }
    }

    pub fn figure(&mut self, text: String) {
        self.outcome.figures.push(text);
    }

    /// Shows the value that a call produced, or the status with which it failed.
    pub fn query<Value: Display>(
        &mut self,
        check: impl Display,
        call: Result<()>,
        value: impl FnOnce() -> Result<Value>,
    ) -> Result<()> {
        match call {
            Ok(()) => self.show(check, value()?),
            Err(cause) => self.show(check, cause.downcast::<Failure>()?.status_name()),
        }
        Ok(())
    }

    pub fn status(&mut self, check: impl Display, call: Result<()>) -> Result<()> {
        self.query(check, call, || Ok("CUDA_SUCCESS"))
    }
}

pub fn yes_no(condition: bool) -> Result<&'static str> {
    Ok(if condition { "yes" } else { "no" })
}

/// Summaries of floats, `near TOLERANCE: NORM SUMS...; REST`, may differ by that part of the norm.
fn agree(expected: &str, got: &str) -> bool {
    fn summary(text: &str) -> Option<(f64, Vec<f64>, &str)> {
        let (tolerance, rest) = text.strip_prefix("near ")?.split_once(": ")?;
        let (numbers, rest) = rest.split_once(';')?;
        let numbers = numbers.split(' ').map(|word| word.parse().ok());
        Some((
            tolerance.parse().ok()?,
            numbers.collect::<Option<_>>()?,
            rest,
        ))
    }
    match (summary(expected), summary(got)) {
        (Some((tolerance, theirs, rest)), Some((_, ours, our_rest))) => {
            let is_near = |(x, y): (&f64, &f64)| (x - y).abs() <= tolerance * theirs[0];
            rest == our_rest && theirs.len() == ours.len() && theirs.iter().zip(&ours).all(is_near)
        }
        _ => expected == got,
    }
}

#[cfg(test)]
mod tests {
    use super::agree;

    #[test]
    fn summaries_agree_only_within_the_recorded_tolerance() {
        let recorded = "near 1e-05: 100 5 -7; 0 not finite";
        assert!(agree(recorded, "near 0: 100.0009 5 -7.0009; 0 not finite"));
        for other in [
            "near 1: 100 5.0011 -7; 0 not finite",
            "near 0: 100 5 NaN; 0 not finite",
            "near 0: 100 5 -7; 1 not finite",
            "near 0: 100 5; 0 not finite",
            "status 3",
        ] {
            assert!(!agree(recorded, other), "{other}");
        }
    }
}
