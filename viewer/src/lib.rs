//! The Seaglass window. It draws what `seaglass-analysis` and `seaglass-layout` compute.
//!
//! ```no_run
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let address = seaglass_formats::Address::parse("graal_dumps")?;
//! seaglass_viewer::open(seaglass_viewer::Options::for_user().address(address))?;
//! # Ok(()) }
//! ```
//!
//! A frame runs one way. `state` holds what is open and what is asked for, and has `jobs` compute
//! the rest off the UI thread. `canvas`, `panes`, `chrome` and `dialogs` draw it, and ask for
//! changes as `action`s, which `window` carries out.

mod canvas;
mod chrome;
mod command;
mod dialogs;
#[cfg(target_os = "macos")]
mod finder;
mod jobs;
mod launch;
mod options;
mod panes;
mod platform;
mod reading;
mod settings;
mod state;
mod theme;
mod widgets;
mod window;

pub use launch::{Error, check_display, open};
pub use options::Options;
pub use window::Window;
