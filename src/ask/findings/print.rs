//! Findings as tables, and as JSON.

use std::io;

use seaglass_analysis::compilation::GraphRef;
use seaglass_analysis::findings::{Finding, Group};
use seaglass_analysis::stack::Frame;
use seaglass_formats::NodeId;
use serde::Serialize;

use crate::ask::scope::{heading, place};
use crate::terminal::{Cell, Output, Table, bytecode_json, style};

#[derive(Serialize)]
pub(super) struct Listed<'a> {
    id: NodeId,
    kind: &'static str,
    what: &'a str,
    title: String,
    cost: f64,
    share: Option<f64>,
    frequency: f64,
    frequency_estimated: bool,
    loop_depth: u32,
    doubted_rounds: Option<f64>,
    guest_file: Option<&'a str>,
    guest_line: Option<u32>,
    bytecode: serde_json::Value,
    method: Option<String>,
    explanation: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    decision: Option<ListedDecision<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    escape_path: Option<&'a [NodeId]>,
}

#[derive(Serialize)]
struct ListedDecision<'a> {
    id: NodeId,
    state: &'a str,
    recursion_depth: Option<i64>,
    inferred: bool,
}

/// The findings of one graph, the costliest first. There is at least one.
pub(super) struct Section {
    pub(super) title: String,
    pub(super) graph: GraphRef,
    pub(super) rows: Vec<Group>,
}

pub(super) fn print_json(output: &mut Output, sections: &[Section]) -> io::Result<()> {
    let mut all = Vec::new();
    for Section { graph, rows, .. } in sections {
        all.extend(rows.iter().flat_map(Group::members).map(|finding| (graph, finding)));
    }
    all.sort_by(|(_, left), (_, right)| left.costliest_first(right));
    all.into_iter()
        .try_for_each(|(graph, finding)| output.json(&place(graph).with(listed(finding))))
}

pub(super) fn listed(finding: &Finding) -> Listed<'_> {
    Listed {
        id: finding.node,
        kind: finding.kind.name(),
        what: &finding.what,
        title: finding.title(),
        cost: finding.cost(),
        share: finding.share(),
        frequency: finding.frequency,
        frequency_estimated: finding.frequency_is_estimated,
        loop_depth: finding.loop_depth,
        doubted_rounds: finding.doubted_rounds(),
        guest_file: finding.guest.as_ref().map(|frame| frame.source().as_dumped()),
        guest_line: finding.guest.as_ref().and_then(Frame::line),
        bytecode: bytecode_json(finding.bytecode.as_ref()),
        method: finding.interpreter.as_ref().and_then(Frame::qualified_method),
        explanation: finding.explanation(),
        decision: finding.decision().map(|decision| ListedDecision {
            id: decision.row.id,
            state: &decision.row.state,
            recursion_depth: decision.row.recursion_depth,
            inferred: decision.is_inferred,
        }),
        escape_path: finding.escape().map(|escape| escape.path.as_slice()),
    }
}

pub(super) fn print_tables(output: &mut Output, sections: &[Section]) -> io::Result<()> {
    for (position, Section { title, graph, rows }) in sections.iter().enumerate() {
        if position > 0 {
            output.end_line()?;
        }
        output.line(style::HEADING, title)?;
        output.line(style::FAINT, heading(graph))?;
        table(rows).print(output)?;
    }
    Ok(())
}

fn table(rows: &[Group]) -> Table {
    let mut table =
        Table::new(&["node", "kind", "cost", "frequency", "loops", "line", "what", "why"]);
    for row in rows {
        let finding = row.first();
        let (place, title) = match finding.place().filter(|_| row.is_several()) {
            Some(line) => (line.file_and_line(), format!("{}, …", finding.title())),
            None => (finding.place_text(), finding.title()),
        };
        table.row([
            Cell::id(finding.node),
            Cell::text(row.kind_text()),
            Cell::number(finding.cost_text()),
            Cell::number(finding.frequency_text()),
            Cell::number(finding.loop_depth),
            Cell::text(place),
            Cell::text(title),
            Cell::text(finding.remark()).styled(style::FAINT),
        ]);
    }
    table
}
