//! The public methods that all kinds of batch have alike.

/// Declares them inside the `impl` of a type that is `Default` and has a field `shards: Shards<$alone>`.
#[doc(hidden)]
#[macro_export]
macro_rules! batch_methods {
    ($alone:ident) => {
        /// A batch with no races, and the default engine.
        pub fn new() -> Self {
            Self::default()
        }

        /// Chooses the SIMD level and the threads of all races.
        #[must_use]
        pub fn with_engine(mut self, engine: $crate::Engine) -> Self {
            self.shards.set_engine(engine);
            self
        }

        /// Takes over a race as it stands, and gives its number: the lowest that is not in use. Its rows get the lowest vacant
        /// rows of the batch, or else new last ones. Small races are fastest if they use clones of one `Track`.
        pub fn open(&mut self, race: $alone) -> usize {
            self.shards.open(race)
        }

        /// Gives a race back. Its rows stay, vacant, until another race needs them.
        ///
        /// # Errors
        /// If it is not open.
        pub fn close(&mut self, race: usize) -> Result<$alone, $crate::CallError> {
            self.shards.close(race)
        }

        /// Leaves a race out of the ticks. Its clock stops, and its rows keep their results.
        ///
        /// # Errors
        /// If it is not open.
        pub fn pause(&mut self, race: usize) -> Result<(), $crate::CallError> {
            self.shards.set_paused(race, true)
        }

        /// Lets a paused race go on.
        ///
        /// # Errors
        /// If it is not open.
        pub fn resume(&mut self, race: usize) -> Result<(), $crate::CallError> {
            self.shards.set_paused(race, false)
        }

        /// A copy of one race, with its own rows from 0. It has the same bits as if it had never been in a batch.
        ///
        /// # Errors
        /// If it is not open.
        pub fn copy(&self, race: usize) -> Result<$alone, $crate::CallError> {
            self.shards.copy(race)
        }

        /// Lends one race to a function that may do anything with it: add or remove cars, run some ticks, or replace it with an
        /// earlier copy. The others stand still, and the cost depends on this race alone. The function sees the race's own rows,
        /// from 0. If it adds rows, the batch gains rows too.
        ///
        /// # Errors
        /// If it is not open.
        pub fn edit<T>(
            &mut self,
            race: usize,
            change: impl FnOnce(&mut $alone) -> T,
        ) -> Result<T, $crate::CallError> {
            self.shards.edit(race, change)
        }

        /// The cars of all races: their rows, their fixes, and the road around them.
        pub fn cars(&self) -> $crate::BatchCars<'_> {
            self.shards.cars()
        }
    };
}
