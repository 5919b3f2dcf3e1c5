//! Resolves sampled addresses to functions and lines, using the worker's debug info.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use addr2line::gimli::{Dwarf, EndianSlice, NativeEndian};
use anyhow::{Context, Result};
use object::{Object, ObjectSection, ObjectSymbol};

use super::Recording;
use crate::base::files::{self, shown};

pub struct Frame {
    pub function: String,
    /// Empty for code without debug info.
    pub file: PathBuf,
    pub line: u32,
}

/// Returns the frames at each address, innermost first. An address has several if code was inlined.
pub fn resolve(worker: &Path, recording: &Recording) -> Result<HashMap<u64, Vec<Frame>>> {
    // macOS keeps debug info in a bundle next to the executable.
    let bundled =
        files::list(&worker.with_extension("dSYM").join("Contents/Resources/DWARF")).pop();
    let path = bundled.map_or(worker.to_owned(), |(_, path)| path);
    read_frames(&path, recording)
        .with_context(|| format!("cannot read the debug info in {}", shown(&path)))
}

fn read_frames(path: &Path, recording: &Recording) -> Result<HashMap<u64, Vec<Frame>>> {
    let bytes = fs::read(path)?;
    let file = object::File::parse(bytes.as_slice())?;
    let main = file.symbols().find(|symbol| matches!(symbol.name(), Ok("main" | "_main")));
    let main_address = main.context("it is stripped")?.address();
    let dwarf = Dwarf::load(|id| -> Result<_> {
        let data = file.section_by_name(id.name()).map_or(Ok(&[][..]), |section| section.data())?;
        Ok(EndianSlice::new(data, NativeEndian))
    })?;
    let context = addr2line::Context::from_dwarf(dwarf)?;
    let symbols = file.symbol_map();

    let mut frames_by_address = HashMap::new();
    for &address in recording.stacks.iter().flatten() {
        if frames_by_address.contains_key(&address) {
            continue;
        }
        let mut frames = Vec::new();
        let offset = address.wrapping_add(main_address);
        let mut found = context.find_frames(offset).skip_all_loads()?;
        while let Some(frame) = found.next()? {
            let Some(location) = frame.location else { continue };
            // Line tables name only the functions that take part in inlining.
            let name = match (&frame.function, symbols.before(offset)) {
                (Some(function), _) => function.demangle()?,
                (None, Some(symbol)) => addr2line::demangle_auto(symbol.name().into(), None),
                (None, None) => "unknown".into(),
            };
            frames.push(Frame {
                function: short_name(&name),
                file: location.file.unwrap_or_default().into(),
                line: location.line.unwrap_or(0),
            });
        }
        if frames.is_empty() {
            let function = "system library".to_owned();
            frames.push(Frame { function, file: PathBuf::new(), line: 0 });
        }
        frames_by_address.insert(address, frames);
    }
    Ok(frames_by_address)
}

/// Removes a function's path and generic arguments.
fn short_name(name: &str) -> String {
    let mut plain = String::new();
    let mut depth = 0;
    for c in name.replace("->", "").chars() {
        match c {
            '<' => depth += 1,
            '>' => depth -= 1,
            _ if depth == 0 => plain.push(c),
            _ => {}
        }
    }
    plain.rsplit("::").find(|segment| !segment.is_empty()).unwrap_or(name).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_name_is_the_last_segment_without_generics() {
        for name in ["get<u8, fn() -> a::B>", "<a::B<T> as c::D>::get", "a::B<T>::get::<u8>"] {
            assert_eq!(short_name(name), "get");
        }
    }
}
