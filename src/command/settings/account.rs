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
        self.0.as_ref().map_or_else(|| stem.to_owned(), |name| format!("{stem}.{name}"))
    }

    /// What to add to a command in a hint, so that it is about this account.
    pub fn flag(&self) -> String {
        self.0.as_ref().map(|name| format!(" --account {name}")).unwrap_or_default()
    }
}

impl FromStr for Account {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let allowed = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
        if name.is_empty() || !name.chars().all(allowed) {
            return Err("an account's name is made of letters, digits, - and _");
        }
        // Some file systems cannot tell Work from work, so no system does.
        Ok(Self(Some(name.to_ascii_lowercase())))
    }
}
