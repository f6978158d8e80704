//! A comparison as tables.

use super::Comparison;
use super::decision::{Ratio, Verdict};
use super::findings::{Finding, Measure};
use crate::bench::summary::{Labels, or_dash};
use crate::document::{Block, figures};

pub fn blocks(comparison: &Comparison) -> Vec<Block> {
    let Comparison { verdict, by, threshold, base, new, scenarios, .. } = comparison;
    let labels = Labels::new(scenarios.iter().map(|row| (row.case.simd.as_str(), row.case.threads)));
    let row = |finding: &Finding| {
        let change = or_dash(finding.ratio.map(|ratio| percent(ratio.estimate)));
        let reason = finding.reason.as_ref().map_or(String::new(), |reason| format!(": {reason}"));
        let times = [finding.base_ns_per_car, finding.new_ns_per_car].map(|ns| or_dash(ns.map(figures)));
        let cells = match by {
            Measure::Time => [&times[..], &[change, or_dash(finding.ratio.map(bounds))]].concat(),
            Measure::Work => vec![change],
        };
        labels.row(&finding.case, cells.into_iter().chain([format!("{}{reason}", finding.verdict.words())]))
    };
    let (headings, measure): (&[&str], &str) = match by {
        Measure::Time => (&[">base ns", ">new ns", ">change", ">bounds", "verdict"], "time per car"),
        Measure::Work => (&[">change", "verdict"], "work"),
    };
    let mut blocks = vec![
        Block::Text(format!("Base: trackspace {} on {}.", base.trackspace, base.machine)),
        Block::Text(format!("New: trackspace {} on {}.", new.trackspace, new.machine)),
        Block::Table(labels.headings(headings), scenarios.iter().map(row).collect()),
        Block::Text(format!("Verdict: {}, by {measure} with a threshold of {threshold}%.", verdict.words())),
    ];
    blocks.extend(advice(comparison).map(|advice| Block::Text(advice.into())));
    blocks
}

fn advice(Comparison { verdict, by, base, new, scenarios, .. }: &Comparison) -> Option<&'static str> {
    match verdict {
        Verdict::Inconclusive if scenarios.iter().all(|finding| finding.pairs.is_empty()) => Some(
            "The bounds lie on both sides of the threshold. More --rounds narrow them, and compare --against withstands more noise.",
        ),
        Verdict::Inconclusive => Some(
            "The bounds lie on both sides of the threshold: the change is close to it, or the machine is too busy.",
        ),
        Verdict::NotComparable if *by == Measure::Time && base.machine != new.machine => Some(
            "Times from two machines cannot be compared. Use --by work, or compare --against on one machine.",
        ),
        _ => None,
    }
}

fn percent(ratio: f64) -> String {
    format!("{:+.1}%", (ratio - 1.0) * 100.0)
}

fn bounds(Ratio { at_least, at_most, .. }: Ratio) -> String {
    match (at_least.map(percent), at_most.map(percent)) {
        (Some(least), Some(most)) => format!("{least} to {most}"),
        (None, Some(most)) => format!("at most {most}"),
        _ => "too few rounds".into(),
    }
}
