//! Tests `tinsel profile`.

use crate::support::Sandbox;

const DAY: &str = r#"use std::hint::black_box;
use tinsel::prelude::*;
pub struct Day01;
#[inline(always)]
fn spin<T: From<u8>>(count: u64) -> T {
    for step in 0..count { black_box("<b>&\u{1b}"); black_box(step); } T::from(7)
}
impl Day for Day01 {
    const TITLE: &'static str = "<Spin> & win";
    fn parse(_: Input) -> Result<Self> { Ok(Self) }
    fn part1(&self) -> Result<Answer> {
        let thread = std::thread::spawn(|| spin::<u32>(black_box(2_000_000)));
        Ok(thread.join().unwrap().into())
    }
}
"#;

#[test]
fn samples_are_charged_to_an_inlined_line_on_another_thread() {
    let sandbox = Sandbox::project();
    sandbox.write("days/y2021/day01.rs", DAY);
    sandbox.input(1, "holly");
    let profile = sandbox.run("profile --budget 0.3 --json --svg flame.svg").ok().json();
    assert_eq!(profile["lines"][0]["file"], "days/y2021/day01.rs");
    assert_eq!(profile["lines"][0]["line"], 6);
    let svg = sandbox.read("flame.svg");
    assert!(svg.contains("<title>spin ") && svg.contains("&lt;Spin&gt; &amp; win"), "{svg}");

    sandbox.run("profile --budget 0.1").ok().has("  for step in 0..count").has("too few to trust");
    sandbox.run("profile --svg Cargo.toml").fails_with("not an SVG file");
    sandbox.examples(1, &["input = 'ivy'\npart1 = 8"]);
    sandbox.run("profile").fails_with("expected 8").lacks("samples");
}

#[test]
fn function_without_inlined_calls_is_found() {
    let sandbox = Sandbox::project();
    sandbox.day(1, ["(0..100_000u64).map(std::hint::black_box).sum::<u64>()", "0"]);
    sandbox.input(1, "holly");
    sandbox.run("profile --budget 0.3 --svg flame.svg").ok().has("iterator::sum");
    assert!(sandbox.read("flame.svg").contains("<title>part1 "));
}

#[test]
fn cache_in_a_static_does_not_hide_the_hot_line() {
    let sandbox = Sandbox::project();
    let sum = |count| format!("(0..{count}u64).map(std::hint::black_box).sum::<u64>()");
    let cached = format!(
        "static SUM: std::sync::OnceLock<u64> = std::sync::OnceLock::new(); *SUM.get_or_init(|| {})",
        sum(5_000_000)
    );
    sandbox.day(1, [&cached, &sum(10_000)]);
    sandbox.input(1, "holly");
    assert_eq!(sandbox.run("profile --budget 1 --json").ok().json()["lines"][0]["line"], 7);
}

#[test]
fn answer_that_changes_when_repeated_is_an_error() {
    let sandbox = Sandbox::project();
    let count_calls = "{ use std::sync::atomic::*; static CALLS: AtomicU32 = AtomicU32::new(0); \
                       CALLS.fetch_add(1, Ordering::Relaxed) }";
    sandbox.day(1, [count_calls, "2"]);
    sandbox.input(1, "holly");
    sandbox.run("profile").fails_with("the answer to part 1 changed");
}
