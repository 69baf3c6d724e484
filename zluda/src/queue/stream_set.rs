//! The work of one context's streams, and the ordering between its legacy stream and the blocking ones.
//!
//! Workaround *own default streams*: HIP's belong to a GPU and not to a context, and its handle for
//! the legacy stream crashes several calls. So every stream here is a non-blocking queue, and waits
//! between queues give CUDA's ordering. A wait is queued only if the other side has new work.

use std::collections::{HashMap, VecDeque};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, OnceLock};

use super::history::Past;
use super::timeline::Timeline;
use crate::base::handle::AnyHandle;
use crate::base::point::Point;
use crate::device::Units;
use crate::error::Result;
use crate::locks::{Mutex, rank};

/// How many retired streams a new one looks at for a queue.
const PROBES: usize = 8;

type Timelines = HashMap<u64, Arc<Timeline>>;

/// What sets a green context's streams apart from those of its primary context.
pub struct Green {
    pub id: u64,
    pub handle: AnyHandle,
    pub units: Units,
    /// The handles of its streams, which end with it.
    pub(super) streams: Mutex<Vec<AnyHandle>>,
}

#[derive(Default)]
pub struct StreamSet {
    pub green: Option<Green>,
    legacy: OnceLock<Arc<Timeline>>,
    legacy_operations: AtomicU64,
    /// With the retired ones.
    all: Mutex<Timelines>,
    /// Those whose streams are gone, but that may still have work.
    retired: Mutex<VecDeque<Arc<Timeline>>>,
    /// Blocking streams with work that the legacy stream has not waited for.
    unjoined: Mutex<Timelines, { rank::LEGACY_ORDER }>,
    /// What the context as a whole has been told to wait for, and so each new stream must.
    awaited: Mutex<Vec<(Point, Past)>, { rank::CONTEXT_WAITS }>,
}

impl StreamSet {
    pub fn of(green: Green) -> Self {
        Self {
            green: Some(green),
            ..Self::default()
        }
    }

    pub fn add(&self, timeline: &Arc<Timeline>) {
        self.all.lock().insert(timeline.id, timeline.clone());
    }

    /// Comes before it has any operation.
    pub fn set_legacy(&self, timeline: &Arc<Timeline>) {
        self.legacy.get_or_init(|| timeline.clone());
    }

    /// It calls no HIP function, since it also runs when a thread's HIP state is already gone.
    pub fn retire(&self, timeline: &Arc<Timeline>) {
        self.retired.lock().push_back(timeline.clone());
    }

    /// Gives the queues of some finished streams back to the device.
    pub fn drop_some_finished(&self) {
        self.drop_finished(PROBES);
    }

    fn drop_finished(&self, most_busy: usize) {
        let (count, mut busy) = (self.retired.lock().len(), 0);
        for _ in 0..count {
            let Some(timeline) = self.retired.lock().pop_front() else {
                return;
            };
            if timeline.has_ended() {
                self.all.lock().remove(&timeline.id);
                self.unjoined.lock().remove(&timeline.id);
                continue;
            }
            self.retire(&timeline);
            busy += 1;
            if busy == most_busy {
                return;
            }
        }
    }

    pub fn list(&self) -> Vec<Arc<Timeline>> {
        self.all.lock().values().cloned().collect()
    }

    /// It waits for the others even if one fails.
    pub fn wait_for_all(&self) -> Result {
        let waits = self.list().into_iter().map(|timeline| timeline.wait());
        waits.fold(Ok(()), Result::and)?;
        self.drop_finished(usize::MAX);
        Ok(())
    }

    /// Holds all later work, on streams that exist and on those to come.
    pub fn hold_all_for(&self, point: Point, past: Past) -> Result {
        let mut awaited = self.awaited.lock();
        for timeline in self.list() {
            timeline.hold_for(&point, &past)?;
            timeline.count_operation();
        }
        awaited.retain(|(point, _)| !point.is_reached());
        awaited.push((point, past));
        Ok(())
    }

    /// Has a new stream wait for what the context does.
    pub fn hold_new(&self, timeline: &Timeline) -> Result {
        let mut awaited = self.awaited.lock();
        awaited.retain(|(point, _)| !point.is_reached());
        for (point, past) in awaited.iter() {
            timeline.hold_for(point, past)?;
            timeline.count_operation();
        }
        Ok(())
    }

    /// The blocking streams whose work counts as the legacy stream's.
    pub fn unjoined(&self) -> Vec<Arc<Timeline>> {
        self.unjoined.lock().values().cloned().collect()
    }

    pub fn has_unjoined(&self) -> bool {
        !self.unjoined.lock().is_empty()
    }

    pub fn before_legacy_operation(&self, legacy: &Timeline) -> Result {
        // Held throughout, so that another thread's operation cannot overtake these waits.
        let mut unjoined = self.unjoined.lock();
        if unjoined.is_empty() {
            return Ok(());
        }
        let mut result = Ok(());
        unjoined.retain(|_, blocking| {
            blocking.is_unjoined.store(false, SeqCst);
            let Err(error) = legacy.follow(blocking) else {
                return false;
            };
            blocking.is_unjoined.store(true, SeqCst);
            result = Err(error);
            true
        });
        legacy.count_operation();
        result
    }

    #[inline(always)]
    pub fn after_legacy_operation(&self) {
        self.legacy_operations.fetch_add(1, SeqCst);
    }

    #[inline(always)]
    pub fn is_behind_legacy(&self, blocking: &Timeline) -> bool {
        blocking.legacy_seen.load(SeqCst) < self.legacy_operations.load(SeqCst)
    }

    pub fn before_blocking_operation(&self, blocking: &Timeline) -> Result {
        let operations = self.legacy_operations.load(SeqCst);
        if blocking.legacy_seen.load(SeqCst) < operations {
            (self.legacy.get()).map_or(Ok(()), |legacy| blocking.follow(legacy))?;
            blocking.legacy_seen.fetch_max(operations, SeqCst);
        }
        Ok(())
    }

    #[inline(always)]
    pub fn after_blocking_operation(&self, blocking: &Arc<Timeline>) {
        if !blocking.is_unjoined.load(SeqCst) {
            let mut unjoined = self.unjoined.lock();
            unjoined.insert(blocking.id, blocking.clone());
            blocking.is_unjoined.store(true, SeqCst);
        }
    }
}
