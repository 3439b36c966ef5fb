//! Finds where a Ruby construct ends from its tokens alone. A construct that cannot be translated is thus still read to
//! its end and refused as a whole.

use std::collections::VecDeque;

use super::{Refusal, Untranslated};
use crate::language::syntax::lexer::is_word_character;

/// An entry with one of these words is taken for Rhai with a mistake, even if it is valid Ruby.
pub const RHAI_WORDS: [&str; 7] = ["const", "fn", "import", "let", "switch", "this", "throw"];
/// Ruby's core classes. A `class` with one of these names adds methods to an existing type.
const CORE_CLASSES: [&str; 8] =
    ["Array", "Enumerable", "Hash", "Integer", "Kernel", "Numeric", "Object", "String"];

/// A construct that has been opened and not yet closed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Open {
    /// The first line of an `if`, a `while` or a similar construct. A `do` there does not open another block.
    Head,
    /// The body of a construct, which waits for its `end`.
    Body,
    /// A `class` or `module` of the user's own, whose methods hide no built-in function.
    Class,
    Bracket,
    Text(Quote),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Quote {
    opener: char,
    closer: char,
    interpolates: bool,
}

/// A scanner that takes a text line by line, and tracks its open constructs and the signs of its language.
#[derive(Debug, Default)]
pub struct Outline {
    open: Vec<Open>,
    /// The lines that will end the open heredocs and `=begin` comments.
    terminators: VecDeque<String>,
    has_ended: bool,
    follows_operand: bool,
    awaits_operand: bool,
    lines: usize,
    has_ruby_mark: bool,
    has_rhai_mark: bool,
    refusal: Option<Refusal>,
    /// The text, with empty lines for `=begin` comments and without what follows `__END__`.
    pub code: String,
    /// The names that the text gives to functions and classes.
    pub defined: Vec<String>,
}

impl Outline {
    pub fn of(text: &str) -> Self {
        let mut outline = Self::default();
        for line in text.split('\n') {
            outline.push_line(line);
        }
        outline
    }

    pub fn push_line(&mut self, line: &str) {
        self.lines += 1;
        if self.has_ended {
            return;
        }
        if self.lines > 1 {
            self.code.push('\n');
        }
        let first_word = line.split_whitespace().next().unwrap_or_default();
        if let Some(terminator) = self.terminators.front() {
            if line.trim() == terminator || (terminator == "=end" && first_word == "=end") {
                self.terminators.pop_front();
            }
        } else if self.is_in_string() {
            self.refuse("a string of several lines is not translated; write `\\n` in it");
            self.scan(line);
        } else if line.starts_with("=begin") && first_word == "=begin" {
            self.has_ruby_mark = true;
            self.terminators.push_back("=end".to_owned());
        } else if line.trim_end() == "__END__" {
            (self.has_ruby_mark, self.has_ended) = (true, true);
        } else {
            self.follows_operand = false;
            self.scan(line);
        }
    }

    /// Checks whether the text needs more lines to be complete.
    pub fn is_unfinished(&self) -> bool {
        !self.open.is_empty() || !self.terminators.is_empty() || self.awaits_operand
    }

    /// Whether a keyword waits for its `end`.
    pub fn awaits_end(&self) -> bool {
        self.open.iter().any(|open| matches!(open, Open::Head | Open::Body | Open::Class))
    }

    pub fn is_in_string(&self) -> bool {
        matches!(self.open.last(), Some(Open::Text(_)))
    }

    /// The quote that would end the open string.
    pub fn closing_quote(&self) -> Option<char> {
        match self.open.last()? {
            Open::Text(quote) => Some(quote.closer),
            _ => None,
        }
    }

    /// Checks whether the text has reached `__END__`, after which all lines are data.
    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// Checks whether the text has something that only Ruby has, such as a `def`, and nothing that only Rhai has.
    pub fn is_surely_ruby(&self) -> bool {
        self.has_ruby_mark && !self.has_rhai_mark
    }

    pub fn may_be_ruby(&self) -> bool {
        !self.has_rhai_mark
    }

    /// How many steps the next line is indented.
    pub fn depth(&self) -> usize {
        if self.is_in_string() || !self.terminators.is_empty() { 0 } else { self.open.len().max(1) }
    }

    /// Returns the refusal for the text's first heredoc or string of several lines.
    pub(super) fn refusal(&self) -> Option<Refusal> {
        self.refusal.clone()
    }

    fn refuse(&mut self, reason: &str) {
        let line = if self.is_in_string() { self.lines - 1 } else { self.lines };
        self.refusal.get_or_insert(Refusal { why: Untranslated::Refused(reason.to_owned()), line });
    }

    fn scan(&mut self, line: &str) {
        self.code.push_str(line);
        let mut rest = line;
        while !rest.is_empty() {
            let length = match self.open.last() {
                Some(&Open::Text(quote)) => self.take_text(rest, quote),
                _ => self.take_token(&line[..line.len() - rest.len()], rest),
            };
            rest = &rest[length..];
        }
        // An open regular expression is closed at the end of the line, since a stray slash is far more common than a
        // regular expression of several lines.
        self.open.pop_if(|open| matches!(open, Open::Text(quote) if quote.closer == '/'));
        if !self.awaits_operand {
            self.end_head();
        }
    }

    fn end_head(&mut self) {
        if let Some(open @ Open::Head) = self.open.last_mut() {
            *open = Open::Body;
        }
    }

    /// Scans the next character, escape or `#{` of a string at the start of `rest`, and returns its length.
    fn take_text(&mut self, rest: &str, quote: Quote) -> usize {
        let mut characters = rest.chars();
        let first = characters.next().unwrap_or_default();
        if first == '\\' {
            return 1 + characters.next().map_or(0, char::len_utf8);
        } else if quote.interpolates && rest.starts_with("#{") {
            self.open.push(Open::Bracket);
            self.follows_operand = false;
            return 2;
        } else if first == quote.closer {
            self.open.pop();
            (self.follows_operand, self.awaits_operand) = (true, false);
        } else if first == quote.opener {
            self.open.push(Open::Text(quote));
        }
        first.len_utf8()
    }

    /// Scans the token at the start of `rest`, and returns its length. `before` is the part of the line before it.
    fn take_token(&mut self, before: &str, rest: &str) -> usize {
        let first = rest.chars().next().unwrap_or_default();
        let after = &rest[first.len_utf8()..];
        if first.is_whitespace() {
            return first.len_utf8();
        } else if rest.starts_with("//") || rest.starts_with("/*") {
            self.has_rhai_mark |= !before.ends_with('(');
        } else if rest.starts_with("#{") || rest.starts_with("#\"") {
            self.has_rhai_mark = true;
        } else if first == '`' || (first == '|' && before.trim_end().ends_with(['(', '=', ','])) {
            self.has_rhai_mark |= !self.has_ruby_mark;
        } else if first == '#' {
            self.has_ruby_mark = true;
            return rest.len();
        }
        // In `puts /x/` and `puts <<TEXT`, the spaces show that a value starts.
        let starts_value = !self.follows_operand
            || (before.ends_with(' ') && !after.trim_start_matches('<').starts_with([' ', '=']));
        let followed_operand = std::mem::replace(&mut self.follows_operand, true);
        self.awaits_operand = false;
        match first {
            _ if is_word_character(first) => return self.take_word(before, rest, followed_operand),
            '"' | '\'' | '`' if !before.ends_with('$') => self.open_text(first, first != '\''),
            '/' if !followed_operand || (starts_value && after.contains('/')) => {
                self.open_text(first, true);
            }
            '%' if starts_value && let Some(length) = self.take_percent_literal(after) => {
                return 1 + length;
            }
            '<' if starts_value && let Some(length) = self.take_heredoc(rest) => return length,
            '(' | '[' | '{' => self.open_bracket(first, before, after, followed_operand),
            ')' | ']' | '}' => drop(self.open.pop_if(|open| *open == Open::Bracket)),
            _ => {
                if first == ';' {
                    self.end_head();
                }
                let is_endless_range = first == '.' && before.ends_with('.');
                self.awaits_operand = !matches!(first, ';' | '|') && !is_endless_range;
                self.awaits_operand |= first == '|' && before.ends_with(" |");
                self.follows_operand = false;
            }
        }
        first.len_utf8()
    }

    fn open_bracket(&mut self, bracket: char, before: &str, after: &str, follows_operand: bool) {
        let has_parameters = after.trim_start().starts_with('|');
        let follows_head = match self.open.last() {
            Some(Open::Head) => follows_operand,
            Some(Open::Body) => before.trim().is_empty() && after.trim().is_empty(),
            _ => false,
        };
        let is_block = bracket == '{';
        self.has_ruby_mark |= is_block && has_parameters && follows_operand;
        self.has_rhai_mark |= is_block && follows_head && !has_parameters && !self.has_ruby_mark;
        self.open.push(Open::Bracket);
        self.follows_operand = false;
    }

    fn open_text(&mut self, opener: char, interpolates: bool) {
        let closer = "([{<".find(opener).map_or(opener, |at| char::from(b")]}>"[at]));
        self.open.push(Open::Text(Quote { opener, closer, interpolates }));
    }

    /// Opens a literal such as `%w[` or `%q(`, and gives the length of its opening. `rest` starts
    /// after the `%`.
    fn take_percent_literal(&mut self, rest: &str) -> Option<usize> {
        let after_letter = rest.strip_prefix(['w', 'W', 'i', 'I', 'q', 'Q', 'r'])?;
        let opener = after_letter.chars().next().filter(|&it| "([{<|!/".contains(it))?;
        if rest.starts_with('w') && "([{".contains(opener) {
            // A list of words may take several lines, which a string may not.
            self.open.push(Open::Bracket);
        } else {
            self.open_text(opener, false);
        }
        Some(2)
    }

    fn take_heredoc(&mut self, rest: &str) -> Option<usize> {
        let marked = rest.strip_prefix("<<")?;
        let quoted = marked.strip_prefix(['~', '-']).unwrap_or(marked);
        let name = quoted.strip_prefix(['"', '\'']).unwrap_or(quoted);
        let after = name.trim_start_matches(is_word_character);
        if !name.starts_with(char::is_uppercase) && !marked.starts_with('~') {
            return None;
        }
        self.terminators.push_back(name[..name.len() - after.len()].to_owned());
        self.has_ruby_mark = true;
        self.refuse("a heredoc is not translated; write a string with `\\n` in it");
        let after = after.strip_prefix(&quoted[..quoted.len() - name.len()]).unwrap_or(after);
        Some(rest.len() - after.len())
    }

    fn take_word(&mut self, before: &str, rest: &str, follows_operand: bool) -> usize {
        let word = name_at(rest);
        let after = &rest[word.len()..];
        let is_method = before.ends_with('.') && !before.ends_with("..");
        let is_label = after.starts_with(':') && !after.starts_with("::");
        let is_assigned = after.trim_start().starts_with('=');
        if is_method || is_label || before.ends_with([':', '@', '$']) {
            return word.len();
        }
        let names_next = after.starts_with(' ') && !name_at(after.trim_start()).is_empty();
        let opened = match word {
            _ if RHAI_WORDS.contains(&word) => {
                self.has_rhai_mark |= !is_assigned && !self.has_ruby_mark;
                return word.len();
            }
            "def" if !is_assigned || after.starts_with(" ==") => return self.take_def(rest),
            "class" if names_next && starts_rhai_class(after) => {
                self.has_rhai_mark = true;
                return word.len();
            }
            "class" | "module" if names_next || after.starts_with(" <<") => {
                self.class(name_at(after.trim_start()))
            }
            "if" | "unless" | "while" | "until" | "for" if !follows_operand => Open::Head,
            "do" if after.trim_start().starts_with('{') => {
                self.has_rhai_mark = true;
                return word.len();
            }
            "do" if self.open.last() == Some(&Open::Head) => {
                self.end_head();
                self.follows_operand = false;
                return word.len();
            }
            "do" => Open::Body,
            // In Rhai these two are valid variable names, so they open a block only if no operator follows.
            "begin" | "case"
                if !after.trim_start().starts_with(|it| "=.,)]+-*/%<>".contains(it)) =>
            {
                Open::Body
            }
            "end" if self.awaits_end() => {
                self.has_ruby_mark = true;
                // The `end` also closes any brackets that were left open, so that they cannot keep the construct open
                // for ever.
                while self.open.pop() == Some(Open::Bracket) {}
                return word.len();
            }
            "and" | "or" | "not" | "then" | "else" | "elsif" | "when" | "in" | "if" | "unless"
            | "while" | "until" => {
                (self.follows_operand, self.awaits_operand) = (false, matches!(word, "and" | "or"));
                return word.len();
            }
            _ => return word.len(),
        };
        let is_alone = after.trim().is_empty();
        self.has_ruby_mark |= opened != Open::Head && (follows_operand || names_next || !is_alone);
        self.open.push(opened);
        self.follows_operand = false;
        word.len()
    }

    fn class(&mut self, name: &str) -> Open {
        if CORE_CLASSES.contains(&name) {
            return Open::Body;
        }
        self.define(name);
        Open::Class
    }

    fn define(&mut self, name: &str) {
        if !name.is_empty() && !self.open.contains(&Open::Class) {
            self.defined.push(name.to_owned());
        }
    }

    /// Scans `def` and the name after it, which may be a keyword or an operator, and returns their length.
    fn take_def(&mut self, rest: &str) -> usize {
        let named = rest["def".len()..].trim_start();
        let after = named.trim_start_matches(|it: char| !it.is_whitespace() && !"(;".contains(it));
        self.define(name_at(named));
        self.has_ruby_mark = true;
        let after_parameters = match after.strip_prefix('(') {
            Some(parameters) => parameters.split_once(')').map_or("", |(_, after)| after),
            None => after,
        };
        // `def double(n) = 2 * n` has no `end`.
        if !after_parameters.trim_start().starts_with('=') {
            self.open.push(Open::Body);
        }
        rest.len() - after.len()
    }
}

/// Checks whether the text after the word `class` has Rhai's syntax: a name and then `{` or `extends`.
fn starts_rhai_class(text: &str) -> bool {
    let after_name = text.trim_start().trim_start_matches(is_word_character).trim_start();
    after_name.starts_with('{') || name_at(after_name) == "extends"
}

/// The name that `text` starts with, which may end in `?` or `!`.
fn name_at(text: &str) -> &str {
    let after = text.trim_start_matches(is_word_character);
    let has_mark = after.len() < text.len() && after.starts_with(['?', '!']);
    &text[..text.len() - after.len() + usize::from(has_mark)]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::support::testing::seeded;

    #[test]
    fn a_construct_is_open_until_its_last_line() {
        for text in [
            "def f(a)\n  return 1 if a.end\n  x = if a then 'end' else :end end\nend",
            "class A < B\n  def ==(other) = true\n  def class\n  end\nend",
            "while a do\n  b.each do |c| # do\n  end until d\nend",
            "x = <<~A + <<-'B'\n  B\n  def\n  A\nB",
            "=begin\nend\n=end",
            "a.each { |x|\n  puts \"#{x.map { '\"' }} }\"\n}",
            "if a =~ /'(/ and\n  b\nend",
            "puts 1,\n  2",
            "x = %w[a\n b]",
            "x = %q(a (\n) b\n)",
            "x = 'a\nb'",
            "begin\n  f(if: 1)\nrescue\nend while a",
            "case a\nwhen 1 then b / 2\nend",
        ] {
            let mut outline = Outline::default();
            let open = text.lines().map(|line| {
                outline.push_line(line);
                outline.is_unfinished()
            });
            let open: Vec<bool> = open.collect();
            assert_eq!(open.iter().position(|&it| !it), Some(open.len() - 1), "{text}");
        }
    }

    #[test]
    fn only_names_that_could_hide_a_built_in_one_are_listed() {
        let text = "class Bagels\n def play\n end\nend\nclass Integer\n def prime?() = 1\nend";
        assert_eq!(Outline::of(text).defined, ["Bagels", "prime?"]);
    }

    proptest! {
        #![proptest_config(seeded(5000))]

        #[test]
        fn every_line_keeps_its_number(text in r##"([aAé \n"'`#{}()/%w<~\\=]|def |end|=begin){0,16}"##) {
            prop_assert_eq!(Outline::of(&text).code.split('\n').count(), text.split('\n').count());
        }
    }
}
