//! The result of trying to submit an answer.

use serde::Serialize;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    Right,
    AlreadyAccepted,
    Wrong,
    TooHigh,
    TooLow,
    TooSoon,
    WrongLevel,
    Unknown,
    /// tinsel refused to send the answer, so no request was made.
    Refused,
}

impl Ending {
    pub fn is_rejection(self) -> bool {
        matches!(self, Self::Wrong | Self::TooHigh | Self::TooLow)
    }

    pub fn is_success(self) -> bool {
        matches!(self, Self::Right | Self::AlreadyAccepted)
    }
}

pub struct Receipt {
    pub ending: Ending,
    pub was_sent: bool,
    pub message: String,
    pub wait_seconds: Option<i64>,
}

impl Receipt {
    pub fn unsent(ending: Ending, message: impl Into<String>) -> Self {
        Self { ending, was_sent: false, message: message.into(), wait_seconds: None }
    }

    pub fn refused(reason: &str) -> Self {
        Self::unsent(Ending::Refused, format!("{reason}; use --force to send it anyway"))
    }

    pub(super) fn sent(ending: Ending, message: impl Into<String>) -> Self {
        Self { ending, was_sent: true, message: message.into(), wait_seconds: None }
    }
}
