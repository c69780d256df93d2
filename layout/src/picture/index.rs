//! Finds the things in a rectangle. Pictures are tall, so it files them by horizontal band.

use seaglass_analysis::flow::Lists;

use crate::geometry::Rect;

const LEAST_BAND_HEIGHT: f32 = 256.0;
/// Bands grow rather than file each thing in more than this many, on average.
const MOST_BANDS_EACH: f32 = 4.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Index {
    rects: Vec<Rect>,
    bounds: Rect,
    band_height: f32,
    bands: Lists,
}

impl Index {
    pub(super) fn new(rects: Vec<Rect>) -> Self {
        let mean_height = rects.iter().map(|rect| rect.height()).sum::<f32>() / rects.len() as f32;
        let mut index = Index {
            bounds: Rect::round(rects.iter().copied()),
            band_height: LEAST_BAND_HEIGHT.max(mean_height / MOST_BANDS_EACH),
            bands: Lists::default(),
            rects,
        };
        let filed = index.rects.iter().enumerate().flat_map(|(thing, rect)| {
            (index.band(rect.min.y)..=index.band(rect.max.y)).map(move |band| (band, thing))
        });
        index.bands = Lists::new(index.band(index.bounds.max.y) + 1, filed);
        index
    }

    pub(super) fn bounds(&self) -> Option<Rect> {
        (!self.rects.is_empty()).then_some(self.bounds)
    }

    fn band(&self, y: f32) -> usize {
        ((y.min(self.bounds.max.y) - self.bounds.min.y) / self.band_height) as usize
    }

    /// The things that touch an area, each once, roughly from top to bottom.
    pub(crate) fn within(&self, area: Rect) -> impl Iterator<Item = usize> {
        let first = self.band(area.min.y);
        (first..=self.band(area.max.y)).flat_map(move |band| {
            self.bands[band].iter().copied().filter(move |&thing| {
                let rect = self.rects[thing];
                rect.intersects(area) && (band == first || band == self.band(rect.min.y))
            })
        })
    }
}
