//! Indentation: lines that are deeper than the line before become that line's last item.

use super::token::{Item, Line, Token, span_of};
use super::{Checked, MOST_DEPTH, join, too_deep};

struct OpenBlock<'text> {
    indentation: usize,
    lines: Vec<Line<'text>>,
}

/// A line that lies between the depths of two blocks belongs to the inner one, as in Enso.
pub(super) fn nest(lines: Vec<(usize, Line<'_>)>) -> Checked<Vec<Line<'_>>> {
    let mut outer: Vec<OpenBlock<'_>> = Vec::new();
    let indentation = lines.first().map_or(0, |(indentation, _)| *indentation);
    let mut block = OpenBlock { indentation, lines: Vec::new() };
    for (indentation, line) in lines {
        while let Some(parent) = outer.pop_if(|parent| indentation <= parent.indentation) {
            block = close(block, parent);
        }
        if indentation > block.indentation {
            if outer.len() == MOST_DEPTH {
                return too_deep(line[0].span);
            }
            outer.push(std::mem::replace(&mut block, OpenBlock { indentation, lines: Vec::new() }));
        }
        block.lines.push(line);
    }
    Ok(outer.into_iter().rfold(block, close).lines)
}

fn close<'text>(block: OpenBlock<'text>, mut parent: OpenBlock<'text>) -> OpenBlock<'text> {
    let first = block.lines[0][0].span;
    let span = join(first, span_of(&block.lines[block.lines.len() - 1], first));
    let line = parent.lines.last_mut().expect("a block opens under a line");
    line.push(Item { token: Token::Block(block.lines), span, is_spaced: true });
    parent
}
