//! Reads, indexes and writes BGV, the graph dump format of the Graal compiler. It also reads IGV's
//! XML, which HotSpot's C2 and JRuby write.
//!
//! [`Dump::open`] scans a file once and lists its graphs. [`Dump::graph`] decodes one of them into
//! a [`Graph`]. A [`Writer`] turns graphs into a stream that Seaglass, IGV and Seafoam all read.
//! A [`Log`] reads the [`Trace`] and the [`Profile`]s in what a run printed, and a [`CodeFile`] the
//! machine code in a `.cfg` file.
//!
//! ```
//! use seaglass_formats::{Dump, EdgeKind, Graph, Group, Node, NodeClass, Title, Writer};
//!
//! let constant = NodeClass::new("toy.ConstantNode", "C({p#value})").shared();
//! let negate = NodeClass::new("toy.NegateNode", "").with_input("x", EdgeKind::Value).shared();
//! let nodes = vec![
//!     Node::new(0, &constant).with_property("value", 7),
//!     Node::new(1, &negate).with_edges("x", [0]),
//! ];
//!
//! let mut writer = Writer::new(Vec::new())?;
//! writer.begin_group(&Group::new("main"))?;
//! writer.write_graph(&Graph::new(Title::new(0, "After parsing"), nodes))?;
//! let bytes = writer.finish()?;
//!
//! let dump = Dump::from_bytes("main.bgv", bytes)?;
//! assert_eq!(dump.graphs()[0].name, "0: After parsing");
//! assert_eq!(dump.graph(0)?.nodes()[0].name(), "C(7)");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod address;
mod bgv;
mod bundle;
mod cfg;
mod dump;
mod entry;
mod error;
mod export;
mod folder;
mod inert;
pub mod json;
mod kind;
mod limits;
mod log;
mod model;
mod parallel;
mod phase;
mod platform;
mod profile;
mod progress;
mod source;
mod stored_file;
mod trace;
mod version;
mod whole_file;
pub mod xml;

pub use address::{Address, GraphSelector};
pub use bgv::Writer;
pub use bundle::{Bundle, BundlePart, is_folder};
pub use cfg::{
    CodeFile, CodeSamples, CodeTable, CodeUnit, HexCode, HirNode, LirBlock, LirOperation, Stage,
    write_code, write_code_samples,
};
pub use dump::{Dump, GraphReader};
pub use entry::{GraphEntry, GroupEntry};
pub use error::{Error, Warning, WarningKind};
pub use export::{ExportFormat, Exporter};
pub use folder::{
    Change, DumpFolder, Follower, Listener, dump_files, listing_order, open_all, open_in_order,
    open_logs,
};
pub use inert::escaped;
pub use log::Log;
pub use model::{
    Block, Class, Edge, EdgeKind, EnumValue, Field, Graph, Group, Length, Location, Method, Node,
    NodeClass, NodeId, Port, Properties, Signature, SourcePosition, Title, Value,
};
pub use parallel::map_in_order;
pub use profile::{Profile, ProfiledCall, ProfiledFunction};
pub use progress::Progress;
pub use stored_file::StoredFile;
pub use trace::{Happening, Topic, Trace, TraceEvent};
pub use version::Version;
pub use whole_file::WholeFile;
