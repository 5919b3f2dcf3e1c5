//! What cargo says about a project or about somebody's repository.

pub mod metadata;
