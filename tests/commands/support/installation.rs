//! The command as `cargo install` leaves it, with a worker that holds only the two shipped days.
//!
//! The worker that cargo builds for the tests will not do, because it also holds whichever days the
//! user has added to the checkout.

use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;

use super::REPOSITORY;

const SHIPPED_FILES: [&str; 10] = [
    "days/game.rs",
    "days/bonus/rochambo.rs",
    "days/bonus/rochambo.toml",
    "days/y2022/day02.rs",
    "days/y2022/day02.toml",
    "days/y2022/day02/reader.rs",
    "days/y2022/day02/scorers.rs",
    "days/y2022/day02/simd.rs",
    "inputs/samples/2022/day02.txt",
    "inputs/samples/rochambo.txt",
];

const REGISTRY: &str = r#"
    #![allow(unexpected_cfgs)]
    mod game;
    mod bonus { pub mod rochambo; }
    mod y2022 { pub mod day02; }
    tinsel::registry! {
        bonus { "rochambo" => rochambo::Rochambo, }
        y2022 { "2022/2" => day02::Day02, }
        @bundle {
            "days/bonus/rochambo.toml",
            "inputs/samples/rochambo.txt",
            "days/y2022/day02.toml",
            "inputs/samples/2022/day02.txt",
        }
    }
    fn main() -> std::process::ExitCode { DAYS.main() }
"#;

/// The launcher, in a folder that holds nothing else but its worker.
pub static TINSEL: LazyLock<PathBuf> = LazyLock::new(install);

fn install() -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("installation");
    fs::create_dir_all(folder.join("bin")).unwrap();
    // Some test runners start a process for each test.
    let lock = File::create(folder.join("lock")).unwrap();
    lock.lock().unwrap();

    let launcher = folder.join(format!("bin/tinsel{EXE_SUFFIX}"));
    link(Path::new(env!("CARGO_BIN_EXE_tinsel")), &launcher);
    let worker = build_worker(&folder.join("package"));
    link(&worker, &folder.join(format!("bin/tinsel-days{EXE_SUFFIX}")));
    launcher
}

fn build_worker(package: &Path) -> PathBuf {
    let manifest = format!(
        "package = {{ name = 'shipped', edition = '2024' }}
        bin = [{{ name = 'tinsel-days', path = 'days/main.rs' }}]
        features = {{ default = ['cli'], cli = [] }}
        dependencies.tinsel = {{ path = {REPOSITORY:?}, default-features = false }}
        workspace = {{}}"
    );
    write_if_changed(&package.join("Cargo.toml"), manifest.as_bytes());
    write_if_changed(&package.join("days/main.rs"), REGISTRY.as_bytes());
    for path in SHIPPED_FILES {
        write_if_changed(&package.join(path), &fs::read(Path::new(REPOSITORY).join(path)).unwrap());
    }

    let mut cargo = Command::new(super::cargo());
    cargo.args(["build", "--offline", "--message-format=json-render-diagnostics"]);
    for folder in ["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"] {
        cargo.env(folder, package.join("target"));
    }
    let output = cargo.current_dir(package).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    for line in String::from_utf8(output.stdout).unwrap().lines() {
        let message: Value = serde_json::from_str(line).unwrap();
        if let Some(executable) = message["executable"].as_str() {
            return executable.into();
        }
    }
    panic!("cargo named no executable");
}

fn write_if_changed(path: &Path, content: &[u8]) {
    if fs::read(path).ok().as_deref() != Some(content) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
}

/// Puts a program in place in one step, because another test may be running the old one.
fn link(program: &Path, place: &Path) {
    let modified = |path: &Path| path.metadata().and_then(|metadata| metadata.modified()).ok();
    if modified(program) == modified(place) {
        return;
    }
    let draft = place.with_extension("draft");
    let _ = fs::remove_file(&draft);
    if fs::hard_link(program, &draft).is_err() {
        fs::copy(program, &draft).unwrap();
    }
    fs::rename(draft, place).unwrap();
}
