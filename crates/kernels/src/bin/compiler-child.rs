//! The compiler's child process on its own, for this crate's tests and benchmarks.

fn main() {
    std::process::exit(kernels::child::serve());
}
