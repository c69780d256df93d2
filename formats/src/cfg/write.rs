//! Writes machine code as Graal does, and the samples that Seaglass adds.

use std::io::{self, Write};

use super::hex_code::{ENTRY_END, OPENING};
use super::{CodeSamples, HexCode, OWN_VERSION};

/// Writes a `.cfg` file with one compilation's code and its comments.
pub fn write_code(out: &mut impl Write, name: &str, code: &HexCode) -> io::Result<()> {
    let name = inert(name);
    let date = chrono::Utc::now().timestamp_millis();
    writeln!(out, "begin_compilation\n  name \" {name}\"\n  method \"{name}\"\n  date {date}")?;
    writeln!(out, "  seaglass {OWN_VERSION}\nend_compilation")?;
    writeln!(out, "begin_cfg\n  name \"After code installation\"\nend_cfg")?;
    writeln!(out, "begin_nmethod\n  {OPENING}")?;
    writeln!(out, "  Platform {} 64 {ENTRY_END}", inert(&code.platform))?;
    writeln!(out, "  HexCode {:x} {} {ENTRY_END}", code.address, hex::encode(&code.bytes))?;
    for (offset, comment) in &code.comments {
        writeln!(out, "  Comment {offset} {} {ENTRY_END}", inert(comment))?;
    }
    for table in &code.tables {
        let (start, size) = (table.bytes.start, table.entry_bytes);
        let entries = table.bytes.len() / size.max(1);
        let (low, high) = (table.first_key, table.first_key + entries as i64 - 1);
        match table.key_bytes {
            0 => writeln!(out, "  JumpTable {start} {size} {low} {high} {ENTRY_END}")?,
            key => {
                writeln!(out, "  LookupTable {start} {entries} {key} {} {ENTRY_END}", size - key)?
            }
        }
    }
    writeln!(out, "  HexCodeFile>>> <|@\nend_nmethod")
}

/// Writes what is appended to such a file, to say where in its code the time went.
pub fn write_code_samples(out: &mut impl Write, samples: &CodeSamples) -> io::Result<()> {
    writeln!(out, "begin_samples\n  total {}", samples.total)?;
    samples.hits.iter().try_for_each(|(offset, hits)| writeln!(out, "  at {offset} {hits}"))?;
    writeln!(out, "end_samples")
}

/// The format has no escapes, so a name must not end its line or its entry.
fn inert(text: &str) -> String {
    text.replace(['\n', '\r'], " ").replace("|@", "| @")
}
