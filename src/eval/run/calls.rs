//! Calls: their arguments, and their remembered results.

use itertools::Itertools;

use super::states::States;
use crate::{
    eval::{
        evaluator::Evaluator,
        memo::Site,
        stop::{Result, Stop, error, error_with},
        value::{Holds, Odds, Operands, Small, Value, Values},
    },
    plan::{Expression, Function, FunctionId, Reads, Slot},
    source::Span,
};

/// How many of the calls that an error came through are listed, at each end.
const MOST_CALLS_SHOWN: usize = 8;
/// A pool with no more rolls than this is listed when it is passed, because the results for each
/// roll are then remembered, and serve every pool that can show it.
const FEW_ROLLS: f64 = 500.0;

impl Evaluator<'_> {
    #[inline]
    pub fn closure(&self, function: FunctionId, slots: &[Slot], frame: &[Value]) -> Result<Value> {
        if slots.is_empty() {
            return Ok(self.closures[function]
                .get_or_init(|| Value::function(function, Values::new()))
                .clone());
        }
        // Function values that differ only in fields that they never read are the same.
        let Function {
            parameters,
            demands,
            ..
        } = &self.plan.functions[function];
        let captures = slots
            .iter()
            .zip(&demands[*parameters..])
            .map(|(&slot, demand)| frame[slot].with_only(demand.fields));
        self.checked(Value::function(function, captures.collect()))
    }

    #[inline(never)]
    pub fn call_named(
        &self,
        function: FunctionId,
        arguments: &[Expression],
        frame: &[Value],
        span: Span,
    ) -> Result<Odds> {
        let mut small = Values::new();
        let mut quick = |argument: &Expression| {
            argument.simple
                && self
                    .quick(argument, frame)
                    .map(|value| small.push(value.into()))
                    .is_some()
        };
        let result = if arguments.iter().all(&mut quick) {
            self.call_ready(function, &small)
        } else {
            let operands = self.arguments(function, arguments, frame)?;
            self.bind_operands(&operands, arguments.iter(), |values| {
                self.call(function, values)
            })
        };
        self.place_notes(span);
        if let (Ok(Odds::Sure(value)), true) =
            (&result, arguments.is_empty() && !self.sampler.active.get())
            && self.trace.borrow().is_blank()
        {
            self.constants[function].set(Small::of(value));
        }
        result.map_err(|stop| self.came_through(stop, function, span))
    }

    #[inline(never)]
    pub fn call_value(
        &self,
        callee: &Expression,
        arguments: &[Expression],
        frame: &[Value],
    ) -> Result<Odds> {
        self.bind(&self.plain(callee, frame)?, |value| {
            let operands =
                self.arguments(self.function_of(value, arguments.len())?, arguments, frame)?;
            self.bind_operands(&operands, arguments.iter(), |values| {
                self.apply(value, values)
            })
        })
    }

    fn arguments(
        &self,
        function: FunctionId,
        arguments: &[Expression],
        frame: &[Value],
    ) -> Result<Operands> {
        // A recursion that handed whole distributions down would never meet the same call twice.
        let recursing = self.calls.active[function].get() > 0;
        let mut operands = Operands::new();
        for (argument, demand) in arguments.iter().zip(&self.plan.functions[function].demands) {
            let odds = if demand.as_pool || demand.reads == Reads::Never {
                self.explored_pools(self.evaluate(argument, frame)?)?
            } else {
                self.plain_fields(argument, demand.fields, frame)?
            };
            let whole = demand.reads <= Reads::Once && !recursing && odds.can_wait();
            operands.push(if whole { odds.packed().into() } else { odds });
        }
        Ok(operands)
    }

    fn function_of(&self, value: &Value, arguments: usize) -> Result<FunctionId> {
        let Value::Function(node) = value else {
            return Err(error_with(
                format!(
                    "this needs a function or a test, but gets {}",
                    self.describe(value)
                ),
                "Write a test as `>= 4` or `== 4`, and a function as `x => x + 1`. To multiply, write `*`.",
            ));
        };
        let function = node.keys[0] as FunctionId;
        let parameters = self.plan.functions[function].parameters;
        if parameters != arguments {
            let plural = if parameters == 1 { "" } else { "s" };
            return Err(error(format!(
                "{} takes {parameters} argument{plural}, but gets {arguments} here",
                self.describe(value)
            )));
        }
        Ok(function)
    }

    /// The definition of a function value.
    pub fn definition(&self, function: &Value) -> Option<&Function> {
        match function {
            Value::Function(node) => Some(&self.plan.functions[node.keys[0] as FunctionId]),
            _ => None,
        }
    }

    /// Calls a function value. A pool stays a pool.
    pub fn apply(&self, function: &Value, arguments: &[Value]) -> Result<Odds> {
        let id = self.function_of(function, arguments.len())?;
        match function.items() {
            [] => self.call(id, arguments),
            captures => self.call(
                id,
                &arguments
                    .iter()
                    .chain(captures)
                    .cloned()
                    .collect::<Values>(),
            ),
        }
    }

    /// Calls a function value. A pool stands for its total.
    pub fn apply_plain(&self, function: &Value, arguments: &[Value]) -> Result<Odds> {
        self.without_pools(self.apply(function, arguments)?)
    }

    /// The distribution of a `die` argument.
    pub fn roll(&self, die: &Value) -> Result<Odds> {
        self.apply_plain(die, &[])
    }

    /// As [`Self::apply_plain`], where the caller remembers what it makes of it. No argument is a pool.
    pub fn apply_once(&self, function: &Value, arguments: &[Value]) -> Result<Odds> {
        let id = self.function_of(function, arguments.len())?;
        if self.plan.functions[id].name.is_some() {
            return self.apply_plain(function, arguments);
        }
        let result = match (arguments, function.items()) {
            (values, []) | ([], values) => self.enter(id, values),
            (_, captures) => self.enter(
                id,
                &Values::from_iter(arguments.iter().chain(captures).cloned()),
            ),
        };
        self.without_pools(result?)
    }

    #[inline]
    fn without_pools(&self, odds: Odds) -> Result<Odds> {
        if odds.holds().any(Holds::POOL) {
            self.plain_value(&odds)
        } else {
            Ok(odds)
        }
    }

    /// Applies a test, which may roll.
    pub fn test(&self, test: &Value, value: &Value) -> Result<Odds> {
        let odds = self.apply_plain(test, std::slice::from_ref(value))?;
        odds.iter()
            .try_for_each(|(truth, _)| self.expect_truth(truth).map(drop))?;
        Ok(odds)
    }

    fn call(&self, id: FunctionId, values: &[Value]) -> Result<Odds> {
        let function = &self.plan.functions[id];
        // A recursion meets the same rolls again, even where each call reads them just once.
        let recursing = self.calls.active[id].get() > 0;
        let unnamed = |slot: Slot| match (&values[slot], function.demands[slot].reads) {
            (Value::Unrolled(pool), Reads::Often) if pool.name == 0 => Some((slot, pool)),
            (Value::Unrolled(pool), Reads::Once)
                if pool.name == 0 && recursing && pool.has_at_most(FEW_ROLLS) =>
            {
                Some((slot, pool))
            }
            _ => None,
        };
        let mut pools = (0..values.len()).filter_map(unnamed).peekable();
        if pools.peek().is_none() {
            return self.call_ready(id, values);
        }
        self.remember(Site::Function(id), values, || {
            if let Ok((slot, pool)) = pools.clone().exactly_one()
                && pool.has_at_most(FEW_ROLLS)
            {
                return self.call_for_each_roll(id, values, slot, &self.list_members(pool)?);
            }
            let mut states = States::one(values, self.new_identity());
            for (slot, _) in pools.clone() {
                let pool =
                    self.name_pools(&values[slot].clone().into(), self.new_identity(), 0.0)?;
                states.assign(self, &[slot], &vec![pool; states.len()], &[], false)?;
            }
            self.gather(states, &function.slots, |values| {
                self.call_ready(id, values)
            })
        })
    }

    fn call_for_each_roll(
        &self,
        id: FunctionId,
        values: &[Value],
        slot: Slot,
        rolls: &Odds,
    ) -> Result<Odds> {
        let (mut values, name) = (Values::from(values), &self.plan.functions[id].slots[slot]);
        self.bind(rolls, |roll| {
            values[slot] = roll.clone();
            self.call_ready(id, &values).map_err(|stop| match name {
                Some(name) if rolls.count() > 1 => self.blame(stop, name, roll),
                _ => stop,
            })
        })
    }

    /// For values whose pools are rolled, named, or read only once.
    #[inline]
    fn call_ready(&self, id: FunctionId, values: &[Value]) -> Result<Odds> {
        if self.plan.functions[id].costly {
            self.remember(Site::Function(id), values, || self.enter(id, values))
        } else {
            self.run_body(id, values)
        }
    }

    #[inline]
    pub fn run_body(&self, id: FunctionId, values: &[Value]) -> Result<Odds> {
        let function = &self.plan.functions[id];
        if values.len() == function.slots.len() {
            return self.evaluate(&function.body, values);
        }
        let mut frame = Vec::with_capacity(function.slots.len());
        frame.extend_from_slice(values);
        frame.resize(function.slots.len(), Value::Nothing);
        self.evaluate(&function.body, &frame)
    }

    #[cold]
    fn came_through(&self, mut stop: Stop, function: FunctionId, span: Span) -> Stop {
        if let (Stop::Error(diagnostic), Some(name)) =
            (&mut stop, &self.plan.functions[function].name)
            && diagnostic.span.is_some_and(|place| place != span)
            && diagnostic
                .calls
                .last()
                .is_none_or(|&(_, last)| last != span)
        {
            if diagnostic.calls.len() >= 2 * MOST_CALLS_SHOWN {
                diagnostic.calls.remove(MOST_CALLS_SHOWN);
            }
            diagnostic.calls.push((name.clone(), span));
        }
        stop
    }
}
