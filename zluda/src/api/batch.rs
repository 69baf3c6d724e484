//! Batches of copies. All are checked before any is queued.

use cuda_types::{CUmemcpySrcAccessOrder as Order, *};

use super::arguments::{In, List, Out};
use super::stream_arg::StreamArg;
use crate::base::handle::{Borrowed, Handle};
use crate::error::{Result, known_flags};
use crate::graph::{Operation, submit};
use crate::queue::stream::{Kind, Stream};
use crate::resources::array::Array;
use crate::resources::copy::{End, Extent, Request, Timing, Transfer};

/// The failing index of an error that is no one copy's.
const NO_INDEX: usize = usize::MAX;

pub fn batch_stream(stream: StreamArg) -> Result<Borrowed<Stream>> {
    let stream = stream.get()?;
    ensure!(
        stream.kind != Kind::Legacy,
        INVALID_VALUE,
        "a batch cannot go on the legacy stream"
    );
    ensure!(
        stream.capture().is_none(),
        STREAM_CAPTURE_UNSUPPORTED,
        "a batch cannot be captured"
    );
    Ok(stream)
}

/// A value for each of `count` items, from values that each hold from a start up to the next.
pub fn spread<T: Copy, U: Copy>(
    values: List<T>,
    starts: List<usize>,
    count: usize,
    check: impl Fn(T) -> Result<U>,
) -> Result<Vec<U>> {
    let value_count = values.count();
    ensure!(
        (1..=count).contains(&value_count),
        INVALID_VALUE,
        "{value_count} attributes do not suit {count} items"
    );
    let (values, starts) = (values.read("attributes")?, starts.read("indices")?);
    let ends = starts[1..].iter().chain([&count]);
    let rise = starts[0] == 0
        && starts
            .iter()
            .zip(ends.clone())
            .all(|(start, end)| start < end);
    ensure!(
        rise,
        INVALID_VALUE,
        "the attributes' indices must start at 0, rise, and stay below {count}"
    );
    let mut spread = Vec::new();
    for (&value, &end) in values.iter().zip(ends) {
        spread.resize(end, check(value)?);
    }
    Ok(spread)
}

fn timing(order: Order, flags: u32) -> Result<Timing> {
    known_flags(
        flags,
        CUmemcpyFlags::CU_MEMCPY_FLAG_PREFER_OVERLAP_WITH_COMPUTE.0,
    )?;
    let known =
        Order::CU_MEMCPY_SRC_ACCESS_ORDER_STREAM.0..=Order::CU_MEMCPY_SRC_ACCESS_ORDER_ANY.0;
    ensure!(
        known.contains(&order.0),
        INVALID_VALUE,
        "there is no source access order {}",
        order.0
    );
    Ok(match order {
        Order::CU_MEMCPY_SRC_ACCESS_ORDER_DURING_API_CALL => Timing::ReadsNow,
        _ => Timing::Deferred,
    })
}

fn submit_all(
    stream: &Stream,
    copies: impl Iterator<Item = Result<(Request, Timing)>>,
    failed: Out<usize>,
) -> Result {
    let check = |(index, copy): (usize, Result<(Request, Timing)>)| {
        let checked = copy.and_then(|(request, timing)| Transfer::new(&request, timing));
        checked.inspect_err(|_| failed.set_if_wanted(index))
    };
    let copies: Vec<_> = copies.enumerate().map(check).collect::<Result<_>>()?;
    submit(stream, Operation::Copies(&copies))
}

pub unsafe fn lines_with_index(
    dsts: List<usize>,
    srcs: List<usize>,
    sizes: List<usize>,
    attributes: List<CUmemcpyAttributes>,
    starts: List<usize>,
    failed: Out<usize>,
    stream: StreamArg,
) -> Result {
    failed.set_if_wanted(NO_INDEX);
    let stream = batch_stream(stream)?;
    let (dsts, srcs, sizes) = (
        dsts.read("destinations")?,
        srcs.read("sources")?,
        sizes.read("sizes")?,
    );
    let timings = spread(attributes, starts, sizes.len(), |given| {
        timing(given.srcAccessOrder, given.flags)
    })?;
    let copies = timings.into_iter().enumerate().map(|(index, timing)| {
        let (dst, src) = (End::any(dsts[index]), End::any(srcs[index]));
        // SAFETY: the caller's promise.
        Ok((
            unsafe { Request::new(dst, src, Extent::line(sizes[index])) },
            timing,
        ))
    });
    submit_all(&stream, copies, failed)
}

pub unsafe fn lines(
    dsts: List<usize>,
    srcs: List<usize>,
    sizes: List<usize>,
    attributes: List<CUmemcpyAttributes>,
    starts: List<usize>,
    stream: StreamArg,
) -> Result {
    // SAFETY: the caller's promise.
    unsafe { lines_with_index(dsts, srcs, sizes, attributes, starts, Out::NULL, stream) }
}

/// The operand with its widths still in elements, and the size of those if it is an array.
fn operand(operand: &CUmemcpy3DOperand) -> Result<(End, Option<usize>)> {
    match operand.type_ {
        CUmemcpy3DOperandType::CU_MEMCPY_OPERAND_TYPE_POINTER => {
            // SAFETY: the type says which member is set.
            let pointer = unsafe { operand.op.ptr };
            let mut end = End::any(pointer.ptr as usize);
            (end.layout.pitch, end.layout.rows) = (pointer.rowLength, pointer.layerHeight);
            Ok((end, None))
        }
        CUmemcpy3DOperandType::CU_MEMCPY_OPERAND_TYPE_ARRAY => {
            // SAFETY: as above.
            let given = unsafe { operand.op.array };
            let array = Handle::<Array>::from_pointer(given.array);
            let mut end = End::array(array, 0);
            end.layout.origin = [given.offset.x, given.offset.y, given.offset.z];
            Ok((end, Some(array.get()?.format.element_bytes())))
        }
        other => bail!(INVALID_VALUE, "there is no operand type {}", other.0),
    }
}

unsafe fn box_request(copy: &CUDA_MEMCPY3D_BATCH_OP) -> Result<(Request, Timing)> {
    let ((mut dst, to), (mut src, from)) = (operand(&copy.dst)?, operand(&copy.src)?);
    ensure!(
        to.zip(from).is_none_or(|(to, from)| to == from),
        INVALID_VALUE,
        "the arrays' elements differ in size"
    );
    let CUextent3D {
        mut width,
        height,
        depth,
    } = copy.extent;
    let [to_x, from_x] =
        [&mut dst.layout.origin, &mut src.layout.origin].map(|origin| &mut origin[0]);
    for count in [
        &mut width,
        to_x,
        from_x,
        &mut dst.layout.pitch,
        &mut src.layout.pitch,
    ] {
        *count = count.saturating_mul(to.or(from).unwrap_or(1));
    }
    // SAFETY: the caller's promise.
    let request = unsafe {
        Request::new(
            dst,
            src,
            Extent {
                width,
                height,
                depth,
            },
        )
    };
    Ok((request, timing(copy.srcAccessOrder, copy.flags)?))
}

pub unsafe fn boxes_with_index(
    copies: List<CUDA_MEMCPY3D_BATCH_OP>,
    failed: Out<usize>,
    flags: u64,
    stream: StreamArg,
) -> Result {
    failed.set_if_wanted(NO_INDEX);
    let stream = batch_stream(stream)?;
    known_flags(flags, 0u32)?;
    ensure!(copies.count() > 0, INVALID_VALUE, "the batch is empty");
    // SAFETY: the caller's promise.
    let request = |copy| unsafe { box_request(copy) };
    submit_all(&stream, copies.read("copies")?.iter().map(request), failed)
}

pub unsafe fn boxes(copies: List<CUDA_MEMCPY3D_BATCH_OP>, flags: u64, stream: StreamArg) -> Result {
    // SAFETY: the caller's promise.
    unsafe { boxes_with_index(copies, Out::NULL, flags, stream) }
}

pub unsafe fn line_with(
    dst: usize,
    src: usize,
    bytes: usize,
    attributes: In<CUmemcpyAttributes>,
    stream: StreamArg,
) -> Result {
    let given = attributes.read("the attributes")?;
    // SAFETY: the caller's promise.
    let request = unsafe { Request::new(End::any(dst), End::any(src), Extent::line(bytes)) };
    submit_one(stream, &request, timing(given.srcAccessOrder, given.flags)?)
}

pub unsafe fn box_with(copy: In<CUDA_MEMCPY3D_BATCH_OP>, flags: u64, stream: StreamArg) -> Result {
    known_flags(flags, 0u32)?;
    // SAFETY: the caller's promise.
    let (request, timing) = unsafe { box_request(&copy.read("the copy")?) }?;
    submit_one(stream, &request, timing)
}

/// Unlike a batch, it can go on any stream, and be captured if it is in stream order.
fn submit_one(stream: StreamArg, request: &Request, timing: Timing) -> Result {
    let stream = stream.get()?;
    let is_node = timing == Timing::Deferred && stream.capture().is_some();
    submit(
        &stream,
        Operation::Copy(
            request,
            if is_node {
                Timing::Asynchronous
            } else {
                timing
            },
        ),
    )
}
