//! Pools of records whose fields are read only in a few sums are rolled as just those sums.
//!
//! For `roll.success - roll.failure`, or `good.hit - bad.block`, each die is first reduced to what it
//! gives towards that net. The states then tell apart the nets, and not every count of each symbol.

use indexmap::IndexSet;
use itertools::Itertools;

use super::{
    frame::{Frame, Mentions, holds},
    records::field_of,
    rounds::function_of,
};
use crate::{
    compile::nodes::{builtin, field, local, sum, terms, times_sign, whole},
    plan::{Action, Builtin, Expression, FieldId, Function, Operation, Operator, Slot},
};

/// Each try goes over the whole function.
const MOST_TRIES: usize = 6;
const MOST_NETS: usize = 16;

/// A field of a named record.
type Symbol = (Slot, FieldId);
/// Symbols in rising order, each with its sign. The first is added.
type Net = Vec<(Symbol, Operator)>;

pub fn merge(
    body: &mut Expression,
    frame: &mut Frame,
    functions: &mut Vec<Function>,
    fields: &mut Vec<String>,
) {
    for rolls in candidates(body).into_iter().take(MOST_TRIES) {
        let mut nets = Nets {
            names: rolls.iter().map(|&(name, _)| name).collect(),
            slot: frame.names.len(),
            first_field: fields.len() as FieldId,
            found: IndexSet::new(),
        };
        let mut changed = body.clone();
        changed.change_parts(&mut |part| nets.take_group(part));
        changed.change_parts(&mut |part| nets.take_single(part));
        if !nets.are_fewer(&Mentions::of(&changed)) {
            continue;
        }
        frame.add(None);
        let spell = |net: &Net| {
            let term = |&((_, id), sign): &(Symbol, Operator)| {
                format!("{}{}", sign.symbol(), fields[id as usize])
            };
            net.iter().map(term).join("")[1..].to_owned()
        };
        let names = nets.found.iter().map(spell).collect_vec();
        fields.extend(names);
        let mut dice = Vec::new();
        for (name, roll) in rolls {
            dice.extend(nets.reduce_dice(name, roll, frame, functions));
        }
        let (_, first) = dice.remove(0);
        let mut roll = Some(Action::Set(nets.slot, sum(first, dice)));
        changed.change_statements(&mut |statements, _| {
            statements.retain_mut(|statement| match statement.action {
                Action::Set(slot, _) if nets.names.contains(&slot) => {
                    roll.take().map(|roll| statement.action = roll).is_some()
                }
                _ => true,
            })
        });
        *body = changed;
    }
}

/// Each name for a sum of pools, after each two such that are rolled one after the other.
fn candidates(body: &Expression) -> Vec<Vec<(Slot, Expression)>> {
    let mut read = IndexSet::new();
    body.walk(&mut |part| read.extend(symbol(part)));
    if read.len() < 2 {
        return Vec::new();
    }
    let names: IndexSet<Slot> = read.iter().map(|&(name, _)| name).collect();
    let (mentions, mut pairs, mut singles) = (Mentions::of(body), Vec::new(), Vec::new());
    let reads_symbols = |roll: &Expression| holds(roll, |part| symbol(part).is_some());
    body.each_statements(&mut |statements| {
        let rolls = statements.iter().map(|statement| match &statement.action {
            Action::Set(name, roll)
                if names.contains(name)
                    && mentions.writes(*name) == 1
                    && is_sum_of_pools(roll)
                    && !reads_symbols(roll) =>
            {
                Some((*name, roll.clone()))
            }
            _ => None,
        });
        let rolls = rolls.collect_vec();
        pairs.extend(
            rolls
                .windows(2)
                .filter_map(|pair| pair.iter().cloned().collect::<Option<Vec<_>>>()),
        );
        singles.extend(rolls.into_iter().flatten().map(|roll| vec![roll]));
    });
    pairs.append(&mut singles);
    pairs
}

pub fn is_sum_of_pools(roll: &Expression) -> bool {
    let (terms, is_number) = (roll.parts(), |term: &&Expression| {
        matches!(term.operation, Operation::Whole(_))
    });
    roll.is_sum() && terms.iter().any(|term| has_dice(term)) && !terms.iter().any(is_number)
        || has_dice(roll)
}

/// Whether a term is evidently a pool, or the `sum` of one.
fn has_dice(term: &Expression) -> bool {
    match &term.operation {
        Operation::Builtin(Builtin::Sum, all) => has_dice(&all[0]) && !is_total(&all[0]),
        Operation::Builtin(Builtin::Each, all) => has_dice(&all[0]),
        Operation::Builtin(builtin, _) => {
            matches!(builtin, Builtin::Pool | Builtin::Draw | Builtin::PairOff)
        }
        operation => matches!(operation, Operation::Pool { .. }),
    }
}

fn is_total(term: &Expression) -> bool {
    matches!(term.operation, Operation::Builtin(Builtin::Sum, _))
}

pub fn symbol(part: &Expression) -> Option<Symbol> {
    field_of(part).filter(|_| matches!(part.operation, Operation::Part(..)))
}

/// The nets that are read of some names. Each becomes a field of one new record.
struct Nets {
    names: Vec<Slot>,
    slot: Slot,
    first_field: FieldId,
    found: IndexSet<Net>,
}

impl Nets {
    fn symbol(&self, part: &Expression) -> Option<Symbol> {
        symbol(part).filter(|(name, _)| self.names.contains(name))
    }

    /// Makes an expression read the sum of some symbols.
    fn read(&mut self, mut net: Net, part: &mut Expression) {
        net.sort_by_key(|&(symbol, _)| symbol);
        let (lead, span) = (net[0].1, part.span);
        net.iter_mut()
            .for_each(|(_, sign)| *sign = times_sign(lead, *sign));
        let id = self.first_field + self.found.insert_full(net).0 as FieldId;
        *part = field(local(self.slot, span), id);
        if lead == Operator::Subtract {
            *part = Expression::new(Operation::Negate(Box::new(part.take())), span);
        }
    }

    /// Takes together the symbols in a sum, or the two that are ranked against each other.
    fn take_group(&mut self, part: &mut Expression) {
        use Operator::*;
        let Operation::Operators(first, rest) = &mut part.operation else {
            return;
        };
        let ranks = matches!(
            rest[..],
            [
                (Versus | Less | LessOrEqual | Greater | GreaterOrEqual, _),
                ..
            ]
        );
        let summed = rest
            .iter()
            .take_while(|(sign, _)| matches!(sign, Add | Subtract))
            .count();
        let others = rest.iter_mut().take(summed.max(ranks.into()));
        let others = others.map(|(sign, term)| (if ranks { Subtract } else { *sign }, term));
        let mut group = ([(Add, &mut **first)].into_iter().chain(others))
            .filter_map(|(sign, term)| Some((self.symbol(term)?, sign, term)))
            .collect_vec();
        if let [(_, lead, _), _, ..] = group[..] {
            let net = group
                .iter()
                .map(|&(symbol, sign, _)| (symbol, times_sign(lead, sign)))
                .collect();
            group
                .iter_mut()
                .for_each(|(.., term)| **term = whole(0, term.span));
            self.read(net, group[0].2);
        }
    }

    fn take_single(&mut self, part: &mut Expression) {
        if let Some(symbol) = self.symbol(part) {
            self.read(vec![(symbol, Operator::Add)], part);
        }
    }

    /// Whether the nets stand for all that is read, and tell apart less than the symbols do.
    fn are_fewer(&self, left: &Mentions) -> bool {
        let symbols = self
            .found
            .iter()
            .flatten()
            .map(|(symbol, _)| symbol)
            .unique()
            .count();
        let joins_all = |net: &Net| {
            self.names
                .iter()
                .all(|name| net.iter().any(|((own, _), _)| own == name))
        };
        self.found.len() < symbols.min(MOST_NETS)
            && self.found.iter().any(joins_all)
            && self.names.iter().all(|&name| left.reads(name) == 0)
    }

    /// The terms of a name's roll, with each die reduced to its part in each net.
    fn reduce_dice(
        &self,
        name: Slot,
        roll: Expression,
        frame: &Frame,
        functions: &mut Vec<Function>,
    ) -> Vec<(Operator, Expression)> {
        let span = roll.span;
        let share = |net: &Net| {
            let own = net.iter().filter(|((own, _), _)| *own == name);
            let mut own = own
                .map(|&((_, id), sign)| (sign, field(local(name, span), id)))
                .collect_vec();
            match own.first() {
                Some((Operator::Add, _)) => sum(own.remove(0).1, own),
                _ => sum(whole(0, span), own),
            }
        };
        let shares = Operation::Record(
            (self.first_field..)
                .zip(self.found.iter().map(share))
                .collect(),
        );
        let reduce = function_of(&[name], Expression::new(shares, span), frame, functions);
        let reduced = |mut term: Expression| {
            if !has_dice(&term) {
                return Expression::new(
                    Operation::Apply(Box::new(reduce.clone()), vec![term]),
                    span,
                );
            }
            if let Operation::Builtin(Builtin::Sum, pool) = &mut term.operation {
                term = pool.remove(0);
            }
            builtin(Builtin::Each, vec![term, reduce.clone()], span)
        };
        terms(roll)
            .into_iter()
            .map(|(sign, term)| (sign, reduced(term)))
            .collect()
    }
}
