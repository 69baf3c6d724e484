//! [`driver_api!`] turns one table of declarations into the library's exports, their per-thread
//! forms, and the list of [`Entry`] that `cuGetProcAddress` and the coverage page read.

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
    /// Returns `CUDA_ERROR_NOT_SUPPORTED`, for this reason.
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

/// Leaves an argument as it is. A type that depends on the default stream has an inherent method
/// of the same name, which takes precedence.
pub trait PlainArgument: Sized {
    fn in_form(self, _: DefaultStream) -> Self {
        self
    }
}

impl<T> PlainArgument for T {}

/// Declares the exports, and `ENTRIES`, which lists them.
///
/// ```text
/// edge: abi;
///
/// #[before_init] cuInit @2000 (flags: u32) => init::initialise;
/// cuStreamQuery @2000 [_ptsz @7000] (stream: StreamArg) => stream::query;
/// cuMemcpyDtoD _v2 @3020 [_ptds @7000] (dst: u64, src: u64, bytes: usize; default) => copy::run;
/// cuModuleLoad @2000 (module: Out<Module>, path: Text) => module::load | "its limit";
/// cuGLInit @2000 | "why it is not supported";
/// ```
///
/// A line is the function, its version suffix, and the CUDA version that brought that symbol.
/// Square brackets add the form in which stream 0 is the per-thread stream. The handler gets the
/// arguments, and after `; default` also the form's [`DefaultStream`]. `#[before_init]` lets a
/// call through when the driver is not running.
///
/// The module named as `edge` provides `enter`, which guards and traces a call, and `refuse`.
#[macro_export]
macro_rules! driver_api {
    (
        edge: $edge:ident;
        $(
            $(#[$flag:ident])? $function:ident $($suffix:ident)? @ $version:tt
            $([$thread_suffix:ident @ $thread_version:tt])?
            $(($($arguments:tt)*) => $handler:path)? $(| $limit:expr)?;
        )*
    ) => {
        $(
            $crate::exports! {
                [$function $($suffix)?] [$($thread_suffix)?]
                { $edge [$($flag)?] [$(($($arguments)*) $handler)?] [$($limit)?] }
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
    ($symbol:ident $form:ident { $edge:ident [] [] [$reason:expr] }) => {
        #[unsafe(no_mangle)]
        extern "C" fn $symbol() -> $edge::Code {
            $edge::refuse(stringify!($symbol), $reason)
        }
    };
    (
        $symbol:ident $form:ident {
            $edge:ident [$($flag:ident)?]
            [($($name:ident: $type:ty),* $(; $default:ident)?) $handler:path] $limit:tt
        }
    ) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $symbol($($name: $type),*) -> $edge::Code {
            #[allow(unused_imports)]
            use $crate::PlainArgument as _;
            #[allow(dead_code)]
            const FORM: $crate::DefaultStream = $crate::DefaultStream::$form;
            $edge::enter(
                stringify!($symbol),
                $crate::needs_init!($($flag)?),
                move |#[allow(unused_variables)] list| {
                    $(list(stringify!($name), &$name);)*
                },
                move || $handler($($name.in_form(FORM),)* $($crate::pass_form!($default FORM))?),
            )
        }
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
