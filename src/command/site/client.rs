//! The site's endpoints, and what each of its failures means.

use std::cell::OnceCell;
use std::rc::Rc;
use std::thread;
use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};
use chrono::TimeDelta;
use tinsel::Part;

use super::board::BoardLink;
use super::http::{Http, HttpResponse, PROXY_REFUSAL};
use super::page::Page;
use super::refusal::Refusal;
use super::throttle;
use crate::base::terminal;
use crate::base::text::wait_in_words;
use crate::puzzle::Date;
use crate::puzzle::clock::Clock;
use crate::settings::{Credentials, Settings, Token};

const ATTEMPTS: u32 = 3;
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// How long after an unlock a "locked" reply is put down to a fast local clock.
const CLOCK_DOUBT: TimeDelta = TimeDelta::minutes(2);

pub struct Site {
    settings: Rc<Settings>,
    clock: Clock,
    http: OnceCell<Http>,
    credentials: OnceCell<Option<Credentials>>,
    /// A refused token or an outage, after which this process asks for nothing more.
    gave_up: OnceCell<String>,
}

/// A page that the site has sent, and that shows no sign of a refused token.
struct SentPage {
    html: String,
    page: Page,
}

/// What became of an answer.
pub enum Sent {
    Replied(String),
    NotJudged(anyhow::Error),
    /// It may or may not have been judged.
    Unknown(anyhow::Error),
}

impl Site {
    /// Nothing is read or connected until a request needs it.
    pub fn new(settings: Rc<Settings>, clock: Clock) -> Self {
        let (http, credentials, gave_up) = (OnceCell::new(), OnceCell::new(), OnceCell::new());
        Self { settings, clock, http, credentials, gave_up }
    }

    /// The token that requests are made with, if there is one.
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
        let body = self.get_of_day(date, "/input", Some(credentials))?;
        let text = String::from_utf8_lossy(&body);
        match Refusal::find_in(&text) {
            Some(Refusal::LoggedOut) => Err(self.refused(credentials, "it sent a log-in page")),
            Some(refusal) => bail!("the site sent {refusal} instead of an input"),
            None if credentials.token.occurs_in(&text) => {
                bail!("the reply only repeats the request")
            }
            None if text.trim().is_empty() => bail!("the site sent an empty reply"),
            None => Ok(body),
        }
    }

    /// The puzzle's page, which has only part 1 if there is no token.
    pub fn page(&self, date: Date) -> Result<String> {
        let credentials = self.credentials()?;
        let body = self.get_of_day(date, "", credentials)?;
        let SentPage { html, page } = self.as_page(body, credentials)?;
        ensure!(!page.articles.is_empty(), "the site sent a page with no puzzle on it");
        Ok(html)
    }

    pub fn calendar_page(&self, year: u16) -> Result<String> {
        let credentials = Some(self.required_credentials()?);
        let body = self.accept(self.get(&format!("/{year}"), credentials)?, credentials)?;
        Ok(self.as_page(body, credentials)?.html)
    }

    /// The name of the user whom a token logs in.
    pub fn user_of(&self, credentials: &Credentials) -> Result<String> {
        let body = self.accept(self.get("/settings", Some(credentials))?, Some(credentials))?;
        match self.as_page(body, Some(credentials))?.page.user {
            Some(user) => Ok(user),
            None => Err(self.refused(credentials, "its page names no user")),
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
                    "it does not exist, you are not on it, or the token from {source} has expired"
                )
            }
            (300..=400, None) => bail!("the site does not accept the link's id and key"),
            _ => {
                let secret = link.key.as_ref().or(credentials.map(|given| &given.token));
                Ok(text_of(&self.accept(response, credentials)?, secret))
            }
        }
    }

    /// Sends an answer once, whatever happens. `on_sending` runs just before, and can stop it.
    pub fn answer(
        &self,
        date: Date,
        part: Part,
        answer: &str,
        on_sending: impl FnOnce() -> Result<()>,
    ) -> Result<Sent> {
        let (http, credentials) = (self.http()?, self.required_credentials()?);
        throttle::take_turn()?;
        on_sending()?;
        let form = [("level", &*part.to_string()), ("answer", answer)];
        let path = format!("/{}/day/{}/answer", date.year, date.day);
        let response = match http.post(&path, &credentials.token, &form) {
            Ok(response) => response,
            Err(fault) if fault.may_have_arrived => return Ok(Sent::Unknown(fault.error)),
            Err(fault) => return Ok(Sent::NotJudged(fault.error)),
        };
        let credentials = Some(credentials);
        if response.status >= 500 && !self.is_bad_token(&response, credentials) {
            return Ok(Sent::Unknown(outage(&response)));
        }
        match self.accept(response, credentials).and_then(|body| self.as_page(body, credentials)) {
            Ok(reply) => Ok(Sent::Replied(reply.html)),
            Err(error) => Ok(Sent::NotJudged(error)),
        }
    }

    fn http(&self) -> Result<&Http> {
        if let Some(reason) = self.gave_up.get() {
            bail!("{reason}");
        }
        get_or_try_init(&self.http, || Http::new(&self.settings))
    }

    fn get_of_day(
        &self,
        date: Date,
        tail: &str,
        credentials: Option<&Credentials>,
    ) -> Result<Vec<u8>> {
        date.ensure_unlocked(self.clock.now())?;
        let path = format!("/{}/day/{}{tail}", date.year, date.day);
        let mut response = self.get(&path, credentials)?;
        for seconds in 1..=ATTEMPTS {
            if response.status != 404 || self.clock.now() - date.unlock() > CLOCK_DOUBT {
                break;
            }
            thread::sleep(Duration::from_secs(seconds.into()));
            response = self.get(&path, credentials)?;
        }
        self.accept(response, credentials)
    }

    /// Tries again after a failure that may pass.
    fn get(&self, path: &str, credentials: Option<&Credentials>) -> Result<HttpResponse> {
        let http = self.http()?;
        let mut attempt = 1;
        loop {
            let (error, asked_pause) = match http.get(path, credentials.map(|given| &given.token)) {
                Ok(response) if !matches!(response.status, 429 | 500..) => return Ok(response),
                Ok(response) if attempt == 1 && self.is_bad_token(&response, credentials) => {
                    return Ok(response);
                }
                Ok(response) => (outage(&response), response.retry_after),
                Err(fault) if fault.is_transient => (fault.error, None),
                Err(fault) => return Err(fault.error),
            };
            let pause = asked_pause.unwrap_or(Duration::from_millis(500) * attempt);
            if attempt == ATTEMPTS || pause > LONGEST_PAUSE {
                return Err(self.give_up(error.to_string()));
            }
            terminal::note(format!("{error}; trying again"));
            thread::sleep(pause);
            attempt += 1;
        }
    }

    /// A 500 is a malformed token or an outage. A request without the token tells which.
    fn is_bad_token(&self, response: &HttpResponse, credentials: Option<&Credentials>) -> bool {
        if response.status != 500 || credentials.is_none() {
            return false;
        }
        let Ok(http) = self.http() else { return false };
        matches!(http.get("/about", None), Ok(HttpResponse { status: 200, .. }))
    }

    /// The body of a 200, or what another status means. Neither body nor target is ever shown.
    fn accept(&self, response: HttpResponse, credentials: Option<&Credentials>) -> Result<Vec<u8>> {
        let refusal = || Refusal::find_in(&String::from_utf8_lossy(&response.body));
        match (response.status, credentials) {
            (200, _) => Ok(response.body),
            (407, _) => Err(self.give_up(PROXY_REFUSAL.to_owned())),
            (404, _) if refusal() == Some(Refusal::Locked) => {
                bail!(
                    "the site says that it is still locked (HTTP 404); is this \
                     computer's clock right?"
                )
            }
            (404, _) => bail!("the site has no such page (HTTP 404)"),
            (status @ 300..400, Some(credentials)) => {
                Err(self.refused(credentials, &format!("it sent a redirect, HTTP {status}")))
            }
            (status @ (400 | 401 | 500), Some(credentials)) => {
                Err(self.refused(credentials, &format!("HTTP {status}")))
            }
            (429, _) => Err(outage(&response)),
            (status, _) => bail!("the site answered HTTP {status}"),
        }
    }

    fn as_page(&self, body: Vec<u8>, credentials: Option<&Credentials>) -> Result<SentPage> {
        let html = text_of(&body, credentials.map(|given| &given.token));
        let page = Page::parse(&html);
        match credentials {
            Some(credentials) if page.is_logged_out => {
                Err(self.refused(credentials, "it sent the logged-out page"))
            }
            _ => Ok(SentPage { html, page }),
        }
    }

    fn refused(
        &self,
        Credentials { source, hidden, .. }: &Credentials,
        sign: &str,
    ) -> anyhow::Error {
        let mut message = format!(
            "the site did not accept the session token from {source} ({sign}).\n\
             A token expires after about a month. For a new one, {}.",
            self.how_to_set_a_token(),
        );
        for place in hidden {
            message += &format!("\nIt hides a different token: {place}.");
        }
        self.give_up(message)
    }

    fn give_up(&self, reason: String) -> anyhow::Error {
        anyhow!(self.gave_up.get_or_init(|| reason).clone())
    }
}

fn outage(response: &HttpResponse) -> anyhow::Error {
    let mut message = format!("the site is down or overloaded (HTTP {})", response.status);
    if let Some(pause) = response.retry_after.filter(|pause| *pause > LONGEST_PAUSE) {
        let seconds = pause.as_secs().try_into().unwrap_or(i64::MAX);
        message += &format!(", and asks for a pause of {}", wait_in_words(seconds));
    }
    anyhow!(message)
}

fn text_of(body: &[u8], secret: Option<&Token>) -> String {
    let text = String::from_utf8_lossy(body).into_owned();
    match secret {
        Some(secret) => secret.erase_from(text),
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
