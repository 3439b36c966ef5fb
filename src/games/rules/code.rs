//! A code, which is a secret or a guess.

/// A row of symbols, each an index into its game's alphabet. In a custom game, whose codes are
/// arbitrary texts, it holds the number of a text instead.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Code {
    symbols: [u8; Self::MAX_LENGTH],
    length: u8,
}

impl Code {
    pub const MAX_LENGTH: usize = 15;
    pub const NUMBER_WIDTH: usize = size_of::<u32>();

    /// Makes a code from at most [`Self::MAX_LENGTH`] symbols.
    pub fn new(symbols: &[u8]) -> Self {
        let mut code = Self { symbols: [0; Self::MAX_LENGTH], length: symbols.len() as u8 };
        code.symbols[..symbols.len()].copy_from_slice(symbols);
        code
    }

    pub fn numbered(number: u32) -> Self {
        Self::new(&number.to_be_bytes())
    }

    /// Returns the number of a code that [`Self::numbered`] made.
    #[inline]
    pub fn number(&self) -> u32 {
        u32::from_be_bytes(std::array::from_fn(|place| self.symbols[place]))
    }

    pub fn symbols(&self) -> &[u8] {
        &self.symbols[..usize::from(self.length)]
    }
}
