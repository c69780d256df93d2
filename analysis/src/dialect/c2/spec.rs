//! Reads `dump_spec`, the free text in which a node prints its details. It may be cut short.

use seaglass_formats::Node;

fn text(node: &Node) -> &str {
    node.properties().get_str("dump_spec").unwrap_or_default()
}

/// What follows `key`, up to a space, a comma or a quote.
fn after<'a>(node: &'a Node, key: &str) -> Option<&'a str> {
    text(node).split_once(key)?.1.split([' ', ',', '\'', ';']).next()
}

/// Which part of its source a projection takes.
pub(super) fn part(node: &Node) -> Option<usize> {
    node.properties().get_str("con")?.parse().ok()
}

pub(super) fn is_trap(node: &Node) -> bool {
    node.class().simple_name().starts_with("Call") && text(node).contains("uncommon_trap")
}

/// Why a trap is there, and what it does to the compiled code.
pub(super) fn reason_and_action(trap: &Node) -> [Option<&str>; 2] {
    ["reason='", "action='"].map(|key| after(trap, key))
}

/// `lt` for `[lt]`.
pub(super) fn test(node: &Node) -> Option<&str> {
    Some(text(node).strip_prefix('[')?.split_once(']')?.0)
}

/// How likely a branch's true way is, and whether that was counted.
pub(super) fn odds(branch: &Node) -> Option<(f64, bool)> {
    let number = |key| after(branch, key)?.parse::<f64>().ok();
    Some((
        number("P=").filter(|it| (0.0..=1.0).contains(it))?,
        number("C=").is_some_and(|it| it >= 0.0),
    ))
}

/// The field that is loaded or stored.
pub(super) fn field(access: &Node) -> Option<&str> {
    after(access, "name=")
}

/// What a loop says of its part in a larger one.
pub(super) fn loop_part(header: &Node) -> Option<&str> {
    text(header).split(' ').find(|word| ["pre", "main", "post"].contains(word))
}

/// The constants that a machine instruction holds, such as the scale and the offset of its address.
pub(super) fn immediates(node: &Node) -> Option<String> {
    let operands = text(node).strip_prefix('#')?.split('#');
    let numbers: Vec<&str> = operands.map_while(|it| Some(it.split_once("/0x")?.0)).collect();
    Some(numbers.join(", ")).filter(|it| !it.is_empty())
}

pub(super) fn constant(node: &Node) -> Option<String> {
    let text = text(node).strip_prefix('#').unwrap_or(text(node));
    let number = ["int:", "long:", "ftcon:", "dblcon:"].iter().find_map(|it| text.strip_prefix(it));
    let held = immediates(node);
    let value = held.as_deref().or(number).unwrap_or(text).trim();
    let is_null = value.rsplit([' ', ':']).next().is_some_and(|it| it.eq_ignore_ascii_case("null"));
    Some(if is_null { "null" } else { value }.to_owned()).filter(|it| !it.is_empty())
}

/// `String` or `int[]`, for a constant that stands for a class.
pub(super) fn named_class(constant: &Node) -> Option<String> {
    let (mut rest, mut dimensions) = (text(constant), 0);
    let leads = ["[", "#", " ", "precise ", "klass ", "instklassptr:", "aryklassptr:"];
    while let Some(lead) = leads.into_iter().find(|lead| rest.starts_with(lead)) {
        (rest, dimensions) = (&rest[lead.len()..], dimensions + usize::from(lead == "["));
    }
    let word = rest.split([':', '(', ' ']).next()?;
    let element = word.strip_prefix('L').and_then(|it| it.strip_suffix(';')).unwrap_or(word);
    let name = match element {
        "Z" if dimensions > 0 => "boolean",
        "B" if dimensions > 0 => "byte",
        "C" if dimensions > 0 => "char",
        "S" if dimensions > 0 => "short",
        "I" if dimensions > 0 => "int",
        "J" if dimensions > 0 => "long",
        "F" if dimensions > 0 => "float",
        "D" if dimensions > 0 => "double",
        _ => element.rsplit('/').next()?,
    };
    let is_a_class = constant.class().simple_name().contains("Con") && !name.is_empty();
    is_a_class.then(|| name.to_owned() + &"[]".repeat(dimensions))
}

/// `String.hashCode`, or the name of a routine of the VM.
pub(super) fn callee(call: &Node) -> Option<String> {
    let before_signature = text(call).split(" ( ").next()?;
    let filler = ["", "#", "Static", "Dynamic", "wrapper", "for:", "C2", "Runtime"];
    let word = before_signature.split(' ').find(|word| !filler.contains(word))?;
    Some(word.split_once("::").map_or(word.to_owned(), |(class, method)| {
        format!("{}.{method}", class.rsplit('.').next().unwrap_or(class))
    }))
}

/// How many inputs a call's arguments take, unless the text is cut within its signature.
pub(super) fn argument_count(call: &Node) -> Option<usize> {
    let (_, parameters) = text(call).split_once(" ( ")?;
    let (mut depth, mut commas) = (0_usize, 0);
    for (at, letter) in parameters.char_indices() {
        match (letter, depth) {
            (')', 0) => return Some(commas + usize::from(at > 0)),
            (',', 0) => commas += 1,
            ('(' | '{' | '[', _) => depth += 1,
            (')' | '}' | ']', _) => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use seaglass_formats::NodeClass;

    use super::*;

    fn node(name: &str, spec: &str) -> Node {
        Node::new(0, &NodeClass::new(name, "").shared()).with_property("dump_spec", spec)
    }

    #[test]
    fn calls_have_their_callees_and_arguments() {
        for (spec, name, count) in [
            (
                "# Static  a.B::close void ( a/B (c/D,e/F):NotNull *, long, half ) B::f @ bci:2",
                "B.close",
                Some(3),
            ),
            (
                "# Static _new_instance_Java  rawptr:NotNull ( java/lang/Object:NotNull * ) A::f",
                "_new_instance_Java",
                Some(1),
            ),
            (
                "Dynamic  Shape::area  # double/half ( Shape:NotNull *, java/lang/Str",
                "Shape.area",
                None,
            ),
            ("# Static  A::next int ( ) A::f @ bci:0", "A.next", Some(0)),
        ] {
            let call = node("CallStaticJava", spec);
            assert_eq!((callee(&call).as_deref(), argument_count(&call)), (Some(name), count));
        }
    }

    #[test]
    fn constants_have_their_values_and_classes() {
        for (spec, value) in [
            ("#int:-2", "-2"),
            ("#16/0x00000010", "16"),
            ("#NULL", "null"),
            ("#narrowoop: null", "null"),
        ] {
            assert_eq!(constant(&node("ConI", spec)).as_deref(), Some(value));
        }
        for (spec, class) in [
            ("#precise a/Point: 0x00007f:Constant:exact *", "Point"),
            ("#precise klass [I: 0x00007f:Constant:exact *", "int[]"),
            ("#instklassptr:a/Point (b/C):Constant+0", "Point"),
            ("#precise [precise java/lang/String: 0x00007f (b/C):Constant:exact *", "String[]"),
            ("#precise [int (java/lang/Cloneable): :Constant:exact *", "int[]"),
            ("#precise klass [[La/Point;: 0x00007f:Constant:exact *", "Point[][]"),
            ("#aryklassptr:[instklassptr:a/List (b/C):Constant+0", "List[]"),
        ] {
            assert_eq!(named_class(&node("ConP", spec)).as_deref(), Some(class));
        }
    }
}
