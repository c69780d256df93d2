//! `seaglass flame`: what made a graph big, as a tree of guest lines and interpreter methods.

use std::ffi::OsString;

use seaglass_analysis::advice::Lack;
use seaglass_analysis::stack::{Flame, FlameLevels, WHOLE_FUNCTION_CAVEAT};
use serde_json::json;

use super::one_of;
use super::percentage;
use super::scope::Scope;
use crate::terminal::{Cell, Output, Table, warn};

const EXAMPLES: &str = "\
With no :GRAPH, the compilation's last graph before lowering is used.

Examples:
  seaglass flame dump.bgv
  seaglass flame dump.bgv:3 --frames interpreter --least 5";

/// Deeper bars are not indented further, so that the output stays linear in their number.
const MAX_INDENT: usize = 100;

/// Count a graph's nodes by the guest lines and interpreter methods that they came from
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// A compilation's file, or one graph of it
    #[arg(value_name = "FILE[:GRAPH]", value_hint = clap::ValueHint::FilePath)]
    address: OsString,
    /// Which frames to count by [default: guest, if the graph has any]
    #[arg(long, value_parser = one_of(FlameLevels::ALL, FlameLevels::name))]
    frames: Option<FlameLevels>,
    /// Leave out what has less than this share of the nodes
    #[arg(long, value_name = "PERCENT", default_value_t = 1.0, value_parser = percentage)]
    least: f64,
    /// Print one JSON object per line of the tree
    #[arg(long)]
    json: bool,
}

pub(super) fn execute(arguments: &Arguments) -> anyhow::Result<()> {
    let (.., analysis) = Scope::open_one_graph(&arguments.address)?;
    let shows_guest_lines = arguments.frames != Some(FlameLevels::Interpreter);
    match analysis.lack_of_positions() {
        Some(_) if analysis.flow().is_tree() => warn("this tree has no source positions"),
        Some(Lack::GuestLines) if !shows_guest_lines => {}
        Some(lack) => warn(analysis.producer().advice(lack)),
        None if shows_guest_lines && analysis.stacks().has_whole_functions() => {
            warn(WHOLE_FUNCTION_CAVEAT);
        }
        None => {}
    }
    let usual = FlameLevels::usual_for(&analysis);
    let flame = Flame::new(&analysis, arguments.frames.unwrap_or(usual));
    let total = analysis.graph().nodes().len().max(1) as f64;
    let mut output = Output::new();
    let mut table = Table::new(&["nodes", "share", "own", "from"]);
    for bar in flame.bars() {
        let nodes = bar.extent.len();
        let own = bar.own;
        let depth = bar.depth;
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
