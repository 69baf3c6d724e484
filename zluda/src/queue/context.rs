//! Contexts. HIP has only one for each GPU, so they are entirely ours.

use std::any::Any;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use cuda_types::CUfunc_cache;

use super::event::Event;
use super::state::ContextState;
use super::stream::{Kind, Stream};
use super::stream_set::{Green, StreamSet};
use crate::base::handle::{Handle, object};
use crate::base::id::Owner;
use crate::base::id::new_id;
use crate::base::launch_attributes::{GREATEST_PRIORITY, LEAST_PRIORITY};
use crate::base::point::Point;
use crate::device::Device;
use crate::device::Units;
use crate::device::limits::DEFAULT_STACK_BYTES;
use crate::error::Result;
use crate::hip::{Memory, Pattern, Queue};
use crate::locks::{Lazy, Mutex};
use crate::memory::{self, reclaim};

/// With those that are being destroyed.
static ALL: Mutex<Vec<Arc<Context>>> = Mutex::new(Vec::new());

type EndCallback = Box<dyn FnOnce() + Send>;

/// A green context is one too. It has streams of its own, and shares all else with a primary one.
pub struct Context {
    pub handle: Handle<Context>,
    pub state: Arc<ContextState>,
    pub is_primary: bool,
    pub settings: Arc<Mutex<Settings>>,
    /// What NVIDIA's runtime library keeps here.
    pub attachment: Arc<OnceLock<Box<dyn Any + Send + Sync>>>,
    end_callbacks: Arc<Mutex<Vec<EndCallback>>>,
    streams: Arc<StreamSet>,
    legacy_stream: Lazy<Handle<Stream>>,
    heap: Arc<Lazy<Memory>>,
    slabs: Arc<Lazy<Memory>>,
    print_cursor: Arc<Lazy<Memory>>,
}

pub struct Settings {
    pub flags: u32,
    /// How many more times `cuCtxAttach` has been called than `cuCtxDetach`.
    pub attachments: usize,
    pub stack_bytes: usize,
    pub heap_bytes: usize,
    /// Hints that a Radeon has no use for. Programs read them back.
    pub pending_launches: usize,
    pub l2_fetch_bytes: usize,
    pub cache: CUfunc_cache,
    /// The contexts whose memory this one may use.
    pub peers: Vec<u64>,
}

object!(Context, "context", INVALID_CONTEXT);

impl Deref for Context {
    type Target = ContextState;

    #[inline(always)]
    fn deref(&self) -> &ContextState {
        &self.state
    }
}

pub fn all() -> Vec<Arc<Context>> {
    ALL.lock().clone()
}

/// Whether no stream has work, so that HIP would free memory without waiting.
pub fn all_are_idle() -> bool {
    let mut timelines = all().into_iter().flat_map(|context| context.streams.list());
    timelines.all(|timeline| timeline.has_ended())
}

impl Context {
    /// Makes a context that `handle`, which is reserved or closed, then names.
    pub fn open(handle: Handle<Self>, device: &'static Device, flags: u32, is_primary: bool) {
        let context = Arc::new(Self {
            handle,
            state: Arc::new(ContextState::new(handle.bits(), device)),
            is_primary,
            settings: Arc::new(Mutex::new(Settings {
                flags,
                attachments: 0,
                stack_bytes: DEFAULT_STACK_BYTES,
                heap_bytes: 8 << 20,
                pending_launches: 2048,
                l2_fetch_bytes: 64,
                cache: CUfunc_cache::CU_FUNC_CACHE_PREFER_NONE,
                peers: Vec::new(),
            })),
            attachment: Arc::default(),
            end_callbacks: Arc::default(),
            streams: Arc::default(),
            legacy_stream: Lazy::default(),
            heap: Arc::default(),
            slabs: Arc::default(),
            print_cursor: Arc::default(),
        });
        ALL.lock().push(context.clone());
        handle.open(None, context);
    }

    /// A green context within this one.
    pub fn open_green(&self, units: Units) -> Result<Handle<Self>> {
        let context = Handle::create(Some(self.owner()), |handle| Self {
            handle,
            state: self.state.clone(),
            is_primary: false,
            settings: self.settings.clone(),
            attachment: self.attachment.clone(),
            end_callbacks: self.end_callbacks.clone(),
            streams: Arc::new(StreamSet::of(Green {
                id: new_id(),
                handle: handle.cast(),
                units,
                streams: Mutex::default(),
            })),
            legacy_stream: Lazy::default(),
            heap: self.heap.clone(),
            slabs: self.slabs.clone(),
            print_cursor: self.print_cursor.clone(),
        })?;
        Ok(ALL.lock().push_mut(context).handle)
    }

    pub fn green(&self) -> Option<&Green> {
        self.streams.green.as_ref()
    }

    pub fn close_green(&self) -> Result {
        self.handle.remove()?;
        for stream in self
            .green()
            .into_iter()
            .flat_map(|green| std::mem::take(&mut *green.streams.lock()))
        {
            _ = stream.cast::<Stream>().remove();
        }
        // As for any context, a fault does not stop its end.
        _ = self.wait_for_work();
        ALL.lock().retain(|other| other.handle != self.handle);
        Ok(())
    }

    /// Unlike `id`, it tells a green context from its primary one.
    pub fn own_id(&self) -> u64 {
        self.green().map_or(self.id, |green| green.id)
    }

    /// Its own streams, and those of its green contexts.
    fn stream_sets(&self) -> impl Iterator<Item = Arc<StreamSet>> + use<> {
        let is_within =
            |other: &&Arc<Self>| self.is_primary && other.id == self.id && !other.is_primary;
        let within: Vec<_> = (ALL
            .lock()
            .iter()
            .filter(is_within)
            .map(|it| it.streams.clone()))
        .collect();
        std::iter::once(self.streams.clone()).chain(within)
    }

    /// With its green contexts.
    pub fn unlist(&self) {
        ALL.lock().retain(|other| other.id != self.id);
    }

    pub fn handle_of(state: &ContextState) -> Handle<Self> {
        Handle::from_bits(state.owner().handle)
    }

    /// `None` if it has ended.
    pub fn owning(owner: Owner) -> Option<Arc<Self>> {
        let found = Handle::<Self>::from_bits(owner.handle).find();
        found.filter(|context| context.id == owner.id)
    }

    pub fn of(state: &ContextState) -> Result<Arc<Self>> {
        let found = Self::owning(state.owner());
        found.ok_or_else(|| error!(CONTEXT_IS_DESTROYED, "the context has been destroyed"))
    }

    /// `callback` runs with no lock held, while the context still works.
    pub fn on_end(&self, callback: impl FnOnce() + Send + 'static) {
        self.end_callbacks.lock().push(Box::new(callback));
    }

    /// The newest first, since a library may use one that was there before it.
    pub fn announce_end(&self) {
        let next = || self.end_callbacks.lock().pop();
        std::iter::from_fn(next).for_each(|callback| callback());
    }

    fn new_stream(&self, kind: Kind, priority: i32) -> Result<Stream> {
        let stream = Stream::new(&self.state, &self.streams, kind, priority)?;
        self.streams.hold_new(&stream.timeline)?;
        if kind == Kind::Legacy {
            self.streams.set_legacy(&stream.timeline);
        }
        Ok(stream)
    }

    pub fn create_stream(&self, kind: Kind, priority: i32) -> Result<Handle<Stream>> {
        let stream = Handle::new(
            Some(self.owner()),
            Arc::new(self.new_stream(kind, priority)?),
        )?;
        if let Some(green) = self.green() {
            let mut streams = green.streams.lock();
            streams.retain(|stream| stream.cast::<Stream>().is_open());
            streams.push(stream.cast());
        }
        Ok(stream)
    }

    /// Made on first use.
    #[inline]
    pub fn legacy_stream(&self) -> Result<Handle<Stream>> {
        let make = || self.create_stream(Kind::Legacy, LEAST_PRIORITY);
        self.legacy_stream.get_or_make(make).copied()
    }

    /// Runs the driver's own work, ordered with none of the program's, and waits for it.
    pub fn run_apart(&self, work: impl FnOnce(Queue) -> Result) -> Result {
        let stream = Stream::new(
            &self.state,
            &self.streams,
            Kind::NonBlocking,
            GREATEST_PRIORITY,
        )?;
        stream.in_order(work).and(stream.timeline.wait())
    }

    /// Whatever faults there have been.
    pub fn wait_for_work(&self) -> Result {
        self.stream_sets()
            .map(|set| set.wait_for_all())
            .fold(Ok(()), Result::and)
    }

    pub fn synchronize(&self) -> Result {
        self.wait_for_work()?;
        self.after_wait()
    }

    /// Records `event` after all of its work.
    pub fn record(&self, event: &Event) -> Result {
        let collector = self.new_stream(Kind::NonBlocking, LEAST_PRIORITY)?;
        let all: Vec<_> = self.stream_sets().flat_map(|set| set.list()).collect();
        collector.in_order(|_| {
            all.iter()
                .try_for_each(|other| collector.timeline.follow(other))
        })?;
        event.record(&collector)
    }

    /// Holds all later work, on streams that exist and on those to come.
    pub fn hold_for(&self, event: &Event) -> Result {
        let past = event.past();
        let hold_all_for = |point: Point| {
            self.stream_sets()
                .try_for_each(|set| set.hold_all_for(point.clone(), past.clone()))
        };
        if event.foreign_record().is_some() {
            let gate = self.new_stream(Kind::NonBlocking, LEAST_PRIORITY)?;
            gate.in_order(|queue| event.hold_queue(queue))?;
            return hold_all_for(gate.point()?);
        }
        (event.point()?).map_or(Ok(()), hold_all_for)
    }

    /// What kernels' `malloc` hands out.
    pub fn heap(&self) -> Result<&Memory> {
        self.heap.get_or_make(|| {
            let bytes = self.settings.lock().heap_bytes;
            self.new_zeroed(bytes)
        })
    }

    /// What stands in for shared memory that is too large: see [`kernels::slabs`].
    pub fn slabs(&self) -> Result<&Memory> {
        self.slabs
            .get_or_make(|| self.new_zeroed(kernels::slabs::ALL_BYTES as usize))
    }

    /// See [`kernels::Link::PrintCursor`].
    pub fn print_cursor(&self) -> Result<&Memory> {
        (self.print_cursor).get_or_make(|| self.new_zeroed(size_of::<u32>()))
    }

    fn new_zeroed(&self, bytes: usize) -> Result<Memory> {
        let memory = memory::Kind::on(self.device).allocate(self.device.gpu, bytes)?;
        // SAFETY: it is new, and that long.
        let clear = |queue: Queue| unsafe { queue.fill(memory.address(), Pattern::Byte(0), bytes) };
        self.run_apart(clear)?;
        Ok(memory)
    }

    pub fn set_stack_bytes(&self, bytes: usize) -> Result {
        let bytes = bytes.checked_next_multiple_of(16).unwrap_or(bytes);
        reclaim::with_room(memory::Kind::on(self.device), || {
            self.device.reserve_stack(bytes)
        })?;
        self.settings.lock().stack_bytes = bytes;
        Ok(())
    }

    pub fn set_heap_bytes(&self, bytes: usize) -> Result {
        ensure!(
            self.heap.get().is_none(),
            INVALID_VALUE,
            "a kernel that uses the heap is already loaded"
        );
        self.settings.lock().heap_bytes = bytes;
        Ok(())
    }
}
