//! The exported functions.
//!
//! Like AMD's runtime, they trust their caller's pointers and signal handles to be null or valid.
//! The types here carry that trust: Rust code cannot make one, so they only ever come from C.

mod agent;
mod copy;
mod executable;
mod image;
mod memory;
mod queue;
mod signal;
mod system;
mod unimplemented;
mod virtual_memory;

use crate::abi::*;
use crate::runtime::Runtime;
use crate::signal::Signal;
use crate::status::{INVALID_ARGUMENT, Result, require};
use crate::topology::Agent;
use std::ffi::{CStr, c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};

type Status = hsa_status_t;

/// An `hsa_signal_t`.
type SignalHandle = Option<&'static Signal>;

/// Runs the body of an exported function that needs no runtime.
fn guard(body: impl FnOnce() -> Result) -> Status {
    catch_unwind(AssertUnwindSafe(body))
        .unwrap_or(Err(HSA_STATUS_ERROR))
        .err()
        .unwrap_or(HSA_STATUS_SUCCESS)
}

/// Runs the body of an exported function.
fn call(body: impl FnOnce(&'static Runtime) -> Result) -> Status {
    guard(|| body(Runtime::get()?))
}

/// A pointer through which the caller takes a result.
#[repr(transparent)]
struct Out<T>(*mut T);

impl<T> Out<T> {
    fn set(self, value: T) -> Result {
        self.set_with(|| Ok(value))
    }

    /// Calls `make` only if there is somewhere to put its result.
    fn set_with(self, make: impl FnOnce() -> Result<T>) -> Result {
        require(!self.0.is_null(), INVALID_ARGUMENT)?;
        let value = make()?;
        // SAFETY: the caller passed room for a `T`.
        unsafe { self.0.write_unaligned(value) };
        Ok(())
    }

    fn set_if_wanted(self, value: T) -> Result {
        if self.0.is_null() {
            Ok(())
        } else {
            self.set(value)
        }
    }
}

/// The result of a query, whose type depends on the attribute.
#[repr(transparent)]
struct Answer(*mut c_void);

impl Answer {
    /// `T` must be the type that HSA gives this attribute.
    fn set<T: Copy>(self, value: T) -> Result {
        Out(self.0.cast()).set(value)
    }

    /// Exactly these bytes, for an attribute whose size the caller has asked for.
    fn set_bytes(self, bytes: &[u8]) -> Result {
        require(!self.0.is_null(), INVALID_ARGUMENT)?;
        // SAFETY: the caller passed room for the attribute.
        unsafe {
            self.0
                .cast::<u8>()
                .copy_from_nonoverlapping(bytes.as_ptr(), bytes.len())
        };
        Ok(())
    }

    /// Text, padded with zeros to `size` bytes.
    fn set_text(self, text: &str, size: usize) -> Result {
        self.set_bytes(
            &text
                .bytes()
                .chain(std::iter::repeat(0))
                .take(size)
                .collect::<Vec<_>>(),
        )
    }
}

/// An array whose length is another argument.
#[repr(transparent)]
struct Array<T>(*mut T);

impl<T> Array<T> {
    fn get(&self, length: usize) -> Result<&[T]> {
        if length == 0 {
            return Ok(&[]);
        }
        require(!self.0.is_null(), INVALID_ARGUMENT)?;
        // SAFETY: the caller passed this many elements.
        Ok(unsafe { std::slice::from_raw_parts(self.0, length) })
    }

    /// For the arrays that HSA has the callee write to.
    fn element(&self, index: usize) -> Out<T> {
        Out(self.0.wrapping_add(index))
    }
}

impl Array<hsa_agent_t> {
    fn agents(&self, runtime: &Runtime, length: usize) -> Result<Vec<Agent>> {
        self.get(length)?
            .iter()
            .map(|handle| Agent::find(runtime, *handle))
            .collect()
    }
}

impl Array<SignalHandle> {
    fn signals(&self, length: u32) -> Result<Vec<&'static Signal>> {
        self.get(length as usize)?
            .iter()
            .map(|it| it.ok_or(HSA_STATUS_ERROR_INVALID_SIGNAL))
            .collect()
    }
}

#[repr(transparent)]
struct Text(*const c_char);

impl Text {
    fn get(&self) -> Result<String> {
        require(!self.0.is_null(), INVALID_ARGUMENT)?;
        // SAFETY: the caller passed a C string.
        Ok(unsafe { CStr::from_ptr(self.0) }.to_string_lossy().into())
    }
}

/// A pointer that we only keep, compare or hand back.
type Address = u64;

type Visitor<T> = Option<extern "C" fn(T, Address) -> Status>;

/// Stops at the first item for which the visitor does not succeed.
fn visit<T>(items: impl IntoIterator<Item = T>, visitor: Visitor<T>, data: Address) -> Result {
    let visitor = visitor.ok_or(INVALID_ARGUMENT)?;
    items
        .into_iter()
        .map(|item| visitor(item, data))
        .try_for_each(|status| require(status == HSA_STATUS_SUCCESS, status))
}
