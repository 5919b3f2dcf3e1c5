//! Identifies whose code a solution is, and formats its name for reports.

use tinsel::internal::MAIN;

#[derive(Clone, Debug, PartialEq)]
pub struct Side {
    /// `main` for the user. Otherwise the name of a revision, directory, entry or `--with` command.
    pub name: String,
    pub kind: SideKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SideKind {
    /// The user's working tree.
    Own,
    /// The program from the user's last race. It is timed, but never ranked.
    LastRace,
    Revision,
    /// Someone else's directory, their entry in `opponents.toml`, or both.
    Friend,
    /// A program from `--with`.
    Command,
}

impl Side {
    pub fn new(name: &str, kind: SideKind) -> Self {
        Self { name: name.to_owned(), kind }
    }

    pub fn own() -> Self {
        Self::new(MAIN, SideKind::Own)
    }

    pub fn last_race() -> Self {
        Self::new("your last race", SideKind::LastRace)
    }

    pub fn is_own(&self) -> bool {
        self.kind == SideKind::Own
    }

    pub fn is_from_against(&self) -> bool {
        matches!(self.kind, SideKind::Revision | SideKind::Friend)
    }

    /// Whether this is someone else's code rather than a version of the user's own.
    pub fn is_foreign(&self) -> bool {
        matches!(self.kind, SideKind::Friend | SideKind::Command)
    }

    /// Returns a solution's unique name, as used in JSON: `table`, `main@bob` or `py`.
    pub fn qualify(&self, solution: &str) -> String {
        match self.kind {
            SideKind::Own => solution.to_owned(),
            SideKind::Command => self.name.clone(),
            _ => format!("{solution}@{}", self.name),
        }
    }

    /// Returns a solution's display name. A friend's `main` is just `bob`.
    pub fn label(&self, solution: &str) -> String {
        if self.is_foreign() && solution == MAIN { self.heading() } else { self.qualify(solution) }
    }

    /// Returns the side's display name. A git branch named `main` is shown as `main@main`.
    pub fn heading(&self) -> String {
        if self.name == MAIN { self.qualify(MAIN) } else { self.name.clone() }
    }

    /// Returns the words after "faster than": "at HEAD" for a revision, or "bob" for a person.
    pub fn comparison_label(&self) -> String {
        if self.is_foreign() { self.heading() } else { format!("at {}", self.name) }
    }
}
