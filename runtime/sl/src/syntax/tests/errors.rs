//! Programs that do not parse: the message, its place, and which of several errors wins.

use super::check;

const OPERAND: &str = "{'(', IDENTIFIER, STRING_LITERAL, NUMERIC_LITERAL}";
const STATEMENT: &str = "{'(', '}', 'break', 'continue', 'debugger', 'while', 'if', 'return', \
                         IDENTIFIER, STRING_LITERAL, NUMERIC_LITERAL}";

#[test]
fn a_token_to_delete() {
    check("x = -1;", &format!("extraneous input '-' expecting {OPERAND} @-1;}}"));
    check(
        "return -1;",
        "extraneous input '-' expecting {'(', ';', IDENTIFIER, STRING_LITERAL, NUMERIC_LITERAL} \
         @-1;}",
    );
    check("f());", "extraneous input ')' expecting ';' @);}");
    check("f(1 2);", "extraneous input '2' expecting {',', ')'} @2);}");
}

#[test]
fn anything_stray_after_a_statement_is_extraneous() {
    check("1;;;", &format!("extraneous input ';' expecting {STATEMENT} @;;}}"));
    check(";;", &format!("mismatched input ';' expecting {STATEMENT} @;;}}"));
    check("function f() { 1;", &format!("extraneous input '<EOF>' expecting {STATEMENT} @"));
}

#[test]
fn a_token_to_insert() {
    check("x = y f();", "missing ';' at 'f' @f();}");
    check("x = 007;", "missing ';' at '0' @07;}");
    check("(f)();", "missing ';' at '(' @();}");
    check("x = (1 + 2;", "missing ')' at ';' @;}");
    check("f(a[1, 2);", "missing ']' at ',' @, 2);}");
    check("if (a) {} else if (b) {}", "missing '{' at 'if' @if (b) {}}");
    check("function () {}", "missing IDENTIFIER at '(' @() {}");
}

#[test]
fn no_repair() {
    check("", "mismatched input '<EOF>' expecting 'function' @");
    check("function f( {", "mismatched input '{' expecting {')', IDENTIFIER} @{");
    check("function f() {} x;", "mismatched input 'x' expecting {<EOF>, 'function'} @x;");
    check("o.if = 1;", "mismatched input 'if' expecting IDENTIFIER @if = 1;}");
    check("f(1,);", &format!("mismatched input ')' expecting {OPERAND} @);}}"));
    check("1; /* open", &format!("extraneous input '/' expecting {STATEMENT} @/* open}}"));
    check(
        "1 = 2;",
        "mismatched input '=' expecting {';', '||', '&&', OP_COMPARE, OP_ADD, OP_MUL} @= 2;}",
    );
    check("1 < 2 < 3;", "mismatched input '<' expecting {';', '||', '&&', OP_ADD, OP_MUL} @< 3;}");
}

#[test]
fn an_operator_without_an_operand() {
    check("x = 1 + ;", "no viable alternative at input '+;' @;}");
    check("1 + ;", &format!("mismatched input ';' expecting {OPERAND} @;}}"));
}

#[test]
fn bad_characters() {
    check("5 % 2;", "token recognition error at: '%' @% 2;}");
    check("!y;", "token recognition error at: '!y' @!y;}");
    check("a &é", "token recognition error at: '&é' @&é}");
    check("\"open;\n", "token recognition error at: '\"open;\\n' @\"open;\n}");
    check("function \"", "token recognition error at: '\"' @\"");
    check("\u{1b}", "token recognition error at: '\\u{1b}' @\u{1b}}");
}

#[test]
fn misuses() {
    check("if (a) { break; }", "break used outside of loop @break; }}");
    check("while (a) {} continue;", "continue used outside of loop @continue;}");
    check("f() = 1;", "invalid assignment target @1;}");
    check("x = 1 = 2;", "invalid assignment target @2;}");
}

#[test]
fn which_error_wins() {
    check("f() = g() = 1; break;", "invalid assignment target @g() = 1; break;}");
    check("break; f()", "missing ';' at '}' @}");
    check("a b c #", "missing ';' at 'b' @b c #}");
    check("a b #", "token recognition error at: '#' @#}");
}
