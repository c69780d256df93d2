//! Finding source files with no plugin and no set-up.

use std::fs::File;

use seaglass_analysis::source::MAX_SOURCE_BYTES;
use seaglass_formats::{Class, Field, Graph, Location, Method, Node, NodeClass, SourcePosition};
use serde_json::Value;
use tempfile::{TempDir, tempdir};

use super::constructed::{java_frame, write_compilation, write_file};
use super::{ask, columns, rows};
use crate::common::{Outcome, address, fixture, real_dump, sample};

/// A folder with a dump whose node 1 has a position.
struct Scene {
    folder: TempDir,
    node: String,
}

impl Scene {
    fn new(dump_folder: &str, position: impl Into<seaglass_formats::Value>) -> Self {
        let class =
            NodeClass::new("jdk.graal.compiler.nodes.java.LoadFieldNode", "LoadField#{p#field/s}");
        let schema = Class::new("org.enso.interpreter.runtime.callable.function.FunctionSchema");
        let node = (Node::new(1, &class.shared()).with_property(Node::POSITION_KEY, position))
            .with_property("field", Field::new(schema, "isFullyApplied", "boolean"));
        let folder = tempdir().unwrap();
        let graph = Graph::new("Before lowering", vec![node]);
        let dump = write_compilation(&folder.path().join(dump_folder), "main", None, &[graph]);
        Self { node: address(&dump, "0:1"), folder }
    }

    fn of_guest(uri: &str, line: i32, [start, end]: [i32; 2]) -> Self {
        let guest = Location { start, end, ..Location::new("toy", uri, line) };
        Self::new("dumps", java_frame("toy.Root", 1, &[guest], None))
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        write_file(self.folder.path(), name, contents);
    }

    fn stack(&self, root: &str) -> Outcome {
        ask(&[&"stack", &self.node, &"--source-root", &self.folder.path().join(root)]).exits(0)
    }

    fn first_frame(&self, root: &str) -> Value {
        self.stack(root).json_lines().remove(0)
    }
}

#[test]
fn the_walk_through_works_for_enso_from_another_machine_in_an_sbt_tree() {
    let program =
        "from Standard.Base import all\n# Größe 🦀\nsum n = if n == 0 then 0 else n + sum n-1\n";
    let offset = |part: &str| program[..program.find(part).unwrap()].encode_utf16().count() as i32;
    let uri = "file:///C:/Users/dev/My%20Bench/src/Main.enso";
    let span = |start, end| Location { start, end, ..Location::new("enso", uri, 3) };
    let (call, body) =
        (span(offset("sum n-1"), offset("-1") + 2), span(offset("if n"), offset("-1") + 2));
    let package = "org.enso.interpreter.node";
    let outer =
        java_frame(&format!("{package}.ClosureRootNode"), 2, std::slice::from_ref(&body), None);
    let guests = [call, body];
    let generated = java_frame(&format!("{package}.InvokeNodeGen$Cached"), 2, &guests, Some(outer));
    let scala = [&[Location::new("Java", "Schemas.scala", 3)], &guests[..]].concat();
    let method = Method::new(Class::new(format!("{package}.FunctionSchema")), "isFullyApplied");
    let scene = Scene::new("dumps", SourcePosition::new(method, 1, scala, Some(generated)));

    let (runtime, folders) = ("enso/engine/runtime", package.replace('.', "/"));
    scene.write("enso/build.sbt", "");
    scene.write("enso/test/My Bench/src/Main.enso", program);
    scene.write("enso/test/Other/src/Main.enso", program.replace("sum", "mus"));
    scene.write(&format!("{runtime}/src/main/java/{folders}/ClosureRootNode.java"), "\nbody.run()");
    scene.write(
        &format!("{runtime}/target/scala-2.13/src_managed/main/{folders}/InvokeNodeGen.java"),
        "\ngenerated()",
    );
    scene.write(
        &format!("{runtime}/src/main/scala/Schemas.scala"),
        "package org.enso\npackage interpreter.node\nval applied",
    );

    let dumps = scene.folder.path().join("dumps");
    assert_eq!(
        columns(&rows(&[&"search", &"LoadField#FunctionSchema.isFullyApplied", &dumps]), &["id"]),
        ["1"]
    );
    let outcome = scene.stack("enso").succeeds();
    assert_eq!(
        columns(&outcome.json_lines(), &["language", "text", "expression"]),
        [
            "enso sum n = if n == 0 then 0 else n + sum n-1 sum n-1",
            "Java val applied null",
            "Java generated() null",
            "Java body.run() null"
        ]
    );
    assert_eq!(columns(&rows(&[&"search", &"line:Main.enso:3", &dumps]), &["id"]), ["1"]);
}

#[test]
fn java_resolves_in_each_build_tool_s_tree() {
    for folder in [
        "app/src/main/java",
        "app/target/generated-sources/annotations",
        "app/build/generated/sources/annotationProcessor/java/main",
        "suite/src/a.b/src",
        "suite/mxbuild/jdk21/a.b/src_gen",
    ] {
        let scene = Scene::new("dumps", java_frame("a.b.Add$Inner", 2, &[], None));
        scene.write(&format!("tree/{folder}/a/b/Add.java"), "package a.b;\nright");
        scene.write("tree/b/Add.java", "package b;\nwrong");
        assert_eq!(scene.first_frame("tree")["text"], "right", "{folder}");
    }
}

#[test]
fn a_class_of_the_same_name_in_another_package_is_not_taken() {
    let scene = Scene::new("dumps", java_frame("java.util.Objects", 1, &[], None));
    scene.write("tree/com/google/Objects.java", "package com.google;");
    let outcome = scene.stack("tree");
    assert_eq!(outcome.json_lines()[0]["path"], Value::Null);
    assert!(
        outcome.stderr.contains("java/util/Objects.java")
            && outcome.stderr.contains("--source-root")
    );
}

#[test]
fn the_dump_s_copy_wins_and_the_folder_that_the_program_ran_in_needs_no_root() {
    let rust = Location::new("Rust", "runtime/nodes/add.rs", 1);
    let guest = Location::new("toy", "file:///gone/bin/main.toy", 1);
    let position =
        SourcePosition::new(Method::new(Class::new("Add"), "execute"), 0, [rust, guest], None);
    let scene = Scene::new("project/graal_dumps/2026.01.01", position);
    scene.write("project/bin/main.toy", "in the project");
    assert_eq!(columns(&rows(&[&"stack", &scene.node]), &["text"]), ["in the project", "null"]);
    scene.write("project/runtime/nodes/add.rs", "edited since");
    scene.write("project/graal_dumps/2026.01.01/sources/main.toy", "guest copy");
    scene.write("project/graal_dumps/2026.01.01/sources/runtime/nodes/add.rs", "rust copy");
    assert_eq!(
        columns(&scene.stack("project").json_lines(), &["text"]),
        ["guest copy", "rust copy"]
    );
}

#[test]
fn a_file_that_no_longer_fits_earns_a_warning_and_gives_way_to_one_that_does() {
    let scene = Scene::of_guest("file:///gone/app/main.toy", 2, [7, 12]);
    for (edited, sign) in [
        ("a = 1;", "ends at 1"),
        ("a = 1;\nb", "past the end"),
        ("\n\n\na = 1;\nb + c", "would now start on line 4"),
        ("a=1;\nlonger + c", "inside a word"),
    ] {
        scene.write("tree/app/main.toy", edited);
        let outcome = scene.stack("tree");
        assert!(
            outcome.stderr.contains("has changed since") && outcome.stderr.contains(sign),
            "{outcome:?}"
        );
        assert_eq!(outcome.json_lines()[0]["expression"], Value::Null);
    }
    scene.write("tree/backup/main.toy", "a = 1;\nb + c");
    assert_eq!(scene.first_frame("tree")["expression"], "b + c");
}

#[test]
fn a_source_saved_another_way_gives_the_same_line_and_expression() {
    let clean = std::fs::read_to_string(sample("graalvm/sieve.sl")).unwrap();
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    // The first line is a comment.
    let mut latin1 = clean.clone().into_bytes();
    latin1[4] = 0xe9;
    let stack_with = |bytes: Vec<u8>| {
        let root = tempdir().unwrap();
        write_file(root.path(), "a folder/sieve.sl", bytes);
        let dump = write_file(root.path(), "dump", std::fs::read(real_dump()).unwrap());
        let node = address(&dump, "before lowering:1623");
        ask(&[&"stack", &node, &"--language", &"sl", &"--source-root", &root.path()]).exits(0)
    };
    let keys = ["line", "text", "expression"];
    for (way, bytes) in [
        ("BOM", format!("\u{feff}{clean}").into_bytes()),
        ("CRLF", clean.replace('\n', "\r\n").into_bytes()),
        ("CR", clean.replace('\n', "\r").into_bytes()),
        ("UTF-16", utf16(&format!("\u{feff}{}", clean.replace('\n', "\r\n")))),
        ("Latin-1", latin1),
    ] {
        let found = columns(&stack_with(bytes).succeeds().json_lines()[..1], &keys);
        assert_eq!(found, ["42     if (self.count == 0) { self.count"], "{way}");
    }
    for removed in [9, 11, 12, 23] {
        let edited = stack_with([b"//", &clean.as_bytes()[2 + removed..]].concat());
        assert_eq!(edited.json_lines()[0]["expression"], Value::Null, "{removed}");
        assert!(edited.stderr.contains("has changed since"), "{edited:?}");
    }
    assert!(stack_with(utf16(&clean)).stderr.contains("UTF-16 with no byte order mark"));
}

#[test]
fn offsets_that_count_crlf_fit_a_checkout_with_lf() {
    let scene = Scene::of_guest("file:///C:/app/main.toy", 3, [19, 25]);
    scene.write("tree/main.toy", "// né 🦀\nrun();\n\treturn total;");
    assert_eq!(scene.first_frame("tree")["expression"], "return");
}

#[test]
fn a_frame_with_no_line_or_whose_file_was_deleted_is_still_shown() {
    let scene = Scene::of_guest("file:///gone/main.toy", -1, [-1, -1]);
    scene.write("tree/main.toy", "text");
    let keys = ["line", "text", "language"];
    assert_eq!(columns(&[scene.first_frame("tree")], &keys), ["null null toy"]);
    std::fs::remove_file(scene.folder.path().join("tree/main.toy")).unwrap();
    let outcome = scene.stack("tree");
    assert!(outcome.stderr.contains("not found, such as /gone/main.toy"), "{outcome:?}");
}

#[test]
fn a_file_past_the_size_limit_is_refused() {
    let scene = Scene::of_guest("file:///gone/main.toy", 1, [-1, -1]);
    scene.write("tree/main.toy", "");
    let file = File::create(scene.folder.path().join("tree/main.toy")).unwrap();
    file.set_len(MAX_SOURCE_BYTES + 1).unwrap();
    assert!(scene.stack("tree").stderr.contains("allowed for a source"));
}

#[cfg(unix)]
#[test]
fn only_regular_files_are_read() {
    let folder = tempdir().unwrap();
    let pipe = folder.path().join("main.toy");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let scene = Scene::of_guest(&format!("file://{}", pipe.display()), 1, [-1, -1]);
    assert!(scene.stack("dumps").stderr.contains("not a regular file"));
}

#[cfg(unix)]
#[test]
fn the_editor_gets_the_file_and_the_line_with_no_shell() {
    let name = "a b;$(echo x).toy";
    let scene = Scene::of_guest(&format!("file:///gone/{name}"), 2, [-1, -1]);
    scene.write(&format!("dumps/{name}"), "one\ntwo");
    let mut command = crate::common::command();
    command.args(["stack", "--edit", &scene.node]).env("SEAGLASS_EDITOR", "printf [%s]");
    let expected = format!("[+2][{}]", scene.folder.path().join("dumps").join(name).display());
    let outcome = Outcome::of(&mut command).exits(0);
    assert!(outcome.stdout.ends_with(&expected), "{outcome:?}");
    Outcome::of(command.env("SEAGLASS_EDITOR", "false")).fails_with("false ended with");
}

#[test]
fn a_class_in_the_default_package_is_not_taken_from_a_package() {
    let jdk = tempdir().unwrap();
    for tool in 0..40 {
        let text = format!("/*\n{} */\npackage tool{tool};\n", " * A licence.\n".repeat(9));
        write_file(jdk.path(), &format!("tool{tool}/Main.java"), text);
    }
    let node = address(&fixture("java/work.bgv.gz"), "0:40");
    let frames = ask(&[&"stack", &node, &"--source-root", &jdk.path()]).succeeds().json_lines();
    assert_eq!(frames[0]["text"], "            sum += x * 31 + s.charAt(x & 3);");
}

#[test]
fn a_package_that_only_ends_like_the_class_s_is_another() {
    let scene = Scene::new("dumps", java_frame("util.List", 2, &[], None));
    scene.write("tree/java/util/List.java", "package java.util;\nwrong");
    assert_eq!(scene.first_frame("tree")["path"], Value::Null);
}

#[test]
fn another_version_of_a_java_file_earns_a_warning_and_gives_way() {
    let scene = Scene::new("dumps", java_frame("a.List", 3, &[], None));
    scene.write("tree/17/a/List.java", "package a;\n/**\n * Adds.\n */");
    assert!(scene.stack("tree").stderr.contains("cites line 3, which has no code"));
    scene.write("tree/25/a/List.java", "package a;\n\nsize++;");
    assert_eq!(scene.first_frame("tree")["text"], "size++;");
}

#[test]
fn a_dumper_that_writes_line_one_everywhere_gets_lines_from_offsets() {
    let dump = fixture("line-one/local.Demo.Main.bgv.gz");
    let frames = ask(&[&"stack", &address(&dump, "0:2")]).succeeds().json_lines();
    assert_eq!(columns(&frames, &["line", "expression"]), ["3 main = half 84"]);
    assert_eq!(columns(&rows(&[&"search", &"line:Main.enso:3", &dump]), &["id"]), ["2"]);

    // Away from its source, the line is unknown until a root is given.
    let folder = tempdir().unwrap();
    let moved = write_file(folder.path(), "a.bgv.gz", std::fs::read(&dump).unwrap());
    let node = address(&moved, "0:2");
    assert_eq!(rows(&[&"stack", &node])[0]["line"], Value::Null);
    assert_eq!(rows(&[&"stack", &node, &"--source-root", &fixture("line-one")])[0]["line"], 3);
    ask(&[&"search", &"line:Main.enso:3", &moved]).fails_with("offsets and no lines");

    for saved in ["half n = n / 2\r\n\r\nmain = half 84\r\n", "half n = n / 2\n\nmain = half 84"] {
        write_file(folder.path(), "Main.enso", saved);
        let frames = rows(&[&"stack", &node]);
        assert_eq!(columns(&frames, &["line", "expression"]), ["3 main = half 84"], "{saved:?}");
    }
    for edited in ["half n = n / 2\n", "half n = n / 2 \n \nmain = half 84 \n"] {
        write_file(folder.path(), "Main.enso", edited);
        let outcome = ask(&[&"stack", &node]).exits(0);
        assert!(outcome.stderr.contains("has changed since"), "{outcome:?}");
    }
}
