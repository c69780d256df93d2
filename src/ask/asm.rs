//! `seaglass asm`: a compilation's machine code, or its LIR.

use std::ffi::OsString;
use std::io;
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use seaglass_analysis::Analysis;
use seaglass_analysis::compilation::{Compilation, GraphRef};
use seaglass_analysis::machine::{Assembly, Line, LineKind, MachineCode, NO_MACHINE_CODE_ADVICE};
use seaglass_analysis::run::Run;
use seaglass_formats::{Address, CodeFile, NodeId, Progress, is_folder};
use serde::Serialize;

use crate::terminal::{Meter, Output, counted, note, style, warn};

const EXAMPLES: &str = "\
Examples:
  seaglass asm dump.bgv
  seaglass asm 'dump.bgv:before lowering:303'
  seaglass asm dump.cfg --with-lir
  seaglass asm dump.bgv --stage allocation

The code comes from the .cfg file beside the dump. `seaglass record --machine-code` makes one.";

/// Show a compilation's machine code, with the nodes and guest lines that it came from
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// A dump or a .cfg file. With a graph the nodes are that one's, and with a node only its code is shown
    #[arg(value_name = "FILE[:GRAPH[:NODE]]", value_hint = clap::ValueHint::FilePath)]
    address: OsString,
    /// Show the LIR after this stage instead: a position, or part of a name
    #[arg(long, value_name = "STAGE")]
    stage: Option<String>,
    /// List the stages
    #[arg(long, conflicts_with_all = ["stage", "with_lir"])]
    stages: bool,
    /// Put each instruction of LIR above its machine code
    #[arg(long, conflicts_with = "stage")]
    with_lir: bool,
    /// Print one JSON object per instruction, or piece of data
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Shown<'a> {
    offset: Option<usize>,
    bytes: String,
    text: &'a str,
    kind: &'static str,
    block: Option<&'a str>,
    nodes: &'a [NodeId],
    inferred: bool,
    guest_file: Option<&'a str>,
    guest_line: Option<u32>,
    target: Option<usize>,
    remark: Option<&'a str>,
    lir: Option<&'a str>,
    samples: Option<u64>,
    share: Option<f64>,
}

/// What an address means.
struct Subject {
    title: String,
    code: MachineCode,
    graph: Option<Analysis>,
}

pub(super) fn execute(arguments: &Arguments) -> anyhow::Result<()> {
    let address = Address::parse(&arguments.address)?;
    ensure!(address.subgraphs.is_empty(), "{address}: a subgraph has no machine code of its own");
    let Subject { title, code, graph } = open(&address)?;
    let mut output = Output::new();
    if arguments.stages {
        list_stages(&mut output, &code, arguments.json)?;
        return Ok(output.flush()?);
    }
    let stage = arguments.stage.as_deref().map(|name| find_stage(&code, name)).transpose()?;
    let assembly = match stage {
        Some((position, _)) => code.lir(position, graph.as_ref())?,
        None => code.assembly(graph.as_ref()).inspect_err(|_| {
            if let Some(last) = code.unit().stages().count().checked_sub(1) {
                note(format_args!("its LIR can be read, as with --stage {last}"));
            }
        })?,
    };
    assembly.warnings().iter().for_each(warn);
    let is_wanted = |line: &Line| address.node.is_none_or(|node| line.nodes.contains(&node));
    let lines = assembly.lines().iter().enumerate().filter(|(_, line)| is_wanted(line));
    if let Some(node) = address.node.filter(|_| lines.clone().next().is_none()) {
        note(format_args!("no instruction is known to come from node {node}"));
    } else if arguments.json {
        let mut lines = lines.filter(|(_, line)| line.kind != LineKind::Label);
        lines.try_for_each(|(_, line)| output.json(&shown(&assembly, line)))?;
    } else {
        let stage = stage.map(|(_, name)| format!(", {name}")).unwrap_or_default();
        output.text(style::HEADING, format!("{title}{stage}"))?;
        output.line(style::FAINT, format!("  {}", assembly.summary()))?;
        print_lines(&mut output, &assembly, lines, arguments.with_lir)?;
    }
    Ok(output.flush()?)
}

fn open(address: &Address) -> anyhow::Result<Subject> {
    let progress = Progress::default();
    let meter = Meter::start("Reading", &progress);
    let mut address = address.clone();
    let mut paths = vec![address.path.clone()];
    if CodeFile::is_at(&address.path) {
        let file = Arc::new(CodeFile::open(&address.path, &progress)?);
        let Some(dump) = file.dump_beside() else {
            drop(meter);
            return open_alone(&address, &file);
        };
        paths.push(dump.clone());
        address.path = dump;
    }
    let run = Run::open(paths, &progress);
    drop(meter);
    if let Some(error) = run.failure_of(&address.path) {
        bail!("{error}");
    }
    run.warnings().iter().for_each(warn);
    let (compilation, graph) = choose(&run, &address)?;
    let title = compilation.title();
    let code = compilation.machine_code().cloned();
    let code = code.with_context(|| {
        format!("there is no machine code of {title}: {NO_MACHINE_CODE_ADVICE}")
    })?;
    let graph = graph.map(|graph| graph.load()).transpose()?;
    if let Some((node, graph)) = address.node.zip(graph.as_ref()) {
        ensure!(graph.graph().node(node).is_some(), "{address}: the graph has no node {node}");
    }
    Ok(Subject { title, code, graph })
}

fn choose(run: &Run, address: &Address) -> anyhow::Result<(Compilation, Option<GraphRef>)> {
    let path = address.path.display();
    let with_ir: Vec<_> = run.compilations().iter().filter(|it| !it.phases().is_empty()).collect();
    ensure!(!with_ir.is_empty(), "{path}: there is no graph of IR here, and so no machine code");
    ensure!(
        with_ir.len() == 1 || (address.graph.is_some() && !is_folder(&address.path)),
        "{path} has {}; name one as FILE or FILE:GRAPH, which `seaglass compilations` shows",
        counted(with_ir.len(), "compilation")
    );
    let Some(graph) = run.resolve(address).filter(|_| address.graph.is_some()).transpose()? else {
        return Ok((with_ir[0].clone(), None));
    };
    let owner = run.find(&graph).map(|(_, owner)| owner).filter(|it| it.phases().contains(&graph));
    let owner = owner.with_context(|| format!("{graph} is not a phase of a compilation's IR"))?;
    Ok((owner.clone(), Some(graph)))
}

fn open_alone(address: &Address, file: &Arc<CodeFile>) -> anyhow::Result<Subject> {
    let path = file.path().display();
    ensure!(address.graph.is_none(), "{path} has no graphs, and no dump lies beside it");
    file.warnings().into_iter().for_each(|(_, warning)| warn(warning));
    let mut all: Vec<_> = MachineCode::all_in(file).collect();
    ensure!(
        all.len() <= 1,
        "{path} has {}; name the dump of one",
        counted(all.len(), "compilation")
    );
    let code = all.pop().with_context(|| format!("{path}: no compilation in it can be read"))?;
    note("no dump lies beside it, so nodes have no names and no lines");
    Ok(Subject { title: code.unit().name().to_owned(), code, graph: None })
}

fn list_stages(output: &mut Output, code: &MachineCode, as_json: bool) -> io::Result<()> {
    if code.unit().stages().next().is_none() {
        note("this file has no LIR");
    }
    code.unit().stages().enumerate().try_for_each(|(position, name)| {
        if as_json {
            return output.json(&serde_json::json!({ "stage": position, "name": name }));
        }
        output.text(style::ID, format!("{position:>3}  "))?;
        output.line(style::PLAIN, name)
    })
}

/// Of several names that have the words, the shortest is meant.
fn find_stage<'a>(code: &'a MachineCode, wanted: &str) -> anyhow::Result<(usize, &'a str)> {
    let fits = |&(position, name): &(usize, &str)| match wanted.parse::<usize>() {
        Ok(number) => number == position,
        Err(_) => name.to_lowercase().contains(&wanted.to_lowercase()),
    };
    let found = code.unit().stages().enumerate().filter(fits).min_by_key(|(_, name)| name.len());
    found.with_context(|| format!("there is no stage \"{wanted}\"; --stages lists them"))
}

fn shown<'a>(assembly: &Assembly, line: &'a Line) -> Shown<'a> {
    let share = assembly.share_of(line);
    Shown {
        offset: (line.kind != LineKind::Operation).then_some(line.bytes.start),
        bytes: assembly.hex_of(line),
        text: &line.text,
        kind: match line.kind {
            LineKind::Data => "data",
            LineKind::Operation => "lir",
            _ => "instruction",
        },
        block: line.block.as_deref(),
        nodes: &line.nodes,
        inferred: line.is_inferred && !line.nodes.is_empty(),
        guest_file: line.place.as_ref().map(|place| place.source().as_dumped()),
        guest_line: line.place.as_ref().and_then(|place| place.line()),
        target: line.target.map(|target| assembly.lines()[target].bytes.start),
        remark: Some(line.remark.as_str()).filter(|remark| !remark.is_empty()),
        lir: line.operation.as_deref(),
        samples: share.map(|_| line.samples),
        share,
    }
}

fn print_lines<'a>(
    output: &mut Output,
    assembly: &Assembly,
    lines: impl Iterator<Item = (usize, &'a Line)>,
    with_lir: bool,
) -> io::Result<()> {
    let mut last_operation = None;
    for (position, line) in lines {
        let columns = assembly.columns(position);
        if let Some(operation) = line.operation.as_ref().filter(|_| with_lir)
            && last_operation.replace(operation).is_none_or(|last| !Arc::ptr_eq(last, operation))
        {
            let lanes: String =
                line.arrows.iter().map(|it| if it.up { '│' } else { ' ' }).collect();
            let width = columns.margin.chars().count() - 1;
            output.line(style::FAINT, format!("{lanes:>width$}   ; {operation}"))?;
        }
        let text = if line.kind == LineKind::Label { style::HEADING } else { style::PLAIN };
        output.text(if line.samples > 0 { style::PLAIN } else { style::FAINT }, columns.margin)?;
        output.text(text, columns.text)?;
        output.text(style::ID, columns.origin)?;
        output.line(style::FAINT, columns.notes)?;
    }
    Ok(())
}
