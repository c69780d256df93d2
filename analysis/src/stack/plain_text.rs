//! Source positions that a dump holds as text: all of them before BGV 4.0, and those of AST nodes.

use std::sync::LazyLock;

use regex::Regex;
use seaglass_formats::{Class, Location, Method, Node};

use super::Frame;
use crate::pattern::fixed_regex;
use crate::source::SourceName;

/// `at a.b.Class.method(File.java:12) [bci: 3]`
static JAVA_FRAME: LazyLock<Regex> =
    LazyLock::new(|| fixed_regex(r"([\w.$]+)\.([\w$<>]+)\(([^():]+):([0-9]+)\)"));

/// `source=file:///a/fib.js 4:3`
static GUEST_FRAME: LazyLock<Regex> =
    LazyLock::new(|| fixed_regex(r"source=(.+?) ([0-9]+):[0-9]+"));

/// The frames that the text names, innermost first.
pub(super) fn frames(text: &str, node: &Node) -> Vec<Frame> {
    let line = |digits: &str| digits.parse().unwrap_or(-1);
    let java = JAVA_FRAME.captures_iter(text).map(|found| {
        let [class, name, file, digits] = found.extract().1;
        let location = Location::new("Java", file, line(digits));
        Frame::interpreter(&Method::new(Class::new(class), name), Some(&location))
    });
    let guest = GUEST_FRAME.captures(text).map(|found| {
        let [uri, digits] = found.extract().1;
        let source = SourceName::from_uri(uri);
        let extension = source.file_name().rsplit('.').next().unwrap_or_default();
        let language = node.properties().get_str("sourceLanguage").unwrap_or(extension);
        Frame::guest(&Location::new(language, uri, line(digits)), source)
    });
    java.chain(guest).collect()
}
