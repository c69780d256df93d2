//! Whatever machine code some bytes hold can be read, and each of its bytes is on one line.

#![no_main]

use std::sync::Arc;

use seaglass_analysis::machine::MachineCode;
use seaglass_formats::CodeFile;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(file) = CodeFile::from_bytes("fuzz", bytes.to_vec()) else { return };
    for code in MachineCode::all_in(&Arc::new(file)) {
        let stages = (0..code.unit().stages().count()).map(|stage| code.lir(stage, None));
        for assembly in stages.chain([code.assembly(None)]).flatten() {
            let lines = assembly.lines();
            assert_eq!(lines.iter().map(|line| line.bytes.len()).sum::<usize>(), assembly.size());
            assert!(lines.iter().all(|line| line.target.is_none_or(|it| it < lines.len())));
            assert!(assembly.text(0..lines.len()).lines().count() >= lines.len());
        }
    }
});
