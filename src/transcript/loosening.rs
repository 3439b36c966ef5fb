//! Putting wildcards where two runs of one command differ.

use similar::DiffTag;

use super::marks::{INLINE_WILDCARD, Typed, WILDCARD, read_exit_line};
use super::matching::diff;

/// Returns lines that match both screens. Input and the exit status are kept from `recorded`.
pub fn loosen(recorded: &[String], replayed: &[String]) -> Vec<String> {
    let is_fixed =
        |line: &String| Typed::marked_in(line).is_some() || read_exit_line(line).is_some();
    let mut lines = Vec::new();
    for change in diff(recorded, replayed) {
        let (old, new) = (&recorded[change.old_range()], &replayed[change.new_range()]);
        if change.tag() == DiffTag::Equal || old.iter().chain(new).any(is_fixed) {
            lines.extend_from_slice(old);
        } else if old.len() == new.len() && !old.iter().any(|line| line == WILDCARD) {
            lines.extend(old.iter().zip(new).map(|(old, new)| loosen_line(old, new)));
        } else {
            lines.push(WILDCARD.to_owned());
        }
    }
    lines
}

/// Puts wildcards where two lines differ. They replace whole words, since two timings may begin
/// with the same digits by chance.
fn loosen_line(old: &str, new: &str) -> String {
    let [old, new] = [old, new].map(|line| line.split(' ').collect::<Vec<_>>());
    if old.len() == new.len() {
        let words =
            old.iter().zip(&new).map(|(old, new)| if old == new { old } else { INLINE_WILDCARD });
        return words.collect::<Vec<_>>().join(" ");
    }
    let shorter = old.len().min(new.len()) - 1;
    let head = old.iter().zip(&new).take(shorter).take_while(|(old, new)| old == new).count();
    let ends = old.iter().rev().zip(new.iter().rev()).take(shorter - head);
    let tail = ends.take_while(|(old, new)| old == new).count();
    [&old[..head], &[INLINE_WILDCARD], &old[old.len() - tail..]].concat().join(" ")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::support::testing::seeded;
    use crate::transcript::matching::matching_prefixes;

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn loosened_lines_describe_both_screens(
            one in prop::collection::vec("[ab ]{0,6}", 0..5),
            other in prop::collection::vec("[ab ]{0,6}", 0..5),
        ) {
            let lines = loosen(&one, &other);
            for screen in [one, other] {
                prop_assert_eq!(matching_prefixes(&lines, &screen).next(), Some(lines.len()));
            }
        }
    }
}
