//! The days of this checkout itself, with any that the user has added.

use std::path::Path;

use crate::support::{Output, REPOSITORY, Sandbox};

/// This reads no input and makes no request, and its home folder is a scratch one.
#[test]
fn every_day_passes_its_examples() {
    let mut sandbox = Sandbox::outside();
    // The user's own days may be too slow otherwise.
    sandbox.optimise();
    // In a shared folder, tests that make tinsel clean its library would remove this build too.
    sandbox.set("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("checkout"));
    let mut check = sandbox.command("check --example");
    // The days may need crates that only the user's own cargo settings lead to.
    check.current_dir(REPOSITORY).env_remove("CARGO_NET_OFFLINE");
    Output::of(&mut check).ok().has("passed");
}
