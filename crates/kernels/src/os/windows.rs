use std::ffi::{CStr, c_char, c_void};
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::net::Shutdown;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::{AsHandle, AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use windows_sys::Win32::Foundation::{
    DUPLICATE_SAME_ACCESS, DuplicateHandle, GENERIC_READ, WAIT_TIMEOUT,
};
use windows_sys::Win32::Storage::FileSystem::FILE_WRITE_ATTRIBUTES;
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW, GetCurrentProcess, INFINITE, TerminateProcess,
    WaitForSingleObject,
};

use crate::mailbox::printf::Argument;

/// Both ways between a parent and its child, with the methods of a socket.
pub struct Channel(Arc<Ends>);

struct Ends {
    incoming: RwLock<Option<PipeReader>>,
    outgoing: RwLock<Option<PipeWriter>>,
    child: Option<OwnedHandle>,
    timed_out: AtomicBool,
}

impl Channel {
    fn new(incoming: PipeReader, outgoing: PipeWriter, child: Option<OwnedHandle>) -> Self {
        Self(Arc::new(Ends {
            incoming: RwLock::new(Some(incoming)),
            outgoing: RwLock::new(Some(outgoing)),
            child,
            timed_out: AtomicBool::new(false),
        }))
    }

    pub fn try_clone(&self) -> io::Result<Self> {
        Ok(Self(self.0.clone()))
    }

    pub fn shutdown(&self, _: Shutdown) -> io::Result<()> {
        let Ends {
            incoming, outgoing, ..
        } = &*self.0;
        *incoming.write().unwrap_or_else(PoisonError::into_inner) = None;
        *outgoing.write().unwrap_or_else(PoisonError::into_inner) = None;
        Ok(())
    }

    fn transfer<Pipe>(
        &self,
        pipe: &RwLock<Option<Pipe>>,
        action: impl FnOnce(&Pipe) -> io::Result<usize>,
    ) -> io::Result<usize> {
        let pipe = pipe.read().unwrap_or_else(PoisonError::into_inner);
        match action(pipe.as_ref().ok_or(io::ErrorKind::BrokenPipe)?) {
            Ok(0) | Err(_) if self.0.timed_out.load(Ordering::SeqCst) => {
                Err(io::ErrorKind::TimedOut.into())
            }
            outcome => outcome,
        }
    }
}

impl Read for &Channel {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.transfer(&self.0.incoming, |mut pipe| pipe.read(buffer))
    }
}

impl Read for Channel {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&*self).read(buffer)
    }
}

impl Write for &Channel {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.transfer(&self.0.outgoing, |mut pipe| pipe.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Starts a child whose output goes to `log`. Its standard input brings the handle of a pipe to
/// reply on, and then the request.
pub fn spawn(given: Command, log: File) -> io::Result<(Child, Channel)> {
    let mut command = Command::new(given.get_program());
    // rundll32 has a syntax of its own, so the arguments come already quoted.
    for argument in given.get_args() {
        command.raw_arg(argument);
    }
    for (name, value) in given.get_envs() {
        command.envs(value.map(|value| (name, value)));
    }
    let ((requests, mut outgoing), (incoming, replies)) = (io::pipe()?, io::pipe()?);
    let child = command
        .stdin(requests)
        .stdout(log.try_clone()?)
        .stderr(log)
        // A Ctrl-C that the host survives must not fail its compilation.
        .creation_flags(CREATE_NO_WINDOW | CREATE_NEW_PROCESS_GROUP)
        .spawn()?;
    let mut theirs = null_mut();
    // SAFETY: the three handles are open, and the place is valid. The copy is the child's to close.
    unsafe {
        let (pipe, process) = (replies.as_raw_handle(), child.as_raw_handle());
        DuplicateHandle(
            GetCurrentProcess(),
            pipe,
            process,
            &mut theirs,
            0,
            0,
            DUPLICATE_SAME_ACCESS,
        );
    }
    // If the child has died already, the caller learns so from the missing reply.
    let _ = outgoing.write_all(&theirs.addr().to_le_bytes());
    let process = child.as_handle().try_clone_to_owned()?;
    Ok((child, Channel::new(incoming, outgoing, Some(process))))
}

/// A pipe cannot time out, so this ends the child after `limit`, which ends reads and writes.
pub fn limit_time(channel: &Channel, limit: Duration) -> io::Result<()> {
    let (ends, limit) = (channel.0.clone(), limit.as_millis().try_into());
    let watch = move || {
        let Some(child) = &ends.child else { return };
        // SAFETY: the handle is a process's, and `ends` keeps it open.
        unsafe {
            let child = child.as_raw_handle();
            if WaitForSingleObject(child, limit.unwrap_or(INFINITE)) == WAIT_TIMEOUT {
                ends.timed_out.store(true, Ordering::SeqCst);
                TerminateProcess(child, 1);
            }
        }
    };
    std::thread::Builder::new().spawn(watch).map(drop)
}

/// The child's end of the channel.
pub fn channel_to_parent() -> io::Result<Channel> {
    // SAFETY: it sets a flag, so that a crash in comgr waits for no dialogue box.
    unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX) };
    let mut incoming = PipeReader::from(io::stdin().as_handle().try_clone_to_owned()?);
    let mut handle = [0; size_of::<usize>()];
    incoming.read_exact(&mut handle)?;
    // SAFETY: `spawn` made this handle for us, and nothing else here knows of it.
    let outgoing = unsafe { PipeWriter::from_raw_handle(usize::from_le_bytes(handle) as _) };
    Ok(Channel::new(incoming, outgoing, None))
}

/// Ends the process without detaching its DLLs, which would race with a busy compiler.
pub fn exit_now(status: i32) -> ! {
    // SAFETY: a process may end itself.
    unsafe { TerminateProcess(GetCurrentProcess(), status as u32) };
    std::process::abort()
}

/// Opens a file to read it and, where that is allowed, to set its date.
pub fn open_to_touch(path: &Path) -> io::Result<File> {
    let access = GENERIC_READ | FILE_WRITE_ATTRIBUTES;
    let touchable = File::options().access_mode(access).open(path);
    touchable.or_else(|_| File::open(path))
}

/// The Universal C Runtime's `snprintf`, which follows the standard whatever we were linked with.
///
/// # Safety
/// `format` holds one conversion, which takes `argument` and nothing else.
pub unsafe fn c_format(format: &CStr, argument: &Argument) -> Option<Vec<u8>> {
    const STANDARD_SNPRINTF: u64 = 1 << 1;
    const STANDARD_ROUNDING: u64 = 1 << 5;
    #[link(name = "ucrtbase", kind = "raw-dylib")]
    unsafe extern "C" {
        fn __stdio_common_vsprintf(
            options: u64,
            buffer: *mut u8,
            size: usize,
            format: *const c_char,
            locale: *const c_void,
            arguments: *const u64,
        ) -> i32;
    }
    // A `va_list` is the address of 64-bit slots.
    let slot = match *argument {
        Argument::Integer(value) => value as u64,
        Argument::Character(value) => value as u64,
        Argument::Float(value) => value.to_bits(),
        Argument::Pointer(value) => value as u64,
        Argument::Text(value) => value.as_ptr() as u64,
    };
    let options = STANDARD_SNPRINTF | STANDARD_ROUNDING;
    // SAFETY: the buffer has `size` bytes; the rest is the caller's promise.
    let print = |buffer, size| unsafe {
        __stdio_common_vsprintf(options, buffer, size, format.as_ptr(), null(), &slot)
    };
    let length = usize::try_from(print(null_mut(), 0)).ok()?;
    let mut text = vec![0; length + 1];
    print(text.as_mut_ptr(), text.len());
    text.truncate(length);
    Some(text)
}
