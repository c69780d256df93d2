//! Lines as they are in the file, and the content of text literals.

use seaglass_engine::Span;

use super::{Checked, error};

/// How many spaces a tab counts for.
const TAB_WIDTH: usize = 4;

/// A line without its ending.
pub(super) struct RawLine<'text> {
    pub(super) start: usize,
    pub(super) text: &'text str,
}

fn width(space: char) -> usize {
    if space == '\t' { TAB_WIDTH } else { 1 }
}

impl RawLine<'_> {
    pub(super) fn is_blank(&self) -> bool {
        self.text.trim_start().is_empty()
    }

    pub(super) fn indentation(&self) -> usize {
        self.text.chars().take_while(|next| next.is_whitespace()).map(width).sum()
    }

    pub(super) fn code_start(&self) -> usize {
        self.start + self.text.len() - self.text.trim_start().len()
    }

    /// How many bytes make up this much indentation, or all that there is.
    fn margin(&self, mut indentation: usize) -> usize {
        let is_margin = |&next: &char| {
            let had_room = indentation > 0;
            indentation = indentation.saturating_sub(width(next));
            had_room && next.is_whitespace()
        };
        self.text.chars().take_while(is_margin).map(char::len_utf8).sum()
    }
}

/// A line ends with LF, CR LF or CR.
pub(super) fn raw_lines(text: &str) -> Vec<RawLine<'_>> {
    let mut lines = Vec::new();
    let mut start = 0;
    while start < text.len() {
        let rest = &text[start..];
        let length =
            rest.bytes().position(|byte| matches!(byte, b'\r' | b'\n')).unwrap_or(rest.len());
        lines.push(RawLine { start, text: &rest[..length] });
        start += length + if rest[length..].starts_with("\r\n") { 2 } else { 1 };
    }
    lines
}

/// The content and the length of the literal that `line` starts with. It lies at `start`.
pub(super) fn quoted(line: &str, start: usize) -> Checked<(String, usize)> {
    let (quote, rest) = line.split_at(1);
    let mut is_escaped = false;
    let end = rest.find(|next| {
        let closes = !is_escaped && quote.starts_with(next);
        is_escaped = !is_escaped && quote == "'" && next == '\\';
        closes
    });
    let Some(end) = end else {
        return error(
            Span { start, end: start + line.len() },
            "This text is not closed on its line.",
        );
    };
    let content =
        if quote == "'" { unescape(&rest[..end], start + 1)? } else { rest[..end].to_owned() };
    Ok((content, end + 2))
}

/// The lines under three quotes, less the first one's indentation.
pub(super) fn block(lines: &[RawLine<'_>], has_escapes: bool) -> Checked<String> {
    let indentation = lines.iter().find(|line| !line.is_blank()).map_or(0, RawLine::indentation);
    let content = |line: &RawLine<'_>| {
        let margin = line.margin(indentation);
        let text = &line.text[margin..];
        if has_escapes { unescape(text, line.start + margin) } else { Ok(text.to_owned()) }
    };
    Ok(lines.iter().map(content).collect::<Checked<Vec<_>>>()?.join("\n"))
}

/// It works in UTF-16, since two escapes may be the halves of one character.
fn unescape(text: &str, start: usize) -> Checked<String> {
    let mut units = Vec::new();
    let mut rest = text;
    while let Some(special) = rest.find(['\\', '`']) {
        units.extend(rest[..special].encode_utf16());
        let at = start + text.len() - rest.len() + special;
        let here = Span { start: at, end: at + 1 };
        let Some(escape) = rest[special..].strip_prefix('\\') else {
            return error(here, "A backtick in a text needs a backslash before it.");
        };
        let Some((code, after)) = escaped_code(escape) else {
            return error(here, "Invalid escape sequence.");
        };
        match (u16::try_from(code), char::from_u32(code)) {
            (Ok(unit), _) => units.push(unit),
            (_, Some(character)) => units.extend(&*character.encode_utf16(&mut [0; 2])),
            _ => return error(here, "There is no character with this code."),
        }
        rest = after;
    }
    units.extend(rest.encode_utf16());
    let whole = Span { start, end: start + text.len() };
    String::from_utf16(&units)
        .or_else(|_| error(whole, "This text holds half of a surrogate pair."))
}

/// What the text after a backslash stands for, and the text after that.
fn escaped_code(escape: &str) -> Option<(u32, &str)> {
    let (kind, rest) = escape.split_at_checked(1)?;
    let (digits, rest) = match kind {
        "u" if rest.starts_with('{') => rest[1..].split_once('}')?,
        "x" => rest.split_at_checked(2)?,
        "u" => rest.split_at_checked(4)?,
        "U" => rest.split_at_checked(8)?,
        _ => {
            let index = "0abfnrtve\\'\"`".find(kind)?;
            return Some((b"\0\x07\x08\x0c\n\r\t\x0b\x1b\\'\"`"[index].into(), rest));
        }
    };
    let code = u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))?;
    Some((code, rest))
}
