//! Rows of values, all of one width, laid end to end, with a way to find those that are equal.

use std::hash::{Hash, Hasher};

use hashbrown::{HashTable, hash_table::Entry};
use rustc_hash::FxHasher;

use crate::{eval::value::Value, plan::Slot};

/// Up to this many rows are searched one by one.
const FEW: usize = 8;

#[derive(Clone)]
pub struct Rows {
    width: usize,
    count: usize,
    cells: Vec<Value>,
    /// The first rows, by hash. They must not change until it is dropped.
    index: HashTable<u32>,
}

impl Rows {
    pub fn new(width: usize) -> Rows {
        Rows {
            width,
            count: 0,
            cells: Vec::new(),
            index: HashTable::new(),
        }
    }

    pub fn one(row: &[Value]) -> Rows {
        Rows {
            count: 1,
            cells: row.to_vec(),
            ..Rows::new(row.len())
        }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn len(&self) -> usize {
        self.count
    }

    pub fn cells(&self) -> &[Value] {
        &self.cells
    }

    #[inline]
    pub fn row(&self, place: usize) -> &[Value] {
        &self.cells[place * self.width..][..self.width]
    }

    #[inline]
    pub fn row_mut(&mut self, place: usize) -> &mut [Value] {
        &mut self.cells[place * self.width..][..self.width]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[Value]> + Clone {
        (0..self.count).map(|place| self.row(place))
    }

    pub fn reserve(&mut self, rows: usize) {
        self.cells.reserve(rows * self.width);
    }

    #[inline]
    pub fn push(&mut self, row: impl IntoIterator<Item = Value>) {
        self.cells.extend(row);
        self.count += 1;
    }

    pub fn append(&mut self, mut other: Rows) {
        self.cells.append(&mut other.cells);
        self.count += other.count;
    }

    #[inline]
    pub fn swap(&mut self, a: usize, b: usize) {
        for slot in 0..self.width {
            self.cells
                .swap(a * self.width + slot, b * self.width + slot);
        }
    }

    #[inline]
    pub fn truncate(&mut self, rows: usize) {
        self.count = self.count.min(rows);
        self.cells.truncate(rows * self.width);
    }

    /// The place of a row, which is added if it is new.
    #[inline]
    pub fn number(&mut self, row: impl IntoIterator<Item = Value>) -> usize {
        let place = self.count;
        self.push(row);
        let twin = self.twin(place);
        if twin.is_some() {
            self.truncate(place);
        }
        twin.unwrap_or(place)
    }

    /// The same for some slots of a wider row, which are copied only if they are new.
    #[inline]
    pub fn number_of(&mut self, row: &[Value], slots: &[Slot]) -> usize {
        let sought = slots.iter().map(|&slot| &row[slot]);
        let twin = find_or_index(
            &mut self.index,
            &self.cells,
            self.width,
            self.count,
            sought.clone(),
        );
        twin.unwrap_or_else(|| {
            self.push(sought.cloned());
            self.count - 1
        })
    }

    /// The earlier row that equals this one. The earlier rows must all differ.
    #[inline]
    pub fn twin(&mut self, place: usize) -> Option<usize> {
        let sought = self.cells[place * self.width..][..self.width].iter();
        find_or_index(&mut self.index, &self.cells, self.width, place, sought)
    }

    /// Lets the rows that [`Rows::twin`] has seen be changed again.
    pub fn drop_index(&mut self) {
        self.index.clear();
    }
}

#[inline]
fn hash<'v>(row: impl Iterator<Item = &'v Value>) -> u64 {
    let mut hasher = FxHasher::default();
    row.for_each(|value| value.hash(&mut hasher));
    hasher.finish()
}

/// Looks among the first `count` rows. A row that is not found is taken to be the next.
#[inline]
fn find_or_index<'v>(
    index: &mut HashTable<u32>,
    cells: &[Value],
    width: usize,
    count: usize,
    sought: impl Iterator<Item = &'v Value> + Clone,
) -> Option<usize> {
    let row = |place: usize| cells[place * width..][..width].iter();
    let is_at = |place: usize| {
        row(place)
            .zip(sought.clone())
            .all(|(known, new)| known == new)
    };
    if count < FEW {
        return (0..count).find(|&place| is_at(place));
    }
    let hash_at = |&place: &u32| hash(row(place as usize));
    for earlier in index.len() as u32..count as u32 {
        index.insert_unique(hash_at(&earlier), earlier, hash_at);
    }
    match index.entry(
        hash(sought.clone()),
        |&place| is_at(place as usize),
        hash_at,
    ) {
        Entry::Occupied(entry) => Some(*entry.get() as usize),
        Entry::Vacant(entry) => {
            entry.insert(count as u32);
            None
        }
    }
}
