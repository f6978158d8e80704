//! The events of many races.

use trackspace_spatial::internal::ShardRows;

use crate::event::Event;
use crate::race::Race;

const SPARE_EVENTS: usize = 512;

/// An event in one race of a batch. Events are in order of race, and within a race as it would give them alone.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RaceEvent {
    /// The race's number in the batch.
    pub race: usize,
    /// Its rows are those of the batch, and its time is on that race's clock.
    pub event: Event,
}

/// Replaces a list with the last tick's events of a batch's running shards. `rows` is the number that the batch has.
pub fn collect_events<'a>(
    shards: impl Iterator<Item = (&'a Race, &'a ShardRows)>,
    rows: usize,
    events: &mut Vec<RaceEvent>,
) {
    events.clear();
    // A tick with still more enlarges the list.
    events.reserve(rows.min(rows / 8 + SPARE_EVENTS));
    for (shard, rows) in shards {
        events.extend(shard.events().iter().map(|event| RaceEvent {
            race: rows.race(shard.tracker().groups()[event.row]),
            event: event.with_rows(|row| rows.batch_row(row)),
        }));
    }
    events.sort_unstable_by(|a, b| a.race.cmp(&b.race).then_with(|| a.event.compare(&b.event)));
}
