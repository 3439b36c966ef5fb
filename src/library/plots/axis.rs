//! An axis whose ticks are at round numbers.

/// The values span at most this many steps. Rounding the two ends can add two more.
const MAX_STEPS: f64 = 6.0;
/// Values that differ by less than this share of their size, or than the least span, are drawn as equal.
const LEAST_RELATIVE_SPAN: f64 = 1e-12;
const LEAST_SPAN: f64 = 1e-290;
/// The labels of values with these powers of ten are written without an exponent.
const PLAIN_EXPONENTS: std::ops::Range<i32> = -4..9;

#[derive(Debug, Clone, Copy)]
pub struct Axis {
    /// The distance between ticks, which is 1, 2 or 5 times a power of ten.
    step: f64,
    /// The first tick, as a multiple of the step.
    first: f64,
    /// The number of steps from the first tick to the last, which is at least 1.
    pub steps: usize,
}

impl Axis {
    /// There must be a value, and all must be finite.
    pub fn covering(values: impl Iterator<Item = f64> + Clone) -> Self {
        let (mut least, mut most) =
            (values.clone().fold(f64::MAX, f64::min), values.clone().fold(f64::MIN, f64::max));
        if most - least < (most.abs() * LEAST_RELATIVE_SPAN).max(LEAST_SPAN) {
            let margin = (most.abs() / 10.0).max(1.0);
            (least, most) = (least - margin, most + margin);
        }
        let mut least_step = (most - least) / MAX_STEPS;
        if values.into_iter().all(|value| value.fract() == 0.0) {
            least_step = least_step.max(1.0);
        }
        let power = 10_f64.powi(exponent(least_step));
        let step = [1.0, 2.0, 5.0]
            .map(|factor| factor * power)
            .into_iter()
            .find(|&step| step >= least_step);
        let step = step.unwrap_or(10.0 * power);
        let first = (least / step).floor();
        Self { step, first, steps: (((most / step).ceil() - first) as usize).max(1) }
    }

    /// Returns how far along the axis a value lies, from 0 to 1.
    pub fn fraction(self, value: f64) -> f64 {
        ((value / self.step - self.first) / self.steps as f64).clamp(0.0, 1.0)
    }

    /// Returns the label of each tick, from the least up.
    pub fn labels(self) -> Vec<String> {
        // Adding zero keeps the label -0 away.
        let ticks: Vec<f64> =
            (0..=self.steps).map(|tick| (self.first + tick as f64) * self.step + 0.0).collect();
        let (largest, finest) =
            (exponent(ticks[0].abs().max(ticks[self.steps].abs())), exponent(self.step * 1.01));
        let label = |&tick: &f64| {
            if PLAIN_EXPONENTS.contains(&largest) {
                format!("{tick:.*}", (-finest).max(0) as usize)
            } else if tick == 0.0 {
                "0".to_owned()
            } else {
                format!("{tick:.*e}", (largest - finest).max(0) as usize)
            }
        };
        ticks.iter().map(label).collect()
    }
}

fn exponent(size: f64) -> i32 {
    size.log10().floor() as i32
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::support::testing::seeded;

    #[test]
    fn ticks_are_round() {
        let labels = |values: &[f64]| Axis::covering(values.iter().copied()).labels().join(" ");
        assert_eq!(labels(&[0.0, 16.0]), "0 5 10 15 20");
        assert_eq!(labels(&[1.0, 2.0]), "1 2");
        assert_eq!(labels(&[-0.25, 0.3]), "-0.3 -0.2 -0.1 0.0 0.1 0.2 0.3");
        assert_eq!(labels(&[7.0]), "6 7 8");
        assert_eq!(labels(&[0.0, 2.5e20]), "0 5.0e19 1.0e20 1.5e20 2.0e20 2.5e20");
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn a_value_lies_where_the_labels_say(base in -1e3..1e3_f64, offset in 0.0..1.0_f64, power in -300..290, closeness in 0..20) {
            let values = [base, base + offset / 10_f64.powi(closeness)].map(|value| value * 10_f64.powi(power));
            let axis = Axis::covering(values.into_iter());
            let ticks: Vec<f64> = axis.labels().iter().map(|label| label.parse().unwrap()).collect();
            prop_assert!(ticks.len() <= 9 && ticks.is_sorted_by(|left, right| left < right), "{ticks:?}");
            let span = ticks[axis.steps] - ticks[0];
            for value in values {
                prop_assert!(((value - ticks[0]) / span - axis.fraction(value)).abs() < 0.01, "{value} {ticks:?}");
            }
        }
    }
}
