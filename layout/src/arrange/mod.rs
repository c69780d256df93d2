//! The layout: from boxes and links to coordinates.
//!
//! The stages run in the order of [`layered`], each in a module of its own. None is random or
//! depends on an earlier picture, so one graph always gets one layout. None recurses.

mod chords;
mod cuts;
mod layers;
mod order;
mod ports;
mod roads;
mod routes;
mod sift;
mod skeleton;
mod sketch;
mod spread;
mod tracks;
mod tree;
mod untangle;
mod weave;

use seaglass_formats::Progress;

use self::chords::Chords;
use self::cuts::Cutter;
use self::layers::Layers;
use self::ports::Ports;
use self::skeleton::Skeleton;
pub(crate) use self::sketch::{
    Arrangement, Control, Item, Link, Nest, Role, Route, Sketch, StubSubject, StubText,
};
pub(crate) use self::tree::arrange as tree;
use self::untangle::Untangler;
use self::weave::Weave;

/// Lays out any graph. `None` if it was cancelled.
pub(crate) fn layered(
    sketch: &Sketch,
    stub_text: StubText,
    progress: &Progress,
) -> Option<Arrangement> {
    let layers = Layers::new(sketch);
    let skeleton = Skeleton::new(sketch, &layers);
    let mut cutter = Cutter::new(sketch, &layers);
    let cut = cutter.cut_longest(sketch, &layers, &skeleton);
    let mut weave = Weave::new(sketch, &layers, skeleton, cut);

    let mut chords = Chords::new(&weave);
    let mut untangler = Untangler::new(&weave, &chords, progress)?;
    untangler.sift_all(&weave, &chords)?;
    if cutter.cut_tangled(&mut weave, &chords, &untangler.sifter.order) {
        chords = Chords::new(&weave);
    }
    untangler.sift_all(&weave, &chords)?;
    let sifter = untangler.sifter;

    let mut ports = Ports::new(&weave, &sifter.order, stub_text);
    let axes = spread::axes(&weave, &chords, &sifter.order, &sifter.anchors, &ports.reaches);
    ports.settle(&weave, &axes);
    Some(routes::arrange(&weave, &ports, &axes))
}
