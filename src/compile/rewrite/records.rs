//! Gives the fields of a named record slots of their own.
//!
//! After `hero.hp -= d6` has become a change to a plain variable, that field can be a tally, be
//! forgotten or be summed like any other. A record that is written in place and read only field by
//! field goes altogether. Any other keeps its slot, for the fields that never change.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::{copies, frame::Frame};
use crate::{
    compile::nodes::{self, local, set, whole},
    plan::{Action, Builtin, Expression, FieldId, Operation, Slot, Statement, Step},
};

/// A record with more fields than this is not taken apart whole.
const MOST_FIELDS: usize = 16;

/// How a slot is used.
#[derive(Default)]
pub struct Uses {
    changed_fields: Vec<FieldId>,
    pub read_fields: Vec<FieldId>,
    /// The fields of the records that are written in place.
    written_fields: Vec<FieldId>,

    /// Reads of the whole, each of which would have to put it together again.
    pub whole_reads: isize,
    /// Assignments of something that is not a record written in place.
    pub other_values: usize,
    pub captured: bool,
}

/// The record and the field, if an expression reads or replaces a field of a local name.
pub fn field_of(expression: &Expression) -> Option<(Slot, FieldId)> {
    match &expression.operation {
        Operation::Part(whole, step) | Operation::With(whole, step, _)
            if let Step::Field(field) = **step =>
        {
            Some((whole.local()?, field))
        }
        _ => None,
    }
}

/// The field, if a statement changes just one field of a slot.
fn changed_field(slot: Slot, value: &Expression) -> Option<FieldId> {
    field_of(value)
        .filter(|(record, _)| *record == slot && matches!(value.operation, Operation::With(..)))
        .map(|(_, field)| field)
}

pub fn uses(body: &Expression) -> BTreeMap<Slot, Uses> {
    let mut uses: BTreeMap<Slot, Uses> = BTreeMap::new();
    body.walk(&mut |expression| match &expression.operation {
        Operation::Local(slot) => uses.entry(*slot).or_default().whole_reads += 1,
        Operation::Closure(_, slots) => slots
            .iter()
            .for_each(|slot| uses.entry(*slot).or_default().captured = true),
        Operation::Part(..) if let Some((slot, field)) = field_of(expression) => {
            let uses = uses.entry(slot).or_default();
            uses.whole_reads -= 1;
            uses.read_fields.push(field);
        }
        _ => {}
    });
    body.each_action(&mut |action| {
        let Action::Set(slot, value) = action else {
            return;
        };
        let uses = uses.entry(*slot).or_default();
        match (&value.operation, changed_field(*slot, value)) {
            (_, Some(field)) => {
                uses.whole_reads -= 1;
                uses.changed_fields.push(field);
            }
            (Operation::Record(fields), _) => {
                uses.written_fields
                    .extend(fields.iter().map(|&(field, _)| field));
            }
            _ => uses.other_values += 1,
        }
    });
    uses
}

pub fn split_records(body: &mut Expression, frame: &mut Frame, field_names: &[String]) {
    let mut split = Split {
        slots: BTreeMap::new(),
        gone: BTreeMap::new(),
        frame,
    };
    for (slot, mut uses) in uses(body) {
        if uses.whole_reads > 1 || uses.other_values > 1 || uses.captured {
            continue;
        }
        let all_fields = uses.read_fields.iter().chain(&uses.written_fields);
        if !uses.written_fields.is_empty()
            && uses.whole_reads == 0
            && uses.other_values == 0
            && all_fields.clone().unique().count() <= MOST_FIELDS
        {
            uses.changed_fields.extend(all_fields);
            split.gone.insert(slot, uses.read_fields);
        }
        for field in uses.changed_fields {
            let name = |record: &String| format!("{record}.{}", field_names[field as usize]);
            let name = split.frame.names[slot].as_ref().map(name);
            split
                .slots
                .entry((slot, field))
                .or_insert_with(|| split.frame.add(name));
        }
    }
    if !split.slots.is_empty() {
        split.expression(body);
        let fields: BTreeSet<Slot> = split.slots.into_values().collect();
        copies::remove(body, |slot| fields.contains(&slot));
    }
}

/// A field or an item holds a pool's total, where a variable would hold the pool.
pub fn as_part(value: Expression) -> Expression {
    let span = value.span;
    match value.operation {
        Operation::Builtin(Builtin::Sorted, _) => value,
        _ if value.gives_no_pool() => value,
        _ => Expression::new(Operation::Plain(Box::new(value)), span),
    }
}

struct Split<'s, 'f> {
    /// The new slot for each field that gets one.
    slots: BTreeMap<(Slot, FieldId), Slot>,
    /// The records whose own slots are no longer used, each with the fields that are read.
    gone: BTreeMap<Slot, Vec<FieldId>>,
    frame: &'s mut Frame<'f>,
}

impl Split<'_, '_> {
    fn fields(&self, record: Slot) -> impl Iterator<Item = (FieldId, Slot)> {
        self.slots
            .range((record, 0)..=(record, FieldId::MAX))
            .map(|(&(_, field), &slot)| (field, slot))
    }

    fn expression(&mut self, expression: &mut Expression) {
        let span = expression.span;
        let node = |operation| Box::new(Expression::new(operation, span));
        match (field_of(expression), &mut expression.operation) {
            (Some(field), operation @ Operation::Part(..)) => {
                self.slots
                    .get(&field)
                    .into_iter()
                    .for_each(|&slot| *operation = Operation::Local(slot));
            }
            (_, &mut Operation::Local(record)) => {
                for (field, slot) in self.fields(record) {
                    let whole = std::mem::replace(&mut expression.operation, Operation::Nothing);
                    expression.operation = Operation::With(
                        node(whole),
                        Box::new(Step::Field(field)),
                        node(Operation::Local(slot)),
                    );
                }
            }
            (_, operation) => {
                if let Operation::Block(statements, _) = operation {
                    self.statements(statements);
                }
                expression
                    .parts_mut()
                    .into_iter()
                    .for_each(|part| self.expression(part));
            }
        }
    }

    fn statements(&mut self, statements: &mut Vec<Statement>) {
        for mut statement in std::mem::take(statements) {
            let span = statement.span;
            if let Action::Set(record, value) = &mut statement.action
                && let Some(changed) = changed_field(*record, value)
                && let (Some(&slot), Operation::With(_, _, new)) =
                    (self.slots.get(&(*record, changed)), &mut value.operation)
            {
                statement.action = Action::Set(slot, as_part(new.take()));
            }
            statement
                .action
                .expressions_mut()
                .into_iter()
                .for_each(|expression| self.expression(expression));
            statement
                .action
                .bodies_mut()
                .into_iter()
                .for_each(|body| self.statements(body));
            match statement.action {
                Action::Set(
                    record,
                    Expression {
                        operation: Operation::Record(written),
                        ..
                    },
                ) if let Some(read) = self.gone.get(&record) => {
                    let mut values: BTreeMap<_, _> = written.into_iter().collect();
                    let mut value = |field| values.remove(&field).map_or(whole(0, span), as_part);
                    // The unread ones go first, where `flow` lets them share a roll that another reads.
                    let (unread, read): (Vec<_>, Vec<_>) = self
                        .fields(record)
                        .partition(|(field, _)| !read.contains(field));
                    let values = (unread.into_iter().chain(read))
                        .map(|(field, slot)| (slot, value(field)))
                        .collect();
                    self.frame.set_together(values, statements);
                }
                Action::Set(record, _) => {
                    statements.push(statement);
                    statements.extend(self.fields(record).map(|(field, slot)| {
                        set(slot, nodes::field(local(record, span), field), span)
                    }));
                }
                _ => statements.push(statement),
            }
        }
    }
}
