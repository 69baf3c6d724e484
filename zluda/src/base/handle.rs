//! Handles. One is a slot's index in its type's table, with a tag. Checking it never follows the
//! caller's pointer, and a stale one is recognised even after its slot has been reused.

use std::collections::VecDeque;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use cuda_types::CUresult;

use super::id::Owner;
use super::slot::{Pinned, Slot};
use crate::error::{Error, Result};
use crate::locks::Mutex;

/// Something that programs hold a handle to. [`object!`] implements it.
pub trait Object: Send + Sync + Sized + 'static {
    const NAME: &'static str;
    /// The answer to a handle that is null, stale or of another kind.
    const INVALID: CUresult;

    fn table() -> &'static Table<Self>;
}

/// `object!(Stream, "stream", INVALID_HANDLE)` gives a type its name, its code and its table.
macro_rules! object {
    ($type:ty, $name:literal, $code:ident) => {
        impl $crate::base::handle::Object for $type {
            const NAME: &'static str = $name;
            const INVALID: cuda_types::CUresult =
                pastey::paste!(cuda_types::CUresult::[<CUDA_ERROR_ $code>]);

            #[inline(always)]
            fn table() -> &'static $crate::base::handle::Table<Self> {
                static TABLE: $crate::base::handle::Table<$type> =
                    $crate::base::handle::Table::new();
                &TABLE
            }
        }
    };
}

pub(crate) use object;

#[repr(transparent)]
pub struct Handle<T>(usize, PhantomData<fn() -> T>);

/// The handle of an object whose type a higher layer defines.
pub type AnyHandle = Handle<()>;

/// An object for the length of one call, at half the cost of a clone. It is no lock: its handle can
/// end meanwhile.
pub struct Borrowed<T: Object>(Pinned<'static, Entry<T>>);

type Entry<T> = (Arc<T>, Option<Owner>);

/// The low bits stay zero, like a pointer's.
const INDEX_SHIFT: u32 = 4;
const TAG_SHIFT: u32 = 32;
const MAX_SLOTS: usize = 1 << (TAG_SHIFT - INDEX_SHIFT);
/// A tag is the table's number and then the slot's generation. It has 31 bits, for programs that
/// hold handles in signed integers.
const GENERATION_BITS: u32 = 26;
const MAX_GENERATION: u32 = (1 << GENERATION_BITS) - 1;
const MAX_TABLES: usize = 1 << (31 - GENERATION_BITS);

pub struct Table<T> {
    slots: boxcar::Vec<Slot<Entry<T>>>,
    /// The next handle of each slot whose last one has ended.
    vacant: Mutex<VecDeque<Handle<T>>>,
    number: OnceLock<u32>,
}

/// For each table in use, what ends the handles that one context owns there.
static TABLES: Mutex<Vec<fn(Owner)>> = Mutex::new(Vec::new());

impl<T: Object> Table<T> {
    pub const fn new() -> Self {
        Self {
            slots: boxcar::Vec::new(),
            vacant: Mutex::new(VecDeque::new()),
            number: OnceLock::new(),
        }
    }

    fn number(&self) -> u32 {
        *self.number.get_or_init(|| {
            let mut tables = TABLES.lock();
            assert!(tables.len() < MAX_TABLES);
            tables.push(Self::remove_owned_by);
            tables.len() as u32 - 1
        })
    }

    fn remove_owned_by(owner: Owner) {
        for (index, slot) in T::table().slots.iter() {
            if let Some(entry) = slot.pin(|_| true).filter(|entry| entry.1 == Some(owner)) {
                let _ = Handle::<T>::at(index, entry.tag()).remove();
            }
        }
    }
}

/// Ends every handle that a context owns.
pub fn remove_owned_by(owner: Owner) {
    let tables = TABLES.lock().clone();
    tables.into_iter().for_each(|remove| remove(owner));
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

    fn tag(self) -> u32 {
        (self.0 >> TAG_SHIFT) as u32
    }

    fn at(index: usize, tag: u32) -> Self {
        Self::from_bits((tag as usize) << TAG_SHIFT | index << INDEX_SHIFT)
    }

    fn successor(self) -> Self {
        let generation = (self.tag() & MAX_GENERATION) % MAX_GENERATION + 1;
        Self::at(self.index(), self.tag() & !MAX_GENERATION | generation)
    }
}

impl<T: Object> Handle<T> {
    pub fn new(owner: Option<Owner>, object: Arc<T>) -> Result<Self> {
        let handle = Self::reserve()?;
        handle.open(owner, object);
        Ok(handle)
    }

    /// For an object that knows its own handle.
    pub fn create(owner: Option<Owner>, make: impl FnOnce(Self) -> T) -> Result<Arc<T>> {
        let handle = Self::reserve()?;
        let object = Arc::new(make(handle));
        handle.open(owner, object.clone());
        Ok(object)
    }

    /// A handle that names nothing until it is [opened](Self::open).
    pub fn reserve() -> Result<Self> {
        let table = T::table();
        {
            let mut vacant = table.vacant.lock();
            match vacant.pop_front() {
                Some(handle) if table.slots[handle.index()].is_empty() => return Ok(handle),
                still_borrowed => vacant.extend(still_borrowed),
            }
        }
        let index = table.slots.push(Slot::new());
        ensure!(
            index < MAX_SLOTS,
            OUT_OF_MEMORY,
            "over {MAX_SLOTS} handles are in use"
        );
        Ok(Self::at(index, table.number() << GENERATION_BITS | 1))
    }

    /// For a handle that is reserved, or has been [closed](Self::close).
    pub fn open(self, owner: Option<Owner>, object: Arc<T>) {
        T::table().slots[self.index()].fill(self.tag(), (object, owner));
    }

    /// Has the handle name nothing. Of several threads that try, one gets the object.
    #[track_caller]
    pub fn close(self) -> Result<Arc<T>> {
        match self.look_up().filter(|object| object.0.close()) {
            Some(object) => Ok(Arc::clone(&object)),
            None => Err(self.invalid()),
        }
    }

    /// Closes the handle for good.
    #[track_caller]
    pub fn remove(self) -> Result<Arc<T>> {
        let object = self.close()?;
        T::table().vacant.lock().push_back(self.successor());
        Ok(object)
    }

    #[inline(always)]
    pub fn look_up(self) -> Option<Borrowed<T>> {
        let slot = T::table().slots.get(self.index())?;
        slot.pin(|tag| Self::at(self.index(), tag) == self)
            .map(Borrowed)
    }

    /// Unlike a look-up, it can never be what drops the object, so any lock may be held.
    pub fn is_open(self) -> bool {
        let tag = T::table().slots.get(self.index()).and_then(Slot::open_tag);
        tag.is_some_and(|tag| Self::at(self.index(), tag) == self)
    }

    #[inline]
    pub fn find(self) -> Option<Arc<T>> {
        self.look_up().map(|object| Arc::clone(&object))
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
        Ok(Arc::clone(&*self.borrow()?))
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

impl<T: Object> Clone for Borrowed<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: Object> Deref for Borrowed<T> {
    type Target = Arc<T>;

    #[inline(always)]
    fn deref(&self) -> &Arc<T> {
        &self.0.0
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

    object!(Apple, "apple", INVALID_HANDLE);
    object!(Pear, "pear", INVALID_HANDLE);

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
        for _ in 0..200 {
            Handle::new(None, Arc::new(Pear)).unwrap();
        }
        assert!(apple.cast::<Pear>().remove().is_err());
        for bit in 0..usize::BITS {
            let other = Handle::<Apple>::from_bits(apple.bits() ^ 1 << bit).find();
            assert!(other.is_none_or(|other| other.0 != 7777), "bit {bit}");
        }
        assert!(apple.find().is_some());
    }
}
