//! Infers the type of an expression, where that is possible without running it.

use std::rc::Rc;

use rhai::{Array, Dynamic, Expr, FnCallExpr};

use super::Inspector;
use crate::language::Signature;
use crate::language::classes::Class;
use crate::language::names::INSTANCE;
use crate::language::rhai_quirks::is_closure_name;
use crate::language::tree::{Link, is_chain, split_chain};

/// In a signature, each of these names can stand for values of several types.
const VAGUE_TYPES: [&str; 5] = ["any", "number", "sequence", "function", "nil"];

#[derive(Debug, Clone)]
pub enum Type {
    Unknown,
    /// A built-in type, by the name that scripts know it by.
    Native(String),
    /// An array, with the type of the items that it was made with.
    Array(Rc<Type>),
    /// A value that is copied, such as an array, a map or a string. For a loop's variable, this may
    /// hold in only some rounds.
    Copied,
    Instance(Rc<Class>),
    /// The `this` of a method, which is an instance of its class or of a subclass.
    This(Rc<Class>),
}

fn is_vague(type_name: &str) -> bool {
    VAGUE_TYPES.contains(&type_name) || type_name.starts_with("Any")
}

impl Type {
    fn named(name: &str) -> Self {
        if is_vague(name) { Self::Unknown } else { Self::Native(name.to_owned()) }
    }

    fn array_of(mut items: impl Iterator<Item = Self>) -> Self {
        let first = items.next().unwrap_or(Self::Unknown);
        let is_uniform = first.native_name().is_some()
            && items.all(|item| item.native_name() == first.native_name());
        Self::Array(if is_uniform { first } else { Self::Unknown }.into())
    }

    pub fn native_name(&self) -> Option<&str> {
        match self {
            Self::Native(name) => Some(name),
            Self::Array(_) => Some("array"),
            _ => None,
        }
    }

    /// Checks whether a value of this type is copied, not shared, when it is assigned or passed.
    pub fn is_copied(&self) -> bool {
        matches!(self, Self::Copied)
            || matches!(self.native_name(), Some("array" | "map" | "string" | "blob"))
    }

    /// Returns what is known of an array's items. That is little, since the array may get other items later.
    pub fn item(&self) -> Self {
        match self {
            Self::Array(item) if item.is_copied() => Self::Copied,
            _ => Self::Unknown,
        }
    }
}

impl Inspector<'_> {
    pub(super) fn type_of(&self, expression: &Expr) -> Type {
        match expression {
            Expr::IntegerConstant(..) => Type::named("int"),
            Expr::FloatConstant(..) => Type::named("float"),
            Expr::BoolConstant(..) | Expr::And(..) | Expr::Or(..) => Type::named("bool"),
            Expr::CharConstant(..) => Type::named("char"),
            Expr::StringConstant(..) | Expr::InterpolatedString(..) => Type::named("string"),
            Expr::Map(..) => Type::named("map"),
            Expr::Array(items, _) => Type::array_of(items.iter().map(|item| self.type_of(item))),
            Expr::DynamicConstant(value, _) => self.type_of_constant(value),
            Expr::ThisPtr(_) if !self.body.function.as_deref().is_some_and(is_closure_name) => {
                self.this()
            }
            Expr::Variable(variable, ..) if variable.1 == INSTANCE => self.this(),
            Expr::Variable(variable, ..) if variable.2.is_empty() => {
                self.body.types.get(&variable.1).cloned().unwrap_or(Type::Unknown)
            }
            Expr::FnCall(call, _) => self.result_of_call(call),
            _ if is_chain(expression) => {
                let (root, links) = split_chain(expression.clone());
                links.iter().fold(self.type_of(&root), |owner, link| self.type_after(&owner, link))
            }
            _ => Type::Unknown,
        }
    }

    pub(super) fn type_after(&self, owner: &Type, link: &Link) -> Type {
        match link.method() {
            Some(call) if !link.skips_nil && !self.survey.keys.contains(call.name.as_str()) => {
                self.result_of_native(call, 1)
            }
            None if link.is_index
                && matches!(link.operand, Expr::IntegerConstant(..) | Expr::Variable(..)) =>
            {
                owner.item()
            }
            _ => Type::Unknown,
        }
    }

    fn this(&self) -> Type {
        self.body.class.clone().map_or(Type::Unknown, Type::This)
    }

    fn type_of_constant(&self, value: &Dynamic) -> Type {
        match value.read_lock::<Array>() {
            Some(items) => Type::array_of(items.iter().map(|item| self.type_of_constant(item))),
            None => Type::named(&self.known.type_of(value)),
        }
    }

    /// Returns the class that a call makes an instance of.
    pub(super) fn class_called(&self, call: &FnCallExpr) -> Option<Rc<Class>> {
        // Most calls do not name a class, and this test saves them from building the list of all classes.
        if !self.survey.class_names.contains(&call.name) {
            return None;
        }
        self.known.class(&full_name(call))
    }

    fn result_of_call(&self, call: &FnCallExpr) -> Type {
        if let Some(class) = self.class_called(call) {
            return Type::Instance(class);
        }
        if call.is_qualified() || self.bindings.has(&call.name) {
            Type::Unknown
        } else {
            self.result_of_native(call, 0)
        }
    }

    /// Returns the type that all overloads return, if the call can only be to a native function. `receivers` is 1 for a
    /// method call, and otherwise 0.
    fn result_of_native(&self, call: &FnCallExpr, receivers: usize) -> Type {
        let (catalog, count) = (self.known.catalog(), call.args.len() + receivers);
        let may_be_another =
            self.survey.functions.contains(&(call.name.to_string(), call.args.len()))
                || self.survey.blanked_words.contains(call.name.as_str())
                || catalog.has_unlisted(&call.name, count);
        let overloads: Vec<&Signature> = catalog.callable(&call.name, count).collect();
        match overloads.first().and_then(|first| first.returns.as_deref()) {
            Some(name)
                if !may_be_another
                    && overloads.iter().all(|it| it.returns.as_deref() == Some(name)) =>
            {
                Type::named(name)
            }
            _ => Type::Unknown,
        }
    }
}

/// Returns the name of the called function, with its module's prefix if it has one, as in `lib::solve`.
pub fn full_name(call: &FnCallExpr) -> String {
    let modules = call.namespace.path.iter().map(|module| module.name.as_str());
    modules.chain([call.name.as_str()]).collect::<Vec<_>>().join("::")
}
