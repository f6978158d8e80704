//! A map's cells, each free or blocked, and the nearest blocked cell to each.

use ultraviolet::DVec2;

/// The picture with a frame of blocked cells round it, so that every free cell has all its neighbours.
/// A cell is its index, row by row from the bottom.
#[derive(Clone)]
pub struct Grid {
    pub width: usize,
    pub blocked: Vec<bool>,
}

impl Grid {
    /// `free` runs row by row from the top.
    pub fn new([columns, rows]: [usize; 2], mut free: impl Iterator<Item = bool>) -> Self {
        let width = columns + 2;
        let mut blocked = vec![true; width * (rows + 2)];
        for row in blocked.chunks_exact_mut(width).skip(1).take(rows).rev() {
            row[1..=columns].iter_mut().zip(&mut free).for_each(|(blocked, free)| *blocked = !free);
        }
        Self { width, blocked }
    }

    fn height(&self) -> usize {
        self.blocked.len() / self.width
    }

    /// The middle of a cell, where the picture's lower left cell has 0, 0.
    pub fn place(&self, cell: usize) -> DVec2 {
        DVec2::new((cell % self.width) as f64 - 1.0, (cell / self.width) as f64 - 1.0)
    }

    /// `None` outside the picture.
    pub fn cell_at(&self, place: DVec2) -> Option<usize> {
        let inside = |at: f64, count: usize| {
            Some((at + 1.5).floor()).filter(|&at| at >= 1.0 && at < (count - 1) as f64)
        };
        Some(inside(place.y, self.height())? as usize * self.width + inside(place.x, self.width)? as usize)
    }

    pub fn is_frame(&self, cell: usize) -> bool {
        self.cell_at(self.place(cell)).is_none()
    }

    /// The steps to the cells east, north, west and south, for a wrapping addition.
    pub fn steps(&self) -> [usize; 4] {
        [1, self.width, usize::MAX, self.width.wrapping_neg()]
    }

    /// The eight cells round one that is not in the frame.
    pub fn around(&self, cell: usize) -> impl Iterator<Item = usize> + use<> {
        let (below, above) = (cell - self.width, cell + self.width);
        [cell - 1, cell + 1, below - 1, below, below + 1, above - 1, above, above + 1].into_iter()
    }

    /// Each group of blocked cells that is at most `largest` cells across and clear of the frame, with its size.
    /// Cells belong together if they are at most `reach` apart.
    pub fn specks(&self, largest: usize, reach: usize) -> Vec<(usize, Vec<usize>)> {
        let (mut unseen, mut specks) = (self.blocked.clone(), Vec::new());
        let near = |at: usize, count: usize| at.saturating_sub(reach)..(at + reach + 1).min(count);
        for first in 0..unseen.len() {
            if !std::mem::take(&mut unseen[first]) {
                continue;
            }
            let (mut cells, mut waiting) = (Vec::new(), vec![first]);
            let (mut low, mut high) = (self.place(first), self.place(first));
            while let Some(cell) = waiting.pop() {
                (low, high) =
                    (low.min_by_component(self.place(cell)), high.max_by_component(self.place(cell)));
                cells.extend((cells.len() < largest * largest).then_some(cell));
                let columns = near(cell % self.width, self.width);
                for row in near(cell / self.width, self.height()) {
                    let others = row * self.width + columns.start..row * self.width + columns.end;
                    waiting.extend(others.filter(|&other| std::mem::take(&mut unseen[other])));
                }
            }
            // The frame is one group, which starts at the first cell.
            let size = (high - low).component_max() as usize + 1;
            specks.extend((first > 0 && size <= largest).then_some((size, cells)));
        }
        specks
    }
}

/// A grid with the nearest blocked cell to each of its cells.
pub struct Clearances {
    pub grid: Grid,
    nearest: Vec<u32>,
}

impl Clearances {
    /// The exact distance transform of Felzenszwalb and Huttenlocher (2012): first along each column, and then
    /// as the lower envelope of parabolas along each row.
    pub fn new(grid: Grid) -> Self {
        let (width, cells) = (grid.width, grid.blocked.len());
        let mut rises = vec![0_i32; cells];
        for cell in (width..cells).filter(|&cell| !grid.blocked[cell]) {
            rises[cell] = rises[cell - width] - 1;
        }
        for cell in (0..cells - width).rev() {
            let above = rises[cell + width] + 1;
            if above > 0 && above < -rises[cell] {
                rises[cell] = above;
            }
        }
        let mut nearest = Vec::with_capacity(cells);
        // Each parabola's column, and the place from which it is the lowest.
        let mut envelope: Vec<(usize, f64)> = Vec::new();
        for (row, rises) in rises.chunks_exact(width).enumerate() {
            let level = |column: usize| {
                f64::from(rises[column]) * f64::from(rises[column]) + (column * column) as f64
            };
            envelope.clear();
            for column in 0..width {
                let mut from = f64::MIN;
                while let Some(&(last, last_from)) = envelope.last() {
                    from = (level(column) - level(last)) / (2 * (column - last)) as f64;
                    if from > last_from {
                        break;
                    }
                    envelope.pop();
                }
                envelope.push((column, from));
            }
            let mut lowest = 0;
            for column in 0..width {
                while envelope.get(lowest + 1).is_some_and(|&(_, from)| from < column as f64) {
                    lowest += 1;
                }
                let column = envelope[lowest].0;
                nearest.push((row.wrapping_add_signed(rises[column] as isize) * width + column) as u32);
            }
        }
        Self { grid, nearest }
    }

    pub fn nearest(&self, cell: usize) -> usize {
        self.nearest[cell] as usize
    }

    /// In cells, from middle to middle.
    pub fn at(&self, cell: usize) -> f64 {
        (self.grid.place(cell) - self.grid.place(self.nearest(cell))).mag()
    }
}
