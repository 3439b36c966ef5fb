//! The grid of coloured squares that Wordle gives its players to share.

/// The names by which chat programs spell the squares.
const SQUARE_NAMES: [(&str, &str); 12] = [
    (":large_green_square:", "🟩"),
    (":green_square:", "🟩"),
    (":large_yellow_square:", "🟨"),
    (":yellow_square:", "🟨"),
    (":large_orange_square:", "🟧"),
    (":orange_square:", "🟧"),
    (":large_blue_square:", "🟦"),
    (":blue_square:", "🟦"),
    (":black_large_square:", "⬛"),
    (":black_square:", "⬛"),
    (":white_large_square:", "⬜"),
    (":white_square:", "⬜"),
];
const SQUARES: [char; 6] = ['🟩', '🟨', '🟧', '🟦', '⬛', '⬜'];

/// Replaces the names of squares in `text` with the squares themselves.
pub fn with_squares(text: &str) -> String {
    SQUARE_NAMES.iter().fold(text.to_owned(), |text, (name, square)| text.replace(name, square))
}

/// The rows of a share grid, which may be incomplete, and the words that were typed around them.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct ShareGrid {
    /// The number of rows that the grid's header gives, if it has a header.
    pub announced_rows: Option<usize>,
    pub rows: Vec<String>,
    /// The words of the game's length that stand outside the header.
    pub words: Vec<String>,
}

impl ShareGrid {
    /// Reads a grid, or returns `None` if `text` has neither a header nor squares. The last row is
    /// short if squares are missing.
    pub fn parse(text: &str, length: usize) -> Option<Self> {
        let (text, mut grid) = (with_squares(text), Self::default());
        for line in text.lines() {
            let fields: Vec<&str> = line.split_whitespace().collect();
            let header_end = fields.iter().position(|field| rows_in_score(field).is_some());
            grid.announced_rows =
                header_end.and_then(|at| rows_in_score(fields[at])).or(grid.announced_rows);
            let rest = fields[header_end.map_or(0, |at| at + 1)..].join(" ");
            let squares: Vec<char> = rest.chars().filter(|it| SQUARES.contains(it)).collect();
            grid.rows.extend(squares.chunks(length).map(String::from_iter));
            if !line.contains("://") {
                let words = rest
                    .split(|it: char| !it.is_alphabetic())
                    .filter(|word| word.chars().count() == length);
                grid.words.extend(words.map(str::to_owned));
            }
        }
        if grid.announced_rows.is_none() && grid.rows.is_empty() { None } else { Some(grid) }
    }
}

/// Returns the number of rows that a header's score stands for. A score is like `4/6`, or `X/6*`
/// after a loss in hard mode.
fn rows_in_score(field: &str) -> Option<usize> {
    let (used, most) = field.trim_end_matches('*').split_once('/')?;
    let most: u8 = most.parse().ok()?;
    if used.eq_ignore_ascii_case("x") {
        Some(most.into())
    } else {
        used.parse::<u8>().ok().map(Into::into)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grid_is_read_with_its_header_its_names_and_its_words() {
        let text = "Daily Wordle 1,234 X/6*\r\n\n⬛\u{fe0f}🟨⬜🟩🟩 ||crane||\n:large_green_square::yellow_square: :black_large_square:🟦🟧\nhttps://example.org/games";
        let rows = vec!["⬛🟨⬜🟩🟩".to_owned(), "🟩🟨⬛🟦🟧".to_owned()];
        assert_eq!(
            ShareGrid::parse(text, 5),
            Some(ShareGrid { announced_rows: Some(6), rows, words: vec!["crane".into()] })
        );
        assert_eq!(ShareGrid::parse("crane GY..G", 5), None);
    }
}
