use cuda_types::CUresult;
pub use edge::Report;

pub type Error = edge::Error<CUresult>;
pub type Result<T = ()> = std::result::Result<T, Error>;

edge::error_macros!(cuda_types::CUresult, CUDA_ERROR_);

pub const NOT_READY: Error = Error::silent(CUresult::CUDA_ERROR_NOT_READY);

/// Refuses flags outside `known` with `CUDA_ERROR_INVALID_VALUE`.
#[track_caller]
pub fn known_flags(flags: impl Into<u64>, known: impl Into<u64>) -> Result {
    let unknown = flags.into() & !known.into();
    ensure!(unknown == 0, INVALID_VALUE, "unknown flags {unknown:#x}");
    Ok(())
}

/// A failure to read or compile an image.
pub fn from_compiler(error: kernels::Error) -> Error {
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
    Error::new(code, error.to_string()).reported(Report::EachText)
}
