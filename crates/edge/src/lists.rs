//! The caller's arrays. A declaration joins each to the argument that gives its length, so a
//! handler cannot get that wrong.

use crate::error::{Result, Status};
use crate::pointers::{In, Out, invalid};

/// An argument that counts an array's elements.
pub trait Length {
    fn elements(self) -> usize;
}

macro_rules! lengths {
    ($($type:ty),*) => {$(
        impl Length for $type {
            /// A negative one counts none.
            fn elements(self) -> usize {
                usize::try_from(self).unwrap_or(0)
            }
        }
    )*};
}

lengths!(i32, u32, i64, usize);

/// A count that the call reads, and then replaces.
impl<S: Status> Length for Out<'_, usize, S> {
    fn elements(self) -> usize {
        self.as_input().read_if_given().unwrap_or(0)
    }
}

/// An array to read.
#[derive(Clone, Copy)]
pub struct List<'call, T, S> {
    first: In<'call, T, S>,
    count: usize,
}

/// An array to fill.
#[derive(Clone, Copy)]
pub struct Buffer<'call, T, S> {
    first: Out<'call, T, S>,
    capacity: usize,
}

impl<'call, T, S> In<'call, T, S> {
    /// # Safety
    /// The pointer is null, or the caller gave that many elements.
    #[inline]
    pub unsafe fn with_length(self, count: impl Length) -> List<'call, T, S> {
        let count = count.elements();
        List { first: self, count }
    }
}

impl<'call, T, S> Out<'call, T, S> {
    /// # Safety
    /// The pointer is null, or the caller gave room for that many elements.
    pub unsafe fn with_length(self, capacity: impl Length) -> Buffer<'call, T, S> {
        Buffer {
            first: self,
            capacity: capacity.elements(),
        }
    }
}

impl<'call, T, S: Status> List<'call, T, S> {
    pub const NULL: Self = Self {
        first: In::NULL,
        count: 0,
    };

    pub fn is_null(&self) -> bool {
        self.first.is_null()
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The pointer may be null if there are no elements. `what` names them in the log.
    #[inline]
    #[track_caller]
    pub fn read(&self, what: &str) -> Result<&'call [T], S> {
        let (first, count) = (self.first.0, self.count);
        if count == 0 {
            return Ok(&[]);
        }
        if first.is_null() {
            return invalid(format!("the pointer to {what} is null"));
        }
        if !first.is_aligned() || count > isize::MAX as usize / size_of::<T>() {
            return invalid(format!("there is no array of {count} {what} at {first:p}"));
        }
        // SAFETY: not null, aligned, of a possible size, and promised to `with_length`.
        Ok(unsafe { std::slice::from_raw_parts(first, count) })
    }
}

impl<'call, T, S: Status> Buffer<'call, T, S> {
    pub const NULL: Self = Self {
        first: Out::NULL,
        capacity: 0,
    };

    pub fn is_null(&self) -> bool {
        self.first.is_null()
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    #[track_caller]
    pub fn required(self) -> Result<Self, S> {
        self.first.required().map(|_| self)
    }

    /// It is null if the array is, or is too short.
    pub fn element(&self, index: usize) -> Out<'call, T, S> {
        if self.is_null() || index >= self.capacity {
            return Out::NULL;
        }
        // SAFETY: within what was promised to `with_length`.
        unsafe { Out::from_raw(self.first.0.wrapping_add(index)) }
    }

    /// Writes as many values as fit.
    #[track_caller]
    pub fn fill(&self, values: impl IntoIterator<Item = T>) -> Result<(), S> {
        for (index, value) in (0..self.capacity).zip(values) {
            self.element(index).set(value)?;
        }
        Ok(())
    }
}

impl<S: Status> Buffer<'_, u8, S> {
    /// Writes as much of `text` as fits with a NUL after it; gives that length.
    #[track_caller]
    pub fn set_text(&self, text: &[u8]) -> Result<usize, S> {
        let length = text.len().min(self.capacity.saturating_sub(1));
        self.fill(text[..length].iter().copied().chain([0]))?;
        Ok(length)
    }
}
