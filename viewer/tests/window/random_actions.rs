//! Seeded random input, over real and damaged dumps: the window must neither panic nor freeze.
//!
//! `SEAGLASS_SEED` and `SEAGLASS_ACTIONS` choose another run, and `SEAGLASS_DUMPS` adds a folder.

use std::path::Path;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, pos2, vec2};
use fastrand::Rng;

use crate::driver::Driver;
use crate::{opening, sample_bytes, sample_folder};

const ACTIONS: u64 = 1_000;
const DAMAGED_COPIES: usize = 4;

const KEYS: &str = "[ ] [ ] D Up Down Down Left Right N Escape Escape Escape X H A A I U F Plus Minus Z C S M L T / Enter Tab R F1 E";
const KEYS_WITH_CTRL: &str = "Z Z Y T W Backslash PageDown F P D Comma";
const TEXTS: &[&str] = &[
    "Load",
    "*",
    "0",
    "303",
    "is:guard",
    " and (",
    "class=[",
    "é\u{202e}😀\0",
    "debug_id=12",
    "in:loop",
];
/// These would write a file, or leave nothing to test.
const AVOIDED: &[&str] = &["Export", "Close all dumps"];

fn number_from(variable: &str, default: u64) -> u64 {
    std::env::var(variable).map_or(default, |text| text.parse().unwrap())
}

fn write_damaged_copies(folder: &Path, random: &mut Rng) {
    let whole = sample_bytes();
    for copy in 0..DAMAGED_COPIES {
        let mut bytes = whole[..random.usize(whole.len() / 3..whole.len())].to_vec();
        for _ in 0..copy * 4 {
            let position = random.usize(..bytes.len());
            bytes[position] = random.u8(..);
        }
        std::fs::write(folder.join(format!("damaged-{copy}.bgv")), bytes).unwrap();
    }
}

#[test]
fn random_actions_cause_no_panic_and_no_freeze() {
    let mut random = Rng::with_seed(number_from("SEAGLASS_SEED", 1));
    let damaged = tempfile::tempdir().unwrap();
    write_damaged_copies(damaged.path(), &mut random);
    let more = std::env::var_os("SEAGLASS_DUMPS").map_or_else(sample_folder, Into::into);
    let mut window = Driver::open(opening(damaged.path()).address(more.into()));

    let mut pictures = std::collections::BTreeSet::new();
    for _ in 0..number_from("SEAGLASS_ACTIONS", ACTIONS) {
        act(&mut window, &mut random);
        window.harness.step();
        // Mostly the next action comes while work is still running, as an impatient user's does.
        if random.u8(..25) == 0 {
            window.settle();
            pictures.extend(window.find("* nodes shown").map(|counts| counts.name));
        }
    }
    window.settle();
    assert!(pictures.len() > 2, "the actions reached too little: {pictures:?}");
}

fn act(window: &mut Driver, random: &mut Rng) {
    let screen = window.harness.ctx.content_rect().size();
    let mut anywhere = || pos2(random.f32() * screen.x, random.f32() * screen.y);
    let (here, there) = (anywhere(), anywhere());
    let modifiers = random
        .choice([
            Modifiers::NONE,
            Modifiers::NONE,
            Modifiers::NONE,
            Modifiers::SHIFT,
            Modifiers::COMMAND,
        ])
        .unwrap();
    let mut key_from = |names: &str| {
        Key::from_name(random.choice(names.split(' ').collect::<Vec<_>>()).unwrap()).unwrap()
    };
    let (key, key_with_ctrl) = (key_from(KEYS), key_from(KEYS_WITH_CTRL));
    let widgets = window.widgets();
    let is_avoided = |name: &str| AVOIDED.iter().any(|avoided| name.starts_with(avoided));
    if widgets.iter().any(|widget| widget.name == "Export picture") {
        return window.harness.key_press(Key::Escape);
    }
    match random.u8(..100) {
        0..35 => window
            .harness
            .key_press_modifiers(if modifiers.shift { modifiers } else { Modifiers::NONE }, key),
        35..41 => window.harness.key_press_modifiers(Modifiers::COMMAND, key_with_ctrl),
        41..83 => {
            let target = if random.u8(..3) == 0 {
                here
            } else {
                random.choice(&widgets).unwrap().rect.center()
            };
            if !widgets
                .iter()
                .any(|widget| is_avoided(&widget.name) && widget.rect.expand(6.0).contains(target))
            {
                window.click_at(target, 1 + usize::from(random.u8(..6) == 0), modifiers);
            }
        }
        83..86 => drag(window, PointerButton::Primary, [here, there]),
        86..88 => drag(window, PointerButton::Secondary, [here, here]),
        88..94 => {
            window.harness.hover_at(here);
            window.harness.event(Event::Zoom((random.f32() * 6.0 - 3.0).exp()));
        }
        94..97 => window.harness.event(Event::Text(random.choice(TEXTS).unwrap().to_string())),
        97..99 => window.harness.event(Event::Paste(random.choice(TEXTS).unwrap().to_string())),
        _ => {
            _ = window
                .harness
                .set_size(vec2(300.0 + random.f32() * 1500.0, 200.0 + random.f32() * 900.0))
        }
    }
}

fn drag(window: &Driver, button: PointerButton, [from, to]: [Pos2; 2]) {
    for (pos, pressed) in [(from, true), (to, false)] {
        window.harness.hover_at(pos);
        window.harness.event(Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: Modifiers::NONE,
        });
    }
}
