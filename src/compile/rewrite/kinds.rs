//! What the form of a function shows about the values in it.

use rustc_hash::FxHashSet;

use crate::plan::{Action, Builtin, Expression, Operation, Operator, Slot};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// A number or a record. Adding 0 leaves it as it is, which is not so of a truth or a label.
    Amount,
    /// Anything but a pool, or a list that may be made from one.
    Single,
}

/// Tells which expressions are sure to give one kind of value.
pub struct Kinds {
    kind: Kind,
    /// The slots that may hold another kind.
    others: FxHashSet<Slot>,
}

impl Kinds {
    /// `others` are the slots that may start as another kind.
    pub fn of(body: &Expression, kind: Kind, others: impl IntoIterator<Item = Slot>) -> Kinds {
        /// A doubt that is handed from name to name more often than this falls on them all.
        const MOST_PASSES: usize = 4;
        let mut kinds = Kinds {
            kind,
            others: others.into_iter().collect(),
        };
        for pass in 0..=MOST_PASSES {
            let before = kinds.others.len();
            body.each_action(&mut |action| match action {
                Action::Set(_, value) if pass < MOST_PASSES && kinds.has(value) => {}
                Action::Set(slot, _) | Action::For { slot, .. } => kinds.others.extend([*slot]),
                _ => {}
            });
            if kinds.others.len() == before {
                break;
            }
        }
        kinds
    }

    pub fn has_slot(&self, slot: Slot) -> bool {
        !self.others.contains(&slot)
    }

    pub fn has(&self, expression: &Expression) -> bool {
        use Builtin::*;
        let is_single = self.kind == Kind::Single;
        match &expression.operation {
            Operation::Whole(_) | Operation::Number(_) | Operation::Negate(_) => true,
            Operation::Record(fields) => {
                is_single || fields.iter().all(|(_, value)| self.has(value))
            }
            Operation::Die(sides) if matches!(sides.operation, Operation::Whole(_)) => true,
            Operation::Local(slot) => self.has_slot(*slot),
            Operation::Block(_, result) => self.has(result),
            _ if let Some(values) = expression.branches() => {
                values.into_iter().all(|value| self.has(value))
            }
            Operation::Operators(_, rest) => {
                let is_arithmetic = |(operator, _): &(Operator, _)| {
                    use Operator::*;
                    matches!(
                        operator,
                        Add | Subtract | Multiply | Divide | FloorDivide | Versus | Cap
                    )
                };
                is_single || rest.last().is_some_and(is_arithmetic)
            }
            Operation::Builtin(
                Abs | Floor | Ceil | Round | Clamp | Max | Min | Size | Count | Mean | Chance,
                _,
            ) => true,
            Operation::Builtin(Sum | Any | All | Flip, _)
            | Operation::Not(_)
            | Operation::And(_)
            | Operation::Or(_) => is_single,
            _ => is_single && expression.gives_no_pool(),
        }
    }
}
