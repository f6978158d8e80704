//! Saving and restoring [`Bots`]. docs/formats.md describes the bytes. The types of version 1 are frozen.

use serde::{Deserialize, Serialize};
use trackspace_core::internal::{Digest, Envelope, TrackModel, decode};
use trackspace_race::SnapshotError;
use trackspace_race::internal::snapshot_error;

use super::Bots;
use crate::bots::controller::EstimatesMut;
use crate::bots::data::RouteChoice;
use crate::bots::orders::BotOrders;
use crate::bots::state::BotStatesMut;
use crate::bots::stored::{ObstacleV1, OrdersV1};
use crate::road_users::ObstacleList;

const ENVELOPE: Envelope = Envelope { magic: b"\x89TSDRVR\n", newest: 1 };

#[derive(Serialize, Deserialize)]
struct BotsV1 {
    track: u64,
    /// A digest of the seed, ghosts, the number of classes and the mistakes.
    setup: u64,
    ticks: u64,
    has_traffic: bool,
    rows: Vec<Option<BotV1>>,
    orders: Vec<OrdersV1>,
    obstacles: Vec<Option<ObstacleV1>>,
}

#[derive(Serialize, Deserialize)]
struct BotV1 {
    key: u64,
    group: u32,
    class: u8,
    route: u16,
    leg: [f64; 2],
    next_route: u16,
    /// In the order of [`numbers`].
    numbers: [f32; 18],
}

/// The columns of version 1.
fn numbers<'a>(states: BotStatesMut<'a>, estimates: EstimatesMut<'a>) -> [&'a mut [f32]; 18] {
    let (BotStatesMut { off_line, wanted_lateral, cap, stalled, waited, .. }, own) = (states, estimates);
    [
        off_line,
        wanted_lateral,
        cap,
        stalled,
        waited,
        own.velocity_x,
        own.velocity_y,
        own.velocity_z,
        own.nose_x,
        own.nose_y,
        own.nose_z,
        own.seconds,
        own.braking,
        own.peak_slip,
        own.slip_lever,
        own.understeer,
        own.shortfall,
        own.grip,
    ]
}

pub fn to_bytes(bots: &Bots) -> Vec<u8> {
    let (mut states, mut estimates) = (bots.bots.states.clone(), bots.estimates.clone());
    let columns = numbers(states.view(), estimates.view());
    let saved = |(row, known): (usize, &Option<(u64, u32)>)| {
        let ((key, group), choice) = ((*known)?, bots.bots.choices.get(row).copied().unwrap_or_default());
        let (class, route) = (bots.class_of.values()[row], bots.bots.states.route.values()[row]);
        // A car with numbers that are not sound leaves some here, which mean nothing.
        let numbers =
            columns.each_ref().map(|column| if column[row].is_finite() { column[row] } else { 0.0 });
        Some(BotV1 { key, group, class, route, leg: choice.leg, next_route: choice.next, numbers })
    };
    let stored = BotsV1 {
        track: bots.classes.first().track.model().digest(),
        setup: setup(bots),
        ticks: bots.bots.races.of(0).ticks,
        has_traffic: bots.road.has_traffic(),
        rows: bots.known.iter().enumerate().map(saved).collect(),
        orders: OrdersV1::of_all(&bots.bots.orders),
        obstacles: bots.road.obstacle_list(0).given().map(|given| given.map(ObstacleV1::of)).collect(),
    };
    ENVELOPE.seal(1, &stored)
}

pub fn restore_bytes(bots: &mut Bots, bytes: &[u8]) -> Result<(), SnapshotError> {
    let stored: BotsV1 =
        ENVELOPE.open(bytes).and_then(|(_, payload)| decode(payload)).map_err(snapshot_error)?;
    let track = bots.classes.first().track.clone();
    if stored.track != track.model().digest() {
        return Err(SnapshotError::OtherTrack);
    }
    if stored.setup != setup(bots) {
        return Err(SnapshotError::OtherSimulation);
    }
    let is_sound = |bot: &BotV1| {
        usize::from(bot.route.max(bot.next_route)) < track.routes().len()
            && bots.classes.checked(bot.class.into()).is_ok()
            && bot.numbers.iter().all(|number| number.is_finite())
            && bot.leg.iter().all(|end| end.is_finite())
    };
    let order = |own: &OrdersV1| {
        Some((stored.rows.get(own.row as usize)?.as_ref().map(|_| own.row)?, own.restored(&track)?))
    };
    let orders: Option<Vec<_>> = stored.orders.iter().map(order).collect();
    let (orders, obstacles) = orders
        .zip(ObstacleV1::restored(&stored.obstacles, &track))
        .filter(|_| stored.rows.iter().flatten().all(is_sound) && stored.ticks < 1 << 62)
        .ok_or(SnapshotError::Damaged)?;

    bots.resize(stored.rows.len(), stored.rows.iter().flatten().map(|bot| bot.group).collect());
    bots.bots.races.of_mut(0).ticks = stored.ticks;
    *bots.road.obstacle_list_mut() = ObstacleList::new(bots.classes.first(), obstacles.into_iter());
    bots.road.set_traffic(stored.has_traffic);
    (0..stored.rows.len()).for_each(|row| bots.bots.put_orders(row, BotOrders::default()));
    orders.into_iter().for_each(|(row, own)| bots.bots.put_orders(row as usize, own));
    for (row, bot) in stored.rows.into_iter().enumerate() {
        bots.known[row] = bot.as_ref().map(|bot| (bot.key, bot.group));
        let Some(bot) = bot else { continue };
        bots.bots.reset(row, bot.group, bot.key);
        (bots.class_of.padded_mut()[row], bots.bots.states.route.padded_mut()[row]) = (bot.class, bot.route);
        let choice = RouteChoice { leg: bot.leg, next: bot.next_route };
        bots.bots.choices.get_mut(row).into_iter().for_each(|own| *own = choice);
        let columns = numbers(bots.bots.states.view(), bots.estimates.view());
        columns.into_iter().zip(bot.numbers).for_each(|(column, number)| column[row] = number);
    }
    Ok(())
}

/// Snapshots store it, so it may never change.
fn setup(bots: &Bots) -> u64 {
    let (mut digest, race) = (Digest::default(), bots.bots.races.of(0));
    let words = [
        race.seed,
        bots.road.is_ghost().into(),
        bots.classes.courses().len() as u64,
        race.mistakes.to_bits(),
    ];
    words.into_iter().for_each(|word| digest.add(word));
    digest.value()
}
