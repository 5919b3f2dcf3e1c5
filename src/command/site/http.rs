//! Sends one HTTP request, with throttling, a timeout and a limit on the response size.

use std::error::Error;
use std::io;
use std::num::NonZeroU16;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use chrono::{DateTime, Utc};
use reqwest::blocking::{Client, ClientBuilder, RequestBuilder};
use reqwest::header::{COOKIE, DATE, HeaderMap, HeaderValue, RETRY_AFTER};
use reqwest::redirect::Policy;

use super::throttle;
use crate::base::files::{MIB, read_at_most};
use crate::base::terminal::{self, Spinner};
use crate::settings::{SITE_URL, Settings, Token, test_server};

const MAX_RESPONSE_BYTES: u64 = 16 * MIB;
const DEFAULT_TIMEOUT_SECONDS: NonZeroU16 = NonZeroU16::new(30).unwrap();

pub struct Http {
    client: Client,
    base: String,
    timeout: Duration,
}

pub struct HttpResponse {
    pub status: u16,
    pub retry_after: Option<Duration>,
    pub body: Vec<u8>,
}

/// A request that did not get a complete response.
pub struct RequestError {
    pub error: anyhow::Error,
    pub is_transient: bool,
    /// The server may have received the request, and acted on it.
    pub may_have_arrived: bool,
}

impl From<anyhow::Error> for RequestError {
    fn from(error: anyhow::Error) -> Self {
        Self { error, is_transient: false, may_have_arrived: false }
    }
}

pub const PROXY_AUTH_ERROR: &str = "a proxy requires authentication (HTTP 407); check \
    the proxy settings, such as HTTPS_PROXY";

impl Http {
    pub fn new(settings: &Settings) -> Result<Self> {
        let server = test_server()?;
        let seconds = settings.get("AOC_HTTP_TIMEOUT", "a whole number of seconds, at least 1")?;
        let seconds = seconds.unwrap_or(DEFAULT_TIMEOUT_SECONDS);
        let timeout = Duration::from_secs(seconds.get().into());
        let contact = settings.get::<String>("AOC_CONTACT", "text")?;
        // The connect timeout must fire first, so that we know that nothing was sent.
        let mut builder = builder(contact.as_deref()).connect_timeout(timeout / 2);
        if let Some(server) = &server {
            // Bypass proxies for a test server, because they would see the cookie in plain text.
            builder = builder.no_proxy();
            if server.starts_with("http:") {
                builder = builder.tls_certs_only([]);
            }
        }
        Ok(Self {
            client: builder.build().context("cannot set up HTTPS")?,
            base: server.unwrap_or(SITE_URL.to_owned()),
            timeout,
        })
    }

    pub fn get(&self, path: &str, token: Option<&Token>) -> Result<HttpResponse, RequestError> {
        throttle::wait_for_slot()?;
        self.send("GET", path, self.client.get(format!("{}{path}", self.base)), token)
    }

    /// Unlike `get`, this does not wait for the throttle. The caller does, so that it can record
    /// the attempt between the wait and the request.
    pub fn post(
        &self,
        path: &str,
        token: &Token,
        form: &[(&str, &str)],
    ) -> Result<HttpResponse, RequestError> {
        let request = self.client.post(format!("{}{path}", self.base)).form(form);
        self.send("POST", path, request, Some(token))
    }

    fn send(
        &self,
        method: &str,
        path: &str,
        mut request: RequestBuilder,
        token: Option<&Token>,
    ) -> Result<HttpResponse, RequestError> {
        // The query may contain a leaderboard key.
        let activity = format!("{method} {}", path.split('?').next().unwrap_or_default());
        let _spinner = Spinner::start(&activity);
        if let Some(token) = token {
            let cookie = HeaderValue::try_from(format!("session={}", token.reveal()));
            let mut cookie = cookie.context("the token is not a valid HTTP header value")?;
            cookie.set_sensitive(true);
            request = request.header(COOKIE, cookie);
        }
        // A per-request timeout covers the whole body, not just each read.
        let response =
            request.timeout(self.timeout).send().map_err(|error| self.send_error(error))?;
        let status = response.status().as_u16();
        terminal::detail(format!("{activity}: {status}"));

        let retry_after = retry_after(response.headers());
        let length = response.content_length().unwrap_or(0);
        match read_at_most(response, length, MAX_RESPONSE_BYTES) {
            Ok(body) => Ok(HttpResponse { status, retry_after, body }),
            Err(error) => Err(self.read_error(error)),
        }
    }

    /// Keeps only the root cause, because reqwest's own message contains the full URL.
    fn send_error(&self, error: reqwest::Error) -> RequestError {
        let timed_out = error.is_timeout();
        let may_have_arrived = !error.is_connect();
        let cause = anyhow!(error.without_url()).root_cause().to_string();
        let mut is_transient = true;
        let error = if timed_out && !may_have_arrived {
            anyhow!("cannot connect to {}: timed out", self.base)
        } else if timed_out {
            self.timeout_error()
        } else if cause.contains("proxy authorization required") {
            is_transient = false;
            anyhow!(PROXY_AUTH_ERROR)
        } else if cause.contains("certificate") {
            is_transient = false;
            anyhow!("the TLS certificate of {} is not trusted: {cause}", self.base)
        } else if may_have_arrived {
            anyhow!("the connection to {} broke: {cause}", self.base)
        } else {
            anyhow!("cannot connect to {}: {cause}", self.base)
        };
        RequestError { error, is_transient, may_have_arrived }
    }

    fn read_error(&self, error: anyhow::Error) -> RequestError {
        let is_transient = error.is::<io::Error>();
        let error = if error.chain().any(is_timeout) {
            self.timeout_error()
        } else if is_transient {
            anyhow!("the connection broke before the reply was complete")
        } else {
            error.context("cannot read the reply")
        };
        RequestError { error, is_transient, may_have_arrived: true }
    }

    fn timeout_error(&self) -> anyhow::Error {
        anyhow!(
            "timed out: {} sent no complete reply within {} s",
            self.base,
            self.timeout.as_secs()
        )
    }
}

/// `Retry-After` is seconds or a date. A date is relative to the `Date` header, if there is one.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let text_of = |name| headers.get(name)?.to_str().ok();
    if let Ok(seconds) = text_of(RETRY_AFTER)?.parse() {
        return Some(Duration::from_secs(seconds));
    }
    let date_in = |name| DateTime::parse_from_rfc2822(text_of(name)?).ok();
    let now = date_in(DATE).unwrap_or(Utc::now().into());
    (date_in(RETRY_AFTER)? - now).to_std().ok()
}

/// While a body is read, reqwest wraps its own error in an I/O error.
fn is_timeout(cause: &(dyn Error + 'static)) -> bool {
    let Some(error) = cause.downcast_ref::<io::Error>() else { return false };
    let Some(wrapped) = error.get_ref() else { return false };
    wrapped.downcast_ref().is_some_and(reqwest::Error::is_timeout)
}

fn builder(contact: Option<&str>) -> ClientBuilder {
    // This provider is deprecated because it lacks post-quantum key exchange, which is not worth
    // aws-lc's build time for a cookie that lasts a month. Installing fails only if a provider is
    // already installed.
    #[allow(deprecated)]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let mut agent = format!("tinsel/{}", env!("CARGO_PKG_VERSION"));
    let repository = env!("CARGO_PKG_REPOSITORY");
    if !repository.is_empty() {
        agent += &format!(" (+{repository})");
    }
    if let Some(contact) = contact {
        agent += &format!(" ({})", encode_non_ascii(contact));
    }
    // After a redirect to another host, reqwest would send the cookie again on the next hop.
    Client::builder().user_agent(agent).redirect(Policy::none()).retry(reqwest::retry::never())
}

/// Percent-encodes non-ASCII characters, which a header cannot contain.
fn encode_non_ascii(text: &str) -> String {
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
    use std::net::{TcpListener, TcpStream};

    use super::*;

    fn read_past_headers(stream: &TcpStream) {
        for line in BufReader::new(stream).lines() {
            if line.unwrap().is_empty() {
                break;
            }
        }
    }

    #[test]
    fn parses_retry_after_as_seconds_or_a_date() {
        for (text, seconds) in [
            ("90", Some(90)),
            ("Wed, 01 Dec 2021 06:00:00 GMT", Some(3600)),
            ("Wed, 01 Dec 2021 04:00:00 GMT", None),
            ("soon", None),
        ] {
            let mut headers = HeaderMap::new();
            headers.insert(DATE, HeaderValue::from_static("Wed, 01 Dec 2021 05:00:00 GMT"));
            headers.insert(RETRY_AFTER, HeaderValue::from_static(text));
            assert_eq!(retry_after(&headers), seconds.map(Duration::from_secs), "{text}");
        }
    }

    #[test]
    fn reports_a_proxy_that_requires_authentication() {
        let proxy = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = proxy.local_addr().unwrap();
        std::thread::spawn(move || {
            let (stream, _) = proxy.accept().unwrap();
            read_past_headers(&stream);
            (&stream).write_all(b"HTTP/1.1 407 Proxy Authentication Required\r\n\r\n").unwrap();
        });
        let via_proxy = reqwest::Proxy::all(format!("http://{address}")).unwrap();
        let client = builder(None).tls_certs_only([]).proxy(via_proxy).build().unwrap();
        let http =
            Http { client, base: format!("https://{address}"), timeout: Duration::from_secs(30) };

        let failure = http.send("GET", "/", http.client.get(&http.base), None).err().unwrap();
        assert_eq!(failure.error.to_string(), PROXY_AUTH_ERROR);
        assert!(!failure.is_transient && !failure.may_have_arrived);
    }

    #[test]
    fn a_request_goes_through_a_socks_proxy() {
        let proxy = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = proxy.local_addr().unwrap();
        std::thread::spawn(move || {
            let (mut stream, _) = proxy.accept().unwrap();
            // Skip authentication, accept the connection, then act as the server.
            stream.read_exact(&mut [0; 3]).unwrap();
            stream.write_all(&[5, 0]).unwrap();
            stream.read_exact(&mut [0; 10]).unwrap();
            stream.write_all(&[5, 0, 0, 1, 127, 0, 0, 1, 0, 0]).unwrap();
            read_past_headers(&stream);
            stream.write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nho").unwrap();
        });
        let via_proxy = reqwest::Proxy::all(format!("socks5://{address}")).unwrap();
        let client = builder(None).tls_certs_only([]).proxy(via_proxy).build().unwrap();
        let http =
            Http { client, base: format!("http://{address}"), timeout: Duration::from_secs(30) };

        let response = http.send("GET", "/", http.client.get(&http.base), None);
        assert_eq!(response.map_err(|failure| failure.error).unwrap().body, b"ho");
    }
}
