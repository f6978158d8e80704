//! Positions that have no history.

use std::mem::MaybeUninit;

use trackspace::{Engine, HeightBand, Hint, Locator, Track};

use crate::spatial::fixes::{TrackspaceColumns, TrackspaceFix, write_columns, write_fixes};
use crate::spatial::tracker::{TrackspaceHint, hint_of};
use crate::support::engine::engine_of;
use crate::support::memory::{create, input, list, required};
use crate::support::options::{defaults, or_defaults, sized};
use crate::support::outcome::{Failure, TrackspaceResult, guard};
use crate::support::vectors::{self, TrackspaceVectors};

/// Begin with `trackspace_locator_options()`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TrackspaceLocatorOptions<'a> {
    pub size: usize,
    /// The heights between which a position is on the road.
    pub lowest_height: f64,
    pub greatest_height: f64,
    pub engine: Option<&'a Engine>,
}

sized!(TrackspaceLocatorOptions<'_>);

impl Default for TrackspaceLocatorOptions<'_> {
    fn default() -> Self {
        let band = HeightBand::default();
        Self {
            size: size_of::<Self>(),
            lowest_height: band.low(),
            greatest_height: band.high(),
            engine: None,
        }
    }
}

/// Writes the defaults. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_locator_options(
    options: Option<&mut MaybeUninit<TrackspaceLocatorOptions>>,
    size: usize,
) -> TrackspaceResult {
    defaults(options, size)
}

/// The options may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_locator_new(
    track: Option<&Track>,
    options: Option<&TrackspaceLocatorOptions>,
    locator: Option<&mut MaybeUninit<Option<Box<Locator>>>>,
) -> TrackspaceResult {
    guard(|| {
        create(locator, "locator", || {
            let options = or_defaults(options)?;
            let band = HeightBand::new(options.lowest_height, options.greatest_height)?;
            Ok(Locator::new(required(track, "track")?).with_band(band).with_engine(engine_of(options.engine)))
        })
    })
}

/// Frees a locator.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_locator_free(locator: Option<Box<Locator>>) {
    drop(locator);
}

/// Resolves independent positions, with one hint for each unless `hints` is NULL. It writes the fixes as structures, as
/// columns, or both; the other is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_locator_locate(
    locator: Option<&mut Locator>,
    positions: Option<&TrackspaceVectors>,
    hints: *const TrackspaceHint,
    fixes: *mut TrackspaceFix,
    columns: Option<&TrackspaceColumns>,
    capacity: usize,
) -> TrackspaceResult {
    guard(|| {
        let locator = required(locator, "locator")?;
        // SAFETY: the caller describes its memory truly.
        unsafe {
            let positions = vectors::read(positions, "positions")?;
            let found = if hints.is_null() {
                locator.locate(positions)
            } else {
                let hints: Vec<Hint> =
                    input(hints, positions.len(), "hints")?.iter().map(|hint| hint_of(Some(hint))).collect();
                locator.locate_with_hints(positions, &hints)?
            };
            columns.map_or(Ok(()), |columns| write_columns(found, columns, capacity))?;
            if fixes.is_null() && columns.is_some() { Ok(()) } else { write_fixes(found, fixes, capacity) }
        }
    })
}

/// Every stretch on which a position is on the road. With 2 dimensions, every stretch above or below that place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_locator_stretches(
    locator: Option<&Locator>,
    position: *const f64,
    dimensions: usize,
    fixes: *mut TrackspaceFix,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| {
        let locator = required(locator, "locator")?;
        // SAFETY: the caller describes its memory truly.
        unsafe {
            let found = match *input(position, dimensions, "position")? {
                [first, second] => locator.stretches_in_plan([first, second]),
                [x, y, z] => locator.stretches([x, y, z]),
                _ => {
                    return Err(Failure::argument(format!(
                        "position must have 2 or 3 dimensions, not {dimensions}"
                    )));
                }
            };
            list(found.iter().map(|&fix| fix.into()), found.len(), (fixes, capacity, count), "fixes")
        }
    })
}
