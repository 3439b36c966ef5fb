//! Counts the places in which each of a file's variables gets a value.

use std::collections::{HashMap, HashSet};

use rhai::{Expr, ImmutableString, Stmt};

use crate::language::tree::{Program, Visitor, visit};

pub struct Bindings {
    outermost: Counts,
    /// The counts of each function, in the order of the program.
    functions: Vec<Counts>,
    /// The names that any closure assigns to. They may be captured variables of another body, so none counts as steady.
    assigned_in_closures: HashSet<ImmutableString>,
    names: HashSet<ImmutableString>,
}

/// How often each name is declared or assigned to in one body.
#[derive(Default)]
struct Counts {
    by_name: HashMap<ImmutableString, usize>,
    assigned: HashSet<ImmutableString>,
}

impl Bindings {
    pub fn of(program: &mut Program) -> Self {
        let mut outermost = Counts::default();
        visit(&mut program.statements, &mut outermost);
        let (mut functions, mut assigned_in_closures) = (Vec::new(), HashSet::new());
        for function in &mut program.functions {
            let mut counts = Counts::default();
            function.definition.params.iter().for_each(|name| counts.add(name));
            visit(&mut function.body, &mut counts);
            if function.is_closure() {
                assigned_in_closures.extend(counts.assigned.iter().cloned());
            }
            functions.push(counts);
        }
        let names = functions
            .iter()
            .chain([&outermost])
            .flat_map(|counts| counts.by_name.keys().cloned())
            .collect();
        Self { outermost, functions, assigned_in_closures, names }
    }

    /// Whether the file has a variable or a parameter of this name anywhere.
    pub fn has(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    /// Returns the variables that get a value in only one place. `function` is the index of the function to look in, or
    /// `None` for the top level.
    pub fn steady_in(&self, function: Option<usize>) -> HashSet<ImmutableString> {
        let counts = function.map_or(&self.outermost, |index| &self.functions[index]);
        let steady = counts
            .by_name
            .iter()
            .filter(|&(name, &count)| count == 1 && !self.assigned_in_closures.contains(name));
        steady.map(|(name, _)| name.clone()).collect()
    }
}

impl Counts {
    fn add(&mut self, name: &ImmutableString) {
        *self.by_name.entry(name.clone()).or_default() += 1;
    }
}

impl Visitor for Counts {
    fn statement(&mut self, statement: &mut Stmt) {
        match statement {
            Stmt::Var(variable, ..) => self.add(&variable.0.name),
            Stmt::For(parts, _) => {
                parts.1.iter().chain([&parts.0]).for_each(|variable| self.add(&variable.name))
            }
            Stmt::TryCatch(parts, _) if let Expr::Variable(error, ..) = &parts.expr => {
                self.add(&error.1)
            }
            Stmt::Assignment(assignment)
                if let Expr::Variable(variable, ..) = &assignment.1.lhs =>
            {
                self.add(&variable.1);
                self.assigned.insert(variable.1.clone());
            }
            _ => {}
        }
    }
}
