//! Gives meaning to the statements that define classes, and to the functions that make instances.

use std::collections::HashSet;
use std::rc::Rc;

use rhai::{Dynamic, EvalContext, Expr, Expression, FnAccess, Ident, Position, Stmt};

use super::module_names::ModuleNames;
use crate::language::Native;
use crate::language::catalog::{Signature, without_comment_marks};
use crate::language::classes::{Class, Definition, Method};
use crate::language::explained::Explained;
use crate::language::globals::Globals;
use crate::language::host::catalog_of;
use crate::language::names::{CONSTRUCT, DEFINE_CLASS, class_number, closest, written_name};
use crate::language::tree::{CustomNode, Function, Program, WrittenClass, each_expression, node};

/// Rewrites the class definitions of a program. Like a `fn`, a class exists from the start of its source. But a
/// redefinition takes effect only where it is written, and so does a class whose parent must be imported first.
pub fn apply(program: &mut Program, globals: &Rc<Globals>) {
    let mut classes = std::mem::take(&mut program.classes);
    if classes.is_empty() {
        return;
    }
    classes.sort_by_key(|class| class.number);
    let mut at_start = Vec::new();
    let mut in_place = Vec::new();
    let mut seen = HashSet::new();
    for class in &classes {
        let define = DefineClass {
            class: globals.class(&class.name.name),
            definition: definition_of(class, &program.functions).into(),
            parent: parent_of(class, &classes, globals),
        };
        let waits =
            !seen.insert(&class.name.name) || matches!(define.parent, Parent::Imported { .. });
        let code = node(define, [], class.name.pos);
        if waits {
            in_place.push(code);
        } else {
            at_start.push(Stmt::Expr(code.into()));
            in_place.push(Expr::Unit(class.name.pos));
        }
    }
    for body in program.bodies() {
        each_expression(body, |expression| {
            let Expr::FnCall(call, _) = expression else { return };
            let Some(&Expr::IntegerConstant(number, _)) = call.args.first() else { return };
            let index = classes.binary_search_by_key(&(number as usize), |class| class.number);
            match (call.name.as_str(), index) {
                (DEFINE_CLASS, Ok(index)) => *expression = in_place[index].clone(),
                (CONSTRUCT, Ok(index)) => {
                    let construct = Construct(globals.class(&classes[index].name.name));
                    *expression = node(construct, call.args.drain(1..), Position::NONE);
                }
                _ => {}
            }
        });
    }
    program.statements.splice(0..0, at_start);
}

fn definition_of(class: &WrittenClass, functions: &[Function]) -> Definition {
    let mut own: Vec<&Function> = functions.iter().collect();
    own.retain(|function| class_number(&function.definition.name) == Some(class.number));
    own.sort_by_key(|function| function.span[0]);
    let method = |Function { definition, .. }: &Function| Method {
        signature: Signature {
            name: written_name(&definition.name).to_owned(),
            ..Signature::of_script(definition)
        },
        is_private: definition.access == FnAccess::Private,
        definition: definition.clone().into(),
        function: definition.clone().into(),
    };
    Definition {
        number: class.number,
        doc: without_comment_marks(&class.doc),
        methods: own.into_iter().map(method).map(Rc::new).collect(),
        fields: class.fields.clone(),
    }
}

fn parent_of(class: &WrittenClass, all: &[WrittenClass], globals: &Rc<Globals>) -> Parent {
    let is_own = |name: &Ident| {
        name.name != class.name.name
            && (all.iter().any(|other| other.name.name == name.name)
                || globals.defined_class(&name.name).is_some())
    };
    match &class.parent[..] {
        [] => Parent::None,
        [name] if is_own(name) => Parent::Own(globals.class(&name.name)),
        [module @ .., name] => Parent::Imported {
            module: module.first().map_or(String::new(), |module| module.name.to_string()),
            name: name.clone(),
            own_classes: (globals.defined_classes().iter().map(|class| class.name.to_string()))
                .chain(all.iter().map(|class| class.name.name.to_string()))
                .collect(),
        },
    }
}

enum Parent {
    None,
    Own(Rc<Class>),
    Imported {
        /// The module's alias, which is empty for an `import` with no `as`.
        module: String,
        name: Ident,
        /// The names to suggest if no module has the class.
        own_classes: Vec<String>,
    },
}

struct DefineClass {
    class: Rc<Class>,
    definition: Rc<Definition>,
    parent: Parent,
}

impl CustomNode for DefineClass {
    fn evaluate(&self, context: &mut EvalContext, _: &[Expression]) -> Native<Dynamic> {
        let parent = match &self.parent {
            Parent::None => None,
            Parent::Own(parent) => Some(parent.clone()),
            Parent::Imported { module, name, own_classes } => {
                let mut modules = context.iter_imports().filter(|(alias, _)| alias == module);
                let found = modules.find_map(|(_, exports)| {
                    ModuleNames::of(exports)?.globals.defined_class(&name.name)
                });
                let missing =
                    || missing_parent(context, &name.name, own_classes).into_error(name.pos);
                Some(found.ok_or_else(missing)?)
            }
        };
        self.class.define(self.definition.clone(), parent).map(Into::into)
    }
}

fn missing_parent(context: &EvalContext, name: &str, own_classes: &[String]) -> Explained {
    let hint = match closest(name, own_classes) {
        _ if !catalog_of(context.engine()).named(name).is_empty() => {
            format!("the built-in `{name}` cannot be extended; keep one in a field instead")
        }
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => "define it, or import its module first: `extends lib::Name`".to_owned(),
    };
    Explained { message: format!("there is no class `{name}` to extend"), hint }
}

/// The body of a function that makes an instance. Its inputs are the arguments of `init`.
pub struct Construct(pub Rc<Class>);

impl CustomNode for Construct {
    fn evaluate(&self, context: &mut EvalContext, inputs: &[Expression]) -> Native<Dynamic> {
        let values = inputs.iter().map(|input| context.eval_expression_tree(input));
        let mut arguments = values.collect::<Native<Vec<_>>>()?;
        let (engine, global) = (context.engine(), context.global_runtime_state());
        self.0.instantiate(&(engine, "init", None, global, Position::NONE).into(), &mut arguments)
    }
}
