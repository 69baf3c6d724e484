//! Several descriptors and some words behind one descriptor, which is all that CUDA hands out.
//!
//! It is a socket with one message that is never taken, only looked at. So it outlives its maker, and
//! any number of processes can read it.

use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, IntoRawFd, OwnedFd};

use rustix::net::{
    self, AddressFamily, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, ReturnFlags,
    SendAncillaryBuffer, SendAncillaryMessage, SendFlags, SocketFlags, SocketType,
};

/// What one message holds.
pub const MOST_DESCRIPTORS: usize = 253;
const CONTROL_BYTES: usize = rustix::cmsg_space!(ScmRights(MOST_DESCRIPTORS));
/// It changes with the meaning of the words.
const FORMAT: [u8; 8] = *b"redshim1";

pub struct Descriptor(pub(super) OwnedFd);

impl Descriptor {
    /// # Safety
    /// It is open, and nothing else closes it.
    pub unsafe fn from_number(number: i32) -> Self {
        // SAFETY: the caller's promise.
        Self(unsafe { OwnedFd::from_raw_fd(number) })
    }

    pub fn number(&self) -> i32 {
        self.0.as_raw_fd()
    }
}

/// The number that it gives is the caller's to close.
pub fn pack(words: [u64; 4], contents: &[Descriptor], is_inherited: bool) -> io::Result<i32> {
    let flags = if is_inherited {
        SocketFlags::empty()
    } else {
        SocketFlags::CLOEXEC
    };
    let (sender, parcel) =
        net::socketpair(AddressFamily::UNIX, SocketType::SEQPACKET, flags, None)?;
    let contents: Vec<_> = contents.iter().map(|it| it.0.as_fd()).collect();
    let mut room = [MaybeUninit::uninit(); CONTROL_BYTES];
    let mut control = SendAncillaryBuffer::new(&mut room);
    if !control.push(SendAncillaryMessage::ScmRights(&contents)) {
        return Err(io::ErrorKind::InvalidInput.into());
    }
    let words = words.map(u64::to_ne_bytes);
    let data = [IoSlice::new(&FORMAT), IoSlice::new(words.as_flattened())];
    net::sendmsg(sender, &data, &mut control, SendFlags::NOSIGNAL)?;
    Ok(parcel.into_raw_fd())
}

/// Any number will do: what is no parcel is left as it is.
pub fn unpack(number: i32) -> io::Result<([u64; 4], Vec<Descriptor>)> {
    if number < 0 {
        return Err(io::Error::from_raw_os_error(libc::EBADF));
    }
    // SAFETY: it is only handed to the kernel, which checks it.
    let parcel = unsafe { BorrowedFd::borrow_raw(number) };
    let (mut head, mut words, mut room) =
        ([0; 8], [[0; 8]; 4], [MaybeUninit::uninit(); CONTROL_BYTES]);
    let mut control = RecvAncillaryBuffer::new(&mut room);
    let mut data = [
        IoSliceMut::new(&mut head),
        IoSliceMut::new(words.as_flattened_mut()),
    ];
    let flags = RecvFlags::PEEK | RecvFlags::DONTWAIT | RecvFlags::CMSG_CLOEXEC;
    let message = net::recvmsg(parcel, &mut data, &mut control, flags)?;
    if head != FORMAT || message.bytes != size_of_val(&head) + size_of_val(&words) {
        return Err(io::ErrorKind::InvalidData.into());
    }
    if message.flags.contains(ReturnFlags::CTRUNC) {
        return Err(io::Error::from_raw_os_error(libc::EMFILE));
    }
    let mut contents = Vec::new();
    for part in control.drain() {
        if let RecvAncillaryMessage::ScmRights(descriptors) = part {
            contents.extend(descriptors.map(Descriptor));
        }
    }
    Ok((words.map(u64::from_ne_bytes), contents))
}
