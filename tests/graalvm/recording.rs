//! One run of GraalVM, and what Seaglass's commands say about it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde_json::Value;

use crate::common::{Outcome, command};

pub(crate) struct Recording {
    pub(crate) name: &'static str,
    folder: PathBuf,
    pub(crate) program: &'static str,
}

/// The same shop in each language, and on both of GraalPy's interpreters.
pub(crate) fn shops() -> [Recording; 4] {
    [js("js"), python(), Recording::new("python-dsl", "shop.py"), ruby()]
}

pub(crate) fn js(name: &'static str) -> Recording {
    Recording::new(name, "shop.js")
}

pub(crate) fn python() -> Recording {
    Recording::new("python", "shop.py")
}

pub(crate) fn ruby() -> Recording {
    Recording::new("ruby", "shop.rb")
}

impl Recording {
    pub(crate) fn new(name: &'static str, program: &'static str) -> Self {
        let runs = std::env::var_os("SEAGLASS_GRAALVM_RUNS").expect("run this with .ci/graalvm");
        Self { name, folder: Path::new(&runs).join(name), program }
    }

    /// The files of the run whose names start and end so.
    pub(crate) fn files(&self, start: &str, end: &str) -> Vec<PathBuf> {
        let entries = self.folder.read_dir().unwrap().map(Result::unwrap);
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let names = names.filter(|name| name.starts_with(start) && name.ends_with(end));
        names.map(|name| self.folder.join(name)).collect()
    }

    /// What the command printed on its standard output.
    pub(crate) fn output(&self) -> String {
        std::fs::read_to_string(self.folder.with_added_extension("out")).unwrap()
    }

    /// The engine's trace, the VM's log and the program's output.
    pub(crate) fn trace(&self) -> String {
        let logs = self.files("", ".log").into_iter();
        logs.map(|log| std::fs::read_to_string(log).unwrap()).chain([self.output()]).collect()
    }

    /// The lines of the trace that hold all these words. There is at least one.
    pub(crate) fn trace_lines(&self, words: &[&str]) -> Vec<String> {
        let trace = self.trace();
        let lines = trace.lines().filter(|line| words.iter().all(|word| line.contains(word)));
        let lines: Vec<String> = lines.map(str::to_owned).collect();
        assert!(!lines.is_empty(), "{}: no line has {words:?}", self.name);
        lines
    }

    /// The number and the text of the program's line whose comment is this word.
    pub(crate) fn marked(&self, mark: &str) -> (u64, String) {
        let programs = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/graalvm/programs");
        let text = std::fs::read_to_string(programs.join(self.program)).unwrap();
        let comments = [format!("// {mark}"), format!("# {mark}")];
        let mut lines = (1..).zip(text.lines().map(str::to_owned));
        lines.find(|(_, line)| comments.iter().any(|comment| line.ends_with(comment))).unwrap()
    }

    /// Whether a finding or a change is on that line of this program.
    pub(crate) fn is_at(&self, found: &Value, mark: &str) -> bool {
        found["guest_line"] == self.marked(mark).0
            && text(&found["guest_file"]).ends_with(self.program)
    }

    /// Runs Seaglass in the run's folder, so `.` is all its dumps.
    pub(crate) fn ask(&self, arguments: &[&str]) -> Outcome {
        Outcome::of(command().current_dir(&self.folder).args(arguments))
    }

    pub(crate) fn json(&self, arguments: &[&str]) -> Vec<Value> {
        self.ask(&[arguments, &["--json"]].concat()).exits(0).json_lines()
    }

    /// Asked once for all the tests, since it reads every dump of the run.
    pub(crate) fn compilations(&self) -> Vec<Value> {
        static ROWS: Mutex<BTreeMap<&str, Vec<Value>>> = Mutex::new(BTreeMap::new());
        let mut rows = ROWS.lock().unwrap_or_else(PoisonError::into_inner);
        rows.entry(self.name).or_insert_with(|| self.json(&["compilations", "."])).clone()
    }

    /// The last compilation in this tier of the function whose name has this word after `hot`.
    pub(crate) fn hot(&self, word: &str, tier: u64) -> Value {
        let is_named = |row: &Value| {
            let name = text(&row["function"]).to_lowercase().replace('_', "");
            name.contains(&format!("hot{word}")) && !name.starts_with("block in")
        };
        let rows = self.compilations().into_iter();
        let rows = rows.filter(|row| is_named(row) && row["tier"] == tier);
        rows.max_by_key(|row| row["id"].as_u64())
            .unwrap_or_else(|| panic!("{}: hot {word} has no tier {tier}", self.name))
    }

    pub(crate) fn findings(&self, compilation: &Value, kinds: &str) -> Vec<Value> {
        self.json(&["findings", text(&compilation["file"]), "--kind", kinds])
    }
}

/// A string, or nothing for null.
pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The address of a line's graph.
pub(crate) fn graph_of(line: &Value) -> String {
    format!("{}:{}", text(&line["file"]), line["index"])
}

/// What stands between two texts in a line, without the padding.
pub(crate) fn between<'a>(line: &'a str, start: &str, end: &str) -> &'a str {
    let (_, rest) = line.split_once(start).unwrap_or_else(|| panic!("no {start:?} in {line}"));
    rest.split_once(end).map_or(rest, |(inside, _)| inside).trim()
}
