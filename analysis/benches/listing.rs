//! Measures the listing of a graph that has been decoded, and of which nothing else is known yet.
//!
//!     cargo bench -p seaglass-analysis --bench listing -- FILE:GRAPH...

use std::error::Error;
use std::sync::Arc;
use std::time::{Duration, Instant};

use seaglass_analysis::Analysis;
use seaglass_analysis::listing::{Context, Folding, Listing};
use seaglass_formats::Dump;

/// The binary's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const SAMPLE: &str = "../samples/graalvm/TruffleHotSpotCompilation-2614[root_primesNext].bgv.gz:3";
const RUNS: usize = 5;

fn main() -> Result<(), Box<dyn Error>> {
    let mut addresses: Vec<_> =
        std::env::args().skip(1).filter(|it| !it.starts_with("--")).collect();
    addresses.extend(addresses.is_empty().then(|| SAMPLE.to_owned()));
    println!("| Nodes | Lines | Rows | Time, ms |\n|---|---|---|---|");
    for address in addresses {
        let (path, index) = address.rsplit_once(':').ok_or("an address is FILE:GRAPH")?;
        let (dump, index) = (Dump::open(path)?, index.parse()?);
        let graph = Arc::new(dump.graph(index)?);
        let (mut best, mut lines, mut rows) = (Duration::MAX, 0, 0);
        for _ in 0..RUNS {
            let (analysis, start) =
                (Analysis::in_dump(Arc::clone(&graph), &dump, index), Instant::now());
            let listing = Listing::new(&analysis, &Context::default());
            (lines, rows) = (listing.lines().len(), listing.rows(&Folding::default()).len());
            best = best.min(start.elapsed());
        }
        println!(
            "| {} | {lines} | {rows} | {:.0} |",
            graph.nodes().len(),
            best.as_secs_f64() * 1e3
        );
    }
    Ok(())
}
