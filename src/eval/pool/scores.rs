//! Counts of one pool that are added and subtracted, asked as one total of scores.
//!
//! `count(r, >= 8) - count(r, == 1)` asked in turn tells apart every pair of counts. As one
//! question it tells apart only the differences.

use std::rc::Rc;

use super::Mapping;
use crate::{
    eval::{
        evaluator::Evaluator,
        memo::Site,
        stop::Result,
        value::{Ask, Emitter, Holds, Odds, Question, Shape, Unrolled, Value, Values},
    },
    plan::{Expression, Operator},
};

fn total(shape: Rc<Shape>) -> Question {
    Question {
        shape,
        ask: Ask::Total,
    }
}

/// The operands that a chain of operators starts by adding or subtracting, each with 1 or -1.
pub(super) fn signed(
    rest: &[(Operator, Expression)],
) -> impl Iterator<Item = (i64, &Expression)> + Clone {
    rest.iter().map_while(|(operator, term)| match operator {
        Operator::Add => Some((1, term)),
        Operator::Subtract => Some((-1, term)),
        _ => None,
    })
}

impl Evaluator<'_> {
    /// If a chain of operators starts with several counts of one named pool: their result, and how
    /// many of `rest` that takes in.
    #[inline]
    pub fn net_count(
        &self,
        first: &Expression,
        rest: &[(Operator, Expression)],
        frame: &[Value],
    ) -> Result<Option<(Odds, usize)>> {
        let Some((slot, test)) = first.count() else {
            return Ok(None);
        };
        let more = signed(rest).map_while(|(sign, operand)| {
            operand
                .count()
                .filter(|&(other, _)| other == slot)
                .map(|(_, test)| (sign, test))
        });
        let (Value::Unrolled(pool), taken @ 1..) = (&frame[slot], more.clone().count()) else {
            return Ok(None);
        };
        if pool.name == 0 || pool.has_surplus() {
            return Ok(None);
        }
        // Each count's sign, and then its test.
        let mut tests = Values::new();
        for (sign, test) in [(1, test)].into_iter().chain(more) {
            let Odds::Sure(test) = self.plain(test, frame)? else {
                return Ok(None);
            };
            tests.push(Value::Whole(sign));
            tests.push(test);
        }
        let net = || self.net_question(pool, &tests);
        let question = self.answers.question(self, &pool.shape, &tests, net)?;
        question
            .map(|question| Ok((self.answer(pool, &question)?, taken)))
            .transpose()
    }

    /// How many members of a named pool a mapping marks, if that has been asked before.
    pub fn known_count(
        &self,
        pool: &Unrolled,
        mapping: Mapping,
        with: &Value,
    ) -> Result<Option<Value>> {
        if pool.name == 0 || pool.known.is_none() || pool.has_surplus() {
            return Ok(None);
        }
        let test = [Value::Whole(mapping as i64), with.clone()];
        let count = || Ok(self.map_shape(&pool.shape, mapping, with)?.map(total));
        let question = self.answers.question(self, &pool.shape, &test, count)?;
        Ok(question.and_then(|question| pool.answer(&question).cloned()))
    }

    /// The lesser of 1 and the total of a named pool of marks, where that is worth asking for itself.
    pub fn ask_for_some(&self, marks: &Unrolled) -> Result<Option<Odds>> {
        let suits = marks.name != 0
            && !marks.has_surplus()
            && matches!(marks.shape.emitter, Emitter::Faces(_))
            && !marks.shape.keys.holds().any(Holds::OPEN)
            && marks.answer(&total(marks.shape.clone())).is_none();
        suits.then(|| self.ask(marks, Ask::Some)).transpose()
    }

    fn net_question(&self, pool: &Unrolled, tests: &[Value]) -> Result<Option<Question>> {
        // Each count's sign, and then what it makes of each face.
        let mut terms = Values::new();
        for count in tests.chunks(2) {
            let Some(marks) = self.map_shape(&pool.shape, Mapping::Passes, &count[1])? else {
                return Ok(None);
            };
            terms.extend([count[0].clone(), marks.members().clone()]);
        }
        let scores = self.remember(Site::Scores, &terms, || {
            let score = |face: usize| {
                let scores = terms
                    .chunks(2)
                    .filter_map(|term| Some(term[0].small()? * term[1].items()[face].small()?));
                Value::Whole(scores.sum())
            };
            Ok(Value::list((0..pool.possible_members().len()).map(score)).into())
        })?;
        let shape = Shape {
            images: Some(scores.packed()),
            ..Shape::clone(&pool.shape)
        };
        Ok(Some(total(Rc::new(shape))))
    }
}
