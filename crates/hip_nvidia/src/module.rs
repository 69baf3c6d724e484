//! Modules. An image is one or more PTX texts, each ending in a NUL, with an empty one last.

use std::ffi::{CStr, c_char};
use std::ptr::{null, null_mut};

use cuda_types::{
    CUDA_KERNEL_NODE_PARAMS, CUfunction_attribute as Attribute, CUjit_option, CUjitInputType,
    CUresult,
};
use hip_sys::hip::hipKernelNodeParams;

use crate::device::named_attribute;
use crate::{Pointer, driver};

const NO_OPTIONS: *const u32 = null();

/// A whole module is compiled at once here, and Thrust's take minutes on one core.
const SPLIT_COMPILE: CUjit_option = CUjit_option::CU_JIT_SPLIT_COMPILE;
const ON_EVERY_CORE: usize = 0;
const FIRST_TO_SPLIT: i32 = 13000;

/// redshim takes PTX for a newer GPU or from a newer toolkit, if its instructions allow that.
/// NVIDIA's driver goes by the header, so the header is lowered.
fn lowered(text: &CStr) -> Vec<u8> {
    const NEWEST_VERSION: f32 = 9.0;
    let device = driver::bind();
    let capability = named_attribute!(COMPUTE_CAPABILITY_MAJOR, device) * 10
        + named_attribute!(COMPUTE_CAPABILITY_MINOR, device);
    let lower = |line: &[u8]| {
        let line = str::from_utf8(line).ok()?.trim();
        if let Some(version) = line.strip_prefix(".version ") {
            return (version.parse::<f32>().ok()? > NEWEST_VERSION)
                .then(|| format!(".version {NEWEST_VERSION:.1}\n"));
        }
        let target = line.strip_prefix(".target sm_")?;
        (target.parse::<i32>().ok()? > capability).then(|| format!(".target sm_{capability}\n"))
    };
    let mut lowered = Vec::new();
    for line in text
        .to_bytes_with_nul()
        .split_inclusive(|&byte| byte == b'\n')
    {
        lowered.extend_from_slice(lower(line).as_ref().map_or(line, |new| new.as_bytes()));
    }
    lowered
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hipModuleLoadData(module: Pointer, mut image: *const c_char) -> CUresult {
    let mut texts = Vec::new();
    // SAFETY: see the crate and the module. The linker's output lasts as long as its state.
    unsafe {
        while *image != 0 {
            let text = CStr::from_ptr(image);
            texts.push(lowered(text));
            image = image.add(text.count_bytes() + 1);
        }
        if let [text] = &texts[..] {
            let (mut version, mut value) = (0i32, ON_EVERY_CORE);
            attempt!(call!(cuDriverGetVersion(&raw mut version)));
            let count = u32::from(version >= FIRST_TO_SPLIT);
            let (text, option) = (text.as_ptr(), &SPLIT_COMPILE);
            return call!(cuModuleLoadDataEx(
                module,
                text,
                count,
                option,
                &raw mut value
            ));
        }
        let (mut state, mut linked, mut bytes): (Pointer, Pointer, usize) =
            (null_mut(), null_mut(), 0);
        attempt!(call!(cuLinkCreate_v2(
            0u32,
            NO_OPTIONS,
            NO_OPTIONS,
            &raw mut state
        )));
        let result = (|| {
            for text in &texts {
                let (kind, name) = (CUjitInputType::CU_JIT_INPUT_PTX, c"module".as_ptr());
                attempt!(call!(cuLinkAddData_v2(
                    state,
                    kind,
                    text.as_ptr(),
                    text.len(),
                    name,
                    0u32,
                    NO_OPTIONS,
                    NO_OPTIONS
                )));
            }
            attempt!(call!(cuLinkComplete(
                state,
                &raw mut linked,
                &raw mut bytes
            )));
            call!(cuModuleLoadData(module, linked))
        })();
        call!(cuLinkDestroy(state));
        result
    }
}

/// AMD's lets every kernel have all the shared memory that there is.
#[unsafe(no_mangle)]
unsafe extern "C" fn hipModuleGetFunction(
    function: &mut Pointer,
    module: Pointer,
    name: *const c_char,
) -> CUresult {
    let (mut fixed, most) = (
        0i32,
        named_attribute!(MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, driver::bind()),
    );
    // SAFETY: see the crate.
    unsafe {
        attempt!(call!(cuModuleGetFunction(&raw mut *function, module, name)));
        attempt!(call!(cuFuncGetAttribute(
            &raw mut fixed,
            Attribute::CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
            *function
        )));
        call!(cuFuncSetAttribute(
            *function,
            Attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
            most - fixed
        ))
    }
}

pub fn kernel_node(hip: &hipKernelNodeParams) -> CUDA_KERNEL_NODE_PARAMS {
    let (grid, block) = (hip.gridDim, hip.blockDim);
    CUDA_KERNEL_NODE_PARAMS {
        func: hip.func.cast(),
        gridDimX: grid.x,
        gridDimY: grid.y,
        gridDimZ: grid.z,
        blockDimX: block.x,
        blockDimY: block.y,
        blockDimZ: block.z,
        sharedMemBytes: hip.sharedMemBytes,
        kernelParams: hip.kernelParams,
        ..Default::default()
    }
}
