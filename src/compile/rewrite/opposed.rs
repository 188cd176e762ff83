//! Names a pool that is written in place, where it meets a named one in `pair_off` or `without`.
//!
//! One sweep can follow two pools only if the same block has named both, or neither. Otherwise the
//! rolls of the named one would have to be listed.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{
    frame::{Frame, Mentions, find_certain, holds, is_short, opening, rivals},
    tails::into_statements,
};
use crate::{
    compile::nodes::{after, local, set},
    plan::{Action, Expression, Operation, Slot, Statement},
};

const MOST_NODES: usize = 256;
const MOST_READS: usize = 3;

/// Whether a pool is written in place, or is in a variable. Naming that would list it at each change.
fn wants_name(pool: &Expression, mentions: &Mentions) -> bool {
    match pool.origin().operation {
        Operation::Local(slot) => mentions.writes(slot) > 1,
        _ => pool.is_new_pool(),
    }
}

/// The pool that is read elsewhere too, if it or its rival wants a name.
fn lone_name(call: &Expression, mentions: &Mentions) -> Option<Slot> {
    let pools = rivals(call).filter(|pools| pools.iter().any(|pool| wants_name(pool, mentions)))?;
    let mut names = pools.iter().filter_map(|pool| pool.origin().local());
    names.find(|&slot| mentions.reads(slot) > 1)
}

pub fn name_rivals(body: &mut Expression, frame: &mut Frame) {
    if !holds(body, |part| rivals(part).is_some()) {
        return;
    }
    let (mentions, mut names) = (Mentions::of(body), Vec::new());
    body.walk(&mut |part| names.extend(lone_name(part, &mentions)));
    // With several rivals or many other questions, one sweep would follow them all, and listing is quicker.
    let once = names
        .into_iter()
        .sorted_unstable()
        .dedup_with_count()
        .filter(|&(times, slot)| times == 1 && mentions.reads(slot) <= MOST_READS);
    let names: BTreeSet<Slot> = once.map(|(_, slot)| slot).collect();
    let span = body.span;
    let parameters = names
        .range(..frame.parameters)
        .map(|&slot| set(slot, local(slot, span), span))
        .collect_vec();
    if !body.has_given() {
        // The call would name these outside any block, so the body names them instead.
        *body = after(parameters, body.take(), span);
    }
    body.change_statements(&mut |statements, result| {
        let named_here = |statement: &Statement| match statement.action {
            Action::Set(slot, _) => names.get(&slot).copied(),
            _ => None,
        };
        let own: BTreeSet<Slot> = statements.iter().filter_map(named_here).collect();
        if own.is_empty() {
            return;
        }
        let is_uneven =
            |part: &Expression| lone_name(part, &mentions).is_some_and(|slot| own.contains(&slot));
        if let Some(result) = result.filter(|result| holds(result, is_uneven)) {
            let (slot, span) = (frame.add(None), result.span);
            let value = std::mem::replace(result, local(slot, span));
            into_statements(value, frame, statements, &mut |value, _, out| {
                let span = value.span;
                out.push(set(slot, value, span))
            });
        }
        name_in(statements, frame, &mentions, &is_uneven);
    });
}

/// Goes into branches, but not into loops, where the named pool would meet a new rival each round.
fn name_in(
    statements: &mut Vec<Statement>,
    frame: &mut Frame,
    mentions: &Mentions,
    is_uneven: &dyn Fn(&Expression) -> bool,
) {
    for mut statement in std::mem::take(statements) {
        while let Some(first) =
            opening(&mut statement.action).filter(|first| is_short(first, MOST_NODES))
            && let Some(call) = find_certain(first, is_uneven)
        {
            for pool in call
                .parts_mut()
                .into_iter()
                .take(2)
                .filter(|pool| wants_name(pool, mentions))
            {
                let (slot, span) = (frame.add(None), pool.span);
                statements.push(set(slot, std::mem::replace(pool, local(slot, span)), span));
            }
        }
        if let action @ Action::Branch(..) = &mut statement.action {
            for body in action.bodies_mut() {
                name_in(body, frame, mentions, is_uneven);
            }
        }
        statements.push(statement);
    }
}
