//! Finds the characters of a string by their index, in constant time.
//!
//! A string is UTF-8, so counting or finding its characters takes a pass over it. The results of that pass are cached
//! for the last few long strings.

use std::cell::RefCell;
use std::ops::Range;

use rhai::ImmutableString;

use super::list::place_of;

/// A string of up to this many bytes is simply scanned, which is quicker than looking up its cached index.
const SHORT: usize = 32;
const MAX_INDEXES: usize = 8;
/// An index stores a byte offset once in this many characters.
const STRIDE: usize = 8;

thread_local! {
    /// The cached indexes, with the newest last.
    static INDEXES: RefCell<Vec<Index>> = const { RefCell::new(Vec::new()) };
}

struct Index {
    /// This copy keeps the string from being changed or freed, so its address identifies it.
    text: ImmutableString,
    length: usize,
    /// The byte offset of every `STRIDE`th character. They are computed only as far as they are needed.
    offsets: Vec<usize>,
    /// The character position and byte offset of the last lookup. A loop over a string asks for the same or the next.
    last: (usize, usize),
}

impl Index {
    /// Returns the byte offset of the character at `place`, which must not be above the length.
    #[inline]
    fn offset(&mut self, place: usize) -> usize {
        if self.length == self.text.len() {
            return place;
        }
        let (last_place, last_offset) = self.last;
        let offset = match place.checked_sub(last_place) {
            Some(0) => last_offset,
            Some(1) => skip(&self.text, last_offset, 1),
            _ => self.search(place),
        };
        self.last = (place, offset);
        offset
    }

    fn search(&mut self, place: usize) -> usize {
        while self.offsets.len() <= place / STRIDE {
            let next = self.offsets.last().map_or(0, |&last| skip(&self.text, last, STRIDE));
            self.offsets.push(next);
        }
        skip(&self.text, self.offsets[place / STRIDE], place % STRIDE)
    }
}

/// Returns the offset that is `count` characters after `start`, or else the end.
#[inline]
fn skip(text: &str, start: usize, count: usize) -> usize {
    text[start..].char_indices().nth(count).map_or(text.len(), |(offset, _)| start + offset)
}

#[inline]
fn with_index<T>(text: &ImmutableString, work: impl FnOnce(&mut Index) -> T) -> T {
    INDEXES.with_borrow_mut(|indexes| {
        let known = indexes.iter().rposition(|index| index.text.ptr_eq(text));
        let at = known.unwrap_or_else(|| add_index(indexes, text));
        work(&mut indexes[at])
    })
}

#[cold]
fn add_index(indexes: &mut Vec<Index>, text: &ImmutableString) -> usize {
    indexes.retain(|index| index.text.strong_count() > 1);
    if indexes.len() == MAX_INDEXES {
        indexes.remove(0);
    }
    indexes.push(Index {
        text: text.clone(),
        length: text.chars().count(),
        offsets: Vec::new(),
        last: (0, 0),
    });
    indexes.len() - 1
}

/// Changes a string, and updates its index if it has one. The index releases its copy of the string first, since the
/// change would otherwise have to copy the text.
fn change(
    text: &mut ImmutableString,
    change_text: impl FnOnce(&mut ImmutableString),
    change_index: impl FnOnce(&mut Index),
) {
    INDEXES.with_borrow_mut(|indexes| {
        let Some(at) = indexes.iter().rposition(|index| index.text.ptr_eq(text)) else {
            return change_text(text);
        };
        let Index { length, offsets, text: old, .. } = indexes.remove(at);
        drop(old);
        change_text(text);
        change_index(indexes.push_mut(Index { text: text.clone(), length, offsets, last: (0, 0) }));
    });
}

/// Empties the cache, which frees the strings that only their indexes still hold.
pub fn forget_indexes() {
    INDEXES.take();
}

#[inline]
pub fn length(text: &ImmutableString) -> usize {
    if text.len() <= SHORT { text.chars().count() } else { with_index(text, |index| index.length) }
}

/// Returns the offset of the character at `place`, or the end if there are too few.
#[inline]
fn offset(text: &ImmutableString, place: usize) -> usize {
    match text.as_bytes().get(..place) {
        Some(before) if place <= SHORT && before.is_ascii() => place,
        _ if text.len() <= SHORT => skip(text, 0, place),
        _ => with_index(text, |index| index.offset(place.min(index.length))),
    }
}

#[inline]
fn place_in(text: &ImmutableString, index: i64) -> Option<usize> {
    usize::try_from(index).ok().or_else(|| place_of(index, length(text)))
}

/// Returns the character at an index. A negative index counts from the end.
#[inline]
pub fn character_at(text: &ImmutableString, index: i64) -> Option<char> {
    text[offset(text, place_in(text, index)?)..].chars().next()
}

pub fn part(text: &ImmutableString, places: Range<usize>) -> &str {
    &text[offset(text, places.start)..offset(text, places.end)]
}

/// Returns `None` if the string has no such index.
pub fn set_character(text: &mut ImmutableString, index: i64, new: char) -> Option<()> {
    let place = place_in(text, index)?;
    let start = offset(text, place);
    let old_bytes = start..start + text[start..].chars().next()?.len_utf8();
    let moves_others = old_bytes.len() != new.len_utf8();
    change(
        text,
        |text| text.make_mut().replace_range(old_bytes, new.encode_utf8(&mut [0; 4])),
        |index| {
            if moves_others {
                index.offsets.truncate(place / STRIDE + 1);
            }
        },
    );
    Some(())
}

pub fn append(text: &mut ImmutableString, more: &str) {
    let push = |text: &mut ImmutableString| text.make_mut().push_str(more);
    if text.len() <= SHORT {
        push(text);
    } else {
        change(text, push, |index| index.length += more.chars().count());
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::support::testing::seeded;

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn a_string_acts_as_its_list_of_characters(
            start in "[ab]{0,60}[aé日🎲]{0,40}",
            steps in prop::collection::vec((0..3, -110..110i64, "[aé日🎲]"), 0..40),
        ) {
            let (mut text, mut list) = (ImmutableString::from(&start), Vec::from_iter(start.chars()));
            let original = text.clone();
            for (kind, index, piece) in steps {
                let (place, new) = (place_of(index, list.len()), piece.chars().next().unwrap());
                prop_assert_eq!(character_at(&text, index), place.map(|place| list[place]));
                if kind == 0 {
                    append(&mut text, &piece);
                    list.push(new);
                } else if kind == 1 {
                    let is_set = set_character(&mut text, index, new);
                    prop_assert_eq!(is_set, place.map(|place| list[place] = new));
                }
                let tail = place.unwrap_or(0)..list.len();
                prop_assert_eq!(part(&text, tail.clone()), String::from_iter(&list[tail]));
                prop_assert_eq!(length(&text), list.len());
            }
            prop_assert_eq!(original.as_str(), start);
        }
    }
}
