//! Brings together the counts of one pool that are added and subtracted.
//!
//! Side by side, they are asked as one question, which tells apart only their net. Named one at a
//! time, they would make a state for every combination.

use std::ops::RangeInclusive;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{
    forward,
    frame::{Frame, Mentions, holds, is_short},
};
use crate::{
    compile::nodes::{set, sum, terms, times_sign, whole},
    plan::{Action, Builtin, Expression, Function, Operation, Operator, Slot, Statement},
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

/// Writes the size of what a plain test keeps of a named pool as a count, also where that has a name.
pub fn from_sizes(body: &mut Expression, functions: &[Function]) {
    let as_count = |kept: &Expression| match kept.builtin()? {
        (Builtin::Keep, arguments @ [pool, test]) if is_plain_test(test, functions) => Some((
            pool.local()?,
            Operation::Builtin(Builtin::Count, arguments.to_vec()),
        )),
        _ => None,
    };
    let mut named = Vec::new();
    body.each_action(&mut |action| {
        if let Action::Set(slot, value) = action {
            named.extend(as_count(value).map(|count| (*slot, count)));
        }
    });
    let mentions = if named.is_empty() {
        Mentions::default()
    } else {
        Mentions::of(body)
    };
    let named: FxHashMap<_, _> = (named.into_iter())
        .filter(|(slot, (pool, _))| mentions.writes(*slot) == 1 && mentions.writes(*pool) <= 1)
        .collect();
    body.change_parts(&mut |part| {
        if let Some((Builtin::Size, [kept])) = part.builtin()
            && let Some((_, count)) = as_count(kept).or_else(|| named.get(&kept.local()?).cloned())
        {
            part.operation = count;
        }
    });
}

/// Whether a test captures nothing, and only compares its argument with a number.
fn is_plain_test(test: &Expression, functions: &[Function]) -> bool {
    let Operation::Closure(id, captures) = &test.operation else {
        return false;
    };
    let compared = functions[*id].body.binary();
    captures.is_empty()
        && compared.is_some_and(|(member, _, number)| {
            member.local().is_some() && matches!(number.operation, Operation::Whole(_))
        })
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
