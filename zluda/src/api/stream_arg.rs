//! The stream on which a call works: one that the caller names, or the default one.

use std::ops::Deref;
use std::sync::Arc;

use cuda_macros::DefaultStream;
use cuda_types::CUstream;

use crate::core::context::Context;
use crate::core::handle::{Borrowed, Handle};
use crate::core::stream::Stream;
use crate::core::thread;
use crate::error::Result;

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
    pub fn get(self) -> Result<Arc<Stream>> {
        Ok(self.borrow()?.clone())
    }

    /// The same, for the calls that programs make most.
    #[inline(always)]
    pub fn borrow(self) -> Result<StreamRef> {
        if self.0.bits() <= PER_THREAD {
            return self.default_stream().map(StreamRef::Default);
        }
        let stream = self.0.borrow()?;
        stream.context.check()?;
        Ok(StreamRef::Named(stream))
    }

    fn default_stream(self) -> Result<Arc<Stream>> {
        match self.0.bits() {
            PER_THREAD => thread::stream(&Context::current()?),
            _ => Stream::legacy(&Context::current()?),
        }
    }
}

/// A stream for the length of one call.
pub enum StreamRef {
    Named(Borrowed<Stream>),
    Default(Arc<Stream>),
}

impl Deref for StreamRef {
    type Target = Arc<Stream>;

    #[inline]
    fn deref(&self) -> &Arc<Stream> {
        match self {
            Self::Named(stream) => stream,
            Self::Default(stream) => stream,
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

    fn stream(self) -> Result<StreamRef>;
}

impl Ordered for StreamArg {
    const SYNCHRONOUS: bool = false;

    #[inline(always)]
    fn stream(self) -> Result<StreamRef> {
        self.borrow()
    }
}

impl Ordered for DefaultStream {
    const SYNCHRONOUS: bool = true;

    fn stream(self) -> Result<StreamRef> {
        StreamArg(Handle::NULL).in_form(self).borrow()
    }
}
