//! Entering a function that may be recursive, and noticing when its calls have no bottom.

use std::collections::hash_map::Entry;

use crate::{
    eval::{
        context::Depth,
        evaluator::Evaluator,
        stop::{Result, Stop, error_with},
        value::{Holds, Odds, Value, Values},
    },
    plan::FunctionId,
    stack,
};

/// How deeply calls may nest.
const MOST_CALLS: u32 = 40_000;

impl Evaluator<'_> {
    pub fn enter(&self, id: FunctionId, values: &[Value]) -> Result<Odds> {
        let (calls, depth) = (&self.calls, self.depth.get());
        let active = &calls.active[id];
        if let Some(odds) = self.first_call_as_loop(id, values)? {
            return Ok(odds);
        }
        let pending = if active.get() > 0 {
            self.recurse(id, values)?
        } else {
            None
        };
        active.set(active.get() + 1);
        calls.depth.set(calls.depth.get() + 1);
        let caller = calls.running.replace(Some(id));
        let result = stack::with_room(|| self.run_body(id, values));
        calls.running.set(caller);
        calls.depth.set(calls.depth.get() - 1);
        active.set(active.get() - 1);
        self.depth.set(depth);
        if let Some(call) = pending {
            calls.pending.borrow_mut().remove(&call);
        }
        match (&result, self.plan.functions[id].as_loop) {
            // If the loop fails too, following the calls to some depth gives the better message.
            (Err(Stop::Bottomless), Some(looped)) if active.get() == 0 => {
                match self.enter(looped, values) {
                    Err(Stop::Error(_)) => result,
                    solved => solved,
                }
            }
            _ => result,
        }
    }

    /// A loop is quicker for one call. A recursion remembers every call on its way, which pays when
    /// more are asked for, and it tells better where an error came from.
    #[inline]
    fn first_call_as_loop(&self, id: FunctionId, values: &[Value]) -> Result<Option<Odds>> {
        let functions = &self.plan.functions;
        let Some(looped) = functions[id]
            .as_loop
            .filter(|&looped| functions[looped].is_quicker)
        else {
            return Ok(None);
        };
        if self.sampler.active.get()
            || Holds::of(values) != Holds::default()
            || !self.calls.begun.borrow_mut().insert(id)
        {
            return Ok(None);
        }
        // A long loop may be taken for an endless one, where the recursion would be exact.
        match self.enter(looped, values) {
            Err(Stop::Error(_) | Stop::Unsettled) => Ok(None),
            Ok(Odds::Spread(spread)) if !spread.is_complete() => Ok(None),
            solved => solved.map(Some),
        }
    }

    /// Checks a recursive call against those under way, and gives its key if it joins them.
    #[inline(never)]
    fn recurse(&self, id: FunctionId, values: &[Value]) -> Result<Option<(FunctionId, Values)>> {
        let (depth, sampling) = (self.depth.get(), self.sampler.active.get());
        let exact = depth.calls.is_none() && !sampling;
        if self.calls.depth.get() >= MOST_CALLS {
            return Err(if exact {
                Stop::Bottomless
            } else {
                endless_recursion()
            });
        }
        if sampling {
            return Ok(None);
        }
        let (call, queries) = ((id, Values::from(values)), self.calls.queries.get());
        let mut pending = self.calls.pending.borrow_mut();
        let entry = pending.entry(call.clone());
        match &entry {
            Entry::Occupied(entry) if *entry.get() < queries => {
                return Err(error_with(
                    "this choice or query depends on itself: working it out comes back to the same call",
                    "Make each call come closer to an end, with an argument such as the number of turns left.",
                ));
            }
            Entry::Occupied(_) if exact => return Err(Stop::Bottomless),
            _ => {}
        }
        if let Some(left) = depth.calls {
            self.consult_depth();
            let Some(left) = left.checked_sub(1) else {
                return Err(self.unsettled(None));
            };
            self.depth.set(Depth {
                calls: Some(left),
                ..depth
            });
        }
        let Entry::Vacant(entry) = entry else {
            return Ok(None);
        };
        entry.insert(queries);
        Ok(Some(call))
    }
}

fn endless_recursion() -> Stop {
    error_with(
        "this recursion goes past the limit of 40,000 nested calls, and may never end",
        "Give it a case that stops, or write it as a loop with `repeat` or `while`.",
    )
}
