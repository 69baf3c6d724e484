#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "linux")]
mod linux_memory;
#[cfg(target_os = "linux")]
mod linux_parcel;
#[cfg(target_os = "linux")]
mod linux_processes;
#[cfg(target_os = "linux")]
pub use {linux::*, linux_memory::*, linux_parcel::*, linux_processes::*};
#[cfg(windows)]
mod windows;
#[cfg(windows)]
mod windows_memory;
#[cfg(windows)]
mod windows_processes;
#[cfg(windows)]
pub use {windows::*, windows_memory::*, windows_processes::*};

/// Starts a thread that nothing joins.
pub fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> crate::error::Result {
    let started = std::thread::Builder::new().name(name.into()).spawn(work);
    started
        .map(drop)
        .map_err(|cause| error!(OPERATING_SYSTEM, "cannot start a thread: {cause}"))
}
