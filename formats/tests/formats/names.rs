//! Node names, titles and values read as they do in IGV.

use seaglass_formats::{Class, EdgeKind, Field, Method, Node, NodeClass, Title, Value};

#[track_caller]
fn check_name(template: &str, expected: &str) {
    let class = NodeClass::new("a.b.LoopEndNode", template)
        .with_input_list("values", EdgeKind::Value)
        .with_successor("next");
    let owner = Class::new("a.b.Out$In");
    let node = Node::new(7, &class.shared())
        .with_edges("values", [1, Node::NONE, 3])
        .with_edges("next", [9])
        .with_property("field", Field::new(owner.clone(), "f", "I"))
        .with_property("method", Method::new(owner, "run"))
        .with_property("reason", Class::enumeration("a.Out$E", ["X"]).constant("X"))
        .with_property("text", "{p#id}")
        .with_property("name", "hidden")
        .with_property("nothing", Value::Null);
    assert_eq!(node.name(), expected);
}

#[track_caller]
fn check_title(format: &str, arguments: &[Value], expected: &str) {
    let title = Title { id: -1, format: format.to_owned(), arguments: arguments.to_vec() };
    assert_eq!(title.to_string(), expected);
}

#[test]
fn templates_are_filled_in_once() {
    check_name("", "LoopEnd");
    check_name("{p#field} {p#field/s}", "a.b.Out$In.f Out$In.f");
    check_name(
        "{p#method/l} {p#method/m} {p#method/s}",
        "a.b.Out$In.run() a.b.Out$In.run Out$In.run",
    );
    check_name("{p#reason} {p#reason/s}", "Out$E.X X");
    check_name("{{p#text}}", "{{p#id}}");
    check_name("{p#id} {p#name} {p#nothing} {p#absent}", "7 ? ? ?");
    check_name("({i#values}) ({i#next}) ({i#value})", "(1, 3) (7) ()");
    check_name("{p#a.b} {p#text/x} {x#text} {p#}", "{p#a.b} {p#text/x} {x#text} {p#}");
}

#[test]
fn titles_are_formatted_as_java_does() {
    check_title("100%% %s", &[], "100%% %s");
    check_title("After %s", &[Class::new("a.FooPhase$Instance").into()], "After Foo");
    check_title("%2$s %1$s %<S%%", &["a.b".into(), Value::Null], "null a.b A.B%");
    check_title(
        "%5d|%-4s|%05d|%,d",
        &[1.into(), "x".into(), (-2).into(), 1_234_567.into()],
        "    1|x   |-0002|1,234,567",
    );
    check_title(
        "%x %#06x %.2f %.0f",
        &[(-1).into(), 10.into(), 1.005.into(), 9.5.into()],
        "ffffffff 0x000a 1.01 10",
    );
    check_title("%d %s %999999s", &["text".into()], "%d %s %999999s");
}

#[test]
fn numbers_print_as_java_prints_them() {
    let doubles = [100.0, -0.0, 0.001, 1e-4, 1e7, 1.25e21, f64::NAN, f64::NEG_INFINITY];
    let expected = "[100.0, -0.0, 0.001, 1.0E-4, 1.0E7, 1.25E21, NaN, -Infinity]";
    assert_eq!(Value::from(doubles.to_vec()).to_string(), expected);
    assert_eq!(Value::from(0.1_f32).to_string(), "0.1");
}

#[test]
fn a_template_cannot_multiply_a_string_without_bound() {
    let class = NodeClass::new("Bomb", "{p#k}".repeat(100_000)).shared();
    let node = Node::new(0, &class).with_property("k", "é".repeat(100_000));
    assert_eq!(node.name().len(), (1 << 20) + '…'.len_utf8());
}
