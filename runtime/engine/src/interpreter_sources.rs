//! The Rust code that IR nodes cite.

use std::path::Path;

use include_dir::Dir;

/// The engine's own code, which the nodes of instruments cite.
pub(crate) static ENGINE_SOURCES: InterpreterSources = InterpreterSources::new(
    file!(),
    "runtime/engine/src",
    &include_dir::include_dir!("$CARGO_MANIFEST_DIR/src"),
);

/// A crate's `src` folder, built into the binary so that a dump can carry the lines that it cites.
#[derive(Debug)]
pub struct InterpreterSources {
    root_file: &'static str,
    shown_as: &'static str,
    files: &'static Dir<'static>,
}

impl InterpreterSources {
    /// `root_file` is `file!()` in the crate's `lib.rs`, or a file beside it. Dumps name the folder
    /// `shown_as`, wherever the crate was built.
    pub const fn new(
        root_file: &'static str,
        shown_as: &'static str,
        files: &'static Dir<'static>,
    ) -> Self {
        Self { root_file, shown_as, files }
    }

    /// The name and the text of a file that the Rust compiler calls `built_as`, if it is here.
    pub(crate) fn find(&self, built_as: &str) -> Option<(String, &'static str)> {
        let inside = Path::new(built_as).strip_prefix(Path::new(self.root_file).parent()?).ok()?;
        let text = self.files.get_file(inside)?.contents_utf8()?;
        Some((format!("{}/{}", self.shown_as, inside.to_str()?.replace('\\', "/")), text))
    }
}
