//! The numbers of a folder's compilations, which several runs may be writing at once.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::Path;

use crate::NAME_PREFIX;

/// Holds the last number that any run has taken. A dump is named only later, on another thread.
const COUNTER_FILE: &str = ".last-compilation";

/// The highest in the name of a dump, or 0.
pub(crate) fn highest_in(folder: &Path) -> u32 {
    let number =
        |name: OsString| name.to_str()?.strip_prefix(NAME_PREFIX)?.split_once('[')?.0.parse().ok();
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.filter_map(|entry| number(entry.file_name())).max().unwrap_or(0)
}

/// Takes the first number from `least` on that no run has taken.
pub(crate) fn claim(folder: &Path, least: u32) -> io::Result<u32> {
    let path = folder.join(COUNTER_FILE);
    let mut counter =
        File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    counter.lock()?;
    let last: u32 = io::read_to_string(&counter)?.parse().unwrap_or(0);
    let number = least.max(last.saturating_add(1));
    counter.rewind()?;
    counter.set_len(0)?;
    counter.write_all(number.to_string().as_bytes())?;
    Ok(number)
}
