//! Which functions and compilations of a run go into a bundle.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use seaglass_formats::{Address, Bundle, Progress, is_folder};

use crate::compilations::{Compilation, GraphRef};
use crate::recording::names;
use crate::report::Report;
use crate::run::{Function, Run};

/// Some compilations, and the functions whose events go with them.
#[derive(Debug, Clone)]
pub struct Choice {
    pub(super) compilations: Vec<Compilation>,
    pub(super) functions: Vec<Function>,
    pub(super) is_whole: bool,
}

/// Why nothing was chosen.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message says what it is")]
pub enum ChoiceError {
    #[error("no function is called {0}; `seaglass report --all` lists them")]
    NoFunction(String),
    #[error("{0}: no compilation has such a graph")]
    NoGraph(Box<Address>),
    #[error("no dump, trace or profile here tells of any function")]
    Empty,
}

/// What to open for some addresses. A dump of a recording or of a bundle brings the rest of its run.
pub fn paths_for(addresses: &[Address]) -> Vec<PathBuf> {
    let run_of = |address: &Address| {
        let path = &address.path;
        let folder =
            path.parent().filter(|it| !is_folder(path) && it.join(names::SUMMARY).is_file());
        let bundle = Bundle::around(path).ok().flatten().filter(|_| !is_folder(path));
        match (bundle, folder) {
            (Some(bundle), _) => bundle.path().to_owned(),
            (None, Some(folder)) if folder.as_os_str().is_empty() => ".".into(),
            (None, folder) => folder.unwrap_or(path).to_owned(),
        }
    };
    addresses.iter().map(run_of).collect()
}

impl Choice {
    /// All of a run.
    pub fn whole(run: &Run) -> Self {
        let (compilations, functions) = (run.compilations().to_vec(), run.functions().to_vec());
        Self { compilations, functions, is_whole: true }
    }

    /// Some compilations, with all the events of their functions.
    pub fn of_compilations(run: &Run, compilations: Vec<Compilation>) -> Self {
        let mut seen = FxHashSet::default();
        let functions = compilations.iter().filter_map(|it| run.function_of(it));
        let functions = functions.filter(|it| seen.insert(it.label())).cloned().collect();
        Self { compilations, functions, is_whole: false }
    }

    /// Some functions, and those that their problems rest on: the ones that they were inlined into,
    /// and callees with no loop, whose time counts as that of calling them.
    pub fn of_functions(run: &Run, is_chosen: impl Fn(&Function) -> bool) -> Self {
        let report = Report::examine(run, &Progress::default(), |_| ControlFlow::Continue(()));
        let rows = report.rows().iter().filter(|row| is_chosen(&row.function));
        let graphs = rows.flat_map(|row| &row.problems).filter_map(|it| it.graph.as_ref());
        let hosts = graphs.filter_map(|graph| run.function_of(run.find(graph)?.1));
        let hosts: FxHashSet<&str> =
            hosts.chain(small_callees(run, &is_chosen)).map(Function::label).collect();
        let functions =
            run.functions().iter().filter(|it| is_chosen(it) || hosts.contains(it.label()));
        let functions: Vec<Function> = functions.cloned().collect();
        let compilations = functions.iter().flat_map(Function::compilations).cloned().collect();
        Self { compilations, functions, is_whole: false }
    }

    /// What a command line asks for. A folder, a trace or a profile chooses nothing by itself.
    pub fn of_addresses(
        run: &Run,
        addresses: &[Address],
        names: &[String],
    ) -> Result<Self, ChoiceError> {
        let is_known = |name: &&String| run.functions().iter().any(|it| it.is_named(name));
        if let Some(name) = names.iter().find(|name| !is_known(name)) {
            return Err(ChoiceError::NoFunction(name.clone()));
        }
        let mut meant = FxHashSet::default();
        for address in addresses {
            let own = compilations_at(run, address);
            if own.is_empty() && address.graph.is_some() {
                return Err(ChoiceError::NoGraph(Box::new(address.clone())));
            }
            meant.extend(own.into_iter().map(address_of));
        }
        let has_folder = addresses.iter().any(|it| it.graph.is_none() && is_folder(&it.path));
        let is_all = meant.is_empty() || (has_folder && meant.len() == run.compilations().len());
        let mut choice = match (names, is_all) {
            ([], true) => Self::whole(run),
            ([], false) => Self::of_compilations(run, run.compilations().to_vec()),
            _ => Self::of_functions(run, |it| names.iter().any(|name| it.is_named(name))),
        };
        if !is_all {
            choice.compilations.retain(|it| meant.contains(&address_of(it)));
            choice = Self::of_compilations(run, choice.compilations);
        }
        if choice.functions.is_empty() { Err(ChoiceError::Empty) } else { Ok(choice) }
    }
}

fn small_callees(
    run: &Run,
    is_chosen: impl Fn(&Function) -> bool,
) -> impl Iterator<Item = &Function> {
    let (mut callers, mut callees) = (Vec::new(), BTreeSet::new());
    for bar in run.time().map_or(&[][..], |time| time.bars()) {
        callers.truncate(bar.depth);
        callees.extend((callers.last() == Some(&true)).then_some(bar.function));
        callers.push(is_chosen(&run.functions()[bar.function]));
    }
    let has_no_loop = |code: &Compilation| code.summarise().is_ok_and(|it| it.loops == 0);
    callees
        .into_iter()
        .map(|it| &run.functions()[it])
        .filter(move |it| it.current().iter().any(has_no_loop))
}

fn address_of(compilation: &Compilation) -> (&Path, usize) {
    (compilation.landing().dump().path(), compilation.landing().index())
}

fn compilations_at<'a>(run: &'a Run, address: &Address) -> Vec<&'a Compilation> {
    let plain = |path: &Path| std::path::absolute(path).unwrap_or_default();
    let wanted = plain(&address.path);
    let dumps = run.files().dumps().filter(|dump| plain(dump.path()).starts_with(&wanted));
    let graphs = dumps.flat_map(|dump| {
        dump.select(address.graph.as_ref()).into_iter().map(|index| GraphRef::at(dump, index))
    });
    graphs.filter_map(|graph| Some(run.find(&graph)?.1)).collect()
}
