//! The graph as code, and the selection that it shares with everything else.

use egui::{Key, Modifiers};

use crate::sample_at;

#[test]
fn the_listing_follows_the_selection_and_drives_the_other_panes() {
    let mut window = sample_at("id=5042");
    window.key(Key::K);
    assert!(window.find("Graph canvas").is_none());
    // The node is in an inlined call that starts folded.
    assert!(window.all("Code *.length").iter().any(|row| row.is_selected));
    window.get("Fold *naturalNext, inlined");

    window.click("Code *= v.extVal");
    window.get("sl frame sieve.sl:42");
    window.key(Key::K);
    window.get("Focused node * LoadField");
}

#[test]
fn it_folds_is_copied_and_shows_what_a_phase_changed() {
    let mut window = sample_at("id=5042");
    window.key(Key::K);
    window.press(Modifiers::SHIFT, Key::C);
    window.get("Copied * rows");
    window.key(Key::F);
    assert!(window.get("Code 2: loop").is_selected && window.find("Code 3:").is_none());
    window.key(Key::ArrowRight);
    window.get("Code 3: guard");

    window.key(Key::CloseBracket);
    window.key(Key::D);
    assert!(window.find("Code+ ").is_some() && window.find("Code- ").is_some());
}
