//! Finds the place to go on from after damage.
//!
//! BGV has no record lengths and no markers, so this searches byte by byte for a header or for
//! what looks like a graph's title. Later graphs refer to pool slots that were defined in the
//! bytes passed over, so those definitions are picked up on the way. They can be told from chance
//! because writers hand out slots in turn.

use super::skim::Skimmer;
use crate::definitions::{Content, Definition};
use crate::fault::{Fault, Parsed};
use crate::wire::{MAGIC, pool, record};
use crate::{Version, limits};

/// How many definitions in a row may be lost without losing track of the numbering.
const SLOT_WINDOW: u16 = 24;

/// Graal starts again at slot 0 after this many.
const GRAAL_POOL_SLOTS: u16 = 8000;

const PLAUSIBLE_TITLE_BYTES: std::ops::RangeInclusive<i32> = 2..=512;
const PLAUSIBLE_TITLE_IDS: std::ops::Range<i32> = -1..1 << 20;
const PLAUSIBLE_ARGUMENT_COUNTS: std::ops::RangeInclusive<i32> = 0..=16;

pub(super) struct Recovery<'a> {
    skimmer: &'a mut Skimmer,
    /// The bytes read in vain in this file, so that no file can make the search quadratic.
    wasted: &'a mut u64,
    next_slot: u16,
}

impl<'a> Recovery<'a> {
    /// Gives the offset of the first header or graph from `start` on.
    pub(super) fn search(
        skimmer: &'a mut Skimmer,
        start: u64,
        wasted: &'a mut u64,
    ) -> Parsed<Option<u64>> {
        *wasted += skimmer.input.offset().saturating_sub(start);
        let mut recovery = Self { skimmer, wasted, next_slot: 0 };
        recovery.rewind(start);
        let mut offset = start;
        while *recovery.wasted < limits::RECOVERY_BYTES {
            recovery.skimmer.input.seek(offset);
            if recovery.skimmer.input.at_end()? {
                break;
            }
            let found = match recovery.skimmer.input.u8()? {
                pool::DEFINITION => match recovery.salvage_definition(offset)? {
                    Some(end) => {
                        offset = end;
                        continue;
                    }
                    None => false,
                },
                record::GRAPH => holds(recovery.is_title())?,
                byte => byte == MAGIC[0] && holds(recovery.is_rest_of_header())?,
            };
            if found {
                return Ok(Some(offset));
            }
            offset += 1;
        }
        Ok(None)
    }

    fn rewind(&mut self, offset: u64) {
        // This visits every slot, which counts as reading.
        *self.wasted += u64::from(u16::MAX);
        self.skimmer.pool.rewind(offset);
        let current = self.skimmer.pool.definitions.current();
        let newest = current.max_by_key(|(_, definition)| definition.start());
        self.next_slot = newest.map_or(0, |(slot, _)| slot.wrapping_add(1));
    }

    fn is_rest_of_header(&mut self) -> Parsed<bool> {
        let [rest @ .., major, minor, tag] = self.skimmer.input.array::<6>()?;
        let starts_records = matches!(tag, record::BEGIN_GROUP..=record::DOCUMENT_PROPERTIES);
        Ok(rest == MAGIC[1..] && Version { major, minor }.is_readable() && starts_records)
    }

    fn is_title(&mut self) -> Parsed<bool> {
        let version = self.skimmer.version;
        let input = &mut self.skimmer.input;
        let (id, length) = (input.i32()?, input.i32()?);
        if !PLAUSIBLE_TITLE_IDS.contains(&id) || !PLAUSIBLE_TITLE_BYTES.contains(&length) {
            return Ok(false);
        }
        for _ in 0..length {
            if input.u8()?.is_ascii_control() {
                return Ok(false);
            }
        }
        Ok(PLAUSIBLE_ARGUMENT_COUNTS.contains(&input.i32()?)
            && version.is_readable()
            && version.has_formatted_titles())
    }

    /// Records the definition at `offset` if there is one, and gives its end.
    fn salvage_definition(&mut self, offset: u64) -> Parsed<Option<u64>> {
        let mut slot = 0;
        let is_due = self.skimmer.input.array().map(|[high, low, kind]| {
            slot = u16::from_be_bytes([high, low]);
            pool::is_kind(kind) && self.is_due(slot)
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

/// A guess that runs into bad bytes was a wrong guess. Other faults end the search.
fn holds(guess: Parsed<bool>) -> Parsed<bool> {
    match guess {
        Err(fault) if matches!(*fault, Fault::End | Fault::Malformed(_)) => Ok(false),
        other => other,
    }
}
