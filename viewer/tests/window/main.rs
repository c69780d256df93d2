//! Tests of the whole window, with no display.

#![allow(clippy::unwrap_used, reason = "a panic fails the test")]

mod bytecode;
mod driver;
mod enso;
mod files;
mod handling;
mod listing;
mod machine_code;
mod monkey;
mod other_languages;
mod own_dumps;
mod questions;
mod random_actions;
mod report;
mod sessions;
mod sharing;
mod sources;
mod xml;

use std::path::{Path, PathBuf};

use egui::{Key, Modifiers};
use seaglass_viewer::Options;

use crate::driver::Driver;

const BEFORE_LOWERING: &str = "Before phase HighTierLowering";

/// A real GraalVM dump of `primesNext`, with `sieve.sl`.
fn sample_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../samples/graalvm")
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures").join(name)
}

/// Part of a run of GraalPy, with its traces and its profile.
fn orders() -> PathBuf {
    fixture("orders")
}

fn sample_file() -> PathBuf {
    sample_folder().join("TruffleHotSpotCompilation-2614[root_primesNext].bgv.gz")
}

/// The sample's phases as plain BGV.
fn sample_bytes() -> Vec<u8> {
    unpacked(&sample_file())
}

fn unpacked(gzip: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    let file = std::fs::File::open(gzip).unwrap();
    std::io::copy(&mut flate2::read::GzDecoder::new(file), &mut bytes).unwrap();
    bytes
}

fn opening(path: impl Into<PathBuf>) -> Options {
    Options::default().address(path.into().into())
}

/// The sample before lowering, with the first hit of a query selected.
fn sample_at(query: &str) -> Driver {
    let mut window = Driver::open(opening(sample_folder()));
    window.select(query);
    window
}

impl Driver {
    fn key(&mut self, key: Key) {
        self.press(Modifiers::NONE, key);
    }

    /// Goes to the first hit of a query.
    fn select(&mut self, query: &str) {
        self.search(query);
        self.key(Key::Enter);
    }

    /// What the status bar says of the nodes that are shown and hidden.
    fn counts(&self) -> String {
        self.get("* nodes shown").name
    }

    /// Draws frames until a widget appears, as one does when a file changes.
    fn wait_for(&mut self, pattern: &str) {
        self.wait_until(|window| window.find(pattern).is_some());
        self.get(pattern);
    }

    /// Gives up after a minute.
    fn wait_until(&mut self, has_happened: impl Fn(&Self) -> bool) {
        let started = std::time::Instant::now();
        while !has_happened(self) && started.elapsed().as_secs() < 60 {
            std::thread::sleep(std::time::Duration::from_millis(100));
            self.settle();
        }
    }
}
