//! The stream on which a call works: one that the caller names, or the default one.

use cuda_types::CUstream;
use edge::DefaultStream;

use crate::base::handle::{Borrowed, Handle};
use crate::error::Result;
use crate::queue::context::Context;
use crate::queue::stream::Stream;

/// 0 and 1 are the legacy stream.
const PER_THREAD: usize = 2;

/// A `CUstream`: a handle, or one of three special values.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct StreamArg(Handle<Stream>);

impl StreamArg {
    pub fn from_pointer(stream: CUstream) -> Self {
        Self(Handle::from_pointer(stream))
    }

    pub fn to_pointer(self) -> CUstream {
        self.0.to_pointer()
    }

    /// Gives stream 0 the meaning that it has in one form of a function.
    pub fn in_form(self, default: DefaultStream) -> Self {
        match default {
            DefaultStream::PerThread if self.0.is_null() => Self(Handle::from_bits(PER_THREAD)),
            _ => self,
        }
    }

    /// The stream, in a context that is ready for work.
    #[inline(always)]
    pub fn get(self) -> Result<Borrowed<Stream>> {
        if self.0.bits() <= PER_THREAD {
            return self.default_stream();
        }
        let stream = self.0.borrow()?;
        stream.context.check()?;
        Ok(stream)
    }

    fn default_stream(self) -> Result<Borrowed<Stream>> {
        let context = Context::current()?;
        match self.0.bits() {
            PER_THREAD => context.per_thread_stream()?.borrow(),
            _ => context.legacy_stream()?.borrow(),
        }
    }
}

impl std::fmt::Debug for StreamArg {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

/// The last argument of a handler that serves a synchronous call and its `Async` twin.
pub trait Ordered: Copy {
    const SYNCHRONOUS: bool;

    fn stream(self) -> Result<Borrowed<Stream>>;
}

impl Ordered for StreamArg {
    const SYNCHRONOUS: bool = false;

    #[inline(always)]
    fn stream(self) -> Result<Borrowed<Stream>> {
        self.get()
    }
}

impl Ordered for DefaultStream {
    const SYNCHRONOUS: bool = true;

    fn stream(self) -> Result<Borrowed<Stream>> {
        StreamArg(Handle::NULL).in_form(self).get()
    }
}
