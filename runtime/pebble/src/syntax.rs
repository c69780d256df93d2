//! Text to nested lists.

use std::sync::Arc;

use seaglass_engine::{GuestError, Section, Source, Span};

/// Everything after this recurses as lists nest.
const MOST_DEPTH: usize = 200;

/// A word, or a list in brackets.
pub(crate) struct Syntax {
    pub(crate) items: Vec<Syntax>,
    pub(crate) section: Section,
}

impl Syntax {
    pub(crate) fn text(&self) -> &str {
        self.section.text()
    }

    pub(crate) fn error(&self, message: &str) -> GuestError {
        GuestError::new(message).at(self.section.clone())
    }
}

/// All the words and lists of a source.
pub(crate) fn read(source: &Arc<Source>) -> Result<Vec<Syntax>, GuestError> {
    let (text, mut start) = (source.text(), 0);
    let syntax =
        |items, span: Span| Syntax { items, section: Section { source: source.clone(), span } };
    // The items of the innermost open list, and for each list its start and the items around it.
    let (mut items, mut open) = (Vec::new(), Vec::new());
    while let Some(blanks) = text[start..].find(|next: char| !next.is_whitespace()) {
        start += blanks;
        let length = text[start..].find(|next: char| next.is_whitespace() || "()".contains(next));
        let end = length.map_or(text.len(), |length| start + length.max(1));
        let word = syntax(Vec::new(), (start..end).into());
        match word.text() {
            "(" if open.len() == MOST_DEPTH => return Err(word.error("lists nest too deeply")),
            "(" => open.push((word, std::mem::take(&mut items))),
            ")" => {
                let (bracket, outer) = open.pop().ok_or_else(|| word.error("no list is open"))?;
                let inner = std::mem::replace(&mut items, outer);
                items.push(syntax(inner, (bracket.section.span.start..end).into()));
            }
            _ => items.push(word),
        }
        start = end;
    }
    open.pop().map_or(Ok(items), |(bracket, _)| Err(bracket.error("this list is not closed")))
}
