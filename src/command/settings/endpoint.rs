//! Where requests go: the site, or a test's server on this machine, and nowhere else.

use std::net::IpAddr;

use anyhow::{Context, Result};
use reqwest::Url;

use crate::settings::from_environment;

pub const SITE_URL: &str = "https://adventofcode.com";

/// The server in `AOC_BASE_URL`. It is never read from `.env`, which a cloned project could bring.
pub fn test_server() -> Result<Option<String>> {
    let Some(url) = from_environment("AOC_BASE_URL") else { return Ok(None) };
    let server = loopback(&url)
        .context("AOC_BASE_URL must be a loopback address, such as http://127.0.0.1:8080")?;
    Ok(Some(server))
}

/// The URL without a final slash, if it is a plain HTTP or HTTPS address on this machine.
fn loopback(url: &str) -> Option<String> {
    let url = Url::parse(url.trim()).ok()?;
    let host = url.host_str()?.trim_matches(['[', ']']);
    let is_local = host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
    let is_plain = matches!(url.scheme(), "http" | "https") && url.username().is_empty();
    if !is_local || !is_plain {
        return None;
    }
    Some(url.as_str().trim_end_matches('/').to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loopback_hosts_pass() {
        for url in ["http://127.0.0.1:80/", "https://localhost:1", "http://[::1]:9"] {
            assert!(loopback(url).is_some(), "{url}");
        }
        for url in [
            "http://localhost.invalid",
            "http://127.0.0.1@host.invalid",
            "http://127.0.0.1.invalid",
            "ftp://localhost",
            "localhost",
        ] {
            assert_eq!(loopback(url), None, "{url}");
        }
    }
}
