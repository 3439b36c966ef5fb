//! Parses guesses as people type them: with spaces or commas between the pegs, and with colours by name.

use crate::games::rules::{BadCode, Code, Colour, Game, repeated_letter};

impl Game {
    pub fn parse_typed_guess(&self, text: &str) -> Result<Code, BadCode> {
        match self.parse_guess(text) {
            Err(BadCode::UnknownWord) => Err(self.why_unlisted(text)),
            Err(_) if self.symbol_codes().is_some() => self.parse_guess(&self.pegs_in(text)?),
            parsed => parsed,
        }
    }

    /// Returns the same game in colours, if `text` is not a guess in this game but names a colour
    /// for each place.
    pub fn in_colours_for(&self, text: &str) -> Option<Self> {
        let is_a_colour =
            |peg: &&str| peg.chars().all(char::is_alphabetic) && Colour::named(peg).is_some();
        let pegs = pegs(text);
        let has_colours = pegs.len() == self.length() && pegs.iter().all(is_a_colour);
        let coloured = self.in_usual_colours()?;
        if has_colours && self.parse_typed_guess(text).is_err() { Some(coloured) } else { None }
    }

    /// Converts the pegs in `text` to the game's symbols, and joins them with no separators.
    fn pegs_in(&self, text: &str) -> Result<String, BadCode> {
        let Some(colours) = self.colours() else { return Ok(pegs(text).concat()) };
        let letter = |peg: &str| {
            let initials = colours
                .iter()
                .filter(|&&it| it != Colour::BLANK)
                .filter(|it| it.names[0].get(..1).is_some_and(|it| it.eq_ignore_ascii_case(peg)));
            match (
                Colour::named(peg).filter(|it| colours.contains(it)),
                &Vec::from_iter(initials)[..],
            ) {
                (Some(colour), _) | (None, &[&colour]) => Ok(colour.letter),
                _ => Err(BadCode::Colour {
                    found: peg.to_owned(),
                    colours: colours.iter().map(|it| it.names[0]).collect::<Vec<_>>().join(", "),
                }),
            }
        };
        pegs(text).into_iter().map(letter).collect()
    }

    /// Returns the error for an unlisted word. The error names a repeated letter if the word has
    /// one, the list is long, and no listed word repeats a letter.
    fn why_unlisted(&self, text: &str) -> BadCode {
        let repeat = repeated_letter(&self.letters().fold(text));
        let has_no_repeats = || {
            self.guess_count() > 100
                && self.guesses().all(|it| repeated_letter(&self.spell(it)).is_none())
        };
        match repeat {
            Some(letter) if has_no_repeats() => BadCode::Repeat(letter),
            _ => BadCode::UnknownWord,
        }
    }
}

/// Splits `text` into pegs, each of which is a colour's name or one character.
fn pegs(text: &str) -> Vec<&str> {
    fn split(word: &str) -> Vec<&str> {
        let has_others = word
            .chars()
            .any(|it| !it.is_ascii_digit() && Colour::named(it.encode_utf8(&mut [0; 4])).is_none());
        if Colour::named(word).is_some() || has_others && word.len() > 4 {
            vec![word]
        } else {
            word.split_inclusive(|_| true).collect()
        }
    }
    text.split([' ', ',', '\t']).flat_map(split).collect()
}

#[cfg(test)]
mod tests {
    use crate::games::rules::{Dictionary, Game, Preset, Variant};

    fn read(alphabet: &str, text: &str) -> String {
        let variant = Variant { alphabet: Some(alphabet.to_owned()), ..Variant::default() };
        let game = Preset::Mastermind.game(&variant, Dictionary::of_length).unwrap();
        game.parse_typed_guess(text).map_or_else(|fault| fault.to_string(), |code| game.spell(code))
    }

    #[test]
    fn every_way_to_write_pegs() {
        for text in
            ["RRGK", "rrgk", "r r g k", "red,red,green,black", " Red, red  GREEN b", "rr gb"]
        {
            assert_eq!(read("RGYKW_", text), "RRGK", "{text}");
        }
        assert_eq!([read("RGYKW_", "red blank . k"), read("123456", "1 1, 2 2")], ["R__K", "1122"]);
        assert_eq!(
            read("RGB", "red red green black"),
            "\"black\" is none of red, green, blue; --colors names others"
        );
        assert_eq!(read("RGB", "red red"), "its length is 2, not 4");
    }

    #[test]
    fn only_colours_turn_the_digits_into_colours() {
        let game = Game::of_digits(Preset::Mastermind, 4, 6).unwrap();
        let coloured = game.in_colours_for("red red green green").unwrap();
        assert_eq!(coloured.parse_typed_guess("RRGG"), game.parse_guess("1122"));
        assert!(
            ["1122", "quit", "BW", "0000"].iter().all(|text| game.in_colours_for(text).is_none())
        );
    }
}
