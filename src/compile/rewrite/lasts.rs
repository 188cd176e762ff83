//! Lets one count in a block's result be a roll of its own, given the pool's other answers.
//!
//! Every other question to a named pool splits the block's states by its answers. Nothing is asked
//! after the result, so one question there need not: its answers can be worked with all at once.

use super::frame::{Mentions, holds, is_short};
use crate::{
    compile::nodes::builtin,
    plan::{Action, Builtin, Expression, Operation, Slot, Statement},
};

const MOST_NODES: usize = 128;

pub fn release(body: &mut Expression) {
    body.change_parts(&mut |block| {
        let Operation::Block(statements, result) = &block.operation else {
            return;
        };
        if !is_short(result, MOST_NODES) || !gives_no_pool(result) {
            return;
        }
        let rolled: Vec<Slot> = statements.iter().filter_map(rolled_pool).collect();
        if rolled.is_empty() {
            return;
        }
        let mentions = Mentions::of(block);
        let is_shared =
            |pool| rolled.contains(&pool) && mentions.writes(pool) == 1 && mentions.reads(pool) > 1;
        if let Operation::Block(_, result) = &mut block.operation
            && let Some(count) = last_count(result, &is_shared)
            && let Operation::Builtin(_, arguments) = &mut count.operation
        {
            let (pool, span) = (arguments[0].take(), count.span);
            arguments[0] = builtin(Builtin::Last, vec![pool], span);
        }
    });
}

/// The slot, if a statement names a new roll of a pool. No outer block can ask that anything.
fn rolled_pool(statement: &Statement) -> Option<Slot> {
    match &statement.action {
        Action::Set(slot, value) => value.is_new_pool().then_some(*slot),
        _ => None,
    }
}

fn gives_no_pool(value: &Expression) -> bool {
    match &value.operation {
        _ if let Some(values) = value.branches() => values.into_iter().all(gives_no_pool),
        Operation::And(_) | Operation::Or(_) | Operation::Not(_) | Operation::Record(_) => true,
        _ => value.gives_no_pool(),
    }
}

/// The last read of such a pool, if that is a count which a play works out at most once, and which
/// is not one question with its neighbours.
fn last_count<'e>(
    value: &'e mut Expression,
    is_shared: &dyn Fn(Slot) -> bool,
) -> Option<&'e mut Expression> {
    use Operation::*;
    if value.count().is_some_and(|(pool, _)| is_shared(pool)) {
        return Some(value);
    }
    let counts = value
        .parts()
        .into_iter()
        .filter_map(Expression::count)
        .count();
    let parts = match value.operation {
        Match(_, ref mut arms) => arms.iter_mut().map(|arm| &mut arm.value).collect(),
        Operators(..) if counts > 1 => return None,
        Operators(..) | Negate(_) | Not(_) | And(_) | Or(_) | If(..) | Record(_) => {
            value.parts_mut()
        }
        _ => return None,
    };
    let reads_one =
        |part: &&mut Expression| holds(part, |read| read.local().is_some_and(is_shared));
    last_count(parts.into_iter().rfind(reads_one)?, is_shared)
}
