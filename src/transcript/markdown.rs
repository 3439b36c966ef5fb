//! The `console` blocks of a Markdown file, and their fences.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

const FENCE_SIGNS: [char; 2] = ['`', '~'];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fence {
    /// The index of the opening fence's line in the file.
    pub opening: usize,
    /// The index of the closing fence's line, or `None` for a block that is never closed.
    closing: Option<usize>,
    /// The prefix of each line of the block, if the block is inside a list or a quotation.
    pub margin: String,
}

impl Fence {
    /// Lengthens the fence in `lines` if a line of `screen` would close it.
    pub fn make_room_for(&self, screen: &[String], lines: &mut [String]) {
        let fence = signs_in(&lines[self.opening]).to_owned();
        let rows = screen.iter().map(|line| line.trim()).filter(|line| line.starts_with(&fence));
        let Some(longest) = rows.map(|row| signs_in(row).len()).max() else { return };
        for index in [self.opening].into_iter().chain(self.closing) {
            let signs = signs_in(&lines[index]);
            lines[index] = lines[index].replacen(signs, &fence[..1].repeat(longest + 1), 1);
        }
    }
}

/// Returns the first sequence of backticks or tildes in a line.
fn signs_in(line: &str) -> &str {
    let row = &line[line.find(FENCE_SIGNS).unwrap_or(line.len())..];
    &row[..row.len() - row.trim_start_matches(|sign| row.starts_with(sign)).len()]
}

/// Returns each `console` block's fence and its text, without the margin.
pub fn console_blocks(text: &str) -> Vec<(Fence, String)> {
    // The lines are normalized, because the Markdown parser would take a lone carriage return for a line ending, and
    // would drop a last line of spaces.
    let text: String = text.lines().map(|line| line.replace('\r', " ") + "\n").collect();
    let mut blocks = Vec::new();
    let (mut opening, mut counted) = (0, 0);
    let mut events = Parser::new(&text).into_offset_iter();
    while let Some((event, span)) = events.next() {
        let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) = event else { continue };
        if info.split([' ', ',']).next() != Some("console") {
            continue;
        }
        let block: String = (events.by_ref().map(|(event, _)| event))
            .take_while(|event| *event != Event::End(TagEnd::CodeBlock))
            .filter_map(
                |event| if let Event::Text(text) = event { Some(text.into_string()) } else { None },
            )
            .collect();
        opening += text[counted..span.start].matches('\n').count();
        counted = span.start;
        let length = block.lines().count();
        let last_line = text[span.clone()].lines().nth(length + 1);
        let closing =
            last_line.filter(|line| line.contains(FENCE_SIGNS)).map(|_| opening + length + 1);
        let before_fence = text[..span.start].rsplit('\n').next().unwrap_or_default();
        let mut margin = before_fence.replace(|character| !matches!(character, '>' | '\t'), " ");
        // Markdown takes the first space after a `>` as part of the quotation mark.
        if margin.ends_with('>') {
            margin.push(' ');
        }
        blocks.push((Fence { opening, closing, margin }, block));
    }
    blocks
}
