//! Blocks, lambdas and definitions.

use super::control::Frame;
use super::variables::{ScopeKind, check_distinct, rhai_name};
use super::{Translator, Want};
use crate::ruby::code::{Level, RhaiCode};
use crate::ruby::sharing::SharedPlace;
use crate::ruby::syntax::{Block, Expr, RubyParameter};
use crate::ruby::types::Type;
use crate::ruby::{Translated, refuse};

/// The name of the extra last parameter through which a function that yields gets its block.
const BLOCK: &str = "ruby_block";

impl Translator<'_> {
    /// Translates a block into a closure with one parameter for each type in `given`. The code's
    /// type is that of the closure's result.
    pub(super) fn closure(
        &mut self,
        block: &Block,
        given: &[Type],
        want: Want,
    ) -> Translated<RhaiCode> {
        let (names, body) =
            self.block_body(block, given, want, Frame::Block { want, gives: Vec::new() })?;
        Ok(closure(&names, body))
    }

    pub(super) fn lambda(&mut self, block: &Block) -> Translated<RhaiCode> {
        let given = vec![Type::Unknown; block.parameters.len()];
        let (names, body) = self.block_body(block, &given, Want::Value, Frame::Function)?;
        Ok(RhaiCode::new(closure(&names, body).text, Level::LOOSE, Type::Lambda))
    }

    /// Translates a block's body. Returns the Rhai names of its parameters, and its statements.
    pub(super) fn block_body(
        &mut self,
        block: &Block,
        given: &[Type],
        want: Want,
        frame: Frame,
    ) -> Translated<(Vec<String>, RhaiCode)> {
        self.variables.open(if matches!(frame, Frame::Function) {
            ScopeKind::Lambda
        } else {
            ScopeKind::Block
        });
        let all_parts = [RubyParameter::Parts(block.parameters.clone())];
        // A block with several parameters that is given one array destructures it.
        let parameters = if given.len() == 1 && block.parameters.len() > 1 {
            &all_parts[..]
        } else {
            &block.parameters
        };
        if parameters.len() > given.len() {
            return refuse("the block has more parameters than it is given values");
        }
        let (mut names, mut statements) = (Vec::new(), Vec::new());
        for (index, kind) in given.iter().enumerate() {
            let name = match parameters.get(index) {
                Some(parameter) => self.parameter(parameter, kind, &mut statements),
                None => self.make_name("unused"),
            };
            names.push(if names.contains(&name) { self.make_name("unused") } else { name });
        }
        let (body, frame) =
            self.in_frame(frame, |translator| translator.statements(&block.body, want))?;
        let mut body = RhaiCode::sequence(
            statements.into_iter().chain(declarations(self.variables.close())).chain([body]),
        );
        if let Frame::Block { gives, .. } = frame
            && !gives.is_empty()
        {
            body = RhaiCode::new(body.text, body.level, Type::common(gives).or(&body.kind));
        }
        Ok((names, body))
    }

    /// Declares a parameter, and returns its name in Rhai. For a pattern such as `(a, b)`, the
    /// statements that take the value apart are added to `statements`.
    fn parameter(
        &mut self,
        parameter: &RubyParameter,
        kind: &Type,
        statements: &mut Vec<RhaiCode>,
    ) -> String {
        let parts = match parameter {
            RubyParameter::Parts(parts) => parts,
            RubyParameter::Name(name) => {
                self.variables.add_parameter(name, kind);
                self.sharing.add_parameter(name);
                return rhai_name(name);
            }
        };
        let name = self.make_name("parts");
        let mut whole = RhaiCode::atom(&name, kind.clone());
        if !kind.is_array() {
            whole = self.bind(&as_parts(&whole), "parts", statements);
        }
        for (index, parameter) in parts.iter().enumerate() {
            let (value, mut inner) = (part(&whole, index), Vec::new());
            let variable = self.parameter(parameter, &value.kind, &mut inner);
            statements.push(RhaiCode::new(
                format!("let {variable} = {}", value.text),
                Level::STATEMENT,
                Type::Nil,
            ));
            statements.append(&mut inner);
        }
        name
    }

    pub(super) fn definition(
        &mut self,
        name: &str,
        parameters: &[String],
        body: &[Expr],
    ) -> Translated<RhaiCode> {
        for (other, _) in &self.defined {
            check_distinct(name, other)?;
        }
        self.defined.push((name.to_owned(), self.line));
        self.variables.open(ScopeKind::Def);
        let outer = std::mem::take(&mut self.sharing);
        let as_parameter = |name: &String| {
            self.parameter(&RubyParameter::Name(name.clone()), &Type::Unknown, &mut Vec::new())
        };
        let mut names: Vec<String> = parameters.iter().map(as_parameter).collect();
        for name in parameters {
            self.sharing.share(SharedPlace { variable: name.clone(), depth: 0 });
        }
        if yields(body) {
            names.push(BLOCK.to_owned());
        }
        let (body, _) =
            self.in_frame(Frame::Function, |translator| translator.outermost(body, Want::Read))?;
        self.sharing = outer;
        let body = RhaiCode::sequence(declarations(self.variables.close()).chain([body]));
        let text = format!("fn {}({}) {}", rhai_name(name), names.join(", "), body.braced());
        Ok(RhaiCode::new(text, Level::STATEMENT, Type::Nil))
    }

    pub(super) fn yield_to_block(&mut self, arguments: &[Expr]) -> Translated<RhaiCode> {
        if !self.variables.is_in(ScopeKind::Def) {
            return refuse("`yield` stands outside a `def`");
        }
        let values = [RhaiCode::atom(BLOCK, Type::Lambda)]
            .into_iter()
            .chain(self.all(arguments, Want::Value)?);
        let values: Vec<RhaiCode> = values.collect();
        Ok(RhaiCode::call("call", &values.iter().collect::<Vec<_>>(), Type::Unknown))
    }
}

pub fn yields(body: &[Expr]) -> bool {
    body.iter().any(|statement| statement.contains(&|part| matches!(part, Expr::Yield(_))))
}

/// Returns code that gives the value as an array to destructure. Any other value is wrapped in an array of one item.
pub fn as_parts(value: &RhaiCode) -> RhaiCode {
    if value.kind.is_array() {
        value.clone()
    } else {
        RhaiCode::call("ruby_parts", &[value], Type::Unknown.array())
    }
}

pub fn part(parts: &RhaiCode, index: usize) -> RhaiCode {
    match parts.kind {
        Type::Pair(_) if index < 2 => {
            RhaiCode::atom(format!("{}[{index}]", parts.text), parts.kind.part(index))
        }
        _ => RhaiCode::atom(format!("{}.at({index})", parts.text), parts.kind.part(index)),
    }
}

fn declarations(names: Vec<String>) -> impl Iterator<Item = RhaiCode> {
    names
        .into_iter()
        .map(|name| RhaiCode::new(format!("let {}", rhai_name(&name)), Level::STATEMENT, Type::Nil))
}

fn closure(names: &[String], body: RhaiCode) -> RhaiCode {
    RhaiCode {
        text: format!("|{}| {}", names.join(", "), body.within(Level::STATEMENT)),
        level: Level::LOOSE,
        ..body
    }
}
