//! Turns a picture into the contents of a file, with no display and no other program.

mod dot;
mod font;
mod json;
mod mermaid;
mod outline;
mod page;
mod pdf;
mod png;
mod svg;

use std::io;
use std::path::{Path, PathBuf};

use self::page::Page;
use crate::Picture;
use crate::paint::Fills;

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Vector graphics, with text that can be searched.
    Svg,
    /// Pixels, two to a unit. A picture too large for that is scaled down: see [`shortcoming`].
    Png,
    /// One page, with the font embedded.
    Pdf,
    /// The boxes and edges for Graphviz to lay out.
    Dot,
    /// The boxes and edges as a Mermaid flowchart.
    Mermaid,
    /// The geometry: every box's rectangle and every edge's points.
    Json,
}

impl Format {
    /// Every format.
    pub const ALL: &[Format] =
        &[Format::Svg, Format::Png, Format::Pdf, Format::Dot, Format::Mermaid, Format::Json];

    /// The extension of its files, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Format::Svg => "svg",
            Format::Png => "png",
            Format::Pdf => "pdf",
            Format::Dot => "dot",
            Format::Mermaid => "mmd",
            Format::Json => "json",
        }
    }

    /// What people call it.
    pub fn name(self) -> &'static str {
        match self {
            Format::Svg => "SVG",
            Format::Png => "PNG",
            Format::Pdf => "PDF",
            Format::Dot => "DOT",
            Format::Mermaid => "Mermaid",
            Format::Json => "JSON",
        }
    }

    /// The format that a file's extension stands for.
    ///
    /// # Errors
    /// If there is none.
    pub fn of_path(path: &Path) -> Result<Format, UnknownFormat> {
        let extension = path.extension().unwrap_or_default();
        let found = Format::ALL.iter().find(|it| extension.eq_ignore_ascii_case(it.extension()));
        found.copied().ok_or_else(|| UnknownFormat(path.to_owned()))
    }
}

/// A file whose extension is not that of any [`Format`].
#[derive(Debug, thiserror::Error)]
#[error("cannot tell the format of {}: end it in .svg, .png, .pdf, .dot, .mmd or .json", .0.display())]
pub struct UnknownFormat(PathBuf);

/// The contents of a file that holds the picture. SVG, PNG and PDF come with a legend.
///
/// # Errors
/// If an encoder fails.
pub fn to_bytes(picture: &Picture, fills: &Fills, format: Format) -> io::Result<Vec<u8>> {
    match format {
        Format::Svg => Ok(svg::encode(&Page::new(picture, fills)).into_bytes()),
        Format::Png => png::encode(&Page::new(picture, fills)),
        Format::Pdf => pdf::encode(&Page::new(picture, fills)),
        Format::Dot => Ok(dot::encode(picture, fills).into_bytes()),
        Format::Mermaid => Ok(mermaid::encode(picture, fills).into_bytes()),
        Format::Json => json::encode(picture),
    }
}

/// Why the picture is too large to be of much use in this format, if it is.
pub fn shortcoming(picture: &Picture, fills: &Fills, format: Format) -> Option<String> {
    let trouble = match format {
        Format::Png => png::shortcoming(&Page::new(picture, fills)),
        Format::Pdf => pdf::shortcoming(&Page::new(picture, fills)),
        Format::Mermaid => mermaid::shortcoming(picture, fills),
        _ => None,
    };
    trouble.map(|trouble| format!("{trouble}; use SVG, or draw fewer nodes"))
}
