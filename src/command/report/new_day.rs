//! What `new` has made.

use owo_colors::OwoColorize;
use serde_json::{Value, json};

use super::examples::print_examples;
use super::json::about;
use crate::base::files::shown;
use crate::base::terminal;
use crate::examples::Example;
use crate::project::Scaffold;
use crate::site::page::Page;
use crate::store::PuzzleInput;

pub fn print_code(Scaffold { id, path, is_new, .. }: &Scaffold) {
    let what =
        if *is_new { format!("wrote {}", shown(path)) } else { "it is written already".into() };
    terminal::out(format!("{}: {what}", id.bold()));
}

pub fn print_fetched(input: &PuzzleInput, page: &Page, examples: &[Example]) {
    terminal::out(format!(
        "  {}     {}",
        "title".dimmed(),
        page.title.as_deref().unwrap_or_default()
    ));
    terminal::out(format!("  {}     {}", "input".dimmed(), input.place));
    print_examples(examples);
    terminal::aside("`tinsel read` shows the puzzle, and `tinsel --watch` reruns the day".dimmed());
}

/// Each day comes with the error that kept it from being fetched, if one did.
pub fn as_json(made: &[(Scaffold, Option<String>)]) -> Value {
    let days = made.iter().map(|(Scaffold { id, path, is_new, .. }, error)| {
        about(id, json!({"path": path.to_string_lossy(), "created": is_new, "error": error}))
    });
    json!({"days": days.collect::<Value>()})
}
