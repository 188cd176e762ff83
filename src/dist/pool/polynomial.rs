//! One additive total kept as a polynomial: the coefficient of xᵗ is the weight of total t.
//!
//! No weight exceeds that of all rolls together, so every coefficient gets the same number of
//! words in one flat array. No carry crosses from one to the next, and multiplying them all by a
//! word is a single pass with no allocation.

use dashu_int::{UBig, Word};
use smallvec::{SmallVec, smallvec};

use super::{axis::Axis, question::Question};
use crate::{
    budget::{Budget, Exhausted},
    dist::{
        window::slide_window,
        words::{add_product, trimmed},
    },
};

/// The words that a polynomial holds without allocating.
const INLINE: usize = 6;

/// The layout that all the polynomials of one computation share.
pub struct Shape<'a> {
    /// The words in a coefficient.
    pub width: usize,
    /// Terms with this exponent or more are dropped.
    pub limit: i64,
    pub budget: &'a Budget,
}

impl<'a> Shape<'a> {
    pub fn new(
        question: &Question,
        axis: Option<&Axis>,
        budget: &'a Budget,
    ) -> Result<Self, Exhausted> {
        Ok(Self {
            width: question.width(budget)?,
            limit: axis.and_then(|axis| axis.limit).unwrap_or(i64::MAX),
            budget,
        })
    }
}

#[derive(Default)]
pub struct Polynomial {
    /// The exponent of the first coefficient.
    pub low: i64,
    /// The number of coefficients.
    length: usize,
    /// The zero words before the first coefficient, kept so that growing downward is cheap too.
    spare: usize,
    words: SmallVec<[Word; INLINE]>,
}

impl Polynomial {
    pub fn one(shape: &Shape) -> Self {
        let mut words = smallvec![0; shape.width];
        words[0] = 1;
        Self {
            low: 0,
            length: 1,
            spare: 0,
            words,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    pub fn clear(&mut self) {
        (self.length, self.spare) = (0, 0);
        self.words.clear();
    }

    /// The exponents whose coefficient is above zero, with that coefficient.
    pub fn terms(&self, shape: &Shape) -> impl Iterator<Item = (i64, UBig)> {
        (self.low..)
            .zip(self.coefficients().chunks_exact(shape.width))
            .filter(|(_, words)| !trimmed(words).is_empty())
            .map(|(exponent, words)| (exponent, UBig::from_words(words)))
    }

    /// Becomes zero, with room for the same terms.
    pub fn set_to_zero(&mut self) {
        self.words.fill(0);
    }

    /// Adds `source` · `factor` · x^`shift`.
    #[inline(always)]
    pub fn add(
        &mut self,
        source: &Self,
        factor: &UBig,
        shift: i64,
        shape: &Shape,
    ) -> Result<(), Exhausted> {
        let factor = factor.as_words();
        let target = self.cover(source.low.saturating_add(shift), source.length, shape)?;
        let source = &source.coefficients()[..target.len()];
        if factor.len() == 1 || shape.width <= 3 {
            add_product(target, source, factor);
        } else {
            add_long_multiples(target, source, factor, shape.width);
        }
        shape
            .budget
            .spend(20 + source.len() as u64 * factor.len() as u64)
    }

    /// Becomes `source` · (1 + x + … + x^(`run` - 1)) · x^`shift`, by a sliding window.
    pub fn set_to_run(
        &mut self,
        source: &Self,
        run: usize,
        shift: i64,
        shape: &Shape,
    ) -> Result<(), Exhausted> {
        self.clear();
        if source.is_empty() {
            return Ok(());
        }
        // Horner's rule goes on to add a term just below these.
        self.spare = shape.width;
        self.words.resize(self.spare, 0);
        let target = self.cover(
            source.low.saturating_add(shift),
            source.length + run - 1,
            shape,
        )?;
        slide_window(target, source.coefficients(), run, shape.width);
        shape.budget.spend(20 + 2 * target.len() as u64)
    }

    #[inline]
    fn coefficients(&self) -> &[Word] {
        &self.words[self.spare..]
    }

    /// Makes room for `length` coefficients from `low` on, short of the limit, and gives them.
    #[inline(always)]
    fn cover(&mut self, low: i64, length: usize, shape: &Shape) -> Result<&mut [Word], Exhausted> {
        let skipped = low.wrapping_sub(self.low) as u64;
        if low >= self.low && skipped.saturating_add(length as u64) <= self.length as u64 {
            let start = self.spare + skipped as usize * shape.width;
            return Ok(&mut self.words[start..start + length * shape.width]);
        }
        self.extend(low, length, shape)
    }

    /// As [`Self::cover`], where some of the coefficients are not there yet.
    fn extend(&mut self, low: i64, length: usize, shape: &Shape) -> Result<&mut [Word], Exhausted> {
        let length = shape.limit.saturating_sub(low).clamp(0, length as i64) as usize;
        if length == 0 {
            return Ok(&mut []);
        }
        if self.is_empty() {
            self.low = low;
            // Most weights of a sweep with many states are one short number.
            if length == 1 && shape.width <= INLINE && !self.words.spilled() {
                (self.length, self.spare) = (1, 0);
                self.words = SmallVec::from_buf_and_len([0; INLINE], shape.width);
                return Ok(&mut self.words);
            }
        }
        let end = (low + length as i64).max(self.low + self.length as i64);
        let needed = end.abs_diff(low.min(self.low));
        if needed > self.length as u64 {
            self.grow(low.min(self.low), needed, shape)?;
        }
        let start = self.spare + (low - self.low) as usize * shape.width;
        Ok(&mut self.words[start..start + length * shape.width])
    }

    fn grow(&mut self, low: i64, length: u64, shape: &Shape) -> Result<(), Exhausted> {
        let bytes = length as f64 * (shape.width * size_of::<Word>()) as f64;
        shape.budget.afford(0.0, bytes)?;
        if bytes > (isize::MAX / 2) as f64 {
            return Err(Exhausted::Memory);
        }
        let below = (self.low - low) as usize * shape.width;
        (self.low, self.length) = (low, length as usize);
        let words = self.length * shape.width;
        if below > self.spare || self.words.is_empty() && words > self.words.capacity() {
            let spare = if below > 0 { words / 4 } else { 0 };
            let mut grown = vec![0; spare + words];
            let held = self.coefficients();
            grown[spare + below..][..held.len()].copy_from_slice(held);
            (self.spare, self.words) = (spare, SmallVec::from_vec(grown));
        } else {
            self.spare -= below;
            self.words.resize(self.spare + words, 0);
        }
        Ok(())
    }
}

/// A long factor leaves room only for short coefficients, so their leading zeros are skipped.
fn add_long_multiples(target: &mut [Word], source: &[Word], factor: &[Word], width: usize) {
    for (target, source) in target
        .chunks_exact_mut(width)
        .zip(source.chunks_exact(width))
    {
        add_product(target, trimmed(source), factor);
    }
}
