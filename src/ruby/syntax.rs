//! The syntax tree of the subset of Ruby that is translated.

pub struct RubyEntry {
    pub statements: Vec<Expr>,
    /// Whether the entry ends with `;`, so that its value is not shown.
    pub hides_value: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Expr {
    /// A marker before a statement that starts a new line. It holds that line's number.
    Line(usize),
    Nil,
    Bool(bool),
    /// An integer as Rhai writes it, with its sign.
    Integer(String),
    Float(String),
    Text(String),
    /// A string with `#{...}` in it.
    Interpolation(Vec<Expr>),
    Symbol(String),
    Array(Vec<Expr>),
    Hash(Vec<[Expr; 2]>),
    Range {
        start: Box<Expr>,
        end: Option<Box<Expr>>,
        includes_end: bool,
    },
    /// A variable, a constant such as `Math::PI`, or a call with no arguments.
    Name(String),
    Splat(Box<Expr>),
    Negative(Box<Expr>),
    Not(Box<Expr>),
    Binary {
        operator: &'static str,
        left: Box<Expr>,
        right: Box<Expr>,
    },
    /// An assignment. For `+=` and its like, `operator` is the part before the `=`.
    Assign {
        target: Box<Expr>,
        operator: Option<&'static str>,
        value: Box<Expr>,
    },
    AssignMany {
        targets: Vec<Expr>,
        values: Vec<Expr>,
    },
    /// A call of a function or a method. An index is a call of `[]`.
    Call(Call),
    Sequence(Vec<Expr>),
    If {
        condition: Box<Expr>,
        then: Vec<Expr>,
        otherwise: Vec<Expr>,
    },
    /// A `case` with a subject. Its `when`s are a chain of `If`, whose tests compare with [`Self::Subject`].
    Case {
        subject: Box<Expr>,
        tests: Box<Expr>,
    },
    Subject,
    While {
        condition: Box<Expr>,
        body: Vec<Expr>,
    },
    For {
        variable: String,
        items: Box<Expr>,
        body: Vec<Expr>,
    },
    Def {
        name: String,
        parameters: Vec<String>,
        body: Vec<Expr>,
    },
    Lambda(Block),
    Jump(Jump, Option<Box<Expr>>),
    Yield(Vec<Expr>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Jump {
    Break,
    Next,
    Return,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Call {
    pub receiver: Option<Box<Expr>>,
    pub name: String,
    pub arguments: Vec<Expr>,
    pub block: Option<Block>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Block {
    pub parameters: Vec<RubyParameter>,
    pub body: Vec<Expr>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum RubyParameter {
    Name(String),
    /// A pattern such as `(a, b)`, which takes an array apart.
    Parts(Vec<RubyParameter>),
}

impl Expr {
    pub fn binary(left: Self, operator: &'static str, right: Self) -> Self {
        Self::Binary { operator, left: left.into(), right: right.into() }
    }

    pub fn method(self, name: &str, arguments: Vec<Self>) -> Self {
        Self::Call(Call {
            receiver: Some(self.into()),
            name: name.to_owned(),
            arguments,
            block: None,
        })
    }

    pub fn assign(target: Self, value: Self) -> Self {
        Self::Assign { target: target.into(), operator: None, value: value.into() }
    }

    pub fn is_literal(&self) -> bool {
        matches!(
            self,
            Self::Nil
                | Self::Bool(_)
                | Self::Integer(_)
                | Self::Float(_)
                | Self::Text(_)
                | Self::Symbol(_)
        )
    }

    /// Returns the expression without the parentheses around it.
    pub fn bare(&self) -> &Self {
        match self {
            Self::Sequence(all) if all.len() == 1 => all[0].bare(),
            _ => self,
        }
    }

    /// The receiver and the index of `a[i]`.
    pub fn as_index(&self) -> Option<(&Self, &Self)> {
        match self {
            Self::Call(Call { receiver: Some(receiver), name, arguments, .. })
                if name == "[]" && arguments.len() == 1 =>
            {
                Some((receiver, &arguments[0]))
            }
            _ => None,
        }
    }

    /// Whether `test` holds for it or for any part of it.
    pub fn contains(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.parts().into_iter().any(|part| part.contains(test))
    }

    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Nil | Self::Bool(_) | Self::Integer(_) | Self::Float(_) | Self::Subject => {
                Vec::new()
            }
            Self::Text(_) | Self::Symbol(_) | Self::Name(_) | Self::Line(_) => Vec::new(),
            Self::Interpolation(all)
            | Self::Array(all)
            | Self::Sequence(all)
            | Self::Yield(all) => all.iter().collect(),
            Self::Def { body, .. } | Self::Lambda(Block { body, .. }) => body.iter().collect(),
            Self::Hash(pairs) => pairs.iter().flatten().collect(),
            Self::Range { start, end, .. } => {
                [&**start].into_iter().chain(end.as_deref()).collect()
            }
            Self::Splat(only) | Self::Negative(only) | Self::Not(only) => vec![only],
            Self::Binary { left, right, .. } | Self::Assign { target: left, value: right, .. } => {
                vec![left, right]
            }
            Self::Case { subject, tests } => vec![subject, tests],
            Self::AssignMany { targets, values } => targets.iter().chain(values).collect(),
            Self::Call(call) => {
                let body = call.block.iter().flat_map(|block| &block.body);
                call.receiver.as_deref().into_iter().chain(&call.arguments).chain(body).collect()
            }
            Self::If { condition, then, otherwise } => {
                [&**condition].into_iter().chain(then).chain(otherwise).collect()
            }
            Self::While { condition: head, body } | Self::For { items: head, body, .. } => {
                [&**head].into_iter().chain(body).collect()
            }
            Self::Jump(_, value) => value.as_deref().into_iter().collect(),
        }
    }
}
