//! [`declare_api!`] turns one table of declarations into a library's exports, their per-thread
//! forms, and the list of [`Entry`] that `cuGetProcAddress` and the coverage page read.
//!
//! Libraries use it through the crate `edge`, which its expansion calls.

#[doc(hidden)]
pub use pastey::paste;

/// The version of a symbol that `cuGetProcAddress` never hands out.
pub const NEVER: i32 = i32::MAX;

/// What stream 0 means in one form of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DefaultStream {
    Legacy,
    PerThread,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Support {
    Full,
    /// Implemented, with this limit.
    Partial(&'static str),
    /// Returns the library's code for "not supported", for this reason.
    Absent(&'static str),
}

/// One exported symbol.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// The name without suffixes, as `cuGetProcAddress` takes it.
    pub function: &'static str,
    pub symbol: &'static str,
    /// The first CUDA version in which the function means this symbol.
    pub version: i32,
    pub default_stream: DefaultStream,
    pub support: Support,
    pub address: *const (),
}

// SAFETY: the address is that of a function, and is only handed on.
unsafe impl Sync for Entry {}

/// What most arguments do. A type that differs has an inherent method of the same name, which takes
/// precedence.
pub trait PlainArgument: Sized {
    /// The argument as it is meant in one form of a function.
    fn in_form(self, _: DefaultStream) -> Self {
        self
    }

    /// What the trace shows in place of its `Debug` text.
    fn in_words(self) -> Option<String> {
        None
    }
}

impl<T> PlainArgument for T {}

/// Declares the exports, and `ENTRIES`, which lists them.
///
/// ```text
/// library: Driver;
///
/// #[before_init] cuInit @2000 (flags: u32) => init::initialise;
/// cuStreamQuery @2000 [_ptsz @7000] (stream: StreamArg) => stream::query;
/// cuMemsetD8 _v2 @3020 [_ptds @7000] (address: usize, value: u8, count: usize; default) => fill::line;
/// cuDeviceGetName @2000 (name: Out<u8> [room], #[length] room: i32, device: CUdevice) => device::name;
/// cuModuleLoad @2000 (module: Out<Module>, path: Text) => module::load | "its limit";
/// cuGLInit @2000 | "why it is not supported";
/// ```
///
/// `library` implements `edge::Library`. A line is the function, its version suffix, and the CUDA
/// version that brought that symbol. Square brackets there add the form in which stream 0 is the
/// per-thread stream. `#[before_init]` lets a call through when the library is not ready.
///
/// The handler gets the arguments, and after `; default` also the form's [`DefaultStream`]. A pointer
/// with another argument in square brackets is an array of that length, and reaches the handler as a
/// `List` or a `Buffer`. An argument marked `#[length]` serves only for that.
///
/// A line is thus the C caller's contract. A handler that trusts more than the types can say, such as
/// that one argument gives another's type, is an `unsafe fn`, and the export passes the trust on.
#[macro_export]
macro_rules! declare_api {
    (
        library: $library:ident;
        $(
            $(#[$flag:ident])? $function:ident $($suffix:ident)? @ $version:tt
            $([$thread_suffix:ident @ $thread_version:tt])?
            $(($($arguments:tt)*) => $handler:path)? $(| $limit:expr)?;
        )*
    ) => {
        $(
            $crate::exports! {
                [$function $($suffix)?] [$($thread_suffix)?]
                { $library [$($flag)?] [$(($($arguments)*) $handler)?] [$($limit)?] }
            }
        )*

        /// Each declaration's one or two symbols.
        pub const ENTRIES: &[&[$crate::Entry]] = &[$(
            $crate::entries! {
                $function [$($suffix)?] $version [$($thread_suffix $thread_version)?]
                ($crate::support!([$($handler)?] [$($limit)?]))
            }
        ),*];
    };
}

/// The address of a function that is not exported, but is guarded and traced as an export is.
#[macro_export]
macro_rules! private_function {
    ($library:ident, $shown:expr, ($($name:ident: $type:ty),*) => $call:expr) => {{
        #[allow(unused_imports, unused_variables, unused_unsafe)]
        unsafe extern "C" fn entry($($name: $type),*) -> <$library as ::edge::Library>::Status {
            use $crate::PlainArgument as _;
            ::edge::enter::<$library>(
                $shown,
                true,
                |show| { $(show(stringify!($name), &$name, $name.in_words());)* },
                || $call,
            )
        }
        entry as *const ()
    }};
}

#[doc(hidden)]
#[macro_export]
macro_rules! exports {
    ([$($name:ident)*] [] $body:tt) => {
        $crate::paste! { $crate::export!([<$($name)*>] Legacy $body); }
    };
    ([$($name:ident)*] [$thread_suffix:ident] $body:tt) => {
        $crate::exports!([$($name)*] [] $body);
        $crate::paste! { $crate::export!([<$($name)* $thread_suffix>] PerThread $body); }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! export {
    // The caller cleans up the stack, so a function that reads no argument need declare none.
    ($symbol:ident $form:ident { $library:ident [] [] [$reason:expr] }) => {
        #[unsafe(no_mangle)]
        extern "C" fn $symbol() -> <$library as ::edge::Library>::Status {
            ::edge::refuse::<$library>(stringify!($symbol), $reason)
        }
    };
    (
        $symbol:ident $form:ident {
            $library:ident [$($flag:ident)?]
            [(
                $($(#[$mark:ident])? $name:ident: $type:ty $([$length:ident])?),* $(; $default:ident)?
            ) $handler:path] $limit:tt
        }
    ) => {
        #[unsafe(no_mangle)]
        #[allow(dead_code, unused_imports, unused_variables, unused_unsafe)]
        unsafe extern "C" fn $symbol($($name: $type),*) -> <$library as ::edge::Library>::Status {
            use $crate::PlainArgument as _;
            const FORM: $crate::DefaultStream = $crate::DefaultStream::$form;
            ::edge::enter::<$library>(
                stringify!($symbol),
                $crate::needs_init!($($flag)?),
                move |show| { $(show(stringify!($name), &$name, $name.in_words());)* },
                // SAFETY: the C caller keeps to the function's manual, which the declaration follows.
                move || unsafe {
                    $crate::call_handler!(
                        ($handler) []
                        $([$($mark)?] ($name.in_form(FORM) $(.with_length($length))?))*
                        $([] ($crate::pass_form!($default FORM)))?
                    )
                },
            )
        }
    };
}

/// Calls the handler with the arguments that are not marked as lengths.
#[doc(hidden)]
#[macro_export]
macro_rules! call_handler {
    (($handler:path) [$($passed:expr,)*]) => {
        $handler($($passed),*)
    };
    ($handler:tt $passed:tt [length] $argument:tt $($rest:tt)*) => {
        $crate::call_handler!($handler $passed $($rest)*)
    };
    ($handler:tt [$($passed:expr,)*] [] ($argument:expr) $($rest:tt)*) => {
        $crate::call_handler!($handler [$($passed,)* $argument,] $($rest)*)
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! entries {
    ($function:ident [$($suffix:ident)?] $version:tt [] $support:tt) => {
        &[$crate::entry!($function [$($suffix)?] $version Legacy $support)]
    };
    (
        $function:ident [$($suffix:ident)?] $version:tt
        [$thread_suffix:ident $thread_version:tt] $support:tt
    ) => {
        &[
            $crate::entry!($function [$($suffix)?] $version Legacy $support),
            $crate::entry!($function [$($suffix)? $thread_suffix] $thread_version PerThread $support),
        ]
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! entry {
    ($function:ident [$($suffix:ident)*] $version:tt $form:ident ($support:expr)) => {
        $crate::Entry {
            function: stringify!($function),
            symbol: concat!(stringify!($function) $(, stringify!($suffix))*),
            version: $version,
            default_stream: $crate::DefaultStream::$form,
            support: $support,
            address: $crate::paste!([<$function $($suffix)*>]) as *const (),
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! support {
    ([$handler:path] []) => {
        $crate::Support::Full
    };
    ([$handler:path] [$limit:expr]) => {
        $crate::Support::Partial($limit)
    };
    ([] [$reason:expr]) => {
        $crate::Support::Absent($reason)
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! needs_init {
    () => {
        true
    };
    (before_init) => {
        false
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! pass_form {
    (default $form:ident) => {
        $form
    };
}
