//! What every layer of the launcher stands on: text, files and the terminal.

pub mod files;
pub mod lexer;
pub mod pager;
pub mod system;
pub mod terminal;
pub mod text;
pub mod versioned;
