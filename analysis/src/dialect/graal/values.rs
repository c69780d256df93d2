//! Graal's constants, conditions and loads.

use seaglass_formats::{Node, Value};

use super::Graal;
use super::java::without_packages;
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

    fn spelling(&self, node: &Node) -> Option<String> {
        let value = self.constant(node)?;
        Some(if value.starts_with('"') { value } else { without_packages(&value) })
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
            Stamp::Guest(_) => ValueType::Object,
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
        if let Some(literal) = node.property("rawvalue").and_then(|_| self.spelling(node)) {
            // An object's spelling is often its class alone, and would read as a type.
            let class = Stamp::of(node).and_then(Stamp::short_class);
            let is_only_class = class.is_some_and(|class| class == literal);
            return Form::Literal(if is_only_class { format!("<{literal}>") } else { literal });
        }
        let comparison = |holds, fails, is_unsigned| Form::Comparison { holds, fails, is_unsigned };
        let overflow = |sign| Form::Overflow { sign, when_it_holds: true };
        let flag = |key| node.property(key).and_then(Value::as_bool);
        match (bare_name(node.class()), &*node.name()) {
            ("IsNull", _) => Form::Is("null".to_owned()),
            ("InstanceOf", _) if let Some(class) = checked_class(node) => {
                let article = if class.starts_with(['A', 'E', 'I', 'O']) { "an" } else { "a" };
                let [open, close] =
                    if lets_null_pass(node) { ["(", " or null)"] } else { ["", ""] };
                Form::Is(format!("{open}{article} {class}{close}"))
            }
            ("IntegerAddExactOverflow", _) => overflow("+"),
            ("IntegerSubExactOverflow", _) => overflow("-"),
            ("IntegerMulExactOverflow", _) => overflow("*"),
            ("ProductFits", _) => Form::Overflow { sign: "*", when_it_holds: false },
            ("IntegerTest", _) => Form::Disjoint,
            ("ShortCircuitOr", _)
                if let (Some(x), Some(y)) = (flag("xNegated"), flag("yNegated")) =>
            {
                Form::Either([!x, !y])
            }
            ("ArrayLength", _) => Form::Field("length".to_owned()),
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
    let checked = test.properties().get_str("checkedStamp")?;
    // Our own runtime only gives a name.
    Stamp::parse(checked).map_or_else(|| Some(checked.to_owned()), Stamp::short_class)
}

/// Whether an `InstanceOf` holds for null too, as the test of a cast does.
pub(super) fn lets_null_pass(test: &Node) -> bool {
    let checked = test.properties().get_str("checkedStamp").and_then(Stamp::parse);
    matches!(checked, Some(Stamp::Object { nullness, .. }) if nullness != Nullness::Never)
}
