//! C2's arithmetic, loads, stores and allocations, as pieces of a program.

use seaglass_formats::{Graph, Node, NodeId};

use super::port::Port;
use super::sort::{Class, FIRST_VALUE, Sort};
use super::{C2, derived, spec};
use crate::dialect::{Code, CodeWords, ObjectWords, Place};

const SIGNS: [(&str, &str); 11] = [
    ("Add", "+"),
    ("Sub", "-"),
    ("Mul", "*"),
    ("Div", "/"),
    ("Mod", "%"),
    ("And", "&"),
    ("Or", "|"),
    ("Xor", "^"),
    ("LShift", "<<"),
    ("RShift", ">>"),
    ("URShift", ">>>"),
];

/// The sign of `AddI` and its like. A machine instruction may do more than its operation says.
pub(super) fn infix(class: &Class<'_>) -> Option<&'static str> {
    let operation =
        class.name.strip_suffix(['I', 'L', 'F', 'D', 'P']).filter(|_| !class.is_matched())?;
    SIGNS.iter().find(|(name, _)| *name == operation).map(|(_, sign)| *sign)
}

impl CodeWords for C2 {
    fn code(&self, graph: &Graph, node: &Node) -> Option<Code> {
        let class = Class::of(node.class())?;
        let with = |detail: &str| Code::Function(format!("{}[{detail}]", class.name));
        // An atomic operation gives a value too.
        let is_plain = ["Load", "Store"].iter().any(|it| class.name.starts_with(it));
        Some(match class.sort {
            Sort::MergeMem => Code::Silent,
            Sort::Load | Sort::Store
                if let Some(address) = Port::Address.linked(node)
                    && is_plain =>
            {
                Code::Access {
                    place: place(graph, node, address),
                    stored: Port::Value.linked(node),
                }
            }
            Sort::Allocate if class.ideal == "AllocateArray" => {
                Code::NewArray(self.allocated_type(node).replacen("[]", "", 1))
            }
            Sort::Allocate => Code::New { class: self.allocated_type(node), fields: Vec::new() },
            Sort::Arithmetic if let Some(sign) = infix(&class) => Code::Infix(sign),
            Sort::Arithmetic if class.name.starts_with("CMove") => Code::Choice,
            Sort::Arithmetic if class.name.ends_with("Proj") => {
                with(&spec::part(node)?.to_string())
            }
            Sort::Arithmetic if let Some(test) = spec::test(node) => with(test),
            Sort::Arithmetic | Sort::Load | Sort::Store => with(&spec::immediates(node)?),
            _ => return None,
        })
    }

    fn only_reads(&self, _: &Node) -> bool {
        false
    }

    /// A table's entries count from 0, whatever the least key was.
    fn case_keys(&self, graph: &Graph, switch: &Node) -> Option<Vec<Vec<String>>> {
        let entry = |&id: &NodeId| Some(vec![format!("entry {}", spec::part(graph.node(id)?)?)]);
        Port::Successors.ids(switch).iter().map(entry).collect()
    }

    fn variables<'a>(&self, _: &Graph, _: &'a Node) -> Vec<(&'a str, NodeId)> {
        Vec::new()
    }

    fn doubt(&self, node: &Node) -> Option<&'static str> {
        let class = Class::of(node.class())?;
        match class.sort {
            Sort::Branch if class.name == "NullCheck" => Some("true if that access faults on null"),
            Sort::Branch if class.is_matched() => Some("the dump has no condition code"),
            Sort::Branch if class.ideal == "OuterStripMinedLoopEnd" => {
                Some("a placeholder: macro expansion gives this loop its test and its phis")
            }
            Sort::Call if class.ideal.ends_with("Java") && spec::argument_count(node).is_none() => {
                Some("the last inputs may only be for deoptimisation")
            }
            _ => None,
        }
    }

    fn name_for(&self, _: &Graph, node: &Node) -> Option<String> {
        let last_part = |name: &str| name.rsplit(['.', '$']).next().map(str::to_owned);
        let word = match Sort::of(node)? {
            Sort::Parameter => Some(format!("p{}", spec::part(node)?.checked_sub(FIRST_VALUE)?)),
            Sort::Load if node.class().simple_name() == "LoadRange" => Some("length".to_owned()),
            Sort::Load => spec::field(node).map(str::to_owned),
            Sort::Call => spec::callee(node).and_then(|name| last_part(&name)),
            Sort::Allocate => node.properties().get_str(derived::ALLOCATED).and_then(last_part),
            _ => None,
        };
        word.or_else(|| {
            matches!(node.properties().get_str("type")?, "int:" | "long:").then(|| "n".to_owned())
        })
    }
}

fn place(graph: &Graph, access: &Node, address: NodeId) -> Place {
    let object = graph.node(address).and_then(|it| Port::Base.linked(it));
    let name = if access.class().simple_name() == "LoadRange" {
        Some("length")
    } else {
        spec::field(access)
    };
    match object.zip(name) {
        Some((object, name)) => Place::Field { object, name: name.to_owned(), address },
        None => {
            let sort =
                access.class().simple_name().trim_start_matches("Load").trim_start_matches("Store");
            Place::At { address, memory: element_type(sort).to_owned() }
        }
    }
}

fn element_type(letters: &str) -> &str {
    match letters {
        "B" | "UB" => "byte",
        "C" | "US" => "char",
        "S" => "short",
        "I" => "int",
        "L" => "long",
        "F" => "float",
        "D" => "double",
        "P" | "N" => "pointer",
        other => other,
    }
}
