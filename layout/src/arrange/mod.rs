//! The layout: from boxes and links to coordinates.
//!
//! The stages run in the order of [`layered`], each in a module of its own. None is random or
//! depends on an earlier picture, so one graph always gets one layout. None recurses.

mod cuts;
mod layers;
mod order;
mod ports;
mod routes;
mod sift;
mod skeleton;
mod sketch;
mod spread;
mod tracks;
mod tree;
mod weave;

use seaglass_formats::Progress;

use self::layers::Layers;
use self::ports::Ports;
use self::sift::{Chords, Sifter};
use self::skeleton::Skeleton;
pub(crate) use self::sketch::{
    Arrangement, Control, Item, Link, Nest, Role, Route, Sketch, StubSubject, StubText,
};
pub(crate) use self::tree::arrange as tree;
use self::weave::Weave;

/// Lays out any graph. `None` if it was cancelled.
pub(crate) fn layered(
    sketch: &Sketch,
    stub_text: StubText,
    progress: &Progress,
) -> Option<Arrangement> {
    let layers = Layers::new(sketch);
    let skeleton = Skeleton::new(sketch, &layers);
    let cut = cuts::too_long(sketch, &layers, &skeleton);
    let mut weave = Weave::new(sketch, &layers, skeleton, cut);

    let mut chords = Chords::new(&weave);
    let mut sifter = Sifter::new(&weave, &chords, progress)?;
    for round in 0..2 {
        sifter.improve(&weave, &chords, round % 2 == 0)?;
    }
    if cuts::cut_tangled(&mut weave, &chords, &sifter.order) {
        chords = Chords::new(&weave);
    }
    for round in 0..1 {
        sifter.improve(&weave, &chords, round % 2 == 1)?;
    }

    let mut ports = Ports::new(&weave, &sifter.order, stub_text);
    let axes = spread::axes(&weave, &chords, &sifter.order, &sifter.anchors, &ports.reaches);
    ports.settle(&weave, &axes);
    Some(routes::arrange(&weave, &ports, &axes))
}
