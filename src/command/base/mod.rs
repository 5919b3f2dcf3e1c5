//! Low-level utilities for text, files, the terminal and the operating system.

pub mod files;
pub mod lexer;
pub mod pager;
pub mod screen;
pub mod system;
pub mod terminal;
pub mod text;
pub mod versioned;
