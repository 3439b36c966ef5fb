//! A line of the Ruby in the course handout, written in Rhai.

use std::iter::Peekable;

use crate::script::lexer::{self, Kind, Token};
use crate::script::vocabulary::Vocabulary;

/// Longer lines are not something that a person typed from a handout.
const MAX_LINE_BYTES: usize = 1_000;

const METHODS: [(&str, &str); 20] = [
    ("member?", "contains"),
    ("include?", "contains"),
    ("empty?", "is_empty"),
    ("even?", "is_even"),
    ("odd?", "is_odd"),
    ("zero?", "is_zero"),
    ("any?", "some"),
    ("all?", "all"),
    ("start_with?", "starts_with"),
    ("end_with?", "ends_with"),
    ("size", "length"),
    ("to_s", "to_string"),
    ("to_a", "to_array"),
    ("to_f", "to_float"),
    ("inspect", "to_debug"),
    ("select", "filter"),
    ("collect", "map"),
    ("inject", "reduce"),
    ("index", "index_of"),
    ("sort", "order"),
];

/// The line in Rhai, if anything in it can only be Ruby. It may still not parse.
pub fn to_rhai(line: &str, known: Vocabulary<'_>) -> Option<String> {
    if line.len() > MAX_LINE_BYTES {
        return None;
    }
    let tokens = lexer::lex(line).tokens;
    let is_partly_rhai = tokens
        .iter()
        .any(|token| matches!(token.text, "let" | "fn" | "for" | "..=" | "${"))
        || tokens.windows(2).any(|pair| matches!(pair[0].text, "(" | ",") && pair[1].text == "|");
    let mut translator = Translator { known, saw_ruby: false, is_partly_rhai };
    let comment = tokens.iter().find(|token| token.text == "#").map(|token| token.start);
    let code = &line[..comment.unwrap_or(line.len())];
    let rhai = translator.statements(&parse(code));
    let comment = comment.map(|at| format!(" //{}", &line[at + 1..]));
    (translator.saw_ruby || comment.is_some())
        .then(|| format!("{}{}", rhai.trim(), comment.unwrap_or_default()))
}

/// A token, or a pair of brackets and what is between them.
#[derive(Debug)]
struct Node<'a> {
    space: &'a str,
    kind: Kind,
    text: &'a str,
    inside: Vec<Node<'a>>,
}

impl Node<'_> {
    fn is_block(&self) -> bool {
        self.kind == Kind::Open && matches!(self.text, "{" | "do")
    }

    fn is_arguments(&self) -> bool {
        self.text == "(" && self.space.is_empty()
    }

    fn starts_a_value(&self) -> bool {
        let is_infix = matches!(self.text, "in" | "and" | "or" | "if" | "else" | "as");
        (matches!(self.kind, Kind::Text | Kind::Number | Kind::Word) && !is_infix)
            || self.text == "["
    }
}

fn parse(code: &str) -> Vec<Node<'_>> {
    nodes(code, &mut lexer::lex(code).tokens.into_iter().peekable(), &mut 0)
}

fn nodes<'a>(
    code: &'a str,
    tokens: &mut Peekable<impl Iterator<Item = Token<'a>>>,
    end: &mut usize,
) -> Vec<Node<'a>> {
    let mut list = Vec::new();
    while let Some(token) = tokens.next() {
        let space = &code[*end..token.start];
        *end = token.span().end;
        if token.kind == Kind::Close || token.text == "end" {
            break;
        }
        if token.kind == Kind::Word
            && let Some(mark) = tokens.next_if(|next| next.text == "?" && next.start == *end)
        {
            *end = mark.span().end;
        }
        let text = &code[token.start..*end];
        let opens = token.kind == Kind::Open
            || text == "def"
            || (text == "do" && tokens.peek().is_some_and(|next| next.text != "{"));
        let (kind, inside) =
            if opens { (Kind::Open, nodes(code, tokens, end)) } else { (token.kind, Vec::new()) };
        list.push(Node { space, kind, text, inside });
    }
    list
}

struct Translator<'a> {
    known: Vocabulary<'a>,
    saw_ruby: bool,
    /// Then what is valid in both languages, such as `1..10`, keeps Rhai's meaning.
    is_partly_rhai: bool,
}

impl Translator<'_> {
    /// Marks a translation of something that Rhai would not have run.
    fn ruby(&mut self, rhai: String) -> String {
        self.saw_ruby = true;
        rhai
    }

    fn statements(&mut self, nodes: &[Node<'_>]) -> String {
        let statements = nodes.split(|node| node.text == ";");
        statements
            .map(|statement| self.statement(statement))
            .collect::<Vec<_>>()
            .join("; ")
            .trim()
            .to_owned()
    }

    fn statement(&mut self, nodes: &[Node<'_>]) -> String {
        let modifier = (1..nodes.len()).find(|&at| {
            matches!(nodes[at].text, "if" | "unless")
                && !nodes[at..].iter().any(|node| node.text == "{")
        });
        if let Some(at) = modifier {
            let (action, condition) =
                (self.statement(&nodes[..at]), self.expression(&nodes[at + 1..]));
            let condition =
                if nodes[at].text == "if" { condition } else { format!("!({condition})") };
            return self.ruby(format!("if {condition} {{ {action} }}"));
        }
        match nodes {
            [command, rest @ ..] if matches!(command.text, "print" | "puts" | "p") => {
                self.output(command.text, rest)
            }
            _ => None,
        }
        .unwrap_or_else(|| self.expression(nodes))
    }

    fn output(&mut self, command: &str, rest: &[Node<'_>]) -> Option<String> {
        let (arguments, is_bare) = match rest {
            [only] if only.is_arguments() => (&only.inside[..], false),
            [first, ..] if first.starts_a_value() || first.text == "(" => (rest, true),
            _ => return None,
        };
        let parts: Vec<&[Node<'_>]> = arguments.split(|node| node.text == ",").collect();
        if parts.len() == 1 && (command == "puts" || !is_bare) {
            return None;
        }
        let calls = parts.iter().map(|part| match command {
            "print" => format!("write({})", self.expression(part)),
            "p" => format!("debug({})", self.expression(part)),
            _ => format!("puts {}", self.expression(part)),
        });
        let calls = calls.collect::<Vec<_>>().join("; ");
        Some(self.ruby(calls))
    }

    fn expression(&mut self, mut nodes: &[Node<'_>]) -> String {
        let mut rhai = String::new();
        // Where the value that a dot would apply to begins.
        let mut receiver = 0;
        while let [node, rest @ ..] = nodes {
            nodes = rest;
            if node.text == "."
                && let [name, after @ ..] = rest
                && name.kind == Kind::Word
            {
                nodes = after;
                let value = rhai.split_off(receiver);
                rhai.push_str(&self.method(value, name.text, &mut nodes));
                continue;
            }
            rhai.push_str(node.space);
            if !(node.space.is_empty()
                && node.kind == Kind::Open
                && rhai.ends_with(|last| lexer::is_word_character(last) || ")]".contains(last)))
            {
                receiver = rhai.len();
            }
            let piece = match node.kind {
                Kind::Word if self.is_function(node.text, rest) => self.call(node.text, &mut nodes),
                Kind::Open => self.group(node),
                Kind::Text => self.text(node.text),
                _ => self.token(node.text),
            };
            rhai.push_str(&piece);
        }
        rhai.trim().to_owned()
    }

    fn is_function(&self, name: &str, rest: &[Node<'_>]) -> bool {
        let signatures = self.known.signatures(name);
        let is_called = match rest.first() {
            Some(next) if next.is_arguments() => return !lexer::KEYWORDS.contains(&name),
            Some(next) if next.starts_a_value() && !next.space.is_empty() => !signatures.is_empty(),
            _ => name == "gets",
        };
        is_called && name != "puts" && self.known.variable(name).is_none()
    }

    fn token(&mut self, text: &str) -> String {
        match text {
            ".." if !self.is_partly_rhai => "..=".to_owned(),
            "..." => self.ruby("..".to_owned()),
            "and" => self.ruby("&&".to_owned()),
            "or" => self.ruby("||".to_owned()),
            "not" => self.ruby("!".to_owned()),
            _ => text.to_owned(),
        }
    }

    fn group(&mut self, node: &Node<'_>) -> String {
        if node.text == "def" {
            let (head, body) = node
                .inside
                .split_at(node.inside.iter().take(2).take_while(|it| it.text != ";").count());
            let head = self.expression(head);
            let parameters = if head.ends_with(')') { "" } else { "()" };
            let body = self.statements(body);
            let body = body.trim_matches([';', ' ']);
            // With no body on this line, the function is left open for the next ones.
            let rest = if body.is_empty() { String::new() } else { format!(" {body} }}") };
            return self.ruby(format!("fn {head}{parameters} {{{rest}"));
        }
        let inside = self.statements(&node.inside);
        match node.text {
            "(" => format!("({inside})"),
            "[" => format!("[{inside}]"),
            "{" | "do" => format!("{{ {inside} }}"),
            open => format!("{open}{inside}}}"),
        }
    }

    fn text(&mut self, literal: &str) -> String {
        if let Some(text) = literal.strip_prefix('\'').and_then(|text| text.strip_suffix('\'')) {
            let is_character = text.trim_start_matches('\\').chars().count() == 1;
            let string = format!("\"{}\"", text.replace('"', "\\\""));
            return match is_character {
                true if self.is_partly_rhai => literal.to_owned(),
                true => string,
                false => self.ruby(string),
            };
        }
        let text = literal.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
        let Some(mut rest) = text.filter(|text| text.contains("#{")) else {
            return literal.to_owned();
        };
        let mut rhai = String::new();
        while let Some((before, (code, after))) =
            rest.split_once("#{").and_then(|(before, tail)| Some((before, tail.split_once('}')?)))
        {
            rhai.push_str(&format!("{before}${{{}}}", self.statements(&parse(code))));
            rest = after;
        }
        // A backtick string has no escapes.
        format!("`{rhai}{rest}`").replace("\\n", "${\"\\n\"}")
    }

    /// Takes a call's arguments and block from the front of `rest`. `None` if it has neither.
    fn arguments(&mut self, rest: &mut &[Node<'_>]) -> Option<Vec<String>> {
        let mut arguments = None;
        let first = rest.first()?;
        if first.is_arguments() {
            arguments = Some(vec![self.expression(&first.inside)]);
            *rest = &rest[1..];
        } else if first.starts_a_value() && !first.space.is_empty() {
            let (bare, after) =
                rest.split_at(rest.iter().position(|node| node.text == "do").unwrap_or(rest.len()));
            let bare = self.expression(bare);
            arguments = Some(vec![self.ruby(bare)]);
            *rest = after;
        }
        // In `if ready() { ... }` the braces are Rhai's own.
        let is_closure = |block: &&Node<'_>| {
            block.is_block()
                && (block.text == "do" || block.inside.first().is_some_and(|bar| bar.text == "|"))
        };
        if let Some(block) = rest.first().filter(is_closure) {
            arguments.get_or_insert_default().push(self.closure(&block.inside));
            *rest = &rest[1..];
        }
        arguments.map(|all| all.into_iter().filter(|argument| !argument.is_empty()).collect())
    }

    fn closure(&mut self, inside: &[Node<'_>]) -> String {
        let bars: Vec<usize> =
            (0..inside.len()).filter(|&at| inside[at].text == "|").take(2).collect();
        let (parameters, body) = match bars[..] {
            [0, close] => (self.expression(&inside[1..close]), &inside[close + 1..]),
            _ => (String::new(), inside),
        };
        let body = self.statements(body);
        self.ruby(if body.contains(';') {
            format!("|{parameters}| {{ {body} }}")
        } else {
            format!("|{parameters}| {body}")
        })
    }

    fn call(&mut self, name: &str, rest: &mut &[Node<'_>]) -> String {
        match self.arguments(rest) {
            Some(arguments) => format!("{name}({})", arguments.join(", ")),
            None => self.ruby(format!("{name}()")),
        }
    }

    fn method(&mut self, mut value: String, ruby_name: &str, rest: &mut &[Node<'_>]) -> String {
        if ruby_name == "times"
            && let [block, after @ ..] = *rest
            && block.is_block()
        {
            *rest = after;
            return format!("(0..{value}).each({})", self.closure(&block.inside));
        }
        let given = self.arguments(rest);
        let mut arguments = given.clone().unwrap_or_default();
        let renamed = METHODS.iter().find(|(ruby, _)| *ruby == ruby_name).map(|(_, rhai)| *rhai);
        let name = renamed.unwrap_or(ruby_name);
        if name == "reduce" {
            // Rhai takes the closure first and the initial value second.
            arguments.reverse();
        }
        let signatures = self.known.signatures(name);
        let is_method_of = |type_name| signatures.iter().any(|it| it.is_method_of(type_name));
        let is_range = matches!(&parse(&value)[..], [group] if group.inside.iter().any(|node| node.text.starts_with("..")));
        if is_range && is_method_of("array") && !is_method_of("range") {
            value.push_str(".to_array()");
        }
        let arguments = arguments.join(", ");
        let is_rhai = !self.known.signatures(ruby_name).is_empty();
        self.saw_ruby |= renamed.is_some() && !is_rhai;
        match ruby_name {
            "new" => self.ruby(format!("{value}({arguments})")),
            "nil?" => self.ruby(format!("({value} == nil)")),
            "chomp" => self.ruby(value),
            _ if given.is_some() => format!("{value}.{name}({arguments})"),
            _ if signatures.is_empty() || signatures.iter().any(|it| it.is_property) => {
                format!("{value}.{name}")
            }
            _ => self.ruby(format!("{value}.{name}()")),
        }
    }
}
