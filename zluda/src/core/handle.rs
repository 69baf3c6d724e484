//! Handles. One is a slot's index and generation, so checking it never follows the caller's
//! pointer, and a stale one is recognised even after its slot has been reused.

use std::any::Any;
use std::collections::VecDeque;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::sync::Arc;

use cuda_types::CUresult;
use parking_lot::{MappedRwLockReadGuard, Mutex, RwLock, RwLockReadGuard};

use super::context::Context;
use super::event::Event;
use super::launch::Function;
use super::stream::Stream;
use crate::error::{Error, Result};

/// Something that programs hold a handle to.
pub trait Object: Any + Send + Sync {
    const NAME: &'static str;
    /// The answer to a handle that is null, stale or of another kind.
    const INVALID: CUresult = CUresult::CUDA_ERROR_INVALID_HANDLE;
}

#[repr(transparent)]
pub struct Handle<T>(usize, PhantomData<fn() -> T>);

/// The context whose end also ends an object, if there is one.
pub type Owner = Option<Handle<Context>>;

/// An object for the length of one call, at half the cost of a clone. Its handle cannot end
/// meanwhile, so the call must not end it.
pub type Borrowed<T> = MappedRwLockReadGuard<'static, Arc<T>>;

/// The kinds that most calls name are told apart without a virtual call.
enum AnyObject {
    Stream(Arc<Stream>),
    Event(Arc<Event>),
    Function(Arc<Function>),
    /// Holds an `Arc`.
    Other(Box<dyn Any + Send + Sync>),
}

impl AnyObject {
    fn new<T: Object>(object: Arc<T>) -> Self {
        let any: &dyn Any = &object;
        let stream = any.downcast_ref().cloned().map(Self::Stream);
        stream
            .or(any.downcast_ref().cloned().map(Self::Event))
            .or(any.downcast_ref().cloned().map(Self::Function))
            .unwrap_or_else(|| Self::Other(Box::new(object)))
    }

    #[inline(always)]
    fn get<T: Object>(&self) -> Option<&Arc<T>> {
        match self {
            Self::Stream(stream) => <dyn Any>::downcast_ref(stream),
            Self::Event(event) => <dyn Any>::downcast_ref(event),
            Self::Function(function) => <dyn Any>::downcast_ref(function),
            Self::Other(other) => other.downcast_ref(),
        }
    }
}

/// On a cache line of its own, since each look-up writes to its lock.
#[repr(align(64))]
struct Line(RwLock<Slot>);

struct Slot {
    generation: usize,
    owner: Owner,
    object: Option<AnyObject>,
}

/// The low bits stay zero, like a pointer's.
const INDEX_SHIFT: u32 = 4;
const GENERATION_SHIFT: u32 = 32;
const MAX_SLOTS: usize = 1 << (GENERATION_SHIFT - INDEX_SHIFT);
/// Keeps handles positive for programs that hold them in signed integers.
const MAX_GENERATION: usize = i32::MAX as usize;

/// Each slot has its own lock, so look-ups of different objects share nothing.
static SLOTS: boxcar::Vec<Line> = boxcar::Vec::new();
static VACANT: Mutex<VecDeque<usize>> = Mutex::new(VecDeque::new());

impl Slot {
    /// Ends the slot's present handle. The object is for the caller to drop, outside the lock.
    fn vacate(&mut self, index: usize) -> Option<AnyObject> {
        self.generation = self.generation % MAX_GENERATION + 1;
        self.owner = None;
        VACANT.lock().push_back(index);
        self.object.take()
    }
}

impl<T> Handle<T> {
    pub const NULL: Self = Self::from_bits(0);

    pub const fn from_bits(bits: usize) -> Self {
        Self(bits, PhantomData)
    }

    /// A handle as a field of one of CUDA's structures holds it.
    pub fn from_pointer<Opaque>(pointer: *mut Opaque) -> Self {
        Self::from_bits(pointer as usize)
    }

    pub fn to_pointer<Opaque>(self) -> *mut Opaque {
        self.0 as *mut Opaque
    }

    pub const fn bits(self) -> usize {
        self.0
    }

    pub fn is_null(self) -> bool {
        self.0 == 0
    }

    /// For a parameter that takes handles of several kinds.
    pub fn cast<U>(self) -> Handle<U> {
        Handle::from_bits(self.0)
    }

    fn index(self) -> usize {
        (self.0 >> INDEX_SHIFT) % MAX_SLOTS
    }

    fn at(index: usize, slot: &Slot) -> Self {
        Self::from_bits(slot.generation << GENERATION_SHIFT | index << INDEX_SHIFT)
    }
}

impl<T: Object> Handle<T> {
    pub fn new(owner: Owner, object: Arc<T>) -> Result<Self> {
        let handle = Self::reserve(owner)?;
        handle.set(Some(object));
        Ok(handle)
    }

    /// For an object that knows its own handle.
    pub fn create(owner: Owner, make: impl FnOnce(Self) -> T) -> Result<Arc<T>> {
        let handle = Self::reserve(owner)?;
        let object = Arc::new(make(handle));
        handle.set(Some(object.clone()));
        Ok(object)
    }

    /// A handle that names nothing until it is [`set`](Self::set).
    pub fn reserve(owner: Owner) -> Result<Self> {
        let vacant = VACANT.lock().pop_front();
        let index = vacant.unwrap_or_else(|| {
            SLOTS.push(Line(RwLock::new(Slot {
                generation: 1,
                owner: None,
                object: None,
            })))
        });
        ensure!(
            index < MAX_SLOTS,
            OUT_OF_MEMORY,
            "over {MAX_SLOTS} handles are in use"
        );
        let mut slot = SLOTS[index].0.write();
        slot.owner = owner;
        Ok(Self::at(index, &slot))
    }

    /// Replaces what a live handle names.
    pub fn set(self, object: Option<Arc<T>>) {
        let mut object = object.map(AnyObject::new);
        if let Some(Line(slot)) = SLOTS.get(self.index()) {
            let mut slot = slot.write();
            if Self::at(self.index(), &slot) == self {
                std::mem::swap(&mut slot.object, &mut object);
            }
        }
    }

    #[inline(always)]
    fn look_up(self) -> Option<Borrowed<T>> {
        let slot = SLOTS.get(self.index())?.0.read_recursive();
        if Self::at(self.index(), &slot) != self {
            return None;
        }
        RwLockReadGuard::try_map(slot, |slot| slot.object.as_ref()?.get()).ok()
    }

    #[inline]
    pub fn find(self) -> Option<Arc<T>> {
        self.look_up().map(|object| object.clone())
    }

    #[inline(always)]
    #[track_caller]
    pub fn borrow(self) -> Result<Borrowed<T>> {
        match self.look_up() {
            Some(object) => Ok(object),
            None => Err(self.invalid()),
        }
    }

    #[inline]
    #[track_caller]
    pub fn get(self) -> Result<Arc<T>> {
        Ok(self.borrow()?.clone())
    }

    /// Ends the handle. Of several threads that try, one gets the object.
    #[track_caller]
    pub fn remove(self) -> Result<Arc<T>> {
        let object = self.get()?;
        let mut slot = SLOTS[self.index()].0.write();
        if Self::at(self.index(), &slot) != self {
            return Err(self.invalid());
        }
        slot.vacate(self.index());
        Ok(object)
    }

    #[cold]
    #[track_caller]
    fn invalid(self) -> Error {
        let cause = if self.is_null() {
            format!("the {} is null", T::NAME)
        } else {
            format!("{self:?} is no {}, or has been destroyed", T::NAME)
        };
        Error::new(T::INVALID, cause)
    }
}

/// Ends every handle that a context owns.
pub fn remove_owned_by(context: Handle<Context>) {
    for (index, Line(slot)) in SLOTS.iter() {
        // Another context's object may be borrowed by a call that is waiting.
        if slot.read_recursive().owner != Some(context) {
            continue;
        }
        let mut slot = slot.write();
        if slot.owner == Some(context) {
            let object = slot.vacate(index);
            drop(slot);
            drop(object);
        }
    }
}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Handle<T> {}

impl<T> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Handle<T> {}

impl<T> Hash for Handle<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<T> fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#x}", self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Apple(u32);
    struct Pear;

    impl Object for Apple {
        const NAME: &'static str = "apple";
    }

    impl Object for Pear {
        const NAME: &'static str = "pear";
    }

    #[test]
    fn a_stale_handle_does_not_name_the_slots_next_object() {
        let stale = Handle::new(None, Arc::new(Apple(0))).unwrap();
        stale.remove().unwrap();
        let fresh: Vec<_> = (1..100)
            .map(|n| Handle::new(None, Arc::new(Apple(n))).unwrap())
            .collect();
        assert!(stale.find().is_none());
        assert!(stale.remove().is_err());
        assert_eq!(fresh[41].get().unwrap().0, 42);
    }

    #[test]
    fn a_handle_of_another_kind_or_with_a_changed_bit_is_refused() {
        let apple = Handle::new(None, Arc::new(Apple(7777))).unwrap();
        assert!(apple.cast::<Pear>().remove().is_err());
        for bit in 0..usize::BITS {
            let other = Handle::<Apple>::from_bits(apple.bits() ^ 1 << bit).find();
            assert!(other.is_none_or(|other| other.0 != 7777), "bit {bit}");
        }
        assert!(apple.find().is_some());
    }
}
