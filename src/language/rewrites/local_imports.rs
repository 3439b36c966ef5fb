//! Makes an `import` inside a function look beside that function's file.
//!
//! Rhai forgets the name of the source while a function of the main script runs.

use rhai::Stmt;

use super::{Environment, InModule};
use crate::language::Source;
use crate::language::tree::{Program, Visitor, visit};

pub fn apply(program: &mut Program, source: &Source) {
    for function in &mut program.functions {
        let mut search = HasImport(false);
        visit(&mut function.body, &mut search);
        if search.0 {
            // The script has no imports or constants to bring along, so only its name is set.
            function.wrap_body(InModule {
                environment: Environment::default(),
                source: source.name().into(),
            });
        }
    }
}

struct HasImport(bool);

impl Visitor for HasImport {
    fn statement(&mut self, statement: &mut Stmt) {
        self.0 |= matches!(statement, Stmt::Import(..));
    }
}
