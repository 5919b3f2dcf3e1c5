use std::str::FromStr;

/// Whose token, inputs and answers are meant. The default account has no name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Account(Option<String>);

impl Account {
    pub fn name(&self) -> Option<&str> {
        self.0.as_deref()
    }

    /// `stem` for the default account, and `stem.NAME` for another.
    pub fn file_stem(&self, stem: &str) -> String {
        match self.name() {
            Some(name) => format!("{stem}.{name}"),
            None => stem.to_owned(),
        }
    }

    /// What to add to a command in a hint, so that it is about this account.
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
            return Err("an account's name is made of letters, digits, - and _");
        }
        // Some file systems cannot tell Work from work, so names ignore case on every system.
        Ok(Self(Some(name.to_ascii_lowercase())))
    }
}
