//! What a program has said about the pages of managed memory, which it can read back.

use std::collections::BTreeMap;
use std::ops::Range;

use super::location::Location;

const PAGE: usize = 4096;

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Advice {
    pub read_mostly: bool,
    pub preferred: Option<Location>,
    pub last_prefetch: Option<Location>,
    /// In order, so with the host last.
    pub accessed_by: Vec<Location>,
}

impl Advice {
    /// Keeps what `other` says too.
    fn intersect(mut self, other: &Self) -> Self {
        self.read_mostly &= other.read_mostly;
        self.preferred
            .take_if(|mine| Some(*mine) != other.preferred);
        self.last_prefetch
            .take_if(|mine| Some(*mine) != other.last_prefetch);
        self.accessed_by
            .retain(|user| other.accessed_by.contains(user));
        self
    }
}

/// Each entry holds from its page up to the next entry's.
#[derive(Default)]
pub struct Pages(BTreeMap<usize, Advice>);

fn pages_of(bytes: Range<usize>) -> Range<usize> {
    bytes.start / PAGE..bytes.end.div_ceil(PAGE)
}

impl Pages {
    fn at(&self, page: usize) -> Advice {
        let entry = self.0.range(..=page).next_back();
        entry.map(|(_, advice)| advice.clone()).unwrap_or_default()
    }

    /// `addresses` is not empty, here and below.
    pub fn change(&mut self, addresses: Range<usize>, change: impl Fn(&mut Advice)) {
        let pages = pages_of(addresses);
        for edge in [pages.end, pages.start] {
            self.0.insert(edge, self.at(edge));
        }
        self.0
            .range_mut(pages.clone())
            .for_each(|(_, advice)| change(advice));
        let mut last = self.at(pages.start.saturating_sub(1));
        let repeats = |_: &usize, advice: &mut Advice| {
            std::mem::replace(&mut last, advice.clone()) == *advice
        };
        self.0
            .extract_if(pages.start..=pages.end, repeats)
            .for_each(drop);
    }

    /// What holds for every page.
    pub fn common(&self, addresses: Range<usize>) -> Advice {
        let pages = pages_of(addresses);
        let first = self.at(pages.start);
        self.0
            .range(pages)
            .fold(first, |common, (_, advice)| common.intersect(advice))
    }
}
