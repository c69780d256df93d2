//! `seaglass search`: the nodes that match a query.

use std::ffi::OsString;
use std::fmt::Write;
use std::io;
use std::ops::ControlFlow;

use anyhow::bail;
use seaglass_analysis::query::{Audit, CHEAT_SHEET, Caveat, GraphHits, Query, QueryError, Search};
use seaglass_analysis::run::Caveats;
use seaglass_formats::{NodeId, Progress};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::scope::{Scope, heading, place};
use crate::terminal::{
    Cell, Illustrated, Output, Table, bytecode_json, escaped, for_each_selection, style, warn,
};

const EXAMPLES: &str = "\
Exits with 0 if a node matches, 1 if none does, and 2 on an error or if the dumps cannot tell.

Examples:
  seaglass search LoadField 'graal_dumps:before lowering'
  seaglass search 'line:sieve.sl:41 and is:guard' graal_dumps
  seaglass search 'function:work phase:optimized in:loop (is:allocation or is:call)' graal_dumps";

/// Files are searched as they are opened, once enough of them have come to keep all cores busy.
const NODES_WORTH_SEARCHING: usize = 200_000;
/// How much of a malformed query is shown on each side of the fault, in characters.
const ERROR_CONTEXT: usize = 60;

/// Find nodes by name, property, kind, loop or source line
#[derive(clap::Args)]
#[command(after_help = help())]
pub(crate) struct Arguments {
    /// What to find
    query: String,
    /// A file or folder, with :GRAPH for only the graphs at that position or phase
    #[arg(required = true, value_name = "ADDRESS", value_hint = clap::ValueHint::AnyPath)]
    addresses: Vec<OsString>,
    /// Print one JSON object per node
    #[arg(long)]
    json: bool,
}

fn help() -> String {
    let mut help = String::from("Queries:\n");
    for (example, meaning) in CHEAT_SHEET {
        _ = writeln!(help, "  {example:<21}{meaning}");
    }
    format!("{help}\n{EXAMPLES}")
}

#[derive(Serialize)]
struct Found<'a> {
    id: NodeId,
    name: &'a str,
    class: &'a str,
    bytecode: serde_json::Value,
}

pub(super) fn finds_any(arguments: &Arguments) -> anyhow::Result<bool> {
    let query = Query::parse(&arguments.query).map_err(|error| marked(&arguments.query, &error))?;
    let audit = Audit::new(&query);
    let mut searcher = Searcher::new(&query, &audit, arguments.json);
    let mut waiting = Scope::default();
    // If nothing is found, a compilation that stopped early may be why.
    let mut unfinished = Caveats::default();
    let mut nodes_to_wait_for = 0_usize;
    let opened = for_each_selection(&arguments.addresses, |selection| {
        let nodes = selection.graphs.iter().map(|&index| selection.dump.graphs()[index].nodes);
        nodes_to_wait_for = nodes_to_wait_for.saturating_sub(nodes.sum());
        waiting.add(selection)?;
        // Which compilation is the latest is not known until all are open.
        if nodes_to_wait_for == 0 && !query.chooses_graphs() {
            let opened = std::mem::take(&mut waiting);
            searcher.search(&opened)?;
            if !searcher.has_found {
                opened.add_caveats_to(&mut unfinished);
            }
            nodes_to_wait_for = if searcher.has_found { NODES_WORTH_SEARCHING } else { 0 };
        }
        Ok(())
    });
    if query.chooses_graphs() {
        waiting.warn_of_unfinished();
    }
    searcher.search(&waiting)?;
    opened?;
    if !searcher.has_found {
        unfinished.warnings().into_iter().for_each(warn);
    }
    let caveats = audit.caveats();
    caveats.iter().for_each(warn);
    if searcher.unreadable > 0 {
        bail!("the search is incomplete: not all graphs could be read");
    }
    if !searcher.has_found && caveats.iter().any(Caveat::leaves_answer_open) {
        bail!("nothing was found, but this search cannot show that there is nothing");
    }
    Ok(searcher.has_found)
}

struct Searcher<'a> {
    query: &'a Query,
    audit: &'a Audit<'a>,
    output: Output,
    prints_json: bool,
    unreadable: usize,
    has_found: bool,
}

impl<'a> Searcher<'a> {
    fn new(query: &'a Query, audit: &'a Audit<'a>, prints_json: bool) -> Self {
        Self { query, audit, output: Output::new(), prints_json, unreadable: 0, has_found: false }
    }

    fn search(&mut self, scope: &Scope) -> io::Result<()> {
        let search = Search::new(self.query, &scope.compilations())
            .audited_by(self.audit)
            .only(|graph| scope.includes(graph))
            .with_lines(!self.prints_json);
        let mut outcome = Ok(());
        search.run(&Progress::default(), |found| {
            match found {
                Ok(found) => outcome = self.print(&found),
                Err(error) => {
                    self.unreadable += 1;
                    warn(error);
                }
            }
            if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        outcome
    }

    fn print(&mut self, found: &GraphHits) -> io::Result<()> {
        let is_first = !std::mem::replace(&mut self.has_found, true);
        if self.prints_json {
            for hit in &found.hits {
                self.output.json(&place(&found.graph).with(Found {
                    id: hit.id,
                    name: &hit.name,
                    class: &hit.class,
                    bytecode: bytecode_json(hit.bytecode.as_ref()),
                }))?;
            }
            return self.output.flush();
        }
        let mut table = Table::new(&[]);
        for hit in &found.hits {
            let line = hit.guest_line.as_deref();
            let bytecode = hit.bytecode.as_ref().map(|index| index.beside(line));
            let place = [line.unwrap_or_default()].into_iter().chain(bytecode.as_deref());
            let place = place.map(|text| Cell::text(text).styled(style::FAINT));
            table.row([Cell::id(hit.id), Cell::text(hit.plain_name())].into_iter().chain(place));
        }
        if !is_first {
            self.output.end_line()?;
        }
        self.output.line(style::HEADING, heading(&found.graph))?;
        table.print(&mut self.output)?;
        self.output.flush()
    }
}

/// The error, then the query with a mark under the fault.
fn marked(query: &str, error: &QueryError) -> Illustrated {
    let span = error.span();
    let head = |text: &str| text.chars().take(ERROR_CONTEXT).collect::<String>();
    let skipped = query[..span.start].chars().count().saturating_sub(ERROR_CONTEXT);
    let before: String = query[..span.start].chars().skip(skipped).collect();
    let [before, fault, after] = [before, head(&query[span.clone()]), head(&query[span.end..])]
        .map(|part| escaped(&part).into_owned());
    let indent = " ".repeat(before.width());
    let mark = "^".repeat(fault.width().max(1));
    let lines = vec![format!("{before}{fault}{after}"), format!("{indent}{mark}")];
    Illustrated { message: format!("in the query: {error}"), lines }
}
