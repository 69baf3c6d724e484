//! Where a process posts what it shares, for other processes to read.
//!
//! Workaround *checked handles*: HIP trusts a handle's bytes, and makes a new event from a name that
//! is stale. So a program gets a [`Ticket`] for a slot here, which stops being good when the object goes.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;

use super::id::new_id;
use crate::error::Result;
use crate::hip::{Gpu, Memory};
use crate::locks::{Lazy, Mutex};
use crate::os::{self, PublicPages};

/// Of each topic.
const SLOTS: usize = 4096;
const TOPIC_BYTES: usize = SLOTS * size_of::<Slot>();
/// It changes with the layout of a ticket or a slot.
const FORMAT: [u8; 7] = *b"redshm2";

pub type Words = [AtomicU64; 30];

#[derive(Clone, Copy, Debug)]
pub enum Topic {
    Event,
    Allocation,
}

/// A `CUipcMemHandle` or a `CUipcEventHandle`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(C, packed)]
pub struct Ticket {
    format: [u8; 7],
    topic: u8,
    process: u32,
    descriptor: u32,
    board: u64,
    index: u64,
    serial: u64,
    unused: [u8; 24],
}

const _: () = assert!(size_of::<Ticket>() == 64);

#[repr(C)]
struct Slot {
    /// Of its last object.
    serial: AtomicU64,
    /// Zero once that object has gone.
    is_offered: AtomicU64,
    words: Words,
}

struct Board {
    /// The events' slots, which GPUs write. It comes first, to be dropped before the pages.
    pinned: Lazy<Memory>,
    pages: PublicPages,
    process: u32,
    id: u64,
}

static OWN: once_cell::sync::OnceCell<Arc<Board>> = once_cell::sync::OnceCell::new();
/// Unpinning one waits for the GPU, so each stays for as long as its process.
static OTHERS: Mutex<Vec<Arc<Board>>> = Mutex::new(Vec::new());

fn name(id: u64) -> String {
    format!("redshim-{id:016x}")
}

fn check_supported() -> Result {
    ensure!(
        os::HAS_PROCESS_SHARING,
        NOT_SUPPORTED,
        "redshim shares between processes only on Linux"
    );
    Ok(())
}

impl Board {
    fn new(pages: PublicPages, process: u32, id: u64) -> Arc<Self> {
        Arc::new(Self {
            pinned: Lazy::default(),
            pages,
            process,
            id,
        })
    }

    fn own() -> Result<&'static Arc<Self>> {
        check_supported()?;
        OWN.get_or_try_init(|| {
            let id = RandomState::new().hash_one(());
            let pages = PublicPages::new(&name(id), 2 * TOPIC_BYTES)
                .map_err(|cause| error!(OPERATING_SYSTEM, "cannot make shared memory: {cause}"))?;
            Ok(Self::new(pages, std::process::id(), id))
        })
    }

    fn of(ticket: Ticket) -> Result<Arc<Self>> {
        let Ticket {
            process,
            descriptor,
            board: id,
            ..
        } = ticket;
        let is_gone = |it: &mut Arc<Self>| Arc::strong_count(it) == 1 && os::has_ended(it.process);
        let gone: Vec<_> = OTHERS.lock().extract_if(.., is_gone).collect();
        drop(gone);
        // Even one that is known is opened, which shows that its process lives.
        let pages = PublicPages::of_process(process, descriptor, &name(id), 2 * TOPIC_BYTES).map_err(|cause| {
            error!(
                INVALID_HANDLE,
                "the handle's process, {process}, has ended, or is another user's or another container's: {cause}"
            )
        })?;
        let mut others = OTHERS.lock();
        if let Some(known) = others.iter().find(|it| it.id == id) {
            return Ok(known.clone());
        }
        let board = Self::new(pages, process, id);
        others.push(board.clone());
        Ok(board)
    }

    fn slots(&self) -> &[[Slot; SLOTS]; 2] {
        // SAFETY: the pages are that large, and all in a slot is atomic.
        unsafe { &*(self.pages.address() as *const _) }
    }
}

/// A slot, on this process's board or another's.
#[derive(Clone)]
pub struct Notice {
    board: Arc<Board>,
    pub ticket: Ticket,
}

impl Notice {
    pub fn find(topic: Topic, ticket: Ticket) -> Result<Self> {
        check_supported()?;
        let is_ours =
            ticket.format == FORMAT && ticket.unused == [0; 24] && ticket.index < SLOTS as u64;
        match topic {
            _ if is_ours && ticket.topic == topic as u8 => {}
            Topic::Event => bail!(
                MAP_FAILED,
                "the bytes are no event handle of this release of redshim"
            ),
            Topic::Allocation => bail!(
                INVALID_VALUE,
                "the bytes are no memory handle of this release of redshim"
            ),
        }
        ensure!(
            OWN.get().is_none_or(|own| own.id != ticket.board),
            INVALID_CONTEXT,
            "a process cannot open its own handle"
        );
        let notice = Self {
            board: Board::of(ticket)?,
            ticket,
        };
        notice.check_offered()?;
        Ok(notice)
    }

    fn slot(&self) -> &Slot {
        &self.board.slots()[usize::from(self.ticket.topic)][self.ticket.index as usize]
    }

    pub fn process(&self) -> u32 {
        self.board.process
    }

    pub fn words(&self) -> &Words {
        &self.slot().words
    }

    /// Whether the words now describe a later object.
    pub fn is_replaced(&self) -> bool {
        self.slot().serial.load(SeqCst) != self.ticket.serial
    }

    pub fn check_offered(&self) -> Result {
        ensure!(
            self.slot().is_offered.load(SeqCst) != 0 && !self.is_replaced(),
            INVALID_HANDLE,
            "process {} has freed the handle's object",
            self.board.process
        );
        Ok(())
    }

    /// Lets streams write the words of an event, and wait for them.
    pub fn pin(&self, gpu: Gpu) -> Result {
        let Board { pinned, pages, .. } = &*self.board;
        // SAFETY: the pages outlast the registration.
        let register = || unsafe { Memory::registered(gpu, pages.address(), TOPIC_BYTES) };
        pinned.get_or_make(register).map(drop)
    }
}

/// A slot of this process. Other processes can find it until this is dropped.
pub struct Offer(pub Notice);

impl Offer {
    /// Takes the next free slot whose words `is_spent`. They are not cleared.
    pub fn new(topic: Topic, is_spent: impl Fn(&Words) -> bool) -> Result<Self> {
        static NEXT: Mutex<[usize; 2]> = Mutex::new([0; 2]);
        let board = Board::own()?.clone();
        let slots = &board.slots()[topic as usize];
        let next = &mut NEXT.lock()[topic as usize];
        let is_free = |slot: &Slot| slot.is_offered.load(SeqCst) == 0 && is_spent(&slot.words);
        let Some(index) = (*next..SLOTS)
            .chain(0..*next)
            .find(|&index| is_free(&slots[index]))
        else {
            bail!(
                OUT_OF_MEMORY,
                "a process can share {SLOTS} events and {SLOTS} allocations at a time"
            );
        };
        let serial = new_id();
        slots[index].serial.store(serial, SeqCst);
        slots[index].is_offered.store(1, SeqCst);
        *next = index + 1;
        let ticket = Ticket {
            format: FORMAT,
            topic: topic as u8,
            process: board.process,
            descriptor: board.pages.descriptor(),
            board: board.id,
            index: index as u64,
            serial,
            unused: [0; 24],
        };
        Ok(Self(Notice { board, ticket }))
    }
}

impl Drop for Offer {
    fn drop(&mut self) {
        self.0.slot().is_offered.store(0, SeqCst);
    }
}
