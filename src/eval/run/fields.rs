//! Evaluating records of which only some fields will be read. The others are dropped from each die
//! before anything is added up, which saves a dimension apiece. If just one is read, the dice
//! become dice of plain numbers.

use crate::{
    eval::{
        evaluator::Evaluator,
        memo::Site,
        pool::Mapping,
        stop::Result,
        value::{Form, Holds, Odds, Value},
    },
    plan::{Builtin, Expression, FieldId, Fields, Operation, Operator},
};

/// The fields that some values have, as a set of bits.
pub fn fields_of<'v>(values: impl Iterator<Item = &'v Value>) -> u128 {
    values
        .flat_map(Value::keys)
        .fold(0, |all, field| all | 1 << (field % u128::BITS))
}

/// The records that an outcome stands for: a pool's possible members, or else itself.
fn records(outcome: &Value) -> &[Value] {
    match outcome {
        Value::Unrolled(pool) if pool.form == Form::Pool => pool.possible_members(),
        Value::Pool(pool) => &pool.items,
        _ => std::slice::from_ref(outcome),
    }
}

/// The first term and the others, if an expression works field by field.
fn terms(expression: &Expression) -> Option<(&Expression, &[(Operator, Expression)])> {
    use Operator::*;
    match &expression.operation {
        Operation::Operators(first, rest)
            if rest
                .iter()
                .all(|(operator, _)| matches!(operator, Add | Subtract | Versus)) =>
        {
            Some((first, rest))
        }
        _ => None,
    }
}

impl Evaluator<'_> {
    /// Like [`Evaluator::plain`], but any field that is not wanted may be missing.
    pub fn plain_fields(
        &self,
        expression: &Expression,
        wanted: Fields,
        frame: &[Value],
    ) -> Result<Odds> {
        let is_one_record = || matches!(expression.operation, Operation::Local(slot) if matches!(frame[slot], Value::Record(_)));
        if wanted == Fields::ALL || is_one_record() {
            return self.plain(expression, frame);
        }
        let wanted = Value::Whole(wanted.0 as i64);
        let compute = || {
            let narrow = |term: &Expression, odds: &Odds| {
                self.narrowed(term, odds, Mapping::Fields, &wanted)
                    .map(Some)
            };
            let sum = self.by_field(expression, frame, &narrow)?;
            Ok(sum.map_or_else(Odds::unexplored, |(odds, _)| odds))
        };
        match self.memo_key(expression, frame) {
            Some(mut key) => {
                key.push(wanted.clone());
                self.remember(Site::of(expression), &key, compute)
            }
            None => compute(),
        }
    }

    /// `expression.field`.
    pub fn one_field(
        &self,
        expression: &Expression,
        field: FieldId,
        frame: &[Value],
    ) -> Result<Odds> {
        let is_whole = |record: &Value| match record {
            Value::Record(_) => {
                matches!(record.field(field), Value::Whole(_))
                    && record.items().iter().all(Value::is_number)
            }
            _ => record.is_zero(),
        };
        let read = |term: &Expression, odds: &Odds| {
            let suits = !odds.holds().any(Holds::OPEN)
                && odds
                    .iter()
                    .flat_map(|(outcome, _)| records(outcome))
                    .all(is_whole);
            suits
                .then(|| self.narrowed(term, odds, Mapping::Field, &Value::Whole(field.into())))
                .transpose()
        };
        if terms(expression).is_some()
            && !self.sampler.active.get()
            && let Some((numbers, _)) = self.by_field(expression, frame, &read)?
        {
            return Ok(numbers);
        }
        self.map(
            &self.plain_fields(expression, Fields::only(field), frame)?,
            |record| self.field(record, field),
        )
    }

    /// Combines what `change` makes of each term, unless it declines one. Also gives the fields
    /// that there were, since a `vs` is checked on all of them.
    fn by_field(
        &self,
        expression: &Expression,
        frame: &[Value],
        change: &dyn Fn(&Expression, &Odds) -> Result<Option<Odds>>,
    ) -> Result<Option<(Odds, u128)>> {
        let Some((first, rest)) = terms(expression) else {
            let odds = self.unsummed(expression, frame)?;
            let seen = fields_of(odds.iter().flat_map(|(outcome, _)| records(outcome)));
            return Ok(change(expression, &odds)?.map(|odds| (odds, seen)));
        };
        let Some((mut left, mut seen)) = self.by_field(first, frame, change)? else {
            return Ok(None);
        };
        for (operator, operand) in rest {
            let Some((right, fields)) = self.by_field(operand, frame, change)? else {
                return Ok(None);
            };
            let span = first.span.to(operand.span);
            match operator {
                Operator::Versus => self.trace.borrow_mut().oppose(span, [seen, fields]),
                _ => seen |= fields,
            }
            left = self
                .combine(*operator, &left, &right)
                .map_err(|stop| self.locate(stop, span))?;
        }
        Ok(Some((left, seen)))
    }

    /// A term's outcomes, with `sum(pool)` left as the pool, whose total it is.
    fn unsummed(&self, term: &Expression, frame: &[Value]) -> Result<Odds> {
        let Operation::Builtin(Builtin::Sum, arguments) = &term.operation else {
            return self.evaluate(term, frame);
        };
        let odds = self.evaluate(&arguments[0], frame)?;
        match odds.sure() {
            Some(Value::Unrolled(pool)) if pool.form == Form::Pool => Ok(odds),
            _ => self
                .totals(&odds, true)
                .map_err(|stop| self.locate(stop, term.span)),
        }
    }

    /// A term's total, with each of its records mapped first.
    fn narrowed(
        &self,
        term: &Expression,
        odds: &Odds,
        mapping: Mapping,
        with: &Value,
    ) -> Result<Odds> {
        let compute = || {
            let mapped = self.bind(odds, |value| match value {
                Value::Unrolled(pool) if pool.form == Form::Pool => {
                    self.map_members(value, mapping, with)
                }
                Value::Pool(_) => self.map_members(value, mapping, with),
                _ => self.image(mapping, with, value),
            })?;
            match mapped.holds().any(Holds::POOL) {
                true => self.total_at(&mapped, term.span),
                false => Ok(mapped),
            }
        };
        // A remembered term gives the very same distribution again.
        match term.memo {
            Some(_) => self.remember(
                Site::Narrowed(mapping as u8),
                &[odds.clone().packed(), with.clone()],
                compute,
            ),
            None => compute(),
        }
    }
}
