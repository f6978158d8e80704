//! All rules of a race: those that `TrackspaceRaceRules` has, and those for which it has no room.

use std::mem::MaybeUninit;
use std::ptr::null;

use trackspace::Tracker;
use trackspace::race::{ClassicRule, Cuts, FairRule, Race, RaceOrder, RaceRules, Scoring, SpeedLimit};

use crate::race::events::EVENT_KINDS;
use crate::race::rules;
use crate::race::rules::{TrackspaceRaceRules, trackspace_race_rules};
use crate::support::memory::{choose, create, input, required};
use crate::support::options::{defaults, index_if_any, or_defaults, sized, with};
use crate::support::outcome::{Outcome, TrackspaceResult, guard};

/// What a lap gets if it has a cut, a missed checkpoint, a teleport or a reset forward.
#[repr(C)]
#[allow(dead_code, reason = "the constants of the header")]
pub enum TrackspaceCuts {
    /// It counts, and is only marked as not clean.
    Count = 0,
    /// It must be driven again.
    Void = 1,
    /// It counts, and the car's result gains time.
    Penalty = 2,
}

/// What the standings go by.
#[repr(C)]
#[allow(dead_code, reason = "the constants of the header")]
pub enum TrackspaceOrder {
    Race = 0,
    /// As in qualifying.
    BestLap = 1,
}

/// A speed limit. Begin with `trackspace_speed_limit()`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TrackspaceSpeedLimit {
    pub speed: f64,
    /// Its range; NaN for the whole route.
    pub from_s: f64,
    pub to_s: f64,
    /// The seconds that breaking it costs.
    pub penalty: f64,
    /// Negative for any route.
    pub route: i32,
}

impl From<&TrackspaceSpeedLimit> for SpeedLimit {
    fn from(given: &TrackspaceSpeedLimit) -> Self {
        let limit =
            with(Self::new(given.speed).penalty(given.penalty), index_if_any(given.route), Self::route);
        if given.from_s.is_nan() && given.to_s.is_nan() {
            limit
        } else {
            limit.between(given.from_s, given.to_s)
        }
    }
}

/// A limit that holds everywhere, with no penalty.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_speed_limit(speed: f64) -> TrackspaceSpeedLimit {
    TrackspaceSpeedLimit { speed, from_s: f64::NAN, to_s: f64::NAN, penalty: 0.0, route: -1 }
}

/// Each metre that is covered for the first time earns up to one point.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TrackspaceFairRule {
    /// A metre earns the whole point up to the first offset, and none from the second.
    pub full_within: f64,
    pub none_from: f64,
    /// A greater mean offset disqualifies, once the car has come the grace distance.
    pub disqualifying_offset: f64,
    pub grace_distance: f64,
}

/// The published look-ahead rule, which docs/racing.md explains.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TrackspaceClassicRule {
    pub look_ahead: f64,
    pub disqualifying: f64,
    pub award_interval: f64,
    pub least_award: f64,
    pub bands: [f64; 3],
}

/// All rules of a race. Begin with `trackspace_race_options()`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TrackspaceRaceOptions {
    pub size: usize,
    pub rules: TrackspaceRaceRules,
    /// A `TrackspaceCuts`.
    pub cuts: u32,
    /// A `TrackspaceOrder`.
    pub order: u32,
    /// The leader finishes at its first crossing of the line after these seconds, and the flag falls; 0 for never.
    pub duration: f64,
    pub speed_limits: *const TrackspaceSpeedLimit,
    pub speed_limit_count: usize,
    /// The numbers of the rule that `rules.scoring` chooses.
    pub fair: TrackspaceFairRule,
    pub classic: TrackspaceClassicRule,
    /// Samples kept of each car's past, for gaps in time.
    pub gap_samples: usize,
    /// The events to collect, with the bit `1 << kind` for each. Those with obstacles count as contacts.
    pub events: u64,
    /// Once the winner has finished, each car finishes at its next crossing of the line.
    pub flag: bool,
    /// On an open track, each crossing of the start line begins a new run.
    pub several_runs: bool,
}

sized!(TrackspaceRaceOptions);

impl Default for TrackspaceRaceOptions {
    fn default() -> Self {
        let FairRule { full_within, none_from, disqualifying_offset, grace_distance, .. } =
            FairRule::default();
        let ClassicRule { look_ahead, disqualifying, award_interval, least_award, bands, .. } =
            ClassicRule::default();
        let RaceRules { cuts, order, gap_samples, flag, several_runs, .. } = RaceRules::default();
        Self {
            size: size_of::<Self>(),
            rules: trackspace_race_rules(),
            cuts: cuts as u32,
            order: order as u32,
            duration: 0.0,
            speed_limits: null(),
            speed_limit_count: 0,
            fair: TrackspaceFairRule { full_within, none_from, disqualifying_offset, grace_distance },
            classic: TrackspaceClassicRule { look_ahead, disqualifying, award_interval, least_award, bands },
            gap_samples,
            events: u64::MAX,
            flag,
            several_runs,
        }
    }
}

impl TrackspaceRaceOptions {
    /// SAFETY: the caller describes its memory truly.
    pub unsafe fn read(&self) -> Outcome<RaceRules> {
        // SAFETY: passed on from the caller.
        let (mut own, limits) = unsafe {
            (rules::read(&self.rules)?, input(self.speed_limits, self.speed_limit_count, "speed_limits")?)
        };
        own.speed_limits = limits.iter().map(Into::into).collect();
        own.cuts = choose(self.cuts, &[Cuts::Count, Cuts::Void, Cuts::Penalty], "cuts")?;
        own.order = choose(self.order, &[RaceOrder::Race, RaceOrder::BestLap], "order")?;
        own.duration = (self.duration != 0.0).then_some(self.duration);
        (own.gap_samples, own.flag, own.several_runs) = (self.gap_samples, self.flag, self.several_runs);
        let unwanted = EVENT_KINDS.iter().filter(|pair| self.events >> pair.1 as u32 & 1 == 0);
        own.events = unwanted.fold(own.events, |kinds, pair| kinds.without(pair.0));
        match &mut own.scoring {
            Some(Scoring::Fair(rule)) => {
                (rule.full_within, rule.none_from) = (self.fair.full_within, self.fair.none_from);
                (rule.disqualifying_offset, rule.grace_distance) =
                    (self.fair.disqualifying_offset, self.fair.grace_distance);
            }
            Some(Scoring::Classic(rule)) => {
                (rule.look_ahead, rule.disqualifying) = (self.classic.look_ahead, self.classic.disqualifying);
                (rule.award_interval, rule.least_award) =
                    (self.classic.award_interval, self.classic.least_award);
                rule.bands = self.classic.bands;
            }
            _ => {}
        }
        Ok(own)
    }
}

/// Writes the defaults. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_race_options(
    options: Option<&mut MaybeUninit<TrackspaceRaceOptions>>,
    size: usize,
) -> TrackspaceResult {
    defaults(options, size)
}

/// As `trackspace_race_new`, with all rules. The options may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_race_with_options(
    tracker: Option<&Tracker>,
    options: Option<&TrackspaceRaceOptions>,
    race: Option<&mut MaybeUninit<Option<Box<Race>>>>,
) -> TrackspaceResult {
    guard(|| {
        create(race, "race", || {
            // SAFETY: the caller describes its memory truly.
            Ok(Race::new(required(tracker, "tracker")?.clone(), unsafe { or_defaults(options)?.read() }?)?)
        })
    })
}
