//! Whatever a dump, a file or a source line is called, it stays text.

use std::fs;
use std::path::Path;

use seaglass_formats::{Graph, Location, Node};

use super::constructed::{Ir, java_frame, write_compilation, write_file};
use crate::common::{Outcome, address, command};

/// Markup, quotes, a new line, an escape sequence, a C1 control, and marks of direction.
const ODD: &str = "<b>'\"\n\u{1b}[2J\u{9b}\u{202e}\u{200f}z";
const SPELLED_OUT: &str = r#"<b>'"\n\u{1b}[2J\u{9b}\u{202e}\u{200f}z"#;

fn odd_phase(title: &str, calls: usize) -> Graph {
    let mut ir = Ir::starting_at(0);
    let guest = Location::new(ODD, format!("/gone/{ODD}.toy"), 2);
    for _ in 0..calls {
        let call = ir.call(ODD, &[]);
        ir.set(call, ODD, format!("{title}{ODD}"));
        ir.set(call, Node::POSITION_KEY, java_frame(ODD, 1, std::slice::from_ref(&guest), None));
    }
    ir.graph(&format!("{title} {ODD}"))
}

#[track_caller]
fn assert_inert(text: &str) {
    assert!(!text.contains(['\u{1b}', '\u{9b}', '\u{202e}', '\u{200f}']), "{text:?}");
    assert!(!text.contains("'\"\n"), "a name is broken over two lines in {text:?}");
}

fn run(arguments: &[&str], folder: &Path) -> Outcome {
    // With colour off, escape sequences would be stripped from stderr whether or not they are safe.
    let mut command = command();
    command.args(arguments).current_dir(folder).env("CLICOLOR_FORCE", "1");
    let mut outcome = Outcome::of(&mut command);
    for style in ["0", "1", "2", "31", "33", "36"] {
        let style = format!("\u{1b}[{style}m");
        outcome.stdout = outcome.stdout.replace(&style, "");
        outcome.stderr = outcome.stderr.replace(&style, "");
    }
    assert_inert(&outcome.stdout);
    assert_inert(&outcome.stderr);
    outcome
}

#[test]
fn in_every_command_its_json_its_complaints_and_its_exports() {
    let folder = tempfile::tempdir().unwrap();
    let phases = [odd_phase("After", 1), odd_phase("Before lowering", 2)];
    let dump = write_compilation(folder.path(), ODD, None, &phases);
    write_file(folder.path(), &format!("{ODD}.toy"), format!("line{ODD}"));
    let file = dump.to_str().unwrap();
    let [first, second, node] = ["0", "1", "1:2"].map(|rest| address(&dump, rest));
    let answers: [&[&str]; 12] = [
        &["list", file],
        &["show", file],
        &["show", &second],
        &["show", &node],
        &["compilations", file],
        &["search", "is:call", file],
        &["stack", &node],
        &["findings", file],
        &["phases", file],
        &["phases", &node],
        &["flame", file],
        &["diff", &first, &second],
    ];
    for arguments in answers {
        let text = run(arguments, folder.path());
        assert!(text.stdout.contains(SPELLED_OUT), "{arguments:?}: {text:?}");
        let json = run(&[arguments, &["--json"]].concat(), folder.path()).json_lines();
        assert!(json.iter().any(|line| line.to_string().contains('\u{202e}')), "{arguments:?}");
    }

    let cut = write_file(folder.path(), &format!("cut{ODD}.bgv"), &fs::read(&dump).unwrap()[..99]);
    let complaints: [&[&str]; 6] = [
        &["list", cut.to_str().unwrap()],
        &["list", "."],
        &["show", &address(&dump, "no such phase")],
        &["phases", &address(&dump, "0:99")],
        &["stack", &node, "--language", "other"],
        &["search", &format!("is:{ODD}\""), file],
    ];
    for arguments in complaints {
        let outcome = run(arguments, folder.path());
        assert!(outcome.stderr.contains(SPELLED_OUT), "{arguments:?}: {outcome:?}");
    }

    run(&["export", file, "--out", "out.json"], folder.path()).succeeds();
    let exported = fs::read_to_string(folder.path().join("out.json")).unwrap();
    assert_inert(&exported);
    let exported: serde_json::Value = serde_json::from_str(&exported).unwrap();
    assert_eq!(exported["graphs"][0]["name"], format!("After {ODD}"));
}
