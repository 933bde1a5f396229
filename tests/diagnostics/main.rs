//! Compile errors, as a user sees them. `TRYBUILD=overwrite` records new messages, to be read before they are committed.

#[test]
fn each_mistake_is_explained() {
    trybuild::TestCases::new().compile_fail("tests/diagnostics/cases/*.rs");
}
