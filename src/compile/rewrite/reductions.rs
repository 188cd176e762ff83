//! Writes a count or total over faces or places as a `for`, where its function asks a pool about each.
//!
//! `count(1..20, f => f in p)` asks twenty questions, and so tells apart every set of faces. As a loop,
//! `members` or `sweeps` makes one question of it. The call stays for the pools that they decline.

use itertools::Itertools;

use super::{
    asking::{asks_for, reads_place},
    frame::{Frame, is_short},
};
use crate::{
    compile::nodes::{after, binary, builtin, local, not, only_if, select, set, whole},
    plan::{Action, Builtin, Expression, Function, Operation, Operator, Slot, Statement},
};

const MOST_NODES: usize = 64;

pub fn as_loops(body: &mut Expression, frame: &mut Frame, functions: &[Function]) {
    body.change_parts(&mut |part| {
        if let Some(looped) = as_loop(part, frame, functions) {
            *part = looped;
        }
    });
}

fn as_loop(call: &Expression, frame: &mut Frame, functions: &[Function]) -> Option<Expression> {
    use Builtin::*;
    let (outer, inner, collection, function) = match call.builtin()? {
        (outer @ (Count | Any | All), [collection, function]) => {
            (outer, None, collection, function)
        }
        (outer @ (Sum | Size | Max), [inner]) => match inner.builtin()? {
            (inner @ (Each | Keep), [collection, function]) => {
                (outer, Some(inner), collection, function)
            }
            _ => return None,
        },
        _ => return None,
    };
    let Operation::Closure(id, captures) = &function.operation else {
        return None;
    };
    let Function {
        body,
        parameters: 1,
        ..
    } = &functions[*id]
    else {
        return None;
    };
    if !is_short(body, MOST_NODES) || !frame.has_room() {
        return None;
    }
    let (span, mut by_face, mut by_place) = (call.span, Vec::new(), Vec::new());
    let outside = |slot: Slot| captures.get(slot.checked_sub(1)?).copied();
    body.walk(&mut |part| {
        by_face.extend(asks_for(part, 0, functions).and_then(|(pool, _)| outside(pool)));
        by_place.extend(reads_place(part, 0).and_then(|list| outside(list.origin().local()?)));
    });
    let pools = by_face.iter().chain(&by_place).unique();
    let pools = pools.map(|&pool| local(pool, span)).collect_vec();
    let list = match collection.local() {
        Some(pool) if by_face.contains(&pool) => builtin(Sorted, vec![collection.clone()], span),
        _ if collection.range().is_some() && !pools.is_empty() => collection.clone(),
        _ => return None,
    };
    // Only a count is sure to be no less than the 0 that the loop starts from, and none is an error.
    match (outer, inner) {
        (Max, Some(Each)) if body.count().is_some() && has_items(collection, functions) => {}
        (Max, _) | (Size, Some(Each)) => return None,
        _ => {}
    }

    let [item, result] = [(); 2].map(|()| frame.add(None));
    let mut value = body.clone();
    value.change_slots(&mut |slot, _| *slot = outside(*slot).unwrap_or(item));
    let truth = |truth| Expression::new(Operation::Truth(truth), span);
    let add = |gain| {
        set(
            result,
            binary(local(result, span), Operator::Add, gain, span),
            span,
        )
    };
    let (start, round) = match (outer, inner) {
        (Any, _) => (
            truth(false),
            only_if(value, vec![set(result, truth(true), span)]),
        ),
        (All, _) => (
            truth(true),
            only_if(not(value), vec![set(result, truth(false), span)]),
        ),
        (Max, _) => (
            whole(0, span),
            set(
                result,
                builtin(Max, vec![local(result, span), value], span),
                span,
            ),
        ),
        (Sum, Some(Each)) => (whole(0, span), add(value)),
        (Sum, _) => (whole(0, span), only_if(value, vec![add(local(item, span))])),
        _ => (whole(0, span), only_if(value, vec![add(whole(1, span))])),
    };
    let rounds = Statement::new(
        Action::For {
            slot: item,
            list,
            body: vec![round],
        },
        span,
    );
    let looped = after(
        vec![set(result, start, span), rounds],
        local(result, span),
        span,
    );
    Some(select(builtin(Sweeps, pools, span), looped, call.clone()))
}

/// Whether a list is a range that is sure not to be empty.
fn has_items(list: &Expression, functions: &[Function]) -> bool {
    let number = |end: &Expression| match &end.operation {
        Operation::Whole(number) => Some(*number),
        Operation::Call(id, _) if let Operation::Whole(number) = functions[*id].body.operation => {
            Some(number)
        }
        _ => None,
    };
    matches!(list.range().map(|ends| ends.map(number)), Some([Some(low), Some(high)]) if low <= high)
}
