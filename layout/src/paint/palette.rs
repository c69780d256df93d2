//! The light and the dark palette.
//!
//! The hues follow Okabe and Ito's set for colour blindness. What costs most, calls and
//! allocations, also stands out by lightness alone, and edges differ in weight and dashes too.

use std::str::FromStr;

use seaglass_analysis::flow::Kind;
use seaglass_analysis::simplify::UnknownName;

use super::{Colour, Stroke};
use crate::EdgeClass;

/// Light or dark.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Theme {
    /// Dark on white.
    #[default]
    Light,
    /// Light on near black.
    Dark,
}

/// A theme's colours.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Palette {
    /// Behind everything.
    pub background: Colour,
    /// Text on the background.
    pub text: Colour,
    /// Text that matters less.
    pub muted: Colour,
    /// The ring round what is selected.
    pub selection: Colour,
    theme: Theme,
}

/// A colour in the light theme and in the dark.
#[derive(Clone, Copy)]
pub(super) struct Tone(u32, u32);

pub(super) const PLAIN: Tone = Tone(0xffffff, 0x1b2028);
pub(super) const GREY: Tone = Tone(0xe4e8ee, 0x3a4350);
const SLATE: Tone = Tone(0xbac5d4, 0x5a687e);
const INDIGO: Tone = Tone(0xc5c8fa, 0x4649a3);
const LAVENDER: Tone = Tone(0xe8e6fd, 0x33335c);
pub(super) const VERMILION: Tone = Tone(0xc8451b, 0xff8f5e);
pub(super) const PURPLE: Tone = Tone(0x72309e, 0xdcb0ff);
pub(super) const PINK: Tone = Tone(0xeeb4e0, 0x86417c);
pub(super) const AMBER: Tone = Tone(0xffe08a, 0x6f5713);
const PEACH: Tone = Tone(0xfbd3c6, 0x6b342b);
pub(super) const SKY: Tone = Tone(0xb0dcf7, 0x17557f);
pub(super) const GREEN: Tone = Tone(0xc4eedb, 0x1a5445);
const SAND: Tone = Tone(0xf3edd6, 0x383524);
const BLUSH: Tone = Tone(0xfbe8f4, 0x422a42);

impl Theme {
    /// Both themes.
    pub const ALL: &[Theme] = &[Theme::Light, Theme::Dark];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Theme::Light => "light",
            Theme::Dark => "dark",
        }
    }

    /// Its colours.
    pub fn palette(self) -> Palette {
        Palette {
            background: self.pick(Tone(0xffffff, 0x14181e)),
            text: self.pick(Tone(0x161b22, 0xe8ecf2)),
            muted: self.pick(Tone(0x636d7b, 0x98a2b1)),
            selection: self.pick(Tone(0xe0006c, 0xff5cad)),
            theme: self,
        }
    }

    pub(super) fn pick(self, Tone(light, dark): Tone) -> Colour {
        Colour::hex(if self == Theme::Light { light } else { dark })
    }
}

impl FromStr for Theme {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        UnknownName::choose(name, Theme::ALL, Theme::name)
    }
}

impl Palette {
    /// The fill of a kind of node.
    pub fn kind(&self, kind: Kind) -> Colour {
        self.theme.pick(match kind {
            Kind::Control => GREY,
            Kind::Branch => SLATE,
            Kind::Loop => INDIGO,
            Kind::Call => VERMILION,
            Kind::Allocation => PURPLE,
            Kind::Box => PINK,
            Kind::Guard => AMBER,
            Kind::Deopt => PEACH,
            Kind::Memory => SKY,
            Kind::Arithmetic => GREEN,
            Kind::Phi => LAVENDER,
            Kind::Input => Tone(0xe2f3f6, 0x1f3a41),
            Kind::State => SAND,
            Kind::Virtual => BLUSH,
            _ => PLAIN,
        })
    }

    /// The line of a class of edge.
    pub(crate) fn edge(&self, class: EdgeClass) -> Stroke {
        let (width, tone, dashed) = match class {
            EdgeClass::Control => (2.4, Tone(0x2f3947, 0xd3dae5), false),
            EdgeClass::Back => (2.4, Tone(0x5156d6, 0x979bff), false),
            EdgeClass::Aside => (1.6, Tone(0xc2715a, 0xc9826c), false),
            EdgeClass::Cold => (1.7, Tone(0x818b9a, 0x8490a2), false),
            EdgeClass::Child => (1.3, Tone(0x7c8796, 0x7d8898), false),
            EdgeClass::Value => (1.1, Tone(0x1f8fb5, 0x4db3d6), false),
            EdgeClass::Condition => (1.1, Tone(0xb98200, 0xd9ac3d), false),
            EdgeClass::Memory => (1.1, Tone(0x0b8f68, 0x3fc398), true),
            EdgeClass::State => (1.0, Tone(0xb5ae94, 0x6c6853), false),
            EdgeClass::Dependence => (1.0, Tone(0x939cab, 0x737e8e), true),
        };
        Stroke { width, colour: self.theme.pick(tone), dashed }
    }

    /// The ground of a loop, a little stronger for each of the first few loops round it.
    pub(super) fn region(&self, depth: usize) -> Colour {
        const STEP: f32 = 0.055;
        let shade = (depth.max(1) - 1) % 4 + 1;
        self.background.mix(self.edge(EdgeClass::Back).colour, STEP * shade as f32)
    }

    /// From never run, at 0, to hottest, at 1. Lightness changes steadily all the way.
    pub(super) fn heat(&self, heat: f32) -> Colour {
        const STOPS: [Tone; 5] = [
            Tone(0xf2f5fa, 0x212833),
            Tone(0xd3e3f3, 0x2c4662),
            Tone(0xfbd27c, 0x8a6a2a),
            Tone(0xef8a3c, 0xee9440),
            Tone(0xb02a1e, 0xffe08a),
        ];
        let place = heat.clamp(0.0, 1.0) * (STOPS.len() - 1) as f32;
        let below = (place as usize).min(STOPS.len() - 2);
        self.theme.pick(STOPS[below]).mix(self.theme.pick(STOPS[below + 1]), place - below as f32)
    }
}
