//! Starts the user's editor at a line. No shell is involved: a file name is always one argument.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::{env, fs, io, thread};

use super::{SourceFile, platform};

/// The variables that name an editor; the first that is set wins.
const EDITOR_VARIABLES: [&str; 3] = ["SEAGLASS_EDITOR", "VISUAL", "EDITOR"];
/// Looked for on the `PATH` when no variable is set.
const USUAL_EDITORS: [&str; 8] = ["code", "codium", "idea", "zed", "subl", "kate", "gedit", "gvim"];
/// These need a terminal, and the window has none to give them.
const TERMINAL_EDITORS: [&str; 8] = ["vi", "vim", "nvim", "nano", "pico", "hx", "micro", "kak"];

/// Why the editor did not start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EditorError {
    /// Nothing names an editor, and none of the usual ones is installed.
    #[error("no editor was found: set VISUAL or SEAGLASS_EDITOR to its command")]
    NoEditor,
    /// The editor's command is empty or has an unclosed quote.
    #[error("the editor command `{0}` cannot be split into words")]
    Malformed(String),
    /// The editor runs in a terminal, and none was found.
    #[error("{0} needs a terminal: set TERMINAL, or set VISUAL to an editor with a window")]
    NoTerminal(String),
    /// A file in an archive could not be copied out for the editor.
    #[error("cannot copy the file out of its archive: {0}")]
    Extract(io::Error),
    /// The file is in a bundle, and an editor may run what it opens.
    #[error("this file is in a bundle, which is never unpacked: unzip it to edit the file")]
    InBundle,
    /// The program could not be started.
    #[error("cannot start {0}: {1}")]
    Start(String, io::Error),
    /// The program ran, and failed.
    #[error("{0} ended with {1}")]
    Failed(String, ExitStatus),
}

/// An editor's command: a program and its first arguments.
#[derive(Debug, Clone)]
pub struct Editor {
    program: String,
    arguments: Vec<String>,
}

impl Editor {
    /// The editor that `SEAGLASS_EDITOR`, `VISUAL` or `EDITOR` names, or else a usual one.
    pub fn from_environment() -> Result<Self, EditorError> {
        let command = (EDITOR_VARIABLES.into_iter().find_map(variable))
            .or_else(|| platform::first_installed(&USUAL_EDITORS).map(String::from))
            .ok_or(EditorError::NoEditor)?;
        Self::parse(&command)
    }

    /// Reads a command such as `code --reuse-window`. Quotes group words, and nothing is expanded.
    ///
    /// `{file}` and `{line}` say where those go, for an editor whose habits are not known here.
    pub fn parse(command: &str) -> Result<Self, EditorError> {
        let mut words = if Path::new(command).is_file() {
            vec![command.to_owned()].into_iter()
        } else {
            platform::split_command(command).unwrap_or_default().into_iter()
        };
        let program = words.next().ok_or_else(|| EditorError::Malformed(command.to_owned()))?;
        Ok(Self { program, arguments: words.collect() })
    }

    /// Opens the file at a line and returns at once. A file in an archive is copied out first.
    pub fn open(&self, file: &SourceFile, line: u32) -> Result<(), EditorError> {
        let (program, arguments) = (self.found_program(), self.arguments_at(file, line)?);
        let mut command = if TERMINAL_EDITORS.contains(&self.name().as_str()) {
            let command = platform::in_new_terminal(program, arguments);
            command.ok_or_else(|| EditorError::NoTerminal(self.program.clone()))?
        } else {
            let mut command = Command::new(program);
            command.args(arguments).stdin(Stdio::null()).stdout(Stdio::null());
            command
        };
        let mut child = self.start(&mut command)?;
        // Reaps the editor when it ends.
        thread::spawn(move || child.wait());
        Ok(())
    }

    /// Opens the file at a line in this process's terminal, and waits for the editor to end.
    pub fn run(&self, file: &SourceFile, line: u32) -> Result<(), EditorError> {
        let arguments = self.arguments_at(file, line)?;
        match self.start(Command::new(self.found_program()).args(arguments))?.wait() {
            Ok(status) if status.success() => Ok(()),
            Ok(status) => Err(EditorError::Failed(self.program.clone(), status)),
            Err(error) => Err(EditorError::Start(self.program.clone(), error)),
        }
    }

    fn start(&self, command: &mut Command) -> Result<Child, EditorError> {
        command.spawn().map_err(|error| EditorError::Start(self.program.clone(), error))
    }

    /// Windows does not find `code.cmd` by the name `code`.
    fn found_program(&self) -> PathBuf {
        which::which(&self.program).unwrap_or_else(|_| self.program.clone().into())
    }

    fn arguments_at(&self, file: &SourceFile, line: u32) -> Result<Vec<OsString>, EditorError> {
        if seaglass_formats::is_folder(file.place().path()) {
            return Err(EditorError::InBundle);
        }
        Ok(self.arguments_for(&path_on_disk(file).map_err(EditorError::Extract)?, line.max(1)))
    }

    fn name(&self) -> String {
        Path::new(&self.program).file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    fn arguments_for(&self, path: &Path, line: u32) -> Vec<OsString> {
        let has_template = self.arguments.iter().any(|word| word.contains("{file}"));
        let habit: &[&str] = match self.name().as_str() {
            _ if has_template => &[],
            "code" | "code-insiders" | "codium" | "cursor" => &["--goto", "{file}:{line}"],
            "subl" | "zed" | "hx" => &["{file}:{line}"],
            "idea" | "idea64" | "rustrover" | "clion" | "pycharm" | "rubymine" | "webstorm"
            | "kate" | "mate" => &["--line", "{line}", "{file}"],
            "netbeans" => &["--open", "{file}:{line}"],
            "notepad" | "open" | "xdg-open" => &["{file}"],
            _ => &["+{line}", "{file}"],
        };
        let words = self.arguments.iter().map(String::as_str).chain(habit.iter().copied());
        words.map(|word| fill_in(word, path, line)).collect()
    }
}

/// The path goes in last, so that nothing in a file's name is taken for a placeholder.
fn fill_in(word: &str, path: &Path, line: u32) -> OsString {
    let with_line = word.replace("{line}", &line.to_string());
    let pieces: Vec<OsString> = with_line.split("{file}").map(OsString::from).collect();
    pieces.join(path.as_os_str())
}

/// The path is absolute, so that it cannot be mistaken for an option.
fn path_on_disk(file: &SourceFile) -> io::Result<PathBuf> {
    let place = file.place();
    if place.entry().is_none() {
        return std::path::absolute(place.path());
    }
    let folder = tempfile::Builder::new().prefix("seaglass-").tempdir()?.keep();
    let copy = folder.join(place.inner_path().file_name().unwrap_or("source".as_ref()));
    fs::write(&copy, file.text().as_str())?;
    Ok(copy)
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.trim().is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn arguments(command: &str) -> Vec<OsString> {
        Editor::parse(command).unwrap().arguments_for(Path::new("/a b/$(x);{line}.sl"), 7)
    }

    #[test]
    fn each_editor_gets_the_line_its_own_way_and_the_name_untouched() {
        assert_eq!(arguments("/opt/code -r"), ["-r", "--goto", "/a b/$(x);{line}.sl:7"]);
        assert_eq!(arguments("idea.sh"), ["--line", "7", "/a b/$(x);{line}.sl"]);
        assert_eq!(arguments("emacsclient -n"), ["-n", "+7", "/a b/$(x);{line}.sl"]);
        assert_eq!(arguments("'my ed' -l{line} {file}"), ["-l7", "/a b/$(x);{line}.sl"]);
    }

    #[test]
    fn an_unclosed_quote_is_reported() {
        assert!(matches!(Editor::parse("'code"), Err(EditorError::Malformed(_))));
    }
}
