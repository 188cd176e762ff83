//! Liveness: going backwards through each function, how often is each value still to be read?
//!
//! The answers let the evaluator drop a name after its last use, leave a roll unrolled if it is
//! read once, keep a tally out of a loop's state, and remember an expression by the names it reads.

mod expression;
mod folds;
mod frames;
mod keys;
mod shifts;
mod statement;

use std::collections::BTreeMap;

use crate::plan::{Demand, Fields, Memo, Plan, Reads, Slot};

/// The work, in rough steps, from which a function's results are remembered.
const COSTLY_FUNCTION: u32 = 30;

/// The slots that are still to be read.
#[derive(Clone, Default, PartialEq)]
struct Live(BTreeMap<Slot, Demand>);

impl Live {
    fn get(&self, slot: Slot) -> Demand {
        self.0.get(&slot).copied().unwrap_or_default()
    }

    fn has(&self, slot: Slot) -> bool {
        self.0.contains_key(&slot)
    }

    fn slots(&self) -> impl Iterator<Item = Slot> {
        self.0.keys().copied()
    }

    /// Adds reads on the same path.
    fn then(&mut self, other: &Live) {
        self.merge(other, |_, _| Reads::Often);
    }

    /// Adds reads on another path.
    fn or(&mut self, other: &Live) {
        self.merge(other, Reads::max);
    }

    fn merge(&mut self, other: &Live, both: impl Fn(Reads, Reads) -> Reads) {
        for (&slot, &new) in &other.0 {
            let merged = |old: &mut Demand| {
                *old = Demand {
                    reads: both(old.reads, new.reads),
                    as_pool: old.as_pool || new.as_pool,
                    fields: Fields(old.fields.0 | new.fields.0),
                }
            };
            self.0.entry(slot).and_modify(merged).or_insert(new);
        }
    }

    /// For reads in a repetition or under a `given`, which need the value rolled beforehand.
    fn often(mut self) -> Live {
        self.0
            .values_mut()
            .for_each(|demand| demand.reads = Reads::Often);
        self
    }
}

struct Analysis {
    /// Each function's demands, once it has been analysed.
    demands: Vec<Option<Vec<Demand>>>,
    /// What each function sees of its arguments, once it has been analysed.
    views: Vec<Option<Memo>>,
    /// The function in hand used another that had not been analysed.
    guessed: bool,
    /// Only what a loop reads is wanted, so one pass over its body will do.
    surveying: bool,
    /// How many loops and scopes have been surveyed.
    surveys: usize,
    /// A running count of rough steps.
    work: u32,
    /// A running count of expressions.
    nodes: usize,
}

pub fn annotate(mut plan: Plan) -> Plan {
    if plan.slots.len() > frames::NARROW {
        for item in &mut plan.items {
            item.each_expression(&mut |expression| {
                frames::outline_blocks(expression, &plan.slots, &mut plan.functions)
            });
        }
    }
    let mut analysis = Analysis {
        demands: vec![None; plan.functions.len()],
        views: vec![None; plan.functions.len()],
        guessed: false,
        surveying: false,
        surveys: 0,
        work: 0,
        nodes: 0,
    };
    let mut waiting = plan.used_functions();
    // A guess is safe, so there is no need to go on until nothing changes.
    for _ in 0..2 {
        waiting.retain(|&id| {
            let function = &mut plan.functions[id];
            (analysis.guessed, analysis.work) = (false, 0);
            let live = analysis.expression(&mut function.body, true);
            function.demands = (0..function.parameters + function.captures)
                .map(|slot| live.get(slot))
                .collect();
            function.costly = analysis.work >= COSTLY_FUNCTION;
            if function.costly && live.0.len() == function.demands.len() {
                function.body.memo = None;
            }
            analysis.demands[id] = Some(function.demands.clone());
            if function.parameters == 3 && function.results.is_none() {
                function.tally = folds::tally(&function.body);
            }
            if function.parameters > 0 && function.captures == 0 {
                analysis.views[id] = Some(shifts::view(
                    &function.body,
                    function.parameters,
                    &analysis.views,
                ));
            }
            analysis.guessed
        });
    }
    for item in &mut plan.items {
        item.each_expression(&mut |expression| drop(analysis.expression(expression, false)));
    }
    plan
}
