//! Programs that parse: their shape, slots and spans.

use super::{check, show, show_error};
use crate::syntax::tree::{Span, StatementKind};
use crate::syntax::{parse, parse_expression};

#[test]
fn tokens() {
    check("$a_1; iffy; true; 0; 18446744073709551616;", "$a_1 iffy true 0 18446744073709551616");
    check(r#""a\n /* b */ // 😀"; "";"#, r"'a\n /* b */ // 😀' ''");
    check("1/**/+/***/2; // c\r3;\u{c}", "Add(1 2) 3");
    check("\u{feff}function f() {\r\n}\r\n// end", "f() [] {}");
}

#[test]
fn statements() {
    check(
        "while (a) { if (b) { break; } else { continue; } } debugger; return; return 1;",
        "while a {if b {break} else {continue}} debugger return() return(1)",
    );
}

#[test]
fn operators_bind_by_precedence_and_group_to_the_left() {
    check("a || b && c < d + e * f;", "Or(a And(b Less(c Add(d Multiply(e f)))))");
    check("1 - 2 - 3 / 4 / 5;", "Subtract(Subtract(1 2) Divide(Divide(3 4) 5))");
    check("(1 <= 2) == (3 >= 4);", "Equal((LessOrEqual(1 2)) (GreaterOrEqual(3 4)))");
    check("1 != 2; 1 > 2;", "NotEqual(1 2) Greater(1 2)");
}

#[test]
fn assignment_is_a_suffix() {
    check("o.k[1](2, 3)().m = 4;", "Put(o['k'][1](2 3)() 'm' 4)");
    check("a = b = 3;", "Set(#0 Set(#1 3))");
    check("1 + x = 2 * 5;", "Add(1 Set(#0 Multiply(2 5)))");
    check("x = 1 < 2 < 3;", "Less(Set(#0 Less(1 2)) 3)");
    check("f = (g)(1);", "Set(#0 (g))(1)");
    check("o = (p).x = 3;", "Put(Set(#0 (p)) 'x' 3)");
}

#[test]
fn locals_are_hoisted_to_the_start_of_their_block() {
    check("x; if (c) { x = 1; } x = 2;", "#0 if c {Set(#0 1)} Set(#0 2)");
    check("if (c) { x = 1; } else { x = 2; } x;", "if c {Set(#0 1)} else {Set(#1 2)} x");
    check("while (f(x = 1)) {} x;", "while f(Set(#0 1)) {} #0");
}

#[test]
fn slots_are_ordered_by_block() {
    check(
        "function f(p) { if (p) { b = 1; if (p) { c = 2; } } while (p) { b = 3; } a = 4; }",
        "f(#0) [p a b c b] {if #0 {Set(#2 1) if #0 {Set(#3 2)}} while #0 {Set(#4 3)} Set(#1 4)}",
    );
}

#[test]
fn the_last_parameter_of_a_name_wins_and_ends_with_its_function() {
    check("function f(a, a) { a; } function g() { a; }", "f(#0 #1) [a a] {#1} g() [] {a}");
}

#[test]
fn spans() {
    let text = "function f(p) { /* é */ return (1) * o.k = g(p) ; }";
    let function = &mut parse(text).unwrap()[0];
    let at = |span: &Span| &text[span.clone()];
    assert_eq!(at(&function.span), &text["function ".len()..]);
    assert_eq!(at(&function.parameters[0].span), "p");
    assert_eq!(at(&function.body.span), "{ /* é */ return (1) * o.k = g(p) ; }");
    let statement = &mut function.body.statements[0];
    assert_eq!(at(&statement.span), "return (1) * o.k = g(p) ;");
    let StatementKind::Return(Some(value)) = &mut statement.kind else { panic!("not a return") };
    let mut parts = Vec::new();
    value.walk(&mut |node| parts.push(at(&node.span)));
    assert_eq!(parts, ["(1) * o.k = g(p)", "(1)", "1", "o.k = g(p)", "o", "k", "g(p)", "g", "p"]);
}

#[test]
fn expressions_in_a_frame() {
    let in_frame = |text| match parse_expression(text, &[("a", 1), ("b", 3), ("a", 7)]) {
        Ok(expression) => show(&expression),
        Err(error) => show_error(text, &error),
    };
    assert_eq!(in_frame("f(a)"), "f(#7)");
    assert_eq!(in_frame("b = o.k = a;"), "Set(#3 Put(o 'k' #7))");
    assert_eq!(in_frame("a + c = 1"), "cannot assign to 'c': no such local is in scope @c = 1");
    assert_eq!(in_frame("a; b"), "extraneous input 'b' expecting <EOF> @b");
    assert_eq!(in_frame("f() = 1"), "invalid assignment target @1");
    assert_eq!(in_frame("(a"), "missing ')' at '<EOF>' @");
}
