//! Seeded random input, over whole and damaged files of each format: the window must neither panic
//! nor freeze.
//!
//! `SEAGLASS_SEED` and `SEAGLASS_ACTIONS` choose another run, and `SEAGLASS_DUMPS` adds a folder.

use std::fs;
use std::path::{Path, PathBuf};

use egui::{Key, Modifiers};
use fastrand::Rng;

use crate::driver::{Driver, Widget};
use crate::monkey::{Monkey, PANES, REPORT_PANES};
use crate::sessions::User;
use crate::{fixture, opening, orders, sample_at, sample_bytes, sample_folder, unpacked};

const ACTIONS: u64 = 1_000;
/// For each of the other formats.
const FEWER_ACTIONS: u64 = 300;
const DAMAGED_COPIES: usize = 4;

/// A command or a pane that the run misses is then tried by itself.
#[test]
fn random_actions_cause_no_panic_and_no_freeze() {
    let (mut random, damaged) = (seeded(), tempfile::tempdir().unwrap());
    write_damaged_copies(&sample_bytes(), damaged.path(), "bgv", &mut random);
    let more = std::env::var_os("SEAGLASS_DUMPS").map_or_else(sample_folder, Into::into);
    let options = opening(damaged.path()).address(more.into());
    let logs = ["trace.log.gz", "deopt.log", "cpusampler.json"].map(|log| orders().join(log));
    let window = Driver::open(logs.into_iter().fold(options, |it, log| it.address(log.into())));

    let Monkey { commands, unreached, .. } = let_loose(window, random, damaged.path(), ACTIONS);
    // How far it gets depends on timing.
    assert!(unreached.len() < commands.len() / 2, "it was stuck, and missed {unreached:?}");
    for (_, modifiers, key) in commands.into_iter().filter(|(name, ..)| unreached.contains(name)) {
        sample_at("LoadField").press(modifiers, key);
    }
    for pane in PANES.into_iter().filter(|&pane| unreached.contains(pane)) {
        let mut window = match REPORT_PANES.contains(&pane) {
            true => Driver::at_first_screen(opening(orders())),
            false => sample_at("LoadField"),
        };
        let is_its_tab = |widget: &Widget| widget.name == pane;
        let tab = window.widgets().into_iter().find(is_its_tab).unwrap();
        window.click_at(tab.rect.center(), 1, Modifiers::NONE);
        window.settle();
        assert!(window.widgets().iter().any(|it| is_its_tab(it) && it.is_selected), "{pane}");
    }
}

#[test]
fn nor_do_they_in_xml() {
    let (mut random, damaged) = (seeded(), tempfile::tempdir().unwrap());
    let whole = fs::read(fixture("c2/difference.xml")).unwrap();
    write_damaged_copies(&whole, damaged.path(), "xml", &mut random);
    let mut window = Driver::open(opening(fixture("c2")).address(damaged.path().to_owned().into()));
    window.click("Bytecode");
    let_loose(window, random, damaged.path(), FEWER_ACTIONS);
}

#[test]
fn nor_do_they_in_machine_code() {
    let (mut random, damaged) = (seeded(), tempfile::tempdir().unwrap());
    let code = unpacked(&fixture("switches/hotDense.cfg.gz"));
    for copy in write_damaged_copies(&code, damaged.path(), "cfg", &mut random) {
        fs::copy(fixture("switches/hotDense.bgv.gz"), copy.with_extension("bgv.gz")).unwrap();
    }
    let options =
        opening(fixture("switches/hotText.bgv.gz")).address(damaged.path().to_owned().into());
    let mut window = Driver::open(options);
    window.click("Compilation *hotText");
    window.press(Modifiers::SHIFT, Key::K);
    let monkey = let_loose(window, random, &fixture("switches"), FEWER_ACTIONS);
    assert!(monkey.seen.contains("Instruction"), "{:?}", monkey.seen);
}

#[test]
fn nor_do_they_in_a_bundle_of_a_run_whose_tabs_and_notes_come_back() {
    let (mut random, user) = (seeded(), User::new());
    let (bundle, damaged) = (user.path("orders.zip"), user.path("damaged"));
    fs::create_dir(&damaged).unwrap();
    write_damaged_copies(&unpacked(&orders().join("trace.log.gz")), &damaged, "log", &mut random);
    let profile = fs::read(orders().join("cpusampler.json")).unwrap();
    write_damaged_copies(&profile, &damaged, "json", &mut random);
    let mut window = user.open(&orders());
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::E);
    window.export_as(&bundle);
    drop(window);

    for _visit in 0..2 {
        let monkey = let_loose(user.open(&bundle), random.fork(), &damaged, FEWER_ACTIONS / 2);
        assert!(monkey.seen.contains("Report"), "{:?}", monkey.seen);
    }
}

fn let_loose(window: Driver, random: Rng, other_run: &Path, actions: u64) -> Monkey {
    let mut monkey = Monkey::new(window, random, other_run);
    for _ in 0..number_from("SEAGLASS_ACTIONS", actions) {
        monkey.act();
    }
    monkey.window.settle();
    monkey
}

fn seeded() -> Rng {
    Rng::with_seed(number_from("SEAGLASS_SEED", 1))
}

fn number_from(variable: &str, default: u64) -> u64 {
    std::env::var(variable).map_or(default, |text| text.parse().unwrap())
}

/// Each is cut short, and all but the first have wrong bytes too.
fn write_damaged_copies(
    whole: &[u8],
    folder: &Path,
    ending: &str,
    random: &mut Rng,
) -> Vec<PathBuf> {
    let write = |copy| {
        let mut bytes = whole[..random.usize(whole.len() / 3..whole.len())].to_vec();
        for _ in 0..copy * 4 {
            let position = random.usize(..bytes.len());
            bytes[position] = random.u8(..);
        }
        let path = folder.join(format!("damaged-{copy}.{ending}"));
        fs::write(&path, bytes).unwrap();
        path
    };
    (0..DAMAGED_COPIES).map(write).collect()
}
