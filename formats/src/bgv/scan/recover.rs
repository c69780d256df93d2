//! Finds the place to go on from after damage.
//!
//! BGV has no record lengths and no markers, so this searches byte by byte for a header or for
//! what looks like a graph's title. Later graphs refer to pool slots that were defined in the
//! bytes passed over, so those are picked up on the way: in whole nodes where possible, and else
//! one by one, which can be told from chance because writers hand out slots in turn.

use std::ops::{Range, RangeInclusive};

use super::skim::Skimmer;
use crate::bgv::fault::{Fault, Parsed};
use crate::bgv::input::Input;
use crate::bgv::wire::{MAGIC, pool, record};
use crate::{Version, limits};

/// How many definitions in a row may be lost without losing track of the numbering.
const SLOT_WINDOW: usize = 24;

/// Visiting a slot takes about as long as reading this much.
const SLOT_VISIT_BYTES: u64 = 8;

/// So does one guess.
const GUESS_BYTES: u64 = 16;

const LOOKAHEAD_BYTES: usize = 6;
const GROUPS_BEFORE_A_GRAPH: usize = 8;
const PLAUSIBLE_STRING_BYTES: u64 = 128 << 10;
const PLAUSIBLE_TITLE_BYTES: RangeInclusive<i32> = 2..=512;
const PLAUSIBLE_TITLE_IDS: Range<i32> = -1..1 << 20;

type Skim = fn(&mut Skimmer) -> Parsed<()>;

pub(super) struct Recovery<'a> {
    skimmer: &'a mut Skimmer,
    /// The bytes read in vain in this file, so that no file can make the search quadratic.
    wasted: &'a mut u64,
}

impl<'a> Recovery<'a> {
    /// Gives the offset of the first header or record from `start` on.
    pub(super) fn search(
        skimmer: &'a mut Skimmer,
        start: u64,
        wasted: &'a mut u64,
    ) -> Parsed<Option<u64>> {
        *wasted += skimmer.input.offset().saturating_sub(start);
        *wasted += skimmer.pool.definitions.slot_count() as u64 * SLOT_VISIT_BYTES;
        skimmer.pool.rewind(start);
        let whole = skimmer.pool.definitions.current().filter(|(_, last)| last.length > 0);
        let newest = whole.max_by_key(|(_, last)| last.start());
        skimmer.pool.expected_slot = Some(newest.map_or(0, |(slot, _)| slot.wrapping_add(1)));
        let mut recovery = Self { skimmer, wasted };
        let mut from = start;
        while let Some(offset) = recovery.next_candidate(from)? {
            if guess(recovery.is_header(offset))? == Some(true) {
                return Ok(Some(offset));
            }
            if guess(recovery.leads_to_graph(offset))? == Some(true) {
                return recovery.back_over_group_ends(start, offset).map(Some);
            }
            from = recovery.salvage(offset)?.unwrap_or(offset + 1);
        }
        Ok(None)
    }

    /// Passes quickly over bytes at which nothing can start.
    fn next_candidate(&mut self, from: u64) -> Parsed<Option<u64>> {
        *self.wasted += GUESS_BYTES;
        if *self.wasted > limits::RECOVERY_BYTES || self.input_at(from).at_end()? {
            return Ok(None);
        }
        let may_start = |bytes: &[u8]| {
            matches!(bytes, [record::GRAPH, 0 | u8::MAX, ..])
                || bytes.starts_with(&MAGIC)
                || may_start_group(bytes)
                || may_start_node(bytes)
                || start_of_definition(bytes).is_some()
        };
        let windows = self.skimmer.input.at_hand().windows(LOOKAHEAD_BYTES);
        Ok(Some(from + windows.take_while(|bytes| !may_start(bytes)).count() as u64))
    }

    fn input_at(&mut self, offset: u64) -> &mut Input {
        self.skimmer.input.seek(offset);
        &mut self.skimmer.input
    }

    fn is_header(&mut self, offset: u64) -> Parsed<bool> {
        let [magic @ .., major, minor, tag] = self.input_at(offset).array::<7>()?;
        let starts_records = matches!(tag, record::BEGIN_GROUP..=record::DOCUMENT_PROPERTIES);
        Ok(magic == MAGIC && Version { major, minor }.is_readable() && starts_records)
    }

    /// Whether a graph begins here, or some groups and then a graph.
    fn leads_to_graph(&mut self, mut offset: u64) -> Parsed<bool> {
        let version = self.skimmer.version;
        if !version.is_readable() || !version.has_formatted_titles() {
            return Ok(false);
        }
        for _ in 0..GROUPS_BEFORE_A_GRAPH {
            let start = self.input_at(offset).array::<LOOKAHEAD_BYTES>()?;
            if start[0] == record::GRAPH {
                return self.is_graph(offset + 1);
            } else if !may_start_group(&start) {
                break;
            }
            self.try_out(offset + 1, Skimmer::group)?;
            *self.wasted += self.skimmer.input.offset() - offset;
            offset = self.skimmer.input.offset();
        }
        Ok(false)
    }

    /// Whether there is a likely title, then properties, and then a node or an empty graph's end.
    fn is_graph(&mut self, offset: u64) -> Parsed<bool> {
        let input = self.input_at(offset);
        let (id, length) = (input.i32()?, input.i32()?);
        if !PLAUSIBLE_TITLE_IDS.contains(&id) || !PLAUSIBLE_TITLE_BYTES.contains(&length) {
            return Ok(false);
        }
        let bytes = (0..length).map(|_| input.u8()).collect::<Parsed<Vec<_>>>()?;
        *self.wasted += bytes.len() as u64;
        if !str::from_utf8(&bytes).is_ok_and(|text| !text.contains(char::is_control)) {
            return Ok(false);
        }
        self.try_out(offset, |skimmer| skimmer.title().and_then(|()| skimmer.properties(0)))?;
        let input = &mut self.skimmer.input;
        *self.wasted += input.offset() - offset;
        let nodes = input.count("nodes")?;
        let first_id_or_blocks = input.i32()?;
        if nodes == 0 {
            return Ok(first_id_or_blocks == 0);
        }
        let class = input.array::<4>()?;
        Ok(matches!(class, [pool::NODE_CLASS, ..] | [pool::DEFINITION, _, _, pool::NODE_CLASS]))
    }

    /// Skims without recording any definition.
    fn try_out(&mut self, offset: u64, skim: Skim) -> Parsed<()> {
        self.input_at(offset).string_limit = PLAUSIBLE_STRING_BYTES;
        self.skimmer.pool.is_frozen = true;
        let skimmed = skim(self.skimmer);
        self.skimmer.pool.is_frozen = false;
        self.skimmer.input.string_limit = limits::STRING_BYTES;
        skimmed.inspect_err(|_| *self.wasted += self.skimmer.input.offset() - offset)
    }

    fn back_over_group_ends(&mut self, start: u64, mut offset: u64) -> Parsed<u64> {
        while offset > start && self.input_at(offset - 1).u8()? == record::END_GROUP {
            offset -= 1;
        }
        Ok(offset)
    }

    /// If a node's class or a pool definition starts here, records the definitions that it brings
    /// and gives its end.
    fn salvage(&mut self, offset: u64) -> Parsed<Option<u64>> {
        let Some(start) = guess(self.input_at(offset).array::<LOOKAHEAD_BYTES>())? else {
            return Ok(None);
        };
        let is_due = start_of_definition(&start).is_some_and(|slot| self.is_due(slot));
        // What follows a node is the next one's id or the number of blocks.
        let node: Skim =
            |skimmer| skimmer.node_after_id(0).and_then(|_| skimmer.input.i32()).map(drop);
        let object: Skim = |skimmer| skimmer.object(0).map(drop);
        for (is_likely, skim) in [(may_start_node(&start), node), (is_due, object)] {
            if is_likely && guess(self.try_out(offset, skim))?.is_some() {
                self.input_at(offset);
                return Ok(guess(skim(self.skimmer))?.map(|()| self.skimmer.input.offset()));
            }
        }
        Ok(None)
    }

    fn is_due(&self, slot: u16) -> bool {
        self.skimmer.pool.slots_missed_before(slot).is_some_and(|missed| missed.len() < SLOT_WINDOW)
    }
}

/// A node's class, its flag for a predecessor, and a small number of properties.
fn may_start_node(bytes: &[u8]) -> bool {
    match *bytes {
        [pool::NODE_CLASS, _, _, 0 | 1, 0, ..] => true,
        // A new node class nearly always brings a new class, which takes the next slot.
        [pool::DEFINITION, high, _, pool::NODE_CLASS, pool::DEFINITION, next_high] => {
            next_high.wrapping_sub(high) <= 1
        }
        _ => false,
    }
}

/// The slot, if the bytes are a definition's head and a likely start for its kind of payload.
fn start_of_definition(bytes: &[u8]) -> Option<u16> {
    let [pool::DEFINITION, high, low, kind, first, second] = *bytes else { return None };
    let is_likely = match kind {
        pool::STRING | pool::CLASS => [first, second] == [0, 0],
        pool::SIGNATURE | pool::NODE => first == 0,
        pool::POSITION => matches!(first, pool::METHOD | pool::DEFINITION),
        _ => pool::is_kind(kind) && matches!(first, pool::CLASS | pool::DEFINITION),
    };
    is_likely.then_some(u16::from_be_bytes([high, low]))
}

/// A group starts with its name.
fn may_start_group(bytes: &[u8]) -> bool {
    matches!(
        bytes,
        [record::BEGIN_GROUP, pool::STRING, ..]
            | [record::BEGIN_GROUP, pool::DEFINITION, _, _, pool::STRING, 0, ..]
    )
}

/// A guess that runs into bad bytes was a wrong guess. Other faults end the search.
fn guess<T>(outcome: Parsed<T>) -> Parsed<Option<T>> {
    match outcome {
        Err(fault) if matches!(*fault, Fault::End | Fault::Malformed(_)) => Ok(None),
        other => other.map(Some),
    }
}
