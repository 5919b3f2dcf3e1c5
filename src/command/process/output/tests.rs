//! Tests answer parsing against the output formats that real programs use.

use fastrand::Rng;

use super::*;
use crate::base::text::random_strings;
use crate::process::Placeholders;
use crate::puzzle::PuzzleId;

const BOTH: OutputParts = OutputParts { possible: Parts::Both, requested: Parts::Both };

fn answers(texts: &[&str]) -> Answers {
    Parts::Both.iter().zip(texts.iter().map(|text| text.to_string())).collect()
}

fn known(texts: &[&str]) -> Reference {
    Reference::known(answers(texts))
}

fn unverified(texts: &[&str]) -> Reference {
    Reference { known: Answers::new(), main: answers(texts) }
}

/// Formats both answers, with `-` for a missing part, `?` for unreadable and `!` for failed.
fn summary(parsed: &ParsedOutput, reference: &Reference) -> String {
    let answers = parsed.answers(reference);
    let show = |part| match answers.get(&part) {
        None => "-",
        Some(Ok(answer)) => answer,
        Some(Err(failure)) if failure.kind == FailureKind::Unreadable => "?",
        Some(Err(_)) => "!",
    };
    format!("{} {}", show(Part::One), show(Part::Two))
}

fn read(output: &str, reference: &Reference) -> String {
    summary(&ParsedOutput::parse(output, BOTH, &[]), reference)
}

/// `@` and `%` are replaced by the two answers.
const UNAMBIGUOUS: &[&str] = &[
    "@\n\n  % \r\n",
    "@ %",
    "(@, %)",
    "[@, %]",
    r#"{"part1": @, "part2": %}"#,
    r#"{"partOne":@,"partTwo":%}"#,
    "p1=@ p2=%",
    "Part 1: @ in 3ms\nPart 2: % in 12 ms",
    "Part 1: @ (1.5µs)\nPart 1 runtime: 3ms\nPart 2 took: 15\nPart 2: %",
    "Part 1:\n@\nDone in 3ms\nPart 2:\n%\nDone in 2 s",
    "Day 2\npart two = %\n\x1b[1mDay 2, p1\x1b[0m: @\nDone",
    "Example part 1: 7\nPart 1 -> @\nPart 2 => %",
    "--- Part One ---\nThe total score is @.\n--- Part Two ---\nNow it is %!",
    "Part 1: Total score is @\nPart 2: the score: %",
    "The answer to part 1 is @, and to part 2 it is %.",
    "@ points in part 1\n% points in part 2",
    "Total score: @\nWith the guide: %",
    "My score would be @\nMy real score would be %",
    "This is day 15\n1: @\n2: %\nTime: 0.002",
    "Solution 1: @\nSolution 2: %",
    "Solving part 1...\n@\nSolving part 2...\n%",
    "part_1 @\npart_2 %",
    "Part a: @ | Part b: %",
    "🎄 Part 1 🎄 @\n🎄 Part 2 🎄 %",
    "Part 1 (80 days): @\nPart 2 (256 days): %",
    "Part 1 after 80 days:\n@\nPart 2 (256 days)\n%",
    "[part 1] 0.003: @\n[part 2] 0.004: %",
    "(Part 1) Total score is @.\n(Part 2) Total score is %.",
    "1st score is @\n2nd score is %",
    "Total (part1): @\nTotal (part2): %",
    "Part 1: @ (2500 rounds)\nPart 2: Some(%)",
    "Part 1: got @, expected 15\nPart 2: % (should be 12)",
    "@\nPart 1 took 3ms\n%\nPart 2 took 1ms",
    "Part 1: @\nPart 2: %\nTimings\nPart 1: 3ms\nPart 2: 4ms\nTotal: 7",
    "Time for part 1: 3\nPart 1 took 3ms: @\nPart 2 time (ms): 4\nPart 2: %",
    "@\nPart 1 solved in 3 ms\n%\nSolved part 2 in 0.003s",
    "Scores\n@\n%\nDone",
];

#[test]
fn unambiguous_output_ignores_expected_answers() {
    for form in UNAMBIGUOUS {
        for (first, second) in [("15", "12"), ("16", "-12"), ("7", "7")] {
            let output = form.replace('@', first).replace('%', second);
            for reference in [known(&["15", "12"]), unverified(&["15", "12"]), known(&[])] {
                assert_eq!(read(&output, &reference), format!("{first} {second}"), "{output}");
            }
        }
    }
}

#[test]
fn guess_is_accepted_only_if_it_matches() {
    for (output, expected) in [
        ("Read 2500 rounds\nscore 15\nthen 12", ["15", "12"]),
        ("[15,12]", ["15", "12"]),
        ("Part 1: after 10 rounds it is 15\n12", ["15", "12"]),
        ("Part 1: 7\nPart 2: 9\nPart 1: 15\nPart 2: 12", ["15", "12"]),
        ("Part 1\nTest\n7\nReal\n15\nPart 2\nTest\n9\nReal\n12", ["15", "12"]),
        ("5000\nfgij", ["5000", "fgij"]),
        ("snafu = 2=-1=0\nsum=5", ["2=-1=0", "5"]),
    ] {
        assert_eq!(read(output, &known(&expected)), expected.join(" "), "{output}");
        assert_eq!(read(output, &unverified(&expected)), expected.join(" "), "{output}");
        assert_eq!(read(output, &unverified(&[expected[0], "99"])), "? ?", "{output}");
        assert_eq!(read(output, &known(&["98", "99"])), "? ?", "{output}");
    }
}

#[test]
fn special_values() {
    for (output, expected, found) in [
        ("Part 1: 5,934\nPart 2: 3920.0", ["5934", "3920"], "5934 3920"),
        ("Part 1: 235,146\nPart 2: 12n", ["235,146", "12"], "235,146 12"),
        ("Part 1: 235,147\nPart 2: 3,1,2", ["235,146", "3,1"], "235,147 3,1,2"),
        ("Top crates are CMZ, and then MCD.", ["CMZ", "MCD"], "CMZ MCD"),
        ("Part 1: XYZ (expected CMZ)\nPart 2: fgij", ["CMZ", "abc"], "XYZ fgij"),
        ("Part 1: 4,6,3 in 2ms\nPart 2: the code is co,de", ["4,6,3", "co,de"], "4,6,3 co,de"),
        ("15\n#..#\n#..#\n####\n#..#\n#..#\n#..#", ["15", "H"], "15 H"),
        ("Part 1: 15\nPart 2:\n#..#\n#..#\n####\n#..#\n#..#\n#..#", ["15", "E"], "15 H"),
        ("Part 1: 15\nPart 2: 1234 seconds", ["15", "1234"], "15 1234"),
        ("Part 1: 5.934e+03\nPart 2: 1.250000E2", ["5934", "125"], "5934 125"),
        ("1e+06\n+1_200", ["1000000", "1200"], "1000000 1200"),
        ("Part 1: 59e3\nPart 2: step 12", ["59e4", "12"], "59e3 12"),
        ("Part 1: all 100 flash at step 15\nPart 2: skipped", ["15", "12"], "15 !"),
        ("Part 1: 5 elves take 15 seconds\nPart 2: 5 took 12", ["15", "12"], "? ?"),
        ("Part 1: Running...\n15\nPart 2: Decimal('12')", ["15", "12"], "? ?"),
        ("Solving part 1 with 4 threads\n15\n- Part 2: 20 rounds -\n12", ["15", "12"], "? ?"),
        ("Read 2500 lines\n12", ["15", "12"], "? 12"),
        ("Part 1: 15 + 1 = 16\nPart 2: 12 (3 * 4 = 12)", ["15", "12"], "? 12"),
        ("15\nPart 1 is above\n12\nPart 2 is above", ["15", "12"], "? ?"),
        ("Part 1: 15Part 2: 12", ["15", "12"], "? -"),
        ("15\nTime taken 3", ["15", "12"], "15 -"),
        ("Part 1: 15\nPart 2: X..X.XXXX\nX..X.X", ["15", "HE"], "15 ?"),
        ("Part 1: best is 7 (score: 15)\nPart 2: 200 rows [12]", ["15", "12"], "? ?"),
        ("15\n1234 seconds", ["15", "1234"], "15 ?"),
        ("Part 1: 15\nPart 2: 3 elves carry 12", ["15", "12"], "15 ?"),
        ("Part 1: 15 expected, 3 found\nPart 2: got 3, not 12", ["15", "12"], "? ?"),
        ("Solution 1: NaN\nSolution 2: NaN", ["15", "12"], "! !"),
        ("Part 1: -nan\nPart 2: None", ["15", "12"], "! !"),
        ("Part 1: 15\nPart 2: [object Object]", ["15", "12"], "15 ?"),
        ("Part 1: 15\nPart 2:", ["15", "12"], "15 ?"),
        ("Part 1: 12", ["12", "12"], "12 -"),
        ("15", ["15", "12"], "15 -"),
        ("12", ["15", "12"], "- 12"),
        ("12 15", ["15", "12"], "? ?"),
        ("Read 2500 lines\n15", ["15", "12"], "? ?"),
        ("took 15 ms and 12s", ["15", "12"], "? ?"),
        (" \n", ["15", "12"], "! !"),
    ] {
        assert_eq!(read(output, &known(&expected)), found, "{output}");
    }
    assert_eq!(read("12", &unverified(&["15", "12"])), "? -");
}

#[test]
fn pattern_uses_last_match() {
    let placeholders = Placeholders::of(&PuzzleId::from_key("2021/2").unwrap());
    for (patterns, output, found) in [
        (["got {},", "elves carry {}"], "got 1, got 4,6, expected 2\n3 elves carry 12.", "4,6 12"),
        (["{} points", "Real:\n{}"], "7 points\n15 points\nTest:\n9\nReal:\n12", "15 12"),
        (["day {day}: {}", "{} in {year}/{dd}"], "day 2: 15\nday 3: 7\n12 in 2021/02", "15 12"),
        (["sum is {}", "squared sum is {}"], "sum is 15\nsquared sum is 12", "15 12"),
        (["Answer: {}", "Answer: {}"], "Answer: 15", "? ?"),
        (["p1: {}", "p2: {}"], "p1: 15\np1: 10.7ms\n12\np2: 0.2 ms", "15 ?"),
        (["p1: {}", "p2: {}"], "p1: 15\np1: 3 ms\np2: 12 seconds\np2: 0:00:01.5", "15 12"),
        (["sum={}", "max={}"], "sum=4,6,max=12", "4,6 12"),
        (["é{}é", "missing {}"], "éüé", "ü ?"),
    ] {
        let pattern = |part: Part| {
            AnswerPattern::new(part, patterns[part as usize]).unwrap().filled(&placeholders)
        };
        let parsed = ParsedOutput::parse(output, BOTH, &[pattern(Part::One), pattern(Part::Two)]);
        assert_eq!(summary(&parsed, &known(&["98", "99"])), found, "{output}");
    }
    assert!(AnswerPattern::new(Part::One, "{} {}").is_err());
}

#[test]
fn part_missing_from_truncated_output_is_unreadable() {
    let mut parsed = ParsedOutput::parse("Part 2: 12", BOTH, &[]);
    parsed.mark_truncated(Parts::Both);
    assert_eq!(summary(&parsed, &known(&[])), "? 12");
}

/// Generates output whose answers are `real`, with `decoys` in every other position.
fn generated_output(rng: &mut Rng, real: [u32; 2], decoys: [u32; 2]) -> String {
    let mut pick = |options: &[&'static str]| options[rng.usize(..options.len())];
    let heading = pick(&["", "Day {1}\n", "--- Advent of Code ---\n", "Read {1} lines\n"]);
    let echo = pick(&["", "{1}\n{2}\n", "input: {1} {2}\n", "Example part 1: {1}\n"]);
    let progress = pick(&["", "so far: {decoy}\nso far: {real}\n", "Part {part}: {decoy}...\n"]);
    let answer = pick(&[
        "{real}\n",
        "Answer: {real}\n",
        "Part {part}: {real}\n",
        "Part {part}:\n{real}\n",
        "Part {part} ({decoy} rounds): {real}\n",
        "Part {part}: got {real}, expected {decoy}\n",
        "Part {part}: expected {decoy} but got {real}\n",
        "Part {part}: {real} != {decoy}\n",
        "Part {part}: {real} in {decoy} ms\n",
    ]);
    // A program that labels its progress also labels its answer.
    let progress =
        if progress.contains("Part") && !answer.contains("Part") { "" } else { progress };
    let timing = pick(&["", "took {decoy} ms\n", "Time: {decoy}\n", "Done in {decoy}µs\n"]);

    let mut output = format!("{heading}{echo}");
    for index in 0..2 {
        output += &format!("{progress}{answer}{timing}")
            .replace("{part}", &(index + 1).to_string())
            .replace("{real}", &real[index].to_string())
            .replace("{decoy}", &decoys[index].to_string());
    }
    output.replace("{1}", &decoys[0].to_string()).replace("{2}", &decoys[1].to_string())
}

#[test]
fn decoys_are_never_read_as_answers() {
    let mut rng = Rng::with_seed(26);
    let mut parts_read = 0;
    for _ in 0..5000 {
        let main = [rng.u32(3..50), rng.u32(50..99)];
        let real = main.map(|answer| answer + rng.u32(0..2) * 100);
        let output = generated_output(&mut rng, real, main);
        let texts = main.map(|answer| answer.to_string());
        let texts = [texts[0].as_str(), texts[1].as_str()];
        for reference in [known(&texts), unverified(&texts)] {
            for (part, answer) in ParsedOutput::parse(&output, BOTH, &[]).answers(&reference) {
                if let Ok(answer) = answer {
                    assert_eq!(answer, real[part as usize].to_string(), "{output}");
                    parts_read += 1;
                }
            }
        }
    }
    assert!(parts_read > 8_000, "{parts_read}");
}

#[test]
fn answers_always_appear_in_the_output() {
    let pieces =
        ["Part ", "p", "1", "2", "15", " ", "\n", ":", "=", "-", "ms", "é", "#", "(", "expected "];
    for output in random_strings(&pieces, 24) {
        let answers = ParsedOutput::parse(&output, BOTH, &[]).answers(&known(&["15", "12"]));
        for answer in answers.values().flatten() {
            assert!(output.contains(answer), "{answer:?} in {output:?}");
        }
    }
}

#[test]
fn space_in_a_pattern_matches_any_run_of_spaces() {
    let patterns = [AnswerPattern::new(Part::One, "sum is {} units").unwrap()];
    let output = ParsedOutput::parse("sum \t is  15   units", BOTH, &patterns);
    assert_eq!(output.texts(), ["15"]);
}

#[test]
fn number_after_the_only_label_may_answer_part_two() {
    let output = ParsedOutput::parse("Part 1: 45\nsquares of 9 numbers: 285", BOTH, &[]);
    assert_eq!(output.answers(&unverified(&["45", "285"]))[&Part::Two].as_ref().unwrap(), "285");
    assert!(output.answers(&unverified(&["45", "9"]))[&Part::Two].is_err());
}
