//! Checks the wrapper's calls, or the reason for skipping, on small sample days.

use crate::base::files;
use crate::foreign_rust::{FoundDays, Repository};
use crate::puzzle::calendar::Calendar;

const FUNCTIONS: &str = "\
    fn parse(text: &str) -> Vec<u32> { todo!() }
    fn other(text: &str) -> Vec<u32> { todo!() }
    fn part1(all: &[u32]) -> u32 { todo!() }
    fn part2(all: &[u32]) -> u32 { todo!() }\n";

fn days_in(sources: &[(&str, &str)]) -> FoundDays {
    let dir = tempfile::tempdir().unwrap();
    let top = dir.path().join("old");
    for (path, text) in sources {
        files::write(&top.join(path), text).unwrap();
    }
    Repository::read(&top, dir.path()).unwrap().days(Calendar::new(None), Some(2021))
}

#[track_caller]
fn check(sources: &[(&str, &str)], expected: &str) {
    let days = days_in(sources);
    let outcome = match days.found.values().next() {
        Some(day) => day.doubt().map_or(day.calls(), str::to_owned),
        None => days.skipped[0].reason.clone(),
    };
    assert!(outcome.contains(expected), "{sources:#?}\ngot: {outcome}\nexpected: {expected}");
}

fn check_main(functions: &str, body: &str, expected: &str) {
    check(&[("src/day01.rs", &format!("{functions}\nfn main() {{\n{body}\n}}"))], expected);
}

#[test]
fn accepts_caller_that_only_reads_trims_parses_and_prints() {
    let whole = "`part1(&parse(input.text_with_newline()))`";
    for (body, calls) in [
        ("let v = parse(&fs::read_to_string(format!(\"{}\", 1 + 1))?); dbg!(part1(&v));", whole),
        ("let mut t = String::new(); stdin().read_to_string(&mut t)?; part1(&parse(&t));", whole),
        ("let t = match read(\"a\") { Ok(t) => t, Err(_) => panic!() }; part1(&parse(&t));", whole),
        ("let v = parse(T); { let v = 1; } let a = part1(&v); assert_eq!(a, 3);", whole),
        ("part1(&other(include_str!(\"a\")));", "`part1(&other(input.text_with_newline()))`"),
        ("let t = T.trim(); part1(&parse(t));", "`part1(&parse(input.text().trim()))`"),
        ("let name = a.trim(); part1(&parse(T));", whole),
    ] {
        check_main(FUNCTIONS, &format!("{body}\npart2(&parse(T));"), calls);
    }
}

#[test]
fn rejects_other_steps_and_quotes_the_line() {
    for (before, line, after) in [
        ("let mut v = parse(T);", "v.sort();", "part1(&v);"),
        ("let mut v = parse(T);", "tidy(&mut v);", "part1(&v);"),
        ("", "let t = T.replace(' ', \"\");", "part1(&parse(&t));"),
        ("let v = parse(T);", "part1(&v[1..]);", ""),
        ("let v = parse(T);", "let v = sorted(v);", "part1(&v);"),
        ("let v = parse(T);", "println!(\"{}\", part1(&v) + 1);", ""),
        ("let a = part1(&parse(T));", "println!(\"{}\", 2 * a);", ""),
        ("let (a, b) = (part1(&parse(T)), 1);", "println!(\"{}\", a << b);", ""),
        ("let v = parse(T);", "println!(\"{}\", u32::reverse_bits(part1(&v)));", ""),
        ("let v = parse(T);", "println!(\"{:x}\", part1(&v));", ""),
        ("let v = parse(T);", "println!(\"{}\", part1(&v) as u8);", ""),
        ("let mut v = parse(T); v.sort();", "time(part1, &v);", ""),
        ("for t in T.lines() {", "part1(&parse(t));", "}"),
        ("", "T.lines().map(part1);", ""),
        ("", "let t = T.lines().map(str::trim).collect();", "part1(&parse(t));"),
        ("part1(&parse(T));", "part1(&other(T));", ""),
    ] {
        check_main(FUNCTIONS, &format!("{before}\n{line}\n{after}"), &format!(": `{line}` (src"));
    }
}

#[test]
fn rejects_a_format_string_that_changes_the_answer() {
    for (print, is_changed) in [
        (r#"println!("{},0", a)"#, true),
        (r#"println!("Part 1: 0,{a}")"#, true),
        (r#"println!("{n}00", n = part1(&v))"#, true),
        (r#"println!("{},{}", row, part1(&v))"#, true),
        (r#"writeln!(out, "{1} -{0}", a, label)"#, true),
        (r#"println!("{a:08}")"#, true),
        (r#"println!("{a:#x}")"#, true),
        (r#"println!("Part1:{}, in {:.2}ms", a, time)"#, false),
        (r#"println!("{}ms: p1={a:>8} steps.\n", time)"#, false),
        (r#"println!("\x1b[1m{}\x1b[0m", a)"#, false),
        (r#"println!("{BOLD}{a}{RESET} [{a}]")"#, false),
    ] {
        let expected = if is_changed { "does more than print" } else { "`part1(&parse(" };
        check_main(FUNCTIONS, &format!("let v = parse(T); let a = part1(&v); {print};"), expected);
    }
}

#[test]
fn rejects_state_shared_between_calls() {
    let changing = FUNCTIONS.replace("&[u32]", "&mut Vec<u32>");
    check_main(
        &changing,
        "let mut v = parse(T);\npart1(&mut v);\npart2(&mut v);",
        "`part1(&mut v);`",
    );
    let cells = FUNCTIONS.replace("Vec<u32>", "Map").replace("[u32]", "Map");
    let body = "let v = parse(T);\npart1(&v);\npart2(&v);";
    check_main(&format!("struct Map(Vec<Cell<u8>>); {cells}"), body, "`part1(&v);` (src");
    check_main(&format!("enum Cell {{}} struct Map(Vec<Cell>); {cells}"), body, "`part2(&parse(");
    let with_static = "static SIZE: AtomicU32 = AtomicU32::new(0);
        fn set_up() {\nSIZE.store(7, Relaxed);\n}
        fn part1(text: &str) -> u32 { SIZE.load(Relaxed) }";
    check_main(with_static, "set_up(); part1(T);", "`SIZE.store(7, Relaxed);`");
}

#[test]
fn checks_callers_in_other_functions_and_files() {
    let solve = "fn solve(t: &str) -> (u32, u32) {\nlet mut v = parse(t);\nv.sort();\n\
                 (part1(&v), part2(&v)) }";
    check(&[("src/day01.rs", &format!("{FUNCTIONS}{solve}"))], "`v.sort();`");

    for (call, expected) in
        [("part1(&parse(t))", "`part1(&parse(input"), ("part1(&parse(t)) + 1", "+ 1")]
    {
        let method = format!("struct A; impl Rig for A {{ fn one(&self, t: &str) {{ {call} }} }}");
        check(&[("src/day01.rs", &format!("{FUNCTIONS}{method}"))], expected);
    }

    let load = "fn load() -> String {\ntidy(read_to_string(NAME).unwrap())\n}";
    check_main(&format!("{FUNCTIONS}{load}"), "part1(&parse(&load()));", "`tidy(read_to_string");

    let day = ("src/day01.rs", "pub fn part1(text: &str) -> u32 { 1 }");
    let main = ("src/main.rs", "fn main() { day01::part1(&tools::load(1)); day02::part1(x.y); }");
    for (rest, expected) in [("trim_end()", "text().trim_end()"), ("to_lowercase()", "tools.rs:1")]
    {
        let load = format!("pub fn load(n: u8) -> String {{ read_to_string(n).unwrap().{rest} }}");
        check(&[day, main, ("src/tools.rs", &load)], expected);
    }
}

#[test]
fn copies_extra_arguments_only_if_constant() {
    let part = "struct Limit(u32); fn part1(text: &str, limit: Limit) -> u32 { 1 }";
    check_main(part, "part1(T, self::Limit(5));", ", self::Limit(5))`");
    check_main(part, "let limit = Limit(5); part1(T, limit);", ", Limit(5))`");
    check_main(part, "let mut n = 5; n += 1;\npart1(T, Limit(n));", "`part1(T, Limit(n));`");
    check_main(part, "part1(T, Limit(u32::from(2u8).pow(3)));", ".pow(3)))`");
    for value in ["env::args().count()", "read(A)?.len() / 2", "include_str!(\"a\").len()"] {
        let body = format!("let n = {value};\npart1(T, Limit(n));");
        check_main(part, &body, "`part1(T, Limit(n));`");
    }
}

#[test]
fn second_part_is_found_or_reported_missing() {
    let parts = "fn part1(t: &str) -> u32 { 1 } fn NAME(t: &str) -> u32 { 2 }";
    for (name, expected) in [("part2_quick", "`part2_quick(input"), ("basins", "solves part 2")] {
        check_main(&parts.replace("NAME", name), &format!("part1(T); {name}(T);"), expected);
    }
    let files = [("day01/part1.rs", parts), ("day01/part2.rs", "fn main() { let a = 1; }")];
    check(&files, "has no function for part 2");
}

#[test]
fn generator_applies_crate_wide_to_later_solutions() {
    let generator = "#[aoc_generator(day1)] fn digits(text: &str) -> Vec<u8> { todo!() }";
    let solution = "#[aoc(day1, part1)] fn sum(all: &[u8]) -> u32 { 1 }";
    check(&[("src/day1.rs", &format!("{generator}{solution}"))], "sum(&digits(input.text()))");
    check(&[("src/day1.rs", &format!("{solution}{generator}"))], "sum(input.text().as_bytes())");
    check(&[("src/day1.rs", solution), ("src/tools.rs", generator)], "is in another file");
}

#[test]
fn parses_once_if_the_result_is_known_to_be_clone() {
    let by_value = FUNCTIONS.replace("&[u32]", "Vec<u32>");
    for (body, is_twice) in [
        ("let v = parse(T); part1(v.clone()); part2(v);", false),
        ("part1(parse(T)); part2(parse(T));", true),
    ] {
        let days = days_in(&[("src/day01.rs", &format!("{by_value} fn main() {{ {body} }}"))]);
        assert_eq!(days.found.values().next().unwrap().parses_twice(), is_twice, "{body}");
    }
}

#[test]
fn none_is_a_failure_under_aoc_runner_and_unsolved_elsewhere() {
    let part = "fn part1(text: &str) -> Option<u32> { None }";
    for (attribute, expected) in [("#[aoc(day1, part1)]", ".ok_or("), ("", "Answer::Unsolved")] {
        let days = days_in(&[("src/day1.rs", &format!("{attribute} {part}"))]);
        let wrapper = days.found.values().next().unwrap().wrapper("A", None, &Default::default());
        assert!(wrapper.contains(expected), "{wrapper}");
    }
}

#[test]
fn rejects_steps_hidden_in_patterns_macros_and_shared_state() {
    let pair = "fn solve(text: &str) -> (u32, u32) { todo!() }";
    check_main(pair, "let (b, a) = solve(T); println!(\"{a} {b}\");", "in the other order");
    check_main(pair, "let (a, b) = solve(T); println!(\"{a} {}\", b);", "solve(input");

    let show = format!("{FUNCTIONS}macro_rules! show {{ ($e:expr) => {{ dbg!($e + 1) }} }}");
    check_main(&show, "show!(part1(&parse(T)));", "does more than print");

    let sized = "const N: u32 = 2; fn part1(text: &str, n: u32) -> u32 { n }";
    check_main(sized, "const N: u32 = 5; part1(T, N);", "not fixed constants");

    let stateful = "static N: AtomicU32 = AtomicU32::new(0);
        fn part1(text: &str) -> u32 { N.swap(1, Relaxed) }
        fn part2(text: &str) -> u32 { N.load(Relaxed) }";
    check_main(stateful, "part1(T); part2(T);", "may change `N`");
}

const TEXT_PARTS: &str = "fn part1(t: &str) -> u32 { 1 } fn part2(t: &str) -> u32 { 2 }";

#[test]
fn input_is_traced_only_if_every_part_leads_back_to_a_read() {
    for (caller, is_traced) in [
        ("fn main() { let t = read_to_string(A)?; part1(&t); part2(&t); }", true),
        (
            "fn main() { let mut t = String::new(); f.read_to_string(&mut t); part1(&t); part2(&t); }",
            true,
        ),
        ("const T: &str = include_str!(\"a\"); fn main() { part1(T); part2(T); }", true),
        ("fn main() { part2(include_str!(\"a\")); }", false),
        ("fn main() { let t = read_to_string(A)?; time(part1, &t); time(part2, &t); }", false),
        ("fn main() { part1(\"abc\"); part2(\"abc\"); }", false),
        ("fn main() { let t = tools::load(1); part1(&t); part2(&t); }", false),
        ("fn run(t: &str) { part1(t); part2(t); }", false),
        ("runner!(1);", false),
    ] {
        let days = days_in(&[("src/day01.rs", &format!("{TEXT_PARTS} {caller}"))]);
        let day = days.found.values().next().unwrap();
        assert_eq!((day.doubt(), day.is_traced()), (None, is_traced), "{caller}");
    }
}

#[test]
fn rejects_parts_with_different_inputs() {
    for (body, is_different) in [
        (r#"part1(include_str!("a")); part2(include_str!("b"));"#, true),
        (r#"part1(include_str!("a")); part2("7,8");"#, true),
        (r#"let p = "a"; part1(&read(p)?); let p = "b"; part2(&read(p)?);"#, true),
        (r#"part1(&load("a")); part2(&load("b"));"#, true),
        (r#"part1(&load("a")); part2(&load("a"));"#, false),
        (r#"let p = "a"; part1(&read(&p)?); part2(&read(p).expect("gone"));"#, false),
        (r#"part1("1,2"); part1(&load("a")); part2(&load("a"));"#, false),
    ] {
        let load = "fn load(name: &str) -> String { read_to_string(name).unwrap() }";
        let expected = if is_different { "given different inputs" } else { "`part2(input" };
        check_main(&format!("{TEXT_PARTS} {load}"), body, expected);
    }
}

#[test]
fn rejects_a_part_that_is_replaced_or_only_prints() {
    let others = "fn part2_new(t: &str) -> u32 { 3 } fn quick(t: &str) -> u32 { 4 }";
    let functions = format!("{} {others}", TEXT_PARTS.replace("{ 2 }", "{ println!(); 0 }"));
    for (body, expected) in [
        ("dbg!(part1(T), part2_new(T));", "uses `part2_new`, and not `part2`"),
        ("dbg!(part2_new(T));", "uses `part2_new`, and not `part2`"),
        ("dbg!(quick(T), part2(T));", "uses `quick`, and not `part1`"),
        ("dbg!(part2(T));", "`part1(input"),
        ("dbg!(part1(T)); part2(T);", "discards its result"),
        ("dbg!(part1(T)); let _ = part2(T);", "discards its result"),
        ("part1(T); part2(T); dbg!(part2(T));", "`part2(input"),
    ] {
        check_main(&functions, body, expected);
    }
}

#[test]
fn rejects_a_part_that_uses_the_embedded_input() {
    let files = r#"const INPUT: &str = include_str!("a"); const FONT: &str = include_str!("b");"#;
    for (constant, expected) in [("INPUT", "the author's own input"), ("FONT", "`part1(input")] {
        let part = format!("{files} fn part1(t: &str) -> usize {{ t.len() / {constant}.len() }}");
        check_main(&part, "dbg!(part1(INPUT));", expected);
    }
}
