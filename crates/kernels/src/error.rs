use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ErrorKind {
    /// Neither PTX nor a well-formed binary image.
    InvalidImage,
    /// A well-formed image with no PTX that we can reach.
    NoBinaryForGpu,
    InvalidPtx,
    UnsupportedPtxVersion,
    /// Valid PTX that cannot be compiled, or a GPU that cannot be compiled for.
    Unsupported,
    CompilerNotFound,
    CompilerFailed,
}

/// Its text explains itself, and is meant for the user.
#[derive(Debug, Clone)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { kind, message }
    }

    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<ptx::Error> for Error {
    fn from(error: ptx::Error) -> Self {
        let kind = match error.kind() {
            ptx::ErrorKind::NotPtx => ErrorKind::InvalidImage,
            ptx::ErrorKind::Invalid => ErrorKind::InvalidPtx,
            ptx::ErrorKind::UnsupportedVersion => ErrorKind::UnsupportedPtxVersion,
            ptx::ErrorKind::Unsupported => ErrorKind::Unsupported,
        };
        Self::new(kind, error.to_string())
    }
}
