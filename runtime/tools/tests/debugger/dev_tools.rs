//! The Chrome DevTools protocol, spoken to a server by hand.

use std::net::TcpStream;

use seaglass_tools::debugger::{Dialect, Start};
use serde_json::{Value as Json, json};
use tungstenite::{Message, WebSocket};

use crate::harness::SQUARES;
use crate::served::{ENDLESS, Served};

const UPGRADE: &str = "Upgrade: websocket\r\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n";

fn serve(program: &str, start: Start) -> Served {
    Served::start(program, Dialect::dev_tools(Some("secret")).unwrap(), start)
}

struct Client {
    socket: WebSocket<TcpStream>,
    events: Vec<Json>,
}

impl Client {
    fn connect(served: &Served) -> Self {
        let (socket, _) = tungstenite::client("ws://127.0.0.1/secret", served.connect()).unwrap();
        Self { socket, events: Vec::new() }
    }

    fn attach(served: &Served) -> Self {
        let mut client = Self::connect(served);
        for method in ["Runtime.enable", "Debugger.enable", "Runtime.runIfWaitingForDebugger"] {
            client.call(method, json!({}));
        }
        client
    }

    fn read(&mut self) -> Json {
        serde_json::from_slice(&self.socket.read().unwrap().into_data()).unwrap()
    }

    fn reply_to(&mut self, text: &str) -> Json {
        self.socket.send(Message::text(text)).unwrap();
        loop {
            match self.read() {
                event if event.get("method").is_some() => self.events.push(event),
                reply => return reply,
            }
        }
    }

    #[track_caller]
    fn call(&mut self, method: &str, parameters: Json) -> Json {
        let request = json!({ "id": 1, "method": method, "params": parameters });
        let reply = self.reply_to(&request.to_string());
        reply.get("result").unwrap_or_else(|| panic!("{reply}")).clone()
    }

    fn event(&mut self, method: &str) -> Json {
        loop {
            if let Some(index) = self.events.iter().position(|each| each["method"] == method) {
                return self.events.remove(index)["params"].take();
            }
            let event = self.read();
            self.events.push(event);
        }
    }

    fn evaluate(&mut self, expression: &str) -> Json {
        let wish = json!({ "callFrameId": "0", "expression": expression });
        self.call("Debugger.evaluateOnCallFrame", wish)["result"].take()
    }
}

#[test]
fn the_default_path_is_long_and_new_each_time() {
    let paths = [(); 2].map(|()| match Dialect::dev_tools(None).unwrap() {
        Dialect::DevTools { path } => path,
        other => panic!("{other:?}"),
    });
    assert!(paths[0].len() == 43 && paths[0] != paths[1]);
}

#[test]
fn only_a_literal_host_is_served_and_only_the_right_path_is_upgraded() {
    let served = serve(SQUARES, Start::Suspended);
    let get = |path: &str, headers: &str| {
        served.reply_to(&format!("GET {path} HTTP/1.1\r\n{headers}\r\n"))
    };
    for host in ["127.0.0.1:1", "localhost", "[::1]:9229"] {
        assert!(
            get("/json/list", &format!("Host: {host}\r\n"))
                .contains(&format!("ws://{host}/secret"))
        );
    }
    let bad_hosts =
        ["", "Host: a.test\r\n", "Host: 127.0.0.1.a.test:1\r\n", "Host: localhost\r\nHost: a\r\n"];
    for host in bad_hosts {
        for reply in [get("/json", host), get("/secret", &format!("{host}{UPGRADE}"))] {
            assert!(reply.starts_with("HTTP/1.1 400") && !reply.contains("secret"), "{reply}");
        }
    }
    for path in ["/", "/secre", "/secrets", "/json"] {
        assert!(get(path, &format!("Host: localhost\r\n{UPGRADE}")).starts_with("HTTP/1.1 404"));
    }
    assert!(served.reply_to("\u{1}nonsense\r\n\r\n").starts_with("HTTP/1.1 400"));
    assert!(get(&"/x".repeat(20_000), "").contains("too large"));

    let client = Client::attach(&served);
    assert!(get("/secret", &format!("Host: localhost\r\n{UPGRADE}")).starts_with("HTTP/1.1 409"));
    drop(client);
    assert_eq!(served.finish(), ("5\n".to_owned(), None));
}

#[test]
fn bad_messages_get_errors_and_the_program_is_unharmed() {
    let served = serve(SQUARES, Start::Suspended);
    let mut client = Client::connect(&served);
    let call = |method: &str, parameters: Json| {
        json!({ "id": 1, "method": method, "params": parameters }).to_string()
    };
    for (message, code) in [
        ("{".to_owned(), -32700),
        ("[".repeat(100_000), -32700),
        ("[]".to_owned(), -32600),
        (r#"{"method": "Debugger.enable"}"#.to_owned(), -32600),
        (call("Nothing.much", json!({})), -32601),
        (call("Debugger.resume", json!({})), -32000),
        (call("Debugger.pause", json!({})), -32000),
        (
            call("Debugger.evaluateOnCallFrame", json!({ "callFrameId": "0", "expression": "1" })),
            -32000,
        ),
        (call("Debugger.getScriptSource", json!(7)), -32602),
        (call("Debugger.getScriptSource", json!({ "scriptId": "0" })), -32000),
        (call("Debugger.setBreakpointByUrl", json!({ "url": "a", "lineNumber": -1 })), -32602),
        (call("Debugger.setBreakpointByUrl", json!({ "urlRegex": "(", "lineNumber": 1 })), -32602),
        (call("Runtime.getProperties", json!({ "objectId": "18446744073709551615" })), -32000),
    ] {
        assert_eq!(client.reply_to(&message)["error"]["code"], code, "{message:.80}");
    }
    let reply = client.reply_to(&" ".repeat(5 << 20));
    assert!(reply["error"]["message"].as_str().unwrap().contains("too long"), "{reply}");
    assert_eq!(served.finish(), ("5\n".to_owned(), None));
}

#[test]
fn the_front_ends_conditions_and_log_points_are_understood() {
    let served = serve(SQUARES, Start::Suspended);
    let mut client = Client::attach(&served);
    let url = client.event("Debugger.scriptParsed")["url"].take();
    assert_eq!(url, "file:///programs/my%20t%C3%A9st.sl");
    client.event("Debugger.paused");
    for (line, condition) in [
        (1, "false"),
        (
            9,
            "/** DEVTOOLS_LOGPOINT */ console.log(\"i\", i + 1)\n\n//# sourceURL=debugger://logpoint",
        ),
        (10, "sq == 4\n\n//# sourceURL=debugger://breakpoint"),
    ] {
        let wish = json!({ "url": url, "lineNumber": line, "condition": condition });
        assert_eq!(
            client.call("Debugger.setBreakpointByUrl", wish)["locations"][0]["lineNumber"],
            line
        );
    }
    client.call("Debugger.resume", json!({}));
    assert_eq!(client.event("Debugger.paused")["hitBreakpoints"], json!(["3"]));
    assert_eq!(client.event("Runtime.consoleAPICalled")["args"][0]["value"], "i 1");

    let typed = json!({ "callFrameId": "0", "expression": "sq = 0", "throwOnSideEffect": true });
    assert!(client.call("Debugger.evaluateOnCallFrame", typed).get("exceptionDetails").is_some());
    let big = client.evaluate("99999999999999999990 + sq");
    let wish =
        json!({ "callFrameId": "0", "scopeNumber": 0, "variableName": "sq", "newValue": big });
    client.call("Debugger.setVariableValue", wish);
    drop(client);
    assert_eq!(served.finish().0, "99999999999999999995\n");
}

#[test]
fn a_compiled_endless_loop_can_be_paused_by_one_client_after_another() {
    let served = serve(ENDLESS, Start::AtOnce);
    served.await_compilation();
    for expression in ["going = 1", "going = 0"] {
        let mut client = Client::attach(&served);
        client.call("Debugger.pause", json!({}));
        assert_eq!(client.event("Debugger.paused")["callFrames"][0]["functionName"], "main");
        assert_eq!(client.evaluate(expression)["type"], "number");
    }
    assert_eq!(served.finish().0, "end\n");
}

#[test]
fn objects_are_not_found_once_the_program_has_moved_on() {
    let served = serve(SQUARES, Start::Suspended);
    let mut client = Client::attach(&served);
    client.event("Debugger.paused");
    let object = json!({ "objectId": client.evaluate("new()")["objectId"] });
    assert_eq!(client.call("Runtime.getProperties", object.clone())["result"], json!([]));
    client.call("Debugger.stepOver", json!({}));
    client.event("Debugger.paused");
    client.evaluate("new()");
    let stale = json!({ "id": 1, "method": "Runtime.getProperties", "params": object });
    assert!(client.reply_to(&stale.to_string()).get("error").is_some());
    client.call("Debugger.disable", json!({}));
    assert_eq!(served.finish().0, "5\n");
}

#[test]
fn a_profile_is_taken_of_code_that_is_already_running() {
    let served = serve(ENDLESS, Start::WhenAttached);
    let mut client = Client::attach(&served);
    let script = client.event("Debugger.scriptParsed");
    served.await_compilation();
    let refusal = client.reply_to(r#"{"id":1,"method":"Profiler.stop"}"#);
    assert_eq!(refusal["error"]["message"], "No profile is being recorded");

    client.call("Profiler.setSamplingInterval", json!({ "interval": 200 }));
    let is_main = |node: &&Json| node["callFrame"]["functionName"] == "main";
    let (profile, main) = loop {
        client.call("Profiler.start", json!({}));
        std::thread::sleep(std::time::Duration::from_millis(30));
        let profile = client.call("Profiler.stop", json!({}))["profile"].take();
        if let Some(main) = profile["nodes"].as_array().unwrap().iter().find(is_main).cloned() {
            break (profile, main);
        }
    };
    assert_eq!(profile["nodes"][0]["callFrame"]["functionName"], "(root)");
    assert!(profile["nodes"][0]["children"].as_array().unwrap().contains(&main["id"]));
    for key in ["scriptId", "url"] {
        assert_eq!(main["callFrame"][key], script[key]);
    }
    let [samples, deltas] = ["samples", "timeDeltas"].map(|key| profile[key].as_array().unwrap());
    assert_eq!(samples.len(), deltas.len());
    assert_eq!(main["hitCount"], samples.iter().filter(|&id| *id == main["id"]).count());
    let span = profile["endTime"].as_u64().unwrap() - profile["startTime"].as_u64().unwrap();
    assert!(deltas.iter().map(|delta| delta.as_u64().unwrap()).sum::<u64>() <= span);

    client.call("Debugger.pause", json!({}));
    client.event("Debugger.paused");
    client.call("Profiler.start", json!({}));
    std::thread::sleep(std::time::Duration::from_millis(30));
    let halted = client.call("Profiler.stop", json!({}))["profile"].take();
    let in_main = halted["nodes"].as_array().unwrap().iter().find(is_main);
    assert_eq!(in_main, None, "a halted program's time is no function's");
    client.evaluate("going = 0");
    drop(client);
    assert_eq!(served.finish().0, "end\n");
}
