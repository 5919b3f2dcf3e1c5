//! Seeded property tests that check every solution, and every `simd` scanner, against `main`.

use fastrand::Rng;

use super::*;

type Scorer = fn(Round) -> u32;
/// The answers to both parts, or the text of the error.
type Solved = Result<(Answer, Answer), String>;

/// Returns `main`'s result for `text`, after asserting that all other solutions agree.
fn solve_with_all(text: &str) -> Solved {
    let input = Input::from(text);
    let main = match Day02::parse(input) {
        Ok(day) => Ok(solve_with_all_scorers(&day)),
        Err(error) => Err(error.to_string()),
    };
    for (index, scan) in simd::scanners().into_iter().enumerate() {
        let solved = simd::solve_with(scan, input).map_err(|error| error.to_string());
        assert_eq!(solved, main, "scanner {index} on {text:?}");
    }
    main
}

fn solve_with_all_scorers(day: &Day02) -> (Answer, Answer) {
    let answers = (day.part1().unwrap(), day.part2().unwrap());
    let scorers: [[Scorer; 2]; 3] = [
        [branches::part1, branches::part2],
        [table::part1, table::part2],
        [modular::part1, modular::part2],
    ];
    for [first, second] in scorers {
        assert_eq!((day.total(first).unwrap(), day.total(second).unwrap()), answers);
    }
    answers
}

fn clean_guide(rng: &mut Rng, rounds: usize) -> String {
    let mut guide = String::new();
    for _ in 0..rounds {
        guide.extend([rng.char('A'..='C'), ' ', rng.char('X'..='Z'), '\n']);
    }
    guide
}

#[test]
fn solutions_agree_on_clean_guides_without_fallback() {
    let mut rng = Rng::with_seed(2022);
    for rounds in (1..200).chain([1791, 1792, 1793, 2500, 10_000]) {
        let guide = clean_guide(&mut rng, rounds);
        assert!(solve_with_all(&guide).is_ok());
        for scan in simd::scanners() {
            assert!(scan(guide.as_bytes()).is_some());
        }
    }
}

#[test]
fn highest_scores_do_not_overflow() {
    assert_eq!(solve_with_all(&"B Z\n".repeat(9000)), Ok((81_000.into(), 81_000.into())));
}

#[test]
fn whitespace_and_case_do_not_change_answers() {
    let mut rng = Rng::with_seed(2);
    for rounds in 1..200 {
        let clean = clean_guide(&mut rng, rounds);
        let mut untidy = String::new();
        for c in clean.chars() {
            match (c, rng.u8(..20)) {
                (' ', 0) => untidy.push('\t'),
                (' ', 1) => untidy.push_str("  \t "),
                ('\n', 0) => untidy.push_str(" \r\n\n\t\n "),
                (_, 2) => untidy.push(c.to_ascii_lowercase()),
                _ => untidy.push(c),
            }
        }
        assert_eq!(solve_with_all(&untidy), solve_with_all(&clean));
    }
}

#[test]
fn solutions_agree_on_corrupted_guides() {
    let mut rng = Rng::with_seed(3);
    let mut rejected = 0;
    for _ in 0..3000 {
        let rounds = rng.usize(1..200);
        let mut guide = clean_guide(&mut rng, rounds);
        let at = rng.usize(..guide.len());
        let replacement = if rng.bool() { rng.char('\0'..='\x7f') } else { rng.char(..) };
        let end = guide.len().min(at + rng.usize(..=replacement.len_utf8()));
        guide.replace_range(at..end, &replacement.to_string());
        if solve_with_all(&guide).is_err() {
            rejected += 1;
        }
    }
    assert!(rejected > 2000, "only {rejected} were rejected");
}

#[test]
fn scanners_reject_every_invalid_byte_in_every_lane() {
    let allowed_by_column: [&[u8]; 4] = [b"ABC", b" ", b"XYZ", b"\n"];
    let clean = clean_guide(&mut Rng::with_seed(4), 65).into_bytes();
    for scan in simd::scanners() {
        for at in 0..clean.len() {
            for byte in 0..=255 {
                let mut guide = clean.clone();
                guide[at] = byte;
                let is_allowed = allowed_by_column[at % 4].contains(&byte);
                assert_eq!(scan(&guide).is_some(), is_allowed, "byte {byte} at {at}");
            }
        }
    }
}

#[test]
fn errors_have_line_column_and_expectation() {
    for (text, expected) in [
        ("A X\n\nD X", "line 3, column 1: expected A, B or C, found 'D'"),
        ("AX", "line 1, column 2: expected a space, found 'X'"),
        ("A\u{a0}X", "line 1, column 2: expected a space, found '\\u{a0}'"),
        (" a  ", "line 1, column 5: expected X, Y or Z, found the end of the line"),
        ("A X Y", "line 1, column 5: expected the end of the line, found 'Y'"),
    ] {
        let error = solve_with_all(text).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}
