//! A size that is only compared with 0 becomes the smaller question of whether a pool is empty.

use crate::plan::{Builtin, Expression, Operation, Operator};

pub fn coarsen(body: &mut Expression) {
    body.change_parts(&mut |part| {
        if compared_with_zero(part).is_some()
            && let Operation::Operators(size, _) | Operation::Match(size, _) = &mut part.operation
            && let Operation::Builtin(builtin @ Builtin::Size, _) = &mut size.operation
        {
            *builtin = Builtin::Filled;
        }
    });
}

/// The number that an expression starts from, if it asks only whether that is 0 or more.
pub fn compared_with_zero(expression: &Expression) -> Option<&Expression> {
    match &expression.operation {
        Operation::Operators(first, rest) => {
            rest.first().is_some_and(tells_only_zero).then_some(first)
        }
        Operation::Match(subject, arms) => {
            let mut patterns = arms.iter().flat_map(|arm| &arm.patterns);
            (patterns.all(tells_only_zero) && arms.iter().any(|arm| arm.patterns.is_empty()))
                .then_some(subject)
        }
        _ => None,
    }
}

/// Whether a comparison gives the same for every count from 1 up.
fn tells_only_zero((operator, operand): &(Operator, Expression)) -> bool {
    use Operator::*;
    matches!(
        (operator, &operand.operation),
        (
            Equal | NotEqual | Greater | LessOrEqual,
            Operation::Whole(0)
        ) | (Less | GreaterOrEqual, Operation::Whole(1))
    )
}
