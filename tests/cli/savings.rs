//! Programs and scripts as people save them: each behaves as the clean file, or is refused with the cause.

use std::fs;
use std::path::{Path, PathBuf};

use crate::common::{Outcome, address, command, seaglass};

const PROGRAM: &str = "// Größe 😀
function get(o) {
  note = \"é😀\";
  return 1 + o.value;
}
function main() {
  o = new(); o.value = 2; sum = 0;
  while (sum < 99) { sum = sum + get(o); }
  println(\"é😀 \" + sum);
}
";
const SCRIPT: &str = "// Größe 😀
insight.on('enter', ctx => {
  print(`😀 ${ctx.line} ${ctx.characters}`);
  throw 'é';
}, { statements: true, rootNameFilter: 'get' });
";

/// Each way of saving a text, in a folder whose name has spaces, a quote and an accent.
fn savings(folder: &Path, name: &str, text: &str) -> Vec<PathBuf> {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let forms: [(&str, Vec<u8>); 8] = [
        ("clean", text.into()),
        ("mark", format!("\u{feff}{text}").into()),
        ("crlf", text.replace('\n', "\r\n").into()),
        ("cr", text.replace('\n', "\r").into()),
        ("tabs", text.replace("  ", "\t").into()),
        ("no last break", text.trim_end().into()),
        ("utf-16le", marked.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("utf-16be", marked.encode_utf16().flat_map(u16::to_be_bytes).collect()),
    ];
    let save = |(form, bytes): (&str, Vec<u8>)| {
        let folder = folder.join(format!("René's {form} #1%"));
        fs::create_dir(&folder).unwrap();
        fs::write(folder.join(name), bytes).unwrap();
        folder.join(name)
    };
    forms.into_iter().map(save).collect()
}

#[test]
fn a_program_prints_the_same_and_its_dump_marks_the_same_expression() {
    let folder = tempfile::tempdir().unwrap();
    for path in savings(folder.path(), "my tést.sl", PROGRAM) {
        let dumps = path.with_file_name("dumps");
        let options = ["--engine.CompilationThreshold=10", "--engine.BackgroundCompilation=false"];
        let run = Outcome::of(
            command().arg("run").args(options).arg("--dump-path").args([&dumps, &path]),
        );
        assert_eq!(run.exits(0).stdout, "é😀 99\n", "{path:?}");

        let graph = address(&dumps.join("TruffleHotSpotCompilation-1[get].bgv"), "Before lowering");
        let hit = &seaglass(&[&"search", &"--json", &"Object.value", &graph]).json_lines()[0];
        let node = format!("{graph}:{}", hit["id"]);
        // First with the dump's copy, then with only the file as it was saved.
        for _ in 0..2 {
            let frames = seaglass(&[&"stack", &"--json", &node]).exits(0).json_lines();
            let guest = frames.iter().find(|frame| frame["language"] == "sl").unwrap();
            assert_eq!(
                (&guest["line"], &guest["expression"]),
                (&4.into(), &"o.value".into()),
                "{path:?}"
            );
            _ = fs::remove_dir_all(dumps.join("sources"));
        }
    }
}

#[test]
fn an_error_underlines_the_same_expression() {
    let folder = tempfile::tempdir().unwrap();
    for path in savings(folder.path(), "a.sl", &PROGRAM.replace("o.value = 2;", "")) {
        let report = seaglass(&[&"run", &path]).exits(1).stderr;
        let [message, line, marks, ..] = report.lines().collect::<Vec<_>>()[..] else {
            panic!("{report}")
        };
        let underlined = &line[marks.find('^').unwrap()..marks.len()];
        assert_eq!((message, underlined), ("Undefined property: value", "o.value"), "{path:?}");
    }
}

#[test]
fn a_script_prints_the_same_and_fails_at_the_same_line() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.sl");
    fs::write(&path, PROGRAM).unwrap();
    for script in savings(folder.path(), "my hook.js", SCRIPT) {
        let run = seaglass(&[&"run", &"--insight", &script, &path]).exits(1);
        assert_eq!(run.stdout, "😀 3 note = \"é😀\"\n", "{script:?}");
        assert!(run.stderr.starts_with("insight: my hook.js:4: é\n"), "{script:?}: {}", run.stderr);
    }
}

#[test]
fn an_encoding_that_would_be_a_guess_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let [program, script] = ["a.sl", "a.js"].map(|name| folder.path().join(name));
    let text = "// one\n// Größe\n";
    for (bytes, cause) in [
        (text.chars().map(|character| character as u8).collect::<Vec<u8>>(), "line 2 is not UTF-8"),
        (
            text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            "UTF-16 with no byte order mark",
        ),
        (
            text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            "UTF-16 with no byte order mark",
        ),
    ] {
        fs::write(&program, &bytes).unwrap();
        fs::write(&script, &bytes).unwrap();
        for run in
            [seaglass(&[&"run", &program]), seaglass(&[&"run", &"--insight", &script, &program])]
        {
            assert!(run.stderr.contains(cause), "{run:?}");
            run.exits(1);
        }
    }
}

#[cfg(unix)]
#[test]
fn escapes_in_a_program_and_in_its_name_stay_text_in_every_report() {
    const STEERING: [char; 3] = ['\u{1b}', '\u{9b}', '\u{202e}'];
    let odd = String::from_iter(STEERING);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(format!("a\n{odd}.sl"));
    fs::write(&path, format!("function main() {{ return \"{odd}\" - 1; }}")).unwrap();
    for format in ["histogram", "detailed", "lcov", "json"] {
        let options = [
            "--engine.CompileImmediately",
            "--engine.TraceCompilation",
            "--coverage.Output",
            format,
        ];
        let run = Outcome::of(command().arg("run").args(options).arg(&path)).exits(1);
        assert!(!run.stdout.contains(STEERING) && !run.stderr.contains(STEERING), "{run:?}");
        if format == "json" {
            assert_eq!(run.json_lines()[0][0]["path"], path.to_str().unwrap());
        }
    }
}
