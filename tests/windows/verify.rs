//! `redshim.exe verify`.

use crate::machine::*;

#[test]
fn a_sample_of_each_kind_passes_and_the_report_names_no_folder() {
    let machine = Machine::with_hip();
    let folder = machine.folder("Private Person");
    let groups = "ptx/atomic,ptx/kernels,ptx/more/printf,api,cublaslt,cufft,benchmark";
    let outcome = machine
        .redshim(&["verify", "--only", groups])
        .current_dir(&folder)
        .outcome();
    let report = std::fs::read_to_string(folder.join("redshim-verify.txt")).unwrap();
    assert!(outcome.status.success(), "{}{report}", outcome.log);
    assert_mentions(
        &report,
        &[
            "as Windows",
            "has no rocFFT",
            " times HIP's ",
            "\n1139 passed, 0 failed\n",
        ],
    );
    assert!(
        !report.contains(":\\") && !report.contains("Person"),
        "{report}"
    );
}
