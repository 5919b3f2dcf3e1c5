//! One person or revision in a race.

use tinsel::internal::MAIN;

#[derive(Clone, Debug, PartialEq)]
pub struct Side {
    /// `main` for the user, and otherwise a revision, a folder, an entry or a `--with` name.
    pub name: String,
    pub kind: SideKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SideKind {
    /// The project as it is today.
    Own,
    /// The program from the user's last race. It is timed, but never ranked.
    LastRace,
    Revision,
    /// Somebody's folder, their entry in `opponents.toml`, or both.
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

    /// Whether it was named with `--against`.
    pub fn is_from_against(&self) -> bool {
        matches!(self.kind, SideKind::Revision | SideKind::Friend)
    }

    /// Whether it is somebody else's code, and not a version of the user's own.
    pub fn is_foreign(&self) -> bool {
        matches!(self.kind, SideKind::Friend | SideKind::Command)
    }

    /// The unique name of one of its solutions, as in JSON: `table`, `main@bob` or `py`.
    pub fn qualify(&self, solution: &str) -> String {
        match self.kind {
            SideKind::Own => solution.to_owned(),
            SideKind::Command => self.name.clone(),
            _ => format!("{solution}@{}", self.name),
        }
    }

    /// The name of one of its solutions in a table or a sentence. A friend's `main` is just `bob`.
    pub fn label(&self, solution: &str) -> String {
        if self.is_foreign() && solution == MAIN { self.heading() } else { self.qualify(solution) }
    }

    /// Its name in a list of sides. A branch is often called `main` too.
    pub fn heading(&self) -> String {
        if self.name == MAIN { self.qualify(MAIN) } else { self.name.clone() }
    }

    /// The words after "faster than": "at HEAD" for a revision, and "bob" for a person.
    pub fn comparison_label(&self) -> String {
        if self.is_foreign() { self.heading() } else { format!("at {}", self.name) }
    }
}
