//! A size that is only compared with 0 becomes the smaller question of whether a pool is empty.

use crate::plan::{Arm, Builtin, Expression, Operation, Operator};

pub fn coarsen(body: &mut Expression) {
    body.change_parts(&mut |part| {
        let size = match &mut part.operation {
            Operation::Operators(first, rest) if rest.first().is_some_and(tells_only_zero) => first,
            Operation::Match(subject, arms)
                if arms
                    .iter()
                    .flat_map(|arm: &Arm| &arm.patterns)
                    .all(tells_only_zero)
                    && arms.iter().any(|arm| arm.patterns.is_empty()) =>
            {
                subject
            }
            _ => return,
        };
        if let Operation::Builtin(builtin @ Builtin::Size, _) = &mut size.operation {
            *builtin = Builtin::Filled;
        }
    });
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
