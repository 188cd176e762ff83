//! What is live before a statement, given what is live after it.

use std::collections::{BTreeMap, BTreeSet};

use super::{Analysis, Live, expression::COSTLY, keys::coarse_key, shifts::shifts};
use crate::plan::{Action, Expression, Flow, Memo, Reads, Slot, Statement};

impl Analysis {
    pub(super) fn statements(&mut self, statements: &mut [Statement], live: &mut Live) {
        for statement in statements.iter_mut().rev() {
            self.statement(statement, live);
        }
    }

    /// Reads an expression before what is live, and gives the slots that it reads last.
    fn read(&mut self, expression: &mut Expression, as_pool: bool, live: &mut Live) -> Vec<Slot> {
        self.read_by(Live::then, expression, as_pool, live)
    }

    fn read_by(
        &mut self,
        add: fn(&mut Live, &Live),
        expression: &mut Expression,
        as_pool: bool,
        live: &mut Live,
    ) -> Vec<Slot> {
        let reads = self.expression(expression, as_pool);
        let last = reads.slots().filter(|&slot| !live.has(slot)).collect();
        add(live, &reads);
        // States differ in something that is live, so one that reads it all never repeats itself.
        let repeats = |memo: &Memo| memo.slots.is_empty() || memo.slots.len() < live.0.len();
        if let Some(memo) = expression.memo.take().filter(|_| !self.surveying) {
            expression.memo = coarse_key(expression, &reads).or(repeats(&memo).then_some(memo));
        }
        last
    }

    fn statement(&mut self, statement: &mut Statement, live: &mut Live) {
        let mut flow = Flow::default();
        match &mut statement.action {
            Action::Set(slot, value) => {
                flow.demand = live.get(*slot);
                flow.demand.as_pool &= !value.gives_no_pool();
                let wanted = live.0.remove(slot).is_some();
                // A value that nothing reads is worked out only for the errors that it may hold.
                // A copy of a roll shows those as well, so the roll can still wait for a later read.
                // So can a tally that is only asked whether it is an amount, unless it is used as a pool.
                let is_total =
                    |tally: &Expression| tally.local().is_some_and(|slot| !live.get(slot).as_pool);
                let only_asks = value
                    .tallies_asked()
                    .is_some_and(|tallies| tallies.iter().all(is_total));
                let add = if wanted && !only_asks {
                    Live::then
                } else {
                    Live::or
                };
                flow.dead = self.read_by(add, value, flow.demand.as_pool || self.surveying, live);
                flow.forgets = !wanted || !flow.dead.is_empty();
                flow.dead.retain(|dead| dead != slot);
                flow.dead.extend((!wanted).then_some(*slot));
            }
            Action::Given(condition) => {
                flow.dead = self.read(condition, false, live);
                flow.forgets = !flow.dead.is_empty();
            }
            action => {
                let after = live.clone();
                let changed = changed(action);
                flow.results = changed
                    .iter()
                    .copied()
                    .filter(|&slot| after.has(slot))
                    .collect();
                self.compound(action, &changed, live, &mut flow);
                flow.defers_tally = flow
                    .tallies
                    .iter()
                    .all(|&slot| after.get(slot).reads <= Reads::Once);
                flow.dead = live
                    .slots()
                    .chain(changed)
                    .filter(|&slot| !after.has(slot))
                    .collect();
                flow.forgets = true;
            }
        }
        statement.flow = flow;
    }

    fn compound(
        &mut self,
        action: &mut Action,
        changed: &BTreeSet<Slot>,
        live: &mut Live,
        flow: &mut Flow,
    ) {
        match action {
            Action::Set(..) | Action::Given(_) => {}
            Action::Branch(arms, otherwise) => {
                let after = live.clone();
                self.statements(otherwise, live);
                for (condition, body) in arms.iter_mut().rev() {
                    let mut taken = after.clone();
                    self.statements(body, &mut taken);
                    live.or(&taken);
                    self.read(condition, false, live);
                }
            }
            Action::Scope(body) => {
                let reads = self.survey(|analysis, live| analysis.statements(body, live));
                let mut before = live.clone();
                if self.surveying {
                    before.0.retain(|slot, _| !always_sets(body, *slot));
                } else {
                    self.statements(body, &mut before);
                }
                before.or(&reads);
                *live = before;
            }
            Action::For { slot, list, body } => {
                let mut round = |analysis: &mut Analysis, live: &mut Live| {
                    analysis.statements(body, live);
                    live.0.remove(slot).unwrap_or_default()
                };
                let surveys = self.surveys;
                let reads = self.survey(|analysis, live| {
                    round(analysis, live);
                });
                // Only an innermost loop is gone over again, lest nested ones take exponential time.
                let innermost = self.surveys == surveys + 1 && !self.surveying;
                if !innermost {
                    live.or(&reads);
                }
                // Reads only ever rise from never to once to often, so this soon ends.
                let mut settled = self.surveying;
                while !settled {
                    let mut before = live.clone();
                    flow.demand = round(self, &mut before);
                    before.or(live);
                    settled = std::mem::replace(live, before) == *live || !innermost;
                }
                self.classify(&mut [body], None, changed, &reads, live, flow);
                // The evaluator adds to such a tally whole, or else rolls it before the first round.
                if let (&[tally], true) = (&flow.results[..], flow.only_adds())
                    && let Some(demand) = live.0.get_mut(&tally)
                    && demand.reads == Reads::Often
                    && !demand.as_pool
                {
                    (demand.reads, flow.unrolled_tally) = (Reads::Once, Some(tally));
                }
                flow.spent = self.read(list, false, live);
            }
            Action::Loop {
                before,
                until,
                after,
            } => {
                let mut round = |analysis: &mut Analysis, live: &mut Live, leaving: &Live| {
                    analysis.statements(after, live);
                    live.or(leaving);
                    analysis.read(until, false, live);
                    analysis.statements(before, live);
                };
                let reads = self.survey(|analysis, live| round(analysis, live, &Live::default()));
                let mut leaving = live.clone();
                leaving
                    .0
                    .iter_mut()
                    .filter(|(slot, _)| changed.contains(slot))
                    .for_each(|(_, demand)| demand.reads = Reads::Often);
                let mut head = leaving.clone();
                head.0.retain(|slot, _| !always_sets(before, *slot));
                head.or(&reads);
                if !self.surveying {
                    let mut round_start = head.clone();
                    self.statements(after, &mut round_start);
                    round_start.or(&leaving);
                    self.read(until, false, &mut round_start);
                    self.statements(before, &mut round_start);
                }
                self.classify(
                    &mut [before, after],
                    Some(until),
                    changed,
                    &reads,
                    &head,
                    flow,
                );
                if let ([], body) | (body, []) = (&before[..], &after[..])
                    && !self.surveying
                {
                    flow.shifts = shifts(body, flow, &self.views).map(Box::new);
                }
                *live = head;
            }
        }
    }

    /// What some statements read before they set it, all taken as read often and as pools if they
    /// are passed on.
    fn survey(&mut self, run: impl FnOnce(&mut Analysis, &mut Live)) -> Live {
        let surveying = std::mem::replace(&mut self.surveying, true);
        let mut reads = Live::default();
        self.work = self.work.wrapping_add(COSTLY);
        self.surveys += 1;
        run(self, &mut reads);
        self.surveying = surveying;
        reads.often()
    }

    /// Sorts the slots that a loop touches into inputs, carried state and tallies.
    fn classify(
        &mut self,
        bodies: &mut [&mut Vec<Statement>],
        until: Option<&mut Expression>,
        changed: &BTreeSet<Slot>,
        reads: &Live,
        head: &Live,
        flow: &mut Flow,
    ) {
        if self.surveying {
            return;
        }
        let mut uses = Uses::default();
        bodies.iter().for_each(|body| uses.statements(body));
        until.inspect(|until| uses.expression(until));
        flow.inputs = reads
            .slots()
            .filter(|slot| !changed.contains(slot))
            .collect();
        (flow.tallies, flow.carried) = head
            .slots()
            .filter(|slot| changed.contains(slot))
            .partition(|&slot| uses.only_adds_to(slot));
    }
}

/// The slots that a statement may set.
fn changed(action: &Action) -> BTreeSet<Slot> {
    let mut slots = BTreeSet::new();
    action.walk(&mut |action| {
        if let Action::Set(slot, _) | Action::For { slot, .. } = action {
            slots.insert(*slot);
        }
    });
    slots
}

/// Whether every way through these statements sets the slot.
fn always_sets(statements: &[Statement], slot: Slot) -> bool {
    statements.iter().any(|statement| match &statement.action {
        Action::Set(set, _) => *set == slot,
        Action::Branch(arms, otherwise) => {
            always_sets(otherwise, slot) && arms.iter().all(|(_, body)| always_sets(body, slot))
        }
        Action::Scope(body) | Action::Loop { before: body, .. } => always_sets(body, slot),
        Action::Given(_) | Action::For { .. } => false,
    })
}

/// For each slot: how often it is mentioned, and how often as the `x` of `x += …` or `x -= …`.
#[derive(Default)]
struct Uses(BTreeMap<Slot, (usize, usize)>);

impl Uses {
    fn only_adds_to(&self, slot: Slot) -> bool {
        self.0
            .get(&slot)
            .is_some_and(|&(mentions, additions)| mentions == 2 * additions)
    }

    fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            statement.action.walk(&mut |action| {
                action
                    .expressions()
                    .into_iter()
                    .for_each(|expression| self.expression(expression));
                if let Action::Set(slot, value) = action {
                    let (mentions, additions) = self.0.entry(*slot).or_default();
                    *mentions += 1;
                    *additions += usize::from(value.adds_to(*slot));
                }
            });
        }
    }

    fn expression(&mut self, expression: &Expression) {
        expression.each_slot_read(&mut |slot| self.0.entry(slot).or_default().0 += 1);
    }
}
