//! Modules, libraries and the linker.

use super::names::*;
use crate::api::link::Linker;
use crate::api::module::ImageArg;
use crate::code::library::{Kernel, Library};

const PTX_ONLY: &str = "the image must hold PTX";

edge::declare_api! {
    library: Driver;

    cuModuleLoad @2000 (module: Out<Handle<Module>>, path: Text) => module::load | PTX_ONLY;
    cuModuleLoadData @2000 (module: Out<Handle<Module>>, image: ImageArg) => module::load | PTX_ONLY;
    cuModuleLoadFatBinary @2000 (module: Out<Handle<Module>>, image: ImageArg) => module::load | PTX_ONLY;
    cuModuleLoadDataEx @2010 (module: Out<Handle<Module>>, image: ImageArg, #[length] count: u32, options: In<CUjit_option> [count], values: Out<usize> [count]) => module::load_with | PTX_ONLY;
    cuModuleUnload @2000 (module: Handle<Module>) => module::unload;
    cuModuleGetLoadingMode @11070 (mode: Out<CUmoduleLoadingMode>) => module::loading_mode;
    cuModuleGetFunction @2000 (function: Out<Handle<Function>>, module: Handle<Module>, name: Text) => module::function;
    cuModuleGetFunctionCount @12040 (count: Out<u32>, module: Handle<Module>) => module::function_count;
    cuModuleEnumerateFunctions @12040 (functions: Out<Handle<Function>> [capacity], #[length] capacity: u32, module: Handle<Module>) => module::functions;
    cuModuleGetGlobal _v2 @3020 (address: Out<usize>, bytes: Out<usize>, module: Handle<Module>, name: Text) => module::variable;
    cuLibraryLoadData @12000 (library: Out<Handle<Library>>, image: ImageArg, jit_options: In<CUjit_option> [jit_count], jit_values: Out<usize> [jit_count], #[length] jit_count: u32, options: In<CUlibraryOption> [count], values: In<usize>, #[length] count: u32) => library::load | PTX_ONLY;
    cuLibraryLoadFromFile @12000 (library: Out<Handle<Library>>, path: Text, jit_options: In<CUjit_option> [jit_count], jit_values: Out<usize> [jit_count], #[length] jit_count: u32, options: In<CUlibraryOption> [count], values: In<usize>, #[length] count: u32) => library::load | PTX_ONLY;
    cuLibraryUnload @12000 (library: Handle<Library>) => library::unload;
    cuLibraryGetModule @12000 (module: Out<Handle<Module>>, library: Handle<Library>) => library::module;
    cuLibraryGetGlobal @12000 (address: Out<usize>, bytes: Out<usize>, library: Handle<Library>, name: Text) => library::variable;
    cuLibraryGetManaged @12000 (address: Out<usize>, bytes: Out<usize>, library: Handle<Library>, name: Text) => library::managed_variable;
    cuLibraryGetKernel @12000 (kernel: Out<Handle<Kernel>>, library: Handle<Library>, name: Text) => library::kernel;
    cuLibraryGetKernelCount @12040 (count: Out<u32>, library: Handle<Library>) => library::kernel_count;
    cuLibraryEnumerateKernels @12040 (kernels: Out<Handle<Kernel>> [capacity], #[length] capacity: u32, library: Handle<Library>) => library::kernels;
    cuKernelGetFunction @12000 (function: Out<Handle<Function>>, kernel: Handle<Kernel>) => library::kernel_function;
    cuKernelGetLibrary @12050 (library: Out<Handle<Library>>, kernel: Handle<Kernel>) => library::kernel_library;
    cuKernelGetName @12030 (name: Out<*const c_char>, kernel: Handle<Kernel>) => library::kernel_name;
    cuKernelGetParamInfo @12040 (kernel: Handle<Kernel>, index: usize, offset: Out<usize>, bytes: Out<usize>) => library::kernel_parameter;
    cuKernelGetParamCount @13020 (kernel: Handle<Kernel>, count: Out<usize>) => library::kernel_parameter_count;
    cuKernelGetAttribute @12000 (value: Out<i32>, attribute: CUfunction_attribute, kernel: Handle<Kernel>, device: CUdevice) => library::kernel_attribute;
    cuKernelSetAttribute @12000 (attribute: CUfunction_attribute, value: i32, kernel: Handle<Kernel>, device: CUdevice) => library::set_kernel_attribute;
    cuKernelSetCacheConfig @12000 (kernel: Handle<Kernel>, preference: CUfunc_cache, device: CUdevice) => library::set_kernel_cache_preference;

    cuLinkCreate @5050 (#[length] count: u32, options: In<CUjit_option> [count], values: Out<usize> [count], linker: Out<Handle<Linker>>) => link::create;
    cuLinkCreate _v2 @6050 (#[length] count: u32, options: In<CUjit_option> [count], values: Out<usize> [count], linker: Out<Handle<Linker>>) => link::create;
    cuLinkAddData @5050 (linker: Handle<Linker>, kind: CUjitInputType, data: In<u8> [bytes], #[length] bytes: usize, name: Text, #[length] count: u32, options: In<CUjit_option> [count], values: Out<usize> [count]) => link::add_data | PTX_ONLY;
    cuLinkAddData _v2 @6050 (linker: Handle<Linker>, kind: CUjitInputType, data: In<u8> [bytes], #[length] bytes: usize, name: Text, #[length] count: u32, options: In<CUjit_option> [count], values: Out<usize> [count]) => link::add_data | PTX_ONLY;
    cuLinkAddFile @5050 (linker: Handle<Linker>, kind: CUjitInputType, path: Text, #[length] count: u32, options: In<CUjit_option> [count], values: Out<usize> [count]) => link::add_file | PTX_ONLY;
    cuLinkAddFile _v2 @6050 (linker: Handle<Linker>, kind: CUjitInputType, path: Text, #[length] count: u32, options: In<CUjit_option> [count], values: Out<usize> [count]) => link::add_file | PTX_ONLY;
    cuLinkComplete @5050 (linker: Handle<Linker>, cubin: Out<*const c_void>, bytes: Out<usize>) => link::complete | "the cubin holds PTX, and loads only on redshim";
    cuLinkDestroy @5050 (linker: Handle<Linker>) => link::destroy;
}
