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
            match counted(&statement, &around, frame, functions, statements) {
                Some((rounds, quick)) => statements.push(unless_empty(&[rounds], statement, quick)),
                None => statements.push(statement),
            }
        }
    });
}

/// Writes the counting of the rounds, and gives the slot for their list with the `for` over it.
fn counted(
    statement: &Statement,
    around: &Surroundings,
    frame: &mut Frame,
    functions: &mut Vec<Function>,
    out: &mut Vec<Statement>,
) -> Option<(Slot, Vec<Statement>)> {
    let (round, until, tests_first) = match &statement.action {
        Action::Loop {
            before,
            until,
            after,
        } if before.is_empty() => (after, until, true),
        Action::Loop {
            before,
            until,
            after,
        } if after.is_empty() => (before, until, false),
        _ => return None,
    };
    let (counter, next) = counter(round, until, around).filter(|_| frame.has_room())?;
    let (rounds, span) = (frame.add(None), statement.span);
    let tests_first = Expression::new(Operation::Truth(tests_first), span);
    let [next, ends] =
        [next, until].map(|body| function_of(&[counter], body.clone(), frame, functions));
    let arguments = vec![local(counter, span), tests_first, next, ends];
    out.push(set(rounds, builtin(Builtin::Rounds, arguments, span), span));
    let mut body = round.clone();
    body.retain(|other| !other.sets(counter));
    let action = Action::For {
        slot: frame.add(None),
        list: local(rounds, span),
        body,
    };
    let last = set(counter, item(local(rounds, span), 1), span);
    Some((rounds, vec![Statement::new(action, span), last]))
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
