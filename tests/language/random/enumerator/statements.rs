//! Blocks, assignments and loops.

use std::collections::{BTreeMap, VecDeque, btree_map::Entry};

use super::{
    Enumerator, Fraction, Odds, Plays, Result, Stop, Value, add, certain, die, fraction, map,
    value::{Names, number, operate, record},
};
use crate::random::tree::{Form, Node, Place};

/// A loop with more states than this is taken to have no end of them.
const MOST_STATES: usize = 60;

/// The variables after one round, and whether the loop has ended.
type Round = Odds<(Names, bool)>;

impl Enumerator {
    pub(super) fn block(&mut self, statements: &[Node], outer: &Names) -> Result<Plays> {
        map(self.open_block(statements, outer, true)?, |(names, it)| {
            Ok((names.back_to(outer), it))
        })
    }

    /// Leaves the block's own names in sight.
    fn open_block(&mut self, statements: &[Node], names: &Names, valued: bool) -> Result<Plays> {
        let mut plays = certain((names.clone(), Value::Nothing))?;
        let mut kept = fraction(1);
        for (place, statement) in statements.iter().enumerate() {
            let gives_value = valued && place + 1 == statements.len();
            plays = self.then(plays, |this, (names, _)| match statement.form {
                Form::Given => this.play(&statement.parts[0], &names),
                Form::Let(_)
                | Form::Var(_)
                | Form::DieName(_)
                | Form::Assign(..)
                | Form::For(_)
                | Form::ForDie(_) => this.valueless(statement, &names),
                _ if gives_value => this.play(statement, &names),
                _ => this.valueless(statement, &names),
            })?;
            if statement.form == Form::Given {
                for ((names, holds), chance) in std::mem::take(&mut plays) {
                    match holds.truth()? {
                        true => add(&mut plays, (names, Value::Nothing), chance),
                        false => kept -= chance,
                    }
                }
                if kept == fraction(0) {
                    return Err(Stop::Fails("a `given` that never holds"));
                }
            }
        }
        Ok(plays
            .into_iter()
            .map(|(it, chance)| (it, chance / &kept))
            .collect())
    }

    fn valueless(&mut self, statement: &Node, names: &Names) -> Result<Plays> {
        map(self.statement(statement, names)?, |it| {
            Ok((it, Value::Nothing))
        })
    }

    fn statement(&mut self, node: &Node, names: &Names) -> Result<Odds<Names>> {
        let parts = &node.parts;
        match &node.form {
            Form::Let(name) | Form::Var(name) => {
                map(self.play(&parts[0], names)?, |(names, it)| {
                    Ok(names.with(*name, it))
                })
            }
            Form::DieName(name) => certain(names.with(*name, die(&parts[0], names))),
            Form::Assign(name, place, sign) => {
                let old = self.named(*name, names)?;
                map(self.operands(node, names)?, |(after, operands)| {
                    // The language leaves open which of two changes to one variable comes first.
                    if after.find(*name) != Some(&old) {
                        return Err(Stop::Meaningless);
                    }
                    Ok(after.with(*name, changed(&old, place, sign, &operands)?))
                })
            }
            Form::For(name) => {
                let lists = self.play(&parts[0], names)?;
                self.then(lists, |this, (names, list)| {
                    (list.items()?.iter()).try_fold(certain(names)?, |states, item| {
                        this.then(states, |this, it| {
                            this.body(&parts[1], &it.with(*name, item.clone()), &it)
                        })
                    })
                })
            }
            Form::ForDie(name) => {
                parts[0]
                    .parts
                    .iter()
                    .try_fold(certain(names.clone())?, |states, item| {
                        self.then(states, |this, it| {
                            this.body(&parts[1], &it.with(*name, die(item, names)), &it)
                        })
                    })
            }
            Form::Block => self.body(node, names, names),
            Form::If => {
                let condition = self.play(&parts[0], names)?;
                self.then(condition, |this, (names, holds)| {
                    match parts.get(if holds.truth()? { 1 } else { 2 }) {
                        Some(block) => this.body(block, &names, &names),
                        None => certain(names),
                    }
                })
            }
            Form::While | Form::Repeat => match self.rounds(node, names)? {
                Some(rounds) => self.solve(rounds, names),
                None => map(self.counted_loop(node, names)?, |it| Ok(it.0)),
            },
            _ => map(self.play(node, names)?, |it| Ok(it.0)),
        }
    }

    fn body(&mut self, block: &Node, names: &Names, outer: &Names) -> Result<Odds<Names>> {
        map(self.open_block(&block.parts, names, false)?, |it| {
            Ok(it.0.back_to(outer))
        })
    }

    fn round(&mut self, node: &Node, outer: &Names) -> Result<Round> {
        if node.form == Form::Repeat {
            let after = self.open_block(&node.parts[0].parts, outer, false)?;
            let ends = self.then(after, |this, (names, _)| this.play(&node.parts[1], &names))?;
            return map(ends, |(names, ends)| {
                Ok((names.back_to(outer), ends.truth()?))
            });
        }
        let condition = self.play(&node.parts[0], outer)?;
        self.then(condition, |this, (names, holds)| match holds.truth()? {
            true => map(this.body(&node.parts[1], &names, &names)?, |it| {
                Ok((it, false))
            }),
            false => certain((names, true)),
        })
    }

    /// The round from each state that the loop can reach, if they are few.
    fn rounds(&mut self, node: &Node, start: &Names) -> Result<Option<BTreeMap<Names, Round>>> {
        let (mut rounds, mut waiting) = (BTreeMap::new(), VecDeque::from([start.clone()]));
        while let Some(state) = waiting.pop_front() {
            if rounds.len() > MOST_STATES {
                return Ok(None);
            }
            if let Entry::Vacant(entry) = rounds.entry(state) {
                let round = self.round(node, entry.key())?;
                waiting.extend(round.keys().filter(|it| !it.1).map(|it| it.0.clone()));
                entry.insert(round);
            }
        }
        Ok(Some(rounds))
    }

    /// Takes out one state after another, sending whatever led to it on to where it leads.
    fn solve(&mut self, mut rounds: BTreeMap<Names, Round>, start: &Names) -> Result<Odds<Names>> {
        let mut entry = certain((start.clone(), false))?;
        while let Some((state, mut onward)) = rounds.pop_first() {
            let state = (state, false);
            let leaves: Fraction = fraction(1) - onward.remove(&state).unwrap_or_default();
            if leaves == fraction(0) {
                return Err(Stop::Fails("a loop that may never end"));
            }
            for round in rounds.values_mut().chain([&mut entry]) {
                if let Some(chance) = round.remove(&state) {
                    let share = chance / &leaves;
                    self.spend(onward.len() * 2)?;
                    onward
                        .iter()
                        .for_each(|(next, it)| add(round, next.clone(), it * &share));
                }
            }
        }
        map(entry, |it| Ok(it.0))
    }

    /// Plays round after round.
    pub(super) fn counted_loop(&mut self, node: &Node, start: &Names) -> Result<Plays> {
        let (mut playing, mut ended) = (certain(start.clone())?, Plays::new());
        let mut known = BTreeMap::new();
        for count in usize::from(node.form == Form::Repeat).. {
            self.endless |= count > 10;
            let after = self.then(std::mem::take(&mut playing), |this, state| {
                if !known.contains_key(&state) {
                    known.insert(state.clone(), this.round(node, &state)?);
                }
                Ok(known[&state].clone())
            })?;
            for ((names, ends), chance) in after {
                match ends {
                    true => add(&mut ended, (names, number(count)), chance),
                    false => add(&mut playing, names, chance),
                }
            }
            if playing.is_empty() {
                break;
            }
        }
        Ok(ended)
    }
}

fn changed(old: &Value, place: &Place, sign: &str, operands: &[Value]) -> Result<Value> {
    let new = |old: &Value, value: &Value| match sign {
        "" => Ok(value.clone()),
        _ => operate(old, sign, value),
    };
    match (place, operands) {
        (Place::Whole, [value]) => new(old, value),
        (Place::Field(field), [value]) => {
            let mut fields = old.fields()?;
            fields.insert(*field, new(&old.field(*field)?, value)?.number()?);
            Ok(record(fields))
        }
        (Place::Item, [index, value]) => {
            let (mut items, place) = (old.items()?.to_vec(), old.place(index)?);
            items[place] = new(&items[place], value)?.total()?;
            Ok(Value::List(items))
        }
        _ => Err(Stop::Meaningless),
    }
}
