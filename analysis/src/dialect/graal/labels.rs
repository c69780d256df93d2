//! The words on the boxes of Graal's nodes, syntax trees and call trees.

use seaglass_formats::{Length, Node, Value};

use super::Graal;
use super::nodes::{bare_name, is_in_ast, is_in_call_tree};
use super::values::{checked_class, lets_null_pass};
use crate::dialect::{AstCost, CallWords, Kind, LabelWords, Op, ProfileWords, Remark, ValueWords};

/// Properties that tell one AST node from others of its class.
const AST_DETAILS: [&str; 3] = ["value", "functionName", "name"];

impl LabelWords for Graal {
    fn plain_title(&self, node: &Node, kind: Kind, op: Op) -> Option<String> {
        let class = bare_name(node.class());
        Some(match (kind, op) {
            _ if let Some(function) = self.function_title(node) => function,
            (_, Op::Start) => class.to_owned(),
            (_, Op::Constant) => format!("C({})", self.spelling(node)?),
            (_, Op::Phi | Op::Proxy) => class.trim_start_matches("Value").to_owned(),
            (Kind::Guard, _) => {
                let not = if node.property("negated")?.as_bool()? { " not" } else { "" };
                format!("Guard{not}, else {}", node.property("reason")?.text_at(Length::Short))
            }
            _ if kind == Kind::Box || class == "PureBox" => "Box".to_owned(),
            _ if class == "InstanceOf" => {
                let or_null = if lets_null_pass(node) { " or null" } else { "" };
                format!("InstanceOf {}{or_null}", checked_class(node)?)
            }
            _ => return None,
        })
    }

    fn function_title(&self, node: &Node) -> Option<String> {
        is_in_call_tree(node.class()).then(|| self.spoken_target(&node.name()))
    }

    fn remarks(&self, node: &Node, op: Op) -> Vec<Remark> {
        let mut remarks = Vec::new();
        if op == Op::LoopBegin {
            remarks.extend(self.rounds(node).map(|rounds| Remark::Times(rounds.count)));
        } else if is_in_call_tree(node.class()) {
            let call = self.call_facts(node);
            remarks.extend(call.state_name.map(|state| Remark::Text(state.to_owned())));
            remarks.extend(call.frequency.filter(|times| times.is_finite()).map(Remark::Times));
            remarks.extend(call.size.map(|size| Remark::Text(format!("{size} nodes"))));
        } else if is_in_ast(node.class()) {
            let text = |key| {
                Some(node.property(key).filter(|it| **it != Value::Null)?.text_at(Length::Short))
            };
            let detail = AST_DETAILS.into_iter().find_map(text).map(String::from);
            let target = || text("callTarget").map(|name| self.spoken_target(&name));
            remarks.extend(detail.or_else(target).map(Remark::Text));
        }
        remarks
    }

    fn ast_cost(&self, node: &Node) -> Option<AstCost> {
        let cost = node.properties().get_str("cost")?.rsplit('.').next()?;
        Some(match cost.to_ascii_lowercase().as_str() {
            "none" => AstCost::None,
            "uninitialized" => AstCost::Uninitialized,
            "monomorphic" => AstCost::Monomorphic,
            "polymorphic" => AstCost::Polymorphic,
            "megamorphic" => AstCost::Megamorphic,
            _ => return None,
        })
    }
}
