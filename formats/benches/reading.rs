//! Measures listing, decoding and jumping, on a dump joined to itself up to 56 MB and to 560 MB.
//!
//!     cargo bench -p seaglass-formats -- [ABSOLUTE PATH OF A .bgv.gz FILE]
//!
//! Each time is the best of several runs. `gzip -dc` on the same data is the yardstick.

use std::error::Error;
use std::fs::{self, File};
use std::hint::black_box;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use flate2::read::MultiGzDecoder;
use seaglass_formats::Dump;

/// The binary's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const SAMPLE: &str = "../samples/graalvm/TruffleHotSpotCompilation-2614[root_primesNext].bgv.gz";
const SMALL_BYTES: usize = 56_000_000;
const GROWTH: usize = 10;
const RUNS: usize = 5;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    let argument = std::env::args().skip(1).find(|argument| !argument.starts_with("--"));
    let compressed = fs::read(argument.as_deref().unwrap_or(SAMPLE))?;
    let mut plain = Vec::new();
    MultiGzDecoder::new(&compressed[..]).read_to_end(&mut plain)?;
    let copies = SMALL_BYTES.div_ceil(plain.len());

    let folder = tempfile::tempdir()?;
    let joined = |name: &str, bytes: &[u8], copies: usize| -> Outcome<PathBuf> {
        let path = folder.path().join(name);
        let mut file = File::create(&path)?;
        (0..copies).try_for_each(|_| file.write_all(bytes))?;
        Ok(path)
    };
    let small_gzip = joined("small.bgv.gz", &compressed, copies)?;
    let small = joined("small.bgv", &plain, copies)?;
    let large_gzip = joined("large.bgv.gz", &compressed, copies * GROWTH)?;
    let large = joined("large.bgv", &plain, copies * GROWTH)?;

    println!("small: {} MB; large: {GROWTH} times that", plain.len() * copies / 1_000_000);
    let mut gzip = Command::new("gzip");
    gzip.arg("-dc").arg(&small_gzip).stdout(Stdio::null());
    report("gzip -dc, small", RUNS, || Ok(gzip.status()?))?;
    let dump = report("list, small", RUNS, || Ok(Dump::open(&small)?))?;
    report("decode every graph, small", RUNS, || decode_all(&dump))?;
    report("list, small, gzip", RUNS, || Ok(Dump::open(&small_gzip)?))?;
    list_and_jump("large", RUNS, &large)?;
    list_and_jump("large, gzip", 1, &large_gzip)
}

fn decode_all(dump: &Dump) -> Outcome<()> {
    let mut reader = dump.reader();
    for entry in dump.graphs() {
        black_box(reader.graph(entry.index)?);
    }
    Ok(())
}

/// The last graph is set against its twin in the first copy, which has the same size.
fn list_and_jump(name: &str, runs: usize, path: &Path) -> Outcome<()> {
    let dump = report(&format!("list, {name}"), runs, || Ok(Dump::open(path)?))?;
    let last = dump.graphs().last().ok_or("the dump has no graphs")?;
    let twin = dump.graphs().iter().find(|entry| entry.size() == last.size()).unwrap_or(last);
    for (which, index) in
        [("first graph", 0), ("last graph's twin", twin.index), ("last graph", last.index)]
    {
        let nodes = dump.graphs()[index].nodes;
        report(&format!("  {which} ({nodes} nodes)"), RUNS, || Ok(dump.graph(index)?))?;
    }
    Ok(())
}

/// Prints the best time.
fn report<T>(name: &str, runs: usize, mut work: impl FnMut() -> Outcome<T>) -> Outcome<T> {
    let (mut best, mut result) = (Duration::MAX, None);
    for _ in 0..runs {
        drop(result.take());
        let start = Instant::now();
        result = Some(work()?);
        best = best.min(start.elapsed());
    }
    println!("{name:<40} {:>8.1} ms", best.as_secs_f64() * 1e3);
    Ok(result.ok_or("no runs")?)
}
