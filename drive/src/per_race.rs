//! What each race has one of.

/// One value for all groups of cars, or one for each where separate races have been merged as groups.
#[derive(Clone, Debug)]
pub struct PerRace<T> {
    values: Vec<T>,
    by_group: bool,
}

impl<T> PerRace<T> {
    pub fn shared(value: T) -> Self {
        Self { values: vec![value], by_group: false }
    }

    /// Until values are [set](Self::set), it has none.
    pub fn empty(by_group: bool) -> Self {
        Self { values: Vec::new(), by_group }
    }

    pub fn set(&mut self, group: u32, value: T)
    where
        T: Default,
    {
        self.values.resize_with(self.values.len().max(self.index(group) + 1), T::default);
        *self.of_mut(group) = value;
    }

    pub fn is_by_group(&self) -> bool {
        self.by_group
    }

    /// Where a group's value is among [`Self::all`].
    #[inline(always)]
    pub fn index(&self, group: u32) -> usize {
        if self.by_group { group as usize } else { 0 }
    }

    #[inline(always)]
    pub fn of(&self, group: u32) -> &T {
        &self.values[self.index(group)]
    }

    #[inline(always)]
    pub fn of_mut(&mut self, group: u32) -> &mut T {
        let index = self.index(group);
        &mut self.values[index]
    }

    pub fn all(&self) -> &[T] {
        &self.values
    }

    pub fn all_mut(&mut self) -> &mut [T] {
        &mut self.values
    }
}
