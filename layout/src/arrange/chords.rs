//! Finds which chords cross, for a given order of the columns.

use seaglass_analysis::flow::Lists;

use super::order::{KEY_LIMIT, Order};
use super::weave::{Chord, Pin, Weave};

/// Crossings are not counted in a channel with more chords than this, which keeps time linear.
const CROWDED_CHANNEL: usize = 600;

/// The chords of a weave, by channel and by column.
pub(super) struct Chords {
    all: Vec<Chord>,
    /// Those that join two different columns.
    slanted: Lists,
    upright: Lists,
    of_column: Lists,
}

impl Chords {
    pub(super) fn new(weave: &Weave) -> Self {
        let all = weave.chords();
        let by_channel = |upright: bool| {
            let chosen = all.iter().enumerate().filter(|(_, chord)| is_upright(chord) == upright);
            Lists::new(weave.layers.count + 1, chosen.map(|(index, chord)| (chord.channel, index)))
        };
        let touches = all.iter().enumerate().flat_map(|(index, chord)| {
            let pins = chord.pins.iter().skip(usize::from(is_upright(chord)));
            pins.map(move |pin| (pin.column, index))
        });
        let of_column = Lists::new(weave.columns.len(), touches);
        Chords { slanted: by_channel(false), upright: by_channel(true), of_column, all }
    }

    /// The chords of other nets that a chord could cross.
    pub(super) fn rivals(&self, chord: &Chord) -> impl Iterator<Item = &Chord> {
        let slanted = &self.slanted[chord.channel];
        let upright = &self.upright[chord.channel];
        let (slanted, upright) = match slanted.len() + upright.len() {
            CROWDED_CHANNEL.. => (&[][..], &[][..]),
            _ if is_upright(chord) => (slanted, &[][..]),
            _ => (slanted, upright),
        };
        let rivals = slanted.iter().chain(upright).map(|&index| &self.all[index]);
        rivals.filter(|rival| rival.net != chord.net)
    }

    /// The chords that a chord crosses.
    pub(super) fn crossed(&self, chord: &Chord, order: &Order) -> impl Iterator<Item = &Chord> {
        self.rivals(chord).filter(move |rival| {
            !chord.pins.iter().any(|pin| rival.pins.contains(pin))
                && encloses(rival, chord.pins[0], order) != encloses(rival, chord.pins[1], order)
        })
    }

    pub(super) fn touching(&self, column: usize) -> impl Iterator<Item = &Chord> {
        self.of_column[column].iter().map(|&chord| &self.all[chord])
    }

    /// The columns that a column is joined to, once for each chord.
    pub(super) fn neighbours(&self, column: usize) -> impl Iterator<Item = usize> {
        let pins = self.touching(column).flat_map(|chord| chord.pins);
        pins.map(|pin| pin.column).filter(move |&other| other != column)
    }
}

pub(super) fn is_upright(chord: &Chord) -> bool {
    chord.pins[0].column == chord.pins[1].column
}

/// Walk round a channel, rightwards along its top and back along its bottom. Two chords cross if
/// their pins alternate. This says whether a pin comes between those of a chord.
pub(super) fn encloses(chord: &Chord, pin: Pin, order: &Order) -> bool {
    let place = |pin: Pin| match order.key(pin.column) {
        key if pin.upper => key,
        key => 2 * KEY_LIMIT - key,
    };
    (place(chord.pins[0]) < place(pin)) != (place(chord.pins[1]) < place(pin))
}
