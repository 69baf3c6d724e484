//! The values by which kernels steer a graph.

use std::collections::{BTreeMap, VecDeque};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Weak};

use crate::base::point::Point;
use crate::device::Device;
use crate::error::Result;
use crate::locks::Mutex;
use crate::memory::Kind;
use crate::queue::state::ContextState;

/// A word of host memory that GPUs see too. It starts as zero.
pub struct SharedWord {
    pub value: &'static AtomicU64,
    last_use: Mutex<Option<Point>>,
}

/// Their pages are never freed, since that would wait for the GPU.
static UNUSED: Mutex<VecDeque<(&AtomicU64, Option<Point>)>> = Mutex::new(VecDeque::new());

impl SharedWord {
    pub fn new(device: &Device) -> Result<Self> {
        const WORDS: usize = 512;
        loop {
            let oldest = UNUSED.lock().pop_front();
            match oldest {
                Some((value, used)) if used.as_ref().is_none_or(Point::is_reached) => {
                    value.store(0, Ordering::SeqCst);
                    let last_use = Mutex::default();
                    return Ok(Self { value, last_use });
                }
                busy => UNUSED.lock().extend(busy),
            }
            let page = Kind::PINNED.allocate(device.gpu, size_of::<[u64; WORDS]>())?;
            // SAFETY: the page is that long, and stays for ever.
            let words = unsafe { &*(page.address() as *const [AtomicU64; WORDS]) };
            std::mem::forget(page);
            let mut unused = UNUSED.lock();
            words
                .iter()
                .for_each(|word| unused.push_front((word, None)));
        }
    }

    pub fn address(&self) -> usize {
        self.value.as_ptr() as usize
    }

    /// It is not reused before this point.
    pub fn note_use(&self, point: &Point) {
        *self.last_use.lock() = Some(point.clone());
    }
}

impl Drop for SharedWord {
    fn drop(&mut self) {
        let last_use = self.last_use.get_mut().take();
        UNUSED.lock().push_back((self.value, last_use));
    }
}

/// Its handle is the address of its word, so a kernel sets it with one store.
pub struct Condition {
    pub word: SharedWord,
    pub context: Arc<ContextState>,
    /// What each launch starts with.
    pub default: Option<u32>,
    has_node: AtomicBool,
}

static CONDITIONS: Mutex<BTreeMap<usize, Weak<Condition>>> = Mutex::new(BTreeMap::new());

impl Condition {
    pub fn new(context: &Arc<ContextState>, default: Option<u32>) -> Result<Arc<Self>> {
        ensure!(
            !context.device.traits.is_nvidias,
            NOT_SUPPORTED,
            "over NVIDIA's driver, kernels cannot set redshim's conditions"
        );
        let condition = Arc::new(Self {
            word: SharedWord::new(context.device)?,
            context: context.clone(),
            default,
            has_node: false.into(),
        });
        let known = Arc::downgrade(&condition);
        CONDITIONS.lock().insert(condition.word.address(), known);
        Ok(condition)
    }

    pub fn find(handle: u64) -> Result<Arc<Self>> {
        let found = (CONDITIONS.lock().get(&(handle as usize))).and_then(Weak::upgrade);
        found.ok_or_else(|| error!(INVALID_VALUE, "{handle:#x} is no conditional handle"))
    }

    /// Has `add` make the one node that it may steer.
    pub fn give_to_node<T>(&self, add: impl FnOnce() -> Result<T>) -> Result<T> {
        ensure!(
            !self.has_node.swap(true, Ordering::AcqRel),
            INVALID_VALUE,
            "the conditional handle has a node already"
        );
        add().inspect_err(|_| self.has_node.store(false, Ordering::Release))
    }
}

impl Drop for Condition {
    fn drop(&mut self) {
        CONDITIONS.lock().remove(&self.word.address());
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rule {
    If,
    While,
    Switch,
}

/// What a conditional node is, apart from the contents of its bodies.
pub struct Conditional {
    pub condition: Arc<Condition>,
    pub rule: Rule,
    /// The handle of each body, for the program to read.
    pub bodies: Box<[usize]>,
}

impl Conditional {
    /// The number of the body that is to run now. There may be no such body.
    pub fn chosen(&self) -> usize {
        let value = self.condition.word.value.load(Ordering::Acquire) as u32;
        match self.rule {
            Rule::If | Rule::While => usize::from(value == 0),
            Rule::Switch => value as usize,
        }
    }
}
