//! Decides which entrants' answers are right.
//!
//! It uses the known answer if there is one, then the examples, and finally a majority vote. A
//! majority counts only if it includes `main`.

use anyhow::Result;
use tinsel::Part;
use tinsel::internal::Parts;

use super::entrant::Entrant;
use super::results::{Fault, FaultKind};
use super::setup::Setup;
use crate::process::{Job, Reference};
use crate::run::results::{Claim, Verdict, disagreement};

/// Records a fault for each rejected answer. Returns a message if the entrants disagree.
pub fn judge(setup: &Setup, entrants: &mut [Entrant], part: Part) -> Result<Option<String>> {
    for entrant in entrants.iter_mut() {
        judge_by_known_answer(setup, entrant, part);
    }
    let Some(message) = disagreement(part, &unrejected_claims(entrants, part)) else {
        return Ok(None);
    };

    for entrant in entrants.iter_mut() {
        if unrejected_answer(entrant, part).is_some()
            && let Some(number) = first_failed_example(setup, entrant, part)?
        {
            let reason = format!("it fails example {number}");
            entrant.faults.insert(part, Fault { kind: FaultKind::FailsExample, reason });
        }
    }

    let majority = majority_answer(entrants, part);
    // An opponent's unconfirmed answer must not remove the user's own solutions from the ranking.
    let mut own = unrejected_claims(entrants, part);
    own.retain(|claim| {
        entrants.iter().any(|entrant| entrant.label == claim.solution && entrant.side.is_own())
    });
    let own_solutions_disagree = disagreement(part, &own).is_some();
    let own_answer = own.first().map(|claim| claim.answer.to_owned());

    for entrant in entrants.iter_mut() {
        let Some(answer) = unrejected_answer(entrant, part) else { continue };
        let fault = match &majority {
            Some(majority) if answer == majority => continue,
            Some(majority) => Fault {
                kind: FaultKind::Outvoted,
                reason: format!("it answers {answer}, but the majority answers {majority}"),
            },
            None if !own_solutions_disagree && own_answer.as_deref() == Some(answer) => continue,
            None => Fault {
                kind: FaultKind::Disputed,
                reason: format!("it answers {answer}, and nothing shows who is right"),
            },
        };
        entrant.faults.insert(part, fault);
    }
    Ok(Some(message))
}

fn judge_by_known_answer(setup: &Setup, entrant: &mut Entrant, part: Part) {
    let Some(outcome) = entrant.checked.parts.get(&part) else { return };
    let verdict = Verdict::given(setup.known.part(part), outcome);
    if let (Verdict::Wrong(why), Some(answer)) = (&verdict, outcome.answer()) {
        let reason = format!("it answers {answer}; {why}");
        entrant.faults.insert(part, Fault { kind: FaultKind::Wrong, reason });
    } else if let Some(failure) = outcome.failure() {
        entrant.faults.insert(part, failure.clone().into());
    }
    entrant.verdicts.insert(part, verdict);
}

fn unrejected_answer(entrant: &Entrant, part: Part) -> Option<&str> {
    if entrant.faults.contains_key(&part) { None } else { entrant.answer(part) }
}

fn unrejected_claims<'a>(entrants: &'a [Entrant], part: Part) -> Vec<Claim<'a>> {
    let mut claims = Vec::new();
    for entrant in entrants {
        if let Some(answer) = unrejected_answer(entrant, part) {
            claims.push(Claim { solution: &entrant.label, answer });
        }
    }
    claims
}

/// Returns the unanimous answer, or else `main`'s answer if more than half of the voters share it.
///
/// The user's rivals and revisions often share a bug, so they vote only if nobody else's code has
/// answered.
fn majority_answer(entrants: &[Entrant], part: Part) -> Option<String> {
    let mut voters: Vec<_> =
        entrants.iter().filter(|entrant| unrejected_answer(entrant, part).is_some()).collect();
    let first = unrejected_answer(voters.first()?, part);
    if voters.iter().all(|voter| unrejected_answer(voter, part) == first) {
        return first.map(str::to_owned);
    }
    let main = entrants.first()?;
    if voters.iter().any(|voter| voter.side.is_foreign()) {
        voters.retain(|voter| voter.side.is_foreign() || voter.solver.name == main.solver.name);
    }
    let answer = unrejected_answer(main, part)?;
    let support =
        voters.iter().filter(|voter| unrejected_answer(voter, part) == Some(answer)).count();
    (2 * support > voters.len()).then(|| answer.to_owned())
}

fn first_failed_example(setup: &Setup, entrant: &Entrant, part: Part) -> Result<Option<usize>> {
    // Other people's code may hard-code the real input's size, so an example proves nothing.
    if entrant.side.is_foreign() {
        return Ok(None);
    }
    let Some(solution) = entrant.solver.solution() else { return Ok(None) };
    let only = Parts::Only(part);
    let needed = if solution.is_one_pass() { Parts::Both } else { only };
    for (example, number) in setup.examples.iter().zip(1..) {
        let applies = needed.iter().all(|part| example.expected(part).is_some());
        // A revision may hard-code the real input's values instead of reading the parameters.
        let may_ignore_params = !entrant.side.is_own() && !example.params().is_empty();
        if !applies || example.is_proposed(part) || may_ignore_params {
            continue;
        }
        let (text, params) = (&example.input(), &example.params());
        let solved = entrant
            .solver
            .solve(Job { parts: only, text, params, ..setup.job() }, &Reference::default())?;
        if solved.parts[&part].answer() != example.expected(part).as_deref() {
            return Ok(Some(number));
        }
    }
    Ok(None)
}
