//! What is known of a function's variables, and which of their changes are unread.

use std::ops::Range;
use std::rc::Rc;

use rhai::ImmutableString;

use super::flow::{AccessId, Flow, Liveness, Path, Reads, VariableId, overlaps};
use super::hints::{Origin, lost_in_variable};
use crate::language::chains::Watch;

pub struct Variable {
    pub name: ImmutableString,
    /// What the variable is a copy of at the present point of the text, if it is a copy.
    pub origin: Option<Rc<Origin>>,
    /// Whether a closure that may be called at any time can read the variable.
    pub is_captured: bool,
    /// For a parameter or a loop's variable, the body that it belongs to.
    pub body: Option<Body>,
}

pub struct Body {
    /// The variables from this one on end with the body.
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
    /// The text after those, such as ` += 1` or `.push(2)`.
    pub action: String,
}

impl Change {
    /// Whether this is like the `clear` in `lines.push(line); line.clear()`, which is not meant for the stored
    /// copy. After a store, only an assignment or a `push` is taken to be meant for it.
    fn may_reset_after_store(&self) -> bool {
        let is_other_method = self.action.starts_with('.') && !self.action.starts_with(".push(");
        matches!(*self.origin, Origin::Stored { .. }) && is_other_method
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ChangeKind {
    /// An assignment to an item, or a method that is known to change its receiver.
    Certain,
    /// A method that may change its receiver, but may also read what it changed in the round
    /// before.
    Possible,
    /// An assignment to the whole variable. An unread one is often harmless, like a counter's last
    /// step.
    Whole,
}

/// What happens in a body, in the order of the text.
pub enum Event {
    Access(AccessId),
    /// Something that affects this variable: an assignment or change to it, or a jump out to where
    /// it is the newest variable.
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
    /// Gives each watch on an unread change its error.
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
        // A change through the variable may go into a shared value, so any other use counts.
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

    /// Whether a body does nothing but change one part of its copy, as a sort in place does. Its
    /// own reads of that copy then have no outcome. A change to a second part makes this false,
    /// since that could go into a `Hash`.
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

    /// Whether the change takes back one that a called function has seen, as a search does that tries
    /// a move. Such code is right with a copy too.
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

/// All that is done with one variable.
struct Uses {
    accesses: Vec<AccessId>,
    is_changed: bool,
    /// Whether the variable is read. Passing it to the same parameter in a recursive call does not
    /// count.
    is_read: bool,
    is_unobserved: bool,
}
