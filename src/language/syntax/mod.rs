//! The front end, which turns text into a syntax tree.
//!
//! The language is Rhai with these additions. No valid Rhai has any of these forms, so `class` and
//! `extends` remain good names for variables.
//!
//! ```text
//! item       = class | Rhai's statement
//! class      = doc* "class" name ("extends" (name "::")? name)? "{" method* "}"
//! method     = doc* "private"? "fn" name "(" binding,* ")" block
//!
//! statement += "export"? ("let" | "const") pattern "=" expression
//!            | targets "=" expression
//!            | expression ("." name | "[" expression "]") assignment_operator expression
//!            | "for" (binding | "(" binding "," binding ")") "in" expression ".."? block
//!            | "private"? "fn" name "(" binding,* ")" block
//!
//! expression += "|" binding,* "|" statement
//!            | "super" ("." name)? "(" expression,* ")"
//!            | "puts" expression?
//!            | "nil" | "_" | an integer of any size
//!
//! binding    = name | pattern
//! pattern    = "[" ("_" | binding),* "]"
//! targets    = "[" ("_" | targets | what can be assigned to),* "]"
//! ```
//!
//! The text is lexed once, into [`tokens`]. The passes in [`expansion`] replace each addition by
//! tokens that Rhai's grammar allows. [`parser`] gives those to Rhai's parser, and [`positions`] puts
//! the user's own positions into the tree.
//!
//! [`lexer`], [`outline`] and [`scopes`] are for text that may be half typed, or not Rhai at all.

pub mod expansion;
pub mod lexer;
pub mod look_alikes;
pub mod outline;
pub mod parser;
mod positions;
pub mod scopes;
pub mod tokens;
