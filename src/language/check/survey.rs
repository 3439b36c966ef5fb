//! Facts gathered from all the files of a program. They limit what a value of unknown type can be.

use std::collections::HashSet;

use rhai::{ASTFlags, Expr, ImmutableString, Stmt};

use super::file::CheckedFile;
use crate::language::names::{TEST_PREFIX, class_number, written_name};
use crate::language::syntax::lexer::{self, Kind, Token};
use crate::language::tree::{Program, Visitor, defines_class, visit};

#[derive(Default)]
pub struct Survey {
    /// Whether these files are all the code that will run. They are not if the script is only a library, whose importer
    /// may pass it any value.
    pub is_whole: bool,
    /// The names and numbers of parameters of all functions and methods.
    pub functions: HashSet<(String, usize)>,
    pub functions_outside_classes: HashSet<(String, usize)>,
    /// The names and numbers of parameters of the methods of classes that have a parent.
    pub methods_of_subclasses: HashSet<(String, usize)>,
    /// The names of the classes that are defined only once, so that every use means that definition.
    pub class_names: HashSet<ImmutableString>,
    pub fields: HashSet<ImmutableString>,
    pub fields_of_subclasses: HashSet<ImmutableString>,
    /// The words that may be keys of maps. Such a key may hold a closure, which is then called as a method.
    pub keys: HashSet<String>,
    /// Whether a closure is stored under an index, whose key may be computed and so be any name.
    pub stores_closure_by_index: bool,
    /// The words of all statements that have a syntax error.
    pub blanked_words: HashSet<String>,
    /// The return types of the native functions that the program calls.
    pub made_types: HashSet<String>,
    /// The names of all functions that are called.
    called: HashSet<ImmutableString>,
    /// The functions that are called as `f!()`, and so see their caller's variables.
    pub called_with_scope: HashSet<ImmutableString>,
    /// Whether some function assigns to `this`, and so can change the type of any variable.
    pub replaces_this: bool,
    /// The variables outside all blocks, which a module can read from its importer.
    pub outermost_variables: HashSet<String>,
    pub module_aliases: HashSet<ImmutableString>,
}

impl Survey {
    pub fn of(files: &mut [CheckedFile]) -> Self {
        let mut survey =
            Self { is_whole: !is_library(&files[0].repaired.program), ..Self::default() };
        for file in files.iter_mut() {
            survey.add(file);
        }
        let catalog = files[0].session.vocabulary().catalog();
        let signatures = survey.called.iter().flat_map(|name| catalog.named(name));
        survey.made_types = signatures.filter_map(|signature| signature.returns.clone()).collect();
        survey.is_whole &= !survey.calls("eval");
        survey
    }

    pub fn calls(&self, function: &str) -> bool {
        self.called.contains(function)
    }

    fn add(&mut self, file: &mut CheckedFile) {
        self.is_whole &=
            file.repaired.is_reliable && file.imports.iter().all(|import| import.file.is_some());
        self.blanked_words.extend(file.repaired.blanked_words.iter().cloned());
        self.module_aliases.extend(file.imports.iter().map(|import| import.alias.clone()));
        self.outermost_variables
            .extend(file.session.vocabulary().variables().map(|(name, _)| name.to_owned()));
        let tokens: Vec<Token<'_>> = lexer::lex(file.source.text()).code().collect();
        self.keys.extend(tokens.array_windows().filter_map(key_in).map(str::to_owned));
        self.stores_closure_by_index |= tokens.array_windows().any(|[close, equals, value]| {
            (close.text, equals.text) == ("]", "=") && matches!(value.text, "|" | "||" | "Fn")
        });
        let program = &mut file.repaired.program;
        let subclasses: HashSet<usize> =
            program.classes.iter().filter(|it| !it.parent.is_empty()).map(|it| it.number).collect();
        for class in &program.classes {
            if program.classes.iter().filter(|other| other.name.name == class.name.name).count()
                == 1
            {
                self.class_names.insert(class.name.name.clone());
            }
            self.fields.extend(class.fields.iter().cloned());
            if subclasses.contains(&class.number) {
                self.fields_of_subclasses.extend(class.fields.iter().cloned());
            }
        }
        for definition in program.functions.iter().map(|function| &function.definition) {
            let function = (written_name(&definition.name).to_owned(), definition.params.len());
            match class_number(&definition.name) {
                None => self.functions_outside_classes.extend([function.clone()]),
                Some(number) if subclasses.contains(&number) => {
                    self.methods_of_subclasses.extend([function.clone()])
                }
                Some(_) => {}
            }
            self.functions.insert(function);
        }
        for body in program.bodies() {
            visit(body, self);
        }
    }
}

impl Visitor for Survey {
    fn expression(&mut self, expression: &mut Expr) {
        match expression {
            Expr::FnCall(call, _) | Expr::MethodCall(call, _) => {
                self.called.insert(call.name.clone());
                if call.capture_parent_scope {
                    self.called_with_scope.insert(call.name.clone());
                }
            }
            Expr::Property(property, _) => self.called.extend([property.2.clone()]),
            _ => {}
        }
    }

    fn statement(&mut self, statement: &mut Stmt) {
        self.replaces_this |=
            matches!(statement, Stmt::Assignment(it) if matches!(it.1.lhs, Expr::ThisPtr(_)));
    }
}

/// Returns the middle token if it is a string, a key in `#{key: ...}`, or a property that is assigned to.
fn key_in<'a>([before, token, after]: &[Token<'a>; 3]) -> Option<&'a str> {
    match token.kind {
        Kind::Text => Some(token.text.trim_matches(['"', '`'])),
        Kind::Word if after.text == ":" || (before.text == "." && after.text == "=") => {
            Some(token.text)
        }
        _ => None,
    }
}

/// Whether a program only defines things, and has no tests.
fn is_library(program: &Program) -> bool {
    let only_defines = |statement: &Stmt| match statement {
        Stmt::Var(_, flags, _) => flags.intersects(ASTFlags::CONSTANT | ASTFlags::EXPORTED),
        Stmt::Import(..) | Stmt::Export(..) | Stmt::Noop(_) => true,
        _ => defines_class(statement),
    };
    let has_tests =
        program.functions.iter().any(|function| function.definition.name.starts_with(TEST_PREFIX));
    program.statements.iter().all(only_defines) && !has_tests
}
