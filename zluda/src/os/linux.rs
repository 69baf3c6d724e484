use std::ffi::{CStr, CString, OsStr, c_char, c_void};
use std::mem::MaybeUninit;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicPtr, Ordering};

use edge::os::{is_readable, path_from};
use kernels::ChildCommand;

pub const NO_GPU_ADVICE: &str = "Check that amdgpu is loaded, that you may open /dev/kfd, and that \
    HIP_VISIBLE_DEVICES and ROCR_VISIBLE_DEVICES hide nothing. With no GPU, use \
    `redshim run --device sim`.";

const PAGE: usize = 4096;

/// Runs `handler` at exit: after those registered later, and before those registered so far.
pub fn at_exit(handler: extern "C" fn()) {
    // SAFETY: the library is never unloaded, so the handler stays valid.
    unsafe { libc::atexit(handler) };
}

/// [`at_exit`] gives all the notice that is needed.
#[inline]
pub fn is_detaching() -> bool {
    false
}

pub fn in_forked_child(handler: extern "C" fn()) {
    // SAFETY: as in `at_exit`.
    unsafe { libc::pthread_atfork(None, None, Some(handler)) };
}

/// A function for the end of a thread. Unlike a thread-local's destructor it does not run ahead of
/// the process's exit handlers, which may still call us.
pub struct ThreadEnd {
    handler: extern "C" fn(*mut c_void),
    key: OnceLock<Option<libc::pthread_key_t>>,
}

impl ThreadEnd {
    pub const fn new(handler: extern "C" fn(*mut c_void)) -> Self {
        Self {
            handler,
            key: OnceLock::new(),
        }
    }

    /// Has it run when this thread ends.
    pub fn request(&self) {
        let key = self.key.get_or_init(|| {
            let mut key = 0;
            // SAFETY: `key` is a valid place, and the handler stays loaded.
            (unsafe { libc::pthread_key_create(&mut key, Some(self.handler)) } == 0).then_some(key)
        });
        if let Some(key) = *key {
            // SAFETY: the key exists. Any value but null has the handler run, and none is read.
            unsafe { libc::pthread_setspecific(key, std::ptr::dangling()) };
        }
    }
}

/// `handler` must always be the same one.
pub fn at_thread_end(handler: extern "C" fn(*mut c_void)) {
    static END: OnceLock<ThreadEnd> = OnceLock::new();
    END.get_or_init(|| ThreadEnd::new(handler)).request();
}

/// Whether every page of a range that does not wrap is mapped in this process. GPU drivers keep
/// unused addresses mapped without access, so the first and the last page must also be readable.
pub fn is_mapped(address: usize, bytes: usize) -> bool {
    let start = address & !(PAGE - 1);
    let Some(length) = (address - start + bytes).checked_next_multiple_of(PAGE) else {
        return false;
    };
    // SAFETY: MS_ASYNC only looks the range up.
    let status = unsafe { libc::msync(start as *mut c_void, length, libc::MS_ASYNC) };
    (status == 0 || std::io::Error::last_os_error().raw_os_error() != Some(libc::ENOMEM))
        && is_readable(address)
        && (length <= PAGE || is_readable(start + length - 1))
}

/// Writes what a kernel printed through C's streams, so that it stays in order with the host's own.
pub fn print_for_program(output: &kernels::Output) {
    unsafe extern "C" {
        static stdout: *mut libc::FILE;
        static stderr: *mut libc::FILE;
    }
    // SAFETY: libc keeps both pointers valid, and `fwrite` locks the stream.
    unsafe {
        for (text, stream) in [(&output.stdout, stdout), (&output.stderr, stderr)] {
            if !text.is_empty() {
                libc::fwrite(text.as_ptr().cast(), 1, text.len(), stream);
                libc::fflush(stream);
            }
        }
    }
}

/// The command that starts a compile child: the dynamic loader, running this very library.
/// A preloaded library thus needs no other file.
pub fn compile_child() -> Option<ChildCommand> {
    // SAFETY: the name is terminated. Only the loader defines it.
    let in_loader = unsafe { libc::dlsym(libc::RTLD_DEFAULT, c"__tls_get_addr".as_ptr()) };
    Some(ChildCommand {
        program: file_holding(in_loader)?,
        args: vec![file_holding(child_main as *const c_void)?.into()],
    })
}

/// The absolute path of the library that holds `address`, even if the program has since changed
/// its directory.
pub fn file_holding(address: *const c_void) -> Option<PathBuf> {
    const RTLD_DL_LINKMAP: i32 = 2;
    let mut info = MaybeUninit::<libc::Dl_info>::uninit();
    let mut library = std::ptr::null_mut();
    // SAFETY: both places are valid, and on success `info` is filled with a terminated name.
    let name = unsafe {
        if libc::dladdr1(address, info.as_mut_ptr(), &mut library, RTLD_DL_LINKMAP) == 0 {
            return None;
        }
        path_from(CStr::from_ptr(info.assume_init().dli_fname))
    };
    if name.is_absolute() {
        return Some(name);
    }
    let mut origin = [0u8; libc::PATH_MAX as usize];
    // SAFETY: a link map is a handle, and the buffer has the size that `dlinfo` asks for.
    unsafe { libc::dlinfo(library, libc::RTLD_DI_ORIGIN, origin.as_mut_ptr().cast()) };
    Some(path_from(CStr::from_bytes_until_nul(&origin).ok()?).join(name.file_name()?))
}

extern "C" fn child_main() -> ! {
    let status = std::panic::catch_unwind(kernels::child::serve).unwrap_or(1);
    // SAFETY: the process is ours, and its reply is written.
    unsafe { libc::_exit(status) }
}

// The library's ELF entry point. The loader has set up libc; a call needs only an aligned stack.
std::arch::global_asm!(
    ".globl redshim_compile_child",
    ".hidden redshim_compile_child",
    "redshim_compile_child:",
    "xor ebp, ebp",
    "and rsp, -16",
    "call {main}",
    main = sym child_main,
);

/// The calling thread, as NVIDIA's runtime knows it.
#[cfg(feature = "runtime")]
pub fn thread_token() -> u32 {
    // SAFETY: takes no argument and cannot fail.
    unsafe { libc::pthread_self() as u32 }
}

/// Sets a variable, or with no value removes it. `setenv` may free the list under another thread's
/// `getenv`, so this puts a new list in place and leaves the old one allocated.
pub fn set_variable(name: &str, value: Option<&OsStr>) {
    unsafe extern "C" {
        static environ: AtomicPtr<*const c_char>;
    }
    let start = [name.as_bytes(), b"="].concat();
    let entry = value.and_then(|value| CString::new([&start, value.as_bytes()].concat()).ok());
    let mut list: Vec<_> = entry.iter().map(|entry| entry.as_ptr()).collect();
    std::mem::forget(entry);
    // SAFETY: this reads the list as `getenv` does: it is null, or texts up to a null pointer. The
    // new one is the same, and is never freed.
    unsafe {
        let mut next = environ.load(Ordering::Acquire);
        while !next.is_null() && !(*next).is_null() {
            if !CStr::from_ptr(*next).to_bytes().starts_with(&start) {
                list.push(*next);
            }
            next = next.add(1);
        }
        list.push(std::ptr::null());
        environ.store(list.leak().as_mut_ptr(), Ordering::Release);
    }
}

/// Whether the process has a library of that name.
pub fn is_loaded(file: &CStr) -> bool {
    // SAFETY: the name is terminated. With that flag nothing is loaded, and the reference is given back.
    unsafe {
        let library = libc::dlopen(file.as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD);
        !library.is_null() && libc::dlclose(library) == 0
    }
}

/// The GPUs, as far as they are known before HIP starts.
pub fn radeons() -> Vec<gpu_facts::Gpu> {
    gpu_facts::gpus().unwrap_or_default()
}
