//! Assignments to a part of a call's result, as in `list.last().count += 1`. Rhai refuses them, since in plain Rhai a
//! call's result is never shared.

use rhai::Token;

use super::edits::{Code, Edits};
use crate::language::names::ASSIGNMENT;
use crate::language::syntax::tokens::Tokens;

pub fn expand(tokens: &Tokens) -> Edits {
    let mut edits = Edits::default();
    for sign in tokens.indexes() {
        if (*tokens.get(sign) == Token::Equals || tokens.get(sign).is_op_assignment())
            && matches!(tokens.before(sign), Token::Identifier(_) | Token::RightBracket)
            && let Some(start) = start_of_target_with_call(tokens, sign)
        {
            let keyword = Token::Custom(Box::new(ASSIGNMENT.into()));
            edits.insert(start, Code::at(tokens.position(start)).tokens([keyword]));
        }
    }
    edits
}

/// Goes back through the chain before an assignment's sign. Returns the index of its first token, if
/// it has a call or other parentheses.
fn start_of_target_with_call(tokens: &Tokens, sign: usize) -> Option<usize> {
    let (mut start, mut has_call) = (sign, false);
    loop {
        start = start.checked_sub(1)?;
        let last = tokens.get(start);
        has_call |= matches!(last, Token::RightParen | Token::Unit);
        match last {
            Token::RightParen | Token::RightBracket | Token::Unit => {
                if *last != Token::Unit {
                    start = tokens.partner(start)?;
                }
                if !tokens.follows_value(start) {
                    break;
                }
            }
            Token::Identifier(_) | Token::Reserved(_) => match tokens.before(start) {
                Token::Period | Token::Elvis | Token::DoubleColon => start -= 1,
                _ => break,
            },
            _ => return None,
        }
    }
    if has_call { Some(start) } else { None }
}
