//! The code that has been loaded, and how a line and a column lead to a statement in it.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use seaglass_engine::instrument::Probe;
use seaglass_engine::{Definition, Section, Source, Span, Tags};

use super::Debugger;

/// A place in a source, as editors count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// From 1.
    pub line: usize,
    /// In UTF-16 units, from 1.
    pub column: usize,
}

impl Position {
    /// Where a section starts.
    pub fn start_of(section: &Section) -> Self {
        Self::at(&section.source, section.span.start)
    }

    /// Just past where a section ends.
    pub(crate) fn end_of(section: &Section) -> Self {
        Self::at(&section.source, section.span.end)
    }

    pub(super) fn at(source: &Source, offset: usize) -> Self {
        let line = source.line_at(offset);
        let start = source.line_span(line).map_or(offset, |span| span.start);
        Self { line, column: source.utf16_offset(offset) - source.utf16_offset(start) + 1 }
    }

    /// The offset of the first visible character from here on in the line, or of the line's end.
    fn offset_in(self, source: &Source) -> Option<usize> {
        let line = source.line_span(self.line)?;
        let mut column = 1;
        let found = source.text()[line.start..line.end].find(|character: char| {
            let is_reached = column >= self.column;
            column += character.len_utf16();
            is_reached && !character.is_whitespace()
        });
        Some(found.map_or(line.end, |offset| line.start + offset))
    }
}

/// Everything that was ever defined: a function that has been replaced may still be running.
#[derive(Default)]
pub(super) struct LoadedCode {
    definitions: Vec<Rc<Definition>>,
    sources: Vec<Arc<Source>>,
    source_numbers: HashMap<*const Source, usize>,
}

impl LoadedCode {
    /// Returns the function's source if that is new.
    pub(super) fn add(&mut self, definition: &Rc<Definition>) -> Option<Arc<Source>> {
        self.definitions.push(Rc::clone(definition));
        let signature = definition.signature();
        let source = &signature.section.as_ref().filter(|_| !signature.is_internal())?.source;
        if self.source_numbers.contains_key(&Arc::as_ptr(source)) {
            return None;
        }
        self.sources.push(Arc::clone(source));
        self.source_numbers.insert(Arc::as_ptr(source), self.sources.len());
        Some(Arc::clone(source))
    }

    pub(super) fn definitions(&self) -> &[Rc<Definition>] {
        &self.definitions
    }
}

impl Debugger<'_> {
    /// The sources that have been loaded, oldest first.
    pub fn sources(&self) -> Vec<Arc<Source>> {
        self.state.code.borrow().sources.clone()
    }

    /// Where the statements of a source start, in order.
    pub fn statement_positions(&self, source: &Arc<Source>) -> Vec<Position> {
        let code = self.state.code.borrow();
        let is_in_source = |definition: &&Rc<Definition>| {
            let whole = definition.signature().section.as_ref();
            whole.is_some_and(|whole| Arc::ptr_eq(&whole.source, source))
        };
        let all = code.definitions.iter().filter(is_in_source).flat_map(|each| statements(each));
        let mut positions: Vec<_> = all.map(|(span, _)| Position::at(source, span.start)).collect();
        positions.sort();
        positions
    }

    /// What clients call a loaded source: its place in [`Debugger::sources`], from 1.
    pub(super) fn source_number(&self, source: &Arc<Source>) -> usize {
        self.state.code.borrow().source_numbers[&Arc::as_ptr(source)]
    }

    pub(super) fn source_by_number(&self, number: usize) -> Option<Arc<Source>> {
        self.state.code.borrow().sources.get(number.checked_sub(1)?).cloned()
    }
}

/// In the order of the text.
fn statements(definition: &Definition) -> Vec<(Span, Rc<Probe>)> {
    let probes = definition.probes().into_iter();
    let tagged = probes.filter(|probe| probe.tags().contains(Tags::STATEMENT));
    let mut found: Vec<_> =
        tagged.filter_map(|probe| Some((probe.section()?.span, probe))).collect();
    found.sort_by_key(|&(span, _)| span);
    found
}

/// The statement that a breakpoint at `position` means, if that is in this function's lines.
///
/// It is the next one that starts on the line. Failing that, the search stays in the smallest node
/// around the position that has statements, so that a loop's closing brace means its last one.
pub(super) fn statement_near(definition: &Definition, position: Position) -> Option<Rc<Probe>> {
    let signature = definition.signature();
    let whole = signature.section.as_ref().filter(|_| !signature.is_internal())?;
    if position.line < whole.line() || position > Position::end_of(whole) {
        return None;
    }
    let source = &whole.source;
    let statements = statements(definition);
    let offset = position.offset_in(source)?.clamp(whole.span.start, whole.span.end - 1);
    let first_from = |offset: usize| statements.partition_point(|(span, _)| span.start < offset);
    let inside = |node: Span| &statements[first_from(node.start)..first_from(node.end)];

    let next = statements.get(first_from(offset));
    let on_the_line = next.filter(|(span, _)| source.line_at(span.start) == position.line);
    let nearby = || {
        let nodes = definition.probes().into_iter().filter_map(|node| Some(node.section()?.span));
        let around = nodes.filter(|node| (node.start..node.end).contains(&offset));
        let candidates = around.filter(|&node| !inside(node).is_empty());
        let nearest = inside(candidates.min_by_key(|node| node.end - node.start)?);
        nearest.iter().find(|(span, _)| span.end > offset).or(nearest.last())
    };
    on_the_line.or_else(nearby).map(|(_, probe)| Rc::clone(probe))
}

/// Which of two functions' statements a breakpoint means: the first that starts on its line, from
/// its column on, or else that of the function which lies inside the other.
pub(super) fn suits_better(new: &Probe, old: &Probe, position: Position) -> bool {
    let start_on_line = |probe: &Probe| {
        let start = Position::start_of(probe.section()?);
        Some(start).filter(|start| start.line == position.line && *start >= position)
    };
    let function = |probe: &Probe| probe.function().section.as_ref().map(|whole| whole.span);
    match (start_on_line(new), start_on_line(old)) {
        (Some(new), Some(old)) => new < old,
        (None, None) => function(new)
            .zip(function(old))
            .is_some_and(|(new, old)| new != old && old.contains(new)),
        (new, _) => new.is_some(),
    }
}
