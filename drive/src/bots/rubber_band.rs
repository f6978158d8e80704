//! Eases the bots that are ahead of one car, and helps those behind it.

use trackspace_spatial::Tracker;

use super::data::BotRace;
use super::driver::Factors;
use super::state::BotStatesMut;
use crate::per_race::PerRace;

/// Sets the factors of the rows from `first` on. `own` has those of all rows, or of none.
pub fn stretch(
    tracker: &Tracker,
    races: &PerRace<BotRace>,
    own: &[Factors],
    first: usize,
    states: &mut BotStatesMut<'_>,
) {
    let (progress, groups) = (tracker.fixes().progress(), tracker.groups());
    for (row, own) in own.iter().enumerate().skip(first).take(states.cap.len()) {
        let race = races.of(groups[row]);
        let Some(band) = race.rubber_band else { continue };
        let anchor = race.anchor.filter(|&anchor| groups[anchor] == groups[row]);
        let lead = anchor
            .map_or(0.0, |anchor| ((progress[row] - progress[anchor]) / band.distance).clamp(-1.0, 1.0));
        let change = (1.0 - band.strength * lead) as f32;
        states.top_speed_factor[row - first] = (own.top_speed * change).min(1.0);
        states.profile_factor[row - first] = (own.profile * change).min(1.0);
    }
}
