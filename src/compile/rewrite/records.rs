//! Gives the fields of a named record slots of their own.
//!
//! After `hero.hp -= d6` has become a change to a plain variable, that field can be a tally, be
//! forgotten or be summed like any other. A record that is written in place and read only field by
//! field goes altogether. Any other keeps its slot, for the fields that never change.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::{copies, forward, frame::Frame};
use crate::{
    compile::nodes::{self, after, local, set, whole},
    plan::{Action, Builtin, Expression, FieldId, Operation, Operator, Slot, Statement, Step},
};

/// A record with more fields than this is not taken apart whole.
const MOST_FIELDS: usize = 16;

/// How a slot is used.
#[derive(Default)]
struct Uses {
    changed_fields: Vec<FieldId>,
    read_fields: Vec<FieldId>,
    /// The fields of the records that are written in place.
    written_fields: Vec<FieldId>,

    /// Reads of the whole, each of which would have to put it together again.
    whole_reads: isize,
    /// Assignments of something that is not a record written in place.
    other_values: usize,
    captured: bool,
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

fn uses(body: &Expression) -> BTreeMap<Slot, Uses> {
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

/// Names a record that is written in place and read at once, so that it too can be taken apart.
fn name_record(part: &mut Expression, frame: &mut Frame) {
    let Operation::Part(record, step) = &mut part.operation else {
        return;
    };
    let Step::Field(field) = **step else { return };
    if record
        .written_fields()
        .is_some_and(|fields| fields.len() > 1)
    {
        let (mut inner, span) = (&mut **record, part.span);
        while let Operation::Block(..) = inner.operation {
            let Some(result) = inner.parts_mut().pop() else {
                return;
            };
            inner = result;
        }
        let slot = frame.add(None);
        let read = nodes::field(local(slot, span), field);
        *inner = after(vec![set(slot, inner.take(), span)], read, span);
        part.operation = record.take().operation;
    }
}

/// Writes `r += (a: x, b: y)` as `r = (a: r.a + x, b: r.b + y)`, where `r` can have no other field.
fn add_by_field(body: &mut Expression) {
    let mut fields: BTreeMap<Slot, Option<BTreeSet<FieldId>>> = BTreeMap::new();
    let written = |slot: Slot, value: &Expression| {
        let record = match value.binary() {
            Some((old, Operator::Add | Operator::Subtract, gain)) if old.local() == Some(slot) => {
                gain
            }
            _ => value,
        };
        let Operation::Record(written) = &record.operation else {
            return None;
        };
        // In a record, adding 0 leaves a label as it is.
        let is_odd = |(_, part): &(_, Expression)| {
            matches!(
                part.operation,
                Operation::Label(_) | Operation::Text(_) | Operation::List(_)
            )
        };
        (!written.iter().any(is_odd)).then(|| {
            written
                .iter()
                .map(|&(field, _)| field)
                .collect::<BTreeSet<_>>()
        })
    };
    body.each_action(&mut |action| {
        if let Action::Set(slot, value) = action {
            let own = written(*slot, value);
            let known = fields.entry(*slot).or_insert_with(|| own.clone());
            *known = own.filter(|own| known.as_ref() == Some(own));
        }
    });
    let uses = uses(body);
    fields.retain(|slot, known| {
        known.is_some()
            && !uses[slot].captured
            && uses[slot].whole_reads == uses[slot].other_values as isize
    });
    body.change_statements(&mut |statements, _| {
        for Statement { action, .. } in statements {
            if let Action::Set(slot, value) = action
                && fields.contains_key(slot)
                && let Some((old, sign, gains)) = value.binary()
                && let Operation::Record(gains) = &gains.operation
            {
                let add = |(id, gain): &(FieldId, Expression)| {
                    (
                        *id,
                        nodes::binary(
                            nodes::field(old.clone(), *id),
                            sign,
                            gain.clone(),
                            gain.span,
                        ),
                    )
                };
                value.operation = Operation::Record(gains.iter().map(add).collect());
            }
        }
    });
}

pub fn split_records(body: &mut Expression, frame: &mut Frame, field_names: &[String]) {
    // The evaluator takes one field of a sum of records as a sum of numbers.
    let named = uses(body);
    let is_read_once = |slot| {
        named
            .get(&slot)
            .is_some_and(|uses| uses.whole_reads == 0 && uses.read_fields.len() == 1)
    };
    forward::values(body, |slot, value| {
        matches!(value.operation, Operation::Operators(..)) && is_read_once(slot)
    });
    body.change_parts(&mut |part| name_record(part, frame));
    add_by_field(body);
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

/// A field holds a pool's total, where a variable would hold the pool.
fn as_field(value: Expression) -> Expression {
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
                statement.action = Action::Set(slot, as_field(new.take()));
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
                    let mut value = |field| values.remove(&field).map_or(whole(0, span), as_field);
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
