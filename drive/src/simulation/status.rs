//! Where each car stands in the simulation.

/// Seconds for which others pass through a car that has been set down among them.
pub const GHOST_SECONDS: f64 = 3.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Role {
    #[default]
    Vacant,
    Racing,
    /// Its race is over. It touches nothing, and no bot sees it.
    Out,
}

/// For how long other cars pass through a car.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ghost {
    /// A time on the race's clock.
    Until(f64),
    /// Until it is through the loop, climb or jump that it failed. Meanwhile it sees nothing either.
    OnRunUp,
}

#[derive(Clone, Copy, Debug)]
pub struct CarStatus {
    pub role: Role,
    pub ghost: Ghost,
    /// The progress at its farthest respawn, and how many respawns have got it no farther.
    pub farthest: f64,
    pub tries: u32,
}

impl CarStatus {
    pub const VACANT: Self = Self { role: Role::Vacant, ghost: Ghost::Until(0.0), farthest: 0.0, tries: 0 };
    pub const STARTING: Self = Self { role: Role::Racing, ..Self::VACANT };
}
