//! `tinsel login`: verifies a session token and saves it.

use std::io::{self, IsTerminal};

use anyhow::{Context as _, Result};

use super::Exit;
use super::context::Context;
use crate::base::files::{MIB, read_at_most, shown};
use crate::base::{terminal, text};
use crate::settings::{Credentials, Token};

pub fn login(context: &Context) -> Result<Exit> {
    let pasted = if io::stdin().is_terminal() {
        terminal::aside(
            "Log in at adventofcode.com, open the browser's developer tools, and copy the value\n\
             of the cookie called \"session\".",
        );
        rpassword::prompt_password("Token (it will not be shown): ")?
    } else {
        read_at_most(io::stdin(), 0, MIB)
            .and_then(|bytes| text::decode(&bytes))
            .context("cannot read standard input")?
    };
    let token =
        Token::parse(&pasted).context("that is not a token")?.context("no token was given")?;
    let credentials = Credentials { token, source: "your input".to_owned(), hidden: Vec::new() };
    let user = context.site.fetch_user_name(&credentials).context("nothing was saved")?;

    let settings = &context.settings;
    let path = settings.save_token(&credentials.token)?;
    terminal::out(format!("Logged in as {user}. The token is saved in {}.", shown(&path)));
    if let Ok(Some(active)) = settings.credentials()
        && active.token != credentials.token
    {
        terminal::warn(format!(
            "{} has a different token, which takes precedence; remove it to use the new one",
            active.source
        ));
    }
    Ok(Exit::Success)
}
