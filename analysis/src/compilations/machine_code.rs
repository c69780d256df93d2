//! Which code in the `.cfg` files is a compilation's. The module `machine` reads it.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use seaglass_formats::{CodeFile, CodeUnit};

use super::{Compilation, GraphRef};
use crate::dialect::{self, Dialect};

/// The machine code of one compilation, not yet read. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct MachineCode {
    file: Arc<CodeFile>,
    unit: usize,
    last_phase: Option<GraphRef>,
}

impl MachineCode {
    /// The code of each compilation in a file, with no dump to tell of its nodes.
    pub fn all_in(file: &Arc<CodeFile>) -> impl Iterator<Item = Self> {
        (0..file.units().len()).map(|unit| Self { file: Arc::clone(file), unit, last_phase: None })
    }

    /// The file that it is in.
    pub fn file(&self) -> &Arc<CodeFile> {
        &self.file
    }

    /// What the file has of it.
    pub fn unit(&self) -> &CodeUnit {
        &self.file.units()[self.unit]
    }

    /// The graph that the code was made from, or the nearest to that.
    pub(crate) fn last_phase(&self) -> Option<&GraphRef> {
        self.last_phase.as_ref()
    }

    pub(crate) fn dialect(&self) -> &'static dyn Dialect {
        dialect::of(&*self.file)
    }
}

/// Equal while the file is unchanged.
impl PartialEq for MachineCode {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.file, &other.file)
            && (self.unit, &self.last_phase) == (other.unit, &other.last_phase)
    }
}

/// Gives each compilation its code. That has its number and its function, and of several such is
/// the one beside its dump. Runs reuse numbers, so code is never taken from another folder.
pub(crate) fn join<'a>(files: impl Iterator<Item = &'a Arc<CodeFile>>, all: &[Compilation]) {
    let mut by_owner = FxHashMap::<_, Vec<MachineCode>>::default();
    for file in files {
        for code in MachineCode::all_in(file) {
            let owner = code.dialect().owner_of_code(code.unit().name());
            by_owner.entry((file.path().parent(), owner)).or_default().push(code);
        }
    }
    for compilation in all.iter().filter(|it| !it.phases().is_empty()) {
        let (folder, _, target) = compilation.target();
        let dump = compilation.landing().dump().path();
        let candidates = |owner| by_owner.get(&(folder, owner)).map_or(&[][..], Vec::as_slice);
        let named = candidates(compilation.id().map(|id| (id, target.to_owned())));
        let is_beside = |code: &&MachineCode| code.file.is_beside(dump);
        let is_stray = |code: &&MachineCode| named.len() == 1 && code.file.dump_beside().is_none();
        let found = (named.iter().find(is_beside))
            .or_else(|| named.first().filter(is_stray).filter(|_| compilation.id().is_some()))
            .or_else(|| {
                candidates(None).iter().filter(is_beside).find(|it| it.file.units().len() == 1)
            });
        if let Some(code) = found {
            let last_phase = compilation.phases().last().cloned();
            _ = compilation.0.machine_code.set(MachineCode { last_phase, ..code.clone() });
        }
    }
}
