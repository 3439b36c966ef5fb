//! What functions exist, in the words of scripts: for `:help`, completion, hints and the reference.

use std::collections::BTreeMap;
use std::fmt;

use rhai::{Engine, FuncMetadata, RhaiFunc, ScriptFuncDef};

use super::facts::{Facts, KEYWORD_FUNCTIONS, is_keyword_function};
use super::names::{RUBY_PREFIX, UNREACHABLE_TYPES, script_type};
use super::natives::Natives;
use super::syntax::lexer;

const SEQUENCE_TYPES: [&str; 10] = [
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
    /// A script's own functions declare none.
    pub type_name: Option<String>,
}

/// One overload of a function.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Signature {
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub returns: Option<String>,
    /// Read without parentheses, as in `text.length`.
    pub is_property: bool,
    /// Markdown, or empty.
    pub doc: String,
    pub facts: Facts,
}

impl Signature {
    fn of_native(metadata: &FuncMetadata, function: Option<&RhaiFunc>) -> Option<Self> {
        let property = metadata.name.strip_prefix("get$");
        let name = property.unwrap_or(&metadata.name);
        let parameters: Option<Vec<Parameter>> = (metadata.params_info.iter())
            .map(|info| {
                let (name, rust_type) = info.split_once(':')?;
                let type_name = script_type(rust_type);
                let is_reachable = !UNREACHABLE_TYPES.contains(&type_name.as_str());
                is_reachable.then(|| Parameter {
                    name: name.trim_start_matches("mut ").trim_start_matches('_').to_owned(),
                    type_name: Some(type_name),
                })
            })
            .collect();
        let parameters = parameters.filter(|parameters| parameters.len() == metadata.num_params)?;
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

    pub fn of_script(function: &ScriptFuncDef) -> Self {
        Self::untyped(&function.name, &function.params, &without_comment_marks(&function.comments))
    }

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

    /// Whether it can stand after a dot on a value of this script type.
    pub fn is_method_of(&self, type_name: &str) -> bool {
        match self.parameters.first().and_then(|first| first.type_name.as_deref()) {
            Some("sequence") => SEQUENCE_TYPES.contains(&type_name),
            Some("number") => matches!(type_name, "int" | "float" | "Rational"),
            Some(first) => first == type_name,
            None => false,
        }
    }

    fn takes_the_same_as(&self, other: &Self) -> bool {
        let types = |signature: &Self| {
            signature.parameters.iter().map(|it| it.type_name.clone()).collect::<Vec<_>>()
        };
        self.is_property == other.is_property && types(self) == types(other)
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let typed = |parameter: &Parameter| match &parameter.type_name {
            Some(type_name) => format!("{}: {type_name}", parameter.name),
            None => parameter.name.clone(),
        };
        match self.parameters.first().and_then(|first| first.type_name.as_ref()) {
            Some(owner) if self.is_property => write!(f, "{owner}.{}", self.name)?,
            _ => write!(
                f,
                "{}({})",
                self.name,
                self.parameters.iter().map(typed).collect::<Vec<_>>().join(", ")
            )?,
        }
        self.returns.iter().try_for_each(|returns| write!(f, " -> {returns}"))
    }
}

/// An engine's native functions by name.
#[derive(Debug, Default)]
pub struct Catalog(BTreeMap<String, Vec<Signature>>);

impl Catalog {
    pub fn of(engine: &Engine, natives: &Natives) -> Self {
        let mut catalog = Self::default();
        let metadata = engine.collect_fn_metadata(
            None,
            |info| is_listed(&info.metadata.name).then(|| info.metadata.clone()),
            true,
        );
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
            let overloads = catalog.0.entry(signature.name.clone()).or_default();
            match overloads.iter_mut().find(|known| known.takes_the_same_as(&signature)) {
                // Where one of Rhai's functions is replaced, its description still holds.
                Some(known) if known.doc.is_empty() => known.doc = signature.doc,
                Some(_) => {}
                None => overloads.push(signature),
            }
        }
        // Rhai lists a module's functions in an order that changes from run to run.
        for overloads in catalog.0.values_mut() {
            overloads
                .sort_by_cached_key(|it| (it.is_property, it.parameters.len(), it.to_string()));
        }
        catalog
    }

    pub fn named(&self, name: &str) -> &[Signature] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }

    /// The overloads that a call with this many arguments, a method's receiver among them, may mean.
    pub fn callable(&self, name: &str, arguments: usize) -> impl Iterator<Item = &Signature> {
        self.named(name)
            .iter()
            .filter(move |it| !it.is_property && it.parameters.len() == arguments)
    }

    /// Whether a native function that such a call may mean changes its receiver.
    pub fn may_change(&self, name: &str, arguments: usize) -> bool {
        self.callable(name, arguments).any(|it| it.facts.changes_receiver)
    }

    /// Whether such a call may mean a native function, and none of them changes its receiver.
    pub fn only_reads(&self, name: &str, arguments: usize) -> bool {
        self.callable(name, arguments).next().is_some() && !self.may_change(name, arguments)
    }

    /// How to get a new value, for a method that [works in place](Self::works_in_place).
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
        self.0.values().flatten()
    }
}

/// Operators, setters and the functions of translated Ruby are not.
fn is_listed(name: &str) -> bool {
    let name = name.strip_prefix("get$").unwrap_or(name);
    name.chars().all(lexer::is_word_character) && !name.starts_with(RUBY_PREFIX)
}

fn without_comment_marks(comments: &[impl AsRef<str>]) -> String {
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
