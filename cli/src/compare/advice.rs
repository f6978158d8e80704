//! What to do about a comparison that has decided nothing.

use super::decision::Verdict;
use super::findings::{Finding, Measure};
use super::run::{Run, drift};

/// A reference that moved by more than this ratio is worth naming as the cause.
const NOTABLE_DRIFT: f64 = 1.05;

pub fn advice(verdict: Verdict, by: Measure, [base, new]: &[Run; 2], findings: &[Finding]) -> Option<String> {
    let machines = base.origin.machine.as_ref().zip(new.origin.machine.as_ref());
    if verdict == Verdict::NotComparable
        && by == Measure::Time
        && machines.is_some_and(|(base, new)| base != new)
    {
        return Some(
            "Times from two machines cannot be compared. Use --by work, or compare --against on one machine."
                .into(),
        );
    }
    let open = findings
        .iter()
        .find(|finding| finding.verdict == Verdict::Inconclusive && verdict == finding.verdict)?;
    if !open.pairs.is_empty() {
        let cause = "The bounds lie on both sides of the threshold: the change is close to it, or the machine is too busy";
        return Some(format!(
            "{cause}. Stop other work and compare again, or raise --threshold above the upper bound."
        ));
    }
    let both = base.find(&open.subject).zip(new.find(&open.subject));
    let (cause, remedy) = match both.and_then(|(base, new)| drift([&base.samples, &new.samples])) {
        _ if open.ratio.is_some_and(|ratio| ratio.at_least.is_none()) => {
            ("There are too few samples to tell".into(), "Take ten on each side, or add more runs")
        }
        Some(drift) if drift > NOTABLE_DRIFT => (
            format!("The machine was {:.0}% slower during the new run", 100.0 * (drift - 1.0)),
            "Repeat that run, and name both",
        ),
        Some(drift) if 1.0 / drift > NOTABLE_DRIFT => (
            format!("The machine was {:.0}% slower during the base's run", 100.0 / drift - 100.0),
            "Repeat that run, and name both",
        ),
        _ => (
            "The bounds lie on both sides of the threshold".into(),
            "Make two more runs of each side, and name them all",
        ),
    };
    let in_turns = if open.subject.case().is_some() { "--against" } else { "--commands" };
    Some(format!(
        "{cause}. {remedy}, as in --base a.json b.json --new c.json d.json. Or use compare {in_turns}, which withstands more noise."
    ))
}
