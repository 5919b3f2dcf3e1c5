//! One throttled, bounded exchange with the server.

use std::error::Error;
use std::num::NonZeroU16;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use reqwest::blocking::{Client, ClientBuilder, RequestBuilder};
use reqwest::header::{COOKIE, HeaderValue, RETRY_AFTER};
use reqwest::redirect::Policy;

use super::throttle;
use crate::base::files::{MIB, read_at_most};
use crate::base::terminal::{self, Spinner};
use crate::settings::{SITE_URL, test_server};
use crate::settings::{Settings, Token};

const REPLY_LIMIT: u64 = 16 * MIB;
const DEFAULT_TIMEOUT_SECONDS: u16 = 30;

pub struct Http {
    client: Client,
    base: String,
    timeout: Duration,
}

pub struct Response {
    pub status: u16,
    pub retry_after: Option<Duration>,
    pub body: Vec<u8>,
}

/// An exchange that gave no whole response.
pub struct Fault {
    pub error: anyhow::Error,
    pub is_transient: bool,
    pub may_have_arrived: bool,
}

impl From<anyhow::Error> for Fault {
    fn from(error: anyhow::Error) -> Self {
        Self { error, is_transient: false, may_have_arrived: false }
    }
}

pub const PROXY_REFUSAL: &str = "a proxy on the way asks for its own log-in (HTTP 407); check \
    the proxy settings, such as HTTPS_PROXY";

impl Http {
    pub fn new(settings: &Settings) -> Result<Self> {
        let server = test_server()?;
        let seconds = settings.get("AOC_HTTP_TIMEOUT", "a whole number of seconds, at least 1")?;
        let seconds = seconds.map_or(DEFAULT_TIMEOUT_SECONDS, NonZeroU16::get);
        let timeout = Duration::from_secs(seconds.into());
        let contact = settings.get::<String>("AOC_CONTACT", "text")?;
        // Connecting has the shorter limit, so that a stall there is known to have sent nothing.
        let mut builder = builder(contact.as_deref()).connect_timeout(timeout / 2);
        if let Some(server) = &server {
            // A proxy would be handed the cookie in the clear.
            builder = builder.no_proxy();
            if server.starts_with("http:") {
                builder = builder.tls_certs_only([]);
            }
        }
        Ok(Self {
            client: builder.build().context("cannot set up HTTPS")?,
            base: server.unwrap_or_else(|| SITE_URL.to_owned()),
            timeout,
        })
    }

    pub fn get(&self, path: &str, token: Option<&Token>) -> Result<Response, Fault> {
        throttle::take_turn()?;
        self.exchange("GET", path, self.client.get(format!("{}{path}", self.base)), token)
    }

    /// The caller takes the turn, so that it can record the attempt between the wait
    /// and the request.
    pub fn post(
        &self,
        path: &str,
        token: &Token,
        form: &[(&str, &str)],
    ) -> Result<Response, Fault> {
        let request = self.client.post(format!("{}{path}", self.base)).form(form);
        self.exchange("POST", path, request, Some(token))
    }

    fn exchange(
        &self,
        method: &str,
        path: &str,
        mut request: RequestBuilder,
        token: Option<&Token>,
    ) -> Result<Response, Fault> {
        // A query may hold a board's key.
        let activity = format!("{method} {}", path.split('?').next().unwrap_or_default());
        let _spinner = Spinner::start(&activity);
        if let Some(token) = token {
            let cookie = HeaderValue::try_from(format!("session={}", token.reveal()));
            let mut cookie = cookie.context("the token does not fit in a header")?;
            cookie.set_sensitive(true);
            request = request.header(COOKIE, cookie);
        }
        // Set on the request, the limit covers the whole body and not just each read of it.
        let response = request.timeout(self.timeout).send().map_err(|error| self.fault(error))?;
        let status = response.status().as_u16();
        terminal::detail(format!("{activity}: {status}"));

        let retry_after = response.headers().get(RETRY_AFTER);
        let retry_after = retry_after.and_then(|value| value.to_str().ok()?.parse().ok());
        let length = response.content_length().unwrap_or(0);
        let body = read_at_most(response, length, REPLY_LIMIT).map_err(|error| {
            let is_transient = error.is::<std::io::Error>();
            let error = match error.chain().any(is_timeout) {
                true => self.too_slow(),
                false if is_transient => {
                    anyhow!("the connection broke before the reply was complete")
                }
                false => error.context("the reply was refused"),
            };
            Fault { error, is_transient, may_have_arrived: true }
        })?;
        Ok(Response { status, retry_after: retry_after.map(Duration::from_secs), body })
    }

    /// Only the innermost cause is kept: reqwest's own message holds the whole URL.
    fn fault(&self, error: reqwest::Error) -> Fault {
        let (timed_out, may_have_arrived) = (error.is_timeout(), !error.is_connect());
        let cause = anyhow!(error.without_url()).root_cause().to_string();
        let (error, is_transient) = if timed_out && !may_have_arrived {
            (anyhow!("cannot connect to {}: timed out", self.base), true)
        } else if timed_out {
            (self.too_slow(), true)
        } else if cause.contains("proxy authorization required") {
            (anyhow!(PROXY_REFUSAL), false)
        } else if cause.contains("certificate") {
            (anyhow!("the TLS certificate of {} is not trusted: {cause}", self.base), false)
        } else if may_have_arrived {
            (anyhow!("the connection to {} broke: {cause}", self.base), true)
        } else {
            (anyhow!("cannot connect to {}: {cause}", self.base), true)
        };
        Fault { error, is_transient, may_have_arrived }
    }

    fn too_slow(&self) -> anyhow::Error {
        anyhow!("timed out: {} gave no whole reply in {} s", self.base, self.timeout.as_secs())
    }
}

fn is_timeout(cause: &(dyn Error + 'static)) -> bool {
    let wrapped = cause.downcast_ref::<std::io::Error>().and_then(|error| error.get_ref());
    wrapped.and_then(|inner| inner.downcast_ref()).is_some_and(reqwest::Error::is_timeout)
}

fn builder(contact: Option<&str>) -> ClientBuilder {
    // Deprecated for having no post-quantum key exchange, which is not worth aws-lc's build time
    // for a cookie that lasts a month. Installing fails only when it has been done already.
    #[allow(deprecated)]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let contact = contact.map(|contact| format!(" ({})", in_ascii(contact)));
    let agent = format!("tinsel/{}{}", env!("CARGO_PKG_VERSION"), contact.unwrap_or_default());
    // After a redirect to another host, reqwest would send the cookie again on the next hop.
    Client::builder().user_agent(agent).redirect(Policy::none()).retry(reqwest::retry::never())
}

/// A header holds only ASCII, so any other character is written as in a URL.
fn in_ascii(text: &str) -> String {
    let mut ascii = String::new();
    for byte in text.replace(char::is_control, " ").bytes() {
        if byte.is_ascii() {
            ascii.push(byte.into());
        } else {
            ascii += &format!("%{byte:02X}");
        }
    }
    ascii
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Read, Write};
    use std::net::TcpListener;

    use super::*;

    #[test]
    fn a_proxy_that_refuses_the_tunnel_is_blamed() {
        let proxy = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = proxy.local_addr().unwrap();
        std::thread::spawn(move || {
            let (stream, _) = proxy.accept().unwrap();
            BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
            (&stream).write_all(b"HTTP/1.1 407 Proxy Authentication Required\r\n\r\n").unwrap();
        });
        let through = reqwest::Proxy::all(format!("http://{address}")).unwrap();
        let client = builder(None).tls_certs_only([]).proxy(through).build().unwrap();
        let http =
            Http { client, base: format!("https://{address}"), timeout: Duration::from_secs(30) };

        let fault = http.exchange("GET", "/", http.client.get(&http.base), None).err().unwrap();
        assert_eq!(fault.error.to_string(), PROXY_REFUSAL);
        assert!(!fault.is_transient && !fault.may_have_arrived);
    }

    #[test]
    fn a_request_goes_through_a_socks_proxy() {
        let proxy = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = proxy.local_addr().unwrap();
        std::thread::spawn(move || {
            let (mut stream, _) = proxy.accept().unwrap();
            // The proxy asks for no log-in, grants the connection, and then answers as the server.
            stream.read_exact(&mut [0; 3]).unwrap();
            stream.write_all(&[5, 0]).unwrap();
            stream.read_exact(&mut [0; 10]).unwrap();
            stream.write_all(&[5, 0, 0, 1, 127, 0, 0, 1, 0, 0]).unwrap();
            BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
            stream.write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nho").unwrap();
        });
        let through = reqwest::Proxy::all(format!("socks5://{address}")).unwrap();
        let client = builder(None).tls_certs_only([]).proxy(through).build().unwrap();
        let http =
            Http { client, base: format!("http://{address}"), timeout: Duration::from_secs(30) };

        let response = http.exchange("GET", "/", http.client.get(&http.base), None);
        assert_eq!(response.map_err(|fault| fault.error).unwrap().body, b"ho");
    }
}
