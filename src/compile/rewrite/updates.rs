//! Writes out a small function that makes a record, so that `records` can take that record apart.
//!
//! A function's names would multiply the states of its caller, and its result would no longer be
//! remembered. So this is done only where there is neither to lose.

use itertools::Itertools;

use super::{
    calls::is_leaf,
    frame::{Frame, Mentions, holds, rolls},
    records::uses,
    tails::into_statements,
};
use crate::{
    compile::nodes::{after, field, local, set},
    plan::{Action, Expression, FieldId, Function, Operation, Slot, Statement, Step},
};

const MOST_NODES: usize = 200;
/// The bytes of text past which a function is not even looked at.
const LONGEST_TEXT: usize = 4_000;

pub fn inline(body: &mut Expression, frame: &mut Frame, functions: &[Function]) {
    let (uses, mentions) = (uses(body), Mentions::of(body));
    body.change_parts(&mut |part| {
        if let Operation::Part(call, step) = &mut part.operation
            && let Step::Field(id) = **step
        {
            narrow(call, &[id], frame, functions);
        }
    });
    body.change_statements(&mut |statements, result| {
        for mut statement in std::mem::take(statements) {
            match &mut statement.action {
                Action::For { slot, body, .. } if mentions.reads(*slot) == 0 => {
                    write_round(body, frame, functions)
                }
                Action::Loop { before, after, .. } if before.is_empty() || after.is_empty() => {
                    [before, after]
                        .into_iter()
                        .for_each(|round| write_round(round, frame, functions))
                }
                Action::Set(name, call)
                    if let Some(read) = uses
                        .get(name)
                        .map(|uses| &uses.read_fields)
                        .filter(|read| !read.is_empty() && read.len() == mentions.reads(*name)) =>
                {
                    let only_counts = |(function, _): &(&Function, _)| {
                        matches!(function.body.operation, Operation::Record(_))
                            && holds(&function.body, |part| part.count().is_some())
                    };
                    if let Some((function, arguments)) = callee(call, functions).filter(only_counts)
                        && result.is_some()
                        && mentions.writes(*name) == 1
                    {
                        write(*name, function, arguments, frame, statements);
                        continue;
                    }
                    narrow(call, read, frame, functions);
                }
                _ => {}
            }
            statements.push(statement);
        }
    });
}

/// For a loop whose whole round is `state = step(state)`, which is worked out once for each state.
fn write_round(round: &mut Vec<Statement>, frame: &mut Frame, functions: &[Function]) {
    if let [
        Statement {
            action: Action::Set(state, call),
            ..
        },
    ] = &round[..]
        && let Some((step, arguments)) = callee(call, functions)
        && arguments
            .iter()
            .filter(|argument| argument.local() == Some(*state))
            .count()
            == 1
    {
        let mut written = Vec::new();
        write(*state, step, arguments, frame, &mut written);
        *round = written;
    }
}

/// Makes a block of a call whose fields share some rolls, if only some of those fields are read.
fn narrow(call: &mut Expression, read: &[FieldId], frame: &mut Frame, functions: &[Function]) {
    let suits = |(function, _): &(&Function, _)| {
        matches!(function.body.operation, Operation::Block(..))
            && holds(&function.body, rolls)
            && (function.body.written_fields())
                .is_some_and(|fields| fields.iter().any(|(id, _)| !read.contains(id)))
    };
    if let Some((function, arguments)) = callee(call, functions).filter(suits) {
        let (record, span, mut statements) = (frame.add(None), call.span, Vec::new());
        write(record, function, arguments, frame, &mut statements);
        let kept = read
            .iter()
            .unique()
            .map(|&id| (id, field(local(record, span), id)));
        *call = after(
            statements,
            Expression::new(Operation::Record(kept.collect()), span),
            span,
        );
    }
}

/// The function and its arguments, for a call of a small one of the same file that makes a record.
fn callee<'a>(
    call: &'a Expression,
    functions: &'a [Function],
) -> Option<(&'a Function, &'a [Expression])> {
    let Operation::Call(id, arguments) = &call.operation else {
        return None;
    };
    let function @ Function { body, span, .. } = &functions[*id];
    if span.source != call.span.source || (span.end - span.start) as usize > LONGEST_TEXT {
        return None;
    }
    let makes_record = |part: &Expression| match &part.operation {
        Operation::With(_, step, _) => matches!(**step, Step::Field(_)),
        operation => matches!(operation, Operation::Record(_)),
    };
    let (mut nodes, mut has_loop) = (0, false);
    body.walk(&mut |_| nodes += 1);
    body.each_action(&mut |action| {
        has_loop |= matches!(action, Action::For { .. } | Action::Loop { .. })
    });
    let suits = nodes <= MOST_NODES
        && !has_loop
        && holds(body, makes_record)
        && !holds(body, Expression::has_given)
        && is_leaf(body, &|_| true);
    suits.then_some((function, arguments))
}

/// Writes the statements that set `state` to what a call gives.
fn write(
    state: Slot,
    step: &Function,
    arguments: &[Expression],
    frame: &mut Frame,
    out: &mut Vec<Statement>,
) {
    let mut slots: Vec<Slot> = Vec::new();
    for (slot, name) in step.slots.iter().enumerate() {
        let argument = arguments.get(slot);
        slots.push(argument.and_then(Expression::local).unwrap_or_else(|| {
            let own = frame.add(name.clone());
            out.extend(argument.map(|argument| set(own, argument.clone(), argument.span)));
            own
        }));
    }
    let mut body = step.body.clone();
    // A variable that takes over from the parameter can be the state itself, which is about to be replaced.
    let mentions = Mentions::of(&body);
    if let Operation::Block(statements, _) = &mut body.operation
        && let Some(Action::Set(copy, value)) = statements.first().map(|first| &first.action)
        && value
            .local()
            .is_some_and(|read| slots[read] == state && mentions.reads(read) == 1)
    {
        slots[*copy] = state;
        statements.remove(0);
    }
    body.change_slots(&mut |slot, _| *slot = slots[*slot]);
    into_statements(body, frame, out, &mut |value, _, out| {
        let span = value.span;
        out.extend((value.local() != Some(state)).then(|| set(state, value, span)))
    });
}
