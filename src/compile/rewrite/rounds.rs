//! What the passes over loops share: which variables a round changes, and making a function of it.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{
    frame::{Frame, Mentions},
    kinds::{Kind, Kinds},
};
use crate::{
    compile::nodes::{after, binary, builtin, either, local, own_frame, set, whole},
    plan::{Action, Builtin, Expression, Function, Operation, Operator, Slot, Statement},
};

/// What is known of the slots of the whole function.
pub struct Surroundings {
    mentions: Mentions,
    /// Those that are set only once, to `sorted(…)`.
    sorted: FxHashSet<Slot>,
    /// Those that are set to a new roll of a pool.
    rolled: FxHashSet<Slot>,
    amounts: Kinds,
}

impl Surroundings {
    /// `None` for a function with no loop in it.
    pub fn of(body: &Expression) -> Option<Self> {
        let (mut sorted, mut rolled) = (FxHashSet::default(), FxHashSet::default());
        let mut has_loop = false;
        body.each_action(&mut |action| match action {
            Action::For { .. } | Action::Loop { .. } => has_loop = true,
            Action::Set(slot, value)
                if matches!(value.operation, Operation::Builtin(Builtin::Sorted, _)) =>
            {
                sorted.extend([*slot])
            }
            Action::Set(slot, value) if value.is_new_pool() => rolled.extend([*slot]),
            _ => {}
        });
        let mentions = has_loop.then(|| Mentions::of(body))?;
        sorted.retain(|&slot| mentions.writes(slot) == 1);

        let amounts = Kinds::of(body, Kind::Amount, mentions.inputs());
        Some(Self {
            mentions,
            sorted,
            rolled,
            amounts,
        })
    }

    /// Keeps the mentions right for the loops around one that has been rewritten.
    pub fn replace(&mut self, old: &Statement, new: &[Statement]) {
        let of = |statements: &[Statement]| {
            Mentions::of(&after(statements.to_vec(), whole(0, old.span), old.span))
        };
        self.mentions
            .replace(&of(std::slice::from_ref(old)), &of(new));
    }

    /// Whether a pool is rolled in this function, and read nowhere but in a round with these mentions.
    pub fn is_private(&self, pool: Slot, inside: &Mentions) -> bool {
        self.rolled.contains(&pool)
            && self.mentions.writes(pool) == 1
            && self.mentions.reads(pool) == inside.reads(pool)
    }

    /// Whether a slot is sure to hold a number or a record. Adding 0 to anything else is not the
    /// same as adding nothing.
    pub fn is_amount(&self, slot: Slot) -> bool {
        self.amounts.has_slot(slot)
    }

    /// What holds the members of a list that is sure to be sorted: its pool, or else the list itself.
    pub fn members<'e>(&self, list: &'e Expression) -> Option<&'e Expression> {
        match &list.operation {
            Operation::Builtin(Builtin::Sorted, arguments) => arguments.first(),
            Operation::Builtin(Builtin::Take | Builtin::Skip, arguments) => {
                self.members(&arguments[0]).map(|_| list)
            }
            Operation::Local(slot) if self.sorted.contains(slot) => Some(list),
            _ => None,
        }
    }
}

/// A copy of a loop's body.
pub struct Round {
    /// Its statements, as a block.
    pub body: Expression,
    /// The outer variables that it changes, and whether it only adds to each.
    pub changes: IndexMap<Slot, bool>,
}

impl Round {
    pub fn of(statements: &[Statement], around: &Surroundings) -> Option<Round> {
        let span = statements.first()?.span;
        let body = after(statements.to_vec(), whole(0, span), span);
        let (inside, mut changes) = (Mentions::of(&body), IndexMap::new());
        body.each_action(&mut |action| {
            if let Action::Set(slot, value) = action
                && around.mentions.writes(*slot) > inside.writes(*slot)
            {
                *changes.entry(*slot).or_insert(true) &=
                    value.adds_to(*slot) && inside.reads(*slot) == inside.writes(*slot);
            }
        });
        (!changes.is_empty()).then_some(Round { body, changes })
    }

    pub fn only_adds(&self) -> bool {
        self.changes.values().all(|&only_adds| only_adds)
    }

    /// The variables that it changes, less the counts that nothing else reads.
    pub fn wanted(&self, around: &Surroundings) -> Vec<Slot> {
        let (inside, everywhere) = (Mentions::of(&self.body), &around.mentions);
        let is_idle = |&slot: &Slot| {
            self.changes[&slot]
                && around.is_amount(slot)
                && everywhere.reads(slot) == inside.reads(slot)
        };
        self.changes
            .keys()
            .copied()
            .filter(|slot| !is_idle(slot))
            .collect()
    }

    /// The variables of its state that nothing else reads, and that start anew in `before`.
    pub fn scratch(&self, before: &[Statement], around: &Surroundings) -> Vec<Slot> {
        let inside = Mentions::of(&self.body);
        let is_scratch = |&slot: &Slot| {
            !self.changes[&slot]
                && around.mentions.reads(slot) == inside.reads(slot)
                && before.iter().any(|statement| statement.sets(slot))
        };
        self.changes.keys().copied().filter(is_scratch).collect()
    }

    /// What it sets, if that is all that it does.
    pub fn only_value(&self) -> Option<&Expression> {
        match &self.statements().iter().exactly_one().ok()?.action {
            Action::Set(_, value) => Some(value),
            _ => None,
        }
    }

    pub fn statements(&self) -> &[Statement] {
        match &self.body.operation {
            Operation::Block(statements, _) => statements,
            _ => &[],
        }
    }

    pub fn into_statements(self) -> Vec<Statement> {
        match self.body.operation {
            Operation::Block(statements, _) => statements,
            _ => Vec::new(),
        }
    }
}

pub fn add_gain(tally: Slot, gain: Expression) -> Statement {
    let span = gain.span;
    set(
        tally,
        binary(local(tally, span), Operator::Add, gain, span),
        span,
    )
}

/// A function value that captures the slots that its body reads and does not set.
pub fn function_of(
    parameters: &[Slot],
    mut body: Expression,
    frame: &Frame,
    functions: &mut Vec<Function>,
) -> Expression {
    let ((inputs, names), span) = (own_frame(&mut body, parameters, frame.names), body.span);
    let captures = inputs[parameters.len()..].to_vec();
    functions.push(Function {
        captures: captures.len(),
        ..Function::new(span, parameters.len(), names, body)
    });
    Expression::new(Operation::Closure(functions.len() - 1, captures), span)
}

/// Puts an expression in a slot, unless it is one.
pub fn named(value: &mut Expression, frame: &mut Frame, out: &mut Vec<Statement>) -> Slot {
    value.local().unwrap_or_else(|| {
        let (slot, span) = (frame.add(None), value.span);
        out.push(set(slot, std::mem::replace(value, local(slot, span)), span));
        slot
    })
}

/// Whether a node stands before a loop that has been copied. Copying that again at each level of
/// nesting would double the plan each time.
pub fn is_copied(part: &Expression) -> bool {
    use Builtin::*;
    matches!(
        part.operation,
        Operation::Builtin(SweepFaces | SweepMembers | Window | Rounds, _)
    )
}

/// Runs `written` if one of some slots holds an empty pool or list, and `quick` if none does.
pub fn unless_empty(slots: &[Slot], written: Statement, quick: Vec<Statement>) -> Statement {
    let span = written.span;
    let is_empty = |&slot: &Slot| {
        let size = builtin(Builtin::Size, vec![local(slot, span)], span);
        binary(size, Operator::Equal, whole(0, span), span)
    };
    let declined = Expression::new(Operation::Or(slots.iter().map(is_empty).collect()), span);
    either(declined, vec![written], quick)
}
