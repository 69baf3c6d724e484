//! The options that come with an image. Most tune NVIDIA's compiler and mean nothing to ours;
//! the logs and the time are answered.

use std::time::Instant;

use cuda_types::CUjit_option;

use super::arguments::{Buffer, List, Out};
use crate::error::Result;

#[derive(Clone, Copy)]
pub struct JitOptions<'call> {
    options: &'call [CUjit_option],
    values: Buffer<'call, usize>,
}

impl<'call> JitOptions<'call> {
    /// # Safety
    /// Each value is what its option says: that of a log is a buffer of the size given.
    pub unsafe fn new(
        options: List<'call, CUjit_option>,
        values: Buffer<'call, usize>,
    ) -> Result<Self> {
        ensure!(
            values.capacity() == 0 || !values.is_null(),
            INVALID_VALUE,
            "the pointer to option values is null"
        );
        let options = options.read("options")?;
        for option in options {
            // One more came after CUDA 13.0.
            let known = option.0 <= CUjit_option::CU_JIT_NUM_OPTIONS.0;
            ensure!(known, INVALID_VALUE, "there is no JIT option {}", option.0);
        }
        Ok(Self { options, values })
    }

    /// Runs `load`, and reports on it where the options ask.
    pub fn report<T>(self, load: impl FnOnce() -> Result<T>) -> Result<T> {
        let start = Instant::now();
        let result = load();
        let errors = result.as_ref().err().map_or("", |error| error.text());
        self.write_log(
            CUjit_option::CU_JIT_ERROR_LOG_BUFFER,
            CUjit_option::CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
            errors,
        );
        self.write_log(
            CUjit_option::CU_JIT_INFO_LOG_BUFFER,
            CUjit_option::CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES,
            "",
        );
        if let Some(time) = self.value_of(CUjit_option::CU_JIT_WALL_TIME) {
            // SAFETY: the value is wider than a float.
            unsafe { time.cast() }.set_if_wanted(start.elapsed().as_secs_f32() * 1000.0);
        }
        result
    }

    fn value_of(self, wanted: CUjit_option) -> Option<Out<'call, usize>> {
        let index = self.options.iter().rposition(|&option| option == wanted)?;
        Some(self.values.element(index))
    }

    /// The size is replaced by the length written.
    fn write_log(self, buffer: CUjit_option, size: CUjit_option, text: &str) -> Option<()> {
        let (buffer, size) = (self.value_of(buffer)?, self.value_of(size)?);
        // The size is an unsigned int in a pointer's place, so the upper half may hold anything.
        let capacity = size.as_input().read_if_given()? as u32;
        let address = buffer.as_input().read_if_given()?;
        // SAFETY: promised to `new`.
        let buffer = unsafe { Out::from_raw(address as *mut u8).with_length(capacity) };
        size.set(buffer.set_text(text.as_bytes()).ok()?).ok()
    }
}
