//! Maps a compiler error to the module that caused it.

use crate::base::terminal;
use crate::cargo::messages::{Diagnostic, DiagnosticSpan};
use crate::project::layout::Module;

/// Returns the module that contains `error`, or whose registry line the error points at.
///
/// `registry` is the text of `days/main.rs`.
pub fn module_of<'a>(
    error: &Diagnostic,
    modules: &[&'a Module],
    registry: &str,
) -> Option<&'a Module> {
    for span in error.primary_spans() {
        if let Some(module) = registered_at(span, modules, registry) {
            return Some(module);
        }
        if let Some(module) = modules.iter().find(|module| module.owns(&span.file_name)) {
            return Some(module);
        }
    }
    None
}

fn is_registry(span: &DiagnosticSpan) -> bool {
    span.file_name.replace('\\', "/").ends_with("days/main.rs")
}

fn registered_at<'a>(
    span: &DiagnosticSpan,
    modules: &[&'a Module],
    registry: &str,
) -> Option<&'a Module> {
    if !is_registry(span) {
        return None;
    }
    let lines: Vec<_> = registry.lines().take(span.line_start).collect();
    // A `mod` line has its key on the line before.
    for line in lines.iter().rev().take(2) {
        for module in modules {
            if line.contains(&format!("{:?}", module.key())) {
                return Some(module);
            }
        }
    }
    None
}

/// Explains a missing day struct. Rustc suggests editing the registry, but that is regenerated.
pub fn explain_missing_struct(error: &Diagnostic, module: &Module) {
    let Some(id) = &module.id else { return };
    let name = id.struct_name();
    let is_in_registry = error.primary_spans().iter().any(|span| is_registry(span));
    if is_in_registry && error.message.contains(&format!("`{name}`")) {
        terminal::note(format!(
            "days/{}/{}.rs needs `pub struct {name}`, with `impl Day`",
            module.group, module.name
        ));
    }
}
