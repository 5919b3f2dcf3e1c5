//! Calls the site's endpoints, retries failed requests, and turns failures into error messages.

use std::cell::OnceCell;
use std::rc::Rc;
use std::thread;
use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};
use chrono::TimeDelta;
use tinsel::Part;

use super::board::BoardLink;
use super::http::{Http, HttpResponse, PROXY_AUTH_ERROR};
use super::page::Page;
use super::refusal::Refusal;
use super::throttle;
use crate::base::terminal;
use crate::base::text::format_wait;
use crate::puzzle::Date;
use crate::puzzle::clock::Clock;
use crate::settings::{Credentials, Settings, Token};

const MAX_ATTEMPTS: u32 = 3;
const MAX_RETRY_DELAY: Duration = Duration::from_secs(30);
/// A 404 this soon after an unlock is retried, because the local clock may be fast.
const MAX_CLOCK_SKEW: TimeDelta = TimeDelta::minutes(2);

pub struct Site {
    settings: Rc<Settings>,
    clock: Clock,
    http: OnceCell<Http>,
    credentials: OnceCell<Option<Credentials>>,
    /// Set after a rejected token or an outage. All later requests fail with this message.
    fatal_error: OnceCell<String>,
}

struct ParsedPage {
    html: String,
    page: Page,
}

pub enum SendOutcome {
    Replied(String),
    NotJudged(anyhow::Error),
    /// The site may or may not have judged the answer.
    Unknown(anyhow::Error),
}

impl Site {
    /// The token and the HTTP client are loaded lazily, on first use.
    pub fn new(settings: Rc<Settings>, clock: Clock) -> Self {
        let (http, credentials, fatal_error) = (OnceCell::new(), OnceCell::new(), OnceCell::new());
        Self { settings, clock, http, credentials, fatal_error }
    }

    pub fn credentials(&self) -> Result<Option<&Credentials>> {
        Ok(get_or_try_init(&self.credentials, || self.settings.credentials())?.as_ref())
    }

    pub fn required_credentials(&self) -> Result<&Credentials> {
        match self.credentials()? {
            Some(credentials) => Ok(credentials),
            None => bail!("no session token is set; {}", self.how_to_set_a_token()),
        }
    }

    pub fn how_to_set_a_token(&self) -> String {
        self.settings.how_to_set_a_token()
    }

    pub fn input(&self, date: Date) -> Result<Vec<u8>> {
        let credentials = self.required_credentials()?;
        let body = self.get_for_day(date, "/input", Some(credentials))?;
        let text = String::from_utf8_lossy(&body);
        match Refusal::find_in(&text) {
            Some(Refusal::LoggedOut) => Err(self.token_error(credentials, "it sent a log-in page")),
            Some(refusal) => bail!("the site sent {refusal} instead of an input"),
            None if credentials.token.occurs_in(&text) => {
                bail!("the reply contains your session token, so it is not an input")
            }
            None if text.trim().is_empty() => bail!("the site sent an empty reply"),
            None => Ok(body),
        }
    }

    /// Fetches the puzzle's page. Without a token it contains only part 1.
    pub fn page(&self, date: Date) -> Result<String> {
        let credentials = self.credentials()?;
        let body = self.get_for_day(date, "", credentials)?;
        let ParsedPage { html, page } = self.parse_page(body, credentials)?;
        ensure!(!page.articles.is_empty(), "the site sent a page with no puzzle on it");
        Ok(html)
    }

    pub fn calendar_page(&self, year: u16) -> Result<String> {
        let credentials = Some(self.required_credentials()?);
        let body = self.body_of(self.get(&format!("/{year}"), credentials)?, credentials)?;
        Ok(self.parse_page(body, credentials)?.html)
    }

    pub fn fetch_user_name(&self, credentials: &Credentials) -> Result<String> {
        let body = self.body_of(self.get("/settings", Some(credentials))?, Some(credentials))?;
        match self.parse_page(body, Some(credentials))?.page.user {
            Some(user) => Ok(user),
            None => Err(self.token_error(credentials, "its page shows no user name")),
        }
    }

    pub fn board(&self, year: u16, link: &BoardLink) -> Result<String> {
        let mut path = format!("/{year}/leaderboard/private/view/{}.json", link.id);
        let credentials = match &link.key {
            Some(key) => {
                path += &format!("?view_key={}", key.reveal());
                None
            }
            None => Some(self.required_credentials()?),
        };
        let response = self.get(&path, credentials)?;
        match (response.status, credentials) {
            (300..400, Some(Credentials { source, .. })) => {
                bail!(
                    "the board does not exist, you are not on it, or the token from {source} \
                     has expired"
                )
            }
            (300..=400, None) => bail!("the site does not accept the link's id and key"),
            _ => {
                let secret = link.key.as_ref().or(credentials.map(|auth| &auth.token));
                Ok(redacted_text(&self.body_of(response, credentials)?, secret))
            }
        }
    }

    /// Submits an answer and never retries. `on_sending` runs just before the request, and cancels
    /// it by returning an error.
    pub fn answer(
        &self,
        date: Date,
        part: Part,
        answer: &str,
        on_sending: impl FnOnce() -> Result<()>,
    ) -> Result<SendOutcome> {
        let (http, credentials) = (self.http()?, self.required_credentials()?);
        throttle::wait_for_slot()?;
        on_sending()?;
        let form = [("level", &*part.to_string()), ("answer", answer)];
        let path = format!("/{}/day/{}/answer", date.year, date.day);
        let response = match http.post(&path, &credentials.token, &form) {
            Ok(response) => response,
            Err(failure) if failure.may_have_arrived => {
                return Ok(SendOutcome::Unknown(failure.error));
            }
            Err(failure) => return Ok(SendOutcome::NotJudged(failure.error)),
        };
        let credentials = Some(credentials);
        if response.status >= 500 && !self.is_bad_token(&response, credentials) {
            return Ok(SendOutcome::Unknown(outage_error(&response)));
        }
        match self
            .body_of(response, credentials)
            .and_then(|body| self.parse_page(body, credentials))
        {
            Ok(reply) => Ok(SendOutcome::Replied(reply.html)),
            Err(error) => Ok(SendOutcome::NotJudged(error)),
        }
    }

    fn http(&self) -> Result<&Http> {
        if let Some(reason) = self.fatal_error.get() {
            bail!("{reason}");
        }
        get_or_try_init(&self.http, || Http::new(&self.settings))
    }

    fn get_for_day(
        &self,
        date: Date,
        suffix: &str,
        credentials: Option<&Credentials>,
    ) -> Result<Vec<u8>> {
        date.ensure_unlocked(self.clock.now())?;
        let path = format!("/{}/day/{}{suffix}", date.year, date.day);
        let mut response = self.get(&path, credentials)?;
        for seconds in 1..=MAX_ATTEMPTS {
            if response.status != 404 || self.clock.now() - date.unlock() > MAX_CLOCK_SKEW {
                break;
            }
            thread::sleep(Duration::from_secs(seconds.into()));
            response = self.get(&path, credentials)?;
        }
        self.body_of(response, credentials)
    }

    /// Sends a GET request, and retries transient failures.
    fn get(&self, path: &str, credentials: Option<&Credentials>) -> Result<HttpResponse> {
        let http = self.http()?;
        let mut attempt = 1;
        loop {
            let (error, retry_after) = match http.get(path, credentials.map(|auth| &auth.token)) {
                Ok(response) if !matches!(response.status, 429 | 500..) => return Ok(response),
                Ok(response) if attempt == 1 && self.is_bad_token(&response, credentials) => {
                    return Ok(response);
                }
                Ok(response) => (outage_error(&response), response.retry_after),
                Err(failure) if failure.is_transient => (failure.error, None),
                Err(failure) => return Err(failure.error),
            };
            let pause = retry_after.unwrap_or(Duration::from_millis(500) * attempt);
            if attempt == MAX_ATTEMPTS || pause > MAX_RETRY_DELAY {
                return Err(self.fail_all_requests(error.to_string()));
            }
            terminal::note(format!("{error}; trying again"));
            thread::sleep(pause);
            attempt += 1;
        }
    }

    /// A 500 means a malformed token or an outage. A request without the token distinguishes them.
    fn is_bad_token(&self, response: &HttpResponse, credentials: Option<&Credentials>) -> bool {
        if response.status != 500 || credentials.is_none() {
            return false;
        }
        let Ok(http) = self.http() else { return false };
        matches!(http.get("/about", None), Ok(HttpResponse { status: 200, .. }))
    }

    /// Returns the body of a 200 response, or an error for any other status. Errors never include
    /// the body or a redirect's target.
    fn body_of(
        &self,
        response: HttpResponse,
        credentials: Option<&Credentials>,
    ) -> Result<Vec<u8>> {
        let refusal = || Refusal::find_in(&String::from_utf8_lossy(&response.body));
        match (response.status, credentials) {
            (200, _) => Ok(response.body),
            (407, _) => Err(self.fail_all_requests(PROXY_AUTH_ERROR.to_owned())),
            (404, _) if refusal() == Some(Refusal::Locked) => {
                bail!(
                    "the site says that the puzzle is still locked (HTTP 404); is this \
                     computer's clock right?"
                )
            }
            (404, _) => bail!("the site has no such page (HTTP 404)"),
            (status @ 300..400, Some(credentials)) => {
                Err(self.token_error(credentials, &format!("it sent a redirect, HTTP {status}")))
            }
            (status @ (400 | 401 | 500), Some(credentials)) => {
                Err(self.token_error(credentials, &format!("HTTP {status}")))
            }
            (429, _) => Err(outage_error(&response)),
            (status, _) => bail!("the site returned HTTP {status}"),
        }
    }

    fn parse_page(&self, body: Vec<u8>, credentials: Option<&Credentials>) -> Result<ParsedPage> {
        let html = redacted_text(&body, credentials.map(|auth| &auth.token));
        let page = Page::parse(&html);
        match credentials {
            Some(credentials) if page.is_logged_out => {
                Err(self.token_error(credentials, "it sent the logged-out page"))
            }
            _ => Ok(ParsedPage { html, page }),
        }
    }

    fn token_error(
        &self,
        Credentials { source, hidden: overridden_sources, .. }: &Credentials,
        reason: &str,
    ) -> anyhow::Error {
        let mut message = format!(
            "the site did not accept the session token from {source} ({reason}).\n\
             A token expires after about a month. For a new one, {}.",
            self.how_to_set_a_token(),
        );
        for place in overridden_sources {
            message += &format!("\nThat token overrides a different token: {place}.");
        }
        self.fail_all_requests(message)
    }

    fn fail_all_requests(&self, reason: String) -> anyhow::Error {
        anyhow!(self.fatal_error.get_or_init(|| reason).clone())
    }
}

fn outage_error(response: &HttpResponse) -> anyhow::Error {
    let mut message = format!("the site is down or overloaded (HTTP {})", response.status);
    if let Some(pause) = response.retry_after.filter(|pause| *pause > MAX_RETRY_DELAY) {
        let seconds = pause.as_secs().try_into().unwrap_or(i64::MAX);
        message += &format!(", and asks for a pause of {}", format_wait(seconds));
    }
    anyhow!(message)
}

fn redacted_text(body: &[u8], secret: Option<&Token>) -> String {
    let text = String::from_utf8_lossy(body).into_owned();
    match secret {
        Some(secret) => secret.redact(text),
        None => text,
    }
}

fn get_or_try_init<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    if let Some(value) = cell.get() {
        return Ok(value);
    }
    let value = make()?;
    Ok(cell.get_or_init(|| value))
}
