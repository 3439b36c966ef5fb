//! When work is due, when it was handed in, and what being late costs.

use chrono::{NaiveDate, NaiveDateTime, TimeDelta};
use serde::{Deserialize, Serialize};
use toml::value::{Datetime, Offset};

use super::points::{Percentage, Points};

/// Moodle writes a time in one of these ways, in English and in the teacher's own time zone.
const MOODLE_FORMATS: [&str; 4] = [
    "%A, %d %B %Y, %I:%M %p",
    "%A, %B %d, %Y, %I:%M %p",
    "%A, %d %B %Y, %H:%M",
    "%A, %B %d, %Y, %H:%M",
];

const MINUTES_IN_A_DAY: u64 = 24 * 60;

/// A date and a time of day, to the minute. Seconds are dropped, so 23:59:59 is in time for a deadline of 23:59.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Moment {
    clock: NaiveDateTime,
    /// How far `clock` is ahead of UTC. Without an offset, the time is taken to be in the teacher's time zone.
    offset_minutes: Option<i16>,
}

impl Moment {
    /// Converts a TOML date and time. A date without a time stands for the end of that day.
    pub fn from_toml(Datetime { date, time, offset }: Datetime) -> Option<Self> {
        let date = date?;
        let (hour, minute) = time.map_or((23, 59), |time| (time.hour, time.minute));
        let clock = NaiveDate::from_ymd_opt(date.year.into(), date.month.into(), date.day.into())?
            .and_hms_opt(hour.into(), minute.into(), 0)?;
        let offset_minutes = offset.map(|offset| match offset {
            Offset::Z => 0,
            Offset::Custom { minutes } => minutes,
        });
        Some(Self { clock, offset_minutes })
    }

    /// Parses `2026-11-21 07:58:11.123456000 Z`, or the same with an offset such as `-08:00`.
    pub fn from_gradescope(text: &str) -> Option<Self> {
        let (date, time) = text.split_once([' ', 'T'])?;
        Self::from_toml(format!("{date}T{}", time.replace(' ', "")).parse().ok()?)
    }

    /// Parses `Friday, 20 November 2026, 11:58 PM`.
    pub fn from_moodle(text: &str) -> Option<Self> {
        let parse = |format| NaiveDateTime::parse_from_str(text.trim(), format).ok();
        let clock = MOODLE_FORMATS.into_iter().find_map(parse)?;
        Some(Self { clock, offset_minutes: None })
    }

    pub fn has_offset(self) -> bool {
        self.offset_minutes.is_some()
    }

    /// Counts the days by which this time is later than `due`, rounded up. Returns `None` if this
    /// time has a time zone and `due` has none.
    pub fn days_after(self, due: Self) -> Option<u32> {
        let ahead = match self.offset_minutes {
            Some(own) => own - due.offset_minutes?,
            None => 0,
        };
        let minutes = (self.clock - TimeDelta::minutes(ahead.into()) - due.clock).num_minutes();
        u64::try_from(minutes).unwrap_or(0).div_ceil(MINUTES_IN_A_DAY).try_into().ok()
    }
}

/// The cost of each late day beyond the allowed ones, as it is written in the assignment's file.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "expected points, such as 5, or a share, such as \"10%\"")]
pub enum LatePenalty {
    Points(Points),
    /// A share of the points that the assignment is out of.
    Share(Percentage),
}

#[derive(Debug, Clone, Copy)]
pub struct Deadline {
    pub due: Option<Moment>,
    /// The number of late days that cost nothing.
    pub allowed_days: u32,
    pub daily_penalty: Option<Points>,
}

impl Deadline {
    pub fn days_late(&self, handed_in_at: Option<Moment>) -> Option<u32> {
        handed_in_at?.days_after(self.due?)
    }

    pub fn penalty(&self, days_late: u32) -> Points {
        self.daily_penalty.unwrap_or_default().times(days_late.saturating_sub(self.allowed_days))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn due(text: &str) -> Moment {
        Moment::from_toml(text.parse().unwrap()).unwrap()
    }

    #[test]
    fn each_day_that_has_begun_is_a_late_day() {
        for (handed_in, days) in [
            ("2026-11-01 00:00:00 Z", 0),
            ("2026-11-21 07:59:59.999999000 Z", 0),
            ("2026-11-21 08:00:00.000000000 Z", 1),
            ("2026-11-21 23:59:10.000000000 -08:00", 1),
            ("2026-11-22T09:00:00+01:00", 2),
        ] {
            let handed_in = Moment::from_gradescope(handed_in).unwrap();
            assert_eq!(handed_in.days_after(due("2026-11-20T23:59:00-08:00")), Some(days));
            assert_eq!(handed_in.days_after(due("2026-11-20")), None);
        }
    }

    #[test]
    fn a_time_of_moodle_s_is_on_the_teacher_s_clock() {
        for (handed_in, days) in [
            ("Friday, 20 November 2026, 11:59 PM", Some(0)),
            ("Saturday, November 21, 2026, 12:00 AM", Some(1)),
            ("Tuesday, 1 December 2026, 9:05 AM", Some(11)),
            ("Sunday, 22 November 2026, 13:00", Some(2)),
            ("Freitag, 20. November 2026, 23:58", None),
            ("-", None),
        ] {
            for due in ["2026-11-20", "2026-11-20T23:59:00+03:00"].map(due) {
                assert_eq!(Moment::from_moodle(handed_in).and_then(|it| it.days_after(due)), days);
            }
        }
    }
}
