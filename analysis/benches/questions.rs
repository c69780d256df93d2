//! Measures a search of one graph, a diff of two, and a search of a whole folder.
//!
//!     cargo bench -p seaglass-analysis -- [SEARCH.bgv.gz [DIFF.bgv.gz [FOLDER.bgv.gz]]]
//!
//! Paths are absolute. A graph or a dump that is smaller than the measurement calls for is repeated
//! until it is large enough. Each time is the best of several runs.

use std::error::Error;
use std::fs::{self, File};
use std::hint::black_box;
use std::io::Read;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use flate2::read::MultiGzDecoder;
use seaglass_analysis::Analysis;
use seaglass_analysis::compilation::Compilation;
use seaglass_analysis::diff::GraphDiff;
use seaglass_analysis::findings::Report;
use seaglass_analysis::query::{Query, Search};
use seaglass_formats::{Dump, Graph, Node, NodeId, Progress, dump_files, open_all};

/// The binary's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const SAMPLE: &str = "../samples/graalvm/TruffleHotSpotCompilation-2614[root_primesNext].bgv.gz";
const SEARCH_NODES: usize = 60_000;
const DIFF_NODES: usize = 16_000;
const FOLDER_BYTES: usize = 560_000_000;
/// The second graph of a diff lacks one node in this many.
const DROPPED_EVERY: usize = 100;
const RUNS: usize = 5;
const QUERIES: [&str; 6] = [
    "Read",
    "stamp=^a!# and not class=Constant",
    "is:memory and input(is:phi)",
    "(is:allocation or is:call) and in:loop",
    "line:1-999",
    "nodeSourcePosition=DynamicObject",
];

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    let paths: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    let path = |position: usize| Path::new(paths.get(position).map_or(SAMPLE, String::as_str));
    search_graph(path(0))?;
    diff_graphs(path(1))?;
    search_folder(path(2))
}

fn search_graph(path: &Path) -> Outcome<()> {
    let graph = grown(&largest_graph(path)?, SEARCH_NODES);
    println!(
        "search of {} nodes: first query on a fresh graph, and later ones",
        graph.nodes().len()
    );
    for text in QUERIES {
        let query = Query::parse(text)?;
        let first = best_time(|| Analysis::new(graph.clone()), |fresh| query.search(fresh));
        let analysis = Analysis::new(graph.clone());
        let hits = query.search(&analysis).len();
        black_box(analysis.stacks());
        let later = best_time(|| (), |()| query.search(&analysis));
        println!("  {text:<42} {first:>8.1?} {later:>8.1?} {hits:>6} hits");
    }
    let findings = best_time(|| Analysis::new(graph.clone()), |fresh| Report::new(fresh, None));
    println!("findings {findings:.1?}");
    Ok(())
}

fn diff_graphs(path: &Path) -> Outcome<()> {
    let old = grown(&largest_graph(path)?, DIFF_NODES);
    let kept =
        || (0..).zip(old.nodes()).filter(|(n, _)| n % DROPPED_EVERY != 0).map(|(_, node)| node);
    let next_phase = Graph::new("", kept().cloned().collect());
    let other_run =
        Graph::new("", kept().map(|node| renumbered(node, |id| NodeId::MAX - id)).collect());
    println!("diff of {} nodes", old.nodes().len());
    let by_id: fn(&Analysis, &Analysis) -> GraphDiff = GraphDiff::by_id;
    for (name, new, diff) in
        [("two phases", next_phase, by_id), ("two runs", other_run, GraphDiff::by_content)]
    {
        let fresh = || (Analysis::new(old.clone()), Analysis::new(new.clone()));
        let time = best_time(fresh, |(old, new)| diff(old, new));
        let (old, new) = fresh();
        println!("  {name:<42} {time:>8.1?} {}", diff(&old, &new).counts());
    }
    Ok(())
}

/// From the folder's name to the last hit, as the window does it: index all, then search all.
fn search_folder(path: &Path) -> Outcome<()> {
    let mut plain = Vec::new();
    MultiGzDecoder::new(File::open(path)?).read_to_end(&mut plain)?;
    let (folder, copies) = (tempfile::tempdir()?, FOLDER_BYTES.div_ceil(plain.len()));
    (0..copies)
        .try_for_each(|copy| fs::write(folder.path().join(format!("{copy}.bgv")), &plain))?;
    println!(
        "search of {} MB in {copies} files: indexed, first hit, done",
        plain.len() * copies / 1_000_000
    );
    for text in ["LoadField", QUERIES[3]] {
        let (query, progress, start) = (Query::parse(text)?, Progress::default(), Instant::now());
        let mut dumps = Vec::new();
        open_all(&dump_files(folder.path()), &progress, |_, dump| dumps.push(dump.map(Arc::new)));
        let compilations =
            Compilation::find_all(&dumps.into_iter().collect::<Result<Vec<_>, _>>()?);
        let (indexed, mut first, mut hits) = (start.elapsed(), None, 0);
        Search::new(&query, &compilations).run(&progress, |found| {
            first.get_or_insert_with(|| start.elapsed());
            hits += found.map_or(0, |found| found.hits.len());
            ControlFlow::Continue(())
        });
        let (first, done) = (first.unwrap_or_default(), start.elapsed());
        println!("  {text:<42} {indexed:>8.1?} {first:>8.1?} {done:>8.1?} {hits:>7} hits");
    }
    Ok(())
}

fn largest_graph(path: &Path) -> Outcome<Graph> {
    let dump = Dump::open(path)?;
    let largest =
        dump.graphs().iter().max_by_key(|entry| entry.nodes).ok_or("the dump is empty")?;
    Ok(dump.graph(largest.index)?)
}

/// As many copies of the graph, side by side, as make it at least that large.
fn grown(graph: &Graph, nodes: usize) -> Graph {
    let stride = graph.nodes().iter().map(Node::id).max().unwrap_or(0) + 1;
    let copies = (0..).take(nodes.div_ceil(graph.nodes().len()));
    let copy =
        |n: NodeId| graph.nodes().iter().map(move |node| renumbered(node, |id| id + n * stride));
    Graph::new("", copies.flat_map(copy).collect())
}

fn renumbered(node: &Node, new_id: impl Fn(NodeId) -> NodeId) -> Node {
    let bare =
        Node::new(new_id(node.id()), node.class()).with_properties(node.properties().clone());
    node.ports().fold(bare, |copy, (port, ids)| {
        copy.with_edges(port.name(), ids.iter().map(|&id| if id < 0 { id } else { new_id(id) }))
    })
}

fn best_time<I, R>(prepare: impl Fn() -> I, work: impl Fn(&I) -> R) -> Duration {
    let run = |_| {
        let input = prepare();
        let start = Instant::now();
        black_box(work(&input));
        start.elapsed()
    };
    (0..RUNS).map(run).min().unwrap_or_default()
}
