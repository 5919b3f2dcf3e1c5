//! Formats the first failing example. It is printed last, where the user will see it.

use owo_colors::OwoColorize;

use crate::base::terminal::Line;
use crate::base::text::{counted, printable};
use crate::run::results::{DayResult, ExampleResult};

pub fn lines(result: &DayResult) -> Vec<Line> {
    let Some(example) = result.first_mismatch() else { return Vec::new() };
    let mut lines = Vec::new();
    if result.hidden_print_lines > 0 {
        let count = counted(result.hidden_print_lines as usize, "line");
        lines.push(Line::Note(format!("hid {count} that the day printed on the real input")));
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

/// Returns hints for fixing the example, each preceded by a newline.
pub fn advice(example: &ExampleResult) -> String {
    let mut advice = String::new();
    for name in &example.unset_params {
        advice += &format!(
            "\nThe day read the parameter {name}, which this example does not set. \
             Set it with `tinsel examples --param {name}=VALUE`."
        );
    }
    if example.is_proposed && advice.is_empty() {
        // Changing the expected value cannot help if the day fails on the example.
        if example.result.outcome.failure().is_none() {
            advice += "\nIf the expected value is wrong, run `tinsel examples --expect VALUE`.";
        }
        advice += "\nIf the example's input is wrong, choose another with `tinsel examples --list` \
                   and `--pick N`, or use `--add FILE`.";
    }
    advice
}
