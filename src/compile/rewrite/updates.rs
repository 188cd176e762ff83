//! Writes out `state = step(state)`, where the state is a record, so that `records` can take it apart.

use super::{
    calls::is_leaf,
    frame::{Frame, Mentions, holds},
    tails::into_statements,
};
use crate::{
    compile::nodes::set,
    plan::{Action, Expression, Function, Operation, Slot, Statement, Step},
};

const MOST_NODES: usize = 200;

pub fn inline(body: &mut Expression, frame: &mut Frame, functions: &[Function]) {
    body.change_statements(&mut |statements, _| {
        for statement in std::mem::take(statements) {
            match update(&statement, functions) {
                Some((state, step, arguments)) => write(state, step, arguments, frame, statements),
                None => statements.push(statement),
            }
        }
    });
}

/// The variable, the function and its arguments, if a statement is such an update.
fn update<'a>(
    statement: &'a Statement,
    functions: &'a [Function],
) -> Option<(Slot, &'a Function, &'a [Expression])> {
    let Action::Set(state, call) = &statement.action else {
        return None;
    };
    let Operation::Call(id, arguments) = &call.operation else {
        return None;
    };
    let step = &functions[*id];
    let passes = arguments
        .iter()
        .filter(|argument| argument.local() == Some(*state));
    if passes.count() != 1 || step.span.source != call.span.source {
        return None;
    }
    let (mut nodes, mut has_loop) = (0, false);
    step.body.walk(&mut |_| nodes += 1);
    step.body.each_action(&mut |action| {
        has_loop |= matches!(action, Action::For { .. } | Action::Loop { .. })
    });
    let makes_record = |part: &Expression| match &part.operation {
        Operation::With(_, step, _) => matches!(**step, Step::Field(_)),
        operation => matches!(operation, Operation::Record(_)),
    };
    let suits = nodes <= MOST_NODES
        && !has_loop
        && holds(&step.body, makes_record)
        && !holds(&step.body, Expression::has_given)
        && is_leaf(&step.body, &|_| true);
    suits.then_some((*state, step, arguments))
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
