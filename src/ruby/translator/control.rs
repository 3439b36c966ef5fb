//! Branches, loops and jumps.

use super::{Translator, Want, with_bindings};
use crate::ruby::code::{Level, RhaiCode};
use crate::ruby::syntax::{Block, Expr, Jump};
use crate::ruby::types::Type;
use crate::ruby::{Translated, refuse};

/// An enclosing construct that `break`, `next` or `return` may leave.
#[derive(Debug)]
pub enum Frame {
    /// `while` or `loop`, whose value is that of its `break`.
    Loop,
    /// A block that is translated to a `for` loop. If its value is wanted, `break` wraps that value in an array, to
    /// distinguish it from a normal end of the loop.
    ForLoop { is_value_wanted: bool },
    /// A block that is translated to a closure. `gives` has the types of the values of its `next` statements.
    Block { want: Want, gives: Vec<Type> },
    /// A lambda or a `def`.
    Function,
}

impl Translator<'_> {
    pub(super) fn branches(
        &mut self,
        condition: &Expr,
        then: &[Expr],
        otherwise: &[Expr],
        want: Want,
    ) -> Translated<RhaiCode> {
        let want = if want == Want::Receiver { Want::Value } else { want };
        let condition = self.translate(condition, Want::Test)?;
        let (then, otherwise) = (self.statements(then, want)?, self.statements(otherwise, want)?);
        let mut text = format!("if {} {}", condition.within(Level::LOOSE), then.braced());
        if otherwise.level == Level::LOOSE && otherwise.text.starts_with("if ") {
            text.extend([" else ", &otherwise.text]);
        } else if !otherwise.text.is_empty() {
            text.extend([" else ", &otherwise.braced()]);
        }
        let kind = if want == Want::Test { Type::Bool } else { then.kind.or(&otherwise.kind) };
        Ok(RhaiCode {
            unshared_depth: then.unshared_depth.min(otherwise.unshared_depth),
            ..RhaiCode::new(text, Level::LOOSE, kind)
        })
    }

    pub(super) fn while_loop(&mut self, condition: &Expr, body: &[Expr]) -> Translated<RhaiCode> {
        let condition = self.translate(condition, Want::Test)?;
        let body =
            self.in_frame(Frame::Loop, |translator| translator.statements(body, Want::Effect))?.0;
        Ok(RhaiCode::new(
            format!("while {} {}", condition.argument(), body.braced()),
            Level::LOOSE,
            Type::Unknown,
        ))
    }

    /// Translates a `for` loop. Its variable, and those that its body assigns, belong to the enclosing scope.
    pub(super) fn for_loop(
        &mut self,
        variable: &str,
        items: &Expr,
        body: &[Expr],
        want: Want,
    ) -> Translated<RhaiCode> {
        let mut bindings = Vec::new();
        let mut sequence = self.translate(items, Want::Receiver)?;
        if want != Want::Effect {
            sequence = self.bind(&sequence, "items", &mut bindings);
        }
        let item = RhaiCode::atom(self.make_name("item"), sequence.kind.item());
        let changes = self.sharing.changes();
        let assignment = self.store(&Expr::Name(variable.to_owned()), &item, None)?;
        let frame = Frame::ForLoop { is_value_wanted: want != Want::Effect };
        let statements =
            self.in_frame(frame, |translator| translator.statements(body, Want::Effect))?.0;
        self.check_not_changed(items, changes)?;
        let code = for_loop(&item.text, &sequence, &RhaiCode::sequence([assignment, statements]));
        Ok(with_bindings(bindings, with_value(code, &sequence, has_break(body), want)))
    }

    /// Translates `each` and similar methods. `result` is the method's value if the block does not `break`.
    pub(super) fn loop_with_block(
        &mut self,
        sequence: &RhaiCode,
        item: &Type,
        block: &Block,
        result: &RhaiCode,
        want: Want,
    ) -> Translated<RhaiCode> {
        let breaks = has_break(&block.body);
        let returns = block
            .body
            .iter()
            .any(|it| it.contains(&|part| matches!(part, Expr::Jump(Jump::Return, _))));
        let code = if breaks || returns {
            if block.body.iter().any(|it| it.contains(&|part| matches!(part, Expr::Lambda(_)))) {
                return refuse("a lambda cannot be made in a block that has `break` or `return`");
            }
            let frame = Frame::ForLoop { is_value_wanted: want != Want::Effect };
            let (names, body) =
                self.block_body(block, std::slice::from_ref(item), Want::Effect, frame)?;
            for_loop(&names[0], sequence, &body)
        } else {
            let closure = self.closure(block, std::slice::from_ref(item), Want::Effect)?;
            RhaiCode::atom(
                format!("{}.each({})", sequence.within(Level::ATOM), closure.text),
                Type::Nil,
            )
        };
        Ok(with_value(code, result, breaks, want))
    }

    pub(super) fn endless_loop(&mut self, block: &Block) -> Translated<RhaiCode> {
        let (_, body) = self.block_body(block, &[], Want::Effect, Frame::Loop)?;
        Ok(RhaiCode::new(format!("loop {}", body.braced()), Level::LOOSE, Type::Unknown))
    }

    pub(super) fn jump(&mut self, jump: Jump, value: Option<&Expr>) -> Translated<RhaiCode> {
        let is_loop = |frame: &Frame| matches!(frame, Frame::Loop | Frame::ForLoop { .. });
        let frame = self.frames.iter().rposition(|frame| jump != Jump::Return || !is_loop(frame));
        let (keyword, want) = match (jump, frame.map(|at| &self.frames[at])) {
            (Jump::Next, Some(frame)) if is_loop(frame) => ("continue", Want::Effect),
            (Jump::Break, Some(Frame::ForLoop { is_value_wanted: false })) => {
                ("break", Want::Effect)
            }
            (Jump::Break, Some(frame)) if is_loop(frame) => ("break", Want::Value),
            (Jump::Next, Some(Frame::Block { want, .. })) => ("return", *want),
            (Jump::Next | Jump::Return, Some(Frame::Function)) => ("return", Want::Read),
            (_, None) => {
                return refuse("there is nothing here for `break`, `next` or `return` to leave");
            }
            _ => {
                return refuse(
                    "`break` and `return` can leave only a loop, or the block of `each` and its like",
                );
            }
        };
        let has_value = value.is_some();
        let value = self.translate(value.unwrap_or(&Expr::Nil), want)?;
        let statement = |text: String| RhaiCode::new(text, Level::STATEMENT, Type::Nil);
        Ok(match frame.map(|at| &mut self.frames[at]) {
            _ if want == Want::Effect && has_value => {
                RhaiCode::sequence([value, statement(keyword.to_owned())])
            }
            _ if want == Want::Effect => statement(keyword.to_owned()),
            Some(Frame::ForLoop { .. }) => statement(format!("break [{}]", value.argument())),
            frame => {
                if let Some(Frame::Block { gives, .. }) = frame {
                    gives.push(value.kind.clone());
                }
                // Rhai would read the sign of `break -1` as a subtraction.
                statement(if value.text == "nil" {
                    keyword.to_owned()
                } else {
                    format!("{keyword} {}", value.within(Level::ATOM))
                })
            }
        })
    }

    pub(super) fn in_frame(
        &mut self,
        frame: Frame,
        work: impl FnOnce(&mut Self) -> Translated<RhaiCode>,
    ) -> Translated<(RhaiCode, Frame)> {
        self.frames.push(frame);
        let code = work(self)?;
        Ok((code, self.frames.pop().unwrap_or(Frame::Function)))
    }

    /// Refuses a loop whose body changes the items that it iterates over. Ruby's loop would see the change, but Rhai's
    /// iterates over a copy.
    pub(super) fn check_not_changed(
        &self,
        mut items: &Expr,
        earlier_changes: usize,
    ) -> Translated<()> {
        while let Expr::Call(call) = items.bare()
            && let Some(receiver) = call.receiver.as_deref()
            && !matches!(&*call.name, "dup" | "length" | "size")
        {
            items = receiver;
        }
        match items.bare() {
            Expr::Name(name) if self.sharing.is_changed_since(earlier_changes, name) => {
                refuse(format!("`{name}` is changed while a loop goes through it"))
            }
            _ => Ok(()),
        }
    }
}

fn for_loop(variable: &str, sequence: &RhaiCode, body: &RhaiCode) -> RhaiCode {
    RhaiCode::new(
        format!("for {variable} in {} {}", sequence.argument(), body.braced()),
        Level::LOOSE,
        Type::Nil,
    )
}

/// Gives a loop the value that it has in Ruby, if one is wanted: that of its `break`, or else
/// `result`.
fn with_value(code: RhaiCode, result: &RhaiCode, breaks: bool, want: Want) -> RhaiCode {
    match want {
        Want::Effect => code,
        _ if breaks => RhaiCode::atom(
            format!("({} ?? [{}])[0]", code.within(Level::ATOM), result.argument()),
            Type::Unknown,
        ),
        _ => RhaiCode::sequence([code, RhaiCode { unshared_depth: 0, ..result.clone() }]),
    }
}

/// Checks whether a loop's body has a `break` that leaves this loop, and not an inner one.
fn has_break<'a>(statements: impl IntoIterator<Item = &'a Expr>) -> bool {
    statements.into_iter().any(|statement| match statement {
        Expr::Jump(Jump::Break, _) => true,
        Expr::While { .. } | Expr::For { .. } | Expr::Lambda(_) => false,
        Expr::Call(call) => has_break(call.receiver.as_deref()) || has_break(&call.arguments),
        _ => has_break(statement.parts()),
    })
}
