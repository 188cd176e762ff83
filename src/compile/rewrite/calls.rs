//! Writes a short function out at its call, where a later pass needs to see both.
//!
//! Other calls stay, since a function's results are remembered and an error lists the calls that it
//! came through.

use itertools::Itertools;

use super::{
    frame::{Frame, Mentions, find_certain, holds, is_short, rivals},
    margins, symbols,
};
use crate::{
    compile::nodes::{after, set},
    plan::{Action, Expression, Function, FunctionId, Operation, Slot},
};

const MOST_NODES: usize = 64;

pub fn inline(body: &mut Expression, frame: &mut Frame, functions: &[Function]) {
    body.change_parts(&mut |part| {
        if let Operation::Block(statements, _) = &mut part.operation {
            for statement in statements {
                statement
                    .action
                    .change(&mut |action| add_in_place(action, functions));
            }
        }
        let Some((callee, arguments)) = short_call(part, functions) else {
            return;
        };
        let is_count = |part: &Expression| part.count().is_some();
        let asks_a_pool = holds(callee, |part| is_count(part) || rivals(part).is_some())
            || arguments.iter().any(is_count);
        let written = match asks_a_pool {
            true => with_arguments(callee, arguments),
            false => {
                by_margin(callee, arguments, frame).or_else(|| by_symbols(callee, arguments, frame))
            }
        };
        if let Some(written) = written {
            part.operation = written.operation;
        }
    });
}

/// `x = f(x)`, where all that `f` does is add.
fn add_in_place(action: &mut Action, functions: &[Function]) {
    if let Action::Set(slot, value) = action
        && let Some((callee, arguments)) = short_call(value, functions)
        && let Some(written) = with_arguments(callee, arguments)
        && written.adds_to(*slot)
    {
        value.operation = written.operation;
    }
}

/// The body and the arguments, for a call of a short function of the same file that calls no other.
fn short_call<'a>(
    call: &'a Expression,
    functions: &'a [Function],
) -> Option<(&'a Expression, &'a [Expression])> {
    let Operation::Call(function, arguments) = &call.operation else {
        return None;
    };
    let Function { body, span, .. } = &functions[*function];
    let is_plain_closure = |inner: FunctionId| is_short_leaf(&functions[inner].body, &|_| false);
    let suits = !arguments.is_empty()
        && span.source == call.span.source
        && is_short_leaf(body, &is_plain_closure);
    suits.then_some((body, arguments))
}

fn is_short_leaf(body: &Expression, is_allowed: &dyn Fn(FunctionId) -> bool) -> bool {
    is_short(body, MOST_NODES) && is_leaf(body, is_allowed)
}

/// Whether a body passes no arguments, and makes only function values that are allowed.
pub fn is_leaf(body: &Expression, is_allowed: &dyn Fn(FunctionId) -> bool) -> bool {
    let leads_on = |part: &Expression| match &part.operation {
        Operation::Closure(inner, _) => !is_allowed(*inner),
        Operation::Call(_, arguments) => !arguments.is_empty(),
        _ => false,
    };
    // A body is `Nothing` while it is being rewritten.
    !matches!(body.operation, Operation::Nothing) && !holds(body, leads_on)
}

/// A body with each parameter replaced. An argument that is no name must be a count or a number,
/// and be worked out just as often as before.
fn with_arguments(body: &Expression, arguments: &[Expression]) -> Option<Expression> {
    // The caller's slots and the parameters share numbers, so these are first moved out of the way.
    let aside = |parameter: Slot| Slot::MAX - parameter;
    let (mut written, mentions) = (body.clone(), Mentions::of(body));
    written.change_slots(&mut |slot, _| *slot = arguments[*slot].local().unwrap_or(aside(*slot)));
    for (parameter, argument) in arguments.iter().enumerate() {
        let reads = mentions.reads(parameter);
        let is_count =
            || is_short(argument, MOST_NODES) && holds(argument, |part| part.count().is_some());
        match argument.operation {
            Operation::Local(_) => continue,
            Operation::Whole(_) => {}
            _ if reads == 1 && is_count() => {}
            _ => return None,
        }
        let is_read = |part: &Expression| part.local() == Some(aside(parameter));
        for _ in 0..reads {
            find_certain(&mut written, &is_read)?.operation = argument.operation.clone();
        }
    }
    Some(written)
}

/// A function of two rolls that reads them several times, and sees only the margin between them.
fn by_margin(body: &Expression, arguments: &[Expression], frame: &mut Frame) -> Option<Expression> {
    let (mentions, pairs) = (Mentions::of(body), margins::paired_reads(body, [0, 1]));
    let is_new =
        |argument: &Expression| is_short(argument, MOST_NODES) && argument.local().is_none();
    if arguments.len() != 2
        || pairs < 2
        || [0, 1].map(|slot| mentions.reads(slot)) != [pairs; 2]
        || !arguments.iter().all(is_new)
    {
        return None;
    }
    let mut written = body.clone();
    let (order, margin) = (margins::order(&mut written, [0, 1])?, frame.add(None));
    margins::replace(&mut written, order, margin);
    let [minuend, subtrahend] = order.map(|parameter| arguments[parameter].clone());
    let naming = set(margin, margins::difference(minuend, subtrahend), body.span);
    Some(after(vec![naming], written, body.span))
}

/// A function that reads the fields of pools, for `symbols` to see which sums of them it needs.
fn by_symbols(
    body: &Expression,
    arguments: &[Expression],
    frame: &mut Frame,
) -> Option<Expression> {
    let mut symbols = Vec::new();
    body.walk(&mut |part| symbols.extend(symbols::symbol(part)));
    if symbols.iter().unique().count() < 2 || !arguments.iter().all(symbols::is_sum_of_pools) {
        return None;
    }
    let (mut written, slots) = (
        body.clone(),
        arguments.iter().map(|_| frame.add(None)).collect_vec(),
    );
    written.change_slots(&mut |slot, _| *slot = slots[*slot]);
    let naming = slots
        .iter()
        .zip(arguments)
        .map(|(&slot, pool)| set(slot, pool.clone(), pool.span));
    Some(after(naming.collect(), written, body.span))
}
