//! What a run has to say of each source file, together with the text that it says it of.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use lsp_types::{Diagnostic, DiagnosticSeverity, NumberOrString, Position, Range};
use seaglass_analysis::numbers::{bytes, percent};
use seaglass_analysis::report::{Problem, Report, Row};
use seaglass_analysis::run::{Function, Run};
use seaglass_analysis::source::{SourceFile, Sources};
use seaglass_analysis::stack::Frame;

use super::document::{Document, column_of};
use crate::terminal::{counted, escaped};

/// The files of a run that was copied or checked out get their times in no order.
pub(super) const SLACK: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(super) struct Remarks {
    /// The paths of the run.
    pub(super) run: Vec<PathBuf>,
    /// For the editor's log.
    pub(super) news: Vec<String>,
    files: Vec<FileRemarks>,
}

pub(super) struct FileRemarks {
    name: String,
    /// The file in the project, unless `text` is from a copy that the run kept.
    original: Option<PathBuf>,
    text: String,
    pub(super) problems: Vec<Remark<Diagnostic>>,
    pub(super) functions: Vec<Remark<(Range, String)>>,
}

pub(super) struct Remark<T> {
    pub(super) content: T,
    /// The graph or the node that shows it.
    pub(super) address: Option<String>,
}

impl Remarks {
    /// `began` is when the first of the run's files was written.
    pub(super) fn new(
        paths: &[PathBuf],
        run: &Run,
        report: &Report,
        sources: &Sources,
        began: SystemTime,
    ) -> Self {
        let reading = paths.first().map(|path| format!("{}: {}", path.display(), report.totals()));
        let news = reading.into_iter().chain(report.notes().iter().chain(run.warnings()).cloned());
        let mut remarks = Self { run: paths.to_vec(), news: news.collect(), files: Vec::new() };
        // For each name, the file and its position among the remarks, unless it is missing or has changed.
        let mut found = HashMap::new();
        for Row { function, problems, .. } in report.rows() {
            let of_problems = problems.iter().filter_map(|it| Some((it.place.as_ref()?, Some(it))));
            for (frame, problem) in
                function.place().map(|place| (place, None)).into_iter().chain(of_problems)
            {
                let key = (function.anchor().parent(), frame.source());
                let file = found.entry(key).or_insert_with(|| {
                    let file = sources
                        .find_for(function.anchor(), frame, std::slice::from_ref(frame))
                        .ok()?;
                    Some((remarks.position_of(function.anchor(), frame, &file, began)?, file))
                });
                let Some((position, file)) = file else { continue };
                let Some(range) = range_of(frame, file) else { continue };
                let own = &mut remarks.files[*position];
                match problem {
                    Some(problem) => own.problems.push(diagnostic(function, problem, range)),
                    None => own.functions.extend(facts(function, range)),
                }
            }
        }
        remarks
    }

    fn position_of(
        &mut self,
        anchor: &Path,
        frame: &Frame,
        file: &SourceFile,
        began: SystemTime,
    ) -> Option<usize> {
        let (path, text) = (file.place().path(), file.text().as_str());
        let copies = std::path::absolute(anchor.with_file_name("sources")).ok()?;
        let is_copy = path.starts_with(copies) || seaglass_formats::is_folder(path);
        let original = if is_copy { None } else { Some(as_it_ran(path, began)?) };
        let name = frame.source().file_name();
        let known = self
            .files
            .iter()
            .position(|it| (&*it.name, &it.original, &*it.text) == (name, &original, text));
        Some(known.unwrap_or_else(|| {
            let (name, text) = (name.to_owned(), text.to_owned());
            self.files.push(FileRemarks {
                name,
                original,
                text,
                problems: Vec::new(),
                functions: Vec::new(),
            });
            self.files.len() - 1
        }))
    }

    /// Those of a document that is still as it ran.
    pub(super) fn of(&self, document: &Document) -> impl Iterator<Item = &FileRemarks> {
        self.files.iter().filter(move |file| {
            let is_named = document.path.as_deref().is_some_and(|path| match &file.original {
                Some(original) => original == path,
                None => path.file_name() == Some(file.name.as_ref()),
            });
            is_named && document.reads(&file.text)
        })
    }

    pub(super) fn has_address(&self, address: &str) -> bool {
        self.files.iter().any(|file| {
            let addresses = file
                .problems
                .iter()
                .map(|it| &it.address)
                .chain(file.functions.iter().map(|it| &it.address));
            addresses.flatten().any(|it| it == address)
        })
    }
}

/// With no copy to compare it with, only its time tells that a file has not been changed.
fn as_it_ran(path: &Path, began: SystemTime) -> Option<PathBuf> {
    path.canonicalize().ok().filter(|_| {
        path.metadata().and_then(|it| it.modified()).is_ok_and(|it| it <= began + SLACK)
    })
}

/// As much of a frame's expression as is on its line, or else all of that line.
fn range_of(frame: &Frame, file: &SourceFile) -> Option<Range> {
    let number = file.line_number_of(frame).filter(|_| file.misfit(frame).is_none())?;
    let (line, start) = (file.text().line(number)?, file.text().line_range(number)?.start);
    let expression = file.expression_of(frame).filter(|it| !it.is_empty());
    let bytes = match expression {
        Some(bytes) => [bytes.start, bytes.end].map(|byte| byte.saturating_sub(start)),
        None => [line.len() - line.trim_start().len(), line.len()],
    };
    let [start, end] = bytes.map(|byte| Position::new(number - 1, column_of(line, byte)));
    Some(Range::new(start, end))
}

fn diagnostic(function: &Function, problem: &Problem, range: Range) -> Remark<Diagnostic> {
    let share = function.time().map(|time| format!(" ({} of the time)", percent(time.own)));
    let what = format!("{}{} {}.", function.name(), share.unwrap_or_default(), problem.text);
    let content = Diagnostic {
        range,
        severity: Some(DiagnosticSeverity::WARNING),
        code: Some(NumberOrString::String(problem.kind.name().to_owned())),
        source: Some("seaglass".to_owned()),
        message: format!("{}\n{}", escaped(&what), escaped(&problem.advice)),
        ..Diagnostic::default()
    };
    Remark { content, address: problem.address() }
}

/// `25% of the time, 2 compilations, 15 kB of code`, unless the run tells none of that.
fn facts(function: &Function, range: Range) -> Option<Remark<(Range, String)>> {
    let count = function.compilation_count();
    let facts = [
        function.time().map(|time| match (percent(time.own), percent(time.total)) {
            (own, total) if own == total => format!("{own} of the time"),
            (own, total) => format!("{own} of the time, {total} with callees"),
        }),
        (count > 0).then(|| counted(count, "compilation")),
        function.code_size().map(|size| format!("{} of code", bytes(size))),
    ];
    let text = facts.into_iter().flatten().collect::<Vec<_>>().join(" · ");
    let code = function.current().first().or(function.compilations().last());
    (!text.is_empty()).then(|| Remark {
        content: (range, text),
        address: code.map(|it| it.landing().to_string()),
    })
}
