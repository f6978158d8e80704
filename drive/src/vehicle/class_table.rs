//! Numbers that each class of vehicle has, in a form from which a vector of cars loads its own.

use trackspace_core::internal::{AlignedLine, Lanes};

/// The most numbers in one set.
pub const WORDS: usize = 32;

/// Declares a set of numbers. It is generic over their type, so that it can hold one class's or a vector of cars'.
macro_rules! class_numbers {
    ($(#[$about:meta])* pub struct $set:ident { $($(#[$field_about:meta])* $name:ident,)+ }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug)]
        pub struct $set<F = f32> {
            $($(#[$field_about])* pub $name: F,)+
        }

        impl<F: Copy> $set<F> {
            #[inline(always)]
            pub fn from_words([$($name,)+ ..]: [F; $crate::vehicle::class_table::WORDS]) -> Self {
                Self { $($name,)+ }
            }

            pub fn words(self) -> Vec<F> {
                vec![$(self.$name,)+]
            }
        }
    };
}

pub(crate) use class_numbers;

/// One set of numbers for each class.
#[derive(Clone, Debug)]
pub struct ClassTable(Vec<[AlignedLine; 2]>);

impl ClassTable {
    pub fn new(sets: impl Iterator<Item = Vec<f32>>) -> Self {
        let lines = |words: Vec<f32>| {
            let mut lines = [AlignedLine::default(); 2];
            bytemuck::cast_slice_mut(&mut lines)[..words.len()].copy_from_slice(&words);
            lines
        };
        Self(sets.map(lines).collect())
    }

    #[inline(always)]
    pub fn is_mixed(&self) -> bool {
        self.0.len() > 1
    }

    /// One class's numbers, in every lane.
    #[inline(always)]
    pub fn splat<L: Lanes>(&self, lanes: L, class: u8) -> [L::F32; WORDS] {
        let words: &[f32; WORDS] = bytemuck::cast_ref(&self.0[usize::from(class)]);
        // It is written out, since a loop would keep the compiler from dropping the unused ones.
        macro_rules! each {
            ($($index:literal)+) => { [$(lanes.splat(words[$index])),+] };
        }
        each!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31)
    }

    /// In each lane, the numbers of that lane's class.
    #[inline(always)]
    pub fn load<L: Lanes>(&self, lanes: L, classes: &[u8]) -> [L::F32; WORDS] {
        let classes = &classes[..L::COUNT];
        let low = lanes.transpose(|lane| &self.0[usize::from(classes[lane])][0].0);
        let high = lanes.transpose(|lane| &self.0[usize::from(classes[lane])][1].0);
        macro_rules! both {
            ($($index:literal)+) => { [$(low[$index],)+ $(high[$index],)+] };
        }
        both!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    }
}
