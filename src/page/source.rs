//! The lines of source round those that a function's code comes from.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use maud::{Markup, html};
use seaglass_analysis::compilation::GraphRef;
use seaglass_analysis::run::Function;
use seaglass_analysis::source::{SourceError, SourceFile};
use seaglass_analysis::stack::Frame;

use super::code::Code;
use super::{Material, sentence, text};
use crate::terminal::counted;

const MOST_FILES: usize = 5;
/// Of one file.
const MOST_LINES: usize = 300;
const CONTEXT: u32 = 3;
/// How much of a function is shown whose end is not known.
const USUAL_LENGTH: u32 = 15;

/// A hash of a file's name and text. A bundle has a copy for each path by which a file is cited.
pub(super) type Content = u64;

pub(super) struct Excerpts {
    files: Vec<Excerpt>,
    /// Why the first file is not there.
    trouble: Option<String>,
    pub(super) left_out: Vec<String>,
}

struct Excerpt {
    /// The first frame that cites it.
    frame: Frame,
    file: SourceFile,
    cited: BTreeSet<u32>,
    shown: BTreeSet<u32>,
    misfit: Option<String>,
}

impl Excerpts {
    pub(super) fn new(
        material: &Material<'_>,
        function: &Function,
        code: Option<(&GraphRef, &Code)>,
    ) -> Self {
        let mut excerpts = Self { files: Vec::new(), trouble: None, left_out: Vec::new() };
        let Some(sources) = &material.sources else {
            return Self { trouble: Some("the sources were left out".to_owned()), ..excerpts };
        };
        let anchor = code.map_or(function.anchor(), |(graph, _)| graph.dump().path());
        let all = code.map_or(&[][..], |(_, code)| code.analysis.stacks().distinct_frames());
        let lines = code.iter().flat_map(|(_, code)| code.listing.lines());
        let mut missing = BTreeSet::new();
        for frame in function.place().into_iter().chain(lines.filter_map(|it| it.place.as_ref())) {
            if excerpts.position_of(frame).is_none() && !missing.contains(frame.source()) {
                match (excerpts.files.len() < MOST_FILES)
                    .then(|| sources.find_for(anchor, frame, all))
                {
                    Some(Ok(file)) => excerpts.files.push(Excerpt::new(frame, file)),
                    Some(Err(SourceError::InMemory(_))) => {}
                    Some(Err(error)) => {
                        excerpts.trouble.get_or_insert(error.to_string());
                        missing.insert(frame.source());
                    }
                    None => _ = missing.insert(frame.source()),
                }
            }
            if let Some((position, line)) = excerpts.position_of(frame).zip(frame.line()) {
                let starts = |it: &&Function| it.place().and_then(Frame::line) == Some(line);
                let is_whole = frame.is_whole_function() || Some(frame) == function.place();
                let whole =
                    is_whole.then(|| material.run.functions_in(frame.source()).find(starts));
                let end = whole.map(|it| {
                    it.and_then(Function::last_line).unwrap_or(line.saturating_add(USUAL_LENGTH))
                });
                excerpts.files[position].cite(frame, line, end.unwrap_or(line));
            }
        }
        let unshown = excerpts.files.iter().map(|it| it.cited.difference(&it.shown).count()).sum();
        let files = (!missing.is_empty()).then(|| {
            format!("{}, not found or past the fifth", counted(missing.len(), "source file"))
        });
        excerpts.left_out = files
            .into_iter()
            .chain((unshown > 0).then(|| counted(unshown, "cited line")))
            .collect();
        excerpts
    }

    /// A trace gives only a file's name, and a dump its path.
    fn position_of(&self, frame: &Frame) -> Option<usize> {
        self.files.iter().position(|it| {
            let (own, other) = (it.frame.source(), frame.source());
            own.ends_with(other.path()) || other.ends_with(own.path())
        })
    }

    /// What ties a row of the listing, or a box, to its line.
    pub(super) fn key_of(&self, frame: &Frame) -> Option<String> {
        Some(format!("{}:{}", self.position_of(frame)?, frame.line()?))
    }

    pub(super) fn quoted(&self) -> Vec<(Content, String)> {
        let quoted = |Excerpt { frame, file, .. }: &Excerpt| {
            let mut hasher = DefaultHasher::new();
            (frame.source().file_name(), file.text().as_str()).hash(&mut hasher);
            (hasher.finish(), file.place().to_string())
        };
        self.files.iter().map(quoted).collect()
    }

    pub(super) fn markup(&self) -> Markup {
        html! {
            @if self.files.is_empty() {
                p.weak { (sentence(self.trouble.as_deref().unwrap_or("the run does not say where its source is"))) }
            }
            @for (position, excerpt) in self.files.iter().enumerate() {
                .file { (text(excerpt.frame.source().file_name())) }
                @if let Some(misfit) = &excerpt.misfit { p.caveat { (sentence(misfit)) } }
                @for &line in &excerpt.shown {
                    @let follows_gap = excerpt.shown.first() != Some(&line) && !excerpt.shown.contains(&(line - 1));
                    .line.gap[follows_gap] data-at=[excerpt.cited.contains(&line).then(|| format!("{position}:{line}"))] {
                        span.number { (line) }
                        (text(excerpt.file.text().line(line).unwrap_or_default()))
                    }
                }
            }
        }
    }
}

impl Excerpt {
    fn new(frame: &Frame, file: SourceFile) -> Self {
        Self {
            frame: frame.clone(),
            file,
            cited: BTreeSet::new(),
            shown: BTreeSet::new(),
            misfit: None,
        }
    }

    fn cite(&mut self, frame: &Frame, line: u32, end: u32) {
        self.misfit = self.misfit.take().or_else(|| Some(self.file.misfit(frame)?.to_string()));
        self.cited.insert(line);
        let last = end.max(line).saturating_add(CONTEXT).min(self.file.text().line_count());
        let room = MOST_LINES.saturating_sub(self.shown.len());
        self.shown.extend((line.saturating_sub(CONTEXT).max(1)..=last).take(room));
    }
}
