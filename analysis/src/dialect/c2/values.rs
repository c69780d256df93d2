//! C2's constants, types and tests, and the words on its boxes.

use seaglass_formats::{Graph, Node};

use super::code::infix;
use super::port::Port;
use super::sort::{Class, FIRST_VALUE, Sort};
use super::{C2, derived, spec};
use crate::dialect::{AstCost, Form, Held, Kind, LabelWords, Op, Remark, ValueType, ValueWords};

/// Each test, with the signs for when it holds and when it does not.
const TESTS: [(&str, &str, &str); 6] = [
    ("eq", "==", "!="),
    ("ne", "!=", "=="),
    ("lt", "<", ">="),
    ("ge", ">=", "<"),
    ("le", "<=", ">"),
    ("gt", ">", "<="),
];

impl ValueWords for C2 {
    fn constant(&self, node: &Node) -> Option<String> {
        spec::constant(node).filter(|_| Sort::of(node) == Some(Sort::Constant))
    }

    fn spelling(&self, node: &Node) -> Option<String> {
        let value = self.constant(node)?;
        let class = spec::named_class(node)
            .filter(|_| value.contains("precise") || value.contains("klass"));
        let is_object = self.value_type(node) == Some(ValueType::Object) && value != "null";
        Some(match class {
            Some(class) => format!("{class}.class"),
            None if is_object && let Some(class) = spec::named_class(node) => format!("<{class}>"),
            None => value,
        })
    }

    fn value_type(&self, node: &Node) -> Option<ValueType> {
        match node.properties().get_str("type")?.trim_end_matches(':') {
            "int" | "long" => Some(ValueType::Integer),
            "float" | "double" | "ftcon" | "dblcon" => Some(ValueType::Float),
            "inst" | "ary" | "oop" | "narrowoop" => Some(ValueType::Object),
            "control" | "memory" | "abIO" => Some(ValueType::Void),
            _ => None,
        }
    }

    fn describe_value(&self, node: &Node) -> Option<String> {
        let is_value = node.properties().get_str("category") == Some("data");
        Some(
            node.properties()
                .get_str("type")
                .filter(|_| is_value)?
                .trim_end_matches(':')
                .to_owned(),
        )
    }

    fn form(&self, node: &Node) -> Form {
        let test = TESTS.iter().find(|(name, ..)| Some(*name) == spec::test(node));
        match (Sort::of(node), test) {
            (Some(Sort::Constant), _) => self.spelling(node).map_or(Form::Named, Form::Literal),
            (Some(sort @ (Sort::Test | Sort::UnsignedTest)), Some(&(_, holds, fails))) => {
                let is_unsigned =
                    sort == Sort::UnsignedTest && !holds.ends_with("==") && !fails.ends_with("==");
                Form::Comparison { holds, fails, is_unsigned }
            }
            _ => Form::Named,
        }
    }

    /// A test is a `Bool` over a comparison. A conditional move has its false value first, and just
    /// before matching its inputs are put in pairs.
    fn held_operands(&self, graph: &Graph, node: &Node) -> Option<Held> {
        let class = Class::of(node.class()).filter(|class| !class.is_matched())?;
        let pair = |id| Some([Port::X.linked(graph.node(id)?)?, Port::Y.linked(graph.node(id)?)?]);
        if matches!(self.form(node), Form::Comparison { .. }) {
            let comparison = Port::Value.linked(node)?;
            return Some(Held { operands: pair(comparison)?.to_vec(), holders: vec![comparison] });
        }
        match Port::Operands.ids(node) {
            _ if !class.ideal.starts_with("CMove") => None,
            &[test, no, yes] => Some(Held { operands: vec![test, yes, no], holders: Vec::new() }),
            _ => {
                let holders = pair(node.id())?;
                let ([test, _], [no, yes]) = (pair(holders[0])?, pair(holders[1])?);
                Some(Held { operands: vec![test, yes, no], holders: holders.to_vec() })
            }
        }
    }
}

impl LabelWords for C2 {
    fn plain_title(&self, node: &Node, _: Kind, _: Op) -> Option<String> {
        Some(match Sort::of(node)? {
            Sort::Constant => format!("C({})", self.spelling(node)?),
            Sort::Parameter => self.short_title(node)?,
            Sort::Trap => "Uncommon trap".to_owned(),
            _ => return None,
        })
    }

    fn short_title(&self, node: &Node) -> Option<String> {
        let class = Class::of(node.class())?;
        match class.sort {
            Sort::Parameter => Some(format!("P({})", spec::part(node)?.checked_sub(FIRST_VALUE)?)),
            _ => infix(&class).map(str::to_owned),
        }
    }

    /// IGV's own captions have the callee or the trap's reason.
    fn remarks(&self, node: &Node, _: Op) -> Vec<Remark> {
        let remark = match Sort::of(node) {
            Some(Sort::Call) => spec::callee(node),
            Some(Sort::Trap) => spec::reason_and_action(node)[0].map(str::to_owned),
            Some(Sort::Allocate) => {
                node.properties().get_str(derived::ALLOCATED).map(str::to_owned)
            }
            Some(Sort::Loop) => spec::loop_part(node).map(str::to_owned),
            Some(Sort::Load | Sort::Store) => spec::field(node).map(str::to_owned),
            Some(Sort::Constant) => self.spelling(node),
            Some(Sort::Branch) => None,
            _ => spec::test(node).map(str::to_owned).or_else(|| spec::immediates(node)),
        };
        Vec::from_iter(remark.map(Remark::Text))
    }

    fn viewer_folds_constants(&self) -> bool {
        false
    }

    fn ast_cost(&self, _: &Node) -> Option<AstCost> {
        None
    }
}
