//! The input stage: positions and directions in any common layout, brought into lanes.

use sealed::{Data, Layout};
use trackspace_core::Axes;
use trackspace_core::internal::{AxesConversion, Lanes, Line, MAX_LANES, V3, prefetch, prefetch_rows};

use crate::batch::{check_length, check_range};
use crate::{CallError, Pose};

/// `f32` or `f64`.
pub trait Real: Copy + Into<f64> + sealed::Sealed {}

impl Real for f32 {}
impl Real for f64 {}

mod sealed {
    /// Where the components of each vector lie.
    #[derive(Clone, Copy, Debug)]
    pub enum Layout<'a, T> {
        Triples(&'a [[T; 3]]),
        /// Component `k` of vector `i` is `starts[k][i * stride]`. Pairs have no third.
        Strided {
            starts: [&'a [T]; 3],
            stride: usize,
        },
    }

    #[derive(Clone, Copy, Debug)]
    pub enum Data<'a> {
        Single(Layout<'a, f32>),
        Double(Layout<'a, f64>),
    }

    pub trait Sealed: Sized {
        fn data(layout: Layout<'_, Self>) -> Data<'_>;
    }

    impl Sealed for f32 {
        fn data(layout: Layout<'_, Self>) -> Data<'_> {
            Data::Single(layout)
        }
    }

    impl Sealed for f64 {
        fn data(layout: Layout<'_, Self>) -> Data<'_> {
            Data::Double(layout)
        }
    }
}

/// Borrowed positions or directions, one per row, in the track's axes.
///
/// Slices, arrays and `Vec`s of `[f64; 3]`, `[f32; 3]`, `[f64; 2]` and `[f32; 2]` convert by themselves.
/// Pairs hold the two horizontal components (x and z when y is up); such a position is taken to be on the
/// road's surface.
#[derive(Clone, Copy, Debug)]
pub struct Vectors<'a> {
    data: Data<'a>,
    len: usize,
    flat: bool,
    /// The frame into which they are brought as they are read.
    frame: Option<&'a Pose>,
}

impl<'a> Vectors<'a> {
    /// One slice per component.
    ///
    /// # Errors
    /// If their lengths differ.
    pub fn columns<T: Real>(x: &'a [T], y: &'a [T], z: &'a [T]) -> Result<Self, CallError> {
        check_length("y components", x.len(), y.len())?;
        check_length("z components", x.len(), z.len())?;
        Ok(Self {
            data: T::data(Layout::Strided { starts: [x, y, z], stride: 1 }),
            len: x.len(),
            flat: false,
            frame: None,
        })
    }

    /// One slice for each of the two horizontal components.
    ///
    /// # Errors
    /// If their lengths differ.
    pub fn plan_columns<T: Real>(first: &'a [T], second: &'a [T]) -> Result<Self, CallError> {
        Ok(Self { flat: true, ..Self::columns(first, second, second)? })
    }

    /// Vectors of 2 or 3 adjacent numbers that begin every `stride` numbers, as in an array of structures.
    /// The last needs no padding after it.
    ///
    /// # Errors
    /// If there are not 2 or 3 dimensions, or the stride is smaller than that.
    pub fn strided<T: Real>(numbers: &'a [T], dimensions: usize, stride: usize) -> Result<Self, CallError> {
        check_range("the number of dimensions", "2 or 3", dimensions as f64, matches!(dimensions, 2 | 3))?;
        check_range("the stride", "at least the number of dimensions", stride as f64, stride >= dimensions)?;
        Ok(Self::interleaved(numbers, dimensions, stride))
    }

    pub(crate) fn interleaved<T: Real>(numbers: &'a [T], dimensions: usize, stride: usize) -> Self {
        let len = numbers.len().checked_sub(dimensions).map_or(0, |rest| rest / stride + 1);
        let layout = if (dimensions, stride) == (3, 3) {
            Layout::Triples(numbers.as_chunks().0)
        } else {
            Layout::Strided {
                starts: [0, 1, dimensions - 1].map(|skip| numbers.get(skip..).unwrap_or(&[])),
                stride,
            }
        };
        Self { data: T::data(layout), len, flat: dimensions == 2, frame: None }
    }

    /// World positions as seen from a pose, for a track that is mounted on it. They are transformed as they
    /// are read, with no copy. Directions and velocities need the pose's own transforms instead.
    ///
    /// # Errors
    /// If they have only two components.
    pub fn local_to(self, pose: &'a Pose) -> Result<Self, CallError> {
        self.check_solid().map(|()| Self { frame: Some(pose), ..self })
    }

    pub(crate) fn check_solid(&self) -> Result<(), CallError> {
        check_range("the number of components", "3", 2.0, !self.flat)
    }

    /// The numbers themselves, if they need no conversion.
    pub(crate) fn as_triples(&self) -> Option<&'a [[f64; 3]]> {
        match (self.data, self.frame) {
            (Data::Double(Layout::Triples(triples)), None) => Some(triples),
            _ => None,
        }
    }

    pub(crate) fn frame(&self) -> Option<&'a Pose> {
        self.frame
    }

    #[inline(always)]
    pub(crate) fn in_world(self) -> Self {
        Self { frame: None, ..self }
    }

    /// The number of vectors.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Whether they have only the horizontal components.
    pub fn is_flat(&self) -> bool {
        self.flat
    }

    /// Asks for the group of vectors that begins at a row, if one does, in the layouts that take the most cache lines.
    #[inline(always)]
    pub(crate) fn prefetch(&self, first: usize) {
        match self.data {
            _ if !first.is_multiple_of(MAX_LANES) => {}
            Data::Double(Layout::Triples(all)) => {
                (0..6).for_each(|line| prefetch(all.as_flattened(), 3 * first + 8 * line))
            }
            Data::Single(Layout::Triples(all)) => {
                (0..3).for_each(|line| prefetch(all.as_flattened(), 3 * first + 16 * line))
            }
            _ => {}
        }
    }

    /// For the last rows, and layouts that no vector load suits.
    #[inline(never)]
    fn stage(&self, first: usize, most: usize, staged: &mut [[f64; MAX_LANES]; 3]) {
        let first = first.min(self.len);
        match self.data {
            Data::Double(layout) => layout.stage(first, most.min(self.len - first), staged),
            Data::Single(layout) => layout.stage(first, most.min(self.len - first), staged),
        }
    }

    #[inline(always)]
    fn oriented<L: Lanes>(&self, lanes: L, V3 { x, y, z }: V3<L::F64>, axes: Axes) -> V3<L::F64> {
        let V3 { x, y, z } = match self.frame {
            Some(pose) => pose.local(lanes, V3::new(x, y, z)),
            None => V3::new(x, y, z),
        };
        let (north, up) = match (self.flat, axes.is_y_up()) {
            (true, _) => (y, lanes.splat_f64(0.0)),
            (false, true) => (z, y),
            (false, false) => (y, z),
        };
        V3::new(x, north * axes.north_sign(), up)
    }
}

/// How kernels read vectors.
pub trait LoadVectors {
    /// One vector, in the internal axes.
    fn get(&self, row: usize, axes: Axes) -> ultraviolet::DVec3;

    /// The vectors from a row on, in the internal axes. Lanes past the end hold zeros.
    fn load<L: Lanes>(&self, lanes: L, first: usize, axes: Axes) -> V3<L::F64>;

    /// As [`Self::load`], for directions and velocities.
    fn load_f32<L: Lanes>(&self, lanes: L, first: usize, axes: Axes) -> V3<L::F32>;
}

impl LoadVectors for Vectors<'_> {
    #[inline(always)]
    fn get(&self, row: usize, axes: Axes) -> ultraviolet::DVec3 {
        let [x, y, z] = match self.data {
            Data::Single(layout) => layout.get(row).map(f64::from),
            Data::Double(layout) => layout.get(row),
        };
        axes.to_internal(match (self.flat, axes.is_y_up()) {
            (false, _) => self.frame.map_or([x, y, z], |pose| pose.point_to_local([x, y, z])),
            (true, false) => [x, y, 0.0],
            (true, true) => [x, 0.0, y],
        })
    }

    #[inline(always)]
    fn load<L: Lanes>(&self, lanes: L, first: usize, axes: Axes) -> V3<L::F64> {
        let is_whole = first + L::COUNT <= self.len;
        let vectors = match &self.data {
            Data::Double(Layout::Triples(triples)) if is_whole => lanes.load_triples(&triples[first..]),
            Data::Double(Layout::Strided { starts: [x, y, z], stride: 1 }) if is_whole => {
                V3::new(lanes.load_f64(&x[first..]), lanes.load_f64(&y[first..]), lanes.load_f64(&z[first..]))
            }
            _ => {
                let mut staged = [[0.0; MAX_LANES]; 3];
                match self.data {
                    Data::Single(layout) if is_whole => layout.stage(first, L::COUNT, &mut staged),
                    _ => self.stage(first, L::COUNT, &mut staged),
                }
                V3::new(lanes.load_f64(&staged[0]), lanes.load_f64(&staged[1]), lanes.load_f64(&staged[2]))
            }
        };
        self.oriented(lanes, vectors, axes)
    }

    #[inline(always)]
    fn load_f32<L: Lanes>(&self, lanes: L, first: usize, axes: Axes) -> V3<L::F32> {
        // Each lane reads a whole line from its own triple on.
        if let (Data::Single(Layout::Triples(triples)), None) = (self.data, self.frame)
            && let Some(numbers) =
                triples.as_flattened().get(3 * first..3 * (first + L::COUNT) + Line::default().len())
        {
            let [x, y, z, ..] =
                lanes.transpose(|lane| numbers[3 * lane..].first_chunk().expect("there is a line to spare"));
            let (north, up) = if axes.is_y_up() { (z, y) } else { (y, z) };
            return V3::new(x, north * axes.north_sign() as f32, up);
        }
        lanes.to_single3(self.load(lanes, first, axes))
    }
}

/// One borrowed number per row, of either precision.
#[derive(Clone, Copy, Debug)]
pub struct Numbers<'a>(Vectors<'a>);

impl<'a> Numbers<'a> {
    pub fn new<T: Real>(numbers: &'a [T]) -> Self {
        Self(Vectors {
            data: T::data(Layout::Strided { starts: [numbers; 3], stride: 1 }),
            len: numbers.len(),
            flat: false,
            frame: None,
        })
    }

    pub fn len(&self) -> usize {
        self.0.len
    }

    #[inline(always)]
    pub fn prefetch(&self, first: usize) {
        match self.0.data {
            Data::Single(Layout::Strided { starts: [numbers, ..], .. }) => prefetch_rows(numbers, first),
            Data::Double(Layout::Strided { starts: [numbers, ..], .. }) => prefetch_rows(numbers, first),
            _ => {}
        }
    }

    #[inline(always)]
    pub fn load<L: Lanes>(&self, lanes: L, first: usize) -> L::F32 {
        let is_whole = first + L::COUNT <= self.len();
        match self.0.data {
            Data::Single(Layout::Strided { starts: [numbers, ..], .. }) if is_whole => {
                lanes.load(&numbers[first..])
            }
            Data::Double(Layout::Strided { starts: [numbers, ..], .. }) if is_whole => {
                lanes.to_single(lanes.load_f64(&numbers[first..]))
            }
            _ => {
                let mut staged = [[0.0; MAX_LANES]; 3];
                self.0.stage(first, L::COUNT, &mut staged);
                lanes.to_single(lanes.load_f64(&staged[0]))
            }
        }
    }
}

impl<T: Real> Layout<'_, T> {
    #[inline(always)]
    fn get(self, row: usize) -> [T; 3] {
        match self {
            Self::Triples(triples) => triples[row],
            Self::Strided { starts, stride } => starts.map(|start| start[row * stride]),
        }
    }

    /// With a constant count, these loops compile to vector loads and shuffles.
    #[inline(always)]
    fn stage(self, first: usize, count: usize, [xs, ys, zs]: &mut [[f64; MAX_LANES]; 3]) {
        match self {
            Self::Triples(triples) => {
                for (lane, &[x, y, z]) in triples[first..][..count].iter().enumerate() {
                    (xs[lane], ys[lane], zs[lane]) = (x.into(), y.into(), z.into());
                }
            }
            Self::Strided { starts, stride: 1 } => {
                for (staged, start) in [xs, ys, zs].into_iter().zip(starts) {
                    for (slot, &value) in staged.iter_mut().zip(&start[first..][..count]) {
                        *slot = value.into();
                    }
                }
            }
            Self::Strided { .. } => {
                for lane in 0..count {
                    let [x, y, z] = self.get(first + lane);
                    (xs[lane], ys[lane], zs[lane]) = (x.into(), y.into(), z.into());
                }
            }
        }
    }
}

macro_rules! from_arrays {
    ($($dimensions:literal),*) => {$(
        impl<'a, T: Real> From<&'a [[T; $dimensions]]> for Vectors<'a> {
            fn from(vectors: &'a [[T; $dimensions]]) -> Self {
                Self::interleaved(vectors.as_flattened(), $dimensions, $dimensions)
            }
        }

        impl<'a, T: Real> From<&'a Vec<[T; $dimensions]>> for Vectors<'a> {
            fn from(vectors: &'a Vec<[T; $dimensions]>) -> Self {
                vectors.as_slice().into()
            }
        }

        impl<'a, T: Real, const ROWS: usize> From<&'a [[T; $dimensions]; ROWS]> for Vectors<'a> {
            fn from(vectors: &'a [[T; $dimensions]; ROWS]) -> Self {
                vectors.as_slice().into()
            }
        }
    )*};
}
from_arrays!(2, 3);
