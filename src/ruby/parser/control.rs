//! Parses the expressions that start with a keyword, a name or a bracket.

use super::Parser;
use crate::ruby::syntax::{Block, Expr, Jump, RubyParameter};
use crate::ruby::{Translated, Untranslated, refuse};

const CLASS_HINT: &str =
    "a class is written in Rhai, with `init` for `initialize` and `this.n` for `@n`:
class Counter extends Base {
    fn init(start) { super.init(); this.n = start }
    fn bump() { this.n += 1 }
    private fn reset() { this.n = 0 }
}
class Integer { fn double() { this * 2 } }
`Counter(5)` then makes an instance";

impl Parser<'_> {
    pub(super) fn primary(&mut self) -> Translated<Expr> {
        let word = self.word();
        if word.is_empty() {
            return self.bracketed().unwrap_or_else(|| self.literal());
        }
        if !super::is_keyword(word) {
            return self.named();
        }
        // A variable with a keyword's name, such as `begin` or `class`, shows that the text is Rhai.
        if self.knows_variable(word) {
            return Err(Untranslated::Unreadable);
        }
        self.eat(word);
        self.open_blocks += usize::from(matches!(
            word,
            "if" | "unless" | "while" | "until" | "for" | "case" | "def"
        ));
        match word {
            "nil" => Ok(Expr::Nil),
            "true" | "false" => Ok(Expr::Bool(word == "true")),
            "if" | "unless" => self.branches(word == "unless"),
            "while" | "until" => {
                let condition = Box::new(self.head("do")?);
                let condition =
                    if word == "until" { Expr::Not(condition).into() } else { condition };
                Ok(Expr::While { condition, body: self.body("end")? })
            }
            "for" => {
                let variable = self.name()?;
                self.variables.push(variable.clone());
                self.expect("in")?;
                Ok(Expr::For { variable, items: self.head("do")?.into(), body: self.body("end")? })
            }
            "case" => self.case(),
            "def" => self.definition(),
            "break" => self.jump(Jump::Break),
            "next" => self.jump(Jump::Next),
            "return" => self.jump(Jump::Return),
            "yield" if !self.follows_space() && self.eat("(") => {
                self.enclosed(")").map(Expr::Yield)
            }
            "yield" => self.bare_arguments().map(Expr::Yield),
            "not" => Ok(Expr::Not(self.expression()?.into())),
            "class" | "module" => refuse(CLASS_HINT),
            "begin" => {
                refuse("`begin` and `rescue` are `try { ... } catch (error) { ... }` in Rhai")
            }
            "self" => refuse(CLASS_HINT),
            _ => Err(Untranslated::Unreadable),
        }
    }

    /// Parses the statements of an open block and the token that closes it. The caller has counted
    /// the block in `open_blocks`.
    pub(super) fn body(&mut self, closer: &str) -> Translated<Vec<Expr>> {
        let statements = self.statements()?;
        if matches!(self.word(), "rescue" | "ensure") {
            return refuse("`rescue` is `try { ... } catch (error) { ... }` in Rhai");
        }
        self.expect(closer)?;
        self.open_blocks -= 1;
        Ok(statements)
    }

    fn named(&mut self) -> Translated<Expr> {
        let mut name = self.name()?;
        let is_called = self.text[self.at..].starts_with('(');
        if name.starts_with(|first: char| first.is_ascii_uppercase()) && !is_called {
            while self.eat("::") {
                name = format!("{name}::{}", self.name()?);
            }
            return Ok(Expr::Name(name));
        }
        if self.knows_variable(&name) && !is_called {
            Ok(Expr::Name(name))
        } else {
            self.call(None, name)
        }
    }

    fn bracketed(&mut self) -> Option<Translated<Expr>> {
        Some(if self.eat("(") {
            self.statements().and_then(|all| self.expect(")").map(|()| Expr::Sequence(all)))
        } else if self.eat("[") {
            self.enclosed("]").map(Expr::Array)
        } else if self.eat("{") {
            self.separated("}", Self::pair).map(Expr::Hash)
        } else if self.eat("->") {
            self.lambda()
        } else {
            return None;
        })
    }

    fn pair(&mut self) -> Translated<[Expr; 2]> {
        match self.argument()? {
            Expr::Hash(mut labelled) if labelled.len() == 1 && !self.rest().starts_with("=>") => {
                Ok(labelled.remove(0))
            }
            key => {
                self.expect("=>")?;
                self.skip_lines();
                Ok([key, self.expression()?])
            }
        }
    }

    fn lambda(&mut self) -> Translated<Expr> {
        let outer = self.variables.len();
        let parameters = self.parameters()?;
        let Some(Block { body, .. }) = self.nested(Self::block)? else { return self.unexpected() };
        self.variables.truncate(outer);
        Ok(Expr::Lambda(Block { parameters, body }))
    }

    /// Parses a list of parameters, with or without parentheses.
    fn parameters(&mut self) -> Translated<Vec<RubyParameter>> {
        if self.eat("(") {
            return self.separated(")", Self::parameter);
        }
        let mut all = Vec::new();
        while !matches!(self.word(), "" | "do")
            && (all.is_empty() || self.text[..self.at].ends_with(','))
        {
            all.push(self.parameter()?);
            self.eat(",");
        }
        Ok(all)
    }

    /// Parses the condition or the items of a construct, and the separator before its body.
    fn head(&mut self, separator: &str) -> Translated<Expr> {
        let outer = (self.takes_do, self.in_condition);
        (self.takes_do, self.in_condition) = (separator != "do", true);
        let head = self.condition();
        (self.takes_do, self.in_condition) = outer;
        let head = head?;
        self.end_of_head(separator).map(|()| head)
    }

    fn end_of_head(&mut self, separator: &str) -> Translated<()> {
        let has_break = self.rest().starts_with([';', '\n']);
        self.eat(";");
        if self.eat_word(separator) || has_break { Ok(()) } else { self.unexpected() }
    }

    fn branches(&mut self, is_negated: bool) -> Translated<Expr> {
        let condition = Box::new(self.head("then")?);
        let condition = if is_negated { Expr::Not(condition).into() } else { condition };
        let then = self.statements()?;
        let otherwise =
            if self.eat_word("elsif") { vec![self.branches(false)?] } else { self.last_branch()? };
        Ok(Expr::If { condition, then, otherwise })
    }

    fn last_branch(&mut self) -> Translated<Vec<Expr>> {
        if self.eat_word("else") || self.word() == "end" {
            self.body("end")
        } else {
            self.unexpected()
        }
    }

    /// Parses a `case` into a chain of `if`.
    fn case(&mut self) -> Translated<Expr> {
        let has_subject = !self.rest().starts_with(['\n', ';']) && self.word() != "when";
        let subject = if has_subject { Some(self.condition()?) } else { None };
        while self.eat("\n") || self.eat(";") {}
        self.expect("when")?;
        let tests = self.cases(has_subject)?;
        Ok(match subject {
            Some(subject) => Expr::Case { subject: subject.into(), tests: tests.into() },
            None => tests,
        })
    }

    fn cases(&mut self, has_subject: bool) -> Translated<Expr> {
        let tests = self.nested(Self::list)?.into_iter().map(|pattern| {
            if has_subject { Expr::binary(pattern, "===", Expr::Subject) } else { pattern }
        });
        let condition =
            tests.reduce(|left, right| Expr::binary(left, "||", right)).unwrap_or(Expr::Nil);
        self.end_of_head("then")?;
        let then = self.statements()?;
        let otherwise = if self.eat_word("when") {
            vec![self.cases(has_subject)?]
        } else {
            self.last_branch()?
        };
        Ok(Expr::If { condition: condition.into(), then, otherwise })
    }

    fn definition(&mut self) -> Translated<Expr> {
        if self.word() == "self" {
            return refuse(CLASS_HINT);
        }
        let name = self.name()?;
        // A method sees no variables from outside.
        let outer = (
            std::mem::take(&mut self.variables),
            std::mem::replace(&mut self.is_variable, &|_| false),
        );
        let parameters = self.parameters()?.into_iter().map(|parameter| match parameter {
            RubyParameter::Name(name) => Ok(name),
            RubyParameter::Parts(_) => refuse("a parameter of `def` can be only a name"),
        });
        let parameters = parameters.collect::<Translated<_>>()?;
        let body = if self.eat("=") {
            self.skip_lines();
            let only = self.expression()?;
            self.open_blocks -= 1;
            vec![only]
        } else {
            self.body("end")?
        };
        (self.variables, self.is_variable) = outer;
        Ok(Expr::Def { name, parameters, body })
    }

    fn jump(&mut self, jump: Jump) -> Translated<Expr> {
        let mut values = if !self.follows_space() && self.eat("(") {
            self.enclosed(")")?
        } else {
            self.bare_arguments()?
        };
        let value = if values.len() > 1 { Some(Expr::Array(values)) } else { values.pop() };
        Ok(Expr::Jump(jump, value.map(Box::new)))
    }
}
