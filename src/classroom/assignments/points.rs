//! Points, which are stored as whole hundredths so that sums are exact.

use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

/// The most points for one check. The limit keeps every sum far within 64 bits.
const MAX_POINTS: f64 = 1e6;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "f64")]
pub struct Points(u64);

impl Points {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(100);

    /// Returns this share of the points. The share is clamped to the range from 0 to 1.
    pub fn share(self, share: f64) -> Self {
        Self((self.0 as f64 * share.clamp(0.0, 1.0)).round() as u64)
    }

    /// Reads a number as a person types it or a spreadsheet saves it, with a decimal point or a decimal comma. A number
    /// with three decimals is refused, since `1,000` may mean a thousand.
    pub fn from_cell(cell: &str) -> Option<Self> {
        let (whole, decimals) = cell.split_once(['.', ',']).unwrap_or((cell, ""));
        if !whole.bytes().chain(decimals.bytes()).all(|it| it.is_ascii_digit())
            || decimals.len() > 2
        {
            return None;
        }
        Self::try_from(cell.replace(',', ".").parse::<f64>().ok()?).ok()
    }

    pub fn times(self, count: u32) -> Self {
        Self(self.0.saturating_mul(count.into()))
    }

    pub fn saturating_sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }

    pub fn to_f64(self) -> f64 {
        self.0 as f64 / 100.0
    }
}

impl TryFrom<f64> for Points {
    type Error = &'static str;

    fn try_from(points: f64) -> Result<Self, Self::Error> {
        let hundredths = (points * 100.0).round();
        if (0.0..=MAX_POINTS).contains(&points) && (points * 100.0 - hundredths).abs() < 1e-6 {
            return Ok(Self(hundredths as u64));
        }
        Err("points are from 0 to a million, with at most two decimals")
    }
}

/// A share of some points, written as in `"20%"`.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Percentage(f64);

impl Percentage {
    pub fn of(self, points: Points) -> Points {
        points.share(self.0 / 100.0)
    }
}

impl TryFrom<toml::Value> for Percentage {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        let number = value.as_str().and_then(|text| text.strip_suffix('%')?.trim().parse().ok());
        match number {
            Some(percent) if (0.0..=100.0).contains(&percent) => Ok(Self(percent)),
            _ => Err(r#"expected a share from "0%" to "100%", in quotes"#),
        }
    }
}

impl std::ops::Add for Points {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl std::iter::Sum for Points {
    fn sum<All: Iterator<Item = Self>>(all: All) -> Self {
        Self(all.map(|points| points.0).sum())
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_f64().fmt(f)
    }
}

impl Serialize for Points {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 % 100 {
            0 => serializer.serialize_u64(self.0 / 100),
            _ => serializer.serialize_f64(self.to_f64()),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::support::testing::seeded;

    #[test]
    fn sums_are_exact_and_odd_points_are_refused() {
        let sum: Points = [0.1, 0.2].into_iter().map(|it| Points::try_from(it).unwrap()).sum();
        assert_eq!((sum.to_string(), Points(1500).to_string()), ("0.3".into(), "15".into()));
        assert!([-1.0, 0.125, f64::NAN, 1e9].iter().all(|&it| Points::try_from(it).is_err()));
    }

    #[test]
    fn a_cell_holds_only_a_plain_number() {
        assert_eq!(["7,5", "7.50", "07.5"].map(Points::from_cell), [Some(Points(750)); 3]);
        let refused = ["", ".", "1,000", "1e1", "-1", "+1", "7/10", "1.2.3", "inf", "9999999"];
        assert_eq!(refused.map(Points::from_cell), [None; 10]);
    }

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn points_read_back_and_a_share_stays_within_them(all in 0..100_000_000u64, share in -1.0..2.0) {
            let points = Points(all);
            prop_assert_eq!(Points::try_from(points.to_string().parse::<f64>().unwrap()), Ok(points));
            prop_assert_eq!(Points::from_cell(&points.to_string().replace('.', ",")), Some(points));
            prop_assert!(points.share(share) <= points);
        }
    }
}
