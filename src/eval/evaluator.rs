//! One thread's evaluator: its caches, and the calls and queries that it is in the middle of.

use std::{
    cell::{Cell, OnceCell, RefCell},
    ops::Deref,
};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    answers::Answers,
    context::Context,
    hands::Hands,
    memo::{Memo, Site},
    sampler::Sampler,
    stop::Result,
    value::{Odds, Small, Value, Values},
};
use crate::{
    plan::{FunctionId, SlotName},
    source::Span,
};

pub struct Evaluator<'a> {
    context: Context<'a>,
    memo: Memo,
    pub answers: Answers,
    pub hands: Hands,
    pub calls: Calls,
    pub sampler: Sampler,
    /// The loops that the query in hand has found to have endless states.
    pub endless_loops: RefCell<FxHashSet<Span>>,
    pub labels: Vec<OnceCell<Value>>,
    /// The function values that capture nothing.
    pub closures: Vec<OnceCell<Value>>,
    /// The values of the top-level names that have turned out to be small constants.
    pub constants: Vec<Cell<Option<Small>>>,
    notes: Option<RefCell<Notes>>,
}

#[derive(Default)]
pub struct Calls {
    pub depth: Cell<u32>,
    /// The function whose body is running, unless it is the top level.
    pub running: Cell<Option<FunctionId>>,
    /// How many queries are under way.
    pub queries: Cell<u32>,
    /// For each function, how many of its calls are under way.
    pub active: Vec<Cell<u32>>,
    /// The functions with a quicker loop that have been called.
    pub begun: RefCell<FxHashSet<FunctionId>>,
    /// The recursive calls under way, each with the number of queries around it.
    pub pending: RefCell<FxHashMap<(FunctionId, Values), u32>>,
}

/// The algorithms chosen, for `--explain`.
#[derive(Default)]
struct Notes {
    unplaced: Vec<&'static str>,
    placed: FxHashSet<(Span, &'static str)>,
}

impl<'a> Deref for Evaluator<'a> {
    type Target = Context<'a>;

    fn deref(&self) -> &Context<'a> {
        &self.context
    }
}

impl<'a> Evaluator<'a> {
    pub fn new(context: Context<'a>, explain: bool) -> Self {
        let plan = context.plan;
        Self {
            context,
            memo: Memo::default(),
            answers: Answers::default(),
            hands: Hands::default(),
            calls: Calls {
                active: vec![Cell::new(0); plan.functions.len()],
                ..Calls::default()
            },
            sampler: Sampler::default(),
            endless_loops: RefCell::default(),
            labels: vec![OnceCell::new(); plan.labels.len()],
            closures: vec![OnceCell::new(); plan.functions.len()],
            constants: vec![Cell::new(None); plan.functions.len()],
            notes: explain.then(RefCell::default),
        }
    }

    #[inline]
    pub fn remember(
        &self,
        site: Site,
        key: &[Value],
        mut compute: impl FnMut() -> Result<Odds>,
    ) -> Result<Odds> {
        self.memo
            .remember(&self.context, self.sampler.draws(), site, key, &mut compute)
    }

    /// The names of the slots in the frame in hand.
    #[inline]
    pub fn slot_names(&self) -> &'a [SlotName] {
        self.calls
            .running
            .get()
            .map_or(&self.plan.slots, |function| {
                &self.plan.functions[function].slots
            })
    }

    /// Notes an algorithm, for the next expression or statement that places its notes.
    pub fn note(&self, method: &'static str) {
        if let Some(notes) = &self.notes {
            notes.borrow_mut().unplaced.push(method);
        }
    }

    #[inline]
    pub fn place_notes(&self, span: Span) {
        if let Some(notes) = &self.notes {
            let Notes { unplaced, placed } = &mut *notes.borrow_mut();
            placed.extend(unplaced.drain(..).map(|method| (span, method)));
        }
    }

    pub fn take_notes(&self) -> Vec<(Span, String)> {
        let placed = self.notes.iter().flat_map(|notes| notes.take().placed);
        let mut notes: Vec<_> = placed
            .map(|(span, method)| (span, method.to_owned()))
            .collect();
        notes.sort_unstable();
        notes
    }
}
