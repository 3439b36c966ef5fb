//! The list of native functions, with the type names that scripts use. It feeds `:help`,
//! completion, hints and the reference.

use std::collections::{BTreeMap, HashSet};
use std::fmt;

use rhai::{Engine, FuncMetadata, RhaiFunc, ScriptFuncDef};

use super::facts::{Facts, KEYWORD_FUNCTIONS, is_keyword_function};
use super::names::{RUBY_PREFIX, TYPE_OF, UNREACHABLE_TYPES, is_word_character, script_type};
use super::natives::Natives;
use super::rhai_quirks::GETTER_PREFIX;

const SEQUENCE_TYPES: [&str; 12] = [
    "List",
    "Heap",
    "sequence",
    "range",
    "array",
    "string",
    "blob",
    "Hash",
    "Set",
    "Lazy",
    "Factors",
    "Candidates",
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Parameter {
    pub name: String,
    /// The type is `None` in a script's own function, which declares no types.
    pub type_name: Option<String>,
}

/// One overload of a function.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Signature {
    /// The name that a script calls.
    pub name: String,
    /// The parameters, of which the first is a method's receiver.
    pub parameters: Vec<Parameter>,
    /// The name of the result's type. It is `None` if that is `nil` or unknown.
    pub returns: Option<String>,
    /// Whether it is read without parentheses, as in `text.length`.
    pub is_property: bool,
    /// The help text in Markdown. It may be empty.
    pub doc: String,
    /// What the rest of the host must know about the function.
    pub facts: Facts,
}

impl Signature {
    /// Returns `None` for an overload that no script can call.
    fn of_native(metadata: &FuncMetadata, function: Option<&RhaiFunc>) -> Option<Self> {
        let property = metadata.name.strip_prefix(GETTER_PREFIX);
        let name = property.unwrap_or(&metadata.name);
        let mut parameters = Vec::new();
        for info in &metadata.params_info {
            let (name, rust_type) = info.split_once(':')?;
            let type_name = script_type(rust_type);
            if UNREACHABLE_TYPES.contains(&type_name.as_str()) {
                return None;
            }
            let name = name.trim_start_matches("mut ").trim_start_matches('_').to_owned();
            parameters.push(Parameter { name, type_name: Some(type_name) });
        }
        let types: Vec<&str> = parameters.iter().filter_map(|it| it.type_name.as_deref()).collect();
        let doc = without_comment_marks(&metadata.comments);
        let (facts, doc) = Facts::of(name, function, &types, &doc);
        Some(Self {
            name: name.to_owned(),
            parameters,
            returns: Some(script_type(&metadata.return_type)).filter(|returns| returns != "nil"),
            is_property: property.is_some(),
            doc,
            facts,
        })
    }

    /// Returns the signature of a function that a script defines.
    pub fn of_script(function: &ScriptFuncDef) -> Self {
        Self::untyped(&function.name, &function.params, &without_comment_marks(&function.comments))
    }

    /// Makes a signature whose parameters have names and no types.
    pub fn untyped(name: &str, parameters: &[impl AsRef<str>], doc: &str) -> Self {
        let parameters = parameters
            .iter()
            .map(|name| Parameter { name: name.as_ref().to_owned(), type_name: None });
        Self {
            name: name.to_owned(),
            parameters: parameters.collect(),
            returns: None,
            is_property: false,
            doc: doc.to_owned(),
            facts: Facts { has_effects: true, ..Facts::default() },
        }
    }

    /// Whether the function can be called as a method on a value of this script type.
    pub fn is_method_of(&self, type_name: &str) -> bool {
        match self.parameters.first().and_then(|first| first.type_name.as_deref()) {
            Some("sequence") => SEQUENCE_TYPES.contains(&type_name),
            Some("number") => matches!(type_name, "int" | "float" | "Rational"),
            Some("array") if type_name == "List" => true,
            Some(first) => first == type_name,
            None => false,
        }
    }

    /// Whether one of the parameters is a function.
    pub fn takes_function(&self) -> bool {
        self.parameters.iter().any(|it| it.type_name.as_deref() == Some("function"))
    }

    fn takes_the_same_as(&self, other: &Self) -> bool {
        let types = |signature: &Self| {
            signature.parameters.iter().map(|it| it.type_name.clone()).collect::<Vec<_>>()
        };
        self.is_property == other.is_property && types(self) == types(other)
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.type_name {
            Some(type_name) => write!(f, "{}: {type_name}", self.name),
            None => f.write_str(&self.name),
        }
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.parameters.first().and_then(|first| first.type_name.as_ref()) {
            Some(owner) if self.is_property => write!(f, "{owner}.{}", self.name)?,
            _ => write!(
                f,
                "{}({})",
                self.name,
                self.parameters.iter().map(Parameter::to_string).collect::<Vec<_>>().join(", ")
            )?,
        }
        if let Some(returns) = &self.returns {
            write!(f, " -> {returns}")?;
        }
        Ok(())
    }
}

/// What a native method does to its receiver. If two overloads differ, the variant that comes later here applies.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ReceiverUse {
    Reads,
    Changes,
    /// Like `sort_by`, it only reads if its closure has one parameter, and otherwise works in place.
    ChangesUnlessKeyed,
}

/// An engine's native functions by name.
#[derive(Debug, Default)]
pub struct Catalog {
    listed: BTreeMap<String, Vec<Signature>>,
    /// The name and the number of parameters of each function that has no signature here.
    unlisted: HashSet<(String, usize)>,
}

impl Catalog {
    pub fn of(engine: &Engine, natives: &Natives) -> Self {
        let mut catalog = Self::default();
        let all = engine.collect_fn_metadata(None, |info| Some(info.metadata.clone()), true);
        let is_described = |it: &FuncMetadata| {
            it.params_info.iter().filter(|info| info.contains(':')).count() == it.num_params
        };
        let (metadata, unlisted): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|it| is_listed(&it.name) && is_described(it));
        catalog.unlisted =
            unlisted.into_iter().map(|it| (it.name.to_string(), it.num_params)).collect();
        let functions = natives.functions(&Vec::from_iter(metadata.iter().map(|it| it.hash)));
        let mut all: Vec<Signature> = metadata
            .iter()
            .filter_map(|it| Signature::of_native(it, functions.get(&it.hash)))
            .collect();
        all.retain(|signature| !is_keyword_function(&signature.name));
        all.extend(
            KEYWORD_FUNCTIONS
                .map(|(name, parameters, doc)| Signature::untyped(name, parameters, doc)),
        );
        for signature in all {
            let overloads = catalog.listed.entry(signature.name.clone()).or_default();
            match overloads.iter_mut().find(|known| known.takes_the_same_as(&signature)) {
                // If guesswork replaces one of Rhai's functions and gives it no description, Rhai's is used.
                Some(known) if known.doc.is_empty() => known.doc = signature.doc,
                Some(_) => {}
                None => overloads.push(signature),
            }
        }
        // Rhai lists a module's functions in an order that changes from run to run.
        for overloads in catalog.listed.values_mut() {
            overloads
                .sort_by_cached_key(|it| (it.is_property, it.parameters.len(), it.to_string()));
        }
        catalog
    }

    pub fn named(&self, name: &str) -> &[Signature] {
        self.listed.get(name).map_or(&[], Vec::as_slice)
    }

    /// Whether a call may mean a function that [`Self::callable`] does not give.
    pub fn has_unlisted(&self, name: &str, arguments: usize) -> bool {
        self.unlisted.contains(&(name.to_owned(), arguments))
    }

    /// Returns the overloads that a call may mean. A method's receiver counts as one of the
    /// `arguments`.
    pub fn callable(&self, name: &str, arguments: usize) -> impl Iterator<Item = &Signature> {
        self.named(name)
            .iter()
            .filter(move |it| !it.is_property && it.parameters.len() == arguments)
    }

    /// Returns `None` if there is no [callable](Self::callable) overload.
    pub fn receiver_use(&self, name: &str, arguments: usize) -> Option<ReceiverUse> {
        let use_of = |overload: &Signature| match overload.facts {
            Facts { changes_receiver: false, .. } => ReceiverUse::Reads,
            Facts { gives_new_value: true, .. } => ReceiverUse::ChangesUnlessKeyed,
            _ => ReceiverUse::Changes,
        };
        self.callable(name, arguments).map(use_of).max()
    }

    pub fn may_change(&self, name: &str, arguments: usize) -> bool {
        self.receiver_use(name, arguments) > Some(ReceiverUse::Reads)
    }

    pub fn only_reads(&self, name: &str, arguments: usize) -> bool {
        self.receiver_use(name, arguments) == Some(ReceiverUse::Reads)
    }

    /// Returns a hint on what to write instead of a method that [works in
    /// place](Self::works_in_place), in order to get a new value.
    pub fn instead_of(&self, name: &str) -> String {
        match self.all().find(|it| !it.is_property && it.facts.instead_of.as_deref() == Some(name))
        {
            Some(other) => {
                let arguments: Vec<&str> =
                    other.parameters[1..].iter().map(|it| it.name.as_str()).collect();
                format!("`{}({})` gives a new value", other.name, arguments.join(", "))
            }
            None => format!("call `{name}` as a statement of its own"),
        }
    }

    /// Whether a method of this name changes its receiver, and none gives a value.
    pub fn works_in_place(&self, name: &str) -> bool {
        let overloads = self.named(name);
        overloads.iter().any(|it| it.facts.changes_receiver)
            && overloads.iter().all(|it| it.returns.is_none())
    }

    pub fn all(&self) -> impl Iterator<Item = &Signature> {
        self.listed.values().flatten()
    }
}

/// Whether the catalog lists a function. It leaves out operators, setters and the functions that
/// only translated Ruby calls.
fn is_listed(name: &str) -> bool {
    let name = name.strip_prefix(GETTER_PREFIX).unwrap_or(name);
    name.chars().all(is_word_character) && !name.starts_with(RUBY_PREFIX) && name != TYPE_OF
}

pub fn without_comment_marks(comments: &[impl AsRef<str>]) -> String {
    let lines = comments.iter().flat_map(|comment| comment.as_ref().lines()).map(|line| {
        let text = line
            .trim_start()
            .trim_start_matches("///")
            .trim_start_matches("/**")
            .trim_end_matches("*/");
        text.strip_prefix(' ').unwrap_or(text)
    });
    lines.collect::<Vec<_>>().join("\n").trim().to_owned()
}
