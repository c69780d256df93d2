//! Measures indexing a file of IGV's XML that is joined to itself up to 100 MB and to 1 GB, and
//! decoding its last graph.
//!
//!     cargo bench -p seaglass-formats --bench xml -- ABSOLUTE PATH OF AN .xml.gz FILE

use std::error::Error;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::time::{Duration, Instant};

use flate2::read::MultiGzDecoder;
use seaglass_formats::Dump;

/// The binary's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const SIZES: [usize; 2] = [100_000_000, 1_000_000_000];
const RUNS: usize = 3;

fn main() -> Result<(), Box<dyn Error>> {
    let argument = std::env::args().skip(1).find(|argument| !argument.starts_with("--"));
    let mut plain = Vec::new();
    let compressed = fs::read(argument.ok_or("name an .xml.gz file")?)?;
    MultiGzDecoder::new(&compressed[..]).read_to_end(&mut plain)?;
    let folder = tempfile::tempdir()?;
    for size in SIZES {
        let path = folder.path().join("graphs.xml");
        let mut file = File::create(&path)?;
        (0..size.div_ceil(plain.len())).try_for_each(|_| file.write_all(&plain))?;
        let [mut indexing, mut decoding] = [Duration::MAX; 2];
        for _ in 0..RUNS {
            let start = Instant::now();
            let dump = Dump::open(&path)?;
            indexing = indexing.min(start.elapsed());
            let start = Instant::now();
            dump.graph(dump.graphs().len().saturating_sub(1))?;
            decoding = decoding.min(start.elapsed());
        }
        let (megabytes, seconds) = (size / 1_000_000, indexing.as_secs_f64());
        let speed = megabytes as f64 / seconds;
        println!(
            "{megabytes:>5} MB: index {seconds:.2} s, {speed:.0} MB/s; last graph {decoding:.1?}"
        );
    }
    Ok(())
}
