//! Arithmetic in place on the words of big numbers, lowest word first.
//!
//! Inner loops use these to add up many products without allocating for each. A result wraps round
//! at the length of its slice, so a sum may pass below zero on its way.

use dashu_int::{DoubleWord, UBig, Word};

use super::cost::steps_to_multiply;

pub const WORD_BITS: usize = Word::BITS as usize;

/// From this length on, the library's multiplication beats ours by more than its allocation costs.
const LONG_FACTOR: usize = 12;

/// `sum += long * short`.
#[inline(always)]
pub fn add_product(sum: &mut [Word], long: &[Word], short: &[Word]) {
    accumulate::<false>(sum, long, short);
}

/// `sum -= long * short`.
#[inline]
pub fn subtract_product(sum: &mut [Word], long: &[Word], short: &[Word]) {
    accumulate::<true>(sum, long, short);
}

#[inline(always)]
fn accumulate<const SUBTRACT: bool>(sum: &mut [Word], long: &[Word], short: &[Word]) {
    match short {
        [factor] => _ = pass::<SUBTRACT>(sum, long, *factor),
        _ => accumulate_wide::<SUBTRACT>(sum, long, short),
    }
}

fn accumulate_wide<const SUBTRACT: bool>(sum: &mut [Word], a: &[Word], b: &[Word]) {
    let (long, short) = if a.len() < b.len() { (b, a) } else { (a, b) };
    if short.len() >= LONG_FACTOR {
        let product = UBig::from_words(long) * UBig::from_words(short);
        pass::<SUBTRACT>(sum, product.as_words(), 1);
        return;
    }
    for (place, &factor) in short.iter().enumerate().take(sum.len()) {
        pass::<SUBTRACT>(&mut sum[place..], long, factor);
    }
}

/// Adds or subtracts `source * factor`, and gives what is carried past the end of `sum`.
#[inline(always)]
fn pass<const SUBTRACT: bool>(sum: &mut [Word], source: &[Word], factor: Word) -> Word {
    let (low, high) = sum.split_at_mut(source.len().min(sum.len()));
    let (source_blocks, source_rest) = source[..low.len()].as_chunks::<4>();
    let (blocks, rest) = low.as_chunks_mut::<4>();
    let mut carry = 0;
    for (words, terms) in blocks.iter_mut().zip(source_blocks) {
        carry = block::<SUBTRACT, 4>(words, *terms, factor, carry);
    }
    carry = match (rest, source_rest) {
        ([word], &[a]) => block::<SUBTRACT, 1>(std::slice::from_mut(word), [a], factor, carry),
        (words @ [_, _], &[a, b]) => block::<SUBTRACT, 2>(words, [a, b], factor, carry),
        (words @ [_, _, _], &[a, b, c]) => block::<SUBTRACT, 3>(words, [a, b, c], factor, carry),
        _ => carry,
    };
    for word in high {
        if carry == 0 {
            break;
        }
        let over;
        (*word, over) = with_carry::<SUBTRACT>(*word, carry, false);
        carry = Word::from(over);
    }
    carry
}

/// A few words of a pass. Taking all the products' low halves and then all their high halves lets
/// each carry stay in the processor's flag, which is twice as quick as going word by word.
#[inline(always)]
fn block<const SUBTRACT: bool, const WORDS: usize>(
    sum: &mut [Word],
    terms: [Word; WORDS],
    factor: Word,
    mut carry: Word,
) -> Word {
    let mut products = [(0, 0); WORDS];
    for place in 0..WORDS {
        products[place] = terms[place].carrying_mul(factor, 0);
    }
    let (mut partial, mut over) = ([0; WORDS], false);
    for place in 0..WORDS {
        (partial[place], over) = with_carry::<SUBTRACT>(sum[place], products[place].0, over);
    }
    let top = products[WORDS - 1].1 + Word::from(std::mem::take(&mut over));
    for place in 0..WORDS {
        (sum[place], over) = with_carry::<SUBTRACT>(partial[place], carry, over);
        carry = products[place].1;
    }
    top + Word::from(over)
}

#[inline(always)]
fn with_carry<const SUBTRACT: bool>(a: Word, b: Word, carry: bool) -> (Word, bool) {
    if SUBTRACT {
        a.borrowing_sub(b, carry)
    } else {
        a.carrying_add(b, carry)
    }
}

/// The number that an odd one multiplies to 1, modulo 2⁶⁴.
#[inline]
pub fn wrapping_inverse(odd: u64) -> u64 {
    // Right to five bits, and each round of Newton's method doubles that.
    (0..4).fold(odd.wrapping_mul(3) ^ 2, |guess, _| {
        guess.wrapping_mul(2_u64.wrapping_sub(odd.wrapping_mul(guess)))
    })
}

/// Divides by a word that is known to be a factor, multiplying by its inverse from the low end.
#[inline]
pub fn divide_exactly(words: &mut [Word], divisor: Word) {
    let twos = divisor.trailing_zeros();
    let odd = divisor >> twos;
    let inverse = wrapping_inverse(odd as _) as Word;
    let mut carry = 0;
    for place in 0..words.len() {
        let above = DoubleWord::from(words.get(place + 1).copied().unwrap_or(0));
        let shifted = ((above << WORD_BITS | DoubleWord::from(words[place])) >> twos) as Word;
        let (rest, borrow) = shifted.overflowing_sub(carry);
        words[place] = rest.wrapping_mul(inverse);
        carry = words[place].carrying_mul(odd, 0).1 + Word::from(borrow);
    }
}

/// The words up to the last that is not zero.
#[inline]
pub fn trimmed(words: &[Word]) -> &[Word] {
    let length = words.iter().rposition(|&word| word != 0);
    &words[..length.map_or(0, |last| last + 1)]
}

/// A whole number that grows in place. Its operations give the steps that they took.
#[derive(Clone, Debug, Default)]
pub struct Sum(Vec<Word>);

impl Sum {
    pub fn of<'n>(numbers: impl Iterator<Item = &'n UBig>) -> Self {
        let mut sum = Self::default();
        numbers
            .filter(|number| !number.is_zero())
            .for_each(|number| _ = sum.add_product(number.as_words(), &[1]));
        sum
    }

    pub fn words(&self) -> &[Word] {
        &self.0
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    pub fn to_number(&self) -> UBig {
        UBig::from_words(&self.0)
    }

    /// Zero, with the same memory.
    pub fn cleared(mut self) -> Self {
        self.0.clear();
        self
    }

    /// Divides by a factor.
    pub fn divide(&mut self, divisor: &UBig) {
        self.assign((self.to_number() / divisor).as_words());
    }

    pub fn assign(&mut self, words: &[Word]) {
        self.0.clear();
        self.0.extend_from_slice(words);
    }

    /// Neither factor has zeros at its high end.
    #[inline]
    pub fn add_product(&mut self, long: &[Word], short: &[Word]) -> u64 {
        if let [factor] = *short {
            if self.is_zero() {
                // Room for the carries of this sum and some later ones.
                self.0.reserve(long.len() + 2);
            }
            if self.0.len() < long.len() {
                self.0.resize(long.len(), 0);
            }
            match pass::<false>(&mut self.0, long, factor) {
                0 => {}
                carry => self.0.push(carry),
            }
        } else {
            self.0
                .resize(self.0.len().max(long.len() + short.len()) + 1, 0);
            add_product(&mut self.0, long, short);
            self.0.truncate(trimmed(&self.0).len());
        }
        steps_to_multiply(long, short)
    }

    #[inline]
    pub fn multiply(&mut self, factor: &[Word]) -> u64 {
        let steps = steps_to_multiply(&self.0, factor);
        match *factor {
            [1] => {}
            [factor] => {
                let mut carry = 0;
                for word in &mut self.0 {
                    (*word, carry) = word.carrying_mul(factor, carry);
                }
                if carry != 0 {
                    self.0.push(carry);
                }
            }
            _ => self.assign((self.to_number() * UBig::from_words(factor)).as_words()),
        }
        steps
    }
}
