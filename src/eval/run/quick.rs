//! A short cut for the arithmetic of bookkeeping: expressions that roll nothing, on whole numbers
//! that fit a machine word. Whatever else turns up, errors included, is left to the full evaluator.

use num_integer::Integer;

use crate::{
    eval::{
        evaluator::Evaluator,
        value::{MOST_ITEMS, Small, Value},
    },
    plan::{Builtin, Expression, Operation, Operator, Step},
};

impl Evaluator<'_> {
    /// For an expression that is marked `simple`.
    #[inline]
    pub fn quick(&self, expression: &Expression, frame: &[Value]) -> Option<Small> {
        match &expression.operation {
            Operation::Whole(whole) => Some(Small::whole(*whole)),
            Operation::Local(slot) => Small::of(&frame[*slot]),
            operation => self.quick_compound(operation, frame),
        }
    }

    #[inline(always)]
    fn quick_step(
        &self,
        left: Small,
        operator: Operator,
        right: &Expression,
        frame: &[Value],
    ) -> Option<Small> {
        if operator != Operator::In {
            return left.operate(operator, self.quick(right, frame)?);
        }
        let [low, high] = right.range()?;
        let (low, high) = (
            self.quick(low, frame)?.number,
            self.quick(high, frame)?.number,
        );
        // A longer range is an error.
        (high.checked_sub(low)? < MOST_ITEMS as i64)
            .then(|| (low..=high).contains(&left.number).into())
    }

    /// `floor` or `ceil`, most often of a quotient that is not whole.
    fn quick_rounded(&self, builtin: Builtin, number: &Expression, frame: &[Value]) -> Option<i64> {
        let Some((dividend, Operator::Divide, divisor)) = number.binary() else {
            return Some(self.quick(number, frame)?.number);
        };
        let (dividend, divisor) = (
            self.quick(dividend, frame)?.number,
            self.quick(divisor, frame)?.number,
        );
        (divisor > 0).then(|| match builtin {
            Builtin::Floor => Integer::div_floor(&dividend, &divisor),
            _ => Integer::div_ceil(&dividend, &divisor),
        })
    }

    fn quick_compound(&self, operation: &Operation, frame: &[Value]) -> Option<Small> {
        let truth = |expression| self.quick(expression, frame)?.truth();
        let local = |expression: &Expression| {
            if let Operation::Local(slot) = expression.operation {
                Some(&frame[slot])
            } else {
                None
            }
        };
        match operation {
            Operation::Operators(first, rest) => {
                let mut left = self.quick(first, frame)?;
                for (operator, operand) in rest {
                    left = self.quick_step(left, *operator, operand, frame)?;
                }
                Some(left)
            }
            Operation::And(operands) | Operation::Or(operands) => {
                let decisive = matches!(operation, Operation::Or(_));
                for operand in operands {
                    if truth(operand)? == decisive {
                        return Some(decisive.into());
                    }
                }
                Some((!decisive).into())
            }
            Operation::If(arms, otherwise) => {
                for (condition, value) in arms {
                    if truth(condition)? {
                        return self.quick(value, frame);
                    }
                }
                self.quick(otherwise, frame)
            }
            Operation::Match(subject, arms) => {
                let subject = self.quick(subject, frame)?;
                for arm in arms {
                    let mut fits = arm.patterns.is_empty();
                    for (operator, operand) in &arm.patterns {
                        fits = fits
                            || self
                                .quick_step(subject, *operator, operand, frame)?
                                .truth()?;
                    }
                    if fits {
                        return self.quick(&arm.value, frame);
                    }
                }
                None
            }
            Operation::Plain(operand) => self.quick(operand, frame),
            Operation::Truth(truth) => Some((*truth).into()),
            Operation::Not(operand) => Some((!truth(operand)?).into()),
            Operation::Negate(operand) => {
                Small::whole(0).operate(Operator::Subtract, self.quick(operand, frame)?)
            }
            Operation::Call(function, _) => self.constants[*function].get(),
            Operation::Part(whole, step) => match (local(whole)?, &**step) {
                (record @ (Value::Record(_) | Value::Whole(0)), Step::Field(field)) => {
                    Small::of(&record.field(*field))
                }
                (Value::List(list), Step::Index(index)) => Small::of(
                    list.items.get(
                        usize::try_from(self.quick(index, frame)?.number)
                            .ok()?
                            .checked_sub(1)?,
                    )?,
                ),
                _ => None,
            },
            Operation::Builtin(builtin, arguments) => {
                let number = |place: usize| {
                    self.quick(&arguments[place], frame)
                        .map(|small| small.number)
                };
                let members = || match local(&arguments[0])? {
                    Value::Pool(node) | Value::List(node) if node.items.len() <= 64 => {
                        Some(&node.items)
                    }
                    _ => None,
                };
                Some(Small::whole(match builtin {
                    Builtin::Abs => number(0)?.checked_abs()?,
                    Builtin::Floor | Builtin::Ceil => {
                        self.quick_rounded(*builtin, &arguments[0], frame)?
                    }
                    Builtin::Max => (1..arguments.len())
                        .try_fold(number(0)?, |most, place| Some(most.max(number(place)?)))?,
                    Builtin::Min => (1..arguments.len())
                        .try_fold(number(0)?, |least, place| Some(least.min(number(place)?)))?,
                    Builtin::Clamp => Small::clamp(number(0)?, number(1)?, number(2)?)?,
                    Builtin::Size => members()?.len() as i64,
                    Builtin::Filled => members()?.len().min(1) as i64,
                    Builtin::Sum => members()?
                        .iter()
                        .try_fold(0i64, |sum, member| sum.checked_add(member.small()?))?,
                    _ => return None,
                }))
            }
            _ => None,
        }
    }
}
