//! Graal's stores, addresses, conversions and switches, as pieces of a program.

use seaglass_formats::{Graph, Length, Node, NodeId, Value};

use super::Graal;
use super::java::items;
use super::java::without_packages;
use super::nodes::bare_name;
use super::stamp::Stamp;
use crate::dialect::{Address, Code, CodeWords, CompilationWords, ObjectWords, Place};

impl CodeWords for Graal {
    fn code(&self, graph: &Graph, node: &Node) -> Option<Code> {
        let bits = || node.property("resultBits").and_then(Value::as_i64);
        let first = |ports: &[&str]| ports.iter().find_map(|port| node.linked(port));
        let function = |name: &str| Code::Function(name.to_owned());
        Some(match bare_name(node.class()) {
            "MemoryAnchor" | "ValueAnchor" | "ConditionAnchor" | "ReachabilityFence"
            | "EntryMarker" | "EnsureVirtualized" | "FullInfopoint" | "ControlFlowAnchor"
            | "MonitorId" => Code::Silent,
            "WordCast" | "PointerCast" | "PublishWrites" | "StateSplitProxy" | "Opaque"
            | "OpaqueValue" => {
                first(&["input", "allocation", "object", "value"]).map_or(Code::Silent, Code::Same)
            }
            "ExceptionObject" => Code::Caught,
            "StoreField" => Code::StoreField(field_name(node)?),
            "LoadField" if node.linked("object").is_none() => Code::StaticField(field_name(node)?),
            "StoreIndexed" => Code::StoreElement,
            "Read"
            | "FloatingRead"
            | "Write"
            | "SideEffectFreeWrite"
            | "JavaRead"
            | "JavaWrite" => {
                Code::Access { place: place(graph, node)?, stored: node.linked("value") }
            }
            name if name.ends_with("Address") => Code::Address(address(node)?),
            "Conditional" => Code::Choice,
            "Negate" => Code::Prefix("-"),
            "Not" => Code::Prefix("~"),
            "LogicNegation" => Code::Prefix("not "),
            "IntegerAddExact" | "IntegerAddExactSplit" | "AArch64PointerAdd" => Code::Infix("+"),
            "IntegerSubExact" | "IntegerSubExactSplit" => Code::Infix("-"),
            "IntegerMulExact" | "IntegerMulExactSplit" => Code::Infix("*"),
            "FloatDiv" => Code::Infix("/"),
            "SignExtend" | "Narrow" => function(&format!("i{}", bits()?)),
            "ZeroExtend" => function(&format!("u{}", bits()?)),
            "Unbox" => function("unbox"),
            "Box" | "AllocatingBox" | "PureBox" => function("box"),
            "LoadHub" | "LoadHubOrNull" => function("hub"),
            "NewInstance" => {
                let class = self.allocated_type(node);
                match class.strip_suffix('}').and_then(|it| it.split_once('{')) {
                    Some((name, fields)) => {
                        let fields = fields.split_terminator(", ").map(str::to_owned).collect();
                        Code::New { class: name.to_owned(), fields }
                    }
                    None => Code::New { class, fields: Vec::new() },
                }
            }
            "NewArray" => Code::NewArray(without_packages(&node.property("elementType")?.text())),
            _ => return None,
        })
    }

    fn only_reads(&self, node: &Node) -> bool {
        let readers = [
            "RawLoad",
            "GuardedUnsafeLoad",
            "ReadRegister",
            "LoadVariable",
            "LoadHub",
            "GetObjectAddress",
        ];
        readers.contains(&bare_name(node.class()))
    }

    fn case_keys(&self, _: &Graph, switch: &Node) -> Option<Vec<Vec<String>>> {
        let keys: Vec<String> = items(&switch.property("keys")?.text())?;
        let ways: Vec<usize> = items(&switch.property("keySuccessors")?.text())?;
        let mut cases = vec![Vec::new(); switch.ids_at("successors").len()];
        for (key, way) in keys.iter().zip(&ways) {
            cases.get_mut(*way)?.push(without_packages(key));
        }
        cases.get_mut(*ways.last()?)?.clear();
        Some(cases)
    }

    fn variables<'a>(&self, graph: &Graph, state: &'a Node) -> Vec<(&'a str, NodeId)> {
        // Only our own runtime has their names.
        let names = state.properties().get_str("locals").unwrap_or_default().split_terminator(", ");
        let parameter_index = |id| {
            let node = graph.node(id).filter(|it| bare_name(it.class()) == "Parameter")?;
            node.property("index")?.as_i64()
        };
        (names.zip(state.ids_at("values").iter().copied()).zip(0..))
            .filter(|&((_, id), slot)| parameter_index(id).is_none_or(|index| index == slot))
            .map(|(variable, _)| variable)
            .collect()
    }

    fn name_for(&self, graph: &Graph, node: &Node) -> Option<String> {
        let text = |key| Some(node.property(key)?.text_at(Length::Short).into_owned());
        let class = bare_name(node.class());
        let origin = match class {
            "Parameter" => {
                let index = node.property("index")?.as_i64()?;
                let takes_array =
                    node.properties().get_str("stamp").is_some_and(|it| it.ends_with("Object[]"));
                let is_guest_s = takes_array && self.is_guest(&[], graph.properties());
                return Some(if is_guest_s { "arguments".to_owned() } else { format!("p{index}") });
            }
            "ArrayLength" => Some("length".to_owned()),
            "LoadField" | "Read" | "FloatingRead" => field_name(node),
            "NewInstance" => text("instanceClass").map(|class| object_name(&class)),
            _ => text("targetMethod").or_else(|| text("descriptorName")),
        };
        let word = origin.as_deref().and_then(|it| it.rsplit(['.', ':']).next()).map(|word| {
            word.strip_prefix("get")
                .filter(|rest| rest.starts_with(char::is_uppercase))
                .unwrap_or(word)
                .to_owned()
        });
        word.or_else(|| match Stamp::of(node)? {
            Stamp::Number { is_float, .. } => Some(if is_float { "x" } else { "n" }.to_owned()),
            stamp => {
                let class = stamp.short_class().filter(|class| class != "Object")?;
                Some(
                    if class.ends_with(']') { "array" } else { class.rsplit('$').next()? }
                        .to_owned(),
                )
            }
        })
    }
}

/// Our own runtime's classes also list their fields, or name a function's code.
fn object_name(class: &str) -> String {
    match class.split_once(['{', '<']) {
        Some((name, _)) if class.ends_with('}') => name,
        Some(_) => "closure",
        None => class.rsplit('$').next().unwrap_or(class),
    }
    .to_owned()
}

/// `value` for `Integer.value`. A static field, which has no object, keeps its class.
fn field_name(node: &Node) -> Option<String> {
    let field =
        node.property("field").or_else(|| node.property("location"))?.text_at(Length::Short);
    let field = field.trim_end_matches(":final").trim_end_matches(":immutable");
    if node.inputs().all(|edge| !matches!(edge.port.name(), "object" | "address")) {
        return Some(field.to_owned());
    }
    let name = field.rsplit(['.', ':']).next()?;
    (name.len() < field.len() && !name.contains(' ')).then(|| name.to_owned())
}

fn place(graph: &Graph, access: &Node) -> Option<Place> {
    let id = access.linked("address")?;
    let memory = access.property("location")?.text_at(Length::Short);
    // Our own runtime adds an offset to the address in the access itself.
    if access.property("offset").is_some() {
        let name = memory.rsplit('.').next()?.replace(' ', "_");
        return Some(Place::Field { object: id, name, address: id });
    }
    let is_constant = |id| graph.node(id).is_some_and(|it| bare_name(it.class()) == "Constant");
    let parts =
        graph.node(id).filter(|it| bare_name(it.class()).ends_with("Address")).and_then(address);
    let object = parts.filter(|it| it.index.is_none_or(is_constant)).and_then(|it| it.base);
    Some(match object.zip(field_name(access)) {
        Some((object, name)) => Place::Field { object, name, address: id },
        None => Place::At { address: id, memory: memory.trim_start_matches("Array: ").to_owned() },
    })
}

fn address(node: &Node) -> Option<Address> {
    let index = node.linked("index").or_else(|| node.linked("offset"));
    let scale = ["stride", "scale", "scaleFactor"].into_iter().find_map(|key| node.property(key));
    let scale = scale
        .and_then(|it| it.text().trim_start_matches(char::is_alphabetic).parse().ok())
        .unwrap_or(1);
    let displacement = node.property("displacement").and_then(Value::as_i64).unwrap_or(0);
    let base = node.linked("base");
    // Any other kind scales its index, or its displacement, in a way that is not known here.
    let is_known = match bare_name(node.class()) {
        "OffsetAddress" | "AMD64Address" => true,
        "AArch64Address" => {
            node.property("bitMemoryTransferSize").is_some()
                && (index.is_none() || displacement == 0)
        }
        _ => false,
    };
    is_known.then_some(Address { base, index, scale, displacement })
}
