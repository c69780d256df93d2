//! Writes BGV, one record at a time.

mod encoder;
mod objects;
mod pool;

use std::io::{self, Write};

use encoder::Encoder;

use crate::bgv::wire::{GRAAL_POOL_SLOTS, MAGIC, record};
use crate::{Graph, Group, Properties, Version};

/// Writes a BGV 7.0 stream to a file, a socket or memory.
///
/// Each record goes to the output in one write, so the output needs no buffer. A graph that BGV
/// cannot hold, such as one with more than 65,535 edges at a port, gives an error of the kind
/// `InvalidInput` and leaves the stream as it was.
pub struct Writer<W: Write> {
    output: W,
    encoder: Encoder,
    open_groups: usize,
}

impl<W: Write> Writer<W> {
    /// Starts a stream by writing its header.
    pub fn new(output: W) -> io::Result<Self> {
        Self::with_pool_slots(output, GRAAL_POOL_SLOTS)
    }

    /// Like [`new`](Self::new), but remembers this many strings, classes and positions so as not
    /// to write them again. More slots make a smaller file.
    pub fn with_pool_slots(mut output: W, slots: u16) -> io::Result<Self> {
        let Version { major, minor } = Version::WRITTEN;
        output.write_all(&[&MAGIC[..], &[major, minor]].concat())?;
        Ok(Self { output, encoder: Encoder::new(slots), open_groups: 0 })
    }

    /// Sets properties of the whole document. IGV wants them before the first group.
    pub fn document_properties(&mut self, properties: &Properties) -> io::Result<()> {
        self.record(record::DOCUMENT_PROPERTIES, |encoder| encoder.properties(properties))
    }

    /// Opens a group, inside the one that is open.
    pub fn begin_group(&mut self, group: &Group) -> io::Result<()> {
        self.record(record::BEGIN_GROUP, |encoder| encoder.group(group))?;
        self.open_groups += 1;
        Ok(())
    }

    /// Adds a graph to the open group. IGV refuses a graph that is in no group.
    pub fn write_graph(&mut self, graph: &Graph) -> io::Result<()> {
        self.record(record::GRAPH, |encoder| {
            let named = |error: io::Error| format!("in \"{}\", {error}", graph.name());
            encoder.graph(graph).map_err(|error| io::Error::new(error.kind(), named(error)))
        })
    }

    /// Closes the innermost open group.
    pub fn end_group(&mut self) -> io::Result<()> {
        let Some(still_open) = self.open_groups.checked_sub(1) else {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "no group is open"));
        };
        self.open_groups = still_open;
        self.output.write_all(&[record::END_GROUP])
    }

    /// Flushes the output. All that was written by then can be read, even if the process dies.
    pub fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }

    /// Closes all open groups, flushes, and gives the output back.
    pub fn finish(mut self) -> io::Result<W> {
        while self.open_groups > 0 {
            self.end_group()?;
        }
        self.flush()?;
        Ok(self.output)
    }

    fn record(
        &mut self,
        tag: u8,
        encode: impl FnOnce(&mut Encoder) -> io::Result<()>,
    ) -> io::Result<()> {
        self.encoder.bytes.clear();
        self.encoder.bytes.push(tag);
        // The reader will never see the definitions in a record that is dropped.
        encode(&mut self.encoder).inspect_err(|_| self.encoder.pool.forget_all())?;
        self.output.write_all(&self.encoder.bytes)
    }
}
