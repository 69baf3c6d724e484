//! The caller's pointers, as types that safe code can use.
//!
//! Only the C caller can make one, by passing it to an export. It thereby promises what CUDA's
//! manual asks: the pointer is null, or good for the stated number of elements during the call.

use std::ffi::{CStr, c_char};
use std::path::PathBuf;

use crate::error::Result;
use crate::os;

/// Where a result goes.
#[repr(transparent)]
pub struct Out<T>(pub(super) *mut T);

/// An [`Out`] that is not null.
pub struct Place<T>(*mut T);

/// A structure or an array to read.
#[repr(transparent)]
pub struct In<T>(pub(super) *const T);

/// A NUL-terminated string.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Text(pub(super) *const c_char);

impl<T> Out<T> {
    pub const NULL: Self = Self(std::ptr::null_mut());

    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    /// Checks for null first, so that nothing is created for a result that cannot be delivered.
    #[track_caller]
    pub fn required(self) -> Result<Place<T>> {
        ensure!(!self.is_null(), INVALID_VALUE, "a result pointer is null");
        Ok(Place(self.0))
    }

    #[track_caller]
    pub fn set(self, value: T) -> Result {
        self.required()?.set(value)
    }

    pub fn set_if_wanted(self, value: T) {
        if !self.is_null() {
            let _ = Place(self.0).set(value);
        }
    }

    /// Fills an array that the caller has said holds `capacity` elements; gives the number written.
    #[track_caller]
    pub fn fill(self, capacity: usize, values: impl IntoIterator<Item = T>) -> Result<usize> {
        let mut count = 0;
        for value in values.into_iter().take(capacity) {
            self.required()?;
            self.element(count).set(value)?;
            count += 1;
        }
        Ok(count)
    }

    /// One element of an array whose length the caller has stated.
    pub fn element(self, index: usize) -> Self {
        Self(self.0.wrapping_add(index))
    }

    /// For an argument that is read as well as written.
    pub fn as_input(self) -> In<T> {
        In(self.0)
    }

    /// For a `void *` whose type another argument tells.
    pub fn cast<U>(self) -> Out<U> {
        Out(self.0.cast())
    }
}

impl Out<u8> {
    /// Writes as much of `text` as fits with a NUL after it; gives that length.
    #[track_caller]
    pub fn set_text(self, capacity: usize, text: &[u8]) -> Result<usize> {
        let length = text.len().min(capacity.saturating_sub(1));
        self.fill(capacity, text[..length].iter().copied().chain([0]))?;
        Ok(length)
    }
}

impl<T> Place<T> {
    /// Always `Ok`, so that a handler can end with it.
    pub fn set(self, value: T) -> Result {
        // SAFETY: not null, and the caller's promise (see the module).
        unsafe { self.0.write_unaligned(value) };
        Ok(())
    }
}

impl<T> In<T> {
    pub const NULL: Self = Self(std::ptr::null());

    /// # Safety
    /// The caller of the export supplied `pointer`, in a structure or an array, to be read as `T`.
    pub unsafe fn from_raw(pointer: *const T) -> Self {
        Self(pointer)
    }

    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    /// For a `void *` whose type another argument tells.
    pub fn cast<U>(self) -> In<U> {
        In(self.0.cast())
    }
}

impl<T: Copy> In<T> {
    /// `what` names the argument in the log.
    #[track_caller]
    pub fn read(self, what: &str) -> Result<T> {
        self.at(0, what)
    }

    pub fn read_if_given(self) -> Option<T> {
        // SAFETY: not null, and the caller's promise (see the module).
        (!self.is_null()).then(|| unsafe { self.0.read_unaligned() })
    }

    /// One element of an array whose length the caller has stated.
    #[track_caller]
    pub fn at(self, index: usize, what: &str) -> Result<T> {
        ensure!(
            !self.is_null(),
            INVALID_VALUE,
            "the pointer to {what} is null"
        );
        // SAFETY: as in `read_if_given`.
        Ok(unsafe { self.0.add(index).read_unaligned() })
    }

    /// An array of `count` elements, which may be null if that is 0.
    #[track_caller]
    pub fn slice<'call>(self, count: usize, what: &str) -> Result<&'call [T]> {
        if count == 0 {
            return Ok(&[]);
        }
        ensure!(
            !self.is_null(),
            INVALID_VALUE,
            "the pointer to {what} is null"
        );
        ensure!(
            self.0.is_aligned() && count <= isize::MAX as usize / size_of::<T>(),
            INVALID_VALUE,
            "there is no array of {count} {what} at {:p}",
            self.0
        );
        // SAFETY: not null, aligned, of a possible size, and the caller's promise.
        Ok(unsafe { std::slice::from_raw_parts(self.0, count) })
    }
}

impl In<u8> {
    /// Parses the image that starts here. Its own contents tell its length.
    pub fn read_image(self) -> Result<kernels::Source> {
        ensure!(!self.is_null(), INVALID_VALUE, "the image is null");
        // SAFETY: the caller keeps the image as it is during the call.
        let image = unsafe { kernels::Image::at(self.0, os::is_readable) };
        // A program may hold many libraries, so say whose image it is.
        let holder = || os::file_holding(self.0.cast()).unwrap_or_default();
        let source = image.and_then(|image| kernels::Source::parse(&image));
        source.map_err(|error| error.about(&holder().to_string_lossy()).into())
    }
}

impl Text {
    #[track_caller]
    pub fn read<'call>(self, what: &str) -> Result<&'call CStr> {
        ensure!(!self.0.is_null(), INVALID_VALUE, "{what} is null");
        // SAFETY: not null, and the caller's promise (see the module).
        Ok(unsafe { CStr::from_ptr(self.0) })
    }

    #[track_caller]
    pub fn read_path(self) -> Result<PathBuf> {
        Ok(os::path_from(self.read("the file name")?))
    }
}

macro_rules! plain_pointers {
    ($($type:ident),*) => {$(
        impl<T> Clone for $type<T> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<T> Copy for $type<T> {}
    )*};
}

plain_pointers!(In, Out);
