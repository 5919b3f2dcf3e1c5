//! The ways in which programs print their answers.

use super::*;
use crate::base::text::jumbles;

/// What is read where `expected` are the answers, as "15 12". A part with no answer is "-".
fn read(output: &str, expected: &[&str]) -> String {
    let expected = Parts::Both.iter().zip(expected.iter().map(|it| it.to_string())).collect();
    match answers_in(output, Parts::Both, Parts::Both, &expected) {
        Ok(answers) => {
            let answer_to = |part| answers.get(&part).map_or("-", String::as_str);
            format!("{} {}", answer_to(Part::One), answer_to(Part::Two))
        }
        Err(error) => error.to_string(),
    }
}

/// In these, the values can be told without knowing them. `A` and `B` stand for the two.
const CLEAR: [&str; 24] = [
    "A\n\n  B \r\n",
    "A B",
    "(A, B)",
    "[A, B]",
    r#"{"part1": A, "part2": B}"#,
    r#"{"partOne":A,"partTwo":B}"#,
    "p1=A p2=B",
    "Part 1: A in 3ms\nPart 2: B in 12 ms",
    "Part 1: A (1.5µs)\nPart 1 runtime: 3ms\nPart 2 took: 15\nPart 2: B",
    "Part 1:\nA\nDone in 3ms\nPart 2:\nB\nDone in 2 s",
    "Day 2\npart two = B\n\x1b[1mDay 2, p1\x1b[0m: A\nDone",
    "Example part 1: 7\nPart 1 -> A\nPart 2 => B",
    "--- Part One ---\nThe total score is A.\n--- Part Two ---\nNow it is B!",
    "Part 1: Total score is A\nPart 2: the score: B",
    "The answer to part 1 is A, and to part 2 it is B.",
    "A points in part 1\nB points in part 2",
    "Total score: A\nWith the guide: B",
    "My score would be A\nMy real score would be B",
    "This is day 15\n1: A\n2: B\nTime: 0.002",
    "Solution 1: A\nSolution 2: B",
    "Solving part 1...\nA\nSolving part 2...\nB",
    "part_1 A\npart_2 B",
    "Part a: A | Part b: B",
    "🎄 Part 1 🎄 A\n🎄 Part 2 🎄 B",
];

#[test]
fn right_and_wrong_values_are_read_from_a_clear_output() {
    for form in CLEAR {
        for (first, second) in [("15", "12"), ("16", "-12"), ("7", "7")] {
            let output = form.replace('A', first).replace('B', second);
            let values = format!("{first} {second}");
            assert_eq!(read(&output, &["15", "12"]), values, "{output}");
            assert_eq!(read(&output, &[]), values, "{output}, with nothing expected");
        }
    }
}

#[test]
fn expected_answers_are_found_among_other_words() {
    for (output, expected) in [
        ("Read 2500 rounds\nscore 15\nthen 3 more, and 12", ["15", "12"]),
        ("15,12", ["15", "12"]),
        ("Part 1: after 10 rounds it is 15\n12", ["15", "12"]),
        ("Top crates are CMZ, and then MCD.", ["CMZ", "MCD"]),
        ("Part 1: 4,6,3 in 2ms\nPart 2: the code is co,de,ka", ["4,6,3", "co,de,ka"]),
        ("snafu = 2=-1=0\nsum=5", ["2=-1=0", "5"]),
        ("15\n#..#\n#..#\n####\n#..#\n#..#\n#..#", ["15", "H"]),
    ] {
        assert_eq!(read(output, &expected), expected.join(" "), "{output}");
    }
    assert_eq!(read("12", &["15", "12"]), "- 12");
    assert_eq!(read("15", &["15", "12"]), "15 -");
}

#[test]
fn a_labelled_wrong_answer_stays_wrong() {
    for (output, expected, found) in [
        ("Part 1: 1\nPart 2: 7", ["1", "2"], "1 7"),
        ("Part 1: 7 (expected 15)\n15\nPart 2: 12", ["15", "12"], "7 12"),
        ("Part 1: 115\nPart 2: 12.5", ["15", "12"], "115 12.5"),
        ("Part 1: XYZ (expected CMZ)\nPart 2: 3,1,2", ["CMZ", "3,1"], "XYZ 3,1,2"),
        ("Part 1: 12", ["12", "12"], "12 -"),
    ] {
        assert_eq!(read(output, &expected), found, "{output}");
    }
}

#[test]
fn a_doubtful_output_gives_no_answer() {
    let read = |output| read(output, &["15", "12"]);
    assert_eq!(read("Part 1: 7\nPart 1: 15"), "it printed two answers to part 1");
    assert_eq!(read(" \n"), "it printed nothing");
    for output in ["1\n2\n3\n4", "12 15", "Read 2500 lines\n15", "took 15 ms and 12s", "usage: day"]
    {
        assert!(read(output).starts_with("its output cannot be read"), "{output}");
    }
    assert!(read("1\n2\n3\n4").ends_with("It ends with: 2 / 3 / 4"));
}

#[test]
fn no_answer_is_made_up() {
    let pieces =
        ["Part ", "p", "1", "2", "15", "12", " ", "\n", ":", "=", ",", "-", "ms", "é", "#"];
    for output in jumbles(&pieces, 24) {
        let expected = Answers::from([(Part::One, "15".to_owned()), (Part::Two, "12".to_owned())]);
        for answer in
            answers_in(&output, Parts::Both, Parts::Both, &expected).unwrap_or_default().values()
        {
            assert!(output.contains(answer), "{answer:?} in {output:?}");
        }
    }
}
