//! The result of trying to submit an answer.

use serde::Serialize;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum SubmitOutcome {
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

impl SubmitOutcome {
    pub fn is_rejection(self) -> bool {
        matches!(self, Self::Wrong | Self::TooHigh | Self::TooLow)
    }

    pub fn is_success(self) -> bool {
        matches!(self, Self::Right | Self::AlreadyAccepted)
    }
}

pub struct SubmitResult {
    pub outcome: SubmitOutcome,
    pub was_sent: bool,
    pub message: String,
    pub wait_seconds: Option<i64>,
}

impl SubmitResult {
    pub fn unsent(outcome: SubmitOutcome, message: impl Into<String>) -> Self {
        Self { outcome, was_sent: false, message: message.into(), wait_seconds: None }
    }

    pub fn refused(reason: &str) -> Self {
        Self::unsent(
            SubmitOutcome::Refused,
            format!("{reason}; `tinsel submit --force` sends it anyway"),
        )
    }

    pub(super) fn sent(outcome: SubmitOutcome, message: impl Into<String>) -> Self {
        Self { outcome, was_sent: true, message: message.into(), wait_seconds: None }
    }
}
