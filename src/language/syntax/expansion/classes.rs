//! Classes. Each method becomes a function whose name ends in the class's number, and the class's
//! own name becomes a function that makes an instance:
//!
//! ```text
//! $class(7);  fn Keeper(digits) { $construct(7, digits) }  fn ask__in_class_7(guess) { ... }
//! ```

use std::cell::Cell;
use std::collections::BTreeSet;
use std::ops::Range;

use rhai::{Ident, Token};

use super::edits::{Code, Edits, Mistake, identifier, integer};
use super::words::is_member_name;
use crate::language::names::{
    CLASS_SEPARATOR, CONSTRUCT, CONSTRUCTOR_MARK, DEFINE_CLASS, INSTANCE, extended_types,
};
use crate::language::syntax::tokens::Tokens;
use crate::language::tree::WrittenClass;

/// A class with no `init` of its own may be given up to this many arguments for its parent's.
const MAX_INHERITED_ARGUMENTS: usize = 12;

pub struct ClassContext<'a> {
    /// The number of classes that the session has parsed, which gives each a number of its own.
    pub count: &'a Cell<usize>,
    /// Returns the numbers of arguments that the built-in functions of a name take.
    pub built_in_counts: &'a dyn Fn(&str) -> Vec<usize>,
}

pub fn expand(tokens: &Tokens, context: &ClassContext<'_>) -> (Edits, Vec<WrittenClass>) {
    let mut expander = Expander {
        tokens,
        context,
        edits: Edits::default(),
        classes: Vec::new(),
        constructors: BTreeSet::new(),
    };
    let mut next_outside_brackets = Some(0);
    for at in tokens.indexes() {
        let is_outside_brackets = next_outside_brackets == Some(at);
        if is_outside_brackets {
            next_outside_brackets = tokens.after(at);
        }
        if starts_class(tokens, at) {
            let expanded = match is_outside_brackets {
                true => expander.class(at),
                false => Err(Mistake(at, "a class is defined outside all functions and blocks")),
            };
            if let Err(Mistake(at, message)) = expanded {
                expander.edits.refuse(tokens, at, message);
            }
        }
    }
    (expander.edits, expander.classes)
}

fn starts_class(tokens: &Tokens, at: usize) -> bool {
    tokens.name(at) == Some("class")
        && tokens.name(at + 1).is_some()
        && (*tokens.get(at + 2) == Token::LeftBrace || tokens.name(at + 2) == Some("extends"))
}

struct Expander<'a> {
    tokens: &'a Tokens,
    context: &'a ClassContext<'a>,
    edits: Edits,
    classes: Vec<WrittenClass>,
    /// The names and numbers of parameters of the constructors so far, which a second definition of
    /// the same class must not repeat.
    constructors: BTreeSet<(&'a str, usize)>,
}

impl<'a> Expander<'a> {
    /// Expands the class whose keyword is at this index. If it has a mistake, the tokens before that are still
    /// expanded.
    fn class(&mut self, keyword: usize) -> Result<(), Mistake> {
        let tokens = self.tokens;
        let is_doc = |&at: &usize| matches!(tokens.get(at), Token::Comment(_));
        let start = (0..keyword).rev().take_while(is_doc).last().unwrap_or(keyword);
        let name = tokens.name(keyword + 1).unwrap_or_default();
        let mut class = WrittenClass {
            number: self.context.count.replace(self.context.count.get() + 1),
            name: self.ident(keyword + 1),
            parent: Vec::new(),
            doc: (start..keyword).map(|at| tokens.get(at).to_string()).collect(),
            fields: Vec::new(),
        };
        let mut open = keyword + 2;
        let heading = self.parent(&mut class, &mut open);
        self.edits.replace(start..open, Code::at(class.name.pos));
        heading?;
        if extended_types(name).is_some() && !class.parent.is_empty() {
            return Err(Mistake(open, "a built-in class can get more methods, but no parent"));
        }
        self.edits.replace(open..open + 1, Code::at(class.name.pos));
        let (mut at, mut init_counts) = (open + 1, BTreeSet::new());
        while *tokens.get(at) != Token::RightBrace {
            match self.method(at, &mut class, &mut init_counts)? {
                Some(next) => at = next,
                None => return Ok(()),
            }
        }
        let mut definition = Code::at(class.name.pos);
        if extended_types(name).is_none() {
            definition = self.definition(name, &class, init_counts);
            self.classes.push(class);
        }
        self.edits.replace(at..at + 1, definition);
        Ok(())
    }

    fn ident(&self, at: usize) -> Ident {
        Ident {
            name: self.tokens.name(at).unwrap_or_default().into(),
            pos: self.tokens.position(at),
        }
    }

    /// Reads `extends` and the parent's name, if they are there. Leaves `at` at the class's `{`.
    fn parent(&self, class: &mut WrittenClass, at: &mut usize) -> Result<(), Mistake> {
        let tokens = self.tokens;
        while match class.parent.len() {
            0 => tokens.name(*at) == Some("extends"),
            1 => *tokens.get(*at) == Token::DoubleColon,
            _ => false,
        } {
            *at += 1;
            tokens.name(*at).ok_or(Mistake(*at, "expecting the name of the class to extend"))?;
            class.parent.push(self.ident(*at));
            *at += 1;
        }
        match tokens.get(*at) {
            Token::LeftBrace => Ok(()),
            _ => Err(Mistake(*at, "expecting '{' to start the class")),
        }
    }

    /// Expands the method that starts at this token, and returns the index after it. Returns `None`
    /// if it has a mistake that Rhai's parser will report.
    fn method(
        &mut self,
        mut at: usize,
        class: &mut WrittenClass,
        init_counts: &mut BTreeSet<usize>,
    ) -> Result<Option<usize>, Mistake> {
        let tokens = self.tokens;
        let start = at;
        while matches!(tokens.get(at), Token::Comment(_) | Token::Private) {
            at += 1;
        }
        let is_extension = extended_types(&class.name.name).is_some();
        let name = match (tokens.get(at), tokens.get(at + 1)) {
            (Token::SemiColon, _) if at == start => return Ok(Some(at + 1)),
            (Token::EOF, _) => {
                self.edits.replace(start..at, Code::at(class.name.pos));
                return Err(Mistake(at, "expecting '}' to end the class"));
            }
            (Token::Fn, Token::Identifier(name)) => name.as_str(),
            (Token::Fn, Token::Reserved(name)) if is_member_name(name) || **name == "call" => name,
            (Token::Fn, Token::Reserved(name)) if **name == "new" => {
                return Err(Mistake(start, "the method that sets up an instance is named `init`"));
            }
            (Token::Fn, _) => return Ok(None),
            _ => {
                let message = "a class holds only methods, each a `fn`; `init` makes its fields";
                return Err(Mistake(start, message));
            }
        };
        if is_extension && (name == "init" || *tokens.before(at) == Token::Private) {
            return Err(Mistake(
                start,
                "a built-in class can get only public methods, and no `init`",
            ));
        }
        let suffix =
            if is_extension { class.name.name.to_string() } else { class.number.to_string() };
        let renamed = Code::at(tokens.position(at + 1));
        self.edits
            .replace(at + 1..at + 2, renamed.name(&format!("{name}{CLASS_SEPARATOR}{suffix}")));
        let parameters = at + 2;
        let is_block = |&at: &usize| *tokens.get(at) == Token::LeftBrace;
        let Some(open) = tokens.after(parameters).filter(is_block) else { return Ok(None) };
        if name == "init" {
            init_counts.insert((parameters..open).filter_map(|at| tokens.name(at)).count());
        }
        if !is_extension {
            self.body(open..tokens.partner(open).unwrap_or(tokens.all.len()), name, class);
        }
        Ok(tokens.after(open))
    }

    /// Notes the fields that a method sets, expands `super`, and lets closures keep the instance.
    fn body(&mut self, body: Range<usize>, method: &str, class: &mut WrittenClass) {
        let tokens = self.tokens;
        // Rhai's closures do not capture `this`, so they get the instance from a variable. But the
        // `this` in a closure of `for_each` is the item, which the closure may change.
        let (mut end_of_closure, mut end_of_for_each, mut is_captured) = (0, 0, false);
        for at in body.clone() {
            if let Some(start) = tokens.closure_body(at) {
                let end = tokens.end_of_expression(start).unwrap_or(body.end);
                end_of_closure = end_of_closure.max(end);
                if tokens.name(at.wrapping_sub(2)) == Some("for_each") {
                    end_of_for_each = end_of_for_each.max(end);
                }
            }
            let is_in_closure = at < end_of_closure;
            let instance = Code::at(tokens.position(at)).tokens([match is_in_closure {
                true => identifier(INSTANCE),
                false => Token::Reserved(Box::new("this".into())),
            }]);
            if tokens.is_reserved(at, "super") {
                self.super_call(at, instance, method, class);
            } else if tokens.is_reserved(at, "this") && at >= end_of_for_each {
                self.use_of_this(at, instance, class);
            } else {
                continue;
            }
            is_captured |= is_in_closure;
        }
        if is_captured {
            let declaration = Code::at(tokens.position(body.start)).tokens([
                Token::Let,
                identifier(INSTANCE),
                Token::Equals,
                Token::Reserved(Box::new("this".into())),
                Token::SemiColon,
            ]);
            self.edits.insert(body.start + 1, declaration);
        }
    }

    fn use_of_this(&mut self, at: usize, instance: Code, class: &mut WrittenClass) {
        let tokens = self.tokens;
        let next = tokens.get(at + 1);
        if *next == Token::Equals || next.is_op_assignment() {
            self.edits.refuse(
                tokens,
                at,
                "a method can set the fields of `this`, but not `this` itself",
            );
        }
        if let (Token::Period, Some(field), Token::Equals) =
            (next, tokens.name(at + 2), tokens.get(at + 3))
        {
            class.fields.push(field.into());
        }
        self.edits.replace(at..at + 1, instance);
    }

    /// Writes `super.name(...)` as a call on the instance, with the class's number after the name.
    /// `super(...)` calls the method of the same name as the one that it is in.
    fn super_call(&mut self, at: usize, instance: Code, method: &str, class: &WrittenClass) {
        let tokens = self.tokens;
        let (name, end) = match (tokens.get(at + 1), tokens.name(at + 2)) {
            (Token::Period, Some(name)) => (name.trim_end_matches(CLASS_SEPARATOR), at + 3),
            _ => (method, at + 1),
        };
        if class.parent.is_empty() {
            self.edits.refuse(tokens, at, "this class extends no other, so it has no `super`");
        } else if !matches!(tokens.get(end), Token::LeftParen | Token::Unit) {
            self.edits.refuse(tokens, at, "`super` calls a method, as in `super.init(size)`");
        }
        let call = Code::at(tokens.position(end - 1)).tokens([Token::Period]);
        let call = call.name(&format!("{name}{CLASS_SEPARATOR}{}", class.number));
        self.edits.replace(at..end, instance.then(call));
    }

    /// Returns the statement that defines the class, and its constructors. A constructor is also made for each number
    /// of arguments that a built-in function of the same name takes, so that the class hides that function.
    fn definition(
        &mut self,
        name: &'a str,
        class: &WrittenClass,
        init_counts: BTreeSet<usize>,
    ) -> Code {
        let mut counts = init_counts;
        if counts.is_empty() {
            counts.extend(0..=if class.parent.is_empty() { 0 } else { MAX_INHERITED_ARGUMENTS });
        }
        counts.extend((self.context.built_in_counts)(name));
        let code = Code::at(class.name.pos).call(DEFINE_CLASS, [integer(class.number)]);
        let mut code = code.tokens([Token::SemiColon]);
        for count in counts.into_iter().filter(|&count| self.constructors.insert((name, count))) {
            let parameters = || (0..count).map(|number| identifier(&format!("${number}")));
            code = code
                .tokens([Token::Comment(Box::new(CONSTRUCTOR_MARK.into())), Token::Fn])
                .call(name, parameters())
                .tokens([Token::LeftBrace])
                .call(CONSTRUCT, std::iter::once(integer(class.number)).chain(parameters()))
                .tokens([Token::RightBrace]);
        }
        code
    }
}
