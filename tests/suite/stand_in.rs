//! The edge and the driver's table, through the library of `tests/stand_in`.

use crate::support::*;

#[test]
fn a_library_has_the_edge_and_queues_work_through_the_driver() {
    let folder = new_folder();
    let trace = folder.path().join("trace.json");
    let outcome = test_program("stand_in_user.c")
        .arg(TEST_LIBRARIES.join("libstand_in.so"))
        .env("REDSHIM_SIM_MEMORY_MIB", "128")
        .env("REDSHIM_TRACE", &trace)
        .succeeds();
    assert_eq!(outcome.out, "");
    assert_mentions(
        &outcome.log,
        &[
            "demoLast: DEMO_BAD_ARGUMENT: the pointer to numbers is null",
            "demoLast met a fault in redshim itself",
            "demoSort: DEMO_ABSENT: nobody has needed it",
            "library current_context: CUDA_ERROR_NOT_INITIALIZED",
            "library submit: CUDA_ERROR_OUT_OF_MEMORY",
            "the stream belongs to another context",
        ],
    );
    // Both libraries write to the one file.
    let trace: serde_json::Value = serde_json::from_slice(&std::fs::read(trace).unwrap()).unwrap();
    let events = trace["traceEvents"].as_array().unwrap();
    for (name, category) in [("demoFill", "demo"), ("cuGraphLaunch", "cuda")] {
        assert!(
            events
                .iter()
                .any(|event| event["name"] == name && event["cat"] == category)
        );
    }
}
