//! A closure that is written as the argument of a fold. Its function is called directly, and no closure value is made.
//!
//! The enclosing code does not run until all these calls have ended. So the captured variables need not be shared: they
//! move into the closure's frame, and move back afterwards.

use std::rc::Rc;

use rhai::{Expr, FnPtr, Stmt};
use scopeguard::guard;

use crate::language::fast_path::builder::Builder;
use crate::language::fast_path::entry::CompiledFunction;
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::nodes::closures::share_if_closure;
use crate::language::fast_path::pointers::KnownClosures;
use crate::language::fast_path::slot::State;
use crate::language::fast_path::value::is_in_use;
use crate::language::rewrites::CaptureIfClosure;
use crate::language::tree::{closure_name, node_in};

pub struct DirectClosure {
    pointer: FnPtr,
    known: KnownClosures,
    captured: Box<[Captured]>,
}

struct Captured {
    slot: usize,
    /// Whether the closure uses the name only in a call such as `f(x)`, so that there may be no such variable.
    is_only_called: bool,
    /// Whether the code around the closure could notice that the variable is not shared.
    needs_sharing: bool,
}

/// Returns the parts of a closure literal: the constant that holds its function pointer, and then its captures.
fn parts_of(literal: &Expr) -> &[Expr] {
    match literal {
        Expr::Stmt(block)
            if let [Stmt::Share(_) | Stmt::Noop(_), Stmt::Expr(made)] = block.statements() =>
        {
            match &**made {
                Expr::FnCall(call, _) if call.name == "curry" => &call.args,
                constant => std::slice::from_ref(constant),
            }
        }
        constant => std::slice::from_ref(constant),
    }
}

impl DirectClosure {
    pub fn is_literal(expression: &Expr) -> bool {
        let [constant, captured @ ..] = parts_of(expression) else { return false };
        let is_variable = |it: &Expr| match it {
            Expr::Variable(variable, ..) => variable.2.is_empty(),
            _ => node_in::<CaptureIfClosure>(it).is_some(),
        };
        closure_name(constant).is_some() && captured.iter().all(is_variable)
    }

    /// Builds the closure from an expression, which must be a closure [literal](Self::is_literal).
    pub fn new(builder: &mut Builder, literal: &Expr) -> Self {
        let [Expr::DynamicConstant(pointer, _), captured @ ..] = parts_of(literal) else {
            unreachable!("a literal starts with a constant")
        };
        let capture = |captured: &Expr| {
            let called = node_in::<CaptureIfClosure>(captured);
            let slot = match &called {
                Some(called) => builder.slot(&called.0),
                None => builder.variable(captured).expect("a literal captures variables").slot,
            };
            let needs_sharing = builder.needs_sharing(slot);
            Captured { slot, is_only_called: called.is_some(), needs_sharing }
        };
        Self {
            pointer: pointer.flatten_clone().cast(),
            known: KnownClosures::default(),
            captured: captured.iter().map(capture).collect(),
        }
    }

    /// Shares the captured variables that need it, and returns the closure's function. Returns `None` if the ordinary
    /// call must make the closure after all. That call shares the variables too, so no harm is done.
    #[inline]
    pub fn prepare(&self, machine: &mut Machine) -> Option<Rc<CompiledFunction>> {
        let binding = self.known.binding_of(machine.runtime, &self.pointer)?;
        let function = machine.runtime.compiled(binding)?;
        if self.pointer.is_curried()
            || function.captured != self.captured.len()
            || function.parameters != function.captured + 1
            || function.code.this.is_some()
        {
            return None;
        }
        for &Captured { slot, is_only_called, needs_sharing } in &self.captured {
            let variable = machine.slots.get_mut(slot);
            if is_in_use(&variable.value) || (variable.state == State::Missing && !is_only_called) {
                return None;
            }
            if !needs_sharing && !function.notices_sharing {
                continue;
            }
            if is_only_called {
                share_if_closure(machine, slot);
            } else {
                variable.share();
            }
        }
        Some(function)
    }

    /// Moves the captured variables into the first slots of a new frame, runs `calls` with the place of
    /// that frame, and moves them back.
    #[inline(always)]
    pub fn with_frame<T>(
        &self,
        machine: &mut Machine,
        calls: impl FnOnce(&mut Machine, usize) -> T,
    ) -> T {
        let (outer_frame, frame) = (machine.slots.frame, machine.slots.height());
        let swap = |machine: &mut Machine| {
            for (place, captured) in (frame..).zip(&self.captured) {
                machine.slots.swap(outer_frame + captured.slot, place);
            }
        };
        machine.slots.grow(frame + self.captured.len());
        swap(machine);
        let mut machine = guard(machine, swap);
        calls(&mut machine, frame)
    }
}
