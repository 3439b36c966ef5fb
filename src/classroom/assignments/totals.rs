//! A student's total: the points of the checks, the teacher's own marks, and what being late costs.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::deadline::Deadline;
use super::definition::{Assignment, PartEntry};
use super::points::Points;

/// This text is shown wherever a manual part has no mark yet.
pub const NOT_YET_MARKED: &str = "not yet marked";

/// What the teacher has entered for one student in `manual.csv`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ManualMarks {
    /// The marks by the names of their parts. A blank cell has no entry.
    pub parts: BTreeMap<String, Points>,
    pub adjustment: Option<Adjustment>,
    pub days_late: Option<u32>,
    pub comment: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Adjustment {
    Add(Points),
    Subtract(Points),
}

impl fmt::Display for Adjustment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Add(points) => write!(f, "+{points}"),
            Self::Subtract(points) => write!(f, "-{points}"),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Total {
    /// The work has no mark until a person has looked at it.
    Held,
    /// A manual part is not yet marked, so these points must not go into a gradebook.
    SoFar(Points),
    Final(Points),
}

impl Total {
    pub fn mark(self) -> Option<Points> {
        if let Self::Final(points) = self { Some(points) } else { None }
    }

    pub fn so_far(self) -> Option<Points> {
        match self {
            Self::Held => None,
            Self::SoFar(points) | Self::Final(points) => Some(points),
        }
    }
}

impl fmt::Display for Total {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Held => f.write_str("no mark"),
            Self::SoFar(points) => write!(f, "{points} so far"),
            Self::Final(points) => points.fmt(f),
        }
    }
}

#[derive(Debug, Clone)]
pub struct SchemePart {
    pub name: String,
    pub max_score: Points,
    pub is_manual: bool,
}

/// How an assignment's marks add up.
#[derive(Debug, Clone)]
pub struct MarkScheme {
    pub max_score: Points,
    pub parts: Vec<SchemePart>,
    /// The number of parts that count for one student. All the parts of one choice count as one.
    counted_parts: usize,
    pub deadline: Deadline,
}

impl MarkScheme {
    pub fn of(assignment: &Assignment) -> Self {
        let part = |entry: &PartEntry| SchemePart {
            name: entry.name.clone(),
            max_score: entry.max_score(),
            is_manual: entry.manual.is_some(),
        };
        Self {
            max_score: assignment.max_score(),
            parts: assignment.file.parts.iter().map(part).collect(),
            counted_parts: assignment.choices().len(),
            deadline: assignment.deadline(),
        }
    }

    /// Returns the name and the maximum score of each part that the teacher marks by hand.
    pub fn manual_parts(&self) -> impl Iterator<Item = (&str, Points)> {
        self.parts
            .iter()
            .filter(|part| part.is_manual)
            .map(|part| (part.name.as_str(), part.max_score))
    }

    /// Checks whether `marked`, a list of names and maximum scores, is exactly the automatically marked parts that
    /// count for one student.
    pub fn has_exactly<'a>(
        &self,
        mut marked: impl ExactSizeIterator<Item = (&'a str, Points)>,
    ) -> bool {
        let is_part = |(name, most)| {
            self.parts
                .iter()
                .any(|part| !part.is_manual && part.name == name && part.max_score == most)
        };
        marked.len() + self.manual_parts().count() == self.counted_parts && marked.all(is_part)
    }

    /// Adds the teacher's marks to the points of the checks, and takes off the penalty. No total is below 0.
    pub fn total(&self, of_checks: Points, manual: &ManualMarks, days_late: u32) -> Total {
        let earned = of_checks + manual.parts.values().copied().sum();
        let adjusted = match manual.adjustment {
            Some(Adjustment::Add(points)) => earned + points,
            Some(Adjustment::Subtract(points)) => earned.saturating_sub(points),
            None => earned,
        };
        let points = adjusted.saturating_sub(self.deadline.penalty(days_late));
        if self.manual_parts().all(|(name, _)| manual.parts.contains_key(name)) {
            Total::Final(points)
        } else {
            Total::SoFar(points)
        }
    }
}
