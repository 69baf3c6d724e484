use crate::memory::mapped::GRANULARITY;
use crate::resources::scratch::PIECE_BYTES;

/// The size of a box: `width` bytes in each of `height` rows of `depth` slices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub width: usize,
    pub height: usize,
    pub depth: usize,
}

impl Extent {
    pub fn line(width: usize) -> Self {
        Self::plane(width, 1)
    }

    pub fn plane(width: usize, height: usize) -> Self {
        Self {
            width,
            height,
            depth: 1,
        }
    }

    pub fn is_empty(self) -> bool {
        self.width == 0 || self.height == 0 || self.depth == 0
    }

    pub fn is_line(self) -> bool {
        self.height == 1 && self.depth == 1
    }

    /// It cannot overflow once a side has been checked against the extent.
    pub fn bytes(self) -> usize {
        self.width * self.height * self.depth
    }

    pub fn as_array(self) -> [usize; 3] {
        [self.width, self.height, self.depth]
    }

    /// Whether a box at `origin` lies within this one.
    pub fn contains(self, origin: [usize; 3], inner: Self) -> bool {
        let (size, inner) = (self.as_array(), inner.as_array());
        (0..3).all(|axis| origin[axis] <= size[axis] && inner[axis] <= size[axis] - origin[axis])
    }

    /// Halves the box, or if it is one row cuts that at a seam, of which the first is given. Gives
    /// each part with its origin.
    pub fn split_near(self, seam: usize) -> [([usize; 3], Self); 2] {
        let mut size = self.as_array();
        let axis = size.iter().rposition(|&count| count > 1).unwrap_or(0);
        let (mut rest, mut origin) = (size, [0; 3]);
        // Whole granules, so that the depth of the splitting stays logarithmic.
        let granules = size[0].saturating_sub(seam) / GRANULARITY / 2 * GRANULARITY;
        origin[axis] = if axis == 0 {
            seam + granules
        } else {
            size[axis] / 2
        };
        size[axis] = origin[axis];
        rest[axis] -= origin[axis];
        let extent = |[width, height, depth]: [usize; 3]| Self {
            width,
            height,
            depth,
        };
        [([0; 3], extent(size)), (origin, extent(rest))]
    }

    /// Splits the box into pieces that fit a temporary buffer, each with its origin. The first is
    /// the largest.
    pub fn pieces(self) -> impl Iterator<Item = ([usize; 3], Self)> {
        self.pieces_within(PIECE_BYTES)
    }

    /// The same for a buffer of that size.
    pub(super) fn pieces_within(self, bytes: usize) -> impl Iterator<Item = ([usize; 3], Self)> {
        self.pieces_of(bytes - 2 * WIDEST_ELEMENT)
    }

    pub(super) fn pieces_of(self, limit: usize) -> impl Iterator<Item = ([usize; 3], Self)> {
        let width = self.width.min(limit);
        // Each row may grow to whole elements at both ends.
        let rows = (limit + 2 * WIDEST_ELEMENT) / (width + 2 * WIDEST_ELEMENT);
        let height = self.height.min(rows);
        let depth = self.depth.min(rows / height);
        let starts = |total: usize, step: usize| {
            (0..total)
                .step_by(step)
                .map(move |start| (start, step.min(total - start)))
        };
        starts(self.depth, depth).flat_map(move |(z, depth)| {
            starts(self.height, height).flat_map(move |(y, height)| {
                starts(self.width, width).map(move |(x, width)| {
                    (
                        [x, y, z],
                        Self {
                            width,
                            height,
                            depth,
                        },
                    )
                })
            })
        })
    }
}

const WIDEST_ELEMENT: usize = 16;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_cover_each_byte_once_and_keep_to_the_limit() {
        for (width, height, depth) in [(1, 1, 1), (700, 1, 1), (9, 50, 1), (5, 2, 40), (300, 3, 2)]
        {
            let mut covered = vec![0; width * height * depth];
            for ([x, y, z], piece) in (Extent {
                width,
                height,
                depth,
            })
            .pieces_of(256)
            {
                let widened = (piece.width + 2 * WIDEST_ELEMENT) * piece.height * piece.depth;
                assert!(widened <= 256 + 2 * WIDEST_ELEMENT, "{piece:?}");
                for index in 0..piece.bytes() {
                    let (column, row) = (x + index % piece.width, index / piece.width);
                    let (row, slice) = (y + row % piece.height, z + row / piece.height);
                    covered[(slice * height + row) * width + column] += 1;
                }
            }
            assert!(
                covered.iter().all(|&count| count == 1),
                "{width} x {height} x {depth}"
            );
        }
    }
}
