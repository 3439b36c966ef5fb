//! What is known of a function's variables, and which of their changes are unread.

use std::ops::Range;
use std::rc::Rc;

use rhai::ImmutableString;

use super::flow::{AccessId, Flow, Liveness, Path, Reads, VariableId, overlaps};
use super::hints::{Origin, lost_in_variable};
use crate::language::chains::Watch;

pub struct Variable {
    pub name: ImmutableString,
    /// What the variable is a copy of at the point that the lowering has reached, if it is a copy.
    pub origin: Option<Rc<Origin>>,
    /// Whether a closure that may be called at any time can read the variable.
    pub is_captured: bool,
    /// For a parameter or a loop's variable, the body that it belongs to.
    pub body: Option<Body>,
}

pub struct Body {
    /// The variables with this id or a higher one go out of scope when the body ends.
    pub first_variable: VariableId,
    pub events: Range<usize>,
    pub is_function: bool,
}

pub struct Access {
    pub variable: VariableId,
    pub path: Path,
    pub read_kind: ReadKind,
    pub change: Option<Change>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ReadKind {
    /// The whole variable gets a new value.
    Replaced,
    /// A part of the variable is changed, or it is updated as by `+=`.
    NotRead,
    Direct,
    /// The variable is an argument of a script's function.
    PassedOn,
    /// The function passes the variable to itself, for the same parameter.
    PassedToItself,
}

pub struct Change {
    pub origin: Rc<Origin>,
    pub watch: Rc<Watch>,
    pub kind: ChangeKind,
    /// The text of the links that lead to what is changed, such as `[i].n`.
    pub place: String,
    /// The text of the change itself, which follows `place`, such as ` += 1` or `.push(2)`.
    pub action: String,
}

impl Change {
    /// Whether the change may only reset the variable after a copy of it was stored, like the `clear` in
    /// `lines.push(line); line.clear()`. After a store, only an assignment or a `push` is assumed to be meant for the
    /// stored copy.
    fn may_reset_after_store(&self) -> bool {
        let is_other_method = self.action.starts_with('.') && !self.action.starts_with(".push(");
        matches!(*self.origin, Origin::Stored { .. }) && is_other_method
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ChangeKind {
    /// An assignment to an item, or a method that is known to change its receiver.
    Certain,
    /// A method that may change its receiver, but may also read it, and so may see its own change from a loop's
    /// previous round.
    Possible,
    /// An assignment to the whole variable. An unread one is often harmless, like the last increment of a counter.
    Whole,
}

/// Something that happens in a body. Events are recorded in source order.
pub enum Event {
    Access(AccessId),
    /// An effect that reaches out as far as this variable: an assignment or a change to it, or a jump out to the scope
    /// that it is in.
    Reaches(VariableId),
    Recursion,
    /// Something that can be noticed outside the function.
    Effect,
}

#[derive(Default)]
pub struct Findings {
    pub variables: Vec<Variable>,
    pub accesses: Vec<Access>,
    pub events: Vec<Event>,
}

impl Findings {
    /// Finds the changes that are lost, and stores the error for each in its watch.
    pub fn mark_lost_changes(&self, flow: &Flow) {
        let mut by_variable = vec![Vec::new(); self.variables.len()];
        for (id, access) in self.accesses.iter().enumerate() {
            by_variable[access.variable].push(id);
        }
        let uses: Vec<Uses> = by_variable.into_iter().map(|accesses| self.uses(accesses)).collect();
        if !uses.iter().any(|uses| uses.is_changed) {
            return;
        }
        let read_variable = |access: &Access| {
            let uses = &uses[access.variable];
            let matters = uses.is_changed
                && uses.is_read
                && !matches!(access.read_kind, ReadKind::Replaced | ReadKind::NotRead);
            if matters { Some(access.variable) } else { None }
        };
        let read_variables: Vec<_> = self.accesses.iter().map(read_variable).collect();
        let mut report = |id: AccessId, later: &Reads| {
            let access = &self.accesses[id];
            if let Some(change) = &access.change
                && self.is_lost(id, change, later, &uses[access.variable])
            {
                let name = &self.variables[access.variable].name;
                let text = format!("{}{}", change.place, change.action);
                change.watch.root.get_or_init(|| lost_in_variable(name, &change.origin, &text));
            }
        };
        Liveness { read_variables: &read_variables, report: Some(&mut report) }.run(flow);
    }

    fn uses(&self, accesses: Vec<AccessId>) -> Uses {
        let all = || accesses.iter().map(|&id| &self.accesses[id]);
        let is_changed = all().any(|access| access.change.is_some());
        let is_read =
            all().any(|access| matches!(access.read_kind, ReadKind::Direct | ReadKind::PassedOn));
        let is_unobserved = is_changed && self.is_unobserved(self.accesses[accesses[0]].variable);
        Uses { accesses, is_changed, is_read, is_unobserved }
    }

    fn is_lost(&self, id: AccessId, change: &Change, later: &Reads, uses: &Uses) -> bool {
        let access = &self.accesses[id];
        if self.variables[access.variable].is_captured || change.may_reset_after_store() {
            return false;
        }
        // A change through the variable may go into a shared value, so the assignment is lost only if the variable has
        // no other use.
        if matches!(*change.origin, Origin::OuterNamesake | Origin::FieldNamesake) {
            return uses
                .accesses
                .iter()
                .all(|&id| self.accesses[id].read_kind == ReadKind::Replaced);
        }
        let sees_it = |&read: &AccessId| {
            let other = &self.accesses[read];
            let is_own_read = read == id && change.kind != ChangeKind::Possible;
            other.variable == access.variable && overlaps(&other.path, &access.path) && !is_own_read
        };
        let is_unread = !later.iter().any(sees_it);
        match change.kind {
            ChangeKind::Whole => is_unread && (uses.is_unobserved || !uses.is_read),
            _ => uses.is_unobserved || (is_unread && !self.undoes(id, change, uses)),
        }
    }

    /// Whether the variable's body does nothing but change one part of this copy, as a function that sorts its argument
    /// in place does. The body's own reads of the copy then have no visible result. A change to a second part makes
    /// this false, since that part could be a shared `Hash`.
    fn is_unobserved(&self, variable: VariableId) -> bool {
        let Some(body) = &self.variables[variable].body else { return false };
        let mut containers = Vec::new();
        let stays_inside = |event: &Event| match *event {
            Event::Access(id) => {
                let access = &self.accesses[id];
                if let Some(change) =
                    access.change.as_ref().filter(|change| change.kind != ChangeKind::Whole)
                {
                    let is_item = !change.action.starts_with('.');
                    containers.push((
                        access.variable,
                        &access.path[..access.path.len().saturating_sub(is_item.into())],
                    ));
                }
                true
            }
            Event::Reaches(reached) => {
                reached >= body.first_variable
                    && !self.variables.get(reached).is_some_and(|it| it.is_captured)
            }
            Event::Recursion => body.is_function,
            Event::Effect => false,
        };
        self.events[body.events.clone()].iter().all(stays_inside)
            && containers
                .iter()
                .all(|container| container.0 == variable && *container == containers[0])
    }

    /// Whether the change undoes an earlier one that a called function has seen, as a backtracking search does after it
    /// has tried a move. Such code is correct on a copy too.
    fn undoes(&self, id: AccessId, change: &Change, uses: &Uses) -> bool {
        const INVERSES: [[&str; 2]; 4] =
            [[" = ", " = "], [" += ", " -= "], [" -= ", " += "], [".push(", ".pop("]];
        let is_undone = |earlier: &Change| {
            let is_inverse = |[first, second]: &[&str; 2]| {
                earlier.action.starts_with(first) && change.action.starts_with(second)
            };
            earlier.place == change.place && INVERSES.iter().any(is_inverse)
        };
        let before = uses
            .accesses
            .iter()
            .take_while(|&&other| other != id)
            .map(|&other| &self.accesses[other]);
        let mut since = before.skip_while(|access| !access.change.as_ref().is_some_and(is_undone));
        uses.is_read
            && since.any(|access| {
                matches!(access.read_kind, ReadKind::PassedOn | ReadKind::PassedToItself)
            })
    }
}

/// A summary of all the accesses to one variable.
struct Uses {
    accesses: Vec<AccessId>,
    is_changed: bool,
    /// Whether the variable is read. Passing it to the same parameter in a recursive call does not
    /// count.
    is_read: bool,
    is_unobserved: bool,
}
