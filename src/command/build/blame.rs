//! Maps a compiler error to the module that caused it.

use crate::base::terminal;
use crate::cargo::messages::{Diagnostic, DiagnosticSpan};
use crate::project::layout::Module;

/// Returns the module that contains `error`, or that is declared on the line where `error` is.
/// `registry` is the text of `days/main.rs`, which declares the modules.
pub fn module_of<'a>(
    error: &Diagnostic,
    modules: &[&'a Module],
    registry: &str,
) -> Option<&'a Module> {
    for span in error.primary_spans() {
        if let Some(module) = module_declared_at(span, modules, registry) {
            return Some(module);
        }
        if let Some(module) = modules.iter().find(|module| module.owns(&span.file_name)) {
            return Some(module);
        }
    }
    None
}

fn is_in_main_rs(span: &DiagnosticSpan) -> bool {
    span.file_name.replace('\\', "/").ends_with("days/main.rs")
}

fn module_declared_at<'a>(
    span: &DiagnosticSpan,
    modules: &[&'a Module],
    registry: &str,
) -> Option<&'a Module> {
    if !is_in_main_rs(span) {
        return None;
    }
    let lines: Vec<_> = registry.lines().take(span.line_start).collect();
    // The module's key, such as "2022/2", is on the error's line or in the `#[cfg]` above it.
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
    let is_in_registry = error.primary_spans().iter().any(|span| is_in_main_rs(span));
    if is_in_registry && error.message.contains(&format!("`{name}`")) {
        terminal::note(format!(
            "days/{}/{}.rs needs `pub struct {name}`, with `impl Day`",
            module.group, module.name
        ));
    }
}
