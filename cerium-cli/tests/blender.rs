//! The Blender add-on's tests, which are in Python and draw with this command.

#[test]
#[ignore = "installs Blender 3.4 and 5.0; .ci/run runs it as .ci/blender"]
fn the_add_on_works_in_both_blenders() {
    let mut script = std::process::Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../.ci/blender"));
    assert!(script.env("CERIUM", env!("CARGO_BIN_EXE_cerium")).status().unwrap().success());
}
