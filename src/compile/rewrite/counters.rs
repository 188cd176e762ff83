//! A `while` or `repeat` that only a counter ends is a `for` of so many rounds, which may be a sum.
//!
//! The loop stays as well, since only the evaluator can tell that its test does not roll, and ends.

use super::{
    frame::{Frame, Mentions, holds, is_short, rolls},
    rounds::{Round, Surroundings, function_of, is_copied, unless_empty},
};
use crate::{
    compile::nodes::{builtin, item, local, set},
    plan::{Action, Builtin, Expression, Function, Operation, Slot, Statement},
};

const MOST_NODES: usize = 32;

pub fn count_rounds(body: &mut Expression, frame: &mut Frame, functions: &mut Vec<Function>) {
    let Some(around) = Surroundings::of(body) else {
        return;
    };
    body.change_statements(&mut |statements, _| {
        for statement in std::mem::take(statements) {
            let (
                Action::Loop {
                    before,
                    until,
                    after,
                },
                span,
            ) = (&statement.action, statement.span)
            else {
                statements.push(statement);
                continue;
            };
            let round = if before.is_empty() { after } else { before };
            let Some((counter, next)) =
                counter(round, until, &around).filter(|_| before.is_empty() || after.is_empty())
            else {
                statements.push(statement);
                continue;
            };
            let mut arguments = vec![
                local(counter, span),
                Expression::new(Operation::Truth(before.is_empty()), span),
            ];
            arguments.extend(
                [next, until].map(|body| function_of(&[counter], body.clone(), frame, functions)),
            );
            let rounds = frame.add(None);
            statements.push(set(rounds, builtin(Builtin::Rounds, arguments, span), span));
            let is_other = |other: &&Statement| !matches!(other.action, Action::Set(slot, _) if slot == counter);
let counted = Action::For { slot: frame.add(None), list: local(rounds, span), body: round.iter().filter(is_other).cloned().collect() };
let quick = vec![Statement::new(counted, span), set(counter, item(local(rounds, span), 1), span)];
statements.push(unless_empty(&[rounds], statement, quick, span));
}
    });
}

/// The one variable of a round that its test reads, and its next value, if the round adds the same
/// to it each time and has no other use for it.
fn counter<'s>(
    statements: &'s [Statement],
    until: &Expression,
    around: &Surroundings,
) -> Option<(Slot, &'s Expression)> {
    let (counter, next) = statements
        .iter()
        .find_map(|statement| match &statement.action {
            Action::Set(slot, next)
                if next.adds_to(*slot)
                    && matches!(next.binary()?.2.operation, Operation::Whole(_))
                    && holds(until, |part| part.local() == Some(*slot)) =>
            {
                Some((*slot, next))
            }
            _ => None,
        })?;
    let round = Round::of(statements, around).filter(|_| is_short(until, MOST_NODES))?;
    let (inside, mut is_steady) = (Mentions::of(&round.body), true);
    until.each_slot_read(&mut |slot| is_steady &= slot == counter || inside.writes(slot) == 0);
    let suits = is_steady
        && [inside.reads(counter), inside.writes(counter)] == [1, 1]
        && round.changes.contains_key(&counter)
        && !holds(until, rolls)
        && !holds(&round.body, is_copied);
    suits.then_some((counter, next))
}
