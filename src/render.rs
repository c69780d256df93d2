//! `seaglass render`: draws a graph, or part of one, into a file.

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::str::FromStr;

use anyhow::{Context, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use seaglass_analysis::Analysis;
use seaglass_analysis::query::Query;
use seaglass_analysis::run::Overlay;
use seaglass_analysis::simplify::{Fold, Style, Switch, UnknownName, View};
use seaglass_formats::{Node, NodeId};
use seaglass_layout::export::{self, Format};
use seaglass_layout::paint::{Colouring, Fills, Theme};
use seaglass_layout::{Picture, Rule};

use crate::terminal::{ensure_not_input, open_graph, warn, write_file};

/// Draw a graph as SVG, PNG, PDF, DOT, Mermaid or geometry JSON
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  seaglass render 'dump.bgv:before lowering' --out graph.svg
  seaglass render dump.bgv:3 --style blocks --colour frequency --theme dark --out blocks.png
  seaglass render dump.bgv:3:303 --depth 1 --curved --out around-303.pdf
  seaglass render dump.bgv:3 --without hide-state --fold-loop 412 --out graph.mmd
  seaglass render dump.bgv:3 --diff dump.bgv:2 --out changes.svg
  seaglass render dump.bgv:3 --mark is:allocation --hide-matching is:guard --out marked.svg")]
pub(crate) struct Arguments {
    /// The graph to draw. With a node, only that node and its neighbours are drawn
    #[arg(value_name = "FILE:GRAPH[:NODE]")]
    address: OsString,
    /// The file to write: .svg, .png, .pdf, .dot, .mmd or .json
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    /// How much of the graph to show
    #[arg(long, default_value = "simple", value_parser = one_of(Style::ALL, |style| PossibleValue::new(style.name()).help(style.description())))]
    style: Style,
    /// Turn these simplifications on
    #[arg(long, value_name = "SWITCH", value_delimiter = ',', value_parser = switch())]
    with: Vec<Switch>,
    /// Turn these simplifications off. The names are those of --with
    #[arg(long, value_name = "SWITCH", value_delimiter = ',', value_parser = switch(), hide_possible_values = true)]
    without: Vec<Switch>,
    /// Draw only these nodes and, faintly, their neighbours
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    nodes: Vec<NodeId>,
    /// Also draw the nodes up to this many edges from those chosen
    #[arg(long, value_name = "EDGES", default_value_t = 0)]
    depth: usize,
    /// Leave out the faint neighbours of the chosen nodes
    #[arg(long)]
    no_neighbours: bool,
    /// Leave out these nodes
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    hide: Vec<NodeId>,
    /// Leave out the nodes that match a query of `seaglass search`. May be repeated
    #[arg(long, value_name = "QUERY")]
    hide_matching: Vec<String>,
    /// Give the nodes that match a query a colour of their own. May be repeated; later ones win
    #[arg(long, value_name = "QUERY")]
    mark: Vec<String>,
    /// Show what was added, removed and changed since this older graph
    #[arg(long, value_name = "FILE:GRAPH")]
    diff: Option<OsString>,
    /// Draw the innermost loop round each of these nodes as one node
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    fold_loop: Vec<NodeId>,
    /// Draw the innermost inlined call round each of these nodes as one node
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    fold_call: Vec<NodeId>,
    /// Draw the guest's bytecode instruction round each of these nodes as one node. For all, use --with fold-bytecode
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    fold_bytecode: Vec<NodeId>,
    /// What the colour of a node says
    #[arg(long, alias = "color", default_value = "auto", value_parser = one_of(Colouring::ALL, |colouring| colouring.name().into()))]
    colour: Colouring,
    /// The palette
    #[arg(long, default_value = "light", value_parser = one_of(Theme::ALL, |theme| theme.name().into()))]
    theme: Theme,
    /// Draw curved edges, for a slide or a bug report. Only for small graphs and extracts
    #[arg(long)]
    curved: bool,
}

fn one_of<T>(choices: &[T], offer: fn(T) -> PossibleValue) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err = UnknownName> + Copy + Send + Sync + 'static,
{
    PossibleValuesParser::new(choices.iter().copied().map(offer)).try_map(|name| name.parse::<T>())
}

fn switch() -> impl TypedValueParser<Value = Switch> {
    one_of(Switch::ALL, |switch| PossibleValue::new(switch.name()).help(switch.description()))
}

pub(crate) fn execute(mut arguments: Arguments) -> anyhow::Result<ExitCode> {
    let format = Format::of_path(&arguments.out)?;
    let rules = arguments.rules()?;
    let open = open_graph(&arguments.address)?;
    ensure_not_input(&arguments.out, open.dump.path())?;
    arguments.nodes.extend(open.node()?.map(Node::id));
    let own = open.analysis();
    let overlay = arguments.diff.as_ref().map(|older| {
        let older = open_graph(older)?;
        ensure!(older.address.node.is_none(), "--diff takes a graph, not a node");
        ensure_not_input(&arguments.out, older.dump.path())?;
        Ok(Overlay::new(&older.analysis(), &own, open.shares_ids_with(&older)))
    });
    let overlay = overlay.transpose()?;
    let analysis = overlay.as_ref().map_or(&own, |overlay| &overlay.merged);

    let (graph, flow) = (&**analysis.graph(), analysis.flow());
    let mut view = arguments.view(analysis)?;
    if view.is_on(Switch::Instructions) && !analysis.has_bytecode_indices() {
        warn("no bytecode index can be inferred from this graph, so no instruction is folded");
    }
    for query in arguments.hide_matching.iter().chain(&arguments.mark) {
        Query::parse(query)?.caveats(analysis).iter().for_each(warn);
    }
    let mut fills = Fills::new(graph, flow, arguments.colour, arguments.theme);
    if arguments.colour == Colouring::Time {
        match open.node_time(&own) {
            Some(time) => fills.mark_time(graph, &time),
            None => {
                warn("this graph's code has no samples; `seaglass run --cpusampler` takes them")
            }
        }
    }
    if let Some(overlay) = &overlay {
        fills.mark_diff(&overlay.statuses, arguments.theme);
    }
    for rule in &rules {
        rule.narrow(&mut view, analysis);
        fills.mark_rule(rule, analysis);
    }
    let picture = if arguments.curved {
        Picture::curved(graph, flow, &view)?
    } else {
        Picture::new(graph, flow, &view)
    };
    if let Some(shortcoming) = export::shortcoming(&picture, &fills, format) {
        warn(&shortcoming);
    }
    let bytes = export::to_bytes(&picture, &fills, format)?;
    write_file(&arguments.out, |file| Ok(file.write_all(&bytes)?))?;
    Ok(ExitCode::SUCCESS)
}

impl Arguments {
    fn rules(&self) -> anyhow::Result<Vec<Rule>> {
        let hiding = self.hide_matching.iter().map(|query| (query, Rule::hiding(query)));
        let marks = self.mark.iter().zip(Rule::COLOURS.into_iter().cycle());
        let marking = marks.map(|(query, colour)| (query, Rule::colouring(query, colour)));
        (hiding.chain(marking))
            .map(|(query, rule)| rule.with_context(|| format!("in the query `{query}`")))
            .collect()
    }

    fn view(&self, analysis: &Analysis) -> anyhow::Result<View> {
        let (graph, flow) = (&**analysis.graph(), analysis.flow());
        for &id in [&self.nodes, &self.hide, &self.fold_loop, &self.fold_call, &self.fold_bytecode]
            .into_iter()
            .flatten()
        {
            ensure!(graph.node(id).is_some(), "the graph \"{}\" has no node {id}", graph.name());
        }
        let mut view = View::new(self.style);
        for &switch in &self.with {
            view.set(switch, true);
        }
        for &switch in &self.without {
            view.set(switch, false);
        }
        view.hide(self.hide.iter().copied());
        let loops = self.fold_loop.iter().map(|&id| {
            let innermost = Fold::loops_around(graph, flow, id).next();
            innermost.with_context(|| format!("node {id} is not in a loop"))
        });
        let calls = self.fold_call.iter().map(|&id| {
            let innermost = Fold::calls_around(graph, id).next();
            innermost.with_context(|| format!("node {id} is not in an inlined call"))
        });
        let instructions = self.fold_bytecode.iter().map(|&id| {
            let instruction = Fold::instruction_around(analysis, id);
            instruction
                .with_context(|| format!("no frame state places node {id} in an instruction"))
        });
        for fold in loops.chain(calls).chain(instructions) {
            let fold = fold?;
            if !view.is_folded(&fold) {
                view.toggle_fold(fold);
            }
        }
        if !self.nodes.is_empty() {
            view.extract_around(graph, flow, &self.nodes, self.depth);
            view.set_faint_neighbours(!self.no_neighbours);
        }
        Ok(view)
    }
}
