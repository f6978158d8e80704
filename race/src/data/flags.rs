//! The chequered flags that have fallen, one for each group at most.

#[derive(Clone, Copy, Debug)]
pub struct Flag {
    pub group: u32,
    /// When the winner finished.
    pub time: f64,
    /// The cars that the group has. Once all have left, the next to join begin a new race.
    pub cars: usize,
}

/// In order of group.
#[derive(Clone, Debug, Default)]
pub struct Flags(pub Vec<Flag>);

impl Flags {
    fn find(&self, group: u32) -> Result<usize, usize> {
        self.0.binary_search_by_key(&group, |flag| flag.group)
    }

    pub fn time(&self, group: u32) -> Option<f64> {
        self.find(group).ok().map(|index| self.0[index].time)
    }

    /// The group's cars must then be counted in, with [`Self::add_car`].
    pub fn set(&mut self, group: u32, time: f64) {
        let flag = Flag { group, time, cars: 0 };
        match self.find(group) {
            Ok(index) => self.0[index] = flag,
            Err(index) => self.0.insert(index, flag),
        }
    }

    pub fn add_car(&mut self, group: u32) {
        if let Ok(index) = self.find(group) {
            self.0[index].cars += 1;
        }
    }

    pub fn remove_car(&mut self, group: u32) {
        if let Ok(index) = self.find(group) {
            self.0[index].cars -= 1;
            if self.0[index].cars == 0 {
                self.0.remove(index);
            }
        }
    }
}
