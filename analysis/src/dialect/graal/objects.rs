//! Graal's virtual objects, and the nodes that allocate.

use seaglass_formats::{Length, Node, NodeId, Value};

use super::Graal;
use super::java::without_packages;
use super::stamp::Stamp;
use crate::dialect::ObjectWords;

impl ObjectWords for Graal {
    fn allocated_type(&self, node: &Node) -> String {
        let short = |key| Some(without_packages(&node.property(key)?.text()));
        if let Some(element) = short("componentType").or_else(|| short("elementType")) {
            return format!("{element}[{}]", short("length").unwrap_or_default());
        }
        let known = short("type").or_else(|| short("instanceClass"));
        known.or_else(|| Stamp::of(node)?.short_class()).unwrap_or_else(|| node.name().into_owned())
    }

    fn is_argument_array(&self, allocated_type: &str) -> bool {
        allocated_type.starts_with("Object[")
    }

    fn is_box(&self, object: &Node) -> bool {
        object.property("boxingKind").is_some()
    }

    fn is_always_cached(&self, object: &Node) -> bool {
        let kind = object.properties().get_str("boxingKind").unwrap_or_default();
        ["boolean", "byte"].iter().any(|it| kind.eq_ignore_ascii_case(it))
    }

    fn field_count(&self, commit: &Node, object: &Node) -> Option<usize> {
        let described = || field_values(commit.property(&format!("object({})", object.id()))?);
        let length = || usize::try_from(object.property("length")?.as_i64()?).ok();
        described().map(Iterator::count).or_else(length).or_else(|| Some(fields(object)?.len()))
    }

    fn field_name(&self, object: &Node, field: usize) -> Option<String> {
        fields(object)?.get(field)?.text_at(Length::Short).rsplit('.').next().map(str::to_owned)
    }

    fn holders(&self, commit: &Node, value: NodeId) -> Vec<NodeId> {
        let holder = |(key, description): (&str, &Value)| {
            let object: NodeId = key.strip_prefix("object(")?.strip_suffix(')')?.parse().ok()?;
            field_values(description)?.any(|id| id.trim().parse() == Ok(value)).then_some(object)
        };
        commit.properties().iter().filter_map(holder).collect()
    }
}

/// A commit describes each object in a property, as `object(7) = Point[12,13]`.
fn field_values(description: &Value) -> Option<impl Iterator<Item = &str>> {
    Some(description.as_str()?.strip_suffix(']')?.rsplit_once('[')?.1.split_terminator(','))
}

fn fields(object: &Node) -> Option<&[Value]> {
    match object.property("fields")? {
        Value::List(fields) => Some(fields),
        _ => None,
    }
}
