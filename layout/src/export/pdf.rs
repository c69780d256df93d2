//! PDF: one page, with the font embedded and text that can be searched.

use std::collections::BTreeMap;
use std::io::{self, Write};

use flate2::write::ZlibEncoder;
use pdf_writer::types::{CidFontType, FontFlags, LineJoinStyle, SystemInfo, UnicodeCmap};
use pdf_writer::{Content, Filter, Name, Pdf, Ref, Str, TextStr};
use ttf_parser::Face;

use super::font;
use super::outline::{self, Piece};
use super::page::Page;
use crate::geometry::{Point, Rect};
use crate::paint::{Canvas, Colour, Stroke};
use crate::text::{ADVANCE, BASELINE, columns_of};

const POINTS_PER_UNIT: f32 = 0.75;
/// Readers refuse larger pages, so a larger picture is scaled down. It stays sharp.
const MOST_SIDE: f32 = 14_400.0;
/// Below this, text cannot be read even at a zoom of 500%.
const LEAST_READABLE_SCALE: f32 = 0.09;
const FONT: Name = Name(b"Hack");
const IDENTITY: SystemInfo =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };
/// PDF measures glyphs in thousandths of an em.
const EM: f32 = 1000.0;

struct Sheet {
    content: Content,
    hack: Face<'static>,
    /// The letter of each glyph that is used.
    letters: BTreeMap<u16, char>,
}

/// In points to a unit.
fn scale(page: &Page) -> f32 {
    POINTS_PER_UNIT.min(MOST_SIDE / page.rect.width().max(page.rect.height()))
}

pub(super) fn shortcoming(page: &Page) -> Option<String> {
    (scale(page) < LEAST_READABLE_SCALE)
        .then(|| "this picture is too large to read as a PDF".into())
}

pub(super) fn encode(page: &Page) -> io::Result<Vec<u8>> {
    let (rect, scale) = (page.rect, scale(page));
    let mut sheet =
        Sheet { content: Content::new(), hack: font::hack()?, letters: BTreeMap::new() };
    sheet.content.transform([scale, 0.0, 0.0, -scale, -rect.min.x * scale, rect.max.y * scale]);
    sheet.content.set_line_join(LineJoinStyle::RoundJoin);
    page.paint(1.0, &mut sheet);

    let mut next = Ref::new(1);
    let [catalog, pages, only_page, contents, font] = std::array::from_fn(|_| next.bump());
    let mut pdf = Pdf::new();
    pdf.catalog(catalog).pages(pages);
    pdf.pages(pages).kids([only_page]).count(1);
    pdf.page(only_page)
        .parent(pages)
        .media_box(pdf_writer::Rect::new(0.0, 0.0, rect.width() * scale, rect.height() * scale))
        .contents(contents)
        .resources()
        .fonts()
        .pair(FONT, font);
    sheet.embed_font(&mut pdf, font, next)?;
    pdf.stream(contents, &deflated(&sheet.content.finish())?).filter(Filter::FlateDecode);
    Ok(pdf.finish())
}

fn deflated(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut encoder = ZlibEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes)?;
    encoder.finish()
}

impl Sheet {
    fn embed_font(&self, pdf: &mut Pdf, font: Ref, mut next: Ref) -> io::Result<()> {
        let [glyphs, descriptor, file, letters] = std::array::from_fn(|_| next.bump());
        pdf.type0_font(font)
            .base_font(FONT)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(glyphs)
            .to_unicode(letters);
        pdf.cid_font(glyphs)
            .subtype(CidFontType::Type2)
            .base_font(FONT)
            .system_info(IDENTITY)
            .font_descriptor(descriptor)
            .default_width((ADVANCE * EM).round())
            .cid_to_gid_map_predefined(Name(b"Identity"));

        let size = |units: i16| f32::from(units) * EM / f32::from(self.hack.units_per_em());
        let outer = self.hack.global_bounding_box();
        let [left, bottom, right, top] =
            [outer.x_min, outer.y_min, outer.x_max, outer.y_max].map(size);
        pdf.font_descriptor(descriptor)
            .name(FONT)
            .flags(FontFlags::FIXED_PITCH | FontFlags::SYMBOLIC)
            .bbox(pdf_writer::Rect::new(left, bottom, right, top))
            .italic_angle(0.0)
            .ascent(size(self.hack.ascender()))
            .descent(size(self.hack.descender()))
            .cap_height(size(self.hack.capital_height().unwrap_or(self.hack.ascender())))
            .stem_v(0.0)
            .font_file2(file);
        pdf.stream(file, &deflated(font::DATA)?)
            .filter(Filter::FlateDecode)
            .pair(Name(b"Length1"), font::DATA.len() as i32);

        let mut map = UnicodeCmap::new(Name(b"Letters"), IDENTITY);
        for (&glyph, &letter) in &self.letters {
            map.pair(glyph, letter);
        }
        pdf.cmap(letters, &map.finish());
        Ok(())
    }

    /// Also notes that the glyph is used.
    fn glyph_of(&mut self, letter: char) -> Option<u16> {
        let glyph = self.hack.glyph_index(letter)?.0;
        self.letters.entry(glyph).or_insert(letter);
        Some(glyph)
    }

    fn use_colours(&mut self, fill: Option<Colour>, stroke: Option<Stroke>) {
        if let Some([r, g, b]) = fill.map(Colour::channels) {
            self.content.set_fill_rgb(r, g, b);
        }
        if let Some(stroke) = stroke {
            let ([r, g, b], dashes) = (stroke.colour.channels(), Stroke::DASH.into_iter());
            self.content.set_stroke_rgb(r, g, b).set_line_width(stroke.width);
            self.content.set_dash_pattern(dashes.filter(|_| stroke.dashed), 0.0);
        }
    }

    fn trace(&mut self, pieces: impl Iterator<Item = Piece>) -> &mut Content {
        for piece in pieces {
            match piece {
                Piece::Move(to) => self.content.move_to(to.x, to.y),
                Piece::Line(to) => self.content.line_to(to.x, to.y),
                Piece::Curve([first, second, to]) => {
                    self.content.cubic_to(first.x, first.y, second.x, second.y, to.x, to.y)
                }
            };
        }
        &mut self.content
    }
}

impl Canvas for Sheet {
    fn rect(&mut self, rect: Rect, radius: f32, fill: Option<Colour>, stroke: Option<Stroke>) {
        self.use_colours(fill, stroke);
        let content = self.trace(outline::rounded(rect, radius)).close_path();
        match (fill, stroke) {
            (Some(_), Some(_)) => content.fill_nonzero_and_stroke(),
            (Some(_), None) => content.fill_nonzero(),
            (None, Some(_)) => content.stroke(),
            (None, None) => content.end_path(),
        };
    }

    fn line(&mut self, points: &[Point], stroke: Stroke) {
        self.use_colours(None, Some(stroke));
        self.trace(outline::through(points)).stroke();
    }

    fn triangle(&mut self, corners: [Point; 3], fill: Colour) {
        self.use_colours(Some(fill), None);
        self.trace(outline::through(&corners)).fill_nonzero();
    }

    /// Letters that Hack lacks are drawn as shapes over spaces, and the line says what it spells.
    fn text(&mut self, at: Point, text: &str, size: f32, ink: Colour) {
        self.use_colours(Some(ink), None);
        let start = at + Point::new(0.0, BASELINE * size);
        let mut glyphs = Vec::new();
        let mut shapes = Vec::new();
        let mut is_plain = true;
        for (letter, foot) in font::set(text, start, size) {
            let own = self.glyph_of(letter);
            if own.is_none() {
                shapes.extend(font::outline(&self.hack, letter, foot, size));
                is_plain = false;
            }
            let spaces = std::iter::repeat(self.glyph_of(' ').unwrap_or_default());
            glyphs.extend(own.into_iter().chain(spaces).take(columns_of(letter)));
        }
        if !shapes.is_empty() {
            self.trace(shapes.into_iter()).fill_nonzero();
        }
        if !is_plain {
            let mut span = self.content.begin_marked_content_with_properties(Name(b"Span"));
            span.properties().actual_text(TextStr(text));
        }
        let codes: Vec<u8> = glyphs.into_iter().flat_map(u16::to_be_bytes).collect();
        // The page is flipped, so the text is flipped back.
        let matrix = [1.0, 0.0, 0.0, -1.0, start.x, start.y];
        self.content.begin_text().set_font(FONT, size).set_text_matrix(matrix);
        self.content.show(Str(&codes)).end_text();
        if !is_plain {
            self.content.end_marked_content();
        }
    }
}
