//! Finds the place to go on from after damage.
//!
//! BGV has no record lengths and no markers, so this searches byte by byte for a header or for
//! what looks like a graph's title. Later graphs refer to pool slots that were defined in the
//! bytes passed over, so those definitions are picked up on the way. They can be told from chance
//! because writers hand out slots in turn.

use std::ops::{Range, RangeInclusive};

use super::skim::Skimmer;
use crate::definitions::{Content, Definition};
use crate::fault::{Fault, Parsed};
use crate::source::Input;
use crate::wire::{MAGIC, pool, record};
use crate::{Version, limits};

/// How many definitions in a row may be lost without losing track of the numbering.
const SLOT_WINDOW: u16 = 24;

/// Graal starts again at slot 0 after this many.
const GRAAL_POOL_SLOTS: u16 = 8000;

/// Visiting a slot takes about as long as reading this much.
const SLOT_VISIT_BYTES: u64 = 8;

/// So does one guess.
const GUESS_BYTES: u64 = 16;

const LOOKAHEAD_BYTES: usize = 5;
const GROUPS_BEFORE_A_GRAPH: usize = 8;
const PLAUSIBLE_TITLE_BYTES: RangeInclusive<i32> = 2..=512;
const PLAUSIBLE_TITLE_IDS: Range<i32> = -1..1 << 20;

pub(super) struct Recovery<'a> {
    skimmer: &'a mut Skimmer,
    /// The bytes read in vain in this file, so that no file can make the search quadratic.
    wasted: &'a mut u64,
    next_slot: u16,
}

impl<'a> Recovery<'a> {
    /// Gives the offset of the first header or record from `start` on.
    pub(super) fn search(
        skimmer: &'a mut Skimmer,
        start: u64,
        wasted: &'a mut u64,
    ) -> Parsed<Option<u64>> {
        *wasted += skimmer.input.offset().saturating_sub(start);
        let mut recovery = Self { skimmer, wasted, next_slot: 0 };
        recovery.rewind(start);
        let mut from = start;
        while let Some(offset) = recovery.next_candidate(from)? {
            if holds(recovery.is_header(offset))? {
                return Ok(Some(offset));
            }
            if holds(recovery.leads_to_graph(offset))? {
                return recovery.back_over_group_ends(start, offset).map(Some);
            }
            from = recovery.salvage_definition(offset)?.unwrap_or(offset + 1);
        }
        Ok(None)
    }

    /// Passes quickly over bytes at which nothing can start.
    fn next_candidate(&mut self, from: u64) -> Parsed<Option<u64>> {
        *self.wasted += GUESS_BYTES;
        if *self.wasted > limits::RECOVERY_BYTES || self.input_at(from).at_end()? {
            return Ok(None);
        }
        let may_start = |bytes: &[u8]| match *bytes {
            [record::GRAPH, 0 | u8::MAX, ..] => true,
            [pool::DEFINITION, _, _, kind, _] if pool::is_kind(kind) => true,
            _ => may_start_group(bytes) || bytes.starts_with(&MAGIC),
        };
        let windows = self.skimmer.input.at_hand().windows(LOOKAHEAD_BYTES);
        Ok(Some(from + windows.take_while(|bytes| !may_start(bytes)).count() as u64))
    }

    fn input_at(&mut self, offset: u64) -> &mut Input {
        self.skimmer.input.seek(offset);
        &mut self.skimmer.input
    }

    fn rewind(&mut self, offset: u64) {
        *self.wasted += self.skimmer.pool.definitions.slot_count() as u64 * SLOT_VISIT_BYTES;
        self.skimmer.pool.rewind(offset);
        let current = self.skimmer.pool.definitions.current();
        let newest = current.max_by_key(|(_, definition)| definition.start());
        self.next_slot = newest.map_or(0, |(slot, _)| slot.wrapping_add(1));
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
        let (nodes, first_id_or_blocks) = (input.count("nodes")?, input.i32()?);
        if nodes == 0 {
            return Ok(first_id_or_blocks == 0);
        }
        let class = input.array::<4>()?;
        Ok(matches!(class, [pool::NODE_CLASS, ..] | [pool::DEFINITION, _, _, pool::NODE_CLASS]))
    }

    /// Skims without recording any definition.
    fn try_out(&mut self, offset: u64, skim: fn(&mut Skimmer) -> Parsed<()>) -> Parsed<()> {
        self.input_at(offset);
        self.skimmer.pool.is_frozen = true;
        let skimmed = skim(self.skimmer);
        self.skimmer.pool.is_frozen = false;
        *self.wasted += self.skimmer.input.offset() - offset;
        skimmed
    }

    fn back_over_group_ends(&mut self, start: u64, mut offset: u64) -> Parsed<u64> {
        while offset > start && self.input_at(offset - 1).u8()? == record::END_GROUP {
            offset -= 1;
        }
        Ok(offset)
    }

    /// Records the definition at `offset` if there is one, and gives its end.
    fn salvage_definition(&mut self, offset: u64) -> Parsed<Option<u64>> {
        let mut slot = 0;
        let is_due = self.input_at(offset).array().map(|[tag, high, low, kind]| {
            slot = u16::from_be_bytes([high, low]);
            tag == pool::DEFINITION && pool::is_kind(kind) && self.is_due(slot)
        });
        if !holds(is_due)? {
            return Ok(None);
        }
        // Slots that were passed over were defined in damaged bytes: their old content is stale.
        for lost in self.next_slot..slot {
            let unknown = Definition { end: offset + 1, length: 1, content: Content::UNDEFINED };
            self.skimmer.pool.define(lost, unknown);
        }
        self.skimmer.input.seek(offset);
        let is_whole = holds(self.skimmer.object(0).map(|_| true))?;
        let end = self.skimmer.input.offset();
        if is_whole {
            self.next_slot = self.skimmer.newest_slot.wrapping_add(1);
        } else {
            *self.wasted += end - offset;
            self.rewind(offset);
        }
        Ok(is_whole.then_some(end))
    }

    fn is_due(&self, slot: u16) -> bool {
        let wrapped = || slot.checked_add(GRAAL_POOL_SLOTS)?.checked_sub(self.next_slot);
        slot.checked_sub(self.next_slot).or_else(wrapped).is_some_and(|gap| gap < SLOT_WINDOW)
    }
}

/// A group starts with its name.
fn may_start_group(bytes: &[u8]) -> bool {
    matches!(
        bytes,
        [record::BEGIN_GROUP, pool::STRING, ..]
            | [record::BEGIN_GROUP, pool::DEFINITION, _, _, pool::STRING]
    )
}

/// A guess that runs into bad bytes was a wrong guess. Other faults end the search.
fn holds(guess: Parsed<bool>) -> Parsed<bool> {
    match guess {
        Err(fault) if matches!(*fault, Fault::End | Fault::Malformed(_)) => Ok(false),
        other => other,
    }
}
