//! Finds the module that an error of the compiler belongs to.

use crate::base::terminal;
use crate::cargo::messages::{Diagnostic, SourcePlace};
use crate::project::layout::Module;

/// The module that an error is in, or whose line in the registry it is on.
///
/// `registry` is the text of `days/main.rs`.
pub fn module_of<'a>(
    error: &Diagnostic,
    modules: &[&'a Module],
    registry: &str,
) -> Option<&'a Module> {
    for place in error.places() {
        if let Some(module) = registered_at(place, modules, registry) {
            return Some(module);
        }
        if let Some(module) = modules.iter().find(|module| module.owns(&place.file_name)) {
            return Some(module);
        }
    }
    None
}

fn is_registry(place: &SourcePlace) -> bool {
    place.file_name.replace('\\', "/").ends_with("days/main.rs")
}

fn registered_at<'a>(
    place: &SourcePlace,
    modules: &[&'a Module],
    registry: &str,
) -> Option<&'a Module> {
    if !is_registry(place) {
        return None;
    }
    let lines: Vec<_> = registry.lines().take(place.line_start).collect();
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

/// The compiler suggests a change to the registry, which the next run would only undo.
pub fn explain_missing_struct(error: &Diagnostic, module: &Module) {
    let Some(id) = &module.id else { return };
    let name = id.struct_name();
    let is_in_registry = error.places().iter().any(|place| is_registry(place));
    if is_in_registry && error.message.contains(&format!("`{name}`")) {
        terminal::note(format!(
            "days/{}/{}.rs needs `pub struct {name}`, with `impl Day`",
            module.group, module.name
        ));
    }
}
