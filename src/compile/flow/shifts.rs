//! Loops whose round does the same from many states.
//!
//! In a battle, a round sees the armies only as `a cap 3` and `b cap 2`, and otherwise just
//! subtracts from them. So its losses need working out only once for each value of those two.

use std::collections::BTreeSet;

use super::keys::is_coarse;
use crate::{
    compile::nodes::binary,
    plan::{Action, Expression, Flow, Memo, Operation, Operator, Shifts, Slot, Statement},
};

/// Past this many, the parts that a function sees of its arguments would cost more than they save.
const MOST_PARTS: usize = 16;

struct Survey<'a> {
    /// The slots that hold, when the round begins, something that it reads.
    known: &'a BTreeSet<Slot>,
    views: &'a [Option<Memo>],
    changed: BTreeSet<Slot>,
    /// The slots whose exact values matter.
    exact: BTreeSet<Slot>,
    parts: Vec<Expression>,
}

/// All that a function sees of its first so many slots.
pub(super) fn view(body: &Expression, inputs: usize, views: &[Option<Memo>]) -> Memo {
    let known = (0..inputs).collect();
    let mut survey = Survey::new(&known, views);
    survey.expression(body);
    Memo {
        slots: survey.exact.range(..inputs).copied().collect(),
        parts: survey.parts,
    }
}

/// `views` holds the [`view`] of each function that has one.
pub(super) fn shifts(body: &[Statement], flow: &Flow, views: &[Option<Memo>]) -> Option<Shifts> {
    let carried = &flow.carried;
    let known = carried.iter().chain(&flow.inputs).copied().collect();
    let mut survey = Survey::new(&known, views);
    survey.statements(body);
    let (exact, slots): (Vec<Slot>, Vec<Slot>) =
        carried.iter().partition(|slot| survey.exact.contains(slot));
    (!slots.is_empty()).then_some(Shifts {
        slots,
        key: Memo {
            slots: exact,
            parts: survey.parts,
        },
    })
}

impl<'a> Survey<'a> {
    fn new(known: &'a BTreeSet<Slot>, views: &'a [Option<Memo>]) -> Self {
        Self {
            known,
            views,
            changed: BTreeSet::new(),
            exact: BTreeSet::new(),
            parts: Vec::new(),
        }
    }

    fn statements(&mut self, statements: &[Statement]) {
        for Statement { action, flow, .. } in statements {
            match action {
                Action::Set(slot, value) if value.adds_to(*slot) => {
                    let mut parts = value.parts();
                    parts
                        .iter()
                        .position(|part| part.local() == Some(*slot))
                        .map(|place| parts.remove(place));
                    parts.into_iter().for_each(|part| self.expression(part));
                    self.changed.insert(*slot);
                }
                Action::Set(slot, value) => {
                    self.expression(value);
                    self.exact.insert(*slot);
                    self.changed.insert(*slot);
                }
                Action::Branch(arms, _) => {
                    arms.iter()
                        .for_each(|(condition, _)| self.expression(condition));
                    // One branch does not see what another changes.
                    let (before, mut after) = (self.changed.clone(), BTreeSet::new());
                    for body in action.bodies() {
                        self.statements(body);
                        after.append(&mut std::mem::replace(&mut self.changed, before.clone()));
                    }
                    self.changed = after;
                }
                _ => {
                    if let Action::For { list, .. } = action {
                        self.expression(list);
                    }
                    // A later round of an inner loop sees what an earlier one changed.
                    self.changed
                        .extend(flow.carried.iter().chain(&flow.tallies));
                    if !matches!(action, Action::For { .. }) {
                        action
                            .expressions()
                            .into_iter()
                            .for_each(|expression| self.expression(expression));
                    }
                    action
                        .bodies()
                        .into_iter()
                        .for_each(|body| self.statements(body));
                }
            }
        }
    }

    fn expression(&mut self, expression: &Expression) {
        let mut unchanged = is_coarse(expression);
        if unchanged {
            expression.each_slot_read(&mut |slot| {
                unchanged &= self.known.contains(&slot) && !self.changed.contains(&slot)
            });
        }
        match &expression.operation {
            // Only amounts are shifted.
            _ if expression.tallies_asked().is_some() => {}
            _ if unchanged => self.parts.push(expression.clone()),
            Operation::Local(_) | Operation::Closure(..) => {
                expression.each_slot_read(&mut |slot| self.exact.extend([slot]))
            }
            // It sees of its subject only which patterns fit.
            Operation::Match(subject, arms)
                if subject.local().is_some() && arms.iter().any(|arm| arm.patterns.is_empty()) =>
            {
                for (operator, operand) in arms.iter().flat_map(|arm| &arm.patterns) {
                    let mut fits = binary(
                        (**subject).clone(),
                        *operator,
                        operand.clone(),
                        operand.span,
                    );
                    let ends = operand.range().filter(|_| *operator == Operator::In);
                    fits.simple = match ends {
                        Some(ends) => ends.iter().all(|end| end.simple),
                        None => operand.simple && *operator != Operator::In,
                    };
                    self.expression(&fits);
                }
                arms.iter().for_each(|arm| self.expression(&arm.value));
            }
            Operation::Block(statements, result) => {
                self.statements(statements);
                self.expression(result);
            }
            Operation::Call(function, arguments)
                if let Some(view) = &self.views[*function]
                    && view.parts.len() <= MOST_PARTS
                    && let Some(names) = arguments
                        .iter()
                        .map(Expression::local)
                        .collect::<Option<Vec<_>>>() =>
            {
                self.exact
                    .extend(view.slots.iter().map(|&slot| names[slot]));
                for mut part in view.parts.iter().cloned() {
                    part.change_slots(&mut |slot, _| *slot = names[*slot]);
                    self.expression(&part);
                }
            }
            _ => expression
                .parts()
                .into_iter()
                .for_each(|part| self.expression(part)),
        }
    }
}
