//! `seaglass asm`, on what GraalVM 25.0 made of `tests/graalvm/programs/Switches.java`, on
//! constructed files, and on our own runtime's code.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use seaglass_formats::{HexCode, write_code};
use serde_json::Value;
use tempfile::{TempDir, tempdir};

use super::{ask, columns, rows};
use crate::common::{address, fixture, real_dump, seaglass};

fn dump(name: &str) -> PathBuf {
    fixture(&format!("switches/hot{name}.bgv.gz"))
}

fn text_of(name: &str) -> String {
    let file = fs::File::open(fixture(&format!("switches/hot{name}.cfg.gz"))).unwrap();
    let mut text = String::new();
    flate2::read::GzDecoder::new(file).read_to_string(&mut text).unwrap();
    text
}

fn alone(text: impl AsRef<[u8]>) -> (TempDir, PathBuf) {
    let folder = tempdir().unwrap();
    let path = folder.path().join("code.cfg");
    fs::write(&path, text).unwrap();
    (folder, path)
}

fn row<'a>(rows: &'a [Value], start: &str) -> &'a Value {
    let found = rows.iter().find(|row| row["text"].as_str().unwrap().starts_with(start));
    found.unwrap_or_else(|| panic!("no {start} in {:#?}", columns(rows, &["text"])))
}

/// The names of a row's nodes in a graph.
fn names(dump: &Path, graph: &str, row: &Value) -> Vec<String> {
    let dump = seaglass_formats::Dump::open(dump).unwrap();
    let selector = seaglass_formats::GraphSelector::Phase(graph.to_owned());
    let graph = dump.graph(dump.find_graph(&selector).unwrap()).unwrap();
    let ids = row["nodes"].as_array().unwrap().iter().map(|id| id.as_i64().unwrap() as i32);
    ids.map(|id| graph.node(id).unwrap().name().into_owned()).collect()
}

#[test]
fn every_byte_is_in_one_row_and_every_block_starts_where_the_file_says() {
    for name in ["Dense", "Sparse", "Text"] {
        let (text, rows) = (text_of(name), ask(&[&"asm", &dump(name)]).succeeds().json_lines());
        let installed = text.split("After code installation").nth(1).unwrap();
        let words = |key| {
            installed
                .lines()
                .map(|it| Vec::from_iter(it.split_whitespace()))
                .filter(move |it| it.first() == Some(&key))
        };
        assert_eq!(columns(&rows, &["bytes"]).concat(), words("HexCode").next().unwrap()[2]);
        let blocks: std::collections::BTreeMap<_, _> =
            words("Comment").filter(|it| it[2] == "block").map(|it| (it[1], it[3])).collect();
        let found = columns(&rows, &["offset", "block"]);
        assert!(blocks.len() > 8);
        assert!(blocks.iter().all(|(offset, block)| found.contains(&format!("{offset} {block}"))));
        assert!(rows[0]["block"].is_null() && rows[rows.len() - 1]["block"].is_null());
    }
}

#[test]
fn a_jump_table_is_data_that_leads_to_the_cases() {
    let rows = rows(&[&"asm", &dump("Sparse")]);
    assert_eq!(rows.iter().filter(|row| row["kind"] == "data").count(), 16);
    let entry = row(&rows, ".key 36000, ");
    let case = rows.iter().find(|row| row["offset"] == entry["target"]).unwrap();
    assert_eq!((&entry["text"], &case["text"]), (&".key 36000, B7".into(), &"shl edx, 5".into()));
    assert_eq!((&case["guest_line"], &case["inferred"]), (&27.into(), &true.into()));
    assert_eq!(names(&dump("Sparse"), "low tier", case), ["<<"]);
    assert_eq!(names(&dump("Sparse"), "low tier", row(&rows, "jmp r10")), ["IntegerSwitch"]);
}

#[test]
fn calls_have_names_and_an_earlier_phase_has_its_own_nodes() {
    let rows_of = |graph| rows(&[&"asm", &address(&dump("Text"), graph)]);
    let last = rows_of("low tier");
    assert_eq!(row(&last, "call javaTimeNanos")["guest_line"], 38);
    let call = row(&last, "call String.length()");
    assert_eq!(names(&dump("Text"), "low tier", call), ["Invoke#Direct#String.length"]);
    let early = rows_of("after parsing");
    let allocation = row(&early, "call new_array_or_null");
    assert_eq!(names(&dump("Text"), "after parsing", allocation)[0], "NewArray");
    let only = rows_of(&format!("low tier:{}", call["nodes"][0]));
    assert!(only.contains(call) && only.len() < 5, "{only:#?}");
}

#[test]
fn a_read_that_is_folded_into_a_later_instruction_takes_none_before_that() {
    let rows = rows(&[&"asm", &fixture("folded-read.cfg")]);
    assert_eq!(columns(&rows, &["nodes"]), ["[127]", "[273,505]", "[15]"]);
}

#[test]
fn each_stage_of_lir_can_be_shown() {
    let stages = columns(&rows(&[&"asm", &dump("Dense"), &"--stages"]), &["name"]);
    assert_eq!((stages.len(), stages[0].as_str()), (5, "After LIR generation"));
    let has_variables = |stage: &str| {
        let lir = rows(&[&"asm", &dump("Dense"), &"--stage", &stage]);
        columns(&lir, &["text"]).iter().any(|text| text.starts_with("v0|"))
    };
    assert_eq!(["0", "allocation"].map(has_variables), [true, false]);
    ask(&[&"asm", &dump("Dense"), &"--stage", &"9"]).fails_with("no stage");
}

#[test]
fn a_cut_or_damaged_file_gives_what_is_whole() {
    let text = text_of("Dense");
    let texts = |text: &str| {
        let (_folder, path) = alone(text);
        let outcome = ask(&[&"asm", &path]).exits(0);
        (columns(&outcome.json_lines(), &["offset", "block"]), outcome.stderr)
    };
    let (whole, _) = texts(&format!("\u{feff}{}", text.replace('\n', "\r\n")));
    let (generated, warning) = texts(&text[..text.len() - 100]);
    assert!(warning.contains("nmethod section is cut short") && whole.starts_with(&generated));
    let (spoilt, warning) = texts(&text.replace("HexCode 7f", "HexCode zz"));
    assert!(warning.contains("damaged address") && spoilt == generated);
    let (early, _) = texts(&text[..text.find("block B3").unwrap()]);
    assert_eq!(early.len(), generated.len());
    assert!(early.iter().zip(&generated).all(|(it, own)| it == own || it.ends_with("null")));

    let (_folder, path) = alone(&text[..text.find("After AllocationStage").unwrap() + 99]);
    let refused = ask(&[&"asm", &path]).fails_with("no bytes of machine code");
    assert!(
        refused.stderr.contains("--stage 1") && !rows(&[&"asm", &path, &"--stage=1"]).is_empty()
    );
    ask(&[&"asm", &alone("[section]\n").1]).fails_with("not a .cfg file");
}

#[test]
fn code_of_another_compilation_is_not_taken() {
    let folder = tempdir().unwrap();
    fs::copy(dump("Dense"), folder.path().join("f.bgv.gz")).unwrap();
    fs::write(folder.path().join("f.cfg"), text_of("Sparse")).unwrap();
    ask(&[&"asm", &folder.path().join("f.bgv.gz")]).fails_with("no machine code of");
    fs::write(folder.path().join("found by its content"), text_of("Dense")).unwrap();
    row(&rows(&[&"asm", &folder.path()]), ".entry 8, ");
    ask(&[&"asm", &real_dump()]).fails_with("--machine-code");
}

#[test]
fn aarch64_has_labels_arrows_and_constants_too() {
    let words: [u32; 8] =
        [0x5800_00c1, 0xf100_0400, 0x54ff_ffe1, 0x9400_0000, 0xd65f_03c0, 0, 0x1234, 0];
    let mut code =
        HexCode::new("aarch64", 0, words.iter().flat_map(|it| it.to_le_bytes()).collect());
    code.comments.push((12, "{HotSpotMethod<A.b()>}".to_owned()));
    let mut text = Vec::new();
    write_code(&mut text, "f <||@\nend_compilation", &code).unwrap();
    let (_folder, path) = alone(text);
    let expected =
        ["subs x0, x0, #0x1", "b.ne L1", "bl A.b()", "ret", ".zero 4", ".quad 0x0000000000001234"];
    assert_eq!(columns(&rows(&[&"asm", &path]), &["text"])[1..], expected);
    let shown = seaglass(&[&"asm", &path]).exits(0).stdout;
    assert!(shown.contains("┌▶   subs") && shown.contains("└─   b.ne"), "{shown}");
}

#[cfg(all(feature = "runtime", target_os = "linux"))]
#[test]
fn our_own_code_has_exact_nodes_and_the_time_of_each() {
    // The last division's samples fall on the next line, so it has to be one of many.
    const PROGRAM: &str = "function hot(o, n) {
      i = 0;
      while (i < 1000) {
        n = (n + o.big) / o.small / o.small / o.small / o.small / o.small / o.small / o.small;
        i = i + 1;
      }
      return n;
    }
    function main() {
      o = new(); o.big = 4000000000000000000; o.small = 3; i = 0;
      while (i < 40) { hot(o, i); i = i + 1; }
      end = nanoTime() + 800000000;
      while (nanoTime() < end) { hot(o, i); }
    }";
    let folder = tempdir().unwrap();
    let (program, dumps) = (folder.path().join("hot.sl"), folder.path().join("dumps"));
    fs::write(&program, PROGRAM).unwrap();
    let options = [
        "--engine.BackgroundCompilation=false",
        "--engine.CompileOnly=hot",
        "--cpusampler.Period=1",
    ];
    let [one, two, three] = options;
    seaglass(&[&"run", &one, &two, &three, &"--dump-path", &dumps, &program]).exits(0);
    let samples =
        |rows: &[Value]| rows.iter().filter_map(|row| row["samples"].as_u64()).sum::<u64>();
    let files = seaglass_formats::dump_files(&dumps);
    let file = files.iter().max_by_key(|file| samples(&rows(&[&"asm", file]))).unwrap();

    let code = rows(&[&"asm", &address(file, "before lowering")]);
    let is_division = |row: &&Value| row["text"].as_str().unwrap().contains("div ");
    let division = code.iter().find(is_division).unwrap();
    assert!(names(file, "before lowering", division)[0].contains('/'));
    assert_eq!((&division["guest_line"], &division["inferred"]), (&4.into(), &false.into()));
    let loads = code.iter().flat_map(|row| names(file, "before lowering", row));
    assert!(loads.into_iter().any(|name| name.starts_with("LoadField")));
    let on_line: Vec<_> = code.iter().filter(|row| row["guest_line"] == 4).cloned().collect();
    assert!(samples(&on_line) * 2 > samples(&code) && samples(&code) > 10, "{code:#?}");

    let picture = folder.path().join("time.svg");
    seaglass(&[&"render", &address(file, "before lowering"), &"--colour=time", &"-o", &picture])
        .succeeds();
    assert!(fs::read_to_string(picture).unwrap().contains("% of the run"));
}

#[test]
fn the_test_of_a_call_s_result_belongs_to_that_call() {
    let folder = tempdir().unwrap();
    let (program, dumps) = (folder.path().join("a.sl"), folder.path().join("dumps"));
    fs::write(&program, "function g() {} function f() { g(); } function main() { f(); }").unwrap();
    let options =
        ["--engine.CompileImmediately", "--engine.CompileOnly=f", "--engine.Inlining=false"];
    seaglass(&[&"run", &options[0], &options[1], &options[2], &"--dump-path", &dumps, &program])
        .exits(0);
    let file = &seaglass_formats::dump_files(&dumps)[0];
    let code = rows(&[&"asm", &address(file, "before lowering")]);
    let is_call = |row: &Value| row["text"].as_str().unwrap().ends_with("<g>");
    let [call, after] = [0, 1].map(|later| &code[code.iter().position(is_call).unwrap() + later]);
    assert_eq!((&after["nodes"][0], &after["inferred"]), (&call["nodes"][0], &false.into()));
}
