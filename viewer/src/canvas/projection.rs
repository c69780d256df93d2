//! From the layout's space to the screen's, or back.

use std::ops::Mul;

use egui::{Pos2, Rect, Vec2};

/// A scale for each axis, and then a move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Projection {
    pub(super) scale: Vec2,
    pub(super) offset: Vec2,
}

impl Projection {
    pub(super) fn inverse(self) -> Self {
        Self { scale: Vec2::splat(1.0) / self.scale, offset: -self.offset / self.scale }
    }
}

impl Mul<Pos2> for Projection {
    type Output = Pos2;

    fn mul(self, point: Pos2) -> Pos2 {
        (point.to_vec2() * self.scale + self.offset).to_pos2()
    }
}

impl Mul<Rect> for Projection {
    type Output = Rect;

    fn mul(self, rect: Rect) -> Rect {
        Rect::from_min_max(self * rect.min, self * rect.max)
    }
}
