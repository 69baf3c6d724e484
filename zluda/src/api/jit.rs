//! The options that come with an image. Most tune NVIDIA's compiler and mean nothing to ours;
//! the logs and the time are answered.

use std::time::Instant;

use cuda_types::CUjit_option;

use crate::abi::{In, Out};
use crate::error::Result;

#[derive(Clone, Copy)]
pub struct JitOptions {
    options: In<CUjit_option>,
    values: Out<usize>,
    count: usize,
}

impl JitOptions {
    pub fn new(count: u32, options: In<CUjit_option>, values: Out<usize>) -> Result<Self> {
        let count = count as usize;
        values.as_input().slice(count, "option values")?;
        for option in options.slice(count, "options")? {
            let known = option.0 < CUjit_option::CU_JIT_NUM_OPTIONS.0;
            ensure!(known, INVALID_VALUE, "there is no JIT option {}", option.0);
        }
        Ok(Self {
            options,
            values,
            count,
        })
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
            time.cast()
                .set_if_wanted(start.elapsed().as_secs_f32() * 1000.0);
        }
        result
    }

    fn value_of(self, wanted: CUjit_option) -> Option<Out<usize>> {
        let options = self.options.slice(self.count, "options").ok()?;
        Some(
            self.values
                .element(options.iter().rposition(|&option| option == wanted)?),
        )
    }

    /// The size is replaced by the length written.
    fn write_log(self, buffer: CUjit_option, size: CUjit_option, text: &str) -> Option<()> {
        let (buffer, size) = (self.value_of(buffer)?, self.value_of(size)?);
        // The size is an unsigned int in a pointer's place, so the upper half may hold anything.
        let capacity = size.as_input().read_if_given()? as u32;
        let buffer = buffer.cast::<Out<u8>>().as_input().read_if_given()?;
        size.set(buffer.set_text(capacity as usize, text.as_bytes()).ok()?)
            .ok()
    }
}
