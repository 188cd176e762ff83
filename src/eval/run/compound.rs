//! Making labels, lists and records, and reading and replacing their parts.

use dashu_int::IBig;
use itertools::Itertools;

use crate::{
    eval::{
        evaluator::Evaluator,
        stop::{Result, Stop, error, error_with},
        value::{Holds, MOST_ITEMS, Odds, Operands, Value},
    },
    plan::{Entry, Expression, FieldId, Operator, Piece, Step},
    source::Span,
};

/// The expressions in some entries, each value before its weight.
pub fn parts(entries: &[Entry]) -> impl Iterator<Item = &Expression> + Clone {
    entries
        .iter()
        .flat_map(|entry| [&entry.value].into_iter().chain(&entry.weight))
}

/// Pairs entries with the outcomes of their [`parts`]: the items of each, and its weight.
pub fn with_values<'v>(
    entries: &[Entry],
    mut values: &'v [Value],
) -> impl Iterator<Item = (&'v [Value], Option<&'v Value>)> {
    entries.iter().map(move |entry| {
        let (own, rest) = values.split_at(1 + usize::from(entry.weight.is_some()));
        values = rest;
        (
            if entry.spliced {
                own[0].items()
            } else {
                &own[..1]
            },
            own.get(1),
        )
    })
}

impl Evaluator<'_> {
    pub fn plain_all<'e>(
        &self,
        expressions: impl Iterator<Item = &'e Expression>,
        frame: &[Value],
    ) -> Result<Operands> {
        expressions
            .map(|expression| self.plain(expression, frame))
            .collect()
    }

    #[inline(never)]
    pub fn text(&self, pieces: &[Piece], frame: &[Value]) -> Result<Odds> {
        let inserted = pieces.iter().filter_map(|piece| {
            if let Piece::Value(value) = piece {
                Some(value)
            } else {
                None
            }
        });
        self.bind_all(&self.plain_all(inserted, frame)?, &mut |values| {
            let (mut text, mut values) = (String::new(), values.iter());
            for piece in pieces {
                match piece {
                    Piece::Text(words) => text.push_str(words),
                    Piece::Value(_) => match values.next().unwrap_or(&Value::Nothing) {
                        Value::Label(label) => text.push_str(&label.text),
                        value if value.holds().any(Holds::OPEN) => {
                            return Err(self.unsettled_by(value));
                        }
                        value => self.write(&mut text, value, MOST_ITEMS),
                    },
                }
                self.check_length(text.len())?;
            }
            Ok(self.label(text).into())
        })
    }

    #[inline(never)]
    pub fn list(&self, entries: &[Entry], frame: &[Value]) -> Result<Odds> {
        let operands = self.plain_all(parts(entries), frame)?;
        if entries
            .iter()
            .all(|entry| !entry.spliced && entry.weight.is_none())
        {
            return self.independent_list(&operands, frame);
        }
        self.bind_operands(&operands, parts(entries), |values| {
            let mut list = Vec::new();
            for (items, times) in with_values(entries, values) {
                let times = times.map_or(Ok(1), |times| {
                    self.expect_count(times, "the number of copies")
                })?;
                let times = usize::try_from(times).unwrap_or(usize::MAX);
                self.check_length(items.len().saturating_mul(times).saturating_add(list.len()))?;
                list.extend(
                    items
                        .iter()
                        .flat_map(|item| std::iter::repeat_n(item, times))
                        .cloned(),
                );
            }
            self.checked(Value::list(list)).map(Odds::Sure)
        })
    }

    #[inline(never)]
    pub fn record(&self, fields: &[(FieldId, Expression)], frame: &[Value]) -> Result<Odds> {
        let operands = self.plain_all(fields.iter().map(|(_, value)| value), frame)?;
        self.bind_all(&operands, &mut |values| {
            let fields = fields
                .iter()
                .map(|&(field, _)| field)
                .zip(values.iter().cloned());
            self.checked(Value::record(
                fields.sorted_unstable_by_key(|&(field, _)| field),
            ))
            .map(Odds::Sure)
        })
    }

    #[inline(never)]
    pub fn part(
        &self,
        whole: &Expression,
        step: &Step,
        frame: &[Value],
        span: Span,
    ) -> Result<Odds> {
        let result = match step {
            Step::Field(field) => self.one_field(whole, *field, frame),
            Step::Index(index) => {
                let operands = [self.evaluate(whole, frame)?, self.plain(index, frame)?];
                self.bind_operands(&operands, [whole, index].into_iter(), |values| {
                    self.item_of(&values[0], &values[1])
                })
            }
        };
        self.place_notes(span);
        result
    }

    pub fn field(&self, record: &Value, field: FieldId) -> Result<Value> {
        if matches!(record, Value::Record(_)) || record.is_zero() {
            return Ok(record.field(field));
        }
        let name = self.field_name(field);
        Err(error_with(
            format!(
                "only a record has a field `{name}`, and this is {}",
                self.describe(record)
            ),
            format!("Write a record as `({name}: 2)`, and a blank one as 0."),
        ))
    }

    /// `cap` with a record written in place. A field that is written there caps even if it is 0.
    pub fn cap_by_fields(
        &self,
        records: &Odds,
        limits: &Odds,
        fields: &[(FieldId, Expression)],
    ) -> Result<Odds> {
        self.bind(limits, |limit| {
            self.map(records, |record| {
                let capped = self.operate(Operator::Cap, record, limit)?;
                let at_zero = |field| {
                    limit.field(field).is_zero()
                        && fields.iter().any(|&(written, _)| written == field)
                };
                let Value::Record(node) = &capped else {
                    return Ok(capped);
                };
                let parts = node.fields().map(|(field, part)| {
                    Ok((
                        field,
                        if at_zero(field) {
                            self.operate(Operator::Cap, part, &Value::ZERO)?
                        } else {
                            part.clone()
                        },
                    ))
                });
                parts.process_results(|parts| Value::record(parts))
            })
        })
    }

    /// The place, from 0, that an index names in a list of this length.
    pub fn place_in(&self, length: usize, index: &Value) -> Result<usize> {
        let place = match index {
            Value::Whole(index) => index
                .checked_sub(1)
                .and_then(|place| usize::try_from(place).ok()),
            _ => usize::try_from(self.expect_integer(index, "an index")? - IBig::ONE).ok(),
        };
        place
            .filter(|&place| place < length)
            .ok_or_else(|| self.out_of_range(length, index))
    }

    fn out_of_range(&self, length: usize, index: &Value) -> Stop {
        let index = self.spell(index);
        match length {
            0 => error(format!("there is no item {index}: this list is empty")),
            _ => error_with(
                format!("there is no item {index} in a list of {length}"),
                format!(
                    "Items are counted from 1. Keep an index in range with `clamp(i, 1, {length})`."
                ),
            ),
        }
    }

    #[inline(never)]
    pub fn with(
        &self,
        whole: &Expression,
        step: &Step,
        value: &Expression,
        frame: &[Value],
    ) -> Result<Odds> {
        let index = if let Step::Index(index) = step {
            Some(index)
        } else {
            None
        };
        let expressions = [whole, value].into_iter().chain(index);
        self.bind_operands(
            &self.plain_all(expressions.clone(), frame)?,
            expressions,
            |values| {
                let (whole, new) = (&values[0], values[1].clone());
                self.budget.spend(whole.items().len() as u64 * 8)?;
                let changed = if let Step::Field(field) = step {
                    self.field(whole, *field)?;
                    whole.with_field(*field, new)
                } else {
                    let length = self.expect_list(whole)?.len();
                    whole.with_item(self.place_in(length, &values[2])?, new)
                };
                self.checked(changed).map(Odds::Sure)
            },
        )
    }
}
