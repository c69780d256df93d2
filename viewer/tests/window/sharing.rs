//! What goes to a colleague: bundles, and Markdown.

use std::path::Path;

use egui::{Key, Modifiers};
use seaglass_formats::Address;
use seaglass_viewer::Options;

use crate::driver::Driver;
use crate::sessions::User;
use crate::{opening, orders, sample_at};

impl Driver {
    /// Finishes the open dialog of a bundle.
    pub(crate) fn export_as(&mut self, bundle: &Path) {
        let field = self.get("Path").rect;
        self.click_at(field.center(), 1, Modifiers::NONE);
        self.press(Modifiers::COMMAND, Key::A);
        self.type_text(bundle.to_str().unwrap());
        self.key(Key::Enter);
    }
}

#[test]
fn a_colleague_opens_a_bundle_with_its_notes_and_without_what_was_unticked() {
    let (user, colleague) = (User::new(), User::new());
    let bundle = colleague.path("keep.zip");
    let mut window = user.noted_run("run");
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::E);
    window.click("Only this compilation");
    window.get("With 3 notes");
    window.click("Source *block.rs");
    window.export_as(&bundle);
    window.get("Exported *1 compilation");
    let notes = window.notes();
    drop((window, user));

    let mut window = colleague.open(&bundle);
    assert!(window.get("Report of the run").is_selected);
    assert_eq!(window.notes(), notes);
    window.click("Note on node");
    window.get("keep.sl line 9: holder.last = wrap(count);");
    window.get("write_property.rs line *m.store_field(");
    window.click("Rust frame Block.execute");
    window.get("*block.rs was not found");

    let before = std::fs::read(&bundle).unwrap();
    window.click("Edit this note");
    window.type_text(" indeed");
    window.key(Key::Enter);
    drop(window);
    let notes = colleague.open(&bundle).notes();
    assert!(notes.len() == 3 && notes[2].contains("indeed"), "{notes:?}");
    assert_eq!(std::fs::read(&bundle).unwrap(), before);
}

/// The address in the command at the end.
fn way_back(markdown: &str) -> Address {
    let (_, command) = markdown.rsplit_once("```sh\nseaglass view ").unwrap();
    let last =
        command.trim_end_matches("\n```\n").trim_end_matches('\'').rsplit(['\'', ' ']).next();
    Address::parse(last.unwrap()).unwrap()
}

#[test]
fn a_stack_a_finding_a_piece_of_code_and_a_problem_copy_with_the_way_back() {
    let mut window = sample_at("id=5042");
    window.click("Copy the stack as Markdown");
    let stack = window.clipboard();
    assert!(
        stack.starts_with("Inlining stack of node 5042") && stack.contains("\nsieve.sl:"),
        "{stack}"
    );
    Driver::open(Options::default().address(way_back(&stack))).get("Focused node 5042");

    window.key(Key::K);
    window.press(Modifiers::SHIFT, Key::M);
    let code = window.clipboard();
    assert!(
        code.contains("naturalNext, inlined")
            && code.contains(".length")
            && !code.contains(" return "),
        "{code}"
    );
    assert_eq!(way_back(&code).graph, way_back(&stack).graph);

    window.key(Key::K);
    window.click("Findings");
    window.click("Finding * allocation");
    window.press(Modifiers::SHIFT, Key::M);
    let finding = window.clipboard();
    assert!(
        finding.starts_with("**allocation** `") && finding.contains("- From `sieve.sl:"),
        "{finding}"
    );
    window.get(&format!("Focused node {} ", way_back(&finding).node.unwrap()));

    let mut window = Driver::at_first_screen(opening(orders()));
    window.click("Copy the problem as Markdown");
    let problem = window.clipboard();
    assert!(problem.starts_with("**`total_tax`** at `orders.py:31`"), "{problem}");
    assert_eq!(way_back(&problem).node, Some(8097));
    assert!(problem.contains(&format!("view {} ", orders().display())), "{problem}");
}
