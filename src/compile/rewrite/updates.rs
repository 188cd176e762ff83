//! Writes out a function that makes a record, as in `state = step(state)`, so that `records` can take
//! that record apart.

use super::{
    calls::is_leaf,
    frame::{Frame, Mentions, holds},
    tails::into_statements,
};
use crate::{
    compile::nodes::{after, local, set},
    plan::{Action, Expression, Function, Operation, Slot, Statement, Step},
};

const MOST_NODES: usize = 200;

pub fn inline(body: &mut Expression, frame: &mut Frame, functions: &[Function]) {
    // Where a call is made just once, nothing is gained by remembering its result.
    let runs_once = frame.parameters == 0;
    let gives_record = |call: &Expression| {
        runs_once
            && callee(call, functions).is_some_and(|(function, _)| function.body.ends_in_record())
    };
    body.change_parts(&mut |part| {
        if let Operation::Part(call, step) = &mut part.operation
            && matches!(**step, Step::Field(_))
            && gives_record(call)
        {
            let (slot, span) = (frame.add(None), part.span);
            let call = std::mem::replace(&mut **call, local(slot, span));
            *part = after(vec![set(slot, call, span)], part.take(), span);
        }
    });
    body.change_statements(&mut |statements, result| {
        for statement in std::mem::take(statements) {
            if let Action::Set(state, call) = &statement.action
                && let Some((function, arguments)) = callee(call, functions)
                && match arguments
                    .iter()
                    .filter(|argument| argument.local() == Some(*state))
                    .count()
                {
                    0 => result.is_some() && gives_record(call),
                    passes => passes == 1,
                }
            {
                write(*state, function, arguments, frame, statements);
            } else {
                statements.push(statement);
            }
        }
    });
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
    let makes_record = |part: &Expression| match &part.operation {
        Operation::With(_, step, _) => matches!(**step, Step::Field(_)),
        operation => matches!(operation, Operation::Record(_)),
    };
    let (mut nodes, mut has_loop) = (0, false);
    body.walk(&mut |_| nodes += 1);
    body.each_action(&mut |action| {
        has_loop |= matches!(action, Action::For { .. } | Action::Loop { .. })
    });
    let suits = span.source == call.span.source
        && nodes <= MOST_NODES
        && !has_loop
        && holds(body, makes_record)
        && !holds(body, Expression::has_given)
        && is_leaf(body, &|_| true);
    suits.then_some((function, arguments))
}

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
