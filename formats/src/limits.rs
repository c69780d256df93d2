//! How much a dump may ask of the reader. Each is far above what compilers write.

const MIB: u64 = 1 << 20;

/// The length of one string or of one method's bytecode.
pub(crate) const STRING_BYTES: u64 = 64 * MIB;

/// Subgraphs within subgraphs, and pool objects within pool objects. Callers do not count: an
/// inlining stack may be as deep as it likes.
pub(crate) const NESTING: usize = 32;

/// Groups within groups.
pub(crate) const GROUP_DEPTH: usize = 1000;

/// Elements within elements of XML, not counting groups.
pub(crate) const XML_DEPTH: usize = 500;

/// Graphs and groups in one file.
pub(crate) const RECORDS: usize = 1_000_000;

/// The nodes of one graph.
pub(crate) const NODES: usize = 10_000_000;

/// What the index keeps of a graph's name, unless the graph itself is larger.
pub(crate) const INDEXED_NAME_BYTES: usize = 4096;

/// The warnings that are kept for one file.
pub(crate) const WARNINGS: usize = 100;

/// What is read in vain while looking for whole graphs after damage.
pub(crate) const RECOVERY_BYTES: u64 = 1024 * MIB;

/// What is taken from a pipe, which has to be held in memory.
pub(crate) const PIPE_BYTES: usize = 2 << 30;

/// A compressed file may unpack to this many times its size. Real dumps reach about 30.
pub(crate) const EXPANSION: u64 = 250;

/// Any compressed file may unpack to this much.
pub(crate) const FREE_EXPANSION_BYTES: u64 = 128 * MIB;

/// The events of one trace.
pub(crate) const EVENTS: usize = 30_000_000;

/// The different names and reasons of one trace.
pub(crate) const TOPIC_BYTES: usize = 128 << 20;

/// A line of a trace, and a value in a profile.
pub(crate) const LINE_BYTES: usize = 64 << 10;

/// Calls within calls in a profile.
pub(crate) const PROFILE_DEPTH: usize = 1_000_000;

/// The calls of one profile.
pub(crate) const PROFILED_CALLS: usize = 10_000_000;

/// How far a text file in a folder is searched for its first event or profile.
pub(crate) const SEARCHED_TEXT_BYTES: u64 = 256 * MIB;

/// One section of a `.cfg` file, which is held in memory while it is read.
pub(crate) const CODE_SECTION_BYTES: u64 = 1024 * MIB;

/// The machine code of one compilation.
pub(crate) const CODE_BYTES: usize = 4 << 20;

/// The files in a bundle.
pub(crate) const BUNDLED_FILES: usize = 1_000_000;

/// A bundle's manifest, and its notes.
pub(crate) const BUNDLED_JSON_BYTES: u64 = 16 * MIB;
