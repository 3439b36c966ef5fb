//! A fragment of generated Rhai, with the precedence and type that are needed to embed it in other code.

use super::types::Type;

/// The character on both sides of a Ruby line number in the generated Rhai. It cannot occur in a string there, since it
/// would be written as an escape.
const LINE_MARK: char = '\0';

/// The precedence of a fragment, on the scale of Rhai's operators. A higher level binds more tightly.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level(u8);

impl Level {
    /// Several statements, with `;` between them.
    pub const STATEMENTS: Self = Self(0);
    /// One statement that is no expression, such as an assignment.
    pub const STATEMENT: Self = Self(1);
    /// An expression that needs parentheses to be an operand: `if`, a closure, or `puts x`.
    pub const LOOSE: Self = Self(2);
    pub const UNARY: Self = Self(220);
    /// An expression that can stand before a dot.
    pub const ATOM: Self = Self(u8::MAX);

    fn of(operator: &str) -> Self {
        let precedence =
            rhai::Token::lookup_symbol_from_syntax(operator).and_then(|it| it.precedence());
        Self(precedence.map_or(Self::LOOSE.0, Into::into))
    }
}

#[derive(Debug, Clone)]
pub struct RhaiCode {
    pub text: String,
    pub level: Level,
    pub kind: Type,
    /// The number of levels of nesting, counted from the value itself, that nothing else refers to. It is 0 if the
    /// value itself may be shared.
    pub unshared_depth: u8,
}

impl RhaiCode {
    pub fn new(text: impl Into<String>, level: Level, kind: Type) -> Self {
        let unshared_depth = if kind.is_immutable() { u8::MAX } else { 0 };
        Self { text: text.into(), level, kind, unshared_depth }
    }

    pub fn atom(text: impl Into<String>, kind: Type) -> Self {
        Self::new(text, Level::ATOM, kind)
    }

    /// Returns a marker that says that the next statement comes from this line of Ruby. [`on_lines_of`] removes it.
    pub fn line(number: usize) -> Self {
        Self::new(format!("{LINE_MARK}{number}{LINE_MARK}"), Level::STATEMENT, Type::Nil)
    }

    pub fn call(function: &str, arguments: &[&Self], kind: Type) -> Self {
        let arguments: Vec<String> = arguments.iter().map(|argument| argument.argument()).collect();
        Self::atom(format!("{function}({})", arguments.join(", ")), kind)
    }

    pub fn binary(left: &Self, operator: &str, right: &Self, kind: Type) -> Self {
        let level = Level::of(operator);
        // In Rhai a sign binds more tightly than `**`, so a signed base gets parentheses to make that clear.
        let (left, right) = match operator {
            "**" => (left.within(Level::ATOM), right.within(Level::UNARY)),
            _ => (left.within(level), right.within(Level(level.0 + 1))),
        };
        let space = if operator.starts_with("..") { "" } else { " " };
        Self::new(format!("{left}{space}{operator}{space}{right}"), level, kind)
    }

    /// Joins statements, so that they run in turn and have the value of the last.
    pub fn sequence(all: impl IntoIterator<Item = Self>) -> Self {
        let mut all: Vec<Self> = all.into_iter().filter(|code| !code.text.is_empty()).collect();
        let Some(last) = all.pop() else { return Self::atom("", Type::Nil) };
        if all.is_empty() {
            return last;
        }
        let texts: Vec<&str> = all.iter().chain([&last]).map(|code| code.text.as_str()).collect();
        Self { text: texts.join("; "), level: Level::STATEMENTS, ..last }
    }

    /// Marks the value as newly made, so that nothing else refers to it. Its parts may still be
    /// shared; `parts_own_depth` is their [`Self::unshared_depth`].
    pub fn made_new(self, parts_own_depth: u8) -> Self {
        let parts = if self.kind.item().is_immutable() || self.kind == Type::Text {
            u8::MAX
        } else {
            parts_own_depth
        };
        Self { unshared_depth: self.unshared_depth.max(parts.saturating_add(1)), ..self }
    }

    /// Puts the code in a block of its own, so that its variables end with it.
    pub fn in_block(self) -> Self {
        Self { text: self.braced(), level: Level::LOOSE, ..self }
    }

    pub fn braced(&self) -> String {
        if self.text.is_empty() { "{}".to_owned() } else { format!("{{ {} }}", self.text) }
    }

    /// Returns the text for a place that needs at least `level`, in brackets if it has less.
    pub fn within(&self, level: Level) -> String {
        match self.level {
            _ if self.text.is_empty() => "nil".to_owned(),
            own if own >= level => self.text.clone(),
            own if own >= Level::LOOSE => format!("({})", self.text),
            _ if level <= Level::LOOSE => self.braced(),
            _ => format!("({})", self.braced()),
        }
    }

    pub fn argument(&self) -> String {
        self.within(Level::LOOSE)
    }

    /// Checks whether the code is short and has no side effects, so that it can be written twice.
    pub fn is_simple(&self) -> bool {
        self.text.len() <= 24
            && !self.text.contains(['(', '[', '`', '{'])
            && !self.text.contains(" =")
            && self.level > Level::LOOSE
    }
}

/// Puts each statement on the line that it has in Ruby, so that an error can show that line.
pub fn on_lines_of(ruby: &str, rhai: &str) -> String {
    let ruby_lines: Vec<&str> = ruby.split('\n').collect();
    let mut pieces = rhai.split(LINE_MARK);
    let mut text = pieces.next().unwrap_or_default().to_owned();
    let mut line = 1;
    while let (Some(Ok(number)), Some(code)) =
        (pieces.next().map(str::parse::<usize>), pieces.next())
    {
        if number > line {
            let indentation = ruby_lines[number - 1].split(|it: char| !it.is_whitespace()).next();
            text.truncate(text.trim_end_matches(' ').len());
            text.extend(["\n".repeat(number - line).as_str(), indentation.unwrap_or_default()]);
            line = number;
        }
        text.push_str(code.strip_prefix("; ").unwrap_or(code));
    }
    text
}
