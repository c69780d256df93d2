//! Where the graphs of a run go.

use std::path::Path;

use seaglass_dump::{CodeFiles, Dumper};
use seaglass_engine::Setup;
use seaglass_formats::DumpFolder;

use crate::terminal::{escaped, warn};

pub(super) struct Dumps {
    folder: DumpFolder,
    /// Parts of the names of the functions to dump. None means all.
    only: Vec<String>,
    code_files: CodeFiles,
}

impl Dumps {
    /// A folder that cannot be made is no reason not to run the program.
    pub(super) fn open(
        chosen: Option<&Path>,
        only: Vec<String>,
        code_files: CodeFiles,
    ) -> Option<Self> {
        let folder = chosen.map_or_else(|| DumpFolder::timestamped("."), DumpFolder::at);
        let wanted = chosen.unwrap_or(Path::new("graal_dumps")).display();
        let folder = folder
            .inspect_err(|error| {
                warn(format_args!("no graphs are dumped: cannot make {wanted}: {error}"))
            })
            .ok()?;
        let absolute =
            std::path::absolute(folder.path()).unwrap_or_else(|_| folder.path().to_owned());
        eprintln!("Dumping graphs in {}", escaped(&absolute.to_string_lossy()));
        Some(Self { folder, only, code_files })
    }

    #[cfg(feature = "gui")]
    pub(super) fn path(&self) -> &Path {
        self.folder.path()
    }

    /// A new folder inside this one. Each run of `--watch` has its own, with its own copy of the source.
    pub(super) fn for_next_run(&self) -> Option<Self> {
        let mut candidates = (1..).map(|number| self.folder.path().join(format!("run-{number}")));
        Self::open(
            candidates.find(|path| !path.exists()).as_deref(),
            self.only.clone(),
            CodeFiles::default(),
        )
    }

    pub(super) fn listen_to(&self, setup: &mut Setup) {
        let path = self.folder.path().to_owned();
        let on_failure = move |error| {
            warn(format_args!(
                "no more graphs are dumped: cannot write in {}: {error}",
                path.display()
            ))
        };
        setup.listener = Some(Box::new(
            Dumper::new(self.folder.clone(), on_failure)
                .only(self.only.clone())
                .with_machine_code(self.code_files.clone()),
        ));
    }
}
