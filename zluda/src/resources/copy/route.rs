//! Breaks a copy into steps that HIP makes correctly and without an unwanted wait.
//!
//! No copy needs free device memory: a step that would go through some goes through pinned memory
//! on a full GPU, with the host's share done by HIP's callback thread.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::crew::{self, Piece, Work};
use super::direct::direction;
use super::extent::Extent;
use super::linear::Linear;
use super::side::{Side, Window};
use crate::device::Device;
use crate::error::Result;
use crate::hip::{Memory, Pattern, Queue};
use crate::memory::Residence;
use crate::queue::context::Context;
use crate::resources::scratch::{PIECE_BYTES, Scratch};

/// An upload from pageable memory that is worth several threads.
const LARGE_UPLOAD_BYTES: usize = 16 << 20;
/// One transfer of such a copy, and how many it has pinned memory for at a time.
const SHARED_PIECE_BYTES: usize = 2 << 20;
const BATCH_PIECES: usize = 12;

/// What a temporary is for. One copy can need several at once, but only one of each.
#[derive(Clone, Copy)]
enum Purpose {
    Staging,
    Writing,
    Reading,
    Workspace,
}

/// The way to a queue, with the temporaries that its work uses in turn.
pub struct Route {
    pub queue: Queue,
    pub device: &'static Device,
    temporaries: RefCell<Vec<Option<Rc<Scratch>>>>,
    is_rehearsing: Cell<bool>,
}

impl Route {
    #[inline(always)]
    pub fn new(device: &'static Device, queue: Queue) -> Self {
        Self {
            queue,
            device,
            temporaries: RefCell::default(),
            is_rehearsing: false.into(),
        }
    }

    /// Has `work` take its temporaries and queue nothing. Run again, it cannot lack memory.
    pub fn rehearse(&self, work: impl FnOnce() -> Result) -> Result {
        self.is_rehearsing.set(true);
        let result = work();
        self.is_rehearsing.set(false);
        result
    }

    pub fn is_rehearsing(&self) -> bool {
        self.is_rehearsing.get()
    }

    /// Queues the copy. It is done with pageable memory when it returns, so it waits for the queue
    /// where CUDA's does: when the destination is pageable, or when both sides are host memory.
    #[inline]
    pub fn copy(&self, dst: &Side, src: &Side) -> Result {
        self.dispatch(dst, src, false)
    }

    /// Queues the copy and never waits: pageable memory is touched only when the queue gets there.
    pub(super) fn copy_deferred(&self, dst: &Side<'static>, src: &Side<'static>) -> Result {
        self.dispatch(dst, src, true)
    }

    fn dispatch(&self, dst: &Side, src: &Side, deferred: bool) -> Result {
        use Residence::{Device, Managed, Pageable};
        let extent = dst.extent();
        assert_eq!(extent, src.extent());
        if let Side::Linear(to) = dst {
            to.check_writable()?;
        }
        if let Some(seam) = dst.seam().or_else(|| src.seam()) {
            let copy =
                |(at, part)| self.dispatch(&dst.part(at, part), &src.part(at, part), deferred);
            return extent.split_near(seam).into_iter().try_for_each(copy);
        }
        match (dst, src) {
            _ if is_one_step(dst, src) => self.step(dst, src),
            (Side::Linear(to), Side::Linear(from))
                if (to.residence().is_host() && from.residence().is_host())
                    || (to.residence(), from.residence()) == (Pageable, Managed) =>
            {
                if deferred {
                    return self.copy_in_callback(to, from);
                }
                self.queue.synchronize()?;
                to.copy_on_host(from);
                Ok(())
            }
            (_, Side::Linear(from))
                if !deferred
                    && from.residence() == Pageable
                    && extent.bytes() >= LARGE_UPLOAD_BYTES
                    && crew::has_helpers() =>
            {
                // Earlier work may write the source.
                self.queue.synchronize()?;
                self.stage_in_with_crew(dst, |staged: &Linear, at| {
                    staged.copy_on_host(&from.part(at, staged.extent()))
                })
            }
            // HIP pins a large range in place, which beats one thread's copying it twice.
            (Side::Linear(to), Side::Linear(from))
                if !deferred
                    && matches!(
                        (to.residence(), from.residence()),
                        (Device, Pageable) | (Pageable, Device)
                    )
                    && extent.bytes() > PIECE_BYTES
                    && to.is_contiguous()
                    && from.is_contiguous() =>
            {
                // HIP would wait with the stream locked, and so hold up other threads that use it.
                self.queue.synchronize()?;
                let queued = self.step(dst, src);
                // Until a wait succeeds, HIP may be using memory that is about to be the caller's.
                queued.and(
                    self.queue
                        .synchronize()
                        .inspect_err(|_| _ = self.queue.synchronize()),
                )
            }
            (_, Side::Linear(from)) if from.residence() == Pageable => {
                extent.pieces().try_for_each(|(at, piece)| {
                    self.stage_in(&dst.part(at, piece), &from.part(at, piece), deferred)
                })
            }
            (Side::Linear(to), _) if to.residence() == Pageable => {
                extent.pieces().try_for_each(|(at, piece)| {
                    self.stage_out(&to.part(at, piece), &src.part(at, piece), deferred)
                })
            }
            _ => extent.pieces().try_for_each(|(at, piece)| {
                self.bounce(&dst.part(at, piece), &src.part(at, piece))
            }),
        }
    }

    /// Workaround *own staging*: HIP waits for the stream before it reads pageable memory, or reads
    /// it after the call has returned. CUDA reads it during the call and does not wait.
    fn stage_in(&self, dst: &Side, src: &Linear, deferred: bool) -> Result {
        let extent = src.extent();
        let loan = match deferred {
            true => self.staging(extent)?,
            false => Rc::new(self.for_host(extent)?),
        };
        let staged = box_in(&loan, extent);
        match deferred {
            true => self.copy_in_callback(&staged, src)?,
            false => staged.copy_on_host(src),
        }
        self.copy(dst, &Side::Linear(staged))
    }

    fn stage_out(&self, dst: &Linear, src: &Side, deferred: bool) -> Result {
        let extent = dst.extent();
        if deferred {
            let loan = self.staging(extent)?;
            self.copy(&Side::Linear(box_in(&loan, extent)), src)?;
            return self.copy_in_callback(dst, &box_in(&loan, extent));
        }
        self.read_back(src, |staged| dst.copy_on_host(staged))
    }

    /// It does not wait for the last transfers.
    pub(super) fn stage_in_with_crew(&self, dst: &Side, fill: impl Work) -> Result {
        self.in_batches(dst.extent(), |pieces| {
            crew::share(pieces, &fill, |&(at, staged)| {
                self.copy(&dst.part(at, staged.extent()), &Side::Linear(staged))
            })
        })
    }

    pub(super) fn stage_out_with_crew(&self, src: &Side, read: impl Work) -> Result {
        self.in_batches(src.extent(), |pieces| {
            for &(at, staged) in pieces {
                self.copy(&Side::Linear(staged), &src.part(at, staged.extent()))?;
            }
            self.queue.synchronize()?;
            crew::share(pieces, &read, |_| Ok(()))
        })
    }

    fn in_batches(&self, extent: Extent, work: impl Fn(&[Piece]) -> Result) -> Result {
        let mut rest = extent.pieces_within(SHARED_PIECE_BYTES).peekable();
        while rest.peek().is_some() {
            let lend = |(at, piece)| Ok((at, piece, self.for_host(piece)?));
            let loans: Vec<_> =
                (rest.by_ref().take(BATCH_PIECES).map(lend)).collect::<Result<_>>()?;
            let pieces: Vec<_> = loans
                .iter()
                .map(|(at, piece, loan)| (*at, box_in(loan, *piece)))
                .collect();
            work(&pieces)?;
        }
        Ok(())
    }

    /// Copies one piece to pinned memory, waits, and shows that to `read`.
    pub(super) fn read_back(&self, src: &Side, read: impl FnOnce(&Linear)) -> Result {
        let extent = src.extent();
        let mut loan = self.for_host(extent)?;
        self.copy(&Side::Linear(box_in(&loan, extent)), src)?;
        loan.settle()?;
        read(&box_in(&loan, extent));
        Ok(())
    }

    /// Goes through a buffer, in which an array's elements can be changed in part. Neither side is
    /// pageable.
    fn bounce(&self, dst: &Side, src: &Side) -> Result {
        let extent = dst.extent();
        match (dst, src) {
            (Side::Array(window), _) => {
                self.through(window, Purpose::Writing, |whole, buffer, inside| {
                    if whole.extent() != extent {
                        self.step(buffer, whole)?;
                    }
                    self.dispatch(inside, src, true)?;
                    self.step(whole, buffer)
                })
            }
            (_, Side::Array(window)) => {
                self.through(window, Purpose::Reading, |whole, buffer, inside| {
                    self.step(buffer, whole)?;
                    self.dispatch(dst, inside, true)
                })
            }
            (Side::Linear(to), Side::Linear(from)) => {
                match self.device_temporary(Purpose::Reading, extent)? {
                    Some(loan) => {
                        let buffer = Side::Linear(box_in(&loan, extent));
                        self.step(&buffer, src)?;
                        self.step(dst, &buffer)
                    }
                    None => self.copy_in_callback(to, from),
                }
            }
        }
    }

    /// Gives `copy` the window's whole elements, a buffer for them, and the window's part of that.
    fn through(
        &self,
        window: &Window,
        purpose: Purpose,
        copy: impl FnOnce(&Side, &Side, &Side) -> Result,
    ) -> Result {
        let (whole, inside) = window.widened();
        let size = whole.extent();
        let loan = self.temporary(purpose, size.bytes(), |bytes| {
            let on_device = Scratch::on_device_if_room(self.device, self.queue, bytes)?;
            on_device.map_or_else(|| Scratch::pinned(self.device, self.queue, bytes), Ok)
        })?;
        let buffer = Side::Linear(box_in(&loan, size));
        copy(
            &Side::Array(whole),
            &buffer,
            &buffer.part(inside, window.extent()),
        )
    }

    /// Fills memory that the host can reach. HIP would wait first: see *no host blits*.
    pub fn fill_off_device(&self, target: &Linear<'static>, pattern: Pattern) -> Result {
        let mut pieces = target.extent().pieces().peekable();
        let largest = pieces.peek().map_or(target.extent(), |(_, piece)| *piece);
        let loan = self.device_temporary(Purpose::Reading, largest)?;
        if self.is_rehearsing() {
            return Ok(());
        }
        let Some(loan) = loan else {
            let target = *target;
            return self.queue.call_back(move || target.fill_on_host(pattern));
        };
        let filled = box_in(&loan, largest);
        // SAFETY: the temporary is ours, and that large.
        unsafe { self.queue.fill(filled.address(), pattern, largest.bytes()) }?;
        pieces.try_for_each(|(at, piece)| {
            self.copy(
                &Side::Linear(target.part(at, piece)),
                &Side::Linear(filled.part([0; 3], piece)),
            )
        })
    }

    /// One call to HIP.
    #[inline]
    fn step(&self, dst: &Side, src: &Side) -> Result {
        let extent = dst.extent();
        // SAFETY: the sides are valid and of one extent, and `dispatch` waits if one is pageable. HIP
        // knows all other memory, whose free waits for the queue.
        unsafe {
            match (dst, src) {
                _ if self.is_rehearsing() => Ok(()),
                (Side::Linear(to), Side::Linear(from))
                    if to.is_contiguous() && from.is_contiguous() =>
                {
                    let direction = direction(to.residence(), from.residence());
                    (self.queue).copy_bytes(to.address(), from.address(), extent.bytes(), direction)
                }
                _ => (self.queue).copy_box(dst.endpoint(), src.endpoint(), extent.as_array()),
            }
        }
    }

    fn copy_in_callback(&self, dst: &Linear, src: &Linear) -> Result {
        if self.is_rehearsing() {
            return Ok(());
        }
        // SAFETY: pageable memory gets here only from `copy_deferred`, whose sides last. HIP's frees
        // wait for the callback, and so does the next user of a temporary.
        let (dst, src) = unsafe { (dst.detached(), src.detached()) };
        self.queue.call_back(move || dst.copy_on_host(&src))
    }

    /// Pinned memory that the host can fill now.
    pub(super) fn for_host(&self, extent: Extent) -> Result<Scratch> {
        Scratch::for_host(self.device, self.queue, extent.bytes())
    }

    fn staging(&self, extent: Extent) -> Result<Rc<Scratch>> {
        self.temporary(Purpose::Staging, extent.bytes(), |bytes| {
            Scratch::pinned(self.device, self.queue, bytes)
        })
    }

    pub fn workspace(&self, bytes: usize) -> Result<Rc<Scratch>> {
        self.temporary(Purpose::Workspace, bytes, |bytes| {
            Scratch::on_device(self.device, self.queue, bytes)
        })
    }

    /// `None` on a full GPU.
    fn device_temporary(&self, purpose: Purpose, extent: Extent) -> Result<Option<Rc<Scratch>>> {
        let loan = match self.kept(purpose, extent.bytes()) {
            Some(kept) => Some(kept),
            None => Scratch::on_device_if_room(self.device, self.queue, extent.bytes())?
                .map(|loan| self.keep(purpose, loan)),
        };
        Ok(loan.filter(|loan| loan.memory().is_on_device()))
    }

    fn temporary(
        &self,
        purpose: Purpose,
        bytes: usize,
        lend: impl FnOnce(usize) -> Result<Scratch>,
    ) -> Result<Rc<Scratch>> {
        match self.kept(purpose, bytes) {
            Some(kept) => Ok(kept),
            None => Ok(self.keep(purpose, lend(bytes)?)),
        }
    }

    fn kept(&self, purpose: Purpose, bytes: usize) -> Option<Rc<Scratch>> {
        let kept = self.temporaries.borrow().get(purpose as usize)?.clone();
        kept.filter(|loan| loan.memory().bytes() >= bytes)
    }

    fn keep(&self, purpose: Purpose, loan: Scratch) -> Rc<Scratch> {
        let mut temporaries = self.temporaries.borrow_mut();
        temporaries.resize(Purpose::Workspace as usize + 1, None);
        temporaries[purpose as usize].insert(Rc::new(loan)).clone()
    }
}

pub(super) fn box_in(loan: &Scratch, extent: Extent) -> Linear<'_> {
    Linear::within(loan.memory(), loan.memory().address(), extent)
}

#[inline]
fn is_one_step(dst: &Side, src: &Side) -> bool {
    use Residence::{Device, Pageable};
    match (dst, src) {
        // Workaround *no host blits*: when the host can reach both sides, HIP waits for the stream
        // and then copies or fills on the CPU.
        (Side::Linear(to), Side::Linear(from)) => {
            let residences = [to.residence(), from.residence()];
            residences.contains(&Device) && !residences.contains(&Pageable)
        }
        (Side::Array(window), Side::Linear(linear))
        | (Side::Linear(linear), Side::Array(window)) => {
            linear.residence() != Pageable
                && window.has_whole_elements()
                && linear.suits_elements_of(window.element_bytes())
        }
        // Between formats HIP would convert the values, where CUDA moves the bytes.
        (Side::Array(to), Side::Array(from)) => {
            to.array.image.format == from.array.image.format
                && to.has_whole_elements()
                && from.has_whole_elements()
        }
    }
}

/// Puts bytes in memory of the driver's own, without waiting for the program's streams.
pub fn upload(context: &Context, memory: &Memory, address: usize, bytes: &[u8]) -> Result {
    let (src, extent) = (Linear::of_bytes(bytes), Extent::line(bytes.len()));
    let dst = Linear::within(memory, address, extent);
    context.run_apart(|queue| {
        Route::new(context.device, queue).copy(&Side::Linear(dst), &Side::Linear(src))
    })
}
