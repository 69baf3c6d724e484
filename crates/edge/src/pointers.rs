//! The caller's pointers, as types that safe code can use. `S` is the library's status type.
//!
//! Only the C caller can make one, by passing it to an export. It thereby promises what the
//! function's manual asks: the pointer is null, or good for one `T` until the call returns. The
//! lifetime ends with the call, so neither the pointer nor what is borrowed from it can be kept.

use std::ffi::{CStr, c_char};
use std::marker::PhantomData;
use std::path::PathBuf;

use crate::error::{Error, Result, Status};
use crate::os;

/// Where a result goes.
#[repr(transparent)]
pub struct Out<'call, T, S>(pub(crate) *mut T, PhantomData<&'call S>);

/// An [`Out`] that is not null.
pub struct Place<'call, T, S>(Out<'call, T, S>);

/// A value or a structure to read.
#[repr(transparent)]
pub struct In<'call, T, S>(pub(crate) *const T, pub(crate) PhantomData<&'call S>);

/// A NUL-terminated string.
#[repr(transparent)]
pub struct Text<'call, S>(pub(crate) *const c_char, PhantomData<&'call S>);

#[cold]
#[track_caller]
pub(crate) fn invalid<T, S: Status>(cause: String) -> Result<T, S> {
    Err(Error::new(S::INVALID_VALUE, cause))
}

impl<'call, T, S> Out<'call, T, S> {
    pub const NULL: Self = Self(std::ptr::null_mut(), PhantomData);

    /// # Safety
    /// The pointer is null, or a `T` may be written there for as long as the result is used.
    pub unsafe fn from_raw(pointer: *mut T) -> Self {
        Self(pointer, PhantomData)
    }

    pub fn as_ptr(self) -> *mut T {
        self.0
    }

    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    pub fn set_if_wanted(self, value: T) {
        if !self.is_null() {
            // SAFETY: not null, and the caller's promise (see the module).
            unsafe { self.0.write_unaligned(value) };
        }
    }

    /// For an argument that is read as well as written.
    pub fn as_input(self) -> In<'call, T, S> {
        In(self.0, PhantomData)
    }

    /// For a `void *` whose type another argument tells.
    ///
    /// # Safety
    /// The caller gave room for a `U`.
    pub unsafe fn cast<U>(self) -> Out<'call, U, S> {
        Out(self.0.cast(), PhantomData)
    }
}

impl<'call, T, S: Status> Out<'call, T, S> {
    /// Checks for null first, so that nothing is created for a result that cannot be delivered.
    #[track_caller]
    pub fn required(self) -> Result<Place<'call, T, S>, S> {
        match self.is_null() {
            true => invalid("a result pointer is null".into()),
            false => Ok(Place(self)),
        }
    }

    #[track_caller]
    pub fn set(self, value: T) -> Result<(), S> {
        self.required()?.set(value)
    }
}

impl<T, S> Place<'_, T, S> {
    /// Always `Ok`, so that a handler can end with it.
    pub fn set(self, value: T) -> Result<(), S> {
        self.0.set_if_wanted(value);
        Ok(())
    }
}

impl<'call, T, S> In<'call, T, S> {
    pub const NULL: Self = Self(std::ptr::null(), PhantomData);

    /// For a pointer inside one of the caller's structures.
    ///
    /// # Safety
    /// The pointer is null, or a `T` may be read there for as long as the result is used.
    pub unsafe fn from_raw(pointer: *const T) -> Self {
        Self(pointer, PhantomData)
    }

    pub fn as_ptr(self) -> *const T {
        self.0
    }

    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    /// For a `void *` whose type another argument tells.
    ///
    /// # Safety
    /// The caller gave a `U`.
    pub unsafe fn cast<U>(self) -> In<'call, U, S> {
        In(self.0.cast(), PhantomData)
    }
}

impl<T: Copy, S: Status> In<'_, T, S> {
    /// `what` names the argument in the log.
    #[track_caller]
    pub fn read(self, what: &str) -> Result<T, S> {
        match self.read_if_given() {
            Some(value) => Ok(value),
            None => invalid(format!("the pointer to {what} is null")),
        }
    }

    pub fn read_if_given(self) -> Option<T> {
        // SAFETY: not null, and the caller's promise (see the module).
        (!self.is_null()).then(|| unsafe { self.0.read_unaligned() })
    }
}

impl<'call, S: Status> Text<'call, S> {
    #[track_caller]
    pub fn read(self, what: &str) -> Result<&'call CStr, S> {
        if self.0.is_null() {
            return invalid(format!("{what} is null"));
        }
        // SAFETY: not null, and the caller's promise (see the module).
        Ok(unsafe { CStr::from_ptr(self.0) })
    }

    #[track_caller]
    pub fn read_path(self) -> Result<PathBuf, S> {
        Ok(os::path_from(self.read("the file name")?))
    }

    /// See [`cuda_macros::PlainArgument`].
    pub fn in_words(self) -> Option<String> {
        let text = self.read("").map(CStr::to_string_lossy);
        Some(text.map_or("null".into(), String::from))
    }
}

macro_rules! plain_pointers {
    ($($type:ident<$($parameter:ident),*>),*) => {$(
        impl<$($parameter),*> Clone for $type<'_, $($parameter),*> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<$($parameter),*> Copy for $type<'_, $($parameter),*> {}
    )*};
}

plain_pointers!(In<T, S>, Out<T, S>, Text<S>);
