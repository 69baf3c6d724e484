//! The records of an event that several processes use.
//!
//! Each record has a number, which its stream writes to the event's slot. Records on different
//! streams may end in any order, so they take turns in a ring of words.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use crate::base::board::{Notice, Offer, Ticket, Topic, Words};
use crate::error::Result;
use crate::hip::{Comparison, Gpu, Queue, Word};
use crate::locks::Mutex;
use crate::os;

/// The word that has the last number given out.
const ISSUED: usize = 0;
/// The word that has the number of the last record that was queued.
const LATEST: usize = 1;

/// For each place: the number that was last queued, by which process, and the last one written.
fn ring(words: &Words) -> &[[AtomicU64; 3]] {
    words[LATEST + 1..].as_chunks().0
}

fn place(words: &Words, number: u64) -> &[AtomicU64; 3] {
    let ring = ring(words);
    &ring[number as usize % ring.len()]
}

pub struct SharedEvent {
    notice: Notice,
    offer: Option<Offer>,
    /// The number of the last record that was made through this object.
    own: AtomicU64,
}

impl SharedEvent {
    pub fn new(gpu: Gpu) -> Result<Self> {
        // Numbers go on from the slot's last event, so a stream that still waits for that is released.
        let is_written =
            |[queued, _, written]: &[AtomicU64; 3]| written.load(SeqCst) >= queued.load(SeqCst);
        let offer = Offer::new(Topic::Event, |words| ring(words).iter().all(is_written))?;
        offer.0.words()[LATEST].store(0, SeqCst);
        Self::at(offer.0.clone(), Some(offer), gpu)
    }

    pub fn open(ticket: Ticket, gpu: Gpu) -> Result<Self> {
        Self::at(Notice::find(Topic::Event, ticket)?, None, gpu)
    }

    fn at(notice: Notice, offer: Option<Offer>, gpu: Gpu) -> Result<Self> {
        notice.pin(gpu)?;
        Ok(Self {
            notice,
            offer,
            own: 0.into(),
        })
    }

    pub fn ticket(&self) -> Result<Ticket> {
        ensure!(
            self.offer.is_some(),
            INVALID_HANDLE,
            "the event is another process's"
        );
        Ok(self.notice.ticket)
    }

    pub fn record(&self, queue: Queue) -> Result {
        self.notice.check_offered()?;
        let words = self.notice.words();
        let number = words[ISSUED].fetch_add(1, SeqCst) + 1;
        let [queued, process, written] = place(words, number);
        self.numbered(queued.load(SeqCst)).hold(queue)?;
        // SAFETY: the word is the event's own.
        unsafe { queue.write_value(written.as_ptr() as usize, Word::Wide(number)) }?;
        process.store(std::process::id().into(), SeqCst);
        queued.store(number, SeqCst);
        self.own.store(number, SeqCst);
        words[LATEST].fetch_max(number, SeqCst);
        Ok(())
    }

    /// The last record, unless it was made through this object.
    pub fn foreign_record(&self) -> Option<Record> {
        let number = self.notice.words()[LATEST].load(SeqCst);
        (number != self.own.load(SeqCst) && !self.notice.is_replaced())
            .then(|| self.numbered(number))
    }

    fn numbered(&self, number: u64) -> Record {
        Record {
            notice: self.notice.clone(),
            number,
        }
    }
}

pub struct Record {
    notice: Notice,
    number: u64,
}

impl Record {
    /// One whose process has ended counts as reached, or its waiters would hang.
    pub fn is_reached(&self) -> bool {
        let [_, process, written] = place(self.notice.words(), self.number);
        let is_written = || written.load(SeqCst) >= self.number;
        let process = process.load(SeqCst) as u32;
        if !is_written()
            && os::has_ended(process)
            && written.fetch_max(self.number, SeqCst) < self.number
        {
            log::error!(
                "process {process} ended before the work that it recorded in a shared event"
            );
        }
        is_written()
    }

    /// Holds the queue's later work until this is reached.
    pub fn hold(self, queue: Queue) -> Result {
        if self.is_reached() {
            return Ok(());
        }
        let [.., written] = place(self.notice.words(), self.number);
        let (address, number) = (written.as_ptr() as usize, Word::Wide(self.number));
        watch(self)?;
        queue.wait_for_value(address, Comparison::AtLeast, number)
    }
}

/// A GPU cannot see a process end, so while a stream waits, a thread looks for it.
fn watch(record: Record) -> Result {
    static WATCHED: Mutex<Vec<Record>> = Mutex::new(Vec::new());
    let look = || loop {
        std::thread::sleep(Duration::from_millis(100));
        let mut watched = WATCHED.lock();
        watched.retain(|record| !record.is_reached());
        if watched.is_empty() {
            return;
        }
    };
    let mut watched = WATCHED.lock();
    if watched.is_empty() {
        os::spawn("redshim-events", look)?;
    }
    watched.push(record);
    Ok(())
}
