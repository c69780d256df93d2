//! The bundled font, for the formats that draw or embed its glyphs.

use std::io;

use ttf_parser::Face;

use super::outline::{self, Piece};
use crate::SystemFont;
use crate::geometry::Point;
use crate::text::{ADVANCE, columns_of};

pub(super) const DATA: &[u8] = epaint_default_fonts::HACK_REGULAR;

pub(super) fn hack() -> io::Result<Face<'static>> {
    Face::parse(DATA, 0).map_err(io::Error::other)
}

/// Each letter, with the middle of its columns on a baseline that begins at `start`.
pub(super) fn set(text: &str, start: Point, size: f32) -> impl Iterator<Item = (char, Point)> {
    text.chars().scan(start, move |next, letter| {
        let width = Point::new(columns_of(letter) as f32 * ADVANCE * size, 0.0);
        let foot = *next + width * 0.5;
        *next = *next + width;
        Some((letter, foot))
    })
}

/// The letter in Hack, or else in an installed font that has it.
pub(super) fn outline(hack: &Face, letter: char, foot: Point, size: f32) -> Vec<Piece> {
    let other = hack.glyph_index(letter).is_none().then(|| SystemFont::having(letter)).flatten();
    let other = other.as_ref().and_then(|font| Face::parse(font.bytes(), font.index()).ok());
    outline::letter(other.as_ref().unwrap_or(hack), letter, foot, size)
}
