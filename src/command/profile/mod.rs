//! Finds the lines of the user's code in which a day spends its time.
//!
//! `record.rs` samples call stacks, `symbols.rs` resolves their addresses, and this module charges
//! each sample to the innermost line that the user wrote.

mod record;
mod sources;
mod symbols;
#[cfg(target_os = "linux")]
mod ticker;
/// On macOS, the worker has its own timer.
#[cfg(not(target_os = "linux"))]
mod ticker {
    pub struct Ticker;

    impl Ticker {
        pub fn start(_expected_duration: std::time::Duration) -> Self {
            Self
        }

        pub fn set_process(&self, _id: Option<u32>) {}
    }
}

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::build::Program;
pub use record::{Recording, Timings, Workload, record};
use sources::UserSources;
use symbols::Frame;

pub struct DayProfile {
    pub timings: Timings,
    pub samples: usize,
    /// Hottest first. Samples with none of the user's code on the stack belong to no line.
    pub lines: Vec<HotLine>,
    pub call_tree: CallTree,
}

pub struct HotLine {
    /// Relative to the project root, if it is inside the project.
    pub file: String,
    pub line: u32,
    pub source: String,
    pub samples: usize,
    /// The library function in which the line spent most of its samples, if any.
    pub callee: Option<String>,
}

/// A node for each of the user's functions. A leaf may also be the library function that one called.
#[derive(Default)]
pub struct CallTree {
    pub samples: usize,
    pub is_library: bool,
    pub children: BTreeMap<String, CallTree>,
}

impl DayProfile {
    pub fn new(recording: Recording, program: &Program, root: &Path) -> Result<Self> {
        let frames_by_address = symbols::resolve(&program.path, &recording)?;
        let mut sources = UserSources::of(program);
        let mut call_tree = CallTree::default();
        let mut callees_by_line: BTreeMap<_, BTreeMap<_, usize>> = BTreeMap::new();
        for stack in &recording.stacks {
            call_tree.samples += 1;
            let frames: Vec<_> =
                stack.iter().flat_map(|address| &frames_by_address[address]).collect();
            let Some(innermost) = frames.iter().position(|frame| sources.contains(frame)) else {
                continue;
            };
            let callee = callee_name(&frames[..innermost]);
            let own_frames = frames.iter().rev().filter(|frame| sources.contains(frame));
            call_tree.add(own_frames.map(|frame| &frame.function), callee.as_ref());

            let Frame { file, line, .. } = frames[innermost];
            *callees_by_line.entry((file, *line)).or_default().entry(callee).or_default() += 1;
        }
        ensure!(
            !callees_by_line.is_empty(),
            "no sample was in your code; the day may be too short, or built without debug info"
        );

        let mut lines = Vec::new();
        for ((file, line), callees) in callees_by_line {
            let samples = callees.values().sum();
            let (callee, _) =
                callees.into_iter().max_by_key(|(_, count)| *count).unwrap_or_default();
            let source = sources.line(file, line)?;
            let file = sources.relative_path(file, root);
            lines.push(HotLine { file, line, source, samples, callee });
        }
        lines.sort_by_key(|line| Reverse(line.samples));
        Ok(Self { timings: recording.timings, samples: call_tree.samples, lines, call_tree })
    }

    pub fn share(&self, samples: usize) -> f64 {
        samples as f64 / self.samples as f64
    }

    pub fn samples_outside_user_code(&self) -> usize {
        self.samples - self.lines.iter().map(|line| line.samples).sum::<usize>()
    }
}

impl CallTree {
    /// Adds a sample. `functions` is outermost first. Recursive calls are merged into the first one.
    fn add<'a>(&mut self, functions: impl Iterator<Item = &'a String>, callee: Option<&String>) {
        let mut path: Vec<&String> = Vec::new();
        for function in functions {
            // Every function numbers its closures from 0, so an equal name is not recursion.
            match path.iter().position(|outer| *outer == function && !function.starts_with('{')) {
                Some(index) => path.truncate(index + 1),
                None => path.push(function),
            }
        }
        let mut node = self;
        for name in path.into_iter().chain(callee) {
            node = node.children.entry(name.clone()).or_default();
            node.samples += 1;
        }
        node.is_library |= callee.is_some();
    }
}

/// Names what a line was calling, such as `vec::push`. `frames` are those below it, innermost first.
fn callee_name(frames: &[&Frame]) -> Option<String> {
    if frames.iter().any(|frame| frame.file.ends_with("alloc/src/alloc.rs")) {
        return Some("allocation".to_owned());
    }
    // Line tables have no type names, so qualify the function with its module.
    let Frame { function, file, .. } = frames.last()?;
    let module = match file.file_stem() {
        Some(stem) if stem == "mod" => file.parent().and_then(Path::file_name),
        // Methods that a macro generates, such as those of integers, have no useful module.
        Some(stem) if stem.to_string_lossy().ends_with("macros") => None,
        stem => stem,
    };
    match module {
        Some(module) => Some(format!("{}::{function}", module.display())),
        None => Some(function.clone()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frame(function: &str, file: &str) -> Frame {
        Frame { function: function.to_owned(), file: file.into(), line: 1 }
    }

    #[test]
    fn callee_is_the_outermost_library_frame_unless_it_is_allocating() {
        let push = frame("push", "/rustc/library/alloc/src/vec/mod.rs");
        let write = frame("write", "/rustc/library/core/src/ptr.rs");
        let grow = frame("grow", "/rustc/library/alloc/src/alloc.rs");
        assert_eq!(callee_name(&[]), None);
        assert_eq!(callee_name(&[&write, &push]).unwrap(), "vec::push");
        assert_eq!(callee_name(&[&grow, &push]).unwrap(), "allocation");
    }

    #[test]
    fn recursion_is_merged_into_one_node() {
        let mut tree = CallTree::default();
        let stack = ["part1", "visit", "{closure#0}", "visit", "visit", "score"].map(String::from);
        tree.add(stack.iter(), None);
        let visit = &tree.children["part1"].children["visit"];
        assert_eq!(visit.children.keys().collect::<Vec<_>>(), ["score"]);
    }
}
