//! Says what was added to the command and what came of it: on stderr, and in the folder's `run.json`.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitStatus;

use seaglass_analysis::recording::{self, Plan, TraceOutline, names};
use serde_json::json;

use super::contents::Contents;
use super::files::logs_in;
use super::folder::Folder;
use crate::platform;
use crate::terminal::{counted, escaped, note, warn};

const MANIFEST: &str = seaglass_analysis::recording::names::SUMMARY;
const MANIFEST_VERSION: u32 = 1;

pub(super) struct Summary<'a> {
    folder: &'a Folder,
    command: &'a [OsString],
    plan: &'a Plan,
    /// What the run turned out to lack, beyond what the plan foresaw.
    pub(super) missing: Vec<String>,
}

fn say(line: &str) {
    // With stderr closed, there is nobody to tell.
    _ = writeln!(io::stderr(), "{}", escaped(line));
}

/// A word as a shell would need it.
fn quoted(word: &str) -> String {
    let is_bare = |c: char| c.is_alphanumeric() || "/._-+=:,%@".contains(c);
    match shlex::try_quote(word) {
        Ok(quoted) if !word.chars().all(is_bare) => quoted.into_owned(),
        _ => word.to_owned(),
    }
}

impl<'a> Summary<'a> {
    pub(super) fn new(folder: &'a Folder, command: &'a [OsString], plan: &'a Plan) -> Self {
        Self { folder, command, plan, missing: Vec::new() }
    }

    pub(super) fn announce(&self) -> io::Result<()> {
        let plan = self.plan;
        self.write_manifest(None)?;
        say(&format!("Recording in {}: {}", self.folder.path().display(), plan.subject));
        if !plan.arguments.is_empty() {
            let words: Vec<_> = plan.arguments.iter().map(|word| quoted(word)).collect();
            say(&format!("  added to the command: {}", words.join(" ")));
        }
        for (name, value) in &plan.variables {
            say(&format!("  added to {name}: {value}"));
        }
        if let Some(each) = &plan.each_vm {
            say(&format!(
                "  added for each JVM: {}",
                each.text(&format!("{}/vm-N", self.folder.plain_name()))
            ));
        }
        plan.missing.iter().for_each(warn);
        Ok(())
    }

    pub(super) fn conclude(&mut self, status: ExitStatus, runs: &[Contents]) -> io::Result<()> {
        let plan = self.plan;
        for run in runs.iter().filter(|run| !run.is_empty()) {
            say(&format!("Recorded in {}: {}", run.folder.display(), listed(run)));
            self.missing.extend(run.lost_sources.iter().map(|it| format!("no copy of {it}")));
            let outline = TraceOutline::of(&run.folder.join(names::TRACE));
            if outline.is_behind {
                note(
                    "the program ended before the compiler had caught up. If GraalVM printed \
                     `Stream closed` for that, it did no harm",
                );
            }
            if outline.has_several_engines && !run.profiles.is_empty() {
                self.missing.push(
                    "the program ran several engines, and the profile is only that of the last to close"
                        .to_owned(),
                );
            }
        }
        let was_planned = !plan.arguments.is_empty() || !plan.variables.is_empty();
        if runs.iter().all(Contents::is_empty) {
            // A VM that could not start has said why only in its log.
            let logs = runs.iter().filter(|_| !status.success()).flat_map(|it| logs_in(&it.folder));
            let messages: Vec<_> = logs.flat_map(|log| recording::messages(&log)).collect();
            messages.iter().for_each(|message| say(message));
            let hints = plan.if_nothing.iter().filter(|_| messages.is_empty());
            let hints = hints.map(|hint| format!(". {hint}")).collect::<String>();
            let folder = self.folder.path().display();
            let lack = format!("no compilation was recorded in {folder}{hints}");
            self.missing.extend(was_planned.then_some(lack));
        } else {
            self.note_lacks(status, runs);
        }
        self.missing.iter().for_each(warn);
        self.write_manifest(Some(status))
    }

    fn note_lacks(&mut self, status: ExitStatus, runs: &[Contents]) {
        let plan = self.plan;
        if plan.has_dumps && runs.iter().all(|run| run.dumps == 0) {
            let why = match runs.iter().any(|run| run.has_trace) {
                true => {
                    "nothing was compiled to the end, or no function has a name that was asked for"
                }
                false => "nothing ran long enough to be compiled",
            };
            self.missing.push(format!("no dumps: {why}"));
        }
        if plan.has_profile && runs.iter().all(|run| run.profiles.is_empty()) {
            let ended = "the sampler writes it as the program ends, and the program was cut short";
            let why = plan.if_no_profile.filter(|_| platform::signal_of(status).is_none());
            self.missing.push(format!("no profile: {}", why.unwrap_or(ended)));
        }
    }

    fn write_manifest(&self, status: Option<ExitStatus>) -> io::Result<()> {
        let plan = self.plan;
        let variables: serde_json::Map<_, _> =
            plan.variables.iter().map(|(name, value)| ((*name).to_owned(), json!(value))).collect();
        let manifest = json!({
            "version": MANIFEST_VERSION,
            "command": self.command.iter().map(|word| word.to_string_lossy()).collect::<Vec<_>>(),
            "directory": std::env::current_dir().ok().map(|it| it.to_string_lossy().into_owned()),
            "subject": plan.subject,
            "added_arguments": plan.arguments,
            "added_variables": variables,
            "missing": plan.missing.iter().chain(&self.missing).collect::<Vec<_>>(),
            "exit_code": status.and_then(|status| status.code()),
            "signal": status.and_then(platform::signal_of),
        });
        std::fs::write(self.folder.path().join(MANIFEST), format!("{manifest:#}\n"))
    }
}

fn listed(run: &Contents) -> String {
    let parts = [
        (run.dumps > 0).then(|| counted(run.dumps, "dump file")),
        run.has_trace.then(|| "the trace".to_owned()),
        run.has_log.then(|| "deoptimisations".to_owned()),
        (!run.profiles.is_empty()).then(|| "the profile".to_owned()),
        (run.sources > 0).then(|| counted(run.sources, "source file")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// Says how to read the runs.
pub(super) fn lead_on(runs: &[&Path]) {
    for run in runs {
        let run = quoted(&run.to_string_lossy());
        note(format_args!(
            "`seaglass report {run}` says what was slow, and `seaglass view {run}` opens it"
        ));
    }
}
