//! A loop that only adds something up over the dice of a pool needs no list of the rolls.
//!
//! Over `sorted(pool)` it becomes `sum(each(pool, …))`. So does one that reads `sorted(pool)[i]`
//! for a range of places, and one that reads two pools in that way becomes `sum(pair_off(…))`.

use indexmap::IndexSet;
use itertools::Itertools;

use super::{
    asking::{counted_members, reads_place},
    frame::{Frame, Mentions, holds},
    rounds::{Round, Surroundings, add_gain, function_of, named, unless_empty},
};
use crate::{
    compile::nodes::{after, binary, builtin, either, field, is_above_zero, local, only_if, set},
    plan::{Action, Builtin, Expression, FieldId, Function, Operation, Slot, Statement},
};

pub fn sum_up(
    body: &mut Expression,
    frame: &mut Frame,
    functions: &mut Vec<Function>,
    fields: &mut Vec<String>,
) {
    let Some(around) = Surroundings::of(body) else {
        return;
    };
    let mut summer = Summer {
        around,
        frame,
        functions,
        fields,
    };
    body.change_statements(&mut |statements, _| {
        for mut statement in std::mem::take(statements) {
            match summer.statement(&mut statement, statements) {
                Some(quick) => {
                    summer.around.replace(&statement, &quick);
                    statements.extend(quick);
                }
                None => statements.push(statement),
            }
        }
    });
}

struct Summer<'s, 'f> {
    around: Surroundings,
    frame: &'s mut Frame<'f>,
    functions: &'s mut Vec<Function>,
    fields: &'s mut Vec<String>,
}

impl Summer<'_, '_> {
    /// What takes the place of such a loop, after what this adds to `out`.
    fn statement(
        &mut self,
        statement: &mut Statement,
        out: &mut Vec<Statement>,
    ) -> Option<Vec<Statement>> {
        let span = statement.span;
        let Action::For { slot, list, body } = &mut statement.action else {
            return None;
        };
        let mut round = is_flat(body)
            .then(|| Round::of(body, &self.around))?
            .filter(Round::only_adds)?;
        if let Some(members) = self.around.members(list) {
            // `each` would keep the order of a sorted list, which takes listing it.
            let pool = match list.operation {
                Operation::Builtin(Builtin::Sorted, _) => members.clone(),
                _ => builtin(Builtin::Pool, vec![members.clone()], list.span),
            };
            let counted = counted_members(list, &round.body, *slot, self.functions);
            let quick = self.sum(&round, &[*slot], &[pool])?;
            // A round that counts the dice like its own is left to `sweeps`, where a sweep can run.
            return Some(match counted {
                Some((pool, _)) => {
                    let sweeps = builtin(Builtin::Sweeps, vec![local(pool, span)], span);
                    vec![either(sweeps, vec![statement.clone()], quick)]
                }
                None => quick,
            });
        }
        let pools = self.pools_by_place(&mut round, *slot)?;
        let windows = pools.iter().map(|&(_, window)| window).collect_vec();
        let members = windows
            .iter()
            .map(|&window| local(window, span))
            .collect_vec();
        let quick = self.sum(&round, &windows, &members)?;
        let places = named(list, self.frame, out);
        for (pool, window) in pools {
            let arguments = vec![local(pool, span), local(places, span)];
            out.push(set(window, builtin(Builtin::Window, arguments, span), span));
        }
        Some(vec![unless_empty(&windows, statement.clone(), quick)])
    }

    /// Adds what the round gains over the members of a pool, or the pairs of two. Where a tally may
    /// be no amount, a second form adds to it only if the loop would have.
    fn sum(
        &mut self,
        round: &Round,
        members: &[Slot],
        pools: &[Expression],
    ) -> Option<Vec<Statement>> {
        let span = round.body.span;
        let doubtful = round
            .changes
            .keys()
            .filter(|&&tally| !self.around.is_amount(tally));
        let doubtful = doubtful.map(|&tally| local(tally, span)).collect_vec();
        // Copying loops within the pool at each level of nesting would double the plan each time.
        if !doubtful.is_empty()
            && pools
                .iter()
                .any(|pool| holds(pool, |part| part.tallies_asked().is_some()))
        {
            return None;
        }
        let plain = match (members, pools) {
            ([member], [pool]) => total(round, *member, pool),
            _ => None,
        };
        let is_plain = plain.is_some();
        let quick = plain.map_or_else(
            || self.add_up(round, members, pools, false),
            |total| vec![total],
        );
        if doubtful.is_empty() {
            return Some(quick);
        }
        let mut careful = Vec::new();
        if is_plain {
            let pool = local(named(&mut pools[0].clone(), self.frame, &mut careful), span);
            let total = total(round, members[0], &pool)?;
            careful.push(only_if(
                is_above_zero(builtin(Builtin::Size, vec![pool], span)),
                vec![total],
            ));
        } else {
            careful = self.add_up(round, members, pools, true);
        }
        let suits = self.frame.add(None);
        let asking = set(suits, builtin(Builtin::Amounts, doubtful, span), span);
        Some(vec![asking, either(local(suits, span), quick, careful)])
    }

    /// The one or two pools, if a round reads its item only as a place in them. Each comes with a
    /// new slot, which the round then reads for the member at that place.
    fn pools_by_place(&mut self, round: &mut Round, item: Slot) -> Option<Vec<(Slot, Slot)>> {
        let pool_at_place =
            |part: &Expression| self.around.members(reads_place(part, item)?)?.local();
        let mut reads = Vec::new();
        round
            .body
            .walk(&mut |part| reads.extend(pool_at_place(part)));
        let (inside, pools) = (
            Mentions::of(&round.body),
            IndexSet::<Slot>::from_iter(reads.clone()),
        );
        if !(1..=2).contains(&pools.len())
            || !self.frame.has_room()
            || inside.reads(item) != reads.len()
            || pools.iter().any(|&pool| inside.writes(pool) > 0)
        {
            return None;
        }
        let slots: Vec<Slot> = pools.iter().map(|_| self.frame.add(None)).collect();
        round.body.change_parts(&mut |part| {
            if let Some(place) = pool_at_place(part).and_then(|pool| pools.get_index_of(&pool)) {
                part.operation = Operation::Local(slots[place]);
            }
        });
        Some(pools.into_iter().zip(slots).collect())
    }

    /// The same by a function of each member or pair. With `counts`, that also counts the members
    /// that add to each tally, and a tally that none adds to is left alone.
    fn add_up(
        &mut self,
        round: &Round,
        members: &[Slot],
        pools: &[Expression],
        counts: bool,
    ) -> Vec<Statement> {
        let (span, tallies) = (round.body.span, round.wanted(&self.around));
        let mut parts = tallies
            .iter()
            .map(|&tally| local(tally, span))
            .collect_vec();
        if counts {
            parts.extend(
                tallies
                    .iter()
                    .map(|&tally| builtin(Builtin::Amounts, vec![local(tally, span)], span)),
            );
        }
        // Several parts are added as the fields of one record.
        let (first_field, is_single) = (self.fields.len() as FieldId, parts.len() == 1);
        let gain = match is_single {
            true => parts.remove(0),
            false => {
                let name = |&tally: &Slot| self.frame.names[tally].clone().unwrap_or_default();
                self.fields
                    .extend(tallies.iter().cycle().take(parts.len()).map(name));
                Expression::new(
                    Operation::Record((first_field..).zip(parts).collect()),
                    span,
                )
            }
        };
        let zero = if counts {
            Operation::Truth(false)
        } else {
            Operation::Whole(0)
        };
        let zeros = round
            .changes
            .keys()
            .map(|&tally| set(tally, Expression::new(zero.clone(), span), span));
        let statements = zeros.chain(round.statements().iter().cloned()).collect();
        let gain = function_of(
            members,
            after(statements, gain, span),
            self.frame,
            self.functions,
        );
        let over = if pools.len() == 1 {
            Builtin::Each
        } else {
            Builtin::PairOff
        };
        let arguments = pools.iter().cloned().chain([gain]).collect();
        let gains = builtin(
            Builtin::Sum,
            vec![builtin(over, arguments, pools[0].span)],
            span,
        );
        if is_single {
            return vec![add_gain(tallies[0], gains)];
        }
        let named = self.frame.add(None);
        let add = |(&tally, id): (&Slot, FieldId)| {
            let addition = add_gain(tally, field(local(named, span), id));
            let count = field(local(named, span), id + tallies.len() as FieldId);
            if counts {
                only_if(is_above_zero(count), vec![addition])
            } else {
                addition
            }
        };
        let additions = tallies.iter().zip(first_field..).map(add);
        [set(named, gains, span)]
            .into_iter()
            .chain(additions)
            .collect()
    }
}

/// For a round that adds just the member. A plain total needs no function, so it stays exact where
/// members have no upper end.
fn total(round: &Round, member: Slot, members: &Expression) -> Option<Statement> {
    let (value, (&tally, _)) = (round.only_value()?, round.changes.first()?);
    let (old, sign, gain) = value.binary()?;
    // Unlike `sum`, `sorted` refuses a plain number.
    let sorted = builtin(Builtin::Sorted, vec![members.clone()], members.span);
    let total = builtin(Builtin::Sum, vec![sorted], members.span);
    ([old.local(), gain.local()] == [Some(tally), Some(member)]).then(|| {
        set(
            tally,
            binary(old.clone(), sign, total, value.span),
            value.span,
        )
    })
}

/// Whether statements hold no loop, at any depth, and no `given` among themselves.
fn is_flat(statements: &[Statement]) -> bool {
    let mut is_flat = true;
    for statement in statements {
        statement.action.walk(&mut |action| {
            is_flat &= matches!(action, Action::Set(..) | Action::Branch(..));
            for expression in action.expressions() {
                expression
                    .each_action(&mut |inner| is_flat &= !matches!(inner, Action::For { .. }));
            }
        });
    }
    is_flat
}
