//! The PTX compiler.

use crate::support::*;

#[test]
fn every_form_of_the_oracle_gives_nvidias_results() {
    let outcome = on_simulator(in_repository("tests/ptx/check")).succeeds();
    assert_mentions(&outcome.out, &["\n1986 passed, 0 failed"]);
}
