//! Tests how input from each source reaches a day.

use std::fs::File;

use crate::support::{GUIDE, Sandbox, encoded_variants};

#[test]
fn built_in_days_use_samples_when_logged_out() {
    let sandbox = Sandbox::no_project();
    let output = sandbox
        .run("--year 2022 --day 2,rochambo --json")
        .ok()
        .has("generated sample")
        .has("tinsel login");
    assert_eq!(output.parts("status"), "solved solved solved");
    let days = &output.json()["days"];
    assert_eq!(days[0]["input"], "sample");
    assert!(days[1]["year"].is_null());
    sandbox.run("--day rochambo").ok().has("✓ 5 passed").lacks("token");
    assert!(sandbox.site.take_requests().is_empty());
}

#[test]
fn outer_spaces_are_preserved_from_every_source() {
    let sandbox = Sandbox::project().logged_in();
    let text = "    a\n\nb   \n";
    sandbox.site.state().input = text.to_owned();
    sandbox.day(1, ["input.text().matches(' ').count()", "input.lines().count()"]);
    sandbox.examples(1, &[&format!("input = '''\n{text}'''\npart1 = 7\npart2 = 3")]);
    sandbox.write("mine.txt", text);
    for (flags, source) in [
        ("", "download"),
        ("", "cache"),
        ("-i mine.txt", "file"),
        ("-i -", "stdin"),
        ("-e", "example"),
    ] {
        let output = sandbox.run_with_stdin(&format!("--day 1 --json {flags}"), text).ok();
        assert_eq!(output.parts("answer"), "7 3");
        assert_eq!(output.json()["days"][0]["input"], source);
    }
}

#[test]
fn text_has_no_final_newline_and_bytes_have_one() {
    let sandbox = Sandbox::project();
    sandbox.day(1, ["input.text().parse::<u8>()?", "input.bytes().len()"]);
    assert_eq!(
        sandbox.run_with_stdin("--day 1 -i - --json", "41\n\n").ok().parts("answer"),
        "41 3"
    );
}

#[test]
fn every_encoding_produces_the_same_answers() {
    let sandbox = Sandbox::no_project();
    for (form, bytes) in encoded_variants(&GUIDE.repeat(100)) {
        sandbox.write(sandbox.cache().join("inputs/2022/day02.txt"), bytes);
        assert_eq!(
            sandbox.run("check --day 2 --json").ok().parts("answer"),
            ["2400 2100"; 5].join(" "),
            "{form}"
        );
    }
}

#[test]
fn invalid_input_error_names_the_file() {
    let sandbox = Sandbox::no_project();
    for (bytes, cause) in [
        (&b""[..], "bad.txt is empty"),
        (b"\xef\xbb\xbf \r\n", "bad.txt is empty"),
        (b"A Y\nB \xd7\n", "bad.txt: line 2 is not valid UTF-8"),
        (b"A Y\nB Q\n", "line 2, column 3: expected X, Y or Z, found 'Q'"),
    ] {
        sandbox.write("bad.txt", bytes);
        sandbox.run("--day 2 --input bad.txt").fails_with(cause);
    }
    sandbox.run("--day 2 --input nowhere.txt").fails_with("there is no file nowhere.txt");
    sandbox.run("--day 2 --input .").fails_with("cannot read .");
    sandbox.run("--input bad.txt").fails_with("--input needs a single day");

    File::create(sandbox.root.join("vast.txt")).unwrap().set_len((1 << 30) + 1).unwrap();
    sandbox.run("--day 2 --input vast.txt").fails_with("larger than the limit of 1 GiB");
}

#[test]
fn cached_error_message_is_detected_and_refetched() {
    let sandbox = Sandbox::no_project().logged_in();
    let path = sandbox.cache().join("inputs/2022/day02.txt");
    sandbox
        .write(&path, "Puzzle inputs differ by user.  Please log in to get your puzzle input.\n");
    sandbox
        .run("--day 2")
        .fails_with("a request to log in")
        .has("tinsel fetch --day 2 --year 2022 --refresh");
    assert!(sandbox.site.take_requests().is_empty());
    sandbox.run("fetch --day 2 --year 2022 --refresh").ok();
    assert_eq!(sandbox.read(path), GUIDE);
}

#[test]
fn explicit_inputs_and_offline_runs_make_no_request() {
    let sandbox = Sandbox::no_project().logged_in();
    assert_eq!(
        sandbox.run_with_stdin("--day rochambo -i - --json", "\"ps\"\nPSRRPS").ok().parts("answer"),
        "1,3"
    );
    assert_eq!(sandbox.run("--day 2 --example --json").ok().parts("answer"), "15 12");
    assert_eq!(
        sandbox.run("--day 2 --offline --json").fails_with("--offline").parts("status"),
        "no-input no-input"
    );
    assert!(sandbox.site.take_requests().is_empty());
}

#[test]
#[cfg(unix)]
fn dangling_link_is_not_treated_as_a_missing_input() {
    use std::os::unix::fs::symlink;

    let sandbox = Sandbox::no_project().logged_in();
    let inputs = sandbox.cache().join("inputs");
    std::fs::create_dir_all(sandbox.cache()).unwrap();
    symlink("unmounted", &inputs).unwrap();
    for line in ["--day 2", "check --day 2", "fetch --day 2 --refresh", "read --day 2"] {
        sandbox.run(line).fails_with("inputs is a dangling link to unmounted");
    }

    std::fs::create_dir_all(sandbox.cache().join("unmounted/2022")).unwrap();
    symlink("../../.git/annex/objects/Xk/key", inputs.join("2022/day02.txt")).unwrap();
    for line in ["check --day 2", "fetch --day 2 --refresh"] {
        sandbox.run(line).fails_with("run `git annex get`");
    }
    assert!(sandbox.site.take_requests().is_empty());
}

#[test]
fn pointer_encrypted_or_conflicted_input_is_rejected() {
    let sandbox = Sandbox::no_project().logged_in();
    let path = sandbox.cache().join("inputs/2022/day02.txt");
    let pointer = b"version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 12\n";
    for (bytes, advice) in [
        (&pointer[..], "a Git LFS pointer; run `git lfs pull`"),
        (b"\0GITCRYPT\0\x91\xd8\x07", "run `git-crypt unlock`"),
        (b"/annex/objects/SHA256E-s12--ab.txt\n", "run `git annex get`"),
        (b"age-encryption.org/v1\n-> X25519 ab\n\xff", "encrypted with age"),
        (b"U2FsdGVkX19hYmNk\n", "transcrypt"),
    ] {
        sandbox.write(&path, bytes);
        sandbox.run("--day 2").fails_with(advice).has("day02.txt").lacks("--refresh");
    }
    sandbox.write(&path, "A Y\r\n<<<<<<< HEAD\r\nB X\r\n=======\r\nC Z\r\n>>>>>>> theirs\r\n");
    sandbox.run("--day 2").fails_with("a merge conflict at line 2");

    sandbox.write(&path, GUIDE);
    sandbox.write(path.with_extension("answers.toml"), pointer);
    sandbox.run("--day 2").fails_with("answers.toml: it is only a Git LFS pointer");
    assert!(sandbox.site.take_requests().is_empty());
}

#[test]
fn hint_at_workspace_root_names_the_member() {
    let sandbox = Sandbox::no_project();
    sandbox.write("Cargo.toml", "[workspace]\nmembers = ['puzzles']\n");
    sandbox.write("puzzles/Cargo.toml", "[package]\nname = 'puzzles'\nedition = '2024'\n");
    sandbox.write("puzzles/src/lib.rs", "");
    sandbox.write("puzzles/days/main.rs", "");
    for line in ["--year 2021 --day 5", "new"] {
        sandbox.run(line).fails_with("this workspace has one in puzzles").lacks("tinsel init");
    }
}
