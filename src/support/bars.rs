//! Counts drawn as bars of text.

use unicode_width::UnicodeWidthStr;

const LONGEST_BAR: u128 = 40;

/// One row of a histogram.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Bar {
    pub label: String,
    pub count: u64,
}

/// Draws a line for each bar. Only a count of zero has an empty bar.
pub fn draw(bars: &[Bar]) -> String {
    let most = bars.iter().map(|bar| bar.count).max().unwrap_or(0);
    let label_width = bars.iter().map(|bar| bar.label.width()).max().unwrap_or(0);
    let count_width = most.to_string().len();
    let line = |Bar { label, count }: &Bar| {
        let length = (u128::from(*count) * LONGEST_BAR).div_ceil(u128::from(most).max(LONGEST_BAR));
        let padding = " ".repeat(label_width - label.width());
        let line =
            format!("{padding}{label}  {count:>count_width$}  {}", "#".repeat(length as usize));
        format!("{}\n", line.trim_end())
    };
    bars.iter().map(line).collect()
}
