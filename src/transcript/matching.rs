//! Matching lines of output against a transcript's lines, wildcards included.

use std::borrow::Cow;
use std::time::Duration;

use similar::{Algorithm, DiffOp, DiffTag};

use super::marks::{Commands, INLINE_WILDCARD, WILDCARD};
use crate::support::platform::Instant;

/// After this long, the diff algorithm stops looking for the smallest set of changes.
const DIFF_TIME_LIMIT: Duration = Duration::from_millis(500);

/// How many old lines with a wildcard are tried for each changed line. The limit avoids quadratic time when there are
/// many such lines.
const PATTERNS_TRIED: usize = 8;

pub fn line_matches(expected: &str, line: &str) -> bool {
    if expected == line {
        return true;
    }
    let Some((head, rest)) = expected.split_once(INLINE_WILDCARD) else { return false };
    let mut parts = rest.split(INLINE_WILDCARD).collect::<Vec<_>>();
    let tail = parts.pop().unwrap_or_default();
    let middle = line.strip_prefix(head).and_then(|line| line.strip_suffix(tail));
    let found =
        |middle| parts.iter().try_fold(middle, |rest: &str, part| Some(rest.split_once(part)?.1));
    middle.and_then(found).is_some()
}

/// Matches output against a transcript's lines, one line at a time.
///
/// Once a `...` wildcard has been reached, it can match all the output that follows. So only the lines after the last
/// reached wildcard need to be tracked.
pub struct Matcher<'a> {
    expected: Cow<'a, [String]>,
    /// The wildcards that have been reached. Each is stored as the index of the line after it, and the number of output
    /// lines that came before it.
    wildcards: Vec<(usize, usize)>,
    /// The values of `n` for which `expected[..n]` matches exactly the output so far, in increasing order. Only those
    /// from the last reached wildcard on are kept.
    reached: Vec<usize>,
    steps: usize,
}

impl<'a> Matcher<'a> {
    pub fn new(expected: impl Into<Cow<'a, [String]>>) -> Self {
        let mut matcher =
            Self { expected: expected.into(), wildcards: Vec::new(), reached: vec![0], steps: 0 };
        matcher.pass_wildcards();
        matcher
    }

    pub fn step(&mut self, line: &str) {
        self.steps += 1;
        self.reached.retain_mut(|at| {
            *at += 1;
            self.expected.get(*at - 1).is_some_and(|expected| line_matches(expected, line))
        });
        self.reached.splice(..0, self.wildcards.last().map(|&(after, _)| after));
        self.pass_wildcards();
    }

    /// Returns the greatest `n` for which `expected[..n]` matches the output so far, if there is one.
    pub fn furthest(&self) -> Option<usize> {
        self.reached.last().copied()
    }

    pub fn is_complete(&self) -> bool {
        self.furthest() == Some(self.expected.len())
    }

    /// Whether the next line could begin with `start`.
    pub fn allows(&self, start: &str) -> bool {
        let begins = |line: &String| {
            let is_open =
                line.split_once(INLINE_WILDCARD).is_some_and(|(head, _)| start.starts_with(head));
            is_open || line.starts_with(start) || line == start.trim_end()
        };
        !self.wildcards.is_empty()
            || self.reached.iter().any(|&at| self.expected.get(at).is_some_and(begins))
    }

    /// Moves past the wildcards that come next, since a wildcard may stand for no lines at all.
    fn pass_wildcards(&mut self) {
        while let Some(at) = self.furthest()
            && self.expected.get(at).is_some_and(|line| line == WILDCARD)
        {
            self.wildcards.push((at + 1, self.steps));
            self.reached = vec![at + 1];
        }
    }
}

/// Yields each `n` for which `expected[..n]` matches exactly `output`, from the greatest down.
pub fn matching_prefixes<'a>(
    expected: &'a [String],
    output: &'a [String],
) -> impl Iterator<Item = usize> + 'a {
    let mut matcher = Matcher::new(expected);
    for line in output {
        matcher.step(line);
    }
    let Matcher { wildcards, reached, .. } = matcher;
    let count = wildcards.len();
    let before_wildcard = move |index: usize| {
        let (start, steps) = index.checked_sub(1).map_or((0, 0), |earlier| wildcards[earlier]);
        (start..wildcards[index].0).rev().filter(move |&end| {
            let (lines, room) = (&expected[start..end], output.len() - steps);
            let fits = if index == 0 { lines.len() == room } else { lines.len() <= room };
            fits && lines.iter().rev().zip(output.iter().rev()).all(|(a, b)| line_matches(a, b))
        })
    };
    reached.into_iter().rev().chain((0..count).rev().flat_map(before_wildcard))
}

pub fn diff(old: &[String], new: &[String]) -> Vec<DiffOp> {
    similar::capture_diff_slices_deadline(
        Algorithm::Myers,
        old,
        new,
        Some(Instant::now() + DIFF_TIME_LIMIT),
    )
}

/// Returns lines that match `output`. They stay as close to `expected` as they can, and keep its wildcards.
pub fn amend(expected: &[String], output: &[String]) -> Vec<String> {
    if matching_prefixes(expected, output).next() == Some(expected.len()) {
        return expected.to_vec();
    }
    let is_wildcard = |line: &String| line == WILDCARD;
    let mut amended: Vec<&str> = Vec::new();
    for operation in diff(expected, output) {
        let (old, new) = (&expected[operation.old_range()], &output[operation.new_range()]);
        let wildcard = old.iter().position(is_wildcard).zip(old.iter().rev().position(is_wildcard));
        match wildcard {
            // The wildcard keeps as many literal lines on each side as it had before.
            Some((before, after)) if operation.tag() != DiffTag::Equal => {
                let (head, rest) = new.split_at(before.min(new.len()));
                amended.extend(keeping_patterns(old, head));
                amended.push(WILDCARD);
                amended.extend(keeping_patterns(
                    &old[old.len() - after..],
                    &rest[rest.len().saturating_sub(after)..],
                ));
            }
            _ => amended.extend(keeping_patterns(old, new)),
        }
    }
    amended.into_iter().map(|line| Commands::Guesswork.output_line(line)).collect()
}

/// Yields the new lines, but uses an old line with an inline wildcard in place of a new line that it still matches.
fn keeping_patterns<'a>(old: &'a [String], new: &'a [String]) -> impl Iterator<Item = &'a str> {
    let patterns: Vec<&String> = old.iter().filter(|line| line.contains(INLINE_WILDCARD)).collect();
    let mut next = 0;
    new.iter().map(move |line| {
        let mut near = patterns[next..].iter().take(PATTERNS_TRIED);
        let found = near.position(|pattern| line_matches(pattern, line));
        found.map_or(line.as_str(), |skipped| {
            next += skipped + 1;
            patterns[next - 1]
        })
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::support::testing::seeded;

    fn describes(expected: &[String], output: &[String]) -> bool {
        match expected.split_first() {
            None => output.is_empty(),
            Some((first, rest)) if first == WILDCARD => {
                (0..=output.len()).any(|skip| describes(rest, &output[skip..]))
            }
            Some((first, rest)) => {
                output.first().is_some_and(|line| line == first || first == INLINE_WILDCARD)
                    && describes(rest, &output[1..])
            }
        }
    }

    fn lines(pattern: &'static str) -> impl Strategy<Value = Vec<String>> {
        prop::collection::vec(pattern, 0..7)
    }

    #[test]
    fn a_wildcard_inside_a_line_stands_for_any_text() {
        let matches =
            |pattern: &str, line| line_matches(&pattern.replace('*', INLINE_WILDCARD), line);
        assert!(matches("a*", "a") && matches("*b*d", "abcd") && matches("a*b*b", "abb"));
        assert!(!matches("ab*ba", "aba") && !matches("a*c*b*", "abc") && !matches("a...", "ab"));
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn matching_agrees_with_backtracking(expected in lines(r"a|b|\.\.\.|\{\{\.\.\.\}\}"), output in lines("a|b")) {
            let slow: Vec<usize> = (0..=expected.len()).rev().filter(|&n| describes(&expected[..n], &output)).collect();
            prop_assert_eq!(matching_prefixes(&expected, &output).collect::<Vec<_>>(), slow);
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
