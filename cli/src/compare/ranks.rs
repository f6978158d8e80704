//! Confidence bounds on a shift from exact rank tests, after Hodges and Lehmann (1963). They assume no shape of
//! the noise, and a few wild samples hardly move them.

use trackspace_scenarios::internal::median::median;

/// Estimates of one shift, with the chance that any number of them lie under the true one.
pub struct Shift {
    /// In rising order.
    estimates: Vec<f64>,
    /// The arrangements of pure noise in which 0, 1, 2 ... estimates do.
    arrangements: Vec<i128>,
}

impl Shift {
    /// From the differences within up to 120 pairs: Wilcoxon's signed ranks.
    pub fn of_pairs(differences: &[f64]) -> Self {
        let means = (0..differences.len()).flat_map(|first| {
            differences[first..].iter().map(move |second| (differences[first] + second) / 2.0)
        });
        let mut shift = Self::new(means.collect());
        // The coefficients of the product of 1 + x^rank.
        (1..=differences.len()).for_each(|rank| shift.multiply(rank, 1));
        shift
    }

    /// From two independent runs of up to 60 samples: Mann and Whitney's test.
    pub fn between(base: &[f64], new: &[f64]) -> Self {
        let mut shift =
            Self::new(base.iter().flat_map(|base| new.iter().map(move |new| new - base)).collect());
        // The Gaussian binomial coefficient: the product of (1 - x^(m + i)) / (1 - x^i).
        for step in 1..=new.len() {
            shift.multiply(base.len() + step, -1);
            for power in step..shift.arrangements.len() {
                shift.arrangements[power] += shift.arrangements[power - step];
            }
        }
        shift
    }

    fn new(mut estimates: Vec<f64>) -> Self {
        estimates.sort_unstable_by(f64::total_cmp);
        let mut arrangements = vec![0; estimates.len() + 1];
        arrangements[0] = 1;
        Self { estimates, arrangements }
    }

    /// By `1 + sign * x^degree`.
    fn multiply(&mut self, degree: usize, sign: i128) {
        for power in (degree..self.arrangements.len()).rev() {
            self.arrangements[power] += sign * self.arrangements[power - degree];
        }
    }

    pub fn estimate(&self) -> f64 {
        median(self.estimates.clone())
    }

    /// The true shift is under this with a chance of at most `risk`. Infinite if the samples are too few to tell.
    pub fn at_least(&self, risk: f64) -> f64 {
        self.outermost(risk).map_or(f64::NEG_INFINITY, |index| self.estimates[index])
    }

    /// As [`Self::at_least`], from above.
    pub fn at_most(&self, risk: f64) -> f64 {
        self.outermost(risk).map_or(f64::INFINITY, |index| self.estimates[self.estimates.len() - 1 - index])
    }

    /// The most estimates that may be left outside a bound.
    fn outermost(&self, risk: f64) -> Option<usize> {
        let (allowed, mut sum) = (risk * self.arrangements.iter().sum::<i128>() as f64, 0);
        let within = |count: &&i128| {
            sum += **count;
            sum as f64 <= allowed
        };
        self.arrangements.iter().take_while(within).count().checked_sub(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn critical_values_are_those_of_the_published_tables() {
        let pairs = |count: usize, risk: f64| Shift::of_pairs(&vec![0.0; count]).outermost(risk);
        assert_eq!([pairs(4, 0.05), pairs(5, 0.05), pairs(10, 0.025)], [None, Some(0), Some(8)]);
        assert_eq!([pairs(20, 0.005), pairs(30, 0.025)], [Some(37), Some(137)]);
        let runs = |base, new, risk: f64| Shift::between(&vec![0.0; base], &vec![0.0; new]).outermost(risk);
        assert_eq!([runs(3, 3, 0.025), runs(10, 10, 0.025), runs(5, 8, 0.05)], [None, Some(23), Some(8)]);
        assert_eq!(runs(20, 20, 0.005), Some(105));
    }

    #[test]
    fn the_largest_runs_are_counted_exactly() {
        let arrangements = Shift::between(&[0.0; 60], &[0.0; 60]).arrangements;
        // 120 choose 60.
        assert_eq!(arrangements.iter().sum::<i128>(), 96_614_908_840_363_322_603_893_139_521_372_656);
    }

    #[test]
    fn a_wild_sample_does_not_move_the_estimate() {
        let shift = Shift::between(&[1.0, 2.0, 3.0, 4.0, 5.0], &[11.0, 12.0, 13.0, 14.0, 900.0]);
        assert_eq!([shift.at_least(0.01), shift.estimate()], [7.0, 10.0]);
    }
}
