//! The trace of calls.
