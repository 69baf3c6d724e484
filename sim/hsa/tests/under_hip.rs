//! The simulator under AMD's unmodified HIP. The cases are in `hip/`.

#![cfg(target_os = "linux")]

mod support;

use support::{Outcome, libraries, python};

#[test]
fn native_builds_of_the_whole_kernels_give_the_results_recorded_on_nvidia() -> Outcome {
    let [hsa, hip, hiprtc] = libraries()?.map(|path| path.into_os_string());
    let report = python(&["../../tests/ptx/check-native".as_ref(), &hsa, &hip, &hiprtc])?;
    assert!(report.contains("12 passed, 0 failed"), "{report}");
    Ok(())
}

macro_rules! suites {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() -> Outcome {
            let report = python(&["-m", "unittest", concat!("test_", stringify!($name))].map(AsRef::as_ref))?;
            assert!(!report.contains("Ran 0 tests"), "{report}");
            Ok(())
        }
    )*};
}

suites!(
    arithmetic,
    copies,
    faults,
    instructions,
    kernels,
    memory,
    process,
    streams,
    textures
);
