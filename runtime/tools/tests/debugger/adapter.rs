//! The Debug Adapter Protocol, spoken to a server by hand.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use seaglass_tools::debugger::{Dialect, Start};
use serde_json::{Value as Json, json};

use crate::harness::SQUARES;
use crate::served::{ENDLESS, PATH, Served};

struct Client(BufReader<TcpStream>);

fn framed(body: &str) -> String {
    format!("Content-Length: {}\r\n\r\n{body}", body.len())
}

impl Client {
    fn connect(served: &Served) -> Self {
        Self(BufReader::new(served.connect()))
    }

    fn initialized(served: &Served, arguments: Json) -> Self {
        let mut client = Self::connect(served);
        client.call("initialize", arguments);
        client.event("initialized");
        client
    }

    /// Skips what does not match.
    fn next(&mut self, key: &str, value: &str) -> Json {
        loop {
            let mut head = String::new();
            while !head.ends_with("\r\n\r\n") {
                assert_ne!(self.0.read_line(&mut head).unwrap(), 0, "the server has hung up");
            }
            let length = head.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap();
            let message: Json = serde_json::from_reader(self.0.by_ref().take(length)).unwrap();
            if message[key] == value {
                return message;
            }
        }
    }

    fn reply_to(&mut self, body: &str) -> Json {
        self.0.get_mut().write_all(framed(body).as_bytes()).unwrap();
        self.next("type", "response")
    }

    fn ask(&mut self, command: &str, arguments: Json) -> Json {
        let request =
            json!({ "seq": 1, "type": "request", "command": command, "arguments": arguments });
        self.reply_to(&request.to_string())
    }

    #[track_caller]
    fn call(&mut self, command: &str, arguments: Json) -> Json {
        let mut reply = self.ask(command, arguments);
        assert_eq!(reply["success"], true, "{reply}");
        reply["body"].take()
    }

    fn event(&mut self, name: &str) -> Json {
        self.next("event", name)["body"].take()
    }
}

#[test]
fn bad_and_untimely_messages_get_errors_and_the_program_is_unharmed() {
    let served = Served::start(SQUARES, Dialect::Adapter, Start::Suspended);
    assert!(served.reply_to("GET / HTTP/1.1\r\n\r\n").contains("Expected a Content-Length"));
    assert!(served.reply_to("Content-Length: 5000000\r\n\r\n").contains("larger than the limit"));

    let mut client = Client::connect(&served);
    for message in ["", "[]", "{\"seq\": 1}", "nonsense"] {
        assert_eq!(client.reply_to(message)["success"], false);
    }
    assert_eq!(
        client.ask("configurationDone", json!({}))["message"],
        "initialize has to come first"
    );
    client.call("initialize", json!({}));
    for command in ["initialize", "next", "stackTrace", "scopes", "variables", "source", "fly"] {
        assert_eq!(client.ask(command, json!({}))["success"], false, "{command}");
    }
    assert!(served.reply_to(&framed("{}")).contains("Another debugger is attached"));
    client.call("configurationDone", json!({}));
    assert_eq!(client.event("stopped")["reason"], "entry");
    for frame in [json!(0), json!(2), json!(u64::MAX), json!("1")] {
        assert_eq!(client.ask("scopes", json!({ "frameId": frame }))["success"], false);
    }
    drop(client);
    assert_eq!(served.finish(), ("5\n".to_owned(), None));
}

#[test]
fn breakpoints_follow_the_clients_conventions_and_keep_their_counts() {
    let served = Served::start(SQUARES, Dialect::Adapter, Start::WhenAttached);
    let mut client =
        Client::initialized(&served, json!({ "linesStartAt1": false, "columnsStartAt1": false }));
    let wishes = json!([{ "line": 9, "hitCondition": "<=2" }, { "line": 1, "hitCondition": "often" }, { "line": 3 }]);
    let wishes = json!({ "source": { "path": PATH }, "breakpoints": wishes });
    let set = client.call("setBreakpoints", wishes.clone())["breakpoints"].take();
    assert_eq!([&set[0]["line"], &set[0]["column"]], [9, 4]);
    assert_eq!([0, 1, 2].map(|index| &set[index]["verified"]), [true, false, false]);
    client.call("configurationDone", json!({}));
    for _ in 0..2 {
        assert_eq!(client.event("stopped")["hitBreakpointIds"], json!([set[0]["id"]]));
        client.call("setBreakpoints", wishes.clone());
        client.call("continue", json!({}));
    }
    assert_eq!(client.event("output")["output"], "5\n");
    assert_eq!(client.event("exited")["exitCode"], 0);
}

#[test]
fn code_that_has_no_file_is_announced_and_served() {
    let program = r#"function main() { defineFunction("function late() {}"); late(); }"#;
    let served = Served::start(program, Dialect::Adapter, Start::WhenAttached);
    let mut client = Client::initialized(&served, json!({}));
    let set = client.call("setFunctionBreakpoints", json!({ "breakpoints": [{ "name": "late" }] }));
    assert_eq!(set["breakpoints"][0]["verified"], false);
    client.call("configurationDone", json!({}));
    let source = client.event("loadedSource")["source"].take();
    assert_eq!(client.event("breakpoint")["breakpoint"]["verified"], true);
    assert_eq!(client.event("stopped")["reason"], "function breakpoint");
    assert_eq!(client.call("source", json!({ "source": source }))["content"], "function late() {}");
}

#[test]
fn a_running_program_can_be_terminated() {
    let served = Served::start(ENDLESS, Dialect::Adapter, Start::AtOnce);
    served.await_compilation();
    let mut client = Client::initialized(&served, json!({}));
    client.call("terminate", json!({}));
    assert_eq!(client.event("exited")["exitCode"], 130);
    client.call("disconnect", json!({}));
    assert_eq!(served.finish(), (String::new(), Some(130)));
}

#[test]
fn an_endless_evaluation_is_given_up() {
    let served = Served::start(ENDLESS, Dialect::Adapter, Start::Suspended);
    let mut client = Client::initialized(&served, json!({}));
    client.call("configurationDone", json!({}));
    client.event("stopped");
    let reply = client.ask("evaluate", json!({ "expression": "main()", "frameId": 1 }));
    assert_eq!(reply["message"], "The evaluation took more than 10 s");
    client.call("disconnect", json!({ "terminateDebuggee": true }));
    assert_eq!(served.finish().1, Some(130));
}
