//! Totals of some places in one pool that are added and subtracted, asked as one question.
//!
//! `max(r) - min(r)` asked in turn tells apart every pair of the two. As one question, each place
//! counts so many times, for or against, and only the result is told apart.

use std::{ops::Range, rc::Rc};

use itertools::Itertools;

use super::scores::signed;
use crate::{
    dist::pool::Ranks,
    eval::{
        evaluator::Evaluator,
        stop::Result,
        value::{Ask, Emitter, Form, Odds, Question, Shape, Stream, Unrolled, Value},
    },
    plan::{Builtin, Expression, Operation, Operator, Slot, Step},
};

const MOST_TERMS: usize = 8;
/// The largest factor of a term. A place is in a stream once for each time that it counts.
const MOST_TIMES: i64 = 4;

/// How often a term counts, and what is left of it without a factor or a `sum`.
fn bare(term: &Expression) -> (i64, &Expression) {
    match (&term.operation, term.binary()) {
        (Operation::Builtin(Builtin::Sum, arguments), _) => (1, &arguments[0]),
        (_, Some((a, Operator::Multiply, b))) => match (&a.operation, &b.operation) {
            (&Operation::Whole(times @ 1..=MOST_TIMES), _) => (times, b),
            (_, &Operation::Whole(times @ 1..=MOST_TIMES)) => (times, a),
            _ => (1, term),
        },
        _ => (1, term),
    }
}

/// The name from which a term picks by rank, and the number that says how.
fn picking(term: &Expression) -> Option<(Slot, Option<&Expression>)> {
    use Builtin::*;
    match &term.operation {
        Operation::Builtin(Max | Min, arguments) if arguments.len() == 1 => {
            Some((arguments[0].local()?, None))
        }
        Operation::Builtin(Highest | Lowest | DropHighest | DropLowest | Middle, arguments) => {
            Some((arguments[0].local()?, arguments.get(1)))
        }
        Operation::Part(list, step) => match (&list.operation, &**step) {
            (Operation::Builtin(Sorted, arguments), Step::Index(index)) => {
                Some((arguments[0].local()?, Some(index)))
            }
            _ => None,
        },
        _ => Some((term.local()?, None)),
    }
}

impl Evaluator<'_> {
    /// If a chain of operators starts with several such totals of one named pool: their result,
    /// and how many of `rest` that takes in.
    #[inline]
    pub fn net_places(
        &self,
        first: &Expression,
        rest: &[(Operator, Expression)],
        frame: &[Value],
    ) -> Result<Option<(Odds, usize)>> {
        match picking(bare(first).1).map(|(slot, _)| (slot, &frame[slot])) {
            Some((slot, Value::Unrolled(pool))) if pool.name != 0 && pool.form == Form::Pool => {
                let windows = ([(1, first)]
                    .into_iter()
                    .chain(signed(rest))
                    .take(MOST_TERMS))
                .map_while(|(sign, term)| {
                    let (times, term) = bare(term);
                    Some((sign * times, self.places(term, slot, pool.size()?, frame)?))
                })
                .collect_vec();
                // Once the pool has told something else, it may have told each of these.
                let question = net_question(pool, &windows)
                    .filter(|question| pool.facts().is_empty() || pool.answer(question).is_some());
                let answer = question.map(|question| self.answer(pool, &Rc::new(question)));
                Ok(answer.transpose()?.map(|odds| (odds, windows.len() - 1)))
            }
            _ => Ok(None),
        }
    }

    /// The places from the highest that a term adds up, if they are plainly there.
    fn places(
        &self,
        term: &Expression,
        pool: Slot,
        size: u64,
        frame: &[Value],
    ) -> Option<Range<u64>> {
        let (_, number) = picking(term).filter(|&(slot, _)| slot == pool)?;
        let number = match number {
            Some(number) if number.simple => self.plain(number, frame).ok()?.sure()?.clone(),
            Some(_) => return None,
            None => Value::Whole(1),
        };
        let count = u64::try_from(number.small()?).ok()?;
        let ranks = match term.operation {
            Operation::Builtin(Builtin::Max, _) => Ranks::Highest(1),
            Operation::Builtin(Builtin::Min, _) => Ranks::Lowest(1),
            Operation::Builtin(builtin, _) => {
                self.ranks(builtin, &[Value::Nothing, number]).ok()??
            }
            Operation::Part(..) => return (1..=size).contains(&count).then(|| count - 1..count),
            _ => Ranks::Highest(size),
        };
        (size > 0).then(|| ranks.window(size))
    }
}

/// `windows` holds each term's places, and how often they count.
fn net_question(pool: &Unrolled, windows: &[(i64, Range<u64>)]) -> Option<Question> {
    let (stream, size) = (pool.shape.extensible()?, pool.size()?);
    let is_small = |face: &Value| match face {
        Value::Whole(face) => face.unsigned_abs().saturating_mul(size) < 1 << 55,
        _ => false,
    };
    // Totals of the whole pool are sums of independent dice, which need no sweep.
    if windows.len() < 2
        || windows.iter().all(|(_, window)| *window == (0..size))
        || !pool.possible_members().iter().all(is_small)
    {
        return None;
    }
    let ends = windows
        .iter()
        .flat_map(|(_, window)| [window.start, window.end]);
    let times_at = |place| -> i64 {
        let counting = windows.iter().filter(|(_, window)| window.contains(&place));
        counting.map(|(times, _)| times).sum()
    };
    let runs = (ends.sorted().dedup().tuple_windows())
        .map(|(start, end)| (start..end, times_at(start)))
        .coalesce(|a, b| {
            if a.1 == b.1 {
                Ok((a.0.start..b.0.end, a.1))
            } else {
                Err((a, b))
            }
        });
    let mut sides = [Vec::new(), Vec::new()];
    for (run, times) in runs {
        let top = Stream::Ranks(Rc::new(stream.clone()), Ranks::Highest(run.end));
        let part = Stream::Ranks(Rc::new(top), Ranks::DropHighest(run.start));
        sides[usize::from(times < 0)]
            .extend(std::iter::repeat_n(part, times.unsigned_abs() as usize));
    }
    let keys = pool.shape.keys.clone();
    let (emitter, ask) = match sides {
        [mut added, taken] if added.len() == 1 && taken.is_empty() => {
            (Emitter::Faces(added.pop()?), Ask::Total)
        }
        [added, taken] => (
            Emitter::Pairs(Stream::Union(added), Stream::Union(taken)),
            Ask::Margin,
        ),
    };
    let shape = Rc::new(Shape {
        emitter,
        keys,
        images: None,
    });
    Some(Question { shape, ask })
}
