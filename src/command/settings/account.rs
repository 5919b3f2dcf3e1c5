//! Named accounts, as selected by `--account`.

use std::str::FromStr;

/// Selects a token and its inputs. The default account has no name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Account(Option<String>);

impl Account {
    pub fn name(&self) -> Option<&str> {
        self.0.as_deref()
    }

    /// Returns `stem` for the default account, and `stem.NAME` otherwise.
    pub fn file_stem(&self, stem: &str) -> String {
        match self.name() {
            Some(name) => format!("{stem}.{name}"),
            None => stem.to_owned(),
        }
    }

    /// Returns the `--account` flag to append to a suggested command, with a leading space.
    pub fn flag(&self) -> String {
        match self.name() {
            Some(name) => format!(" --account {name}"),
            None => String::new(),
        }
    }
}

impl FromStr for Account {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let allowed = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
        if name.is_empty() || !name.chars().all(allowed) {
            return Err("an account name may contain only letters, digits, - and _");
        }
        // Some file systems are case-insensitive, so names are case-insensitive everywhere.
        Ok(Self(Some(name.to_ascii_lowercase())))
    }
}
