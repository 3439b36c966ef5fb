//! The behaviour of Rhai that the host relies on, but that Rhai does not promise.
//!
//! Each item has a test against a plain engine, which fails if a new version of Rhai behaves otherwise. The code that
//! depends on the wording of Rhai's errors is in [`errors`].

pub mod errors;

use rhai::{
    AST, ASTNode, Caches, Dynamic, Engine, FnPtr, FnResolutionCacheEntry, Module, RhaiFunc,
    ScriptFuncDef, Shared, Stmt,
};

use crate::support::platform::ValueTag;

/// Rhai registers the getter of a property `x` as a function whose name is this prefix and `x`.
pub const GETTER_PREFIX: &str = "get$";

/// The token that Rhai passes to a custom syntax's parser as the next one when the text has ended.
pub const END_OF_TEXT: &str = "{EOF}";

/// Rhai has no range without an end, and makes `5..` a range with this end.
pub const OPEN_RANGE_END: i64 = i64::MAX;

/// The tag with which the host marks a value. Rhai gives every new value the tag 0, and keeps a tag when it copies,
/// passes or sorts the value. Scripts can set tags too, but are unlikely to choose this one.
pub const MARK: ValueTag = ValueTag::MIN;

/// Rhai makes each closure a function whose name starts with `anon$`.
pub fn is_closure_name(name: &str) -> bool {
    name.starts_with("anon$")
}

/// Whether a pointer is tied to a script's function, as `double` is, and is not a mere name, as
/// `Fn("double")` is. Rhai shows this only in the pointer's `Debug` text.
pub fn is_tied_to_script(pointer: &FnPtr) -> bool {
    format!("{pointer:?}").starts_with("Fn*")
}

/// Returns a number that identifies a closure's function, as long as a copy of the pointer lives.
/// All copies of a pointer share one allocation for the name, so this is that name's address.
#[inline(always)]
pub fn name_address(pointer: &FnPtr) -> usize {
    pointer.fn_name().as_ptr().addr()
}

/// Runs `test` while a shared value is locked, or returns false if it is locked already.
///
/// This serves as an identity test, since Rhai cannot tell whether two shared values are the same. During the lock,
/// `is_locked` is true for every other copy of this value, and for any closure that has captured it.
#[inline]
pub fn while_locked(shared: &Dynamic, test: impl FnOnce() -> bool) -> bool {
    let mut cell = shared.clone();
    let lock = cell.write_lock::<Dynamic>();
    lock.is_some() && test()
}

/// Whether a native function is declared to leave its first argument unchanged. Rhai reports every registered Rust
/// closure as pure, whatever it does, so only a plugin function's flag is trusted.
pub fn is_declared_pure(function: &RhaiFunc) -> bool {
    function.is_plugin_fn() && function.is_pure()
}

/// Returns caches in which Rhai records every function that it looks up; see [`take_lookups`].
///
/// Rhai caches a lookup only if a bloom filter says that it was made before. A filter with all its
/// bits set says so of every lookup.
pub fn recording_caches() -> Caches {
    let mut caches = Caches::new();
    let filter = &mut caches.fn_resolution_cache_mut().bloom_filter;
    for bit in 0..8 * size_of_val(filter) as u64 {
        filter.mark(bit);
    }
    caches
}

/// Returns the result of each lookup in [`recording_caches`], which is `None` if it found nothing.
pub fn take_lookups(mut caches: Caches) -> Vec<Option<FnResolutionCacheEntry>> {
    std::mem::take(&mut caches.fn_resolution_cache_mut().dict).into_values().collect()
}

/// Returns a library with no functions that Rhai still counts as not empty. Rhai records a constant
/// for `global::` only while some library is not empty.
pub fn non_empty_library() -> Module {
    let mut library = Module::new();
    library.set_var("", ());
    library
}

/// Returns the statements of a function. Rhai does not export the type of a function's body, so
/// they are collected by a walk over a tree that has only this function.
pub fn statements_of(definition: &Shared<ScriptFuncDef>) -> Vec<Stmt> {
    let mut alone = Module::new();
    alone.set_script_fn(definition.clone());
    let mut statements = Vec::new();
    AST::new_from_module(alone).walk(&mut |path: &[ASTNode<'_>]| {
        if let [ASTNode::Stmt(statement)] = path {
            statements.push(Stmt::clone(statement));
        }
        true
    });
    statements
}

/// Returns the definition with `code`, which must be valid, as its body. Only Rhai's parser can
/// make a body, so this compiles a stub function and takes the body from that.
pub fn with_compiled_body(engine: &Engine, definition: ScriptFuncDef, code: &str) -> ScriptFuncDef {
    let stub = engine.compile(format!("fn stub() {{ {code} }}")).expect("the stub is valid");
    let stub = stub.iter_fn_def().next().expect("the stub is a function");
    ScriptFuncDef { body: stub.body.clone(), ..definition }
}

#[cfg(test)]
mod tests {
    use std::ops::{Range, RangeInclusive};

    use rhai::{Array, EvalContext, Expr, Position, Scope, StmtBlock};

    use super::*;

    fn eval<T: Clone + 'static>(code: &str) -> T {
        Engine::new().eval(code).unwrap()
    }

    /// Runs code as a session does, with its own library and caches.
    fn run(engine: &Engine, library: Module, caches: &mut Caches, code: &str) -> Option<Dynamic> {
        let statements = engine.compile(code).unwrap().statements().to_vec();
        let block = Expr::Stmt(StmtBlock::new(statements, Position::NONE, Position::NONE).into());
        let (mut global, mut scope) = (engine.new_global_runtime_state(), Scope::new());
        global.lib.push(library.into());
        let mut context = EvalContext::new(engine, &mut global, caches, &mut scope, None);
        #[expect(deprecated, reason = "Rhai marks its volatile API this way")]
        context.eval_expression_tree_raw(&(&block).into(), false).ok()
    }

    /// Returns the one function that a call finds, and the number of lookups that it makes.
    fn found_by(engine: &Engine, code: &str) -> (RhaiFunc, usize) {
        let mut caches = recording_caches();
        assert!(run(engine, Module::new(), &mut caches, code).is_some(), "{code}");
        let lookups = take_lookups(caches);
        let found: Vec<_> = lookups.iter().flatten().collect();
        assert_eq!(found.len(), 1, "{code}");
        (found[0].func.clone(), lookups.len())
    }

    fn only_function(code: &str) -> Shared<ScriptFuncDef> {
        Engine::new().compile(code).unwrap().iter_fn_def().next().unwrap().clone()
    }

    #[test]
    fn a_getter_is_a_function_with_a_prefix() {
        let mut engine = Engine::new();
        engine.register_fn(format!("{GETTER_PREFIX}half"), |number: i64| number / 2);
        assert_eq!(engine.eval::<i64>("let x = 8; x.half").unwrap(), 4);
    }

    #[test]
    fn custom_syntax_is_told_of_the_end_of_the_text() {
        let mut engine = Engine::new();
        engine.register_custom_syntax_with_state_raw(
            "peek",
            |_, next, state| {
                *state = next.into();
                Ok(None)
            },
            false,
            |_, _, state| Ok(state.clone()),
        );
        assert_eq!(engine.eval::<String>("peek").unwrap(), END_OF_TEXT);
    }

    #[test]
    fn a_range_with_no_end_gets_the_greatest_integer() {
        assert_eq!(eval::<Range<i64>>("(5..)"), 5..OPEN_RANGE_END);
        assert_eq!(eval::<RangeInclusive<i64>>("(5..=)"), 5..=OPEN_RANGE_END);
    }

    #[test]
    fn a_tag_stays_with_its_value() {
        let mut marked = Dynamic::from_array(vec![2.into(), 2.into()]);
        marked.set_tag(MARK);
        let mut scope = Scope::new();
        scope.push_dynamic("marked", marked);
        let code = "fn same(x) { x }
            let all = [same(marked), [1]]; all.sort(|a, b| a.len - b.len); all.map(|it| it)";
        let sorted: Array = Engine::new().eval_with_scope(&mut scope, code).unwrap();
        assert_eq!(Vec::from_iter(sorted.iter().map(Dynamic::tag)), [0, MARK]);
    }

    #[test]
    fn a_closure_is_known_by_its_name() {
        assert!(is_closure_name(eval::<FnPtr>("|x| x").fn_name()));
        assert!(!is_closure_name(eval::<FnPtr>("fn anon(x) { x } anon").fn_name()));
    }

    #[test]
    fn the_debug_text_tells_a_tied_pointer_from_a_name() {
        assert!(is_tied_to_script(&eval("fn double(x) { 2 * x } double")));
        assert!(!is_tied_to_script(&eval(r#"fn double(x) { 2 * x } Fn("double")"#)));
        #[expect(deprecated, reason = "Rhai marks its volatile API this way")]
        let native = FnPtr::from_fn("double", |_, _| Ok(Dynamic::UNIT)).unwrap();
        assert!(!is_tied_to_script(&native));
    }

    #[test]
    fn the_copies_of_a_closure_share_the_address_of_its_name() {
        let closures: Array = eval("fn adder(n) { |x| x + n } [adder(1), adder(2), |x| x]");
        let address = |at: usize| name_address(&closures[at].clone().cast());
        assert_eq!(address(0), address(1));
        assert_ne!(address(0), address(2));
    }

    #[test]
    fn a_lock_shows_in_copies_and_in_closures() {
        let closure: Dynamic = eval("let x = [1]; let f = || x; f");
        let captured = closure.clone().cast::<FnPtr>().curry()[0].clone();
        let other = Dynamic::from_int(1).into_shared();
        assert!(!captured.is_locked() && !closure.is_locked());
        assert!(while_locked(&captured, || captured.is_locked() && closure.is_locked()));
        assert!(!while_locked(&captured, || other.is_locked()));
        assert!(!while_locked(&captured, || while_locked(&captured, || true)));
    }

    #[test]
    fn only_a_plugin_says_truly_whether_it_is_pure() {
        let mut engine = Engine::new();
        engine.register_fn("empty", |array: &mut Array| array.clear());
        let (closure, _) = found_by(&engine, "let a = [1]; a.empty()");
        assert!(closure.is_pure() && !is_declared_pure(&closure));
        assert!(is_declared_pure(&found_by(&engine, "let a = [1]; a.len()").0));
        assert!(!is_declared_pure(&found_by(&engine, "let a = [1]; a.clear()").0));
    }

    #[test]
    fn a_full_bloom_filter_makes_rhai_record_a_first_call() {
        let engine = Engine::new();
        assert!(found_by(&engine, "let a = [1]; a.pop()").1 > 1);
        assert_eq!(found_by(&engine, "let a = [1]; a.len").1, 1);
        let mut usual = Caches::new();
        assert!(run(&engine, Module::new(), &mut usual, "let a = [1]; a.len").is_some());
        assert!(take_lookups(usual).is_empty());
    }

    #[test]
    fn global_constants_need_a_library_that_is_not_empty() {
        let read = |library| {
            run(&Engine::new(), library, &mut Caches::new(), "const A = 1; global::A").is_some()
        };
        assert!(read(non_empty_library()));
        assert!(!read(Module::new()));
    }

    #[test]
    fn a_walk_finds_the_outer_statements_of_a_function() {
        let statements = statements_of(&only_function("fn f(x) { let y = x; while y { x = y; } }"));
        assert!(matches!(statements[..], [Stmt::Var(..), Stmt::While(..)]), "{statements:?}");
    }

    #[test]
    fn a_function_can_take_the_body_of_a_stub() {
        let engine = Engine::new();
        let definition = ScriptFuncDef::clone(&only_function("fn f(x) { 0 }"));
        let mut library = Module::new();
        library.set_script_fn(with_compiled_body(&engine, definition, "x + 1"));
        let result = run(&engine, library, &mut Caches::new(), "f(2)");
        assert_eq!(result.unwrap().as_int(), Ok(3));
    }
}
