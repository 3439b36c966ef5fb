//! A function's control flow, reduced to the order in which it may read and change its variables.

use std::collections::BTreeSet;

use rhai::ImmutableString;

pub type VariableId = usize;
pub type AccessId = usize;

/// The properties that lead from a variable to a part of it. An index is `None`.
pub type Path = Vec<Option<ImmutableString>>;

pub enum Flow {
    /// A read or a change.
    Access(AccessId),
    /// The variable gets a new value, so nothing later sees the old one.
    Overwrite(VariableId),
    Sequence(Vec<Flow>),
    /// Exactly one of these flows runs.
    Choice(Vec<Flow>),
    /// This flow runs any number of times.
    Loop(Box<Flow>),
    /// The body of a closure, which a `return` leaves.
    Closure(Box<Flow>),
    /// The handler may start at any point of the body.
    Try {
        body: Box<Flow>,
        handler: Box<Flow>,
    },
    Break,
    Continue,
    Return,
}

impl Flow {
    pub const NOTHING: Self = Self::Sequence(Vec::new());

    pub fn maybe(self) -> Self {
        Self::Choice(vec![self, Self::NOTHING])
    }
}

/// The set of reads that may still happen after some point in a flow.
pub type Reads = BTreeSet<AccessId>;

/// The reads that may happen after each kind of jump.
#[derive(Clone, Default)]
struct Exits {
    on_break: Reads,
    on_continue: Reads,
    on_return: Reads,
    on_error: Reads,
}

/// This is called for each access, with the reads that may come after it.
type Report<'a> = &'a mut dyn FnMut(AccessId, &Reads);

/// A liveness analysis. It walks a flow backwards, and tracks which reads may still happen.
pub struct Liveness<'a> {
    /// For each access that is a read, its variable.
    pub read_variables: &'a [Option<VariableId>],
    pub report: Option<Report<'a>>,
}

impl Liveness<'_> {
    pub fn run(&mut self, flow: &Flow) {
        self.before(flow, Reads::new(), &Exits::default());
    }

    /// Returns the reads that may happen from the start of `flow` on, given those that may happen after it.
    fn before(&mut self, flow: &Flow, mut after: Reads, exits: &Exits) -> Reads {
        after.extend(&exits.on_error);
        match flow {
            Flow::Access(access) => {
                if let Some(report) = &mut self.report {
                    report(*access, &after);
                }
                if self.read_variables[*access].is_some() {
                    after.insert(*access);
                }
                after
            }
            Flow::Overwrite(variable) => {
                after.retain(|&read| self.read_variables[read] != Some(*variable));
                after
            }
            Flow::Sequence(all) => {
                all.iter().rfold(after, |after, flow| self.before(flow, after, exits))
            }
            Flow::Choice(all) => {
                all.iter().flat_map(|flow| self.before(flow, after.clone(), exits)).collect()
            }
            Flow::Loop(body) => self.before_loop(body, after, exits),
            Flow::Closure(body) => {
                let exits = Exits { on_return: after.clone(), ..exits.clone() };
                self.before(body, after, &exits)
            }
            Flow::Try { body, handler } => {
                let on_error = self.before(handler, after.clone(), exits);
                self.before(body, after, &Exits { on_error, ..exits.clone() })
            }
            Flow::Break => exits.on_break.clone(),
            Flow::Continue => exits.on_continue.clone(),
            Flow::Return => exits.on_return.clone(),
        }
    }

    /// Goes through a loop's body twice. The first pass reports nothing, and finds what the next
    /// round may read. The second pass reports.
    fn before_loop(&mut self, body: &Flow, after: Reads, exits: &Exits) -> Reads {
        let mut exits =
            Exits { on_break: after.clone(), on_continue: after.clone(), ..exits.clone() };
        let report = self.report.take();
        let mut before = self.before(body, after.clone(), &exits);
        before.extend(after);
        self.report = report;
        if self.report.is_some() {
            exits.on_continue = before.clone();
            self.before(body, before.clone(), &exits);
        }
        before
    }
}

/// Whether one of two parts of a variable may be inside the other. A property and an index may name
/// the same item, as `first` and `[0]` do.
pub fn overlaps(left: &Path, right: &Path) -> bool {
    match left.iter().zip(right).find(|(left, right)| left != right) {
        Some((left, right)) => left.is_none() || right.is_none(),
        None => true,
    }
}
