//! Formats the output of `new`.

use owo_colors::OwoColorize;

use crate::base::files::shown;
use crate::base::terminal::Line;
use crate::examples::Example;
use crate::project::Scaffold;
use crate::site::page::Page;
use crate::store::PuzzleInput;

pub fn code(Scaffold { id, path, is_new, .. }: &Scaffold) -> String {
    if *is_new {
        format!("{}: wrote {}", id.bold(), shown(path))
    } else {
        format!("{}: already exists", id.bold())
    }
}

pub fn fetched(input: &PuzzleInput, page: &Page, examples: &[Example]) -> Vec<Line> {
    let title = page.title.as_deref().unwrap_or_default();
    let mut lines = vec![
        Line::Result(format!("  {}     {title}", "title".dimmed())),
        Line::Result(format!("  {}     {}", "input".dimmed(), input.place)),
    ];
    lines.extend(super::examples::examples(examples));
    let hint = "`tinsel read` shows the puzzle, and `tinsel --watch` reruns the day";
    lines.push(Line::Aside(hint.dimmed().to_string()));
    lines
}
