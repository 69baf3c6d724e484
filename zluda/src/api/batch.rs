//! Batches of copies. All are checked before any is queued.

use std::sync::Arc;

use cuda_types::{CUmemcpySrcAccessOrder as Order, *};

use super::stream_arg::StreamArg;
use crate::abi::{In, Out};
use crate::core::array::Array;
use crate::core::capture;
use crate::core::copy::{End, Extent, Request, Transfer};
use crate::core::handle::Handle;
use crate::core::stream::{Kind, Stream};
use crate::error::{Result, known_flags};

/// The failing index of an error that is no one copy's.
const NO_INDEX: usize = usize::MAX;

pub fn batch_stream(stream: StreamArg) -> Result<Arc<Stream>> {
    let stream = stream.get()?;
    ensure!(
        stream.kind != Kind::Legacy,
        INVALID_VALUE,
        "a batch cannot go on the legacy stream"
    );
    ensure!(
        !capture::is_on(&stream),
        STREAM_CAPTURE_UNSUPPORTED,
        "a batch cannot be captured"
    );
    Ok(stream)
}

/// A value for each of `count` items, from values that each hold from a start up to the next.
pub fn spread<T: Copy, U: Copy>(
    values: In<T>,
    starts: In<usize>,
    value_count: usize,
    count: usize,
    check: impl Fn(T) -> Result<U>,
) -> Result<Vec<U>> {
    ensure!(
        (1..=count).contains(&value_count),
        INVALID_VALUE,
        "{value_count} attributes do not suit {count} items"
    );
    let (values, starts) = (
        values.slice(value_count, "attributes")?,
        starts.slice(value_count, "indices")?,
    );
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

fn check_order(order: Order, flags: u32) -> Result<Order> {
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
    Ok(order)
}

fn submit(
    stream: &Arc<Stream>,
    copies: impl Iterator<Item = Result<(Request, Order)>>,
    failed: Out<usize>,
) -> Result {
    let check = |(index, copy): (usize, Result<(Request, Order)>)| {
        let checked = copy.and_then(|(request, order)| Ok((request.check_asynchronous()?, order)));
        checked.inspect_err(|_| failed.set_if_wanted(index))
    };
    let copies: Vec<(Transfer, _)> = copies.enumerate().map(check).collect::<Result<_>>()?;
    let device = stream.context.device;
    stream.in_order(|queue| {
        copies
            .iter()
            .try_for_each(|(transfer, order)| match *order {
                Order::CU_MEMCPY_SRC_ACCESS_ORDER_DURING_API_CALL => {
                    transfer.run_reading_now(device, queue)
                }
                _ => transfer.run_deferred(device, queue),
            })
    })
}

#[expect(clippy::too_many_arguments, reason = "they are CUDA's")]
pub fn lines_with_index(
    dsts: In<usize>,
    srcs: In<usize>,
    sizes: In<usize>,
    count: usize,
    attributes: In<CUmemcpyAttributes>,
    starts: In<usize>,
    attribute_count: usize,
    failed: Out<usize>,
    stream: StreamArg,
) -> Result {
    failed.set_if_wanted(NO_INDEX);
    let stream = batch_stream(stream)?;
    let (dsts, srcs, sizes) = (
        dsts.slice(count, "destinations")?,
        srcs.slice(count, "sources")?,
        sizes.slice(count, "sizes")?,
    );
    let orders = spread(attributes, starts, attribute_count, count, |given| {
        check_order(given.srcAccessOrder, given.flags)
    })?;
    let copies = orders.into_iter().enumerate().map(|(index, order)| {
        let (dst, src, extent) = (
            End::any(dsts[index]),
            End::any(srcs[index]),
            Extent::line(sizes[index]),
        );
        Ok((Request { dst, src, extent }, order))
    });
    submit(&stream, copies, failed)
}

#[expect(clippy::too_many_arguments, reason = "they are CUDA's")]
pub fn lines(
    dsts: In<usize>,
    srcs: In<usize>,
    sizes: In<usize>,
    count: usize,
    attributes: In<CUmemcpyAttributes>,
    starts: In<usize>,
    attribute_count: usize,
    stream: StreamArg,
) -> Result {
    lines_with_index(
        dsts,
        srcs,
        sizes,
        count,
        attributes,
        starts,
        attribute_count,
        Out::NULL,
        stream,
    )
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

fn box_request(copy: &CUDA_MEMCPY3D_BATCH_OP) -> Result<(Request, Order)> {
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
    let request = Request {
        dst,
        src,
        extent: Extent {
            width,
            height,
            depth,
        },
    };
    Ok((request, check_order(copy.srcAccessOrder, copy.flags)?))
}

pub fn boxes_with_index(
    count: usize,
    copies: In<CUDA_MEMCPY3D_BATCH_OP>,
    failed: Out<usize>,
    flags: u64,
    stream: StreamArg,
) -> Result {
    failed.set_if_wanted(NO_INDEX);
    let stream = batch_stream(stream)?;
    known_flags(flags, 0u32)?;
    ensure!(count > 0, INVALID_VALUE, "the batch is empty");
    submit(
        &stream,
        copies.slice(count, "copies")?.iter().map(box_request),
        failed,
    )
}

pub fn boxes(
    count: usize,
    copies: In<CUDA_MEMCPY3D_BATCH_OP>,
    flags: u64,
    stream: StreamArg,
) -> Result {
    boxes_with_index(count, copies, Out::NULL, flags, stream)
}
