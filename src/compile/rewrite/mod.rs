//! Rewrites a plan so that the natural ways to put one rule are equally quick. The odds stay the same.
//!
//! Each pass looks only at short expressions, at neighbouring statements or at one loop, so together
//! they take time about in proportion to the plan.

mod asking;
mod calls;
mod copies;
mod counters;
mod counts;
mod emptiness;
mod fields;
mod forward;
mod frame;
mod kinds;
mod lasts;
mod lists;
mod margins;
mod members;
mod opposed;
mod orders;
mod records;
mod recursion;
mod reductions;
mod rounds;
mod sweeps;
mod symbols;
mod tails;
mod tallies;
mod updates;

use crate::plan::{Expression, Function, FunctionId, Plan};
use frame::Frame;

pub fn simplify(mut plan: Plan) -> Plan {
    let used = plan.used_functions();
    // A function is written out at its call as the script has it, before it is itself rewritten.
    if !plan.fields.is_empty() {
        each_body(&mut plan, &used, |body, frame, functions, _| {
            updates::inline(body, frame, functions)
        });
    }
    each_body(&mut plan, &used, simplify_body);
    for id in used {
        if let Some(looped) = recursion::as_loop(id, &plan.functions[id]) {
            plan.functions[id].as_loop = Some(plan.functions.len());
            plan.functions.push(looped);
        }
    }
    plan
}

type Pass = fn(&mut Expression, &mut Frame, &mut Vec<Function>, &mut Vec<String>);

/// Runs a pass over these functions, and then over the top level.
fn each_body(plan: &mut Plan, used: &[FunctionId], pass: Pass) {
    let Plan {
        functions,
        items,
        slots,
        fields,
        ..
    } = plan;
    for &id in used {
        let function = &mut functions[id];
        let (mut body, mut names) = (function.body.take(), std::mem::take(&mut function.slots));
        let mut frame = Frame {
            names: &mut names,
            parameters: function.parameters,
        };
        pass(&mut body, &mut frame, functions, fields);
        (functions[id].body, functions[id].slots) = (body, names);
    }
    let mut frame = Frame {
        names: slots,
        parameters: 0,
    };
    for item in items {
        item.each_expression(&mut |expression| pass(expression, &mut frame, functions, fields));
    }
}

fn simplify_body(
    body: &mut Expression,
    frame: &mut Frame,
    functions: &mut Vec<Function>,
    fields: &mut Vec<String>,
) {
    lists::split_lists(body, frame);
    if !fields.is_empty() {
        fields::expose(body, frame);
        records::split_records(body, frame, fields);
    }
    calls::inline(body, frame, functions);
    if !fields.is_empty() {
        symbols::merge(body, frame, functions, fields);
    }
    orders::drop_unseen(body);
    counts::from_sizes(body, functions);
    reductions::as_loops(body, frame, functions);
    counts::unroll(body, frame);
    members::sum_up(body, frame, functions, fields);
    sweeps::offer(body, frame, functions);
    counters::count_rounds(body, frame, functions);
    emptiness::coarsen(body);
    counts::gather(body);
    margins::merge(body, frame);
    tallies::merge(body, frame);
    opposed::name_rivals(body, frame);
    lasts::release(body);
}
