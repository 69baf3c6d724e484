//! One end of a copy.

use super::extent::Extent;
use super::linear::Linear;
use crate::base::handle::Borrowed;
use crate::error::Result;
use crate::hip::Endpoint;
use crate::resources::array::Array;

#[derive(Clone)]
pub enum Side<'a> {
    Linear(Linear<'a>),
    Array(Window),
}

/// A box within an array.
#[derive(Clone)]
pub struct Window {
    pub(super) array: Borrowed<Array>,
    /// The first coordinate is in bytes, and may split an element.
    origin: [usize; 3],
    extent: Extent,
    /// Whether those are the bytes of the program's elements, and the stored ones differ.
    converted: bool,
}

impl Window {
    #[inline(always)]
    pub fn new(
        array: Borrowed<Array>,
        origin: [usize; 3],
        extent: Extent,
        role: &str,
    ) -> Result<Self> {
        let (size @ [width, height, depth], wanted) = (array.size, extent.as_array());
        ensure!(
            Extent {
                width,
                height,
                depth
            }
            .contains(origin, extent),
            INVALID_VALUE,
            "{wanted:?} at {origin:?} does not fit the {role} array's {size:?} (bytes, rows, slices)"
        );
        Ok(Self {
            converted: array.format.converted,
            array,
            origin,
            extent,
        })
    }

    pub(super) fn extent(&self) -> Extent {
        self.extent
    }

    pub(super) fn is_converted(&self) -> bool {
        self.converted
    }

    pub(super) fn element_bytes(&self) -> usize {
        let format = self.array.format;
        if self.converted {
            format.element_bytes()
        } else {
            format.stored.element_bytes()
        }
    }

    pub(super) fn has_whole_elements(&self) -> bool {
        let element = self.element_bytes();
        self.origin[0].is_multiple_of(element) && self.extent.width.is_multiple_of(element)
    }

    /// The smallest box of whole elements around this one, and where this one starts in it.
    pub(super) fn widened(&self) -> (Self, [usize; 3]) {
        let element = self.element_bytes();
        let lead = self.origin[0] % element;
        let mut window = self.clone();
        window.origin[0] -= lead;
        window.extent.width = (lead + self.extent.width).next_multiple_of(element);
        (window, [lead, 0, 0])
    }

    /// The same whole elements, measured in stored bytes.
    pub(super) fn as_stored(&self) -> Side<'static> {
        let scale = self.array.format.stored.element_bytes() / self.element_bytes();
        let mut window = self.clone();
        window.origin[0] *= scale;
        window.extent.width *= scale;
        window.converted = false;
        Side::Array(window)
    }
}

impl Side<'_> {
    pub fn extent(&self) -> Extent {
        match self {
            Self::Linear(linear) => linear.extent(),
            Self::Array(window) => window.extent,
        }
    }

    pub(super) fn seam(&self) -> Option<usize> {
        match self {
            Self::Linear(linear) => linear.seam(),
            Self::Array(_) => None,
        }
    }

    pub(super) fn synchronous_call_waits(&self) -> bool {
        matches!(self, Self::Linear(linear) if linear.synchronous_call_waits())
    }

    pub(super) fn part(&self, origin: [usize; 3], extent: Extent) -> Self {
        match self {
            Self::Linear(linear) => Self::Linear(linear.part(origin, extent)),
            Self::Array(window) => {
                assert!(window.extent.contains(origin, extent));
                Self::Array(Window {
                    origin: std::array::from_fn(|axis| window.origin[axis] + origin[axis]),
                    extent,
                    ..window.clone()
                })
            }
        }
    }

    pub(super) fn endpoint(&self) -> Endpoint<'_> {
        match self {
            Self::Linear(linear) => linear.endpoint(),
            Self::Array(window) => Endpoint::Image(&window.array.image, window.origin),
        }
    }
}
