//! Comparing what a program shows with a handout's messages, exactly or loosely.

/// The placeholder for any number in a message.
const ANY_NUMBER: &str = "{n}";

/// Checks whether `line` is exactly `message`, in which `{n}` stands for any number.
pub fn is_exactly(line: &str, message: &str) -> bool {
    let Some((start, rest)) = message.split_once(ANY_NUMBER) else { return line == message };
    let after = line.strip_prefix(start).unwrap_or_default();
    let length = number_length(after);
    length > 0 && is_exactly(&after[length..], rest)
}

/// Checks whether `text` ends with `question`, ignoring spaces, letter case, punctuation and numbers.
pub fn ends_loosely_with(text: &str, question: &str) -> bool {
    match letters(question) {
        wanted if wanted.is_empty() => {
            !question.trim().is_empty() && text.trim_end().ends_with(question.trim())
        }
        wanted => letters(text).ends_with(&wanted),
    }
}

pub fn contains_loosely(text: &str, message: &str) -> bool {
    letters(text).contains(&letters(message))
}

/// Returns the numbers in `text` as they are written, without signs.
pub fn numbers_in(text: &str) -> Vec<&str> {
    let (mut numbers, mut rest) = (Vec::new(), text);
    while let Some(start) = rest.find(|it: char| it.is_ascii_digit()) {
        let (number, after) = rest[start..].split_at(number_length(&rest[start..]));
        numbers.push(number);
        rest = after;
    }
    numbers
}

/// Returns the length of the number at the start of `text`, with its decimals.
fn number_length(text: &str) -> usize {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let whole = digits(text);
    match text[whole..].strip_prefix('.').map(digits) {
        Some(decimals @ 1..) if whole > 0 => whole + 1 + decimals,
        _ => whole,
    }
}

fn letters(text: &str) -> String {
    let text = text.replace(ANY_NUMBER, "");
    text.chars().filter(|it| it.is_alphabetic()).flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::support::testing::seeded;

    #[test]
    fn only_the_loose_comparison_forgives_a_space() {
        assert!(is_exactly("Guesses/game = 4.80", "Guesses/game = {n}"));
        assert!(!is_exactly("Guesses/game =4.8", "Guesses/game = {n}"));
        assert!(!is_exactly("in  guesses", "in {n} guesses"));
        assert!(ends_loosely_with("clue: picayour Guess?", "Your guess? "));
        assert!(ends_loosely_with("1 + 2 -\n?>", "?> ") && !ends_loosely_with("Dammit!", "?> "));
        assert!(!ends_loosely_with("Play again? ", ""));
        assert_eq!(numbers_in("é 4.8, -3. .5 1.2.3"), ["4.8", "3", "5", "1.2", "3"]);
    }

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn a_line_matches_itself_with_its_numbers_left_open(line in "[é .0-2-]{0,12}") {
            let open = numbers_in(&line).iter().fold(line.clone(), |text, number| {
                text.replacen(number, ANY_NUMBER, 1)
            });
            prop_assert!(is_exactly(&line, &open), "{open}");
        }
    }
}
