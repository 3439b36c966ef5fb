//! Finds the variables that are in scope at a place in code that may be half typed.

use super::lexer::{KEYWORDS, Kind, Token};

/// The variables of one pair of brackets, or of the whole text.
#[derive(Default)]
struct Scope<'a> {
    variables: Vec<Token<'a>>,
    /// The names in a heading such as `for x in`, which belong to the block that follows.
    waiting: Vec<Token<'a>>,
    awaits_function_body: bool,
    /// Whether this is the body of a function, which does not see the variables around it.
    is_function_body: bool,
}

/// Returns the token that declares each variable in scope at the token with this index, the innermost last. `tokens`
/// must have no comments.
pub fn visible_at<'a>(tokens: &[Token<'a>], index: usize) -> Vec<Token<'a>> {
    let scopes = scopes_at(tokens, index);
    let in_heading = scopes
        .iter()
        .flat_map(|scope| &scope.waiting)
        .filter(|name| tokens.get(index) == Some(name));
    in_reach(&scopes).chain(in_heading).copied().collect()
}

pub fn ends_in_function(tokens: &[Token<'_>]) -> bool {
    scopes_at(tokens, tokens.len()).iter().any(|scope| scope.is_function_body)
}

/// Returns the scopes that are open at the token with this index, the innermost last.
fn scopes_at<'a>(tokens: &[Token<'a>], index: usize) -> Vec<Scope<'a>> {
    let text = |at: usize| tokens.get(at).map_or("", |token| token.text);
    let names_until = |start: usize, ends: &[&str]| -> Vec<Token<'a>> {
        let heading = tokens[start..].iter().take_while(|token| {
            !ends.contains(&token.text) && !matches!(token.text, "{" | "}" | ";")
        });
        heading
            .filter(|token| token.kind == Kind::Word && !KEYWORDS.contains(&token.text))
            .copied()
            .collect()
    };
    let mut scopes = vec![Scope::default()];
    for (at, token) in tokens.iter().enumerate().take(index + 1) {
        let follows_value = at > 0
            && matches!(tokens[at - 1].kind, Kind::Word | Kind::Number | Kind::Text | Kind::Close);
        let is_new =
            |scopes: &[Scope<'_>]| in_reach(scopes).all(|variable| variable.text != token.text);
        let assigns_new = token.kind == Kind::Word
            && text(at + 1) == "="
            && text(at.wrapping_sub(1)) != "."
            && is_new(&scopes);
        let depth = scopes.len();
        let scope = scopes.last_mut().expect("the outermost scope stays");
        match token.text {
            "let" | "const" => scope.variables.extend(names_until(at + 1, &["="])),
            "|" if !follows_value => scope.variables.extend(names_until(at + 1, &["|"])),
            "for" => scope.waiting = names_until(at + 1, &["in"]),
            "catch" => scope.waiting = names_until(at + 1, &[]),
            "fn" => {
                (scope.waiting, scope.awaits_function_body) =
                    (names_until((at + 2).min(tokens.len()), &[]), true)
            }
            "{" => {
                let inner = Scope {
                    variables: std::mem::take(&mut scope.waiting),
                    is_function_body: std::mem::take(&mut scope.awaits_function_body),
                    ..Scope::default()
                };
                scopes.push(inner);
            }
            _ if token.kind == Kind::Open => scopes.push(Scope::default()),
            _ if token.kind == Kind::Close && depth > 1 => drop(scopes.pop()),
            // A variable with no `let` belongs to the whole function.
            _ if assigns_new => {
                let owner = scopes.iter().rposition(|scope| scope.is_function_body).unwrap_or(0);
                scopes[owner].variables.push(*token);
            }
            _ => {}
        }
    }
    scopes
}

fn in_reach<'s, 'a>(scopes: &'s [Scope<'a>]) -> impl Iterator<Item = &'s Token<'a>> {
    let start = scopes.iter().rposition(|scope| scope.is_function_body).unwrap_or(0);
    scopes[start..].iter().flat_map(|scope| &scope.variables)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::syntax::lexer::lex;

    #[test]
    fn a_variable_is_in_reach_until_its_block_ends() {
        for (code, expected) in [
            ("let a = 1; { let b = 2; } let [c, d] = x; ", "a c d"),
            ("let a = 1; fn f(b, c) { for (d, e) in b { if d { g = 1; } ", "b c g d e"),
            ("fn f(a) { a } b = a | c; b.map(|d, e| ", "b d e"),
            ("b.map(|d| d); try { x.y = 1 } catch (error) { f(1, ", "error"),
        ] {
            let tokens = lex(code).tokens;
            let names: Vec<&str> =
                visible_at(&tokens, tokens.len()).iter().map(|name| name.text).collect();
            assert_eq!(names.join(" "), expected, "{code}");
        }
    }
}
