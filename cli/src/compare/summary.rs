//! A comparison as tables.

use super::Comparison;
use super::decision::Ratio;
use super::findings::{Finding, Measure};
use super::run::Origin;
use crate::bench::summary::{Labels, or_dash};
use crate::document::{Block, figures};

pub fn blocks(comparison: &Comparison) -> Vec<Block> {
    let Comparison { verdict, by, threshold, base, new, scenarios, .. } = comparison;
    let cases: Option<Vec<_>> = scenarios.iter().map(|finding| finding.subject.case()).collect();
    let labels =
        cases.map(|cases| Labels::new(cases.into_iter().map(|case| (case.simd.as_str(), case.threads))));
    let row = |finding: &Finding| {
        let change = or_dash(finding.ratio.map(|ratio| percent(ratio.estimate)));
        let reason = finding.reason.as_ref().map_or(String::new(), |reason| format!(": {reason}"));
        let times =
            finding.times().map(|ns| or_dash(ns.map(if labels.is_some() { figures } else { duration })));
        let cells = match by {
            Measure::Time => [&times[..], &[change, or_dash(finding.ratio.map(bounds))]].concat(),
            Measure::Work => vec![change],
        };
        let cells = cells.into_iter().chain([format!("{}{reason}", finding.verdict.words())]);
        match labels.as_ref().zip(finding.subject.case()) {
            Some((labels, case)) => labels.row(case, cells),
            None => [finding.subject.name().into()].into_iter().chain(cells).collect(),
        }
    };
    let (headings, measure): (&[&str], &str) = match (by, &labels) {
        (Measure::Time, Some(_)) => {
            (&[">base ns", ">new ns", ">change", ">bounds", "verdict"], "time per car")
        }
        (Measure::Time, None) => (&[">base", ">new", ">change", ">bounds", "verdict"], "time"),
        (Measure::Work, _) => (&[">change", "verdict"], "work"),
    };
    let headings = labels
        .as_ref()
        .map_or_else(|| [&["scenario"], headings].concat(), |labels| labels.headings(headings));
    let mut blocks = vec![
        Block::Text(format!("Base: {}.", describe(base))),
        Block::Text(format!("New: {}.", describe(new))),
        Block::Table(headings, scenarios.iter().map(row).collect()),
        Block::Text(format!("Verdict: {}, by {measure} with a threshold of {threshold}%.", verdict.words())),
    ];
    blocks.extend(comparison.advice.clone().map(Block::Text));
    blocks
}

fn describe(origin: &Origin) -> String {
    match origin.trackspace.as_ref().zip(origin.machine.as_ref()) {
        Some((version, machine)) => format!("trackspace {version} on {machine}"),
        None => origin.source.clone(),
    }
}

fn duration(ns: f64) -> String {
    let mut units = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")].into_iter();
    let (scale, unit) = units.find(|unit| ns >= unit.0).unwrap_or((1.0, "ns"));
    format!("{} {unit}", figures(ns / scale))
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
