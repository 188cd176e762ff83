//! Running a sweep, and turning its readings into a table of answers.

use std::rc::Rc;

use itertools::Itertools;
use num_traits::One;
use rustc_hash::FxHashMap;

use super::{
    folds::Folding,
    readings::{Decoder, Translation},
};
use crate::{
    dist::pool::{self as sweep, Failure},
    eval::{
        answers::Table,
        evaluator::Evaluator,
        stop::{Result, Stop},
        value::{
            Emitter, Holds, Open, Outcome, Question, Source, Stream, Term, Value, Values, faces_of,
            sort_outcomes, union_of,
        },
    },
    number::Rational,
    plan::Operator,
};

/// The same answer must be the same value in every table, so its tails get standard identities.
fn standard(answer: Value) -> Value {
    let independent = matches!(answer, Value::Open(_))
        || matches!(answer, Value::Pool(_))
            && answer.items().iter().all(|item| item.node().is_none());
    let mut identity = 0;
    answer.map_tails(&mut |open| {
        identity += 1;
        let term = |variance| {
            vec![Term {
                identity,
                factor: Rational::one(),
                variance: Rc::new(variance),
            }]
        };
        Open {
            terms: open.covariance(open).filter(|_| independent).map(term),
            ..Open::clone(open)
        }
        .into()
    })
}

impl Evaluator<'_> {
    /// `None` if a sweep cannot follow a fold, as when its function rolls.
    pub(super) fn work_out_table(
        &self,
        sources: &[Source],
        questions: &[Rc<Question>],
    ) -> Result<Option<Table>> {
        self.all_rolls(sources)?;
        let mut lists = sources.iter().map(Source::faces).collect_vec();
        for stream in questions
            .iter()
            .flat_map(|question| question.shape.streams())
        {
            stream.walk(&mut |part| {
                lists.extend(if let Stream::Fixed(pool) = part {
                    Some(faces_of(pool))
                } else {
                    None
                })
            });
        }
        let faces = union_of(lists.into_iter());
        let faces = faces.items();
        let paired = questions
            .iter()
            .any(|question| matches!(question.shape.emitter, Emitter::Pairs(..)));
        let cells = faces.len() as f64
            * if paired {
                faces.len()
            } else {
                sources.len() + 1
            } as f64;
        self.budget.afford(cells * 20.0, cells * 40.0)?;
        let mut translation = Translation {
            sources,
            faces,
            groups: Vec::new(),
            readings: Vec::new(),
            folds: Vec::new(),
            drops_tails: false,
        };
        let decoders = questions
            .iter()
            .map(|question| translation.question(question))
            .collect_vec();
        let groups = sources
            .iter()
            .map(|source| translation.group(source))
            .chain(translation.groups.iter().cloned())
            .collect_vec();

        let (mut folds, mut failure) = (translation.folds, None);
        // The table covers every roll, so a fold may fail on one that the earlier answers rule out.
        let give_up = |failure| match failure {
            Some(Stop::Error(_)) if questions.len() > 1 => Ok(None),
            // A tail that a step needs to see more of.
            Some(Stop::Unsettled)
                if faces
                    .last()
                    .is_some_and(|face| matches!(face, Value::Open(_))) =>
            {
                Ok(None)
            }
            failure => failure.map_or(Ok(None), Err),
        };
        let joint = loop {
            let mut step = |fold: usize, state: i64, face: usize, copies: [u64; 2]| {
                let next = folds[fold].step(self, state, &faces[..=face], copies);
                next.map_err(|stop| failure = Some(stop)).ok()?
            };
            match sweep::joint(
                faces.len(),
                &groups,
                &translation.readings,
                &mut step,
                &self.budget,
            ) {
                Ok(joint) => break joint,
                Err(Failure::Exhausted(exhausted)) => return Err(exhausted.into()),
                Err(Failure::Abandoned) => match folds.iter_mut().find(|fold| fold.is_stale) {
                    Some(fold) => fold.is_stale = false,
                    None => return give_up(failure),
                },
            }
        };
        self.note(joint.method);

        let mut rows: FxHashMap<Values, Vec<Outcome>> = FxHashMap::default();
        for (numbers, weight) in joint.outcomes {
            self.budget.spend(100 + 20 * numbers.len() as u64)?;
            let mut numbers = numbers.into_iter();
            let mut answers = Values::new();
            for decoder in &decoders {
                let answer = match self.decode(decoder, &mut numbers, faces, &mut folds) {
                    Ok(Some(answer)) => answer,
                    unfinished => return give_up(unfinished.err()),
                };
                answers.push(if answer.holds().any(Holds::OPEN) {
                    standard(answer)
                } else {
                    answer
                });
            }
            let last = answers.pop().unwrap_or_default();
            rows.entry(answers).or_default().push((last, weight));
        }
        let merged = |mut row: Vec<Outcome>| {
            sort_outcomes(&mut row);
            row.into_iter()
                .coalesce(|a, b| {
                    if a.0 == b.0 {
                        Ok((a.0, a.1 + b.1))
                    } else {
                        Err((a, b))
                    }
                })
                .collect()
        };
        let unexplored = Value::list(
            faces
                .iter()
                .filter(|face| translation.drops_tails && face.holds().any(Holds::OPEN))
                .cloned(),
        );
        Ok(Some(Table {
            rows: rows
                .into_iter()
                .map(|(earlier, row)| (earlier, merged(row)))
                .collect(),
            unexplored,
        }))
    }

    /// `None` if the end of a fold rolls.
    fn decode(
        &self,
        decoder: &Decoder,
        numbers: &mut impl Iterator<Item = i64>,
        faces: &[Value],
        folds: &mut [Folding],
    ) -> Result<Option<Value>> {
        let mut next = || numbers.next().unwrap_or(0);
        let copies = |value: &Value, count: i64, members: &mut Values| {
            self.check_length(members.len().saturating_add(count as usize))?;
            members.extend((0..count).map(|_| {
                if value.holds().any(Holds::OPEN) {
                    self.renew(value)
                } else {
                    value.clone()
                }
            }));
            Ok::<_, Stop>(())
        };
        let mut members = Values::new();
        match decoder {
            Decoder::Whole => return Ok(Some(Value::Whole(next()))),
            Decoder::Fold(fold) => return folds[*fold].end(self, [next(), next()]),
            Decoder::Capped(ceiling) => {
                let total = Value::Whole(next());
                return Ok(Some(if total.small() == Some(*ceiling) {
                    Open::between(Some(total), None).into()
                } else {
                    total
                }));
            }
            Decoder::Sum { fields, others } => {
                let plain = Value::Whole(next());
                let mut sum = self.operate(
                    Operator::Add,
                    &plain,
                    &Value::record(fields.iter().map(|&field| (field, Value::Whole(next())))),
                )?;
                for other in others {
                    sum = self.operate(
                        Operator::Add,
                        &sum,
                        &self.repeat(&other.clone().into(), next() as u64)?.packed(),
                    )?;
                }
                return Ok(Some(sum));
            }
            Decoder::Members { blurred } => {
                for _ in 0..next() / 2 {
                    let face = &faces[next() as usize];
                    let tail = blurred
                        .as_ref()
                        .filter(|&from| face >= from)
                        .map(|from| Value::from(Open::between(Some(from.clone()), None)));
                    copies(tail.as_ref().unwrap_or(face), next(), &mut members)?;
                }
            }
            Decoder::Counts(values) => values
                .iter()
                .try_for_each(|value| copies(value, next(), &mut members))?,
            Decoder::Sizes => members.extend((0..next()).map(|_| Value::Whole(next()))),
        }
        Ok(Some(self.hands.pool(&mut members)))
    }
}
