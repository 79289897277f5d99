//! The transposition table: what is already known about positions, shared by all threads.
//!
//! There are no locks. A slot holds an entry, and the entry XOR its position's key. If two threads
//! write at once and the halves do not belong together, the key comes out wrong: a harmless miss.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::task::{Confidence, Draft, INFINITY};
use crate::othello::board::{Board, Square};
use crate::othello::simd::{in_huge_pages, prefetch};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct TableKey(u64);

/// The result of a search: the true score at `draft` lies from `lower` to `upper`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TableEntry {
    pub draft: Draft,
    pub lower: i32,
    pub upper: i32,
    pub best: Square,
}

impl TableEntry {
    /// What a search of the window from `alpha` to `beta` has shown by returning `score`.
    #[inline(always)]
    pub fn new(draft: Draft, alpha: i32, beta: i32, score: i32, best: Square) -> TableEntry {
        let lower = if score > alpha { score } else { -INFINITY };
        let upper = if score < beta { score } else { INFINITY };
        TableEntry { draft, lower, upper, best }
    }

    /// The result of a search with this draft and window, if this entry already decides it.
    #[inline(always)]
    pub fn answer(&self, draft: Draft, alpha: i32, beta: i32) -> Option<i32> {
        if !self.draft.covers(draft) {
            None
        } else if self.lower >= beta || self.lower == self.upper {
            Some(self.lower)
        } else {
            (self.upper <= alpha).then_some(self.upper)
        }
    }

    /// Adds a new result for the same position.
    #[inline(always)]
    fn updated(self, new: TableEntry) -> TableEntry {
        if new.draft < self.draft {
            return self;
        }
        // When every move failed, the search has not learnt which is best.
        let best = if new.lower == -INFINITY { self.best } else { new.best };
        let (lower, upper) = (self.lower.max(new.lower), self.upper.min(new.upper));
        if new.draft == self.draft && lower <= upper {
            TableEntry { lower, upper, best, ..new }
        } else {
            TableEntry { best, ..new }
        }
    }

    #[inline(always)]
    fn packed(self, age: u8) -> u64 {
        u64::from(self.lower as u16)
            | u64::from(self.upper as u16) << 16
            | (self.best.index() as u64) << 32
            | u64::from(self.draft.confidence.0) << 40
            | u64::from(self.draft.depth) << 48
            | u64::from(age) << 56
    }

    #[inline(always)]
    fn unpacked(bits: u64) -> TableEntry {
        let (confidence, depth) = (Confidence((bits >> 40) as u8), u32::from((bits >> 48) as u8));
        TableEntry {
            draft: Draft { depth, confidence },
            lower: i32::from(bits as i16),
            upper: i32::from((bits >> 16) as i16),
            best: Square::from_index((bits >> 32) as u8),
        }
    }
}

#[derive(Default)]
struct Slot {
    entry: AtomicU64,
    check: AtomicU64,
}

/// The slots that a position may use. They fill one cache line.
#[derive(Default)]
#[repr(align(64))]
struct Bucket([Slot; 4]);

pub struct TranspositionTable {
    buckets: Vec<Bucket>,
    /// Counts searches, so that entries from earlier ones are replaced first.
    age: u8,
    salt: u64,
}

impl TranspositionTable {
    pub fn new(bytes: usize) -> TranspositionTable {
        let count = (bytes / size_of::<Bucket>()).max(1);
        let mut buckets = in_huge_pages(count);
        buckets.resize_with(count, Bucket::default);
        TranspositionTable { buckets, age: 0, salt: 0x243f_6a88_85a3_08d3 }
    }

    pub fn advance_age(&mut self) {
        self.age = self.age.wrapping_add(1);
    }

    /// Changes the salt, which invalidates every entry and is quicker than clearing them.
    pub fn forget(&mut self) {
        self.salt = scramble(self.salt, 0x9e37_79b9_7f4a_7c15);
    }

    /// The position's key. It also prefetches the bucket, as a look-up usually follows.
    #[inline(always)]
    pub fn key(&self, board: Board) -> TableKey {
        let key = TableKey(hash(board, self.salt));
        prefetch(self.bucket(key));
        key
    }

    /// Starts to fetch the position's bucket from memory, for a look-up that comes later.
    #[inline(always)]
    pub fn prefetch(&self, board: Board) {
        self.key(board);
    }

    #[inline(always)]
    pub fn get(&self, key: TableKey) -> Option<TableEntry> {
        for slot in &self.bucket(key).0 {
            let bits = slot.entry.load(Relaxed);
            if bits ^ slot.check.load(Relaxed) == key.0 {
                return Some(TableEntry::unpacked(bits));
            }
        }
        None
    }

    /// Updates the position's entry, or else replaces the bucket's oldest and then shallowest.
    #[inline(always)]
    pub fn put(&self, key: TableKey, mut entry: TableEntry) {
        let slots = &self.bucket(key).0;
        let (mut chosen, mut lowest_worth) = (&slots[0], u64::MAX);
        for slot in slots {
            let bits = slot.entry.load(Relaxed);
            if bits ^ slot.check.load(Relaxed) == key.0 {
                (chosen, entry) = (slot, TableEntry::unpacked(bits).updated(entry));
                break;
            }
            // The addition makes the present age 255, so that this search's entries are worth most.
            let worth = bits.wrapping_add(u64::from(!self.age) << 56);
            let worth = if bits == 0 { 0 } else { worth };
            if worth < lowest_worth {
                (chosen, lowest_worth) = (slot, worth);
            }
        }
        let bits = entry.packed(self.age);
        chosen.entry.store(bits, Relaxed);
        chosen.check.store(bits ^ key.0, Relaxed);
    }

    #[inline(always)]
    fn bucket(&self, key: TableKey) -> &Bucket {
        &self.buckets[((u128::from(key.0) * self.buckets.len() as u128) >> 64) as usize]
    }
}

#[inline(always)]
pub fn hash(board: Board, salt: u64) -> u64 {
    let half = scramble(board.mover ^ salt, 0x9e37_79b9_7f4a_7c15);
    scramble(board.opponent ^ half, 0xd6e8_feb8_6659_fd93)
}

/// Lets every bit of `bits` affect every bit of the result.
#[inline(always)]
fn scramble(bits: u64, odd_constant: u64) -> u64 {
    let product = u128::from(bits) * u128::from(odd_constant);
    product as u64 ^ (product >> 64) as u64
}
