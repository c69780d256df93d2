//! How Truffle, its languages and our own runtime write source positions.

use std::sync::{Arc, LazyLock};

use regex::Regex;
use seaglass_formats::{Class, Location, Method, Node, SourcePosition};

use super::Graal;
use crate::dialect::{PositionWords, Purpose};
use crate::pattern::fixed_regex;

const JAVA: &str = "Java";
const RUST: &str = "Rust";

/// `at a.b.Class.method(File.java:12) [bci: 3]`, as all stacks are before BGV 4.0.
static JAVA_FRAME: LazyLock<Regex> =
    LazyLock::new(|| fixed_regex(r"([\w.$]+)\.([\w$<>]+)\(([^():]+):([0-9]+)\)"));

/// `source=file:///a/fib.js 4:3`, as a node of an AST has it.
static GUEST_FRAME: LazyLock<Regex> =
    LazyLock::new(|| fixed_regex(r"source=(.+?) ([0-9]+):[0-9]+"));

impl PositionWords for Graal {
    fn split_locations<'a>(
        &self,
        frame: &'a SourcePosition,
    ) -> (Option<&'a Location>, &'a [Location]) {
        let is_host = |first: &Location| {
            matches!(&*first.language, JAVA | RUST)
                || (first.span().is_none() && self.purpose(frame.method()) != Purpose::Placeholder)
        };
        match frame.locations().split_first() {
            Some((first, guests)) if is_host(first) => (Some(first), guests),
            _ => (None, frame.locations()),
        }
    }

    fn is_guest_only(&self, frame: &SourcePosition) -> bool {
        // As in the syntax trees and call trees of our own runtime.
        matches!(frame.locations(), [only] if only.language == frame.method().class.name)
    }

    fn purpose(&self, method: &Method) -> Purpose {
        let class = method.class.simple_name();
        // The Bytecode DSL generates `…$CachedBytecodeNode`, and Espresso has a `BytecodeNode`.
        let runs_bytecode = class == "BytecodeNode"
            || ["$CachedBytecodeNode", "$UncachedBytecodeNode"]
                .iter()
                .any(|it| class.ends_with(it));
        let is_bytecode_root =
            ["BytecodeRootNode", "BytecodeDSLRootNode"].iter().any(|it| class.contains(it));
        // A frame has the location of a node among its arguments, and a call node has its callee's.
        let takes_call_node =
            || method.signature.parameters.iter().any(|it| it.ends_with("DirectCallNode;"));
        match &*method.name {
            "executeRootNode" => Purpose::FunctionEntry,
            "continueAt" if runs_bytecode => Purpose::Dispatch,
            "bytecodeLoop" if is_bytecode_root => Purpose::Dispatch,
            _ if class.ends_with("DirectCallNode") || takes_call_node() => Purpose::Call,
            _ if runs_bytecode || is_bytecode_root => Purpose::Bytecode,
            // Enso's dumper of its own IR.
            "<unknown>" if class == "ASTMethod" => Purpose::Placeholder,
            _ => Purpose::Other,
        }
    }

    fn is_in_library(&self, method: &str) -> bool {
        ["java.", "jdk.", "sun."].iter().any(|package| method.starts_with(package))
    }

    fn frames_in_text(&self, text: &str, node: &Node) -> Vec<(Option<Arc<Method>>, Location)> {
        let line = |digits: &str| digits.parse().unwrap_or(-1);
        let java = JAVA_FRAME.captures_iter(text).map(|found| {
            let [class, name, file, digits] = found.extract().1;
            (Some(Method::new(Class::new(class), name)), Location::new(JAVA, file, line(digits)))
        });
        let guest = GUEST_FRAME.captures(text).map(|found| {
            let [uri, digits] = found.extract().1;
            let extension = uri.rsplit(['.', '/', '\\']).next().unwrap_or_default();
            let language = node.properties().get_str("sourceLanguage").unwrap_or(extension);
            (None, Location::new(language, uri, line(digits)))
        });
        java.chain(guest).collect()
    }

    fn guest_entries<'a>(&self, position: &'a SourcePosition) -> Option<Vec<&'a SourcePosition>> {
        if position.locations().first().is_some_and(|host| &*host.language == RUST) {
            return Some(position.frames().filter(|it| self.enters_inlined_guest(it)).collect());
        }
        let is_entry = |it: &&SourcePosition| self.purpose(it.method()) == Purpose::FunctionEntry;
        let mut entries: Vec<_> = position.frames().filter(is_entry).collect();
        // The outermost is that of the function being compiled.
        entries.pop().map(|_| entries)
    }

    fn enters_inlined_guest(&self, frame: &SourcePosition) -> bool {
        let (count, Some(caller)) = (frame.locations().len(), frame.caller()) else { return false };
        if frame.locations().first().is_some_and(|host| &*host.language == RUST) {
            // A frame of our own runtime has one location more for each guest call round it.
            return (2..count).contains(&caller.locations().len());
        }
        let is_entry = |it: &SourcePosition| self.purpose(it.method()) == Purpose::FunctionEntry;
        is_entry(frame) && caller.frames().any(is_entry)
    }

    fn calling_location<'a>(&self, site: &'a SourcePosition) -> Option<&'a Location> {
        // Truffle's own frames just outside the entry still bear the callee's location.
        let is_truffles =
            |it: &&SourcePosition| it.method().class.simple_name().starts_with("Optimized");
        site.frames().skip_while(is_truffles).find_map(|frame| frame.locations().get(1))
    }
}
