//! What an expression reads, and whether it is worth remembering.

use super::{Analysis, Live, keys::is_simple};
use crate::plan::{
    Builtin, Demand, Entry, Expression, Fields, FunctionId, Memo, Operation, Operator, Piece,
    Reads, Step,
};

/// The rough steps in rolling a die, calling a function or running a loop. An expression that
/// takes as many is remembered.
pub(super) const COSTLY: u32 = 100;

/// A simple expression is evaluated without polling the budget, so it must be short.
const MOST_SIMPLE_NODES: usize = 64;

/// A part of an expression.
struct Part<'a> {
    expression: &'a mut Expression,
    as_pool: bool,
    kind: Kind,
}

#[derive(PartialEq)]
enum Kind {
    Always,
    /// At most one such part counts in a play.
    Branch,
    Repeated,
}

fn part(expression: &mut Expression, as_pool: bool, kind: Kind) -> Part<'_> {
    Part {
        expression,
        as_pool,
        kind,
    }
}

fn plain(expression: &mut Expression) -> Part<'_> {
    part(expression, false, Kind::Always)
}

fn entries(entries: &mut [Entry]) -> Vec<Part<'_>> {
    entries
        .iter_mut()
        .flat_map(|entry| [Some(&mut entry.value), entry.weight.as_mut()])
        .flatten()
        .map(plain)
        .collect()
}

fn index(step: &mut Step) -> Option<Part<'_>> {
    if let Step::Index(index) = step {
        Some(plain(index))
    } else {
        None
    }
}

impl Analysis {
    /// `as_pool` says whether a pool stays a pool in this place.
    pub(super) fn expression(&mut self, expression: &mut Expression, as_pool: bool) -> Live {
        let before = self.work;
        self.work = self.work.wrapping_add(own_work(&expression.operation));
        let mut live = Live::default();
        let mut remembered_by_callee = false;
        let has_given = expression.has_given();
        let (nodes, mut simple) = (self.nodes, is_simple(&expression.operation));
        self.nodes += 1;
        match &mut expression.operation {
            Operation::Local(slot) => drop(live.0.insert(
                *slot,
                Demand {
                    reads: Reads::Once,
                    as_pool,
                    fields: Fields::ALL,
                },
            )),
            Operation::Closure(function, slots) => {
                for (from_end, &slot) in slots.iter().rev().enumerate() {
                    let as_pool =
                        self.wants_pool(*function, |demands| demands.iter().rev().nth(from_end));
                    live.0.insert(
                        slot,
                        Demand {
                            reads: Reads::Often,
                            as_pool,
                            fields: Fields::ALL,
                        },
                    );
                }
            }
            Operation::Block(statements, result) => {
                live = self.expression(result, as_pool);
                result.memo = result.memo.take().filter(|memo| memo.slots.is_empty());
                self.statements(statements, &mut live);
                if has_given {
                    live = live.often();
                }
            }
            operation => {
                let is_call = matches!(operation, Operation::Call(..) | Operation::Apply(..));
                live = self.parts(operation, as_pool, &mut simple);
                if let Operation::Part(whole, step) = operation
                    && let (Operation::Local(slot), Step::Field(field)) =
                        (&whole.operation, &**step)
                {
                    live.0.entry(*slot).or_default().fields = Fields::only(*field);
                }
                remembered_by_callee = is_call && self.work.wrapping_sub(before) < 2 * COSTLY;
            }
        }
        let work = self.work.wrapping_sub(before);
        let constant = live.0.is_empty() && work > 2;
        expression.memo = ((work >= COSTLY || constant) && !remembered_by_callee).then(|| {
            Box::new(Memo {
                slots: live.slots().collect(),
                parts: Vec::new(),
            })
        });
        expression.simple = simple && self.nodes - nodes <= MOST_SIMPLE_NODES;
        live
    }

    fn wants_pool(
        &mut self,
        function: FunctionId,
        pick: impl Fn(&[Demand]) -> Option<&Demand>,
    ) -> bool {
        let known = self.demands[function].as_deref().and_then(pick);
        self.guessed |= known.is_none();
        known.is_none_or(|demand| demand.as_pool)
    }

    fn parts(&mut self, operation: &mut Operation, as_pool: bool, simple: &mut bool) -> Live {
        let tests_ranges = matches!(operation, Operation::Operators(..) | Operation::Match(..));
        let mut parts = self.split(operation, as_pool);
        let (mut live, mut branches) = (Live::default(), Live::default());
        for part in &mut parts {
            let reads = self.expression(part.expression, part.as_pool);
            let is_simple_range = |ends: [&Expression; 2]| ends.iter().all(|end| end.simple);
            *simple &= part.expression.simple
                || tests_ranges && part.expression.range().is_some_and(is_simple_range);
            match part.kind {
                Kind::Always => live.then(&reads),
                Kind::Branch => branches.or(&reads),
                Kind::Repeated => live.then(&reads.often()),
            }
        }
        live.then(&branches);
        // A part that reads all that the whole does is remembered with the whole.
        for part in parts {
            part.expression.memo = part
                .expression
                .memo
                .take()
                .filter(|memo| memo.slots.len() < live.0.len());
        }
        live
    }

    fn split<'a>(&mut self, operation: &'a mut Operation, as_pool: bool) -> Vec<Part<'a>> {
        use Operation::*;
        let pool = |expression| part(expression, true, Kind::Always);
        let branch = |expression| part(expression, as_pool, Kind::Branch);
        match operation {
            Nothing | Whole(_) | Number(_) | Truth(_) | Label(_) | Local(_) | Closure(..)
            | Block(..) => Vec::new(),
            Text(pieces) => pieces
                .iter_mut()
                .filter_map(|piece| {
                    if let Piece::Value(value) = piece {
                        Some(plain(value))
                    } else {
                        None
                    }
                })
                .collect(),
            Call(function, arguments) => (arguments.iter_mut().enumerate())
                .map(|(place, argument)| {
                    part(
                        argument,
                        self.wants_pool(*function, |demands| demands.get(place)),
                        Kind::Always,
                    )
                })
                .collect(),
            Apply(callee, arguments) => arguments
                .iter_mut()
                .map(pool)
                .chain([plain(callee)])
                .collect(),
            Builtin(builtin, arguments) => {
                let count = arguments.len();
                let stays_pool = |place| {
                    !matches!(builtin, self::Builtin::Sum | self::Builtin::Amounts)
                        && builtin.takes_pool(place, count)
                };
                // If one of two opposed pools must be named, a sweep needs both to be.
                let opposed = matches!(builtin, self::Builtin::PairOff | self::Builtin::Without)
                    && arguments[..2]
                        .iter()
                        .all(|pool| pool.origin().local().is_some());
                let kind = |place| {
                    if opposed && place < 2 {
                        Kind::Repeated
                    } else {
                        Kind::Always
                    }
                };
                arguments
                    .iter_mut()
                    .enumerate()
                    .map(|(place, argument)| part(argument, stays_pool(place), kind(place)))
                    .collect()
            }
            Operators(first, rest) => {
                let rest = rest.iter_mut().map(|(operator, operand)| {
                    part(operand, *operator == Operator::In, Kind::Always)
                });
                rest.chain([plain(first)]).collect()
            }
            Plain(operand) | Negate(operand) | Not(operand) | Die(operand) => vec![plain(operand)],
            And(operands) | Or(operands) => operands.iter_mut().map(plain).collect(),
            List(items) | Faces(items) => entries(items),
            Record(fields) => fields.iter_mut().map(|(_, value)| plain(value)).collect(),
            Part(whole, step) => {
                let index = index(step);
                [part(whole, index.is_some(), Kind::Always)]
                    .into_iter()
                    .chain(index)
                    .collect()
            }
            With(whole, step, value) => [plain(whole), plain(value)]
                .into_iter()
                .chain(index(step))
                .collect(),
            Pool { count, die, .. } => vec![plain(count), plain(die)],
            If(arms, otherwise) => arms
                .iter_mut()
                .flat_map(|(condition, value)| [plain(condition), branch(value)])
                .chain([branch(otherwise)])
                .collect(),
            Match(subject, arms) => {
                let mut parts = vec![plain(subject)];
                for arm in arms {
                    parts.extend(
                        arm.patterns
                            .iter_mut()
                            .map(|(_, operand)| part(operand, true, Kind::Repeated)),
                    );
                    parts.push(branch(&mut arm.value));
                }
                parts
            }
        }
    }
}

fn own_work(operation: &Operation) -> u32 {
    use Builtin::*;
    match operation {
        Operation::Die(_)
        | Operation::Faces(_)
        | Operation::Pool { .. }
        | Operation::Call(..)
        | Operation::Apply(..) => COSTLY,
        Operation::Operators(_, rest)
            if rest
                .iter()
                .any(|(operator, _)| *operator == Operator::Range) =>
        {
            COSTLY
        }
        Operation::Builtin(Flip, _) => COSTLY,
        Operation::Builtin(
            Abs | Floor | Ceil | Round | Clamp | Max | Min | Sum | Size | Filled,
            _,
        ) => 3,
        Operation::Builtin(..) | Operation::Block(..) => 30,
        _ => 1,
    }
}
