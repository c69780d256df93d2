//! The ways to write a profile.

use std::io::{self, Write};
use std::str::FromStr;

use super::tree::Profile;
use super::{flame, json, text};

/// A way to write a profile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A table with a row for each function.
    #[default]
    Histogram,
    /// A table with a row for each path of calls.
    CallTree,
    /// One line of JSON.
    Json,
    /// An SVG picture.
    FlameGraph,
}

/// A name that is no [`Format`]'s.
#[derive(Debug, thiserror::Error)]
#[error("the sampler has no output {0:?}: it has histogram, calltree, json and flamegraph")]
pub struct UnknownFormat(String);

impl FromStr for Format {
    type Err = UnknownFormat;

    fn from_str(name: &str) -> Result<Self, UnknownFormat> {
        match name.to_lowercase().as_str() {
            "histogram" => Ok(Self::Histogram),
            "calltree" => Ok(Self::CallTree),
            "json" => Ok(Self::Json),
            "flamegraph" => Ok(Self::FlameGraph),
            _ => Err(UnknownFormat(name.to_owned())),
        }
    }
}

/// How a profile is written. By default as a histogram of every function, with time by tier.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Style {
    /// The format.
    pub format: Format,
    /// Whether tables leave out the columns of the tiers.
    pub hides_tiers: bool,
    /// Tables and the picture leave out what is in fewer samples than this.
    pub least_samples: u64,
}

impl Profile {
    /// Writes it. Names and paths from the program cannot steer a terminal or a browser.
    pub fn write(&self, style: Style, out: &mut dyn Write) -> io::Result<()> {
        match style.format {
            Format::Histogram => text::histogram(self, style.hides_tiers, style.least_samples, out),
            Format::CallTree => text::call_tree(self, style.hides_tiers, style.least_samples, out),
            Format::Json => json::write(self, out),
            Format::FlameGraph => flame::write(self, style.least_samples, out),
        }
    }
}
