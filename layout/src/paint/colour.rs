//! Colours.

use std::fmt;

/// An opaque sRGB colour. `Display` gives `#rrggbb`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Colour {
    /// Red.
    pub r: u8,
    /// Green.
    pub g: u8,
    /// Blue.
    pub b: u8,
}

impl Colour {
    /// The colour `0xrrggbb`.
    pub const fn hex(rgb: u32) -> Colour {
        let [_, r, g, b] = rgb.to_be_bytes();
        Colour { r, g, b }
    }

    /// This colour at 0, the other at 1.
    #[must_use]
    pub(crate) fn mix(self, other: Colour, share: f32) -> Colour {
        let mix = |own: u8, other: u8| {
            (f32::from(own) + (f32::from(other) - f32::from(own)) * share + 0.5) as u8
        };
        Colour { r: mix(self.r, other.r), g: mix(self.g, other.g), b: mix(self.b, other.b) }
    }

    /// Near black or near white, whichever is easier to read on this colour.
    #[must_use]
    pub fn ink(self) -> Colour {
        const EVEN_CONTRAST: f32 = 0.225;
        // Squaring is close enough to sRGB's curve for this choice.
        let [r, g, b] = self.channels().map(|channel| channel * channel);
        let luminance = 0.2126 * r + 0.7152 * g + 0.0722 * b;
        Colour::hex(if luminance > EVEN_CONTRAST { 0x161b22 } else { 0xf6f8fb })
    }

    /// Red, green and blue, from 0 to 1.
    pub(crate) fn channels(self) -> [f32; 3] {
        [self.r, self.g, self.b].map(|channel| f32::from(channel) / 255.0)
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "#{:02x}{:02x}{:02x}", self.r, self.g, self.b)
    }
}
