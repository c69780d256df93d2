//! Graal's constants, conditions and loads.

use seaglass_formats::{Length, Node};

use super::Graal;
use super::nodes::bare_name;
use super::stamp::{Nullness, Stamp};
use crate::dialect::{Form, ValueType, ValueWords};

impl ValueWords for Graal {
    fn constant(&self, node: &Node) -> Option<String> {
        // A long `rawvalue` is cut short, and `toString` then has all of it.
        let text = node.property("toString").or_else(|| node.property("rawvalue"))?.text();
        let wrappers = [("Object[", "]"), ("Instance<", ">"), ("instance:", "")];
        let bare = wrappers.iter().fold(&*text, |text, (open, close)| {
            text.strip_prefix(open).and_then(|rest| rest.strip_suffix(close)).unwrap_or(text)
        });
        Some(bare.to_owned())
    }

    fn value_type(&self, node: &Node) -> Option<ValueType> {
        Some(match Stamp::of(node)? {
            Stamp::Void => ValueType::Void,
            Stamp::Number { is_float: false, .. } => ValueType::Integer,
            Stamp::Number { is_float: true, .. } => ValueType::Float,
            Stamp::Object { is_exact, nullness, .. } => match (is_exact, nullness) {
                (true, Nullness::Never) => ValueType::ExactNonNullObject,
                (false, Nullness::Never) => ValueType::NonNullObject,
                (true, _) => ValueType::ExactObject,
                (false, _) => ValueType::Object,
            },
            Stamp::Special(_) => return None,
        })
    }

    fn describe_value(&self, node: &Node) -> Option<String> {
        let text = node.properties().get_str("stamp")?;
        match Stamp::parse(text) {
            Some(Stamp::Void) => None,
            Some(stamp) => Some(stamp.to_string()),
            None => Some(text.to_owned()),
        }
    }

    fn form(&self, node: &Node) -> Form {
        if let Some(literal) = literal(node) {
            return Form::Literal(literal);
        }
        let comparison = |holds, fails, is_unsigned| Form::Comparison { holds, fails, is_unsigned };
        match (bare_name(node.class()), &*node.name()) {
            ("IsNull", _) => Form::Is("null".to_owned()),
            ("InstanceOf", _) if let Some(class) = checked_class(node) => {
                Form::Is(format!("a {class}"))
            }
            ("IntegerLessThan", _) => comparison("<", ">=", false),
            ("IntegerBelow", _) => comparison("<", ">=", true),
            ("LoadIndexed", _) => Form::Element,
            ("LoadField", name) if let Some((_, field)) = name.rsplit_once('.') => {
                Form::Field(field.to_owned())
            }
            (_, "==") => comparison("==", "!=", false),
            // Our own runtime's tests of a kind and of a range.
            (_, name) if let Some(kind) = name.strip_prefix("Is ") => Form::Is(kind.to_owned()),
            (_, name) if let Some(range) = name.strip_prefix("In ") => {
                Form::Is(format!("in {range}"))
            }
            _ => Form::Named,
        }
    }
}

/// The class that an `InstanceOf` tests for.
pub(super) fn checked_class(test: &Node) -> Option<String> {
    Stamp::parse(test.properties().get_str("checkedStamp")?)?.short_class()
}

/// An object constant's own text is cut short in the middle of its package, so use its type.
fn literal(node: &Node) -> Option<String> {
    let text = node.property("rawvalue")?.text_at(Length::Short);
    let class = text.starts_with("Object[").then(|| Stamp::of(node)?.short_class()).flatten();
    Some(class.map_or_else(|| text.into_owned(), |class| format!("the constant {class}")))
}
