//! Solves a symmetric system with five diagonals that may wrap round, by LDL factorisation.
//!
//! Numbering the unknowns from both ends in turn makes a ring into a plain band, four wide on each side.

const WIDTH: usize = 4;

/// Working memory, which is reused between solves.
#[derive(Default)]
pub struct Band {
    /// For each unknown, its diagonal and its couplings with the next four.
    rows: Vec<[f64; WIDTH + 1]>,
    values: Vec<f64>,
}

impl Band {
    /// Replaces `values` by the solution. `matrix` is as in `energy::Quadratic`, and `extra` adds to its diagonal.
    pub fn solve(&mut self, matrix: &[[f64; 3]], extra: &[f64], values: &mut [f64]) {
        let count = matrix.len();
        let place = |index: usize| if 2 * index < count { 2 * index } else { 2 * (count - 1 - index) + 1 };
        self.rows.clear();
        self.rows.resize(count + WIDTH, [0.0; WIDTH + 1]);
        self.values.clear();
        self.values.resize(count + WIDTH, 0.0);
        for (index, row) in matrix.iter().enumerate() {
            self.values[place(index)] = values[index];
            self.rows[place(index)][0] += row[0] + extra[index];
            for step in [1, 2] {
                let other = if index + step >= count { index + step - count } else { index + step };
                let (a, b) = (place(index), place(other));
                self.rows[a.min(b)][a.abs_diff(b)] += row[step];
            }
        }
        for pivot in 0..count {
            let (row, value) = (self.rows[pivot], self.values[pivot]);
            // Rounding can spoil a pivot on very dense gates; that unknown then stays where it is.
            let inverse = if row[0] > 0.0 { 1.0 / row[0] } else { 0.0 };
            for below in 1..=WIDTH {
                let factor = row[below] * inverse;
                (below..=WIDTH)
                    .for_each(|column| self.rows[pivot + below][column - below] -= factor * row[column]);
                self.values[pivot + below] -= factor * value;
                self.rows[pivot][below] = factor;
            }
            self.values[pivot] = value * inverse;
        }
        for pivot in (0..count).rev() {
            self.values[pivot] -=
                (1..=WIDTH).map(|below| self.rows[pivot][below] * self.values[pivot + below]).sum::<f64>();
        }
        values.iter_mut().enumerate().for_each(|(index, value)| *value = self.values[place(index)]);
    }
}
