//! The manual's days compile and pass their examples, and its JSON is the real JSON.

use serde_json::Value;

use crate::support::Sandbox;

/// The page's code blocks in one language.
fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

#[test]
fn the_days_in_the_manual_pass_their_examples() {
    let sandbox = Sandbox::project();
    let tutorial = include_str!("../../docs/tutorial.md");
    let moving_in = include_str!("../../docs/moving-in.md");
    for (code, examples, path) in [
        (include_str!("../../README.md"), moving_in, "y2020/day01"),
        (moving_in, moving_in, "y2021/day01"),
        (tutorial, tutorial, "bonus/carousel"),
    ] {
        sandbox.write(format!("days/{path}.rs"), blocks(code, "rust").concat());
        sandbox.write(format!("days/{path}.toml"), blocks(examples, "toml").concat());
    }
    let output = sandbox.run("check --example --json").ok().lacks("warning");
    assert_eq!(output.parts("verdict"), "right right right");

    let seats: String = (1..=200).map(|seat| format!("{seat}\n")).collect();
    sandbox.write("inputs/bonus/carousel.txt", seats);
    sandbox.run("check --day carousel").ok().has("501 (2 agree)");
    sandbox.run("test --day carousel").ok().has("1 passed");
    let transcript = sandbox.run_with_stdin("--day carousel --input -", "1\ntwo\n").exits(1).text();
    assert!(tutorial.contains(&transcript), "{transcript}");
}

/// The paths of all fields, through the first item of each list.
fn fields(value: &Value) -> Vec<String> {
    let below = |(name, value): (&String, &Value)| {
        fields(value).iter().map(|path| format!("{name}.{path}")).collect::<Vec<_>>()
    };
    match value {
        Value::Object(object) => object.iter().flat_map(below).collect(),
        Value::Array(items) if !items.is_empty() => fields(&items[0]),
        _ => vec![String::new()],
    }
}

#[test]
fn the_json_in_the_manual_has_the_real_fields() {
    let sandbox = Sandbox::outside();
    let documented = blocks(include_str!("../../docs/files-and-json.md"), "json");
    for (index, line) in ["--day 2 --json", "race --day 2 --budget 0.1 --json"].iter().enumerate() {
        assert_eq!(
            fields(&sandbox.run(line).ok().json()),
            fields(&serde_json::from_str(documented[index]).unwrap())
        );
    }
}
