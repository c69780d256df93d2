//! Does what docs/write-a-language.md says.
#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::{Value as Json, json};

const FOLDER: &str = env!("CARGO_MANIFEST_DIR");

fn pebble(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pebble"));
    command.current_dir(FOLDER).args(arguments);
    command
}

fn output(arguments: &[&str]) -> String {
    let output = pebble(arguments).output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

fn tutorial() -> String {
    std::fs::read_to_string(Path::new(FOLDER).join("../../docs/write-a-language.md")).unwrap()
}

fn sources() -> String {
    let files = std::fs::read_dir(Path::new(FOLDER).join("src")).unwrap();
    files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect()
}

#[test]
fn the_language_is_short_and_the_tutorial_quotes_it() {
    let (tutorial, sources) = (tutorial(), sources());
    assert!(sources.lines().count() < 500, "{} lines", sources.lines().count());
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let quotes: Vec<_> =
        tutorial.split("```rust").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert!(quotes.len() > 3);
    for quote in quotes {
        assert!(squeezed(&sources).contains(&squeezed(quote)), "{quote}");
    }
}

#[test]
fn programs_run_and_mistakes_have_a_line() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.pebble");
    for (program, expected) in [
        ("(define (main) (print (((lambda (x) (lambda (y) (- x y))) 7) 2)))", "5\n"),
        (
            "(define (down n) (if (< 0 n) (down (- n 1)) n)) (define (main) (print (down 300000)))",
            "0\n",
        ),
        ("(define (main)\n(3 4))", "a.pebble:2: 3 cannot be called\n"),
        ("(define (main)\n\n(* 4000000000 4000000000))", "a.pebble:3: the result is too large\n"),
        ("(define (main) x)", "a.pebble:1: x is not defined\n"),
        ("(define (main)", "a.pebble:1: this list is not closed\n"),
    ] {
        std::fs::write(&path, program).unwrap();
        let run = pebble(&[path.to_str().unwrap()]).env("RUST_BACKTRACE", "0").output().unwrap();
        let printed = String::from_utf8([run.stdout, run.stderr].concat()).unwrap();
        assert!(printed.ends_with(expected), "{program}: {printed}");
    }
}

#[test]
fn it_is_compiled_to_a_bare_loop_and_dumped() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(output(&["sum.pebble", "--dump", folder.path().to_str().unwrap()]), "14850\n0\n");
    let files = seaglass_formats::dump_files(folder.path());
    let file = files.iter().find(|file| file.to_string_lossy().contains("[scaled_sum]")).unwrap();
    let dump = seaglass_formats::Dump::open(file).unwrap();
    let has = |phase: &str, node: &str| {
        let index = dump.graphs().iter().position(|graph| graph.name.ends_with(phase)).unwrap();
        dump.graph(index).unwrap().nodes().iter().any(|each| each.name().starts_with(node))
    };
    for costly in ["New Closure", "Invoke#"] {
        assert!(has("After PartialEvaluation", costly), "{costly}");
    }
    for costly in ["New", "Invoke#", "ForeignCall#"] {
        assert!(!has("Before lowering", costly), "{costly}");
    }
    assert!(has("Before lowering", "LoopBegin"));
    assert!(folder.path().join("sources/pebble/nodes.rs").exists());
}

#[test]
fn it_is_covered() {
    let printed = output(&["sum.pebble", "--coverage"]);
    let row = printed.lines().find(|line| line.contains("sum.pebble")).unwrap();
    assert_eq!(row.matches("100.00%").count(), 3, "{printed}");
}

struct Client(BufReader<TcpStream>);

impl Client {
    /// Skips what does not match.
    fn next(&mut self, key: &str, value: &str) -> Json {
        loop {
            let mut head = String::new();
            while !head.ends_with("\r\n\r\n") {
                assert_ne!(self.0.read_line(&mut head).unwrap(), 0, "the server has hung up");
            }
            let length = head.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap();
            let mut message: Json = serde_json::from_reader(self.0.by_ref().take(length)).unwrap();
            if message[key] == value {
                return message["body"].take();
            }
        }
    }

    fn ask(&mut self, command: &str, arguments: Json) -> Json {
        let request =
            json!({ "seq": 1, "type": "request", "command": command, "arguments": arguments })
                .to_string();
        write!(self.0.get_mut(), "Content-Length: {}\r\n\r\n{request}", request.len()).unwrap();
        self.next("type", "response")
    }

    fn variables(&mut self, holder: &Json) -> Vec<Json> {
        let mut body =
            self.ask("variables", json!({ "variablesReference": holder["variablesReference"] }));
        serde_json::from_value(body["variables"].take()).unwrap()
    }

    fn locals(&mut self, frame: usize) -> Vec<Json> {
        let scopes = self.ask("scopes", json!({ "frameId": frame }));
        self.variables(&scopes["scopes"][0])
    }
}

fn shown(variables: &[Json]) -> String {
    let text = |json: &Json| json.as_str().unwrap().to_owned();
    variables
        .iter()
        .map(|each| format!("{}={} ", text(&each["name"]), text(&each["value"])))
        .collect()
}

#[test]
fn it_is_debugged_inside_a_closure() {
    let mut program = pebble(&["sum.pebble", "--dap", "0"])
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut errors, mut banner) = (BufReader::new(program.stderr.take().unwrap()), String::new());
    errors.read_line(&mut banner).unwrap();
    let stream = TcpStream::connect(banner.split_whitespace().last().unwrap()).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    let mut client = Client(BufReader::new(stream));
    client.ask("initialize", json!({}));
    client.ask("attach", json!({}));
    let source = json!({ "path": Path::new(FOLDER).join("sum.pebble") });
    let breakpoint = json!({ "line": 8, "condition": "(< 98 i)" });
    client.ask("setBreakpoints", json!({ "source": source, "breakpoints": [breakpoint] }));
    client.ask("configurationDone", json!({}));
    client.next("event", "stopped");

    assert_eq!(shown(&client.locals(1)), "total=14553 i=99 scale=3 ");
    let product = client.ask("evaluate", json!({ "frameId": 1, "expression": "(* i scale)" }));
    assert_eq!(product["result"], "297");
    let of_fold = client.locals(2);
    assert_eq!(shown(&of_fold), "i=99 n=100 total=14553 f=<lambda> ");
    assert_eq!(shown(&client.variables(&of_fold[3])), "code=<lambda> scale=3 ");
    client.ask("disconnect", json!({}));
    assert!(program.wait().unwrap().success());
}
