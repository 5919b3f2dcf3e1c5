//! Identifies a puzzle, and derives its names and file paths.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Date {
    pub year: u16,
    pub day: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PuzzleId {
    Dated(Date),
    /// A named puzzle outside the calendar, such as `rochambo`.
    Bonus(String),
}

impl PuzzleId {
    pub fn date(&self) -> Option<Date> {
        match self {
            Self::Dated(date) => Some(*date),
            Self::Bonus(_) => None,
        }
    }

    pub fn year(&self) -> Option<u16> {
        self.date().map(|date| date.year)
    }

    /// The value for `--day`: `2` or `rochambo`.
    pub fn day(&self) -> String {
        match self {
            Self::Dated(date) => date.day.to_string(),
            Self::Bonus(name) => name.clone(),
        }
    }

    /// The name in the registry: `2022/2` or `rochambo`.
    pub fn key(&self) -> String {
        match self {
            Self::Dated(date) => format!("{}/{}", date.year, date.day),
            Self::Bonus(name) => name.clone(),
        }
    }

    pub fn from_key(key: &str) -> Option<Self> {
        let Some((year, day)) = key.split_once('/') else {
            return Some(Self::Bonus(key.to_owned()));
        };
        Some(Self::Dated(Date { year: year.parse().ok()?, day: day.parse().ok()? }))
    }

    /// The flags that select this puzzle, for a suggested command.
    pub fn flags(&self) -> String {
        match self {
            Self::Dated(date) => format!("--day {} --year {}", date.day, date.year),
            Self::Bonus(name) => format!("--day {name}"),
        }
    }

    /// The directory in `days/`: `y2022` or `bonus`.
    pub fn group(&self) -> String {
        match self {
            Self::Dated(date) => format!("y{}", date.year),
            Self::Bonus(_) => "bonus".to_owned(),
        }
    }

    /// The file stem: `day02` or `rochambo`.
    pub fn stem(&self) -> String {
        match self {
            Self::Dated(date) => format!("day{:02}", date.day),
            Self::Bonus(name) => name.clone(),
        }
    }

    /// The name of the day's struct: `Day02` or `Rochambo`.
    pub fn struct_name(&self) -> String {
        let mut name = String::new();
        for word in self.stem().split('_') {
            if let Some((initial, rest)) = word.split_at_checked(1) {
                name += &initial.to_uppercase();
                name += rest;
            }
        }
        name
    }

    /// The path of the day's examples file, relative to the project's root.
    pub fn examples_path(&self) -> String {
        format!("days/{}/{}.toml", self.group(), self.stem())
    }

    /// The path of the day's sample input, relative to the project's root.
    pub fn sample_path(&self) -> String {
        match self {
            Self::Dated(date) => format!("inputs/samples/{}/{}.txt", date.year, self.stem()),
            Self::Bonus(name) => format!("inputs/samples/{name}.txt"),
        }
    }
}

impl From<Date> for PuzzleId {
    fn from(date: Date) -> Self {
        Self::Dated(date)
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} day {}", self.year, self.day)
    }
}

impl fmt::Display for PuzzleId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Dated(date) => date.fmt(f),
            Self::Bonus(name) => f.write_str(name),
        }
    }
}

/// Whether `mod name;` compiles without a warning.
pub fn is_module_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_')
        && syn::parse_str::<syn::Ident>(name).is_ok()
        // syn doesn't know this keyword of the 2024 edition.
        && name != "gen"
}
