//! Which expressions are simple arithmetic, and what a result should be remembered by.

use std::collections::BTreeSet;

use super::Live;
use crate::plan::{Builtin, Expression, Memo, Operation, Operator, Slot};

/// Whether an operation on simple operands is simple.
pub(super) fn is_simple(operation: &Operation) -> bool {
    use Operation::*;
    match operation {
        Whole(_) | Truth(_) | Local(_) | Plain(_) | Negate(_) | Not(_) | And(_) | Or(_)
        | If(..) | Part(..) => true,
        Operators(_, rest) => rest.iter().all(is_simple_step),
        Match(_, arms) => arms
            .iter()
            .flat_map(|arm| &arm.patterns)
            .all(is_simple_step),
        Call(_, arguments) => arguments.is_empty(),
        Builtin(self::Builtin::Max | self::Builtin::Min, arguments) => arguments.len() >= 2,
        Builtin(builtin, _) => matches!(
            builtin,
            self::Builtin::Abs
                | self::Builtin::Floor
                | self::Builtin::Ceil
                | self::Builtin::Clamp
                | self::Builtin::Size
                | self::Builtin::Filled
                | self::Builtin::Sum
        ),
        _ => false,
    }
}

/// A range is simple only as what something is `in`.
fn is_simple_step((operator, operand): &(Operator, Expression)) -> bool {
    match operator {
        Operator::In => operand.range().is_some(),
        operator => *operator != Operator::Range,
    }
}

/// Whether a simple expression gives the same for many states, as `a cap 3` does.
pub(super) fn is_coarse(expression: &Expression) -> bool {
    use Operator::*;
    let calls = || {
        let mut calls = false;
        expression.walk(&mut |part| calls |= matches!(part.operation, Operation::Call(..)));
        calls
    };
    match &expression.operation {
        _ if !expression.simple || calls() => false,
        Operation::Operators(_, rest) => rest.last().is_some_and(|(operator, _)| {
            !matches!(operator, Add | Subtract | Multiply | Divide | Power)
        }),
        Operation::And(_) | Operation::Or(_) | Operation::Not(_) | Operation::Part(..) => true,
        Operation::Builtin(builtin, _) => !matches!(builtin, Builtin::Floor | Builtin::Ceil),
        _ => false,
    }
}

/// A key for an expression that sees some of what it reads only through coarse arithmetic.
pub(super) fn coarse_key(expression: &Expression, reads: &Live) -> Option<Box<Memo>> {
    fn gather(expression: &Expression, slots: &mut BTreeSet<Slot>, parts: &mut Vec<Expression>) {
        match &expression.operation {
            Operation::Local(_) | Operation::Closure(..) | Operation::Block(..) => {
                expression.each_slot_read(&mut |slot| slots.extend([slot]))
            }
            _ if expression.simple && is_coarse(expression) => parts.push(expression.clone()),
            _ => expression
                .parts()
                .into_iter()
                .for_each(|part| gather(part, slots, parts)),
        }
    }
    let (mut slots, mut parts) = (BTreeSet::new(), Vec::new());
    gather(expression, &mut slots, &mut parts);
    slots.retain(|&slot| reads.has(slot));
    (slots.len() < reads.0.len() && !expression.simple).then(|| {
        Box::new(Memo {
            slots: slots.into_iter().collect(),
            parts,
        })
    })
}
