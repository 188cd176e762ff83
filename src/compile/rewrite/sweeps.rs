//! A loop that goes through a pool face by face or die by die can be one sweep over the faces.
//!
//! Its round becomes the step of a fold, whose state is the variables that it changes. The loop
//! stays as well, since only the evaluator can tell whether the pool and the step suit a sweep.

use indexmap::IndexSet;
use itertools::Itertools;

use super::{
    asking::{asks_for, counted_members},
    emptiness::compared_with_zero,
    frame::{Frame, Mentions, holds, rolls},
    rounds::{Round, Surroundings, add_gain, function_of, is_copied, named, unless_empty},
};
use crate::{
    compile::nodes::{after, builtin, is_above_zero, item, local, only_if, set, whole},
    plan::{Action, Builtin, Expression, Function, Operation, Slot, Statement, Tally},
};

pub fn offer(body: &mut Expression, frame: &mut Frame, functions: &mut Vec<Function>) {
    let Some(around) = Surroundings::of(body) else {
        return;
    };
    body.change_statements(&mut |statements, _| {
        for mut statement in std::mem::take(statements) {
            match sweep(&mut statement, &around, frame, functions, statements) {
                Some((ends, quick)) => statements.push(unless_empty(&[ends], statement, quick)),
                None => statements.push(statement),
            }
        }
    });
}

/// Writes the sweep, and gives the slot for its result with the statements that take that apart.
fn sweep(
    statement: &mut Statement,
    around: &Surroundings,
    frame: &mut Frame,
    functions: &mut Vec<Function>,
    out: &mut Vec<Statement>,
) -> Option<(Slot, Vec<Statement>)> {
    let span = statement.span;
    let (Action::For { slot, list, body }, true) = (&mut statement.action, frame.has_room()) else {
        return None;
    };
    let mut round = Round::of(body, around)
        .filter(|round| !holds(&round.body, |part| rolls(part) || is_copied(part)))?;
    // The evaluator can keep one tally out of the state, if it comes first.
    let mut changes = round.changes.clone();
    let scratch = round.scratch(out, around);
    changes.sort_by_key(|variable, &only_adds| (scratch.contains(variable), !only_adds));
    let inside = Mentions::of(&round.body);
    let results = (changes.len() - scratch.len()).max(1);
    let (kind, counts, others) = if let Some((pool, is_unique)) =
        counted_members(list, &round.body, *slot, functions)
    {
        count_faces(&mut round.body, *slot, functions).filter(|(pools, _)| *pools == [pool])?;
        let flag = Expression::new(Operation::Truth(is_unique), span);
        (
            Builtin::SweepMembers,
            vec![pool],
            vec![local(pool, span), flag],
        )
    } else if around.members(list).is_some() {
        let pool = match &mut list.operation {
            Operation::Builtin(Builtin::Sorted, arguments) => named(&mut arguments[0], frame, out),
            _ => named(list, frame, out),
        };
        (Builtin::SweepMembers, Vec::new(), vec![local(pool, span)])
    } else {
        let (pools, only_presence) = count_faces(&mut round.body, *slot, functions)?;
        let flag = Expression::new(Operation::Truth(only_presence), span);
        let mut others = vec![local(named(list, frame, out), span), flag];
        others.extend(pools.iter().map(|&pool| local(pool, span)));
        (Builtin::SweepFaces, pools, others)
    };

    // What is only added to starts at 0, so that one sweep serves whatever it held. If that may be
    // no amount, it starts as `false`, which shows afterwards that nothing was added.
    let (state, variables) = (frame.add(None), || changes.iter().zip(1..));
    let pack = |from_zero: bool| {
        let value = |(&variable, &only_adds)| match from_zero && only_adds {
            true if around.is_amount(variable) => whole(0, span),
            true => Expression::new(Operation::Truth(false), span),
            false => local(variable, span),
        };
        builtin(Builtin::Pack, changes.iter().map(value).collect(), span)
    };
    let unpack = variables()
        .map(|((&variable, _), place)| set(variable, item(local(state, span), place), span));
    let step = after(
        unpack.chain(round.into_statements()).collect(),
        pack(false),
        span,
    );
    let step = function_of(
        &[&[state, *slot], &counts[..]].concat(),
        step,
        frame,
        functions,
    );
    let function = functions.last_mut()?;
    function.tally = changes[0].then_some(Tally::Item(0));
    function.results = Some(results);
    // Such a loop is swept backwards, which another question to its pools might not allow.
    function.overwrites = changes.len() == 1
        && changes.keys().all(|&variable| inside.reads(variable) == 0)
        && counts.iter().all(|&pool| around.is_private(pool, &inside));
    let arguments = [pack(true), step].into_iter().chain(others).collect();
    out.push(set(state, builtin(kind, arguments, span), span));
    let take_over = |((&variable, &only_adds), place)| {
        let value = item(item(local(state, span), 1), place);
        match only_adds {
            true if around.is_amount(variable) => add_gain(variable, value),
            true => {
                let was_added = builtin(Builtin::Amounts, vec![value.clone()], span);
                only_if(was_added, vec![add_gain(variable, value)])
            }
            false => set(variable, value, span),
        }
    };
    Some((state, variables().take(results).map(take_over).collect()))
}

/// The one or two pools of which a round asks only how many show its item, and whether it asks
/// only if any does. Each pool's slot becomes the step's parameter for that number.
fn count_faces(
    round: &mut Expression,
    face: Slot,
    functions: &[Function],
) -> Option<(Vec<Slot>, bool)> {
    let mut reads = Vec::new();
    let mut only_compared = 0;
    round.walk(&mut |part| {
        let is_count =
            |size| asks_for(size, face, functions).is_some_and(|(_, is_presence)| !is_presence);
        only_compared += usize::from(compared_with_zero(part).is_some_and(is_count));
    });
    round.walk(&mut |part| reads.extend(asks_for(part, face, functions)));
    let (inside, times) = (
        Mentions::of(round),
        reads.iter().map(|&(pool, _)| pool).counts(),
    );
    let is_only_counted =
        |pool: &Slot| inside.reads(*pool) == times[pool] && inside.writes(*pool) == 0;
    let pools: IndexSet<Slot> = reads.iter().map(|&(pool, _)| pool).collect();
    if !(1..=2).contains(&pools.len()) || !pools.iter().all(is_only_counted) {
        return None;
    }
    round.change_parts(&mut |part| {
        if let Some((pool, is_presence)) = asks_for(part, face, functions) {
            let count = local(pool, part.span);
            *part = match is_presence {
                true => is_above_zero(count),
                false => count,
            };
        }
    });
    Some((
        pools.into_iter().collect(),
        reads
            .iter()
            .filter(|&&(_, is_presence)| !is_presence)
            .count()
            == only_compared,
    ))
}
