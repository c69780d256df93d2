//! The machine code beside the listing.

use egui::{Key, Modifiers};

use crate::driver::Driver;
use crate::{fixture, opening};

fn showing_code(dump: &str) -> Driver {
    let mut window = Driver::open(opening(fixture(dump)));
    window.press(Modifiers::SHIFT, Key::K);
    window
}

#[test]
fn an_instruction_and_its_node_select_each_other_in_the_code_and_in_the_lir() {
    let mut window = showing_code("switches/hotText.bgv.gz");
    window.click("Instruction call String.length()");
    assert!(window.get("Instruction call String.length()").is_selected);
    window.search("id=37");
    window.press(Modifiers::NONE, Key::Enter);
    assert!(window.get("Instruction call javaTimeNanos").is_selected);
    window.click("Machine code ▾");
    window.click("LIR: After LIR generation");
    assert!(window.get("Instruction *FOREIGN_CALL*~37 ").is_selected);
}

#[test]
fn a_graph_with_no_code_says_how_to_get_it() {
    showing_code("java/work.bgv.gz").get("This graph has no machine code*--machine-code");
}
