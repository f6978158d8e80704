//! The track coordinates of a batch, as columns.

use trackspace_core::internal::Digest;

use crate::{Fix, Status, Transition};

trackspace_core::columns! {
    pub struct FixColumns, FixesMut {
        s: f64 = 0.0,
        progress: f64 = 0.0,
        step: f32 = 0.0,
        v: f32 = 0.0,
        offset: f32 = 0.0,
        height: f32 = 0.0,
        left: f32 = 0.0,
        right: f32 = 0.0,
        route: u16 = 0,
        status: Status = Status::Invalid,
        transition: Transition = Transition::Followed,
    }
}

/// One [`Fix`] per row, stored as columns. See there for what each holds.
///
/// Distances along the track are f64. Those across it are f32, which resolves a micrometre on the road.
#[derive(Clone, Debug)]
pub struct Fixes {
    pub(crate) columns: FixColumns,
    length: f64,
    /// That of each row's track, if the rows are on several.
    pub(crate) lengths: Vec<f64>,
}

/// Some columns of [`Fixes`] with their padding, for the kernels of later stages.
#[allow(missing_docs, reason = "see `Fix`")]
pub struct PaddedFixes<'a> {
    pub s: &'a [f64],
    pub progress: &'a [f64],
    pub step: &'a [f32],
    pub v: &'a [f32],
    pub height: &'a [f32],
    pub left: &'a [f32],
    pub right: &'a [f32],
    pub route: &'a [u16],
    pub status: &'a [Status],
    pub transition: &'a [Transition],
}

impl<'a> PaddedFixes<'a> {
    /// Borrows them.
    #[inline]
    pub fn of(fixes: &'a Fixes) -> Self {
        let FixColumns { s, progress, step, v, height, left, right, route, status, transition, .. } =
            &fixes.columns;
        Self {
            s: s.padded(),
            progress: progress.padded(),
            step: step.padded(),
            v: v.padded(),
            height: height.padded(),
            left: left.padded(),
            right: right.padded(),
            route: route.padded(),
            status: status.padded(),
            transition: transition.padded(),
        }
    }
}

macro_rules! column_accessors {
    ($($name:ident: $item:ty),*) => {$(
        #[doc = concat!("The [`Fix::", stringify!($name), "`] of every row.")]
        #[inline]
        pub fn $name(&self) -> &[$item] {
            self.columns.$name.values()
        }
    )*};
}

impl Fixes {
    pub(crate) fn new(length: f64) -> Self {
        Self { columns: FixColumns::default(), length, lengths: Vec::new() }
    }

    column_accessors!(
        s: f64, progress: f64, step: f32, v: f32, offset: f32, height: f32, left: f32, right: f32,
        route: u16, status: Status, transition: Transition
    );

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.s().len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// All the values of one row, or `None` past the last.
    pub fn get(&self, row: usize) -> Option<Fix> {
        (row < self.len()).then(|| self.at(row))
    }

    /// Each row in turn.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Fix> + '_ {
        (0..self.len()).map(|row| self.at(row))
    }

    /// A hash of every bit of every row, in row order.
    pub fn digest(&self) -> u64 {
        let mut digest = Digest::default();
        (0..self.len()).for_each(|row| self.add_to(&mut digest, row));
        digest.value()
    }

    pub(crate) fn at(&self, row: usize) -> Fix {
        let (s, transition) = (self.s()[row], self.transition()[row]);
        let length = self.lengths.get(row).copied().unwrap_or(self.length);
        Fix {
            s,
            u: s / length,
            remaining: length - s,
            progress: self.progress()[row],
            step: f64::from(self.step()[row]),
            v: f64::from(self.v()[row]),
            offset: f64::from(self.offset()[row]),
            height: f64::from(self.height()[row]),
            left: f64::from(self.left()[row]),
            right: f64::from(self.right()[row]),
            route: usize::from(self.route()[row]),
            status: self.status()[row],
            relocated: transition.is_relocation(),
            transition,
        }
    }

    pub(crate) fn add_to(&self, digest: &mut Digest, row: usize) {
        let fix = self.at(row);
        for value in [fix.s, fix.progress, fix.step, fix.v, fix.offset, fix.height, fix.left, fix.right] {
            digest.add(value.to_bits());
        }
        digest.add((fix.route as u64) << 16 | (fix.status as u64) << 8 | fix.transition as u64);
    }
}
