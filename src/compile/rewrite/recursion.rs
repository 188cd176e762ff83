//! A loop that does what a recursive function does, for when its calls turn out to go round in a
//! circle. A loop is solved exactly, where such a recursion could only be followed to some depth.
//!
//! The function must call itself only at its ends, and at most add something to what it gets back.

use super::{
    frame::{Frame, holds},
    tails::into_statements,
};
use crate::{
    compile::nodes::{after, binary, local, set, sum, terms, whole},
    plan::{Action, Expression, Function, FunctionId, Operation, Operator, Statement},
};

pub fn as_loop(id: FunctionId, function: &Function) -> Option<Function> {
    let is_own_call =
        |part: &Expression| matches!(part.operation, Operation::Call(callee, _) if callee == id);
    let recurses = |expression: &Expression| holds(expression, is_own_call);
    if !recurses(&function.body) {
        return None;
    }
    let (mut names, span) = (function.slots.clone(), function.body.span);
    let mut frame = Frame {
        names: &mut names,
        parameters: function.parameters,
    };
    let (result, done) = (frame.add(None), frame.add(None));
    let truth = |truth| Expression::new(Operation::Truth(truth), span);
    let adds = holds(&function.body, |part| part.is_sum() && recurses(part));
    let give = |value: Expression| match adds {
        true => set(
            result,
            binary(local(result, span), Operator::Add, value, span),
            span,
        ),
        false => set(result, value, span),
    };

    let mut round = vec![set(done, truth(false), span)];
    into_statements(
        function.body.clone(),
        &mut frame,
        &mut round,
        &mut |value, frame, out| {
            let mut others = terms(value.clone());
            let Some(place) = others
                .iter()
                .position(|(sign, term)| *sign == Operator::Add && is_own_call(term))
            else {
                return out.extend([give(value), set(done, truth(true), span)]);
            };
            let (_, mut call) = others.remove(place);
            out.extend((!others.is_empty()).then(|| give(sum(whole(0, span), others))));
            frame.set_together(
                call.parts_mut()
                    .into_iter()
                    .map(Expression::take)
                    .enumerate()
                    .collect(),
                out,
            );
        },
    );
    let action = Action::Loop {
        before: round,
        until: local(done, span),
        after: Vec::new(),
    };
    let statements = vec![
        set(result, whole(0, span), span),
        Statement::new(action, span),
    ];
    let body = after(statements, local(result, span), span);
    (!recurses(&body)).then(|| Function {
        is_plain_loop: !adds,
        ..Function::new(function.span, function.parameters, names, body)
    })
}
