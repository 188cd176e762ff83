//! Recognises what a loop's round, or a function, asks a pool about the face or place in hand.

use super::frame::holds;
use crate::plan::{Builtin, Expression, Function, Operation, Operator, Slot, Step};

/// The pool, for `count(pool, == face)`; with true, for `any(pool, == face)` or `face in pool`.
pub fn asks_for(part: &Expression, face: Slot, functions: &[Function]) -> Option<(Slot, bool)> {
    let tests_for_face = |test: &Expression| match &test.operation {
        Operation::Closure(id, captures) if *captures == [face] => {
            let Function {
                body, parameters, ..
            } = &functions[*id];
            let met = body
                .binary()
                .and_then(|(a, operator, b)| Some((a.local()?, operator, b.local()?)));
            *parameters == 1
                && matches!(met, Some((0, Operator::Equal, 1) | (1, Operator::Equal, 0)))
        }
        _ => false,
    };
    let (pool, is_presence) = match &part.operation {
        Operation::Builtin(builtin @ (Builtin::Count | Builtin::Any), arguments)
            if tests_for_face(&arguments[1]) =>
        {
            (&arguments[0], *builtin == Builtin::Any)
        }
        _ => match part.binary()? {
            (sought, Operator::In, pool) if sought.local() == Some(face) => (pool, true),
            _ => return None,
        },
    };
    Some((pool.local().filter(|&pool| pool != face)?, is_presence))
}

/// The list, for `list[place]`.
pub fn reads_place(part: &Expression, place: Slot) -> Option<&Expression> {
    match &part.operation {
        Operation::Part(list, step) if let Step::Index(index) = &**step => {
            (index.local() == Some(place)).then_some(list)
        }
        _ => None,
    }
}

/// The pool, if a round goes through its sorted members and asks it about each. With true, it
/// goes through one of each face.
pub fn counted_members(
    list: &Expression,
    round: &Expression,
    member: Slot,
    functions: &[Function],
) -> Option<(Slot, bool)> {
    let (Builtin::Sorted, [members]) = list.builtin()? else {
        return None;
    };
    let (pool, is_unique) = match members.builtin() {
        Some((Builtin::Unique, [pool])) => (pool.local()?, true),
        _ => (members.local()?, false),
    };
    let asks = |part: &Expression| {
        asks_for(part, member, functions).is_some_and(|(asked, _)| asked == pool)
    };
    holds(round, asks).then_some((pool, is_unique))
}
