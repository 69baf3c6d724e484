//! A set of one GPU's multiprocessors.

const WORDS: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(C)]
pub struct Units([u32; WORDS]);

impl Units {
    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..WORDS * 32).filter(move |unit| self.0[unit / 32] >> (unit % 32) & 1 != 0)
    }

    /// A bit for each, without the words at the end that have none.
    pub fn mask(&self) -> &[u32] {
        &self.0[..self.iter().last().map_or(0, |last| last / 32 + 1)]
    }
}

impl FromIterator<usize> for Units {
    fn from_iter<I: IntoIterator<Item = usize>>(units: I) -> Self {
        let mut words = [0; WORDS];
        for unit in units.into_iter().filter(|&unit| unit < WORDS * 32) {
            words[unit / 32] |= 1 << (unit % 32);
        }
        Self(words)
    }
}
