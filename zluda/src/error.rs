//! A CUDA error code together with its cause.

use std::panic::Location;

use cuda_types::CUresult;

pub type Result<T = ()> = std::result::Result<T, Error>;

#[derive(Clone, Debug)]
pub struct Error {
    pub code: CUresult,
    /// `None` for an answer that is no fault.
    pub cause: Option<Box<Cause>>,
}

#[derive(Clone, Debug)]
pub struct Cause {
    pub text: String,
    /// The check that failed. A call's repeated failures of one check are reported once.
    pub check: &'static Location<'static>,
    pub report: Report,
}

/// How much of an error the default log level shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Report {
    Once,
    /// Once for each text, since one check can have very different things to say.
    EachText,
    /// Correct programs ask this to find something out.
    Never,
}

impl Error {
    pub const NOT_READY: Self = Self {
        code: CUresult::CUDA_ERROR_NOT_READY,
        cause: None,
    };

    #[cold]
    #[track_caller]
    pub fn new(code: CUresult, text: String) -> Self {
        let cause = Cause {
            text,
            check: Location::caller(),
            report: Report::Once,
        };
        Self {
            code,
            cause: Some(Box::new(cause)),
        }
    }

    pub fn reported(mut self, report: Report) -> Self {
        if let Some(cause) = &mut self.cause {
            cause.report = report;
        }
        self
    }

    pub fn text(&self) -> &str {
        self.cause.as_ref().map_or("", |cause| &cause.text)
    }
}

/// `error!(INVALID_VALUE, "format", ..)` is an [`Error`] with `CUDA_ERROR_INVALID_VALUE`.
macro_rules! error {
    ($code:ident, $($cause:tt)+) => {
        $crate::error::Error::new(
            pastey::paste!(cuda_types::CUresult::[<CUDA_ERROR_ $code>]),
            format!($($cause)+),
        )
    };
}

/// Returns that error.
macro_rules! bail {
    ($($error:tt)+) => {
        return Err(error!($($error)+))
    };
}

/// Returns that error unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($error:tt)+) => {
        if !$condition {
            bail!($($error)+);
        }
    };
}

/// Refuses flags outside `known` with `CUDA_ERROR_INVALID_VALUE`.
#[track_caller]
pub fn known_flags(flags: impl Into<u64>, known: impl Into<u64>) -> Result {
    let unknown = flags.into() & !known.into();
    ensure!(unknown == 0, INVALID_VALUE, "unknown flags {unknown:#x}");
    Ok(())
}

impl From<kernels::Error> for Error {
    fn from(error: kernels::Error) -> Self {
        use kernels::ErrorKind::*;
        let code = match error.kind() {
            InvalidImage => CUresult::CUDA_ERROR_INVALID_IMAGE,
            NoBinaryForGpu => CUresult::CUDA_ERROR_NO_BINARY_FOR_GPU,
            InvalidPtx => CUresult::CUDA_ERROR_INVALID_PTX,
            UnsupportedPtxVersion => CUresult::CUDA_ERROR_UNSUPPORTED_PTX_VERSION,
            Unsupported => CUresult::CUDA_ERROR_NOT_SUPPORTED,
            CompilerNotFound => CUresult::CUDA_ERROR_JIT_COMPILER_NOT_FOUND,
            CompilerFailed => CUresult::CUDA_ERROR_UNKNOWN,
        };
        Self::new(code, error.to_string()).reported(Report::EachText)
    }
}
