//! Points and rectangles. One unit is a pixel at life size, and y grows downwards.

use std::ops::{Add, Mul, Sub};

/// A position, or the step from one position to another.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    /// Rightwards.
    pub x: f32,
    /// Downwards.
    pub y: f32,
}

impl Point {
    /// A point with these coordinates.
    pub const fn new(x: f32, y: f32) -> Self {
        Point { x, y }
    }

    pub(crate) fn from_whole(x: i32, y: i32) -> Self {
        Point::new(x as f32, y as f32)
    }

    /// The column and row that it is in, on a grid with cells of this size.
    pub(crate) fn cell(self, size: Point) -> (i32, i32) {
        ((self.x / size.x) as i32, (self.y / size.y) as i32)
    }

    pub(crate) fn length(self) -> f32 {
        (self.x * self.x + self.y * self.y).sqrt()
    }

    /// The point that is `distance` from this one on the way to another.
    pub(crate) fn towards(self, other: Point, distance: f32) -> Point {
        self + (other - self) * (distance / (other - self).length().max(f32::EPSILON))
    }

    pub(crate) fn distance_to_segment(self, from: Point, to: Point) -> f32 {
        let (along, offset) = (to - from, self - from);
        let reach = (offset.x * along.x + offset.y * along.y) / along.length().max(f32::EPSILON);
        (self - from.towards(to, reach.clamp(0.0, along.length()))).length()
    }
}

impl Add for Point {
    type Output = Point;

    fn add(self, other: Point) -> Point {
        Point::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Point;

    fn sub(self, other: Point) -> Point {
        Point::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f32> for Point {
    type Output = Point;

    fn mul(self, factor: f32) -> Point {
        Point::new(self.x * factor, self.y * factor)
    }
}

/// An upright rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// The top left corner.
    pub min: Point,
    /// The bottom right corner.
    pub max: Point,
}

impl Rect {
    /// A rectangle with its top left corner at `x` and `y`.
    pub fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Rect { min: Point::new(x, y), max: Point::new(x + width, y + height) }
    }

    pub(crate) fn from_whole(x: i32, y: i32, width: i32, height: i32) -> Self {
        Rect { min: Point::from_whole(x, y), max: Point::from_whole(x + width, y + height) }
    }

    pub(crate) fn at(point: Point) -> Self {
        Rect { min: point, max: point }
    }

    /// The smallest rectangle round all of these. With none, an empty one at the origin.
    pub(crate) fn round(parts: impl IntoIterator<Item = Rect>) -> Rect {
        let union = |one: Rect, other: Rect| Rect {
            min: Point::new(one.min.x.min(other.min.x), one.min.y.min(other.min.y)),
            max: Point::new(one.max.x.max(other.max.x), one.max.y.max(other.max.y)),
        };
        parts.into_iter().reduce(union).unwrap_or_default()
    }

    /// From left to right.
    pub fn width(self) -> f32 {
        self.max.x - self.min.x
    }

    /// From top to bottom.
    pub fn height(self) -> f32 {
        self.max.y - self.min.y
    }

    /// Its middle.
    pub fn centre(self) -> Point {
        (self.min + self.max) * 0.5
    }

    /// Whether the point is in it or on its border.
    pub fn contains(self, point: Point) -> bool {
        self.intersects(Rect::at(point))
    }

    /// Whether the two overlap or touch.
    pub fn intersects(self, other: Rect) -> bool {
        self.min.x <= other.max.x
            && other.min.x <= self.max.x
            && self.min.y <= other.max.y
            && other.min.y <= self.max.y
    }

    pub(crate) fn left_centre(self) -> Point {
        Point::new(self.min.x, self.centre().y)
    }

    pub(crate) fn moved(self, by: Point) -> Rect {
        Rect { min: self.min + by, max: self.max + by }
    }

    /// Grown about its centre, if it is smaller than this.
    pub(crate) fn at_least(self, size: Point) -> Rect {
        let half = Point::new(self.width().max(size.x), self.height().max(size.y)) * 0.5;
        Rect { min: self.centre() - half, max: self.centre() + half }
    }

    pub(crate) fn grown(self, margin: f32) -> Rect {
        let margin = Point::new(margin, margin);
        Rect { min: self.min - margin, max: self.max + margin }
    }
}
