//! The one way into a stream.

use super::capture;
use super::operation::Operation;
use crate::error::Result;
use crate::queue::stream::Stream;

/// Runs the operation in the stream's order or, if the stream is being captured, makes it a node.
/// Launching the graph then runs it as this would have.
#[inline(always)]
pub fn submit(stream: &Stream, operation: Operation) -> Result {
    match stream.capture() {
        None => operation.run_on(stream),
        // A copy, so that the original has no address and the caller's constants fold.
        Some(capture) => capture::add(capture, stream, &{ operation }),
    }
}
