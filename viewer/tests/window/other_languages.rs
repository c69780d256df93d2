//! Sources of a language that Seaglass has never heard of, as people really save them.

use std::path::Path;

use egui::{Key, Modifiers};
use seaglass_formats::{
    Class, Graph, Group, Location, Method, Node, NodeClass, SourcePosition, Writer,
};

use crate::driver::Driver;
use crate::opening;

const PROGRAM: &str = "main =\n\tcafé = if small then né + 1 else big * 2\n";
/// The names of the nodes that line 2 became, and the expression of each.
const EXPRESSIONS: [(&str, &str); 3] = [("Test", "small"), ("Add", "né + 1"), ("Mul", "big * 2")];

/// Writes a dump with a node for each location.
fn write_dump(folder: &Path, nodes: impl IntoIterator<Item = (&'static str, Location)>) {
    let nodes = nodes.into_iter().zip(0..).map(|((name, guest), id)| {
        let method = Method::new(Class::new("org.enso.Interpreter"), "execute");
        let locations = [Location::new("Java", "Interpreter.java", 1), guest];
        let position = SourcePosition::new(method, id, locations, None);
        Node::new(id, &NodeClass::new(name, name).shared())
            .with_property(Node::POSITION_KEY, Some(position))
    });
    let mut writer = Writer::new(Vec::new()).unwrap();
    writer.begin_group(&Group::new("main")).unwrap();
    writer.write_graph(&Graph::new("After parsing", nodes.collect())).unwrap();
    std::fs::write(folder.join("main.bgv"), writer.finish().unwrap()).unwrap();
}

fn line(number: i32) -> Location {
    Location::new("enso", "file:///another/machine/Main.enso", number)
}

/// Opens a dump of `text`, which has been saved as `bytes`. A JVM counts offsets in UTF-16.
fn window_on(folder: &Path, text: &str, bytes: &[u8]) -> Driver {
    let units = |text: &str| text.encode_utf16().count() as i32;
    let nodes = EXPRESSIONS.map(|(name, expression)| {
        let start = units(&text[..text.find(expression).unwrap()]);
        (name, Location { start, end: start + units(expression), ..line(2) })
    });
    write_dump(folder, nodes);
    std::fs::write(folder.join("Main.enso"), bytes).unwrap();
    Driver::open(opening(folder))
}

#[test]
fn a_condition_and_its_branches_on_one_line_are_selected_apart() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = window_on(folder.path(), PROGRAM, PROGRAM.as_bytes());
    let marks = EXPRESSIONS.map(|(name, expression)| {
        window.select(name);
        (name, window.get(&format!("Marked {expression}")).rect)
    });
    for (name, mark) in marks {
        window.click_at(mark.center(), 2, Modifiers::NONE);
        window.settle();
        window.get("1 node from an expression at Main.enso:2");
        window.get(&format!("Focused node * {name}"));
    }
}

#[test]
fn the_same_expression_is_marked_however_the_file_was_saved() {
    let crlf = PROGRAM.replace('\n', "\r\n");
    let marked = format!("\u{feff}{PROGRAM}");
    let spaces = PROGRAM.replace('\t', "    ");
    let utf16 = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [(&str, Vec<u8>); 7] = [
        (PROGRAM, PROGRAM.into()),
        (&crlf, crlf.clone().into()),
        (&marked, marked.clone().into()),
        (&spaces, spaces.clone().into()),
        (PROGRAM, utf16),
        // Saved again since the dump.
        (PROGRAM, crlf.clone().into()),
        (&crlf, PROGRAM.into()),
    ];
    let marks = files.map(|(text, bytes)| {
        let folder = tempfile::tempdir().unwrap();
        let mut window = window_on(folder.path(), text, &bytes);
        window.select("Add");
        assert!(window.find("⚠").is_none(), "{bytes:?}");
        window.get("Marked ")
    });
    for mark in &marks {
        assert_eq!(mark.name, "Marked né + 1");
        assert!(mark.rect.center().distance(marks[0].rect.center()) < 1.0, "{marks:?}");
    }
}

#[test]
fn an_expression_far_along_a_line_of_tabs_and_accents_is_scrolled_into_view() {
    let folder = tempfile::tempdir().unwrap();
    let text = PROGRAM.replace("café", &format!("{}{}", "\t".repeat(60), "é…".repeat(10)));
    let mut window = window_on(folder.path(), &text, text.as_bytes());
    window.select("Mul");
    let mark = window.get("Marked big * 2").rect;
    let pane =
        window.get("Main.enso:2").rect.left()..window.get("Open in editor").rect.right() + 10.0;
    assert!(pane.contains(&mark.left()) && pane.contains(&mark.right()), "{mark:?} in {pane:?}");
}

#[test]
fn a_line_or_a_file_that_is_not_there_breaks_nothing() {
    let folder = tempfile::tempdir().unwrap();
    write_dump(folder.path(), [("Unknown", line(-1)), ("Beyond", line(999)), ("Sound", line(2))]);
    let program = folder.path().join("Main.enso");
    std::fs::write(&program, PROGRAM).unwrap();
    let mut window = Driver::open(opening(folder.path()));
    window.select("Unknown");
    assert!(!window.all("Main.enso line ").iter().any(|line| line.is_selected));
    window.select("Beyond");
    window.get("⚠ *999");

    std::fs::remove_file(&program).unwrap();
    window.select("Sound");
    window.get("*Main.enso");
    assert!(window.find("Main.enso line ").is_none());

    std::fs::write(&program, PROGRAM).unwrap();
    window.press(Modifiers::COMMAND, Key::W);
    window.key(Key::E);
    window.click("Compilation main");
    window.select("Sound");
    assert!(window.get("Main.enso line 2:").is_selected);
}
