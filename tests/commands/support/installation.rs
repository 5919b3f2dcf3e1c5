//! Simulates `cargo install`, with a worker that contains only the two shipped days.
//!
//! The worker that cargo builds for the tests is unsuitable, because it also contains any days that
//! the user has added to the checkout.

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

/// The launcher, in a directory that contains only the launcher and its worker.
pub static TINSEL: LazyLock<PathBuf> = LazyLock::new(install);

fn install() -> PathBuf {
    let dir = Path::new(env!("CARGO_TARGET_TMPDIR")).join("installation");
    fs::create_dir_all(dir.join("bin")).unwrap();
    // Some test runners start a process for each test.
    let lock = File::create(dir.join("lock")).unwrap();
    lock.lock().unwrap();

    let launcher = dir.join(format!("bin/tinsel{EXE_SUFFIX}"));
    install_binary(Path::new(env!("CARGO_BIN_EXE_tinsel")), &launcher);
    let worker = build_worker(&dir.join("package"));
    install_binary(&worker, &dir.join(format!("bin/tinsel-days{EXE_SUFFIX}")));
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
    for variable in ["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"] {
        cargo.env(variable, package.join("target"));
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

/// Installs a program atomically, because another test may be running the old one.
fn install_binary(program: &Path, destination: &Path) {
    let modified = |path: &Path| path.metadata().and_then(|metadata| metadata.modified()).ok();
    if modified(program) == modified(destination) {
        return;
    }
    let temp_path = destination.with_extension("draft");
    let _ = fs::remove_file(&temp_path);
    if fs::hard_link(program, &temp_path).is_err() {
        fs::copy(program, &temp_path).unwrap();
    }
    fs::rename(temp_path, destination).unwrap();
}
