//! Lines in aligned columns, for a terminal and for the clipboard.

use super::{Assembly, Line, LineKind};
use crate::numbers::percent;

const TEXT_WIDTH: usize = 38;
const OPERATION_WIDTH: usize = 72;
const ORIGIN_WIDTH: usize = 26;

/// One line as text. Each part is padded, so that they can be written one after another.
#[derive(Debug)]
#[non_exhaustive]
pub struct Columns {
    /// Its share of the time, its offset, and the arrows.
    pub margin: String,
    /// The instruction or the label.
    pub text: String,
    /// Its node, unless the line before has the same.
    pub origin: String,
    /// Its guest line, likewise, and its remark.
    pub notes: String,
}

impl Assembly {
    /// The line at a position.
    pub fn columns(&self, position: usize) -> Columns {
        let line = &self.lines[position];
        let mut margin = String::new();
        if let Some(share) = self.share_of(line) {
            margin = format!("{:>5} ", if share > 0.0 { percent(share) } else { String::new() });
        }
        if self.size() > 0 {
            let digits = (self.size().ilog(16) + 1) as usize;
            let offset = Some(line.bytes.start).filter(|_| line.kind != LineKind::Label);
            let offset = offset.map(|offset| format!("{offset:x}")).unwrap_or_default();
            margin += &format!("{offset:>digits$} ");
            margin.extend(line.arrows.iter().map(|cell| cell.character()).chain([' ']));
        }
        if line.kind == LineKind::Label {
            let gap = if line.text.is_empty() { "" } else { " " };
            let notes = if line.remark.is_empty() {
                String::new()
            } else {
                format!("{gap}; {}", line.remark)
            };
            return Columns { margin, text: line.text.clone(), origin: String::new(), notes };
        }
        let before = position.checked_sub(1).map(|before| &self.lines[before]);
        let news = |tell: fn(&Line) -> String| {
            Some(tell(line))
                .filter(|own| before.is_none_or(|it| tell(it) != *own))
                .unwrap_or_default()
        };
        let origin = news(Line::origin);
        let place =
            news(|line| line.place.as_ref().map(|it| it.file_and_line()).unwrap_or_default());
        let notes = match (place.as_str(), line.remark.as_str()) {
            (_, "") => place,
            ("", remark) => format!("; {remark}"),
            (place, remark) => format!("{place}  ; {remark}"),
        };
        let width = if line.kind == LineKind::Operation { OPERATION_WIDTH } else { TEXT_WIDTH };
        let padded = |text: &str, width: usize, is_followed: bool| {
            if is_followed { format!("{text:<width$}  ") } else { text.to_owned() }
        };
        Columns {
            margin,
            text: format!(
                "  {}",
                padded(&line.text, width, !origin.is_empty() || !notes.is_empty())
            ),
            origin: padded(&origin, ORIGIN_WIDTH, !notes.is_empty()),
            notes,
        }
    }

    /// The lines at some positions.
    pub fn text(&self, positions: impl IntoIterator<Item = usize>) -> String {
        let line = |position| {
            let Columns { margin, text, origin, notes } = self.columns(position);
            [margin, text, origin, notes, "\n".to_owned()].concat()
        };
        positions.into_iter().map(line).collect()
    }
}
