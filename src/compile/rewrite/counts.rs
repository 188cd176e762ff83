//! Brings together the counts of one pool that are added and subtracted.
//!
//! Side by side, they are asked as one question, which tells apart only their net. Named one at a
//! time, they would make a state for every combination.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::{
    forward,
    frame::{Frame, holds, is_short},
};
use crate::{
    compile::nodes::{set, sum, terms, times_sign, whole},
    plan::{Action, Expression, Operation, Operator, Slot, Statement},
};

const MOST_NODES: usize = 128;
/// A loop with no more rounds than this may be written out.
const FEW_ROUNDS: i64 = 8;

/// Writes out each round of a short loop that only adds a count, such as that of a few faces.
pub fn unroll(body: &mut Expression, frame: &mut Frame) {
    body.change_statements(&mut |statements, _| {
        for statement in std::mem::take(statements) {
            let Some((item, items, tally, sum)) =
                counting(&statement.action).filter(|_| frame.has_room())
            else {
                statements.push(statement);
                continue;
            };
            for number in items {
                let (own, mut sum) = (frame.add(None), sum.clone());
                sum.change_slots(&mut |slot, _| *slot = if *slot == item { own } else { *slot });
                statements.push(set(own, whole(number, sum.span), sum.span));
                statements.push(set(tally, sum, statement.span));
            }
        }
    });
}

/// The item's slot, the items, the tally and its new value, for such a loop.
fn counting(action: &Action) -> Option<(Slot, RangeInclusive<i64>, Slot, &Expression)> {
    let Action::For { slot, list, body } = action else {
        return None;
    };
    let (
        [
            Statement {
                action: Action::Set(tally, sum),
                ..
            },
        ],
        [&Operation::Whole(low), &Operation::Whole(high)],
    ) = (&body[..], list.range()?.map(|end| &end.operation))
    else {
        return None;
    };
    let (_, _, gain) = sum
        .binary()
        .filter(|_| sum.adds_to(*tally) && is_short(sum, MOST_NODES))?;
    (gain.count().is_some() && high.checked_sub(low)? < FEW_ROUNDS).then_some((
        *slot,
        low..=high,
        *tally,
        sum,
    ))
}

pub fn gather(body: &mut Expression) {
    let mut pools = Vec::new();
    body.walk(&mut |part| pools.extend(part.count().map(|(pool, _)| pool)));
    let pools: Vec<Slot> = pools.into_iter().duplicates().sorted_unstable().collect();
    if pools.is_empty() {
        return;
    }
    let is_count = |part: &Expression| {
        part.count()
            .is_some_and(|(pool, _)| pools.binary_search(&pool).is_ok())
    };
    forward::values(body, |_, value| holds(value, is_count));
    body.change_parts(&mut side_by_side);
}

/// Makes one term, in brackets, of all the counts of one pool in a sum.
fn side_by_side(expression: &mut Expression) {
    if !expression.is_sum() || !is_short(expression, MOST_NODES) {
        return;
    }
    let pool = |(_, term): &(Operator, Expression)| term.count().map(|(pool, _)| pool);
    let mut rest = terms(expression.clone());
    if rest.iter().filter_map(pool).all_unique() {
        return;
    }
    let mut grouped = Vec::new();
    while !rest.is_empty() {
        let first = rest.remove(0);
        let (sign, counted) = (first.0, pool(&first));
        let others = rest.extract_if(.., |term| counted.is_some() && pool(term) == counted);
        let others = others.map(|(other, term)| (times_sign(sign, other), term));
        grouped.push((sign, sum(first.1, others.collect())));
    }
    let (_, first) = grouped.remove(0);
    expression.operation = sum(first, grouped).operation;
}
