//! Writes what the Seaglass engine compiles as BGV, the way Truffle does.
//!
//! Each compilation gets one file, with its syntax trees, its call tree and a graph for each phase.
//! The folder also gets a copy of every source that the graphs cite, so that it can be opened on
//! another machine, or after the sources have changed.

mod ast;
mod call_tree;
mod code;
mod ir;
mod ir_nodes;
mod numbers;
mod positions;
mod sketch;
mod sources;

use std::fs::File;
use std::io;
use std::path::PathBuf;

use seaglass_compiler::{Code, Snapshot};
use seaglass_engine::report::{Compilation, CompilationListener, NumberClaim, PhaseListener};
use seaglass_formats::{DumpFolder, Graph, Group, Properties, Writer};

pub use self::code::CodeFiles;
use self::positions::Positions;
use self::sketch::Classes;
use self::sources::SourceCopies;

/// Seaglass has one tier, which does the work of Truffle's last.
const TIER: i32 = 2;
const NAME_PREFIX: &str = "TruffleHotSpotCompilation-";

/// Dumps every compilation into a folder. Give it to an engine as its listener.
pub struct Dumper {
    folder: DumpFolder,
    sources: SourceCopies,
    classes: Classes,
    /// Parts of the names of the functions to dump, or none for all.
    only: Vec<String>,
    code_files: Option<CodeFiles>,
    /// Taken by the first failure, after which nothing more is written.
    on_failure: Option<Box<dyn FnOnce(io::Error) + Send>>,
}

impl Dumper {
    /// If something cannot be written, `on_failure` hears why, once, and dumping stops. The
    /// graphs that were written until then stay readable.
    pub fn new(folder: DumpFolder, on_failure: impl FnOnce(io::Error) + Send + 'static) -> Self {
        let sources = SourceCopies::new(folder.path().join("sources"));
        Self {
            folder,
            sources,
            classes: Classes::default(),
            only: Vec::new(),
            code_files: None,
            on_failure: Some(Box::new(on_failure)),
        }
    }

    /// Dumps only the functions whose names contain one of these, if there are any.
    pub fn only(self, parts: Vec<String>) -> Self {
        Self { only: parts, ..self }
    }

    /// Also writes each compilation's machine code, as a `.cfg` file beside its dump.
    pub fn with_machine_code(self, files: CodeFiles) -> Self {
        Self { code_files: Some(files), ..self }
    }
}

/// For a compilation that is not dumped.
struct Unheard;

impl PhaseListener for Unheard {
    fn graph(&mut self, _: Snapshot<'_>) {}
}

impl CompilationListener for Dumper {
    fn started<'a>(&'a mut self, compilation: &'a Compilation) -> Box<dyn PhaseListener + 'a> {
        let is_named = |part: &String| compilation.name().contains(part);
        if !self.only.is_empty() && !self.only.iter().any(is_named) {
            return Box::new(Unheard);
        }
        let mut file = CompilationFile {
            dumper: self,
            compilation,
            positions: Positions::default(),
            path: PathBuf::new(),
            writer: None,
            phases: 0,
        };
        file.attempt(CompilationFile::begin);
        Box::new(file)
    }

    /// So that the newest compilation of a function in a folder has the highest number.
    fn last_number(&self) -> u32 {
        numbers::highest_in(self.folder.path())
    }

    fn number_claim(&self) -> Option<NumberClaim> {
        let folder = self.folder.path().to_owned();
        // A folder that cannot be written is reported when the dump fails.
        Some(Box::new(move |least| numbers::claim(&folder, least).unwrap_or(least)))
    }
}

struct CompilationFile<'a> {
    dumper: &'a mut Dumper,
    compilation: &'a Compilation,
    positions: Positions,
    path: PathBuf,
    writer: Option<Writer<File>>,
    phases: i32,
}

impl CompilationFile<'_> {
    fn attempt(&mut self, write: impl FnOnce(&mut Self) -> io::Result<()>) {
        if self.dumper.on_failure.is_some()
            && let Err(error) = write(self)
            && let Some(on_failure) = self.dumper.on_failure.take()
        {
            on_failure(error);
        }
    }

    fn identifier(&self) -> String {
        format!("{NAME_PREFIX}{}[{}]", self.compilation.number(), self.compilation.name())
    }

    fn begin(&mut self) -> io::Result<()> {
        let identifier = self.identifier();
        let compilation = self.compilation;
        let classes = &mut self.dumper.classes;
        let sources = &mut self.dumper.sources;
        let file;
        (self.path, file) = self.dumper.folder.create_file(&identifier)?;
        let mut writer = Writer::new(file)?;
        let properties = Properties::new().with("compilationId", identifier).with("tier", TIER);
        let mut properties = properties.with("version.seaglass", env!("CARGO_PKG_VERSION"));
        if !compilation.changed_options().is_empty() {
            properties.insert("engineOptions", compilation.changed_options().join(" "));
        }
        writer.begin_group(
            &Group::new(format!("TruffleIR::{}", compilation.name())).with_properties(properties),
        )?;

        let asts = (0..)
            .zip(compilation.asts())
            .map(|(index, tree)| ast::graph(index, tree, compilation, classes, sources));
        write_group(&mut writer, "AST", &asts.collect::<io::Result<Vec<Graph>>>()?)?;
        write_group(&mut writer, "Call Tree", &call_tree::graphs(compilation, classes, sources)?)?;
        self.writer.insert(writer).flush()
    }
}

fn write_group(writer: &mut Writer<File>, name: &str, graphs: &[Graph]) -> io::Result<()> {
    writer.begin_group(&Group::new(name))?;
    graphs.iter().try_for_each(|graph| writer.write_graph(graph))?;
    writer.end_group()
}

impl PhaseListener for CompilationFile<'_> {
    /// Flushed at once, so that a run that is killed leaves whole graphs.
    fn graph(&mut self, snapshot: Snapshot<'_>) {
        self.attempt(|file| {
            let properties = Properties::new().with("compilationIdentifier", file.identifier());
            let context = ir::Context {
                compilation: file.compilation,
                classes: &mut file.dumper.classes,
                sources: &mut file.dumper.sources,
                positions: &mut file.positions,
            };
            let graph = ir::graph(file.phases, snapshot, properties, context)?;
            file.phases += 1;
            file.writer
                .iter_mut()
                .try_for_each(|writer| writer.write_graph(&graph).and_then(|()| writer.flush()))
        });
    }

    fn code(&mut self, graph: &seaglass_compiler::Graph, code: &Code) {
        self.attempt(|file| {
            let Some(files) = &file.dumper.code_files else { return Ok(()) };
            let number = file.compilation.number();
            files.write(number, &file.identifier(), &file.path, &code::annotated(graph, code))
        });
    }
}

impl Drop for CompilationFile<'_> {
    fn drop(&mut self) {
        self.attempt(|file| file.writer.take().map_or(Ok(()), |writer| writer.finish().map(drop)));
    }
}
