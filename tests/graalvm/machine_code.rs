//! The disassembly of fresh machine code, against objdump's.

use std::collections::BTreeSet;
use std::process::Command;

use crate::common::Outcome;
use crate::recording::{Recording, js, text};

/// The offsets at which objdump finds instructions.
fn by_objdump(code: &[u8]) -> BTreeSet<usize> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, code).unwrap();
    let machine = if cfg!(target_arch = "x86_64") { "i386:x86-64" } else { "aarch64" };
    let options = ["-Dz", "-b", "binary", "--no-show-raw-insn", "-m", machine];
    let listing = Outcome::of(Command::new("objdump").args(options).arg(file.path())).succeeds();
    let offsets = listing.stdout.lines().filter_map(|line| line.split_once(":\t"));
    offsets.map(|(offset, _)| usize::from_str_radix(offset.trim(), 16).unwrap()).collect()
}

#[test]
fn instructions_start_where_objdump_says() {
    let mut entries = 0;
    for recording in [Recording::new("switches", "Switches.java"), js("js")] {
        let files = recording.files("", ".cfg");
        assert!(files.len() >= 3, "{}", recording.name);
        for file in files.iter().take(6) {
            let (mut code, mut starts, mut data) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
            let rows = recording.json(&["asm", file.to_str().unwrap()]);
            for row in &rows {
                let (digits, start) = (text(&row["bytes"]), code.len());
                let byte = |at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap();
                code.extend((0..digits.len()).step_by(2).map(byte));
                if row["target"].is_u64() && row["kind"] == "data" {
                    // objdump knows of no tables. One-byte instructions keep it in step.
                    code[start..].fill(0x90);
                    data.extend(start..code.len());
                    entries += 1;
                } else {
                    starts.insert(start);
                }
            }
            assert_eq!(starts, &by_objdump(&code) - &data, "{}", file.display());
            assert!(rows.iter().any(|row| row["guest_line"].is_u64()), "{}", file.display());
        }
    }
    assert!(entries > 0, "no jump table was met");
}
