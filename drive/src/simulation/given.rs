//! The controls that a caller gives in place of the bots'.

use trackspace_core::Axes;
use trackspace_spatial::Engine;
use trackspace_spatial::internal::{Dispatch, Items};

use crate::vehicle::{
    Control, Controls, Handlings, Model, PARALLEL_FROM, Vehicles, WheelControl, WheelControls,
};

#[derive(Clone, Copy, Debug)]
pub enum Given {
    Pedals(Control),
    /// For the single-track model only.
    Wheels(WheelControl),
}

/// Writes over what the bots have set. `given` has one for each row, or is empty.
pub fn apply_given_controls(
    engine: &Engine,
    given: &mut [Option<Given>],
    (handlings, vehicles): (&Handlings, &Vehicles),
    (controls, wheels): (&mut Controls, &mut WheelControls),
) {
    if given.is_empty() {
        return;
    }
    let wheels = (handlings.model == Model::SingleTrack).then(|| wheels.view());
    let columns = (controls.view(), (wheels, Items(given)));
    engine.for_pieces(columns, PARALLEL_FROM, |first, (mut controls, (mut wheels, Items(given)))| {
        for (index, given) in given.iter().enumerate().filter_map(|(index, given)| Some((index, (*given)?))) {
            controls
                .set(index, if let Given::Pedals(control) = given { control } else { Control::default() });
            let Some(wheels) = &mut wheels else { continue };
            wheels.set(
                index,
                match given {
                    Given::Wheels(control) => control,
                    Given::Pedals(control) => {
                        let speed = vehicles.get(first + index, Axes::ZUp).velocity.mag() as f32;
                        WheelControl::of(control, handlings, vehicles.class.values()[first + index], speed)
                    }
                },
            );
        }
    });
}
