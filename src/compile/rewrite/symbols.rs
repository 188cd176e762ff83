//! Two pools of records that are only set against each other, field by field, become their difference.
//!
//! `good.hit - bad.hit` and `good.edge vs bad.edge` then tell apart the nets of each symbol, and
//! not every pair of rolls.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{frame::Mentions, margins::difference, records::field_of};
use crate::{
    compile::nodes::whole,
    plan::{Action, Expression, Operation, Operator, Slot},
};

pub fn merge(body: &mut Expression) {
    let mut meetings = Vec::new();
    body.walk(&mut |part| meetings.extend(meeting(part).map(in_order)));
    if meetings.is_empty() {
        return;
    }
    let (mentions, times) = (Mentions::of(body), meetings.into_iter().counts());
    // The slot that holds the difference, for each pair that has one.
    let mut merged = FxHashMap::default();
    body.change_statements(&mut |statements, _| {
        for place in (1..statements.len()).rev() {
            let [first, second] = [place - 1, place].map(|place| match &statements[place].action {
                Action::Set(slot, pool) if matches!(pool.operation, Operation::Pool { .. }) => {
                    Some((*slot, pool))
                }
                _ => None,
            });
            let Some(((one, a), (other, b))) = first.zip(second) else {
                continue;
            };
            let pair = in_order([one, other]);
            let only_meets = |&slot: &Slot| {
                mentions.writes(slot) == 1 && times.get(&pair) == Some(&mentions.reads(slot))
            };
            if pair.iter().all(only_meets) {
                statements[place - 1].action = Action::Set(one, difference(a.clone(), b.clone()));
                statements.remove(place);
                merged.insert(pair, one);
            }
        }
    });
    body.change_parts(&mut |part| {
        if let Some(slots) = meeting(part)
            && let Some(&net) = merged.get(&in_order(slots))
        {
            for (operand, slot) in part.parts_mut().into_iter().zip(slots) {
                if slot != net {
                    *operand = whole(0, operand.span);
                }
            }
        }
    });
}

fn in_order([one, other]: [Slot; 2]) -> [Slot; 2] {
    [one.min(other), one.max(other)]
}

/// The two names, if an expression starts by ranking or subtracting the same field of each.
fn meeting(expression: &Expression) -> Option<[Slot; 2]> {
    use Operator::*;
    let Operation::Operators(first, rest) = &expression.operation else {
        return None;
    };
    let (Subtract | Versus | Less | LessOrEqual | Greater | GreaterOrEqual, second) =
        rest.first()?
    else {
        return None;
    };
    let read = |part: &Expression| {
        field_of(part).filter(|_| matches!(part.operation, Operation::Part(..)))
    };
    let ((one, field), (other, same)) = read(first).zip(read(second))?;
    (field == same).then_some([one, other])
}
