//! Measures indexing a `.cfg` file that is joined to itself up to 100 MB, and reading its last code.
//!
//!     cargo bench -p seaglass-formats --bench code -- [ABSOLUTE PATH OF A .cfg.gz FILE]

use std::error::Error;
use std::fs;
use std::io::Read;
use std::time::{Duration, Instant};

use flate2::read::MultiGzDecoder;
use seaglass_formats::{CodeFile, Progress};

const SAMPLE: &str = "../tests/fixtures/switches/hotText.cfg.gz";
const BYTES: usize = 100_000_000;
const RUNS: usize = 5;

fn main() -> Result<(), Box<dyn Error>> {
    let argument = std::env::args().skip(1).find(|argument| !argument.starts_with("--"));
    let compressed = fs::read(argument.as_deref().unwrap_or(SAMPLE))?;
    let mut plain = Vec::new();
    MultiGzDecoder::new(&compressed[..]).read_to_end(&mut plain)?;
    let copies = BYTES.div_ceil(plain.len());

    let folder = tempfile::tempdir()?;
    for (name, bytes) in [("code.cfg", plain), ("code.cfg.gz", compressed)] {
        let path = folder.path().join(name);
        fs::write(&path, bytes.repeat(copies))?;
        let [mut indexing, mut reading] = [Duration::MAX; 2];
        for _ in 0..RUNS {
            let start = Instant::now();
            let file = CodeFile::open(&path, &Progress::default())?;
            indexing = indexing.min(start.elapsed());
            let start = Instant::now();
            file.code(file.units().last().ok_or("the file has no compilation")?)?;
            reading = reading.min(start.elapsed());
        }
        println!("{name:<12} index {indexing:>8.1?}, last code {reading:>8.1?}");
    }
    Ok(())
}
