//! Finds the input that a day runs on.

use anyhow::{Context, Result, bail, ensure};
use tinsel::internal::Params;

use crate::base::files::shown;
use crate::base::terminal;
use crate::fetch::Fetcher;
use crate::process::Codebase;
use crate::puzzle::PuzzleId;
use crate::store::{PuzzleInput, StoredAnswers};

pub struct InputFinder<'a> {
    pub codebase: &'a Codebase,
    pub fetcher: Fetcher<'a>,
    /// The input from `--input`. The first call to `find` consumes it.
    pub explicit_input: Option<PuzzleInput>,
    pub is_offline: bool,
    pub has_explained_samples: bool,
}

impl InputFinder<'_> {
    /// Tries `--input`, the cache, then the site. Uses the sample if no token is set.
    pub fn find(&mut self, id: &PuzzleId) -> Result<PuzzleInput> {
        let Fetcher { site, store, .. } = self.fetcher;
        if let Some(input) = self.explicit_input.take() {
            return Ok(input);
        }
        if let Some(input) = store.cached(id)? {
            return Ok(input);
        }
        let path = shown(&store.input_path(id));
        let Some(date) = id.date() else {
            let sample = self.codebase.sample(id)?;
            return sample.context(format!("there is no input; put it in {path}"));
        };
        if site.credentials()?.is_some() {
            ensure!(!self.is_offline, "{path} is not cached, and cannot be fetched with --offline");
            return self.fetcher.input(date);
        }

        let hint = site.how_to_set_a_token();
        let Some(sample) = self.codebase.sample(id)? else {
            self.fetcher.ensure_open(date)?;
            bail!("there is no {path}, and no session token to fetch it with; {hint}");
        };
        if !self.has_explained_samples {
            self.has_explained_samples = true;
            terminal::note(format!(
                "no session token is set, so {id} runs on a generated sample.\n\
                 For your own input, {hint}."
            ));
        }
        Ok(sample)
    }

    /// Like [`Self::find`], but leaves `--input` for the next call.
    pub fn peek_text(&mut self, id: &PuzzleId) -> Result<String> {
        match &self.explicit_input {
            Some(input) => Ok(input.text.clone()),
            None => Ok(self.find(id)?.text),
        }
    }

    /// Returns the known answers and guesses for `input`. None apply if `params` are overridden.
    pub fn known(
        &self,
        id: &PuzzleId,
        input: &PuzzleInput,
        params: &Params,
    ) -> Result<StoredAnswers> {
        if params.is_empty() {
            self.fetcher.store.known(id, input)
        } else {
            Ok(StoredAnswers::default())
        }
    }
}
