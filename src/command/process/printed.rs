//! Reads the answers in what another program has printed.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use tinsel::Part;
use tinsel::internal::Parts;

use crate::foreign_rust::paths::{as_part, words_of};

/// A label with one of these words is that of a time or of an example's answer.
const OTHER_NEWS: [&str; 7] = ["time", "took", "elapsed", "duration", "example", "sample", "test"];

/// `raced` are the parts that are being raced, and `all` are those of the day.
pub fn answers_in(output: &str, raced: Parts, all: Parts) -> Result<BTreeMap<Part, String>> {
    let output = console::strip_ansi_codes(output);
    let mut lines: Vec<_> = output.lines().map(str::trim_end).collect();
    lines.retain(|line| !line.is_empty());
    let labelled = labelled_answers(&lines)?;
    if !labelled.is_empty() {
        return Ok(labelled);
    }

    let parts = if lines.len() == 1 { raced } else { all };
    ensure!(
        !lines.is_empty() && lines.len() <= parts.iter().count(),
        "it printed {} lines, and should print one answer a line, or labels as in `Part 1: 123`",
        lines.len()
    );
    let mut answers = BTreeMap::new();
    for (part, line) in parts.iter().zip(lines) {
        let answer = line.rsplit_once(": ").map_or(line, |(_, answer)| answer);
        answers.insert(part, answer.trim().to_owned());
    }
    Ok(answers)
}

/// The answers on lines such as `Part 1: 123`. All other lines are taken for chatter.
fn labelled_answers(lines: &[&str]) -> Result<BTreeMap<Part, String>> {
    let mut answers = BTreeMap::new();
    for (index, line) in lines.iter().enumerate() {
        let Some((label, rest)) = line.split_once([':', '=']) else { continue };
        let Some(part) = part_in(label) else { continue };
        // A time may follow in brackets, and a picture follows on the next lines.
        let mut answer = rest.split(" (").next().unwrap_or(rest).trim().to_owned();
        if answer.is_empty() {
            let below = lines[index + 1..].iter().take_while(|line| !line.contains([':', '=']));
            answer = below.copied().collect::<Vec<_>>().join("\n");
        }
        if answer.is_empty() {
            continue;
        }
        let earlier = answers.insert(part, answer.clone());
        ensure!(earlier.is_none_or(|old| old == answer), "it printed two answers to part {part}");
    }
    Ok(answers)
}

fn part_in(label: &str) -> Option<Part> {
    let words = words_of(label);
    if words.iter().any(|word| OTHER_NEWS.contains(&word.as_str())) {
        return None;
    }
    let mut pairs = words.windows(2);
    let pair = pairs.find(|pair| matches!(pair[0].as_str(), "part" | "p" | "pt" | "star"))?;
    as_part(&pair[1])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(output: &str) -> String {
        match answers_in(output, Parts::Both, Parts::Both) {
            Ok(answers) => format!("{answers:?}"),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn answers_are_bare_or_labelled() {
        for output in [
            "12\n\n  a,b \n",
            "Part 1: 12\nPart 2: a,b\n",
            "Total score: 12\nThe code: a,b\n",
            "Day 3\npart two = a,b (1.2 ms)\nPart 1 took: 3 ms\n\x1b[1mDay 3, p1\x1b[0m: 12\nBye",
            "Example part 1: 7\nPart 1:\n12\nPart 2: a,b",
        ] {
            assert_eq!(read(output), r#"{One: "12", Two: "a,b"}"#, "{output}");
        }
        assert_eq!(read("Part 2: 5"), r#"{Two: "5"}"#);
    }

    #[test]
    fn a_doubtful_output_gives_no_answer() {
        assert_eq!(read("Part 1: 7\nPart 1: 12"), "it printed two answers to part 1");
        assert!(read("1\n2\n3").starts_with("it printed 3 lines"));
        assert!(read("").starts_with("it printed 0 lines"));
    }
}
