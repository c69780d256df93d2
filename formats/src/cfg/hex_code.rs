//! An `nmethod` section: machine code in hexadecimal, with comments and the places of its tables.

use std::ops::Range;

use crate::limits;

pub(super) const OPENING: &str = "<<<HexCodeFile";
pub(super) const ENTRY_END: &str = " <||@";

/// Machine code, and what its compiler says about it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct HexCode {
    /// The architecture, such as `AMD64` or `aarch64`.
    pub platform: String,
    /// Where it was installed, or 0.
    pub address: u64,
    /// The instructions, and any data among them.
    pub bytes: Vec<u8>,
    /// Each with its offset, in the order of those.
    pub comments: Vec<(usize, String)>,
    /// The tables among the instructions.
    pub tables: Vec<CodeTable>,
    /// Whether comments may be missing after the last one.
    pub is_cut: bool,
    /// What could not be read.
    pub flaws: Vec<String>,
}

/// A table of a switch. Each entry ends in a jump's distance from the table's start.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CodeTable {
    /// Where it lies in the code.
    pub bytes: Range<usize>,
    /// The size of an entry.
    pub entry_bytes: usize,
    /// The size of the key at the start of an entry, or 0 if keys count up from `first_key`.
    pub key_bytes: usize,
    /// The key of the first entry, if entries hold none.
    pub first_key: i64,
}

impl CodeTable {
    /// A table whose entries are distances of four bytes, for keys that count up.
    pub fn of_distances(bytes: Range<usize>, first_key: i64) -> Self {
        Self { bytes, entry_bytes: 4, key_bytes: 0, first_key }
    }
}

impl HexCode {
    /// Code for a platform, with nothing said about it yet.
    pub fn new(platform: impl Into<String>, address: u64, bytes: Vec<u8>) -> Self {
        Self { platform: platform.into(), address, bytes, ..Self::default() }
    }

    /// Nothing for a section with no code in this form, and the reason for one that is spoilt.
    pub(super) fn parse(text: &str, is_whole: bool) -> Result<Option<Self>, String> {
        let Some((_, body)) = text.split_once(OPENING) else { return Ok(None) };
        // What follows the last entry is the closing, or part of another entry.
        let (whole, _) = body.rsplit_once(ENTRY_END).unwrap_or_default();
        let mut entries = whole.split(ENTRY_END).map(|entry| first_word(entry.trim_ascii()));
        let (Some(("Platform", platform)), Some(("HexCode", digits))) =
            (entries.next(), entries.next())
        else {
            return Err(if is_whole { "is damaged" } else { "is cut short" }.to_owned());
        };
        let (address, digits) = first_word(digits);
        if digits.len() / 2 > limits::CODE_BYTES {
            return Err(format!("is larger than {} MiB", limits::CODE_BYTES >> 20));
        }
        let mut code = Self::new(
            first_word(platform).0,
            u64::from_str_radix(address, 16).map_err(|_| "has a damaged address")?,
            hex::decode(digits).map_err(|_| "has damaged digits")?,
        );
        let lost = entries.filter(|&(key, rest)| code.take(key, rest).is_none()).count();
        if lost > 0 {
            code.flaws.push(format!("{lost} of the code's comments and tables cannot be read"));
        }
        code.comments.sort_by_key(|&(offset, _)| offset);
        Ok(Some(Self { is_cut: !is_whole, ..code }))
    }

    fn take(&mut self, key: &str, rest: &str) -> Option<()> {
        let (offset, rest) = first_word(rest);
        let offset = offset.parse().ok().filter(|&offset| offset <= self.bytes.len())?;
        let words = || <[&str; 3]>::try_from(Vec::from_iter(rest.split_ascii_whitespace())).ok();
        let (entries, key_bytes, distance_bytes, first_key) = match key {
            "Comment" | "OperandComment" => {
                self.comments.push((offset, rest.to_owned()));
                return Some(());
            }
            "JumpTable" => {
                let [format, low, high] = words()?;
                let key_bytes = match format {
                    "4" | "OFFSET" | "OFFSET_ONLY" => 0,
                    "8" | "KEY2_OFFSET" | "VALUE_AND_OFFSET" => 4,
                    _ => return None,
                };
                let [low, high] = [low, high].map(|key| key.parse::<i32>().ok().map(i64::from));
                (usize::try_from(high? - low? + 1).ok()?, key_bytes, 4, low?)
            }
            "LookupTable" => {
                let [pairs, key, distance] = words()?.map(|word| word.parse::<usize>().ok());
                let is_size = |size: &usize| (1..=8).contains(size);
                (pairs?, key.filter(is_size)?, distance.filter(is_size)?, 0)
            }
            _ => return None,
        };
        let entry_bytes = key_bytes + distance_bytes;
        let end = entries.checked_mul(entry_bytes)?.checked_add(offset)?;
        let table = CodeTable { bytes: offset..end, entry_bytes, key_bytes, first_key };
        (end <= self.bytes.len()).then(|| self.tables.push(table))
    }
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(' ').unwrap_or((text, ""))
}
