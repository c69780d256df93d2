//! The bundled font, for the formats that draw or embed its glyphs.

use std::io;

use ttf_parser::{Face, GlyphId};

use crate::text::columns_of;

pub(super) const DATA: &[u8] = epaint_default_fonts::HACK_REGULAR;

pub(super) fn face() -> io::Result<Face<'static>> {
    Face::parse(DATA, 0).map_err(io::Error::other)
}

/// Each letter with its glyph and the column that it starts in. A missing glyph shows as a box.
pub(super) fn glyphs(face: &Face, text: &str) -> impl Iterator<Item = (char, GlyphId, usize)> {
    text.chars().scan(0, |next, letter| {
        let column = std::mem::replace(next, *next + columns_of(letter));
        Some((letter, face.glyph_index(letter).unwrap_or_default(), column))
    })
}
