//! Evaluating an expression in one state. Its parts share nothing but that state, so they are
//! independent distributions to combine.

use super::{fields::fields_of, states::pick};
use crate::{
    eval::{
        evaluator::Evaluator,
        memo::Site,
        stop::{Result, Stop},
        value::{Holds, Odds, Value, Values},
    },
    plan::{Expression, Memo, Operation, Operator},
    source::Span,
};

impl Evaluator<'_> {
    /// A pool stays a pool.
    #[inline]
    pub fn evaluate(&self, expression: &Expression, frame: &[Value]) -> Result<Odds> {
        match &expression.operation {
            Operation::Whole(whole) => Ok(Odds::Sure(Value::Whole(*whole))),
            Operation::Local(slot) => Ok(Odds::unpack(&frame[*slot])),
            _ if expression.simple
                && let Some(small) = self.quick(expression, frame) =>
            {
                Ok(Odds::Sure(small.into()))
            }
            _ => self.evaluate_compound(expression, frame),
        }
    }

    /// A pool stands for its total.
    #[inline]
    pub fn plain(&self, expression: &Expression, frame: &[Value]) -> Result<Odds> {
        let odds = self.evaluate(expression, frame)?;
        if odds.holds().any(Holds::POOL) {
            self.total_at(&odds, expression.span)
        } else {
            Ok(odds)
        }
    }

    pub fn total_at(&self, odds: &Odds, span: Span) -> Result<Odds> {
        let total = self
            .plain_value(odds)
            .map_err(|stop| self.locate(stop, span));
        self.place_notes(span);
        total
    }

    fn evaluate_compound(&self, expression: &Expression, frame: &[Value]) -> Result<Odds> {
        let result = match &expression.memo {
            Some(_) => self.recall(expression, frame),
            None => self.compute(expression, frame),
        };
        result.map_err(|stop| self.locate(stop, expression.span))
    }

    #[inline(never)]
    fn recall(&self, expression: &Expression, frame: &[Value]) -> Result<Odds> {
        match self.memo_key(expression, frame) {
            Some(key) => self.remember(Site::of(expression), &key, || {
                self.compute(expression, frame)
            }),
            None => self.compute(expression, frame),
        }
    }

    #[inline]
    pub fn memo_key(&self, expression: &Expression, frame: &[Value]) -> Option<Values> {
        expression.memo.as_ref().map(|memo| self.key(memo, frame))
    }

    #[inline]
    pub fn key(&self, memo: &Memo, frame: &[Value]) -> Values {
        let mut key = pick(frame, &memo.slots);
        for part in &memo.parts {
            let small = self.quick(part, frame);
            key.push(small.map_or(Value::Nothing, Value::from));
            if small.is_none() {
                part.each_slot_read(&mut |slot| key.push(frame[slot].clone()));
            }
        }
        key
    }

    fn compute(&self, expression: &Expression, frame: &[Value]) -> Result<Odds> {
        self.budget.spend(20)?;
        let span = expression.span;
        let sure = |value| Ok(Odds::Sure(value));
        match &expression.operation {
            Operation::Whole(_) | Operation::Local(_) => self.evaluate(expression, frame),
            Operation::Nothing => sure(Value::Nothing),
            Operation::Number(number) => sure(Value::exact((**number).clone())),
            Operation::Truth(truth) => sure(Value::Truth(*truth)),
            Operation::Label(label) => sure(
                self.labels[*label]
                    .get_or_init(|| self.label(self.plan.labels[*label].clone()))
                    .clone(),
            ),
            Operation::Text(pieces) => self.text(pieces, frame),
            Operation::Closure(function, slots) => {
                self.closure(*function, slots, frame).map(Odds::Sure)
            }
            Operation::Call(function, arguments) => {
                self.call_named(*function, arguments, frame, span)
            }
            Operation::Apply(callee, arguments) => self.call_value(callee, arguments, frame),
            Operation::Builtin(builtin, arguments) => {
                self.call_builtin(*builtin, arguments, frame, span)
            }
            Operation::Operators(first, rest) => self.operators(first, rest, frame),
            Operation::Plain(operand) => self.plain(operand, frame),
            Operation::Negate(operand) => {
                self.map(&self.plain(operand, frame)?, |value| self.negate(value))
            }
            Operation::Not(operand) => self.map(&self.plain(operand, frame)?, |value| {
                Ok(Value::Truth(!self.expect_truth(value)?))
            }),
            Operation::And(operands) => self.logic(false, operands, frame),
            Operation::Or(operands) => self.logic(true, operands, frame),
            Operation::List(entries) => self.list(entries, frame),
            Operation::Record(fields) => self.record(fields, frame),
            Operation::Part(whole, step) => self.part(whole, step, frame, span),
            Operation::With(whole, step, value) => self.with(whole, step, value, frame),
            Operation::Die(sides) => self.die(sides, frame, span),
            Operation::Faces(entries) => self.faces(entries, frame, span),
            Operation::Pool {
                count,
                die,
                explodes,
            } => self.pool_of(count, die, *explodes, frame, span),
            Operation::If(arms, otherwise) => self.conditional(arms, otherwise, frame),
            Operation::Match(subject, arms) => self.matching(subject, arms, frame),
            Operation::Block(statements, result) => self.block(statements, result, frame),
        }
    }

    #[inline(never)]
    pub fn operators(
        &self,
        first: &Expression,
        rest: &[(Operator, Expression)],
        frame: &[Value],
    ) -> Result<Odds> {
        let net = match first.count() {
            Some(_) => self.net_count(first, rest, frame)?,
            None => self.net_places(first, rest, frame)?,
        };
        let (mut left, taken) = match net {
            Some(net) => net,
            None => (self.plain(first, frame)?, 0),
        };
        let mut left_span = first.span;
        for (operator, operand) in &rest[taken..] {
            let right = if *operator == Operator::In {
                self.evaluate(operand, frame)?
            } else {
                self.plain(operand, frame)?
            };
            if *operator == Operator::Versus && self.plan.fields.len() > 1 {
                self.note_opposed(left_span.to(operand.span), [&left, &right]);
            }
            if matches!(
                operator,
                Operator::Equal | Operator::NotEqual | Operator::In
            ) {
                let left_list = (*operator != Operator::In && left_span == first.span)
                    .then_some((&right, first));
                for (values, list) in [(&left, operand)].into_iter().chain(left_list) {
                    self.expect_comparable(values, *operator, list)
                        .map_err(|stop| self.locate(stop, left_span.to(operand.span)))?;
                }
            }
            let result = match (&left, &right) {
                _ if *operator == Operator::In => self.is_in(&left, &right),
                _ if let (Operator::Cap, Operation::Record(fields)) =
                    (operator, &operand.operation) =>
                {
                    self.cap_by_fields(&left, &right, fields)
                }
                (Odds::Sure(a), Odds::Sure(b)) => self.operate(*operator, a, b).map(Odds::Sure),
                _ => self.combine(*operator, &left, &right).map_err(|stop| {
                    self.blame_operands(
                        stop,
                        *operator,
                        [(&left, left_span), (&right, operand.span)],
                    )
                }),
            };
            left_span = left_span.to(operand.span);
            left = result.map_err(|stop| self.locate(stop, left_span))?;
        }
        Ok(left)
    }

    /// Finds, after the fact, a pair of outcomes on which an operator fails.
    #[cold]
    fn blame_operands(&self, stop: Stop, operator: Operator, operands: [(&Odds, Span); 2]) -> Stop {
        let Stop::Error(diagnostic) = &stop else {
            return stop;
        };
        let [(left, _), (right, _)] = operands;
        let pairs = left
            .iter()
            .flat_map(|(a, _)| right.iter().map(move |(b, _)| [a, b]));
        let fails = |[a, b]: &[&Value; 2]| matches!(self.operate(operator, a, b), Err(Stop::Error(again)) if again == *diagnostic);
        let Some(pair) = pairs.take(10_000).find(fails) else {
            return stop;
        };
        operands
            .iter()
            .zip(pair)
            .fold(stop, |stop, (&(odds, span), value)| {
                self.blame_roll(stop, odds, span, value)
            })
    }

    /// Adds to an error the outcome of an expression, if it had a choice.
    #[cold]
    pub fn blame_roll(&self, stop: Stop, odds: &Odds, span: Span, value: &Value) -> Stop {
        if odds.count() > 1 {
            self.blame(stop, self.sources.text(span), value)
        } else {
            stop
        }
    }

    /// Goes on from each combination of the outcomes of some expressions.
    #[inline]
    pub fn bind_operands<'e>(
        &self,
        operands: &[Odds],
        expressions: impl Iterator<Item = &'e Expression> + Clone,
        mut next: impl FnMut(&[Value]) -> Result<Odds>,
    ) -> Result<Odds> {
        self.bind_all(operands, &mut |values| {
            next(values).map_err(|stop| {
                let rolls = expressions.clone().zip(operands).zip(values);
                rolls.fold(stop, |stop, ((expression, odds), value)| {
                    self.blame_roll(stop, odds, expression.span, value)
                })
            })
        })
    }

    fn note_opposed(&self, span: Span, sides: [&Odds; 2]) {
        let sides = sides.map(|side| fields_of(side.iter().map(|(value, _)| value)));
        if sides != [0, 0] {
            self.trace.borrow_mut().oppose(span, sides);
        }
    }
}
