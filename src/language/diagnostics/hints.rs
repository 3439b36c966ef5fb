//! Hints for failed code: the name that was probably meant, the signatures that exist, or the likely mistake.

use rhai::{EvalAltResult, FnPtr};

use super::place::Place;
use crate::language::catalog::Signature;
use crate::language::explained::Explained;
use crate::language::names::closest;
pub use crate::language::rhai_quirks::errors::FailedCall;
use crate::language::rhai_quirks::errors::{MissingProperty, is_about_nil};
use crate::language::rhai_quirks::is_closure_name;
use crate::language::syntax::lexer::{self, Token};
use crate::language::syntax::outline::{self, ClassText};
use crate::language::vocabulary::Vocabulary;

const SIGNATURES_SHOWN: usize = 8;
const RECURSION_HINT: &str = "a closure calls itself as in `let f = |n| f(n - 1)`, or as in `memoize(|self, n| self(n - 1))`";
pub const RANGE_HINT: &str = "`a..b` leaves out b, and `a..=b` includes it";

pub struct Mistake<'a> {
    pub error: &'a EvalAltResult,
    pub place: Option<&'a Place>,
    /// Whether the error happened in the body of a `fn`.
    pub in_function: bool,
    pub known: Vocabulary<'a>,
}

impl Mistake<'_> {
    pub fn hints(&self) -> Vec<String> {
        if let Some(hint) =
            Explained::within(self.error).map(|error| error.hint).or_else(|| self.source_of_nil())
        {
            return vec![hint];
        }
        let hint = match self.error {
            EvalAltResult::ErrorVariableNotFound(name, _) => self.unknown_variable(name),
            EvalAltResult::ErrorFunctionNotFound(call, _) => return self.unknown_function(&FailedCall::parse(call)),
            EvalAltResult::ErrorMismatchDataType(expected, found, _) if expected == "string" && matches!(found.as_str(), "i64" | "char") && self.place.is_some_and(|it| it.before().ends_with('[')) => {
                Some("the keys of `#{}` are strings; a `Hash()` takes numbers, characters and arrays too".to_owned())
            }
            EvalAltResult::ErrorMismatchDataType(expected, found, _) if expected == "a sequence" && found == "map" => {
                Some("go through a map's `keys()` or `values()`, or through the pairs of `to_hash()`".to_owned())
            }
            EvalAltResult::ErrorNonPureMethodCallOnConstant(..) => {
                Some("a constant array, map or string cannot change, but a constant `List`, `Hash` or `Set` can".to_owned())
            }
            EvalAltResult::ErrorUnboundThis(_) => Some(
                "`this` is set only when a function is called as a method, `object.name()`, and in the closures that it writes as arguments".to_owned(),
            ),
            EvalAltResult::ErrorMismatchDataType(..) => self.word().and_then(|name| list_signatures(&self.known.signatures(name))),
            EvalAltResult::ErrorDotExpr(message, _) => {
                MissingProperty::parse(message).and_then(|it| self.unknown_member(&it.type_name, it.name))
            }
            EvalAltResult::ErrorDataRace(what, _) => Some(self.data_race(what)),
            EvalAltResult::ErrorParsing(..) => self.ruby_keyword(),
            // When a count is off by one, a range on the same line is the usual cause.
            EvalAltResult::ErrorArrayBounds(..) | EvalAltResult::ErrorRuntime(..) => {
                let is_count = !matches!(self.error, EvalAltResult::ErrorRuntime(..)) || matches!(self.word(), Some("assert" | "assert_eq"));
                let has_range = self.line().iter().any(|token| token.text == "..");
                if is_count && has_range { Some(RANGE_HINT.to_owned()) } else { None }
            }
            _ => None,
        };
        hint.into_iter().collect()
    }

    /// For an error about `nil`, returns a hint on the mistake in the same text that probably made
    /// the `nil`.
    fn source_of_nil(&self) -> Option<String> {
        if !is_about_nil(self.error) {
            return None;
        }
        let tokens: Vec<&str> = lexer::lex(self.place?.before()).code().map(|it| it.text).collect();
        match tokens[..] {
            [.., ".", method, "(", ")", "."] if self.known.catalog().works_in_place(method) => {
                Some(format!(
                    "`{method}` works in place and gives nil; {}",
                    self.known.catalog().instead_of(method)
                ))
            }
            [.., "]", "["] | [.., "]"]
                if matches!(self.error, EvalAltResult::ErrorIndexingType(..)) =>
            {
                Some(
                    "a missing entry is nil; `Hash(Hash())` gives each new key a table of its own"
                        .to_owned(),
                )
            }
            [.., "]"] | [.., "]", "."] => Some(
                "this item is nil; if it is a new key of a `Hash`, give that a default, as in `Hash(0)` or `Hash([])`".to_owned(),
            ),
            _ if matches!(self.error, EvalAltResult::ErrorIndexingType(..)) => Some(
                "this is nil, as `{}` is; an empty table is `Hash()`, and an empty array `[]`"
                    .to_owned(),
            ),
            _ => None,
        }
    }

    fn data_race(&self, what: &str) -> String {
        if what == "this" {
            return "a closure cannot use `this` while a method changes it: copy what it needs first, as in `let last = this.last;`".to_owned();
        }
        "a closure cannot use a variable while a method is changing it: make a copy for the closure first".to_owned()
    }

    fn tokens(&self) -> Vec<&str> {
        lexer::lex(self.place.map_or("", |place| place.source.text()))
            .code()
            .map(|token| token.text)
            .collect()
    }

    fn in_module(&self, name: &str) -> Option<String> {
        Some(match self.known.module_with(name)? {
            "" => format!(
                "an import with no name gives only functions that Rhai lacks; write `import \"...\" as lib;` and `lib::{name}`"
            ),
            alias => format!("it is in a module: write `{alias}::{name}`"),
        })
    }

    fn unknown_variable(&self, name: &str) -> Option<String> {
        let tokens = self.tokens();
        let is_assigned = |value: &[&str]| {
            tokens.windows(3).any(|at| at[..2] == [name, "="] && value.contains(&at[2]))
        };
        if self.in_function && name == "self" {
            return Some("`self` is written `this`".to_owned());
        }
        if self.enclosing_class().is_some() && tokens.windows(3).any(|at| at == ["this", ".", name])
        {
            return Some(format!("the field is written `this.{name}`"));
        }
        if self.in_function
            && (self.known.variable(name).is_some() || is_assigned(&["Hash", "#{", "["]))
        {
            let is_table = self.known.variable(name).is_none_or(|value| {
                matches!(&*self.known.type_of(value), "Hash" | "map" | "array")
            });
            let memo = if is_table {
                "; to remember a function's results, use `memoize(|self, n| ...)`"
            } else {
                ""
            };
            return Some(format!(
                "a `fn` cannot see outer variables: pass `{name}` as an argument, make it a `const`, or use a closure{memo}"
            ));
        }
        if is_assigned(&["|", "||", "memoize"]) {
            return Some(RECURSION_HINT.to_owned());
        }
        if name == "Math" {
            return Some("Rhai's functions need no `Math.`: write `sqrt(x)`, or `isqrt(n)` for the root rounded down".to_owned());
        }
        if let Some(hint) = self.in_module(name) {
            return Some(hint);
        }
        if let Some(function) = self.known.signatures(name).iter().find(|it| !it.is_property) {
            return Some(match function.parameters.len() {
                0 => format!("`{name}` is a function: call it as `{name}()`"),
                _ => format!(
                    "`{name}` is a function: call it as `{name}(...)`, or pass it on as `Fn(\"{name}\")`"
                ),
            });
        }
        // Parameters and local variables are gone by now, but they are still in the text.
        let text = self.place.map_or("", |place| place.source.text());
        let tokens: Vec<Token<'_>> = lexer::lex(text).code().collect();
        let written = tokens.windows(2).filter(|pair| {
            pair[0].kind == lexer::Kind::Word
                && pair[1].text != "("
                && !lexer::KEYWORDS.contains(&pair[0].text)
        });
        let variables = self.known.variables().map(|(name, _)| name).filter(|name| *name != "_");
        did_you_mean(closest(
            name,
            variables.chain(written.map(|pair| pair[0].text)).chain(["nil", "true", "false"]),
        ))
    }

    fn unknown_function(&self, call: &FailedCall<'_>) -> Vec<String> {
        let (name, types) = (call.name, call.script_types());
        let signatures = self.known.signatures(name);
        let hint = if self.is_closure(name) && self.is_inside_own_closure(name) {
            Some(RECURSION_HINT.to_owned())
        } else if self.is_closure(name) && !signatures.is_empty() {
            Some(format!(
                "a function has this name too; call a closure in `{name}` as `{name}.call(...)`"
            ))
        } else if self.is_closure(name) {
            Some(format!(
                "no variable `{name}` holds a closure here; a `fn` sees no outer variables"
            ))
        } else if is_closure_name(name) {
            Some("the closure has another number of parameters than it is given".to_owned())
        } else if let Some(hint) = self.in_module(name) {
            Some(hint)
        } else if signatures.is_empty() && self.is_own_method(name) {
            Some(format!("a method is called on an instance, as in `this.{name}(...)`"))
        } else if signatures.is_empty() && types.iter().any(|it| it == "Regex") {
            Some("a Regex goes with `matches`, `captures`, `scan`, `split` and `gsub`".to_owned())
        } else if name == "select" && signatures.is_empty() {
            // The nearest name would be `reject`, which does the opposite.
            Some("Ruby's `select` is `filter` here".to_owned())
        } else if signatures.is_empty() {
            let method = types
                .first()
                .and_then(|first| closest(name, self.known.methods_of(first).map(|it| &it.name)));
            let own = self.known.own_functions().map(|function| function.name);
            let likely = method.and_then(|method| closest(name, own.chain([method])));
            did_you_mean(likely.or_else(|| closest(name, self.known.function_names())))
        } else {
            list_signatures(&signatures)
        };
        let is_too_big = call.argument_types.contains(&"bigint")
            && signatures.iter().any(|it| {
                it.parameters.iter().map(|it| it.type_name.as_ref()).eq(types.iter().map(Some))
            });
        let mut hints = Vec::from_iter(hint);
        if is_too_big {
            hints.push(format!("an int given to `{name}` must fit in 64 bits"));
        }
        hints
    }

    fn unknown_member(&self, type_name: &str, name: &str) -> Option<String> {
        let members = || self.known.methods_of(type_name).map(|it| &it.name);
        if members().any(|member| member == name) {
            let is_property = self
                .known
                .signatures(name)
                .iter()
                .any(|it| it.is_property && it.is_method_of(type_name));
            if is_property {
                return None;
            }
            return Some(format!("`{name}` is a method: call it as `.{name}()`"));
        }
        did_you_mean(closest(name, members()))
    }

    /// Whether the error is in the statement that assigns a closure to `name`.
    fn is_inside_own_closure(&self, name: &str) -> bool {
        let before = lexer::lex(self.place.map_or("", Place::before));
        let tokens: Vec<Token<'_>> = before.code().collect();
        let start = tokens.windows(3).rposition(|at| {
            at[0].text == name && at[1].text == "=" && matches!(at[2].text, "|" | "memoize")
        });
        start.is_some_and(|start| {
            let first_open =
                before.open.iter().map(|open| open.start).find(|&open| open > tokens[start].start);
            tokens[start..]
                .iter()
                .take_while(|it| first_open.is_none_or(|open| it.start < open))
                .all(|it| it.text != ";")
        })
    }

    fn enclosing_class(&self) -> Option<ClassText<'_>> {
        let place = self.place?;
        let mut classes = outline::classes(place.source.text()).into_iter();
        classes.find(|class| class.span.contains(&place.before().len()))
    }

    /// Whether the error is in a class that has a method of this name.
    fn is_own_method(&self, name: &str) -> bool {
        let methods = self.enclosing_class().map_or("", |class| class.methods);
        outline::functions(methods).iter().any(|method| method.name == name)
    }

    fn is_closure(&self, name: &str) -> bool {
        let tokens = self.tokens();
        let is_assigned_one =
            |at: &[&str]| at[0] == name && at[1] == "=" && matches!(at[2], "|" | "||");
        let is_parameter = |at: &[&str]| {
            at[1] == name && matches!(at[0], "(" | "," | "|") && matches!(at[2], ")" | "," | "|")
        };
        self.known.variable(name).is_some_and(|value| value.is::<FnPtr>())
            || tokens.windows(3).any(|at| is_assigned_one(at) || is_parameter(at))
    }

    fn ruby_keyword(&self) -> Option<String> {
        if self.word() == Some("new") {
            return Some(
                "an instance is made by calling its class, as in `Point(1, 2)`".to_owned(),
            );
        }
        let hint = self.line().iter().find_map(|token| match token.text {
            "def" => Some("a function is written `fn name(a, b) { ... }`"),
            "end" | "then" => Some("a block is written in braces: `if x > 0 { ... }`"),
            "class" => Some(
                "a class is written `class Name { fn init(x) { this.x = x } fn get() { this.x } }`",
            ),
            "elsif" => Some("`elsif` is written `else if`"),
            "unless" => Some("`unless x` is written `if !x`"),
            "require" | "require_relative" => {
                Some("another file is used with `import \"name\" as name;`")
            }
            _ => None,
        });
        hint.map(str::to_owned)
    }

    fn line(&self) -> Vec<Token<'_>> {
        self.place.map(|place| lexer::lex(place.line()).code().collect()).unwrap_or_default()
    }

    fn word(&self) -> Option<&str> {
        self.place.map(Place::token)
    }
}

fn did_you_mean(name: Option<String>) -> Option<String> {
    name.map(|name| format!("did you mean `{name}`?"))
}

fn list_signatures(signatures: &[Signature]) -> Option<String> {
    let name = &signatures.first()?.name;
    let mut lines: Vec<String> =
        signatures.iter().take(SIGNATURES_SHOWN).map(Signature::to_string).collect();
    if signatures.len() > SIGNATURES_SHOWN {
        lines.push(format!("and more: see `:help {name}`"));
    }
    Some(match &lines[..] {
        [only] => format!("it is {only}"),
        _ => format!("these exist:\n{}", lines.join("\n")),
    })
}
