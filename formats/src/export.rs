//! Writes graphs that were chosen from dumps into one new file.

use std::io::{self, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::json::{self, GraphJson, Place};
use crate::{Dump, Error, Graph, Group, Writer};

/// Stands in every JSON export, to rise if a member ever changes its meaning.
const JSON_VERSION: u32 = 1;

/// What an export is written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExportFormat {
    /// BGV 7.0, in which the graphs keep their groups.
    Bgv,
    /// The same, compressed.
    GzippedBgv,
    /// `{"version": 1, "graphs": [...]}`, with graphs as in [`json`](crate::json).
    Json,
}

impl ExportFormat {
    /// The format for a name that ends in `.bgv`, `.bgv.gz` or `.json`.
    pub fn for_path(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        [(".bgv", Self::Bgv), (".bgv.gz", Self::GzippedBgv), (".json", Self::Json)]
            .into_iter()
            .find_map(|(ending, format)| name.ends_with(ending).then_some(format))
    }
}

/// Writes an export, one graph at a time. JSON needs a buffered output.
pub struct Exporter<W: Write>(Sink<W>);

enum Sink<W: Write> {
    Bgv(Regrouper<W>),
    GzippedBgv(Box<Regrouper<GzEncoder<W>>>),
    Json { output: W, is_empty: bool },
}

impl<W: Write> Exporter<W> {
    /// Starts an export.
    pub fn new(mut output: W, format: ExportFormat) -> Result<Self, Error> {
        let sink = match format {
            ExportFormat::Bgv => Regrouper::new(output).map(Sink::Bgv),
            ExportFormat::GzippedBgv => {
                let compressor = GzEncoder::new(output, Compression::default());
                Regrouper::new(compressor).map(Box::new).map(Sink::GzippedBgv)
            }
            ExportFormat::Json => write!(output, r#"{{"version":{JSON_VERSION},"graphs":["#)
                .map(|()| Sink::Json { output, is_empty: true }),
        };
        sink.map(Self).map_err(Error::Write)
    }

    /// Adds `graph`, which is the one at `index` in `dump` or a subgraph of it.
    pub fn add(&mut self, dump: &Dump, index: usize, graph: &Graph) -> Result<(), Error> {
        self.write(None, dump, index, graph)
    }

    /// [`add`](Self::add), with `outermost` written to BGV in place of the graph's outermost group,
    /// unless that is open already.
    pub fn add_under(
        &mut self,
        outermost: &Group,
        dump: &Dump,
        index: usize,
        graph: &Graph,
    ) -> Result<(), Error> {
        self.write(Some(outermost), dump, index, graph)
    }

    fn write(
        &mut self,
        outermost: Option<&Group>,
        dump: &Dump,
        index: usize,
        graph: &Graph,
    ) -> Result<(), Error> {
        let written = match &mut self.0 {
            Sink::Bgv(regrouper) => regrouper.add(outermost, dump, index, graph),
            Sink::GzippedBgv(regrouper) => regrouper.add(outermost, dump, index, graph),
            Sink::Json { output, is_empty } => {
                let separator = if std::mem::take(is_empty) { "\n" } else { ",\n" };
                let object = Place::new(dump, index).with(GraphJson(graph));
                write!(output, "{separator}").and_then(|()| json::write(output, &object))
            }
        };
        written.map_err(Error::Write)
    }

    /// Ends the export, and gives the output back.
    pub fn finish(self) -> Result<W, Error> {
        let output = match self.0 {
            Sink::Bgv(regrouper) => regrouper.writer.finish(),
            Sink::GzippedBgv(regrouper) => regrouper.writer.finish().and_then(GzEncoder::finish),
            Sink::Json { mut output, .. } => writeln!(output, "\n]}}").map(|()| output),
        };
        output.and_then(|mut output| output.flush().map(|()| output)).map_err(Error::Write)
    }
}

/// Opens and closes groups so that each graph is in the groups that it came from.
struct Regrouper<W: Write> {
    writer: Writer<W>,
    /// The file that the last graph came from.
    file: Option<Box<Path>>,
    /// Positions among that file's groups, outermost first.
    open_groups: Vec<usize>,
}

impl<W: Write> Regrouper<W> {
    fn new(output: W) -> io::Result<Self> {
        Ok(Self { writer: Writer::new(output)?, file: None, open_groups: Vec::new() })
    }

    fn add(
        &mut self,
        outermost: Option<&Group>,
        dump: &Dump,
        index: usize,
        graph: &Graph,
    ) -> io::Result<()> {
        let groups = dump.group_path(index);
        let is_same_file = self.file.as_deref() == Some(dump.path());
        let pairs = self.open_groups.iter().zip(&groups);
        let kept = pairs.take_while(|(open, wanted)| is_same_file && open == wanted).count();
        (kept..self.open_groups.len()).try_for_each(|_| self.writer.end_group())?;
        if !is_same_file && !dump.properties().is_empty() {
            self.writer.document_properties(dump.properties())?;
        }
        for (depth, &group) in groups.iter().enumerate().skip(kept) {
            let own = &dump.groups()[group].group;
            self.writer.begin_group(outermost.filter(|_| depth == 0).unwrap_or(own))?;
        }
        self.file = Some(dump.path().into());
        self.open_groups = groups;
        self.writer.write_graph(graph)
    }
}
