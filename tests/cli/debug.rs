//! `run --inspect`, `run --dap` and `ensureVirtualized`. The protocols themselves are tested in
//! the tools crate, and against real clients by `.ci/debugger`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::Stdio;

use seaglass_formats::{Dump, dump_files};

use crate::common::{Outcome, command, sample};

const SUM: &str = "The sum is 2666646666900000\n";

fn run(flags: &[&str], program: PathBuf) -> Outcome {
    let repeatable = "--engine.BackgroundCompilation=false";
    Outcome::of(command().args(["run", repeatable]).args(flags).arg(program))
}

fn run_sample(flags: &[&str]) -> Outcome {
    run(flags, sample("debugging.sl"))
}

#[test]
fn the_banner_names_loopback_and_the_path() {
    let flags = ["--inspect=0", "--inspect.Suspend=false", "--inspect.Path=/my path"];
    let outcome = run_sample(&flags).exits(0);
    let banner: Vec<&str> = outcome.stderr.lines().collect();
    let socket = banner[0].strip_prefix("Debugger listening on ws://").unwrap();
    assert!(socket.starts_with("127.0.0.1:") && socket.ends_with("/my%20path"), "{socket}");
    assert!(banner.len() == 2 && banner[1].ends_with(&format!("js_app.html?ws={socket}")));
    assert_eq!(outcome.stdout, SUM);
}

#[test]
fn a_port_in_use_and_bad_flags_are_clear_errors() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap();
    for flag in ["--inspect", "--dap"] {
        let outcome = run_sample(&[&format!("{flag}={}", address.port())]).exits(1);
        assert!(outcome.stderr.contains(&format!("cannot listen on {address}")), "{outcome:?}");
        let cause = if cfg!(windows) { "10048" } else { "in use" };
        assert!(outcome.stderr.contains(cause) && outcome.stdout.is_empty(), "{outcome:?}");
        run_sample(&[&format!("{flag}=70000")]).fails_with("a port from 0 to 65535");
    }
    run_sample(&["--inspect=0", "--dap=0"]).fails_with("cannot be used with");
}

#[test]
fn wait_attached_holds_the_program_until_a_client_is_ready_and_does_not_stop_it() {
    let mut child = command()
        .args(["run", "--dap=0", "--dap.Suspend=false", "--dap.WaitAttached"])
        .arg(sample("debugging.sl"))
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let banner = BufReader::new(child.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
    let mut client = TcpStream::connect(banner.rsplit(' ').next().unwrap()).unwrap();
    for command in ["initialize", "configurationDone"] {
        let body = format!(r#"{{"seq": 1, "type": "request", "command": "{command}"}}"#);
        write!(client, "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }
    let mut heard = String::new();
    client.read_to_string(&mut heard).unwrap();
    assert!(heard.contains(SUM.trim()) && heard.contains("terminated"), "{heard}");
    assert!(child.wait().unwrap().success());
}

#[test]
fn the_same_functions_compile_with_and_without_a_debugger() {
    let compiled = |flags: &[&str]| -> Vec<String> {
        let outcome = run_sample(&[flags, &["--engine.TraceCompilation"]].concat()).exits(0);
        assert!(!outcome.stderr.contains("opt failed"), "{outcome:?}");
        let done = outcome.stderr.lines().filter(|line| line.contains("opt done"));
        done.map(|line| line.split('|').next().unwrap().to_owned()).collect()
    };
    let alone = compiled(&[]);
    assert!(alone.iter().any(|line| line.contains("sumOfSquares")), "{alone:?}");
    assert_eq!(compiled(&["--inspect=0", "--inspect.Suspend=false"]), alone);
    assert_eq!(compiled(&["--dap=0", "--dap.Suspend=false"]), alone);
}

#[test]
fn an_escape_fails_that_compilation_alone_and_says_where() {
    for (escape, how) in [
        ("list.last = item;", "is stored in a field|Src escape.sl:2\n[engine]   keep(escape.sl:1)"),
        ("list[0] = item;", "is stored in an element"),
        ("if (item.value / 1000 * 1000 == item.value) { println(item); }", "is passed to"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let (program, dumps) = (folder.path().join("escape.sl"), folder.path().join("dumps"));
        let text = format!(
            "function keep(list, item) {{ {escape} }}
             function fill(list, i) {{
               item = ensureVirtualized(new()); item.value = i; keep(list, item); return item.value; }}
             function main() {{ list = new(); i = 0; sum = 0;
               while (i < 3000) {{ sum = sum + fill(list, i); i = i + 1; }} return sum; }}"
        );
        std::fs::write(&program, text).unwrap();
        let Outcome { stdout, stderr, .. } =
            run(&["--dump-path", dumps.to_str().unwrap()], program).exits(0);
        assert!(stdout.ends_with("4498500\n"));
        assert_eq!(stderr.matches("opt failed").count(), 1, "{stderr}");
        assert!(stderr.contains(&format!("should not be materialized: it {how}")), "{stderr}");
        assert!(stderr.contains("fill(escape.sl:3)") && stderr.contains("Invoke::execute("));

        let opened = dump_files(&dumps).into_iter().map(|file| Dump::open(file).unwrap());
        let mut failed = opened.filter_map(|dump| dump.graph(dump.find_phase("bailout")?).ok());
        let blamed = failed.next().unwrap().properties().get("bailoutNode").unwrap().to_string();
        assert!(stderr.contains(&format!("|Node {blamed}|")), "{stderr}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_program_ends_when_its_adapter_is_killed() {
    use std::time::{Duration, Instant};

    use seaglass_tools::debugger::adapter::{read_message, write_message};
    use serde_json::json;

    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("a-minute.sl");
    let text = r#"function main() {
        end = nanoTime() + 60000000000; println("begun"); while (nanoTime() < end) {}
    }"#;
    std::fs::write(&program, text).unwrap();
    let mut adapter = command();
    adapter.arg("dap").env("TMPDIR", folder.path()).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut adapter = adapter.spawn().unwrap();
    for name in ["initialize", "launch"] {
        let arguments = json!({ "program": program, "noDebug": true });
        let request =
            json!({ "type": "request", "seq": 1, "command": name, "arguments": arguments });
        write_message(adapter.stdin.as_mut().unwrap(), &request).unwrap();
    }
    let mut answers = BufReader::new(adapter.stdout.take().unwrap());
    let mut answer = String::new();
    while !answer.contains("begun") {
        answer = String::from_utf8(read_message(&mut answers, 1 << 20).unwrap().unwrap()).unwrap();
        assert!(
            !answer.contains(r#""success":false"#) && !answer.contains("terminated"),
            "{answer}"
        );
    }

    // A process that has ended has no command line.
    let is_running = || {
        let processes = std::fs::read_dir("/proc").unwrap().flatten();
        let mut lines = processes.flat_map(|it| std::fs::read_to_string(it.path().join("cmdline")));
        lines.any(|line| line.contains(program.to_str().unwrap()))
    };
    assert!(is_running());
    adapter.kill().unwrap();
    adapter.wait().unwrap();
    let killed = Instant::now();
    while is_running() {
        assert!(killed.elapsed() < Duration::from_secs(30), "the program runs on");
        std::thread::sleep(Duration::from_millis(20));
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}
