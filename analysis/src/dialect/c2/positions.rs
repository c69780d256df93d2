//! C2's inlining stacks, and the bytecode of their methods.

use std::sync::{Arc, LazyLock};

use regex::Regex;
use rustc_hash::FxHashMap;
use seaglass_formats::{Class, Group, Location, Method, Node, SourcePosition, xml};

use super::C2;
use crate::dialect::{ANY_FOLDER, BytecodeLine, BytecodeWords, PositionWords, Purpose};
use crate::pattern::fixed_regex;

/// `GCD::compute @ bci:1 (line 7)`
static FRAME: LazyLock<Regex> =
    LazyLock::new(|| fixed_regex(r"(\S+::\S+) @ bci:(-?[0-9]+)(?: \(line ([0-9]+)\))?"));

/// `12 goto 0`, and not a line of its profile such as `32 bci: 12 JumpData`.
static INSTRUCTION: LazyLock<Regex> =
    LazyLock::new(|| fixed_regex(r"^([0-9]+) +([a-z][a-z0-9_]*(?: .*)?)$"));

/// Reads the stacks of one graph, so that they share their frames.
#[derive(Default)]
pub(super) struct Positions<'a> {
    /// By the text of a frame and all its callers.
    known: FxHashMap<&'a str, Arc<SourcePosition>>,
    methods: FxHashMap<&'a str, Arc<Method>>,
}

impl<'a> Positions<'a> {
    pub(super) fn of(&mut self, node: &'a Node) -> Option<Arc<SourcePosition>> {
        let stack = node.properties().get_str("jvms")?;
        let (mut position, mut unseen) = (self.known.get(stack).cloned(), Vec::new());
        let mut frames = FRAME.captures_iter(stack);
        while position.is_none()
            && let Some(frame) = frames.next()
        {
            let outwards = &stack[frame.get(0)?.start()..];
            position = self.known.get(outwards).cloned();
            unseen.extend(position.is_none().then_some((outwards, frame)));
        }
        for (outwards, frame) in unseen.into_iter().rev() {
            let name = frame.get(1)?.as_str();
            let method = Arc::clone(self.methods.entry(name).or_insert_with(|| method_named(name)));
            let number =
                |group| frame.get(group).and_then(|it| it.as_str().parse().ok()).unwrap_or(-1);
            let outermost_class = method.class.name.split('$').next().unwrap_or_default();
            let location =
                Location::new("Java", format!("{ANY_FOLDER}{outermost_class}.java"), number(3));
            let inner = SourcePosition::new(method, number(2), [location], position);
            position = Some(Arc::clone(self.known.entry(outwards).or_insert(inner)));
        }
        position
    }
}

/// Stacks mostly leave out the package, so it is left out everywhere.
fn method_named(name: &str) -> Arc<Method> {
    let (class, method) = name.split_once("::").unwrap_or(("", name));
    Method::new(Class::new(class.rsplit('.').next().unwrap_or(class)), method)
}

impl BytecodeWords for C2 {
    fn compiled_method(&self, group: &Group) -> Option<Arc<Method>> {
        group.properties.get_str(xml::METHOD).map(method_named)
    }

    fn bytecode(&self, frame: &SourcePosition, groups: &[&Group]) -> Option<Vec<BytecodeLine>> {
        let call = |it: &SourcePosition| {
            Some((it.caller()?.bci(), format!("{}::{}", it.method().class.name, it.method().name)))
        };
        let calls: Vec<_> = frame.frames().map_while(call).collect();
        let key = xml::bytecode_key(calls.iter().rev().map(|(bci, name)| (*bci, &**name)));
        let listing = groups.iter().rev().find_map(|group| group.properties.get_str(&key))?;
        let line = |line: &str| {
            let found = INSTRUCTION.captures(line).map(|it| it.extract::<2>().1);
            match found.and_then(|[index, text]| Some((index.parse().ok()?, text))) {
                Some((index, text)) => BytecodeLine { index: Some(index), text: text.to_owned() },
                None => {
                    let words =
                        line.split_whitespace().skip(if line.contains("bci: ") { 3 } else { 0 });
                    BytecodeLine { index: None, text: words.collect::<Vec<_>>().join(" ") }
                }
            }
        };
        Some(listing.lines().map(str::trim).filter(|it| !it.is_empty()).map(line).collect())
    }
}

/// It only compiles Java, so no frame is a guest's.
impl PositionWords for C2 {
    fn split_locations<'a>(
        &self,
        frame: &'a SourcePosition,
    ) -> (Option<&'a Location>, &'a [Location]) {
        (frame.locations().first(), &[])
    }

    fn purpose(&self, _: &Method) -> Purpose {
        Purpose::Other
    }

    /// With no packages, that cannot be told.
    fn is_in_library(&self, _: &str) -> bool {
        false
    }

    fn frames_in_text(&self, _: &str, _: &Node) -> Vec<(Option<Arc<Method>>, Location)> {
        Vec::new()
    }

    fn guest_entries<'a>(&self, _: &'a SourcePosition) -> Option<Vec<&'a SourcePosition>> {
        None
    }

    fn enters_inlined_guest(&self, _: &SourcePosition) -> bool {
        false
    }

    fn calling_location<'a>(&self, _: &'a SourcePosition) -> Option<&'a Location> {
        None
    }
}
