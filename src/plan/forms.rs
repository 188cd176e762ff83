//! Recognising the forms of expression that the compiler and the evaluator treat specially.

use super::{Action, Builtin, Expression, FieldId, Operation, Operator, Slot, Statement};

impl Statement {
    /// Whether it is an assignment to this slot.
    pub fn sets(&self, slot: Slot) -> bool {
        matches!(self.action, Action::Set(own, _) if own == slot)
    }
}

impl Expression {
    pub fn local(&self) -> Option<Slot> {
        if let Operation::Local(slot) = self.operation {
            Some(slot)
        } else {
            None
        }
    }

    pub fn builtin(&self) -> Option<(Builtin, &[Expression])> {
        match &self.operation {
            Operation::Builtin(builtin, arguments) => Some((*builtin, arguments)),
            _ => None,
        }
    }

    /// The two operands and the operator, if there are no more.
    pub fn binary(&self) -> Option<(&Expression, Operator, &Expression)> {
        match &self.operation {
            Operation::Operators(first, rest) if let [(operator, second)] = &rest[..] => {
                Some((first, *operator, second))
            }
            _ => None,
        }
    }

    /// Its ends, if it is a range that is written in place.
    pub fn range(&self) -> Option<[&Expression; 2]> {
        match self.binary()? {
            (low, Operator::Range, high) => Some([low, high]),
            _ => None,
        }
    }

    /// The values among which an `if` or a `match` picks.
    pub fn branches(&self) -> Option<Vec<&Expression>> {
        match &self.operation {
            Operation::If(arms, otherwise) => {
                Some((arms.iter().map(|(_, value)| value).chain([&**otherwise])).collect())
            }
            Operation::Match(_, arms) => Some(arms.iter().map(|arm| &arm.value).collect()),
            _ => None,
        }
    }

    /// Whether it only adds and subtracts.
    pub fn is_sum(&self) -> bool {
        let is_sign =
            |(operator, _): &(Operator, _)| matches!(operator, Operator::Add | Operator::Subtract);
        matches!(&self.operation, Operation::Operators(_, rest) if rest.iter().all(is_sign))
    }

    /// Whether it is `slot + …` or `slot - …`, in any order that leaves the slot's sign as it is.
    pub fn adds_to(&self, slot: Slot) -> bool {
        self.adds_to_one_that(|operand| operand.local() == Some(slot))
    }

    /// The same for an operand that passes a test.
    pub fn adds_to_one_that(&self, test: impl Fn(&Expression) -> bool) -> bool {
        let Operation::Operators(first, rest) = &self.operation else {
            return false;
        };
        let mut added = rest
            .iter()
            .filter(|(operator, _)| *operator == Operator::Add);
        self.is_sum() && (test(first) || added.any(|(_, operand)| test(operand)))
    }

    /// The names, if it only asks whether they hold amounts.
    pub fn tallies_asked(&self) -> Option<&[Expression]> {
        match self.builtin()? {
            (Builtin::Amounts, names) if names.iter().all(|name| name.local().is_some()) => {
                Some(names)
            }
            _ => None,
        }
    }

    /// The pool's slot and the test, for `count(name, test)`.
    pub fn count(&self) -> Option<(Slot, &Expression)> {
        match &self.operation {
            Operation::Builtin(Builtin::Count, arguments) => {
                Some((arguments[0].local()?, &arguments[1]))
            }
            _ => None,
        }
    }

    /// The pool from which it keeps some members, or else itself.
    pub fn origin(&self) -> &Expression {
        use Builtin::*;
        match &self.operation {
            Operation::Builtin(
                Highest | Lowest | DropHighest | DropLowest | Middle | Keep | Unique | Sorted,
                arguments,
            ) => arguments[0].origin(),
            _ => self,
        }
    }

    /// Whether it rolls a pool that nothing else can have asked anything.
    pub fn is_new_pool(&self) -> bool {
        matches!(
            self.origin().operation,
            Operation::Pool { .. } | Operation::Builtin(Builtin::Draw, _)
        )
    }

    /// Whether its form shows that it gives no pool.
    pub fn gives_no_pool(&self) -> bool {
        use Operation::*;
        matches!(
            self.operation,
            Operators(..)
                | Negate(_)
                | Plain(_)
                | Whole(_)
                | Truth(_)
                | Label(_)
                | Die(_)
                | Faces(_)
        ) || self.count().is_some()
    }

    /// The fields, if its value is a record that is written in place.
    pub fn written_fields(&self) -> Option<&[(FieldId, Expression)]> {
        match &self.operation {
            Operation::Block(_, result) => result.written_fields(),
            Operation::Record(fields) => Some(fields),
            _ => None,
        }
    }

    /// Whether it is a block that a `given` filters.
    pub fn has_given(&self) -> bool {
        let is_given = |statement: &Statement| matches!(statement.action, Action::Given(_));
        matches!(&self.operation, Operation::Block(statements, _) if statements.iter().any(is_given))
    }
}
