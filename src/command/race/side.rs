//! Whose code an entrant is.

use tinsel::internal::MAIN;

use crate::opponent::{Kind, Opponent};

#[derive(Clone, Debug, PartialEq)]
pub struct Side {
    /// An opponent's label, a command's name, or `main` for the user.
    pub name: String,
    pub kind: SideKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SideKind {
    /// The project as it is today.
    Own,
    Revision,
    /// Somebody's Rust, which is called in process.
    Folder,
    /// The program of an entry with `run`.
    Program,
    /// A program that `--with` entered.
    Command,
}

/// A side that the user's is raced against on one day.
#[derive(Clone)]
pub struct OtherSide {
    pub side: Side,
    /// Why the code that it has for the day cannot enter.
    pub obstacle: Option<String>,
}

impl Side {
    pub fn own() -> Self {
        Self { name: MAIN.to_owned(), kind: SideKind::Own }
    }

    pub fn of(opponent: &Opponent) -> Self {
        let kind = match opponent.kind {
            Kind::Revision => SideKind::Revision,
            Kind::Folder | Kind::Library => SideKind::Folder,
            Kind::Program => SideKind::Program,
        };
        Self { name: opponent.label.clone(), kind }
    }

    pub fn of_last_race() -> Self {
        Self { name: "your last race".to_owned(), kind: SideKind::Revision }
    }

    pub fn of_command(name: &str) -> Self {
        Self { name: name.to_owned(), kind: SideKind::Command }
    }

    pub fn is_own(&self) -> bool {
        self.kind == SideKind::Own
    }

    /// Whether it can only be timed as a whole process.
    pub fn is_command(&self) -> bool {
        matches!(self.kind, SideKind::Program | SideKind::Command)
    }

    /// Whether `--against` has named it.
    pub fn is_opponent(&self) -> bool {
        !matches!(self.kind, SideKind::Own | SideKind::Command)
    }

    /// Whether it is somebody else's program, and not the user's own at some time.
    pub fn is_foreign(&self) -> bool {
        !matches!(self.kind, SideKind::Own | SideKind::Revision)
    }

    /// Its name in a list of sides. A branch is often called `main` too.
    pub fn heading(&self) -> String {
        if self.name == MAIN && !self.is_own() {
            format!("{MAIN}@{MAIN}")
        } else {
            self.name.clone()
        }
    }

    /// What follows "faster than": "at HEAD" for a revision, and "bob" for a person.
    pub fn after_than(&self) -> String {
        if self.kind == SideKind::Revision { format!("at {}", self.name) } else { self.heading() }
    }
}
