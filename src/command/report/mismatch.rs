//! The last lines of a run in which an example disagrees, which is where the user should look.

use owo_colors::OwoColorize;

use crate::base::terminal::Line;
use crate::base::text::{counted, printable};
use crate::run::results::{DayResult, ExampleResult};

pub fn lines(result: &DayResult) -> Vec<Line> {
    let Some(example) = result.first_mismatch() else { return Vec::new() };
    let mut lines = Vec::new();
    if result.lines_held_back > 0 {
        let count = counted(result.lines_held_back as usize, "line");
        lines.push(Line::Note(format!("held back {count} that the day printed on the real input")));
    }
    if !example.prints.is_empty() {
        let heading = format!("── what example {} printed", example.number);
        lines.push(Line::Aside(heading.dimmed().to_string()));
        let prints = console::strip_ansi_codes(&example.prints);
        lines.push(Line::Aside(printable(prints.trim_end_matches('\n'))));
    }
    let mut sentence = example.mismatch();
    sentence += &advice(example);
    lines.push(if example.is_proposed { Line::Warning(sentence) } else { Line::Error(sentence) });
    lines
}

/// What may mend the example, on lines of its own.
pub fn advice(example: &ExampleResult) -> String {
    let mut advice = String::new();
    for name in &example.unset_params {
        advice += &format!(
            "\nThe day read the parameter {name}, which this example does not set. \
             `tinsel examples --param {name}=VALUE` sets it."
        );
    }
    if example.is_proposed && advice.is_empty() {
        // No value can mend an example on which the day fails.
        if example.result.outcome.failure().is_none() {
            advice += "\nIf its value is wrong, `tinsel examples --expect VALUE` mends it.";
        }
        advice += "\nIf its input is wrong, `tinsel examples --pick N` takes another from `--list`, \
                   and `--add FILE` takes your own.";
    }
    advice
}
