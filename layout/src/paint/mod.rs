//! Draws a picture with four primitives, so that the window and the exports cannot differ.

mod boxes;
mod colour;
mod fills;
mod legend;
mod lines;
mod painter;
mod palette;

pub use self::colour::Colour;
pub use self::fills::{Colouring, Fills};
pub use self::legend::Legend;
pub use self::painter::Painter;
pub use self::palette::{Palette, Theme};
use crate::geometry::{Point, Rect};

/// How a line or a border is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stroke {
    /// In the picture's units.
    pub width: f32,
    /// Its colour.
    pub colour: Colour,
    /// Whether it is broken into dashes. Borders never are.
    pub dashed: bool,
}

impl Stroke {
    /// The length of a dash and of the gap after it.
    pub const DASH: [f32; 2] = [4.0, 3.0];

    pub(crate) fn solid(width: f32, colour: Colour) -> Stroke {
        Stroke { width, colour, dashed: false }
    }
}

/// Something to draw on. All sizes and positions are in the picture's units.
pub trait Canvas {
    /// A rectangle with rounded corners. The border is centred on its outline.
    fn rect(&mut self, rect: Rect, radius: f32, fill: Option<Colour>, stroke: Option<Stroke>);

    /// A line through the points.
    fn line(&mut self, points: &[Point], stroke: Stroke);

    /// A filled triangle.
    fn triangle(&mut self, corners: [Point; 3], fill: Colour);

    /// One line of text in Hack, `size` units to the em.
    fn text(&mut self, left_centre: Point, text: &str, size: f32, ink: Colour);
}
