//! Chooses the links that are drawn as two stubs.

use super::layers::{Course, Layers};
use super::order::Order;
use super::sift::Chords;
use super::skeleton::Skeleton;
use super::sketch::Sketch;
use super::weave::Weave;

const LONGEST_DATA: usize = 20;
const LONGEST_CONTROL: usize = 80;
const NEVER_CUT: usize = 10;
const PRICE: usize = 2;
/// The most data links that are drawn into or out of one item.
const MOST_LINKS: usize = 48;

/// Links that are too long to follow by eye, wherever they would run.
pub(super) fn too_long(sketch: &Sketch, layers: &Layers, skeleton: &Skeleton) -> Vec<bool> {
    let (longest_data, longest_control) = (LONGEST_DATA, LONGEST_CONTROL);
    let mut cut = vec![false; sketch.links.len()];
    let mut shortest_first: Vec<usize> = (0..cut.len()).collect();
    shortest_first.sort_by_cached_key(|&link| layers.span(sketch, link));
    let (mut leaving, mut arriving) = (vec![0; sketch.items.len()], vec![0; sketch.items.len()]);
    for index in shortest_first {
        let (link, span) = (&sketch.links[index], layers.span(sketch, index));
        if link.control {
            let lane = skeleton.of_link[index];
            let is_spine = lane.is_some()
                && (layers.courses[index] == Course::Round || lane == skeleton.of_item[link.to]);
            cut[index] = !is_spine && span > longest_control;
        } else if span > longest_data || leaving[link.from].max(arriving[link.to]) >= MOST_LINKS {
            cut[index] = true;
        } else {
            leaving[link.from] += 1;
            arriving[link.to] += 1;
        }
    }
    cut
}

/// Also cuts long data links that cross many others. Says whether there were any.
pub(super) fn cut_tangled(weave: &mut Weave, chords: &Chords, order: &Order) -> bool {
    let (shortest, price) = (NEVER_CUT, PRICE);
    let mut tangled = Vec::new();
    for net in 0..weave.trunks.len() {
        let links: Vec<usize> = weave.drawn_links(net).collect();
        let may_cut = |link: usize| {
            !weave.sketch.links[link].control && weave.layers.span(weave.sketch, link) > shortest
        };
        // Cutting the last few links also saves the end of the trunk.
        let (mut saved, mut best_saved, mut kept) = (0, 0, links.len());
        for (turn, &link) in links.iter().enumerate().rev().take_while(|&(_, &link)| may_cut(link))
        {
            let [leaving, arriving] = weave.chords_of(link);
            let from =
                if turn == 0 { leaving.channel + 1 } else { weave.channels(links[turn - 1]).1 };
            let trunk = arriving.pins[0].column;
            let pins = [true, false].map(|upper| super::weave::Pin { column: trunk, upper });
            let along =
                (from..arriving.channel).map(|channel| super::weave::Chord { channel, pins, net });
            let branch = chords.crossings(&arriving, order);
            let start = if turn == 0 { chords.crossings(&leaving, order) } else { 0 };
            let along: usize = along.map(|chord| chords.crossings(&chord, order)).sum();
            saved += (branch + start + along) as i64 - price as i64;
            if saved > best_saved {
                (best_saved, kept) = (saved, turn);
            }
            if branch > price {
                tangled.push(link);
            }
        }
        tangled.extend(&links[kept..]);
    }
    for &link in &tangled {
        weave.cut[link] = true;
    }
    weave.measure_columns();
    !tangled.is_empty()
}
