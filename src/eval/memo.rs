//! Remembered results, looked up by where they were computed and from what values.

use std::cell::{Cell, RefCell};

use hashbrown::HashTable;

use super::{
    context::{Context, Depth, Trace},
    stop::{Result, explored},
    value::{Holds, Odds, Value, Values, hash_of},
};

/// The share of the memory limit that remembered results may take.
const SHARE_OF_MEMORY: u64 = 8;

/// Where a result was computed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Site {
    /// The address of a node of the plan.
    Plan(usize),
    Function(usize),
    Builtin(crate::plan::Builtin),
    Repeat,
    Total,
    Scores,
    Members,
    FewMembers,
    MappedDie(u8),
    MappedFaces(u8),
    Narrowed(u8),
    Imitation(u8),
    Places,
    Linear,
    Overwrites,
    Step,
}

impl Site {
    pub fn of<T>(node: &T) -> Site {
        Site::Plan(std::ptr::from_ref(node).addr())
    }
}

struct Entry {
    hash: u64,
    site: Site,
    /// A sampled play must not be handed a distribution.
    sampled: bool,
    key: Values,
    /// `None` if the result holds at every depth.
    depth: Option<Depth>,
    odds: Odds,
    trace: Option<Box<Trace>>,
}

#[derive(Default)]
pub struct Memo {
    entries: RefCell<Vec<Entry>>,
    /// The entries' places, by hash.
    index: RefCell<HashTable<u32>>,
    any_provisional: Cell<bool>,
    bytes: Cell<u64>,
}

impl Memo {
    /// `draws` is the count of random draws, while a play is being sampled.
    pub fn remember(
        &self,
        context: &Context,
        draws: Option<&Cell<u64>>,
        site: Site,
        key: &[Value],
        compute: &mut dyn FnMut() -> Result<Odds>,
    ) -> Result<Odds> {
        if Holds::of(key).any(Holds::IDENTITY) {
            return compute();
        }
        let (sampled, hash) = (draws.is_some(), hash_of(&(site, key)));
        let hash_at = |depth: Option<Depth>| depth.map_or(hash, |depth| hash_of(&(hash, depth)));
        let recall = |depth| {
            let entries = self.entries.borrow();
            let same = |&place: &u32| {
                let entry = &entries[place as usize];
                entry.site == site
                    && entry.sampled == sampled
                    && entry.depth == depth
                    && *entry.key == *key
            };
            let entry = &entries[*self.index.borrow().find(hash_at(depth), same)? as usize];
            if let Some(trace) = &entry.trace {
                context.trace.borrow_mut().include(trace);
            }
            Some(context.renewed(&entry.odds))
        };
        let depth = context.depth.get();
        if let Some(odds) =
            recall(None).or_else(|| self.any_provisional.get().then(|| recall(Some(depth)))?)
        {
            return Ok(odds);
        }

        let drawn = draws.map(Cell::get);
        let (result, trace) = context.traced(|| explored(compute()));
        let odds = result?.unwrap_or_else(Odds::unexplored);
        if drawn == draws.map(Cell::get) {
            let depth = trace.provisional.then_some(depth);
            let trace = (!trace.is_blank()).then(|| Box::new(trace));
            self.store(
                context,
                Entry {
                    hash: hash_at(depth),
                    site,
                    sampled,
                    key: key.into(),
                    depth,
                    odds: odds.clone(),
                    trace,
                },
            );
        }
        Ok(odds)
    }

    fn store(&self, context: &Context, entry: Entry) {
        let size = |value: &Value| value.node().map_or(0, |node| 160 + 16 * node.items.len());
        let outcome = 48
            + 8 * entry.odds.total().as_words().len()
            + entry
                .odds
                .iter()
                .next_back()
                .map_or(0, |(value, _)| size(value));
        let bytes = 2 * size_of::<Entry>()
            + entry.key.iter().map(size).sum::<usize>()
            + entry.odds.count() * outcome;
        let (mut entries, mut index) = (self.entries.borrow_mut(), self.index.borrow_mut());
        if overflows(&self.bytes, context, bytes) {
            (*entries, *index) = Default::default();
        }
        self.any_provisional
            .set(self.any_provisional.get() || entry.depth.is_some());
        index.insert_unique(entry.hash, entries.len() as u32, |&place| {
            entries[place as usize].hash
        });
        entries.push(entry);
    }
}

/// Counts bytes against a cache's share of memory. If this gives true, the cache must be emptied.
pub fn overflows(used: &Cell<u64>, context: &Context, bytes: usize) -> bool {
    let full = used.get() > context.budget.limits().memory / SHARE_OF_MEMORY;
    used.set(if full { 0 } else { used.get() } + bytes as u64);
    full
}
