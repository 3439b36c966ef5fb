//! Calls that no row of the table can describe: output, input, and the script's own functions.

use super::blocks::yields;
use super::control::Frame;
use super::literals::{array_of, prints_alike};
use super::operators::arithmetic;
use super::variables::rhai_name;
use super::{Translator, Want};
use crate::language::facts::RubyResult;
use crate::library::Topic;
use crate::ruby::code::{Level, RhaiCode};
use crate::ruby::syntax::{Block, Call, Expr, RubyParameter};
use crate::ruby::types::Type;
use crate::ruby::{Translated, refuse};

/// The topics whose functions Ruby code can call unchanged, since Ruby has no functions with those names.
const GAME_TOPICS: [Topic; 4] = [Topic::Bagels, Topic::Jotto, Topic::NumberGame, Topic::Solving];

impl Translator<'_> {
    /// Whether a bare name is a call.
    pub(super) fn is_function(&self, name: &str) -> bool {
        matches!(name, "exit" | "gets" | "p" | "puts" | "rand") || self.has_own_function(name, 0)
    }

    fn has_own_function(&self, name: &str, count: usize) -> bool {
        let is_definition = |statement: &Expr| {
            matches!(statement, Expr::Def { name: defined, parameters, body }
                if defined == name && parameters.len() + usize::from(yields(body)) == count)
        };
        self.entry.statements.iter().any(is_definition)
            || self.known.has_own_function(&rhai_name(name), count)
    }

    /// Translates a call with no receiver, or returns `None` if the function is not known here.
    /// `name` may have a class before it, as in `Array.new`.
    pub(super) fn function(&mut self, name: &str, call: &Call) -> Option<Translated<RhaiCode>> {
        let (arguments, block) = (&call.arguments[..], call.block.as_ref());
        let count = arguments.len() + usize::from(block.is_some());
        let class = name.strip_suffix(".new");
        let in_ruby = self.known.catalog().named(name).iter().find_map(|it| it.facts.in_ruby);
        Some(match (name, arguments, block) {
            _ if self.has_own_function(name, count) => self.unchanged_call(None, name, call),
            ("puts", _, None) => self.puts(arguments),
            ("print", _, None) => self.concatenation(arguments).map(|text| RhaiCode::call("write", &[&text], Type::Nil)),
            ("p", [], None) => Ok(RhaiCode::atom("nil", Type::Nil)),
            ("p", _, None) => self.all(arguments, Want::Read).map(|values| match &values[..] {
                [only] => RhaiCode::call("ruby_p", &[only], only.kind.clone()),
                _ => RhaiCode::atom(format!("{}.map(|x| ruby_p(x))", array_of(&values).text), Type::Unknown.array()),
            }),
            ("format" | "sprintf" | "printf", [_, ..], None) => self.all(arguments, Want::Read).map(|values| {
                let text = RhaiCode::call("ruby_modulo", &[&values[0], &array_of(&values[1..])], Type::Text);
                if name == "printf" { RhaiCode::call("write", &[&text], Type::Nil) } else { text }
            }),
            ("gets", [], None) => Ok(RhaiCode::atom("ruby_gets()", Type::Text)),
            ("exit", [], None) => Ok(RhaiCode::atom("exit()", Type::Nil)),
            ("raise", [message @ (Expr::Text(_) | Expr::Interpolation(_))], None) => {
                let message = self.translate(message, Want::Read);
                message.map(|message| RhaiCode::new(format!("throw {}", message.argument()), Level::STATEMENT, Type::Nil))
            }
            ("require", [Expr::Text(library)], None) if library == "prime" || library == "set" => Ok(RhaiCode::atom("true", Type::Bool)),
            ("require" | "require_relative" | "load", ..) => refuse("another file of Rhai is used with `import \"name\";`"),
            ("loop", [], Some(block)) => self.endless_loop(block),
            ("lambda", [], Some(block)) => self.lambda(block),
            ("Set.[]", _, None) => self.array(arguments).map(|items| RhaiCode::call("Set", &[&items], Type::Set)),
            ("Array.new", [size, item], None) => {
                let filled = [Expr::Array(vec![item.clone()]), size.clone()];
                self.all(&filled, Want::Value).and_then(|filled| arithmetic(&filled[0], "*", &filled[1]))
            }
            ("Hash.new", [default], None) => self.translate(default, Want::Value).and_then(|default| {
                if !default.kind.is_immutable() {
                    return refuse("Ruby's keys would share this default; Rhai's `Hash(default)` gives each its own copy");
                }
                Ok(RhaiCode::call("Hash", &[&default], Type::Hash).made_new(u8::MAX))
            }),
            ("Hash.new", _, Some(_)) => refuse("Rhai has `Hash([])`, which gives each key its own array, and `memoize`"),
            ("File.readlines", [path, Expr::Hash(options)], None) if options[..] == [[Expr::Symbol("chomp".to_owned()), Expr::Bool(true)]] => {
                let path = self.translate(path, Want::Read);
                path.map(|path| RhaiCode::atom(format!("ruby_read({}).lines()", path.argument()), Type::Text.array()).made_new(u8::MAX))
            }
            _ if in_ruby == Some(RubyResult::Natural) => self.unchanged_call(None, name, call).map(|code| RhaiCode::atom(code.text, Type::Natural)),
            _ if in_ruby.is_some() || is_game_function(class.unwrap_or(name)) => {
                self.unchanged_call(None, class.unwrap_or(name), call)
            }
            _ => return None,
        })
    }

    /// Translates a call of a game's method or of one of the script's own, or returns `None` for
    /// any other.
    pub(super) fn own_method(
        &mut self,
        receiver: &RhaiCode,
        call: &Call,
    ) -> Option<Translated<RhaiCode>> {
        let count = call.arguments.len() + usize::from(call.block.is_some());
        let is_own = self.known.has_own_function(&call.name, count)
            || (receiver.kind == Type::Unknown && is_game_function(&call.name));
        if is_own { Some(self.unchanged_call(Some(receiver), &call.name, call)) } else { None }
    }

    fn unchanged_call(
        &mut self,
        receiver: Option<&RhaiCode>,
        name: &str,
        call: &Call,
    ) -> Translated<RhaiCode> {
        let mut values = self.all(&call.arguments, Want::Value)?;
        if let Some(block) = &call.block {
            let given = if name == "prompt" {
                vec![Type::Text]
            } else {
                vec![Type::Unknown; block.parameters.len()]
            };
            values.push(self.closure(block, &given, Want::Value)?);
        }
        let name = rhai_name(name);
        self.own_functions.insert((name.clone(), values.len()));
        let function = receiver
            .map_or(name.clone(), |receiver| format!("{}.{name}", receiver.within(Level::ATOM)));
        Ok(RhaiCode::call(&function, &values.iter().collect::<Vec<_>>(), Type::Unknown))
    }

    fn puts(&mut self, arguments: &[Expr]) -> Translated<RhaiCode> {
        Ok(match &self.all(arguments, Want::Read)?[..] {
            [] => RhaiCode::atom("puts()", Type::Nil),
            [only] if prints_alike(&only.kind) => RhaiCode::new(
                format!("puts {}", only.within(Level::LOOSE)),
                Level::LOOSE,
                Type::Nil,
            ),
            [only] => RhaiCode::call("ruby_puts", &[only], Type::Nil),
            all => {
                RhaiCode::atom(format!("{}.each(|x| ruby_puts(x))", array_of(all).text), Type::Nil)
            }
        })
    }

    /// Translates `each_with_object`. Ruby's block changes its second parameter, and the Rhai block changes a captured
    /// variable instead.
    pub(super) fn each_with_object(
        &mut self,
        receiver: &Expr,
        object: &Expr,
        block: &Block,
    ) -> Translated<RhaiCode> {
        let [item, RubyParameter::Name(name)] = &block.parameters[..] else {
            return refuse("the block of `each_with_object` must have two parameters");
        };
        let memo = Expr::Name(name.clone());
        let is_assigned =
            |part: &Expr| matches!(part, Expr::Assign { target, .. } if **target == memo);
        if self.variables.kind(name, self.known).is_some()
            || block.body.iter().any(|it| it.contains(&is_assigned))
        {
            return refuse(format!(
                "give the object of `each_with_object` a name that is not otherwise assigned, instead of `{name}`"
            ));
        }
        let block = Some(Block { parameters: vec![item.clone()], body: block.body.clone() });
        let each = Expr::Call(Call {
            receiver: Some(receiver.clone().into()),
            name: "each".to_owned(),
            arguments: Vec::new(),
            block,
        });
        let whole = Block {
            parameters: Vec::new(),
            body: vec![Expr::assign(memo.clone(), object.clone()), each, memo],
        };
        let (_, code) = self.block_body(&whole, &[], Want::Read, Frame::Loop)?;
        Ok(code.in_block())
    }
}

fn is_game_function(name: &str) -> bool {
    GAME_TOPICS
        .into_iter()
        .any(|topic| topic.signatures().iter().any(|it| it.name == name && !it.is_property))
}
