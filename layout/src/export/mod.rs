//! Writes a picture to a file, with no display and no other program.

mod dot;
mod font;
mod json;
mod mermaid;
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
    /// Pixels, two to a unit. A picture too large for that is scaled down: see [`png_scale`].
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

    /// The format that a file's extension stands for.
    ///
    /// # Errors
    /// If there is none.
    pub fn of_path(path: &Path) -> Result<Format, Error> {
        let extension = path.extension().unwrap_or_default();
        let found = Format::ALL.iter().find(|it| extension.eq_ignore_ascii_case(it.extension()));
        found.copied().ok_or_else(|| Error::UnknownFormat(path.to_owned()))
    }
}

/// Why a picture was not saved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file's extension is not that of any [`Format`].
    #[error("cannot tell the format of {}: end it in .svg, .png, .pdf, .dot, .mmd or .json", .0.display())]
    UnknownFormat(PathBuf),
    /// The file could not be made or written.
    #[error("cannot write {}: {cause}", path.display())]
    Write {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: io::Error,
    },
}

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

/// Saves the picture in the format that the path's extension stands for.
///
/// # Errors
/// If the extension is unknown, or the file cannot be written.
pub fn save(picture: &Picture, fills: &Fills, path: &Path) -> Result<(), Error> {
    let format = Format::of_path(path)?;
    to_bytes(picture, fills, format)
        .and_then(|bytes| std::fs::write(path, bytes))
        .map_err(|cause| Error::Write { path: path.to_owned(), cause })
}

/// How many pixels a unit of the picture gets in a PNG. Text cannot be read below about 0.6.
pub fn png_scale(picture: &Picture, fills: &Fills) -> f32 {
    png::scale(&Page::new(picture, fills))
}
