//! One pass over a file that builds its index: the groups, each graph's name, size and offset,
//! and the places of the pool's definitions.
//!
//! Only titles and the properties of groups and graphs are decoded. A scan that stopped at the end
//! of a growing file can be taken up again from its last whole record.

mod ids;
mod objects;
mod pool;
mod records;
mod recover;
mod skim;

use std::sync::Arc;

use pool::Pool;
use records::Scan;
use skim::Skimmer;

use crate::bgv::definitions::Definitions;
use crate::bgv::fault::Fault;
use crate::bgv::input::Input;
use crate::bgv::wire::MAGIC;
use crate::kind::Kind;
use crate::source::Source;
use crate::{Error, GraphEntry, GroupEntry, Progress, Properties, Version, Warning, WarningKind};

/// All that a scan finds.
#[derive(Clone, Default)]
pub(crate) struct Index {
    pub(crate) groups: Vec<GroupEntry>,
    pub(crate) graphs: Vec<GraphEntry>,
    pub(crate) properties: Properties,
    pub(crate) warnings: Vec<Warning>,
    pool: Pool,
    /// Outermost first.
    open_groups: Vec<usize>,
    /// The end of the last whole record, and how many warnings there were by then.
    settled: (u64, usize),
}

impl Index {
    pub(crate) fn definitions(&self) -> &Definitions {
        &self.pool.definitions
    }

    /// Scans what of `source` this index does not cover yet.
    pub(crate) fn extend(
        mut self,
        source: &Arc<Source>,
        progress: &Progress,
    ) -> Result<Self, Error> {
        let mut input = Input::for_scan(source, progress)?;
        let version = match self.definitions().streams().last() {
            Some(stream) => stream.version,
            None => first_version(source, &mut input)?,
        };
        let (offset, warnings) = self.settled;
        input.seek(offset);
        self.warnings.truncate(warnings);
        self.pool.rewind(offset);
        let skimmer = Skimmer::new(input, version, std::mem::take(&mut self.pool));
        Scan::run(source, skimmer, self).map_err(|fault| fatal(source, *fault))
    }
}

fn first_version(source: &Source, input: &mut Input) -> Result<Version, Error> {
    let path = source.path().to_owned();
    input.at_end().map_err(|fault| fatal(source, *fault))?;
    let start = input.at_hand();
    let damage = source.flaws().into_iter().find(|flaw| flaw.kind == WarningKind::Damaged);
    let reason = match (Kind::of(start), start.get(MAGIC.len()..), damage) {
        (Kind::Bgv, Some(&[major, minor, ..]), _) => {
            let version = Version { major, minor };
            let unreadable = Error::Version { path, version };
            return version.is_readable().then_some(version).ok_or(unreadable);
        }
        (_, _, Some(flaw)) if start.is_empty() => flaw.message,
        (Kind::Bgv | Kind::Undecided, ..) => return Err(Error::Empty { path }),
        (Kind::Xml | Kind::HotSpotLog, ..) => {
            "it is XML, but not IGV's, which starts with <graphDocument>".to_owned()
        }
        _ => "it does not start with BIGV".to_owned(),
    };
    Err(Error::NotBgv { path, reason })
}

pub(crate) fn fatal(source: &Source, fault: Fault) -> Error {
    let path = source.path().to_owned();
    match fault {
        Fault::Cancelled => Error::Cancelled,
        Fault::Io(cause) if source.stored.is_intact() => Error::Io { path, cause },
        _ => Error::Changed { path },
    }
}
