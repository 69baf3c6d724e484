//! Whatever the text, it is refused or lowered without a panic. A form feed separates linked inputs.

#![no_main]

use ptx::{Gpu, Module};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let inputs: Vec<_> = text
        .split(|&byte| byte == 0x0c)
        .map(|it| ("input", it))
        .collect();
    let gpu = Gpu::from_name("gfx1100").unwrap();
    let lowered = Module::link(&inputs).and_then(|module| {
        let interface = module.interface();
        let addresses = vec![0; interface.variables.len()];
        for variable in &interface.variables {
            assert!(variable.initial_bytes(&addresses).len() <= variable.size);
        }
        module.lower_standalone(&gpu)
    });
    if let Err(error) = lowered {
        assert!(!error.to_string().is_empty());
    }
});
