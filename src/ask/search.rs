//! `seaglass search`: the nodes that match a query.

use std::ffi::OsString;
use std::fmt::Write;
use std::io;
use std::ops::ControlFlow;

use anyhow::bail;
use seaglass_analysis::query::{CHEAT_SHEET, GraphHits, Query, QueryError, Search};
use seaglass_formats::{NodeId, Progress};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::scope::{Scope, heading, place};
use crate::terminal::{Cell, Illustrated, Output, Table, escaped, for_each_selection, style, warn};

const EXAMPLES: &str = "\
Exits with 0 if a node matches, 1 if none does, and 2 on an error.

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
}

pub(super) fn finds_any(arguments: &Arguments) -> anyhow::Result<bool> {
    let query = Query::parse(&arguments.query).map_err(|error| marked(&arguments.query, &error))?;
    let mut searcher = Searcher::new(&query, arguments.json);
    let mut waiting = Scope::default();
    let mut nodes_to_wait_for = 0_usize;
    let opened = for_each_selection(&arguments.addresses, |selection| {
        let nodes = selection.graphs.iter().map(|&index| selection.dump.graphs()[index].nodes);
        nodes_to_wait_for = nodes_to_wait_for.saturating_sub(nodes.sum());
        waiting.add(selection)?;
        // Which compilation is the latest is not known until all are open.
        if nodes_to_wait_for == 0 && !query.chooses_graphs() {
            searcher.search(&std::mem::take(&mut waiting))?;
            nodes_to_wait_for = if searcher.has_found { NODES_WORTH_SEARCHING } else { 0 };
        }
        Ok(())
    });
    if query.chooses_graphs() {
        waiting.warn_of_unfinished();
    }
    searcher.search(&waiting)?;
    opened?;
    if searcher.unreadable > 0 {
        bail!("the search is incomplete: not all graphs could be read");
    }
    // A misspelt function must not pass for a clean one.
    if searcher.searched == 0 && query.chooses_graphs() {
        bail!(
            "no graph passes the query's function:, compilation: and phase: tests; \
             `seaglass compilations` shows what there is"
        );
    }
    Ok(searcher.has_found)
}

struct Searcher<'a> {
    query: &'a Query,
    output: Output,
    prints_json: bool,
    searched: usize,
    unreadable: usize,
    has_found: bool,
}

impl<'a> Searcher<'a> {
    fn new(query: &'a Query, prints_json: bool) -> Self {
        Self {
            query,
            output: Output::new(),
            prints_json,
            searched: 0,
            unreadable: 0,
            has_found: false,
        }
    }

    fn search(&mut self, scope: &Scope) -> io::Result<()> {
        let search = Search::new(self.query, &scope.compilations())
            .only(|graph| scope.includes(graph))
            .with_lines(!self.prints_json);
        self.searched += search.graph_count();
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
                }))?;
            }
            return self.output.flush();
        }
        let mut table = Table::new(&[]);
        for hit in &found.hits {
            let line = Cell::text(hit.guest_line.as_deref().unwrap_or_default());
            table.row([Cell::id(hit.id), Cell::text(&hit.name), line.styled(style::FAINT)]);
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
