//! Gives a bot other orders between two ticks.

use trackspace_spatial::Tracker;

use super::given::{BotOrders, Orders};
use crate::bots::data::BotData;
use crate::bots::routing::Routing;
use crate::course::Classes;
use crate::road_users::RoadUsers;

/// They must have been checked. `speed` is the car's.
pub fn give_orders(
    (classes, class_of): (&Classes, &[u8]),
    (tracker, road): (&Tracker, &RoadUsers),
    bots: &mut BotData,
    (row, speed): (usize, f64),
    given: &Orders,
) {
    // A stop that is under way goes on if it is among the new orders too.
    let same_stop = bots.orders.get(row).filter(|before| before.given.stop == given.stop);
    let (is_stopping, stood) = same_stop.map_or((false, 0.0), |before| (before.is_stopping, before.stood));
    bots.put_orders(row, BotOrders { given: given.clone(), is_stopping, stood });
    bots.set_factors(row, tracker.groups()[row], tracker.keys()[row]);
    if let Some(choice) = bots.choices.get_mut(row) {
        let routing = Routing { classes, class_of, tracker, road, races: &bots.races };
        routing.choose_again(row, speed, given, choice, &mut bots.states.route.padded_mut()[row]);
    }
}
