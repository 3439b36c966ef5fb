//! Codes laid out for vector instructions.

use super::vector::{Bytes, LANES};
use crate::games::rules::{Code, Game, Pattern};

/// A list of codes, stored in blocks of [`LANES`] codes. A block has one vector for each place,
/// which holds the symbol that each of its codes has there.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Columns {
    length: usize,
    count: usize,
    places: Vec<Bytes>,
}

impl Columns {
    pub fn new(game: &Game, codes: impl IntoIterator<Item = Code>) -> Self {
        let mut columns = Self { length: game.code_width(), count: 0, places: Vec::new() };
        codes.into_iter().for_each(|code| columns.push(code.symbols()));
        columns
    }

    /// Lists the same codes as [`Game::secrets`], but faster, since it needs no divisions to work out each code.
    pub fn of_secrets(game: &Game) -> Self {
        let Some(codes) = game.symbol_codes() else { return Self::new(game, game.secrets()) };
        let mut columns = Self::new(game, []);
        columns.places.reserve((game.secret_count() as usize).div_ceil(LANES) * game.length());
        let symbols = (1 << game.symbol_count()) - 1;
        columns.push_completions(codes.secrets, &mut [0; Code::MAX_LENGTH], 0, symbols);
        columns
    }

    /// Returns the codes at these indexes.
    pub fn picked(&self, indexes: &[u32]) -> Self {
        let mut places = vec![[0; LANES]; indexes.len().div_ceil(LANES) * self.length];
        for (block, indexes) in places.chunks_mut(self.length).zip(indexes.chunks(LANES)) {
            for (lane, &index) in indexes.iter().enumerate() {
                let own = &self.places[index as usize / LANES * self.length..][..self.length];
                for (to, from) in block.iter_mut().zip(own) {
                    to[lane] = from[index as usize % LANES];
                }
            }
        }
        Self { length: self.length, count: indexes.len(), places }
    }

    /// Pushes, in ascending order, every code that starts with `code[..place]`. `allowed` has a bit
    /// for each symbol that may still be used.
    fn push_completions(&mut self, pattern: Pattern, code: &mut [u8], place: usize, allowed: u64) {
        let mut untried = allowed & !u64::from(pattern.bars_leading_zero() && place == 0);
        while untried != 0 {
            code[place] = untried.trailing_zeros() as u8;
            untried &= untried - 1;
            if place + 1 == self.length {
                self.push(&code[..self.length]);
            } else {
                let used = u64::from(pattern.is_distinct()) << code[place];
                self.push_completions(pattern, code, place + 1, allowed & !used);
            }
        }
    }

    #[inline]
    fn push(&mut self, symbols: &[u8]) {
        let lane = self.count % LANES;
        if lane == 0 {
            self.places.resize(self.places.len() + self.length, [0; LANES]);
        }
        let block = self.places.len() - self.length;
        for (place, &symbol) in self.places[block..].iter_mut().zip(symbols) {
            place[lane] = symbol;
        }
        self.count += 1;
    }

    pub fn len(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn get(&self, index: usize) -> Code {
        let mut symbols = [0; Code::MAX_LENGTH];
        let block = &self.places[index / LANES * self.length..][..self.length];
        for (symbol, place) in symbols.iter_mut().zip(block) {
            *symbol = place[index % LANES];
        }
        Code::new(&symbols[..self.length])
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Code> + '_ {
        (0..self.count).map(|index| self.get(index))
    }

    /// Returns the blocks. The unused lanes of the last block are padding, and must be ignored.
    pub fn blocks(&self) -> std::slice::ChunksExact<'_, Bytes> {
        self.places.chunks_exact(self.length)
    }
}
