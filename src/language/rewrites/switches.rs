//! Lets a character match a `switch` case that is a string, and the other way round.
//!
//! `'a' == "a"` holds, but Rhai finds a case by a hash that includes the type.

use rhai::{
    BinaryExpr, Dynamic, EvalContext, Expr, Expression, Position, Stmt, SwitchCasesCollection,
};

use crate::language::Native;
use crate::language::tree::{CustomNode, Operands, block_of, node};
use crate::language::values::equality::as_character;

pub fn apply(subject: &mut Expr, cases: &SwitchCasesCollection) {
    let yes = || Expr::BoolConstant(true, Position::NONE);
    let probe = SwitchCasesCollection {
        expressions: cases
            .expressions
            .iter()
            .map(|_| BinaryExpr { lhs: yes(), rhs: yes() })
            .collect(),
        cases: cases.cases.clone(),
        ranges: cases.ranges.clone(),
        def_case: None,
    };
    let (mut operands, mut tried) = (Operands::default(), Expr::default());
    operands.replace(&mut tried, Position::NONE);
    let probe = block_of([Stmt::Switch((tried, probe).into(), Position::NONE)]);
    let position = subject.position();
    *subject = node(SwitchSubject { probe, operands }, [std::mem::take(subject)], position);
}

/// Wraps the subject of a `switch`. If the subject is a character that no case matches, the equal string is used
/// instead, and the other way round.
pub struct SwitchSubject {
    /// A `switch` with the same cases, which gives `true` if one of them matches its operand.
    probe: Expr,
    operands: Operands,
}

impl CustomNode for SwitchSubject {
    fn evaluate(&self, context: &mut EvalContext, inputs: &[Expression]) -> Native<Dynamic> {
        let subject = context.eval_expression_tree(&inputs[0])?;
        let Some(equal) = in_other_type(&subject) else { return Ok(subject) };
        self.operands.fill(0, [subject.clone()]);
        let has_case = context.eval_expression_tree(&(&self.probe).into())?.is_bool();
        Ok(if has_case { subject } else { equal })
    }
}

fn in_other_type(value: &Dynamic) -> Option<Dynamic> {
    let character = as_character(value)?;
    Some(if value.is_char() { character.to_string().into() } else { character.into() })
}
