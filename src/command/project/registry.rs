//! Keeps the marked block of `days/main.rs` in step with the files in `days/`.

use anyhow::{Context, Result};

use super::Project;
use super::layout::{Layout, MARKERS, Module};
use crate::base::files::{self, shown};
use crate::base::lexer::words_in;
use crate::base::text::replace_block;

impl Project {
    pub fn register(&self) -> Result<()> {
        self.register_in(&Layout::scan(&self.root))?;
        Ok(())
    }

    /// Gives the text of `days/main.rs` as it now stands.
    pub fn register_in(&self, layout: &Layout) -> Result<String> {
        let old = files::read_text(&layout.main)?.unwrap_or_default();
        let users_part = replace_block(&old, MARKERS, "")
            .with_context(|| format!("cannot list the days in {}", shown(&layout.main)))?;
        let new = replace_block(&old, MARKERS, &self.block(layout, &users_part))?;
        if new != old {
            files::write(&layout.main, &new)?;
        }
        Ok(new)
    }

    /// The text between the markers. `users_part` is the rest of the file.
    ///
    /// The `mod` lines stand outside the macro, where rustfmt and editors can follow them.
    fn block(&self, layout: &Layout, users_part: &str) -> String {
        let users_words = words_in(users_part).unwrap_or_default();
        let mut declarations = String::new();
        for Module { name, .. } in &layout.helpers {
            let is_declared_by_user =
                users_words.windows(2).any(|pair| pair[0] == "mod" && pair[1] == *name);
            if !is_declared_by_user {
                declarations += &format!(
                    "#[cfg_attr(only, allow(unused_imports, unused_macros))]\nmod {name};\n\n"
                );
            }
        }
        let mut entries = String::new();
        for modules in layout.modules.chunk_by(|a, b| a.group == b.group) {
            let group = &modules[0].group;
            declarations += &format!("mod {group} {{\n");
            entries += &format!("    {group} {{\n");
            for module in modules {
                let key = module.key();
                let name = &module.name;
                declarations +=
                    &format!("    #[cfg(any(not(only), only = {key:?}))]\n    pub mod {name};\n");
                if let Some(id) = &module.id {
                    entries += &format!("        {key:?} => {name}::{},\n", id.struct_name());
                }
            }
            declarations += "}\n\n";
            entries += "    }\n";
        }
        if self.is_tinsel {
            entries += &self.bundle(layout);
        }
        let separator = if entries.is_empty() { "" } else { "\n" };
        format!("{declarations}tinsel::registry! {{{separator}{entries}}}\n")
    }

    /// The examples and samples that go into an installed worker, which has no checkout to read.
    fn bundle(&self, layout: &Layout) -> String {
        let mut lines = String::new();
        for module in &layout.modules {
            let Some(id) = &module.id else { continue };
            for path in [id.examples_path(), id.sample_path()] {
                if self.root.join(&path).is_file() {
                    lines += &format!("        {path:?},\n");
                }
            }
        }
        if lines.is_empty() { lines } else { format!("    @bundle {{\n{lines}    }}\n") }
    }
}
