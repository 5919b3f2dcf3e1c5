//! Tests the days in this checkout, including any that the user has added.

use std::path::Path;

use crate::support::{Output, REPOSITORY, Sandbox};

/// Reads no input, makes no request, and uses a scratch home directory.
#[test]
fn every_day_passes_its_examples() {
    let mut sandbox = Sandbox::no_project();
    // The user's own days may be too slow otherwise.
    sandbox.optimise();
    // In a shared directory, tests that make tinsel clean its library would remove this build too.
    sandbox.set("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("checkout"));
    let mut check = sandbox.command("check --example");
    // The days may need crates that are reachable only with the user's own cargo settings.
    check.current_dir(REPOSITORY).env_remove("CARGO_NET_OFFLINE");
    Output::of(&mut check).ok().has("passed");
}
