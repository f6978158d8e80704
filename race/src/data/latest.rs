//! What each car's latest position gave. It changes on every tick, so it is kept in columns.

/// Declares the columns, and a struct of the same fields for one car.
macro_rules! latest {
    ($($(#[$about:meta])* $name:ident: $item:ty = $blank:expr,)+) => {
        trackspace_core::columns! {
            pub struct LatestColumns, LatestMut { $($name: $item = $blank,)+ }
        }

        #[derive(Clone, Copy, Debug)]
        pub struct Latest {
            $($(#[$about])* pub $name: $item,)+
        }

        impl Default for Latest {
            fn default() -> Self {
                Self { $($name: $blank,)+ }
            }
        }

        impl LatestColumns {
            pub fn get(&self, row: usize) -> Latest {
                Latest { $($name: self.$name.values()[row],)+ }
            }
        }

        impl LatestMut<'_> {
            pub fn get(&self, row: usize) -> Latest {
                Latest { $($name: self.$name[row],)+ }
            }

            pub fn set(&mut self, row: usize, latest: Latest) {
                $(self.$name[row] = latest.$name;)+
            }
        }
    };
}

latest! {
    /// The progress that the car has earned.
    distance: f64 = 0.0,
    /// The tracker's progress less that.
    unearned: f64 = 0.0,
    /// Short of this progress the car may take the wide path.
    wide_until: f64 = f64::NEG_INFINITY,
    /// Of the last update.
    time: f64 = f64::NEG_INFINITY,
    /// The last position, in the internal axes.
    x: f64 = 0.0,
    y: f64 = 0.0,
    z: f64 = 0.0,
    v: f32 = 0.0,
    /// Metres to the nearer track limit at the side; negative beyond it.
    to_edge: f32 = 0.0,
    height: f32 = 0.0,
    /// The road's metres less those driven, since the car last began to move toward an edge.
    gain: f32 = 0.0,
    /// Metres of road per second, in the last step.
    speed: f32 = 0.0,
    /// Metres of road per unit of `s` on its route.
    metres_per_s: f32 = 1.0,
    /// Metres by which its centre may be past an edge.
    allowance: f32 = 0.0,
    route: u16 = 0,
}

impl Latest {
    pub fn position(&self) -> ultraviolet::DVec3 {
        ultraviolet::DVec3::new(self.x, self.y, self.z)
    }

    /// Progress per second.
    pub fn rate(&self) -> f64 {
        f64::from(self.speed / self.metres_per_s)
    }
}
