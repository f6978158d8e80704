//! Storage for one quantity of every car, and sets of such columns that can be split between threads.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::{MAX_LANES, prefetch};

const LINE: usize = 64;
const PAGE: usize = 4096;

/// Where in a page the next large column begins, in bytes. Columns that a kernel streams together would compete for
/// the same few cache sets if they all began at the same place. An odd step visits every line of a page in turn.
fn next_place_in_page() -> usize {
    static PLACE: AtomicUsize = AtomicUsize::new(0);
    PLACE.fetch_add(5 * LINE, Ordering::Relaxed)
}

/// Values that start on a cache line and are padded to whole groups of lanes, so that kernels need no
/// separate code for the last few rows.
#[derive(Debug)]
pub struct Column<T> {
    storage: Vec<T>,
    start: usize,
    rows: usize,
    blank: T,
}

impl<T: Copy> Column<T> {
    /// An empty column, whose new rows and padding hold `blank`.
    pub fn new(blank: T) -> Self {
        Self { storage: Vec::new(), start: 0, rows: 0, blank }
    }

    /// Makes room for this many rows in all, and no more.
    pub fn reserve(&mut self, rows: usize) {
        let padded = rows.next_multiple_of(MAX_LANES);
        if self.start + padded <= self.storage.len() {
            return;
        }
        let (period, place) =
            if padded * size_of::<T>() >= 4 * PAGE { (PAGE, next_place_in_page()) } else { (LINE, 0) };
        let mut storage = vec![self.blank; padded + period / size_of::<T>()];
        let skip = place.wrapping_sub(storage.as_ptr().addr()) % period;
        let start = skip / size_of::<T>();
        storage[start..][..self.rows].copy_from_slice(self.values());
        (self.storage, self.start) = (storage, start);
    }

    /// Sets the number of rows. Growing row by row takes constant time on average.
    pub fn resize(&mut self, rows: usize) {
        if rows < self.rows {
            self.storage[self.start..][rows..self.rows].fill(self.blank);
        } else if self.start + rows.next_multiple_of(MAX_LANES) > self.storage.len() {
            self.reserve(rows.max(self.rows + self.rows / 4));
        }
        self.rows = rows;
    }

    /// One value per row.
    #[inline]
    pub fn values(&self) -> &[T] {
        &self.storage[self.start..][..self.rows]
    }

    /// The rows and their padding.
    #[inline]
    pub fn padded(&self) -> &[T] {
        &self.storage[self.start..][..self.rows.next_multiple_of(MAX_LANES)]
    }

    /// The rows and their padding.
    #[inline]
    pub fn padded_mut(&mut self) -> &mut [T] {
        &mut self.storage[self.start..][..self.rows.next_multiple_of(MAX_LANES)]
    }
}

impl<T: Copy> Clone for Column<T> {
    fn clone(&self) -> Self {
        let mut copy = Self { storage: Vec::new(), start: 0, rows: 0, ..*self };
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        self.resize(source.rows);
        self.padded_mut().copy_from_slice(source.padded());
    }
}

/// Asks for the group of lanes that begins at a row, if one does.
#[inline(always)]
pub fn prefetch_rows<T>(column: &[T], row: usize) {
    if row.is_multiple_of(MAX_LANES) {
        (0..MAX_LANES).step_by((LINE / size_of::<T>()).max(1)).for_each(|lane| prefetch(column, row + lane));
    }
}

/// Borrowed columns of equal length.
pub trait Split: Send + Sized {
    /// The length, padding included.
    fn rows(&self) -> usize;
    /// The rows before `middle`, and the rest.
    fn split_at(self, middle: usize) -> (Self, Self);
}

/// Results with the same number of items for each row, and no padding.
pub struct PerRow<'a, T> {
    /// All items of the first row, then those of the second, and so on.
    pub items: &'a mut [T],
    /// At least 1.
    pub each: usize,
}

impl<T: Send> Split for PerRow<'_, T> {
    fn rows(&self) -> usize {
        self.items.len() / self.each
    }

    fn split_at(self, middle: usize) -> (Self, Self) {
        let (low, high) = self.items.split_at_mut(middle * self.each);
        (Self { items: low, each: self.each }, Self { items: high, each: self.each })
    }
}

/// Columns that not every caller has. They must not come first in a pair.
impl<A: Split> Split for Option<A> {
    fn rows(&self) -> usize {
        self.as_ref().map_or(0, A::rows)
    }

    fn split_at(self, middle: usize) -> (Self, Self) {
        self.map(|columns| columns.split_at(middle)).unzip()
    }
}

impl<A: Split, B: Split> Split for (A, B) {
    fn rows(&self) -> usize {
        self.0.rows()
    }

    fn split_at(self, middle: usize) -> (Self, Self) {
        let (a, b) = (self.0.split_at(middle), self.1.split_at(middle));
        ((a.0, b.0), (a.1, b.1))
    }
}

/// A set of columns, for code that works with any.
pub trait ColumnSet: Clone + Default + Send + Sync + 'static {
    /// The columns, borrowed for several threads to write.
    type Shared<'a>: Sync
    where
        Self: 'a;

    /// Sets the number of rows, and borrows them.
    fn share(&mut self, rows: usize) -> Self::Shared<'_>;

    /// Gives a row the values of a new one.
    fn blank(&mut self, row: usize);
}

/// No columns.
impl ColumnSet for () {
    type Shared<'a> = ();

    fn share(&mut self, _: usize) {}

    fn blank(&mut self, _: usize) {}
}

/// Declares a set of columns, each with its type and blank value, and a mutable view of the set.
#[doc(hidden)]
#[macro_export]
macro_rules! columns {
    (
        $visibility:vis struct $set:ident, $view:ident {
            $($(#[$about:meta])* $name:ident: $item:ty = $blank:expr,)+
        }
    ) => {
        #[derive(Debug)]
        $visibility struct $set {
            $($(#[$about])* pub $name: $crate::internal::Column<$item>,)+
        }

        /// The columns of a set, with their padding.
        #[allow(missing_docs, reason = "see the set")]
        $visibility struct $view<'a> {
            $(pub $name: &'a mut [$item],)+
        }

        impl Default for $set {
            fn default() -> Self {
                Self { $($name: $crate::internal::Column::new($blank),)+ }
            }
        }

        impl Clone for $set {
            fn clone(&self) -> Self {
                Self { $($name: self.$name.clone(),)+ }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$name.clone_from(&source.$name);)+
            }
        }

        #[allow(dead_code, reason = "not every set needs every method")]
        impl $set {
            pub fn reserve(&mut self, rows: usize) {
                $(self.$name.reserve(rows);)+
            }

            pub fn resize(&mut self, rows: usize) {
                $(self.$name.resize(rows);)+
            }

            #[inline]
            pub fn view(&mut self) -> $view<'_> {
                $view { $($name: self.$name.padded_mut(),)+ }
            }
        }

        #[allow(dead_code, missing_docs, reason = "not every set needs every method")]
        impl $view<'_> {
            /// Asks for a group of rows in every column. So many streams outrun the processor's own guesses.
            #[inline(always)]
            pub fn prefetch(&self, row: usize) {
                $($crate::internal::prefetch_rows(self.$name, row);)+
            }

            #[inline]
            pub fn reborrow(&mut self) -> $view<'_> {
                $view { $($name: self.$name,)+ }
            }

            pub fn blank(&mut self, row: usize) {
                $(self.$name[row] = $blank;)+
            }

            pub fn copy_row(&mut self, row: usize, source: &$set, source_row: usize) {
                $(self.$name[row] = source.$name.values()[source_row];)+
            }
        }

        // The block hides the struct's name, which every set would else need one of.
        const _: () = {
            #[allow(dead_code, missing_docs, reason = "few sets are shared")]
            pub struct Shared<'a> {
                $(pub $name: $crate::internal::SharedColumn<'a, $item>,)+
            }

            impl $crate::internal::ColumnSet for $set {
                type Shared<'a> = Shared<'a>;

                fn share(&mut self, rows: usize) -> Shared<'_> {
                    self.resize(rows);
                    Shared { $($name: $crate::internal::SharedColumn::new(self.$name.padded_mut()),)+ }
                }

                fn blank(&mut self, row: usize) {
                    self.view().blank(row);
                }
            }
        };

        impl $crate::internal::Split for $view<'_> {
            fn rows(&self) -> usize {
                [$(self.$name.len()),+][0]
            }

            fn split_at(self, middle: usize) -> (Self, Self) {
                $(let $name = self.$name.split_at_mut(middle);)+
                (Self { $($name: $name.0,)+ }, Self { $($name: $name.1,)+ })
            }
        }
    };
}
