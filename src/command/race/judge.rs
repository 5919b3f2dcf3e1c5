//! Decides whose answer is right. A known answer does that, else the examples do, and else a
//! majority that has `main` in it.

use anyhow::Result;
use tinsel::Part;
use tinsel::internal::Parts;

use super::entrant::Entrant;
use super::results::{Fault, FaultKind};
use super::setup::Setup;
use crate::process::{Job, Reference};
use crate::run::results::{Claim, Verdict, disagreement};

/// Gives a fault to each entrant that is not right, and a sentence if the entrants disagree.
pub fn judge(setup: &Setup, entrants: &mut [Entrant], part: Part) -> Result<Option<String>> {
    for entrant in entrants.iter_mut() {
        judge_by_known_answer(setup, entrant, part);
    }
    let Some(dispute) = disagreement(part, &open_claims(entrants, part)) else { return Ok(None) };

    for entrant in entrants.iter_mut() {
        if open_answer(entrant, part).is_some()
            && let Some(number) = failed_example(setup, entrant, part)?
        {
            let reason = format!("it fails example {number}");
            entrant.faults.insert(part, Fault { kind: FaultKind::FailsExample, reason });
        }
    }

    let trusted = trusted_answer(entrants, part);
    // Somebody else's answer that nothing bears out must not hide the user's own times.
    let mut own = open_claims(entrants, part);
    own.retain(|claim| {
        entrants.iter().any(|entrant| entrant.label == claim.solution && entrant.side.is_own())
    });
    let is_own_side_split = disagreement(part, &own).is_some();
    let own_answer = own.first().map(|claim| claim.answer.to_owned());

    for entrant in entrants.iter_mut() {
        let Some(answer) = open_answer(entrant, part) else { continue };
        let fault = match &trusted {
            Some(trusted) if answer == trusted => continue,
            Some(trusted) => Fault {
                kind: FaultKind::Outvoted,
                reason: format!("it answers {answer}, and most answer {trusted}"),
            },
            None if !is_own_side_split && own_answer.as_deref() == Some(answer) => continue,
            None => Fault {
                kind: FaultKind::Disputed,
                reason: format!("it answers {answer}, and nothing shows who is right"),
            },
        };
        entrant.faults.insert(part, fault);
    }
    Ok(Some(dispute))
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

/// An entrant's answer, unless that has been found wrong.
fn open_answer(entrant: &Entrant, part: Part) -> Option<&str> {
    if entrant.faults.contains_key(&part) { None } else { entrant.answer(part) }
}

fn open_claims<'a>(entrants: &'a [Entrant], part: Part) -> Vec<Claim<'a>> {
    let mut claims = Vec::new();
    for entrant in entrants {
        if let Some(answer) = open_answer(entrant, part) {
            claims.push(Claim { solution: &entrant.label, answer });
        }
    }
    claims
}

/// The answer that all give, or else the one that `main` shares with more than half of the voters.
///
/// Each person has one vote, because the user's rivals and revisions often share a mistake. Only
/// if nobody else has answered does each of those solutions vote.
fn trusted_answer(entrants: &[Entrant], part: Part) -> Option<String> {
    let mut voters: Vec<_> =
        entrants.iter().filter(|entrant| open_answer(entrant, part).is_some()).collect();
    let first = open_answer(voters.first()?, part);
    if voters.iter().all(|voter| open_answer(voter, part) == first) {
        return first.map(str::to_owned);
    }
    let main = entrants.first()?;
    if voters.iter().any(|voter| voter.side.is_foreign()) {
        voters.retain(|voter| voter.side.is_foreign() || voter.solver.name == main.solver.name);
    }
    let answer = open_answer(main, part)?;
    let support = voters.iter().filter(|voter| open_answer(voter, part) == Some(answer)).count();
    (2 * support > voters.len()).then(|| answer.to_owned())
}

/// The number of the first confirmed example that a solution gets wrong.
fn failed_example(setup: &Setup, entrant: &Entrant, part: Part) -> Result<Option<usize>> {
    let Some(solution) = entrant.solver.solution() else { return Ok(None) };
    let only = Parts::Only(part);
    let needed = if solution.is_one_pass() { Parts::Both } else { only };
    for (example, number) in setup.examples.iter().zip(1..) {
        let applies = needed.iter().all(|part| example.expected(part).is_some());
        // Code from elsewhere may hold the real input's values in place of the parameters.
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
