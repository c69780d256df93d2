//! `seaglass flame`: what made a graph big, as a tree of guest lines and interpreter methods.

use std::ffi::OsString;

use seaglass_analysis::Analysis;
use seaglass_analysis::stack::{Flame, FlameLevels, NO_POSITIONS_ADVICE};
use serde_json::json;

use super::one_of;
use crate::terminal::{Cell, Output, Table, open_graph, warn};

const EXAMPLES: &str = "\
Examples:
  seaglass flame 'dump.bgv:before lowering'
  seaglass flame dump.bgv:3 --frames interpreter --least 5";

/// Deeper bars are not indented further, so that the output stays linear in their number.
const MAX_INDENT: usize = 100;

/// Count a graph's nodes by the guest lines and interpreter methods that they came from
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// The graph
    #[arg(value_name = "FILE:GRAPH", value_hint = clap::ValueHint::FilePath)]
    address: OsString,
    /// Which frames to count by [default: guest, if the graph has any]
    #[arg(long, value_parser = one_of(FlameLevels::ALL, FlameLevels::name))]
    frames: Option<FlameLevels>,
    /// Leave out what has less than this share of the nodes
    #[arg(long, value_name = "PERCENT", default_value_t = 1.0)]
    least: f64,
    /// Print one JSON object per line of the tree
    #[arg(long)]
    json: bool,
}

pub(super) fn execute(arguments: &Arguments) -> anyhow::Result<()> {
    let analysis = Analysis::new(open_graph(&arguments.address)?.graph);
    if analysis.stacks().is_empty() {
        warn(NO_POSITIONS_ADVICE);
    }
    let usual =
        if analysis.stacks().has_guest_frames() { FlameLevels::Guest } else { FlameLevels::All };
    let flame = Flame::new(&analysis, arguments.frames.unwrap_or(usual));
    let total = analysis.graph().nodes().len().max(1) as f64;
    let (mut output, mut table) = (Output::new(), Table::new(&["nodes", "share", "own", "from"]));
    for bar in flame.bars() {
        let (nodes, own, depth) = (bar.extent.len(), bar.own, bar.depth);
        let percent = 100.0 * nodes as f64 / total;
        if percent < arguments.least {
            continue;
        }
        if arguments.json {
            output
                .json(&json!({"label": bar.label, "depth": depth, "nodes": nodes, "own": own}))?;
        } else {
            let label = Cell::text(format!("{}{}", " ".repeat(depth.min(MAX_INDENT)), bar.label));
            table.row([
                Cell::number(nodes),
                Cell::number(format!("{percent:.0}%")),
                Cell::number(own),
                label,
            ]);
        }
    }
    table.print(&mut output)?;
    Ok(output.flush()?)
}
