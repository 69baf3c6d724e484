//! The PTX compiler.
