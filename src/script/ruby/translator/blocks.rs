//! Blocks, lambdas and definitions.

use super::control::Frame;
use super::variables::{ScopeKind, rhai_name};
use super::{Translator, Want};
use crate::script::ruby::code::{Code, Level};
use crate::script::ruby::sharing::Place;
use crate::script::ruby::syntax::{Block, Expr, Parameter};
use crate::script::ruby::types::Type;
use crate::script::ruby::{Translated, refuse};

/// The last parameter of a function that yields.
const BLOCK: &str = "ruby_block";

impl Translator<'_> {
    /// A closure of one parameter for each of `given`. Its type is that of what it gives.
    pub(super) fn closure(
        &mut self,
        block: &Block,
        given: &[Type],
        want: Want,
    ) -> Translated<Code> {
        let (names, body) =
            self.block_body(block, given, want, Frame::Block { want, gives: Vec::new() })?;
        Ok(closure(&names, body))
    }

    pub(super) fn lambda(&mut self, block: &Block) -> Translated<Code> {
        let given = vec![Type::Unknown; block.parameters.len()];
        let (names, body) = self.block_body(block, &given, Want::Value, Frame::Function)?;
        Ok(Code::new(closure(&names, body).text, Level::LOOSE, Type::Lambda))
    }

    /// The names for the values that the block is given, and its statements.
    pub(super) fn block_body(
        &mut self,
        block: &Block,
        given: &[Type],
        want: Want,
        frame: Frame,
    ) -> Translated<(Vec<String>, Code)> {
        self.variables.open(if matches!(frame, Frame::Function) {
            ScopeKind::Lambda
        } else {
            ScopeKind::Block
        });
        let all_parts = [Parameter::Parts(block.parameters.clone())];
        // A block of several parameters that is given one array gets its parts.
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
        let mut body = Code::sequence(
            statements.into_iter().chain(declarations(self.variables.close())).chain([body]),
        );
        if let Frame::Block { gives, .. } = frame
            && !gives.is_empty()
        {
            body = Code::new(body.text, body.level, Type::common(gives).or(&body.kind));
        }
        Ok((names, body))
    }

    /// Gives the name of the whole. `statements` gets those that take it apart.
    fn parameter(
        &mut self,
        parameter: &Parameter,
        kind: &Type,
        statements: &mut Vec<Code>,
    ) -> String {
        let parts = match parameter {
            Parameter::Parts(parts) => parts,
            Parameter::Name(name) => {
                self.variables.add_parameter(name, kind);
                self.sharing.share(Place { variable: name.clone(), depth: 0 });
                return rhai_name(name);
            }
        };
        let name = self.make_name("parts");
        let mut whole = Code::atom(&name, kind.clone());
        if !kind.is_array() {
            whole = self.bind(&as_parts(&whole), "parts", statements);
        }
        for (index, parameter) in parts.iter().enumerate() {
            let (value, mut inner) = (part(&whole, index), Vec::new());
            let variable = self.parameter(parameter, &value.kind, &mut inner);
            statements.push(Code::new(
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
    ) -> Translated<Code> {
        self.variables.open(ScopeKind::Def);
        let outer = std::mem::take(&mut self.sharing);
        let as_parameter = |name: &String| {
            self.parameter(&Parameter::Name(name.clone()), &Type::Unknown, &mut Vec::new())
        };
        let mut names: Vec<String> = parameters.iter().map(as_parameter).collect();
        names.extend(yields(body).then(|| BLOCK.to_owned()));
        let (body, _) =
            self.in_frame(Frame::Function, |translator| translator.outermost(body, Want::Look))?;
        self.sharing = outer;
        let body = Code::sequence(declarations(self.variables.close()).chain([body]));
        let text = format!("fn {}({}) {}", rhai_name(name), names.join(", "), body.braced());
        Ok(Code::new(text, Level::STATEMENT, Type::Nil))
    }

    pub(super) fn yield_to_block(&mut self, arguments: &[Expr]) -> Translated<Code> {
        if !self.variables.is_in(ScopeKind::Def) {
            return refuse("`yield` stands outside a `def`");
        }
        let values =
            [Code::atom(BLOCK, Type::Lambda)].into_iter().chain(self.all(arguments, Want::Value)?);
        let values: Vec<Code> = values.collect();
        Ok(Code::call("call", &values.iter().collect::<Vec<_>>(), Type::Unknown))
    }
}

pub fn yields(body: &[Expr]) -> bool {
    body.iter().any(|statement| statement.contains(&|part| matches!(part, Expr::Yield(_))))
}

/// A value that is no array stands for an array of itself.
pub fn as_parts(value: &Code) -> Code {
    if value.kind.is_array() {
        value.clone()
    } else {
        Code::call("ruby_parts", &[value], Type::Unknown.array())
    }
}

pub fn part(parts: &Code, index: usize) -> Code {
    match parts.kind {
        Type::Pair(_) if index < 2 => {
            Code::atom(format!("{}[{index}]", parts.text), parts.kind.part(index))
        }
        _ => Code::atom(format!("{}.at({index})", parts.text), parts.kind.part(index)),
    }
}

fn declarations(names: Vec<String>) -> impl Iterator<Item = Code> {
    names
        .into_iter()
        .map(|name| Code::new(format!("let {}", rhai_name(&name)), Level::STATEMENT, Type::Nil))
}

fn closure(names: &[String], body: Code) -> Code {
    Code {
        text: format!("|{}| {}", names.join(", "), body.within(Level::STATEMENT)),
        level: Level::LOOSE,
        ..body
    }
}
