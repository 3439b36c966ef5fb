//! Holding lines of output against a transcript's lines, wildcards included.

use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp, DiffTag};

use super::marks::{Commands, WILDCARD};

/// After this a diff settles for more changes than it needs.
const DIFF_PATIENCE: Duration = Duration::from_millis(500);

/// Follows output through a transcript's lines, one line at a time.
pub struct Matcher<'a> {
    expected: &'a [String],
    /// Each `n` for which `expected[..n]` describes exactly the output so far, in increasing order.
    reached: Vec<usize>,
}

impl<'a> Matcher<'a> {
    pub fn new(expected: &'a [String]) -> Self {
        let mut matcher = Self { expected, reached: Vec::new() };
        matcher.reach(0);
        matcher
    }

    pub fn step(&mut self, line: &str) {
        for at in std::mem::take(&mut self.reached) {
            if self.ends_in_wildcard(at) {
                self.reach(at);
            }
            if self.expected.get(at).is_some_and(|expected| expected == line) {
                self.reach(at + 1);
            }
        }
    }

    /// The most lines that describe the output so far, if any do.
    pub fn furthest(&self) -> Option<usize> {
        self.reached.last().copied()
    }

    /// Whether the next line could begin with `start`.
    pub fn allows(&self, start: &str) -> bool {
        let begins = |line: &String| line.starts_with(start) || line == start.trim_end();
        self.reached
            .iter()
            .any(|&at| self.ends_in_wildcard(at) || self.expected.get(at).is_some_and(begins))
    }

    fn ends_in_wildcard(&self, length: usize) -> bool {
        length > 0 && self.is_wildcard(length - 1)
    }

    fn is_wildcard(&self, at: usize) -> bool {
        self.expected.get(at).is_some_and(|line| line == WILDCARD)
    }

    /// A wildcard may stand for no lines at all.
    fn reach(&mut self, mut at: usize) {
        loop {
            if self.reached.last().is_none_or(|&last| last < at) {
                self.reached.push(at);
            }
            if !self.is_wildcard(at) {
                break;
            }
            at += 1;
        }
    }
}

/// Each `n` for which `expected[..n]` describes exactly `output`, in increasing order.
pub fn matching_prefixes(expected: &[String], output: &[String]) -> Vec<usize> {
    let mut matcher = Matcher::new(expected);
    output.iter().for_each(|line| matcher.step(line));
    matcher.reached
}

pub fn diff(old: &[String], new: &[String]) -> Vec<DiffOp> {
    similar::capture_diff_slices_deadline(
        Algorithm::Myers,
        old,
        new,
        Some(Instant::now() + DIFF_PATIENCE),
    )
}

/// Lines that describe `output`, as like `expected` as they can be and with its wildcards.
pub fn amend(expected: &[String], output: &[String]) -> Vec<String> {
    if matching_prefixes(expected, output).last() == Some(&expected.len()) {
        return expected.to_vec();
    }
    let is_wildcard = |line: &String| line == WILDCARD;
    let mut amended: Vec<&str> = Vec::new();
    for operation in diff(expected, output) {
        let (old, new) = (&expected[operation.old_range()], &output[operation.new_range()]);
        let wildcard = old.iter().position(is_wildcard).zip(old.iter().rev().position(is_wildcard));
        match wildcard.filter(|_| operation.tag() != DiffTag::Equal) {
            // As many lines are spelled out on each side of the wildcard as were before.
            Some((before, after)) => {
                let (head, rest) = new.split_at(before.min(new.len()));
                amended.extend(head.iter().map(String::as_str));
                amended.push(WILDCARD);
                amended.extend(rest[rest.len().saturating_sub(after)..].iter().map(String::as_str));
            }
            None => amended.extend(new.iter().map(String::as_str)),
        }
    }
    amended.into_iter().map(|line| Commands::Guesswork.output_line(line).to_owned()).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn describes(expected: &[String], output: &[String]) -> bool {
        match expected.split_first() {
            None => output.is_empty(),
            Some((first, rest)) if first == WILDCARD => {
                (0..=output.len()).any(|skip| describes(rest, &output[skip..]))
            }
            Some((first, rest)) => output.first() == Some(first) && describes(rest, &output[1..]),
        }
    }

    fn lines(pattern: &'static str) -> impl Strategy<Value = Vec<String>> {
        prop::collection::vec(pattern, 0..7)
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn matching_agrees_with_backtracking(expected in lines(r"a|b|\.\.\."), output in lines("a|b")) {
            let slow: Vec<usize> = (0..=expected.len()).filter(|&n| describes(&expected[..n], &output)).collect();
            prop_assert_eq!(matching_prefixes(&expected, &output), slow);
        }

        #[test]
        fn amended_lines_match_and_keep_a_wildcard(expected in lines(r"a|b|c|\.\.\."), output in lines("a|b|d")) {
            let amended = amend(&expected, &output);
            prop_assert!(describes(&amended, &output));
            let has_wildcard = |lines: &[String]| lines.iter().any(|line| line == WILDCARD);
            prop_assert_eq!(has_wildcard(&amended), has_wildcard(&expected));
        }
    }
}
