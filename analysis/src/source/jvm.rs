//! What the text of a Java, Scala or Kotlin file says about the classes that came from it.

use std::sync::LazyLock;

use regex::Regex;

use super::SourceText;
use crate::pattern::fixed_regex;

/// Any comments and annotations, and then `package a.b`.
static PACKAGE_CLAUSE: LazyLock<Regex> = LazyLock::new(|| {
    fixed_regex(
        r"\A(?:[\s;{:]|(?://|@)[^\r\n]*[\r\n]|/\*[^*]*\*+(?:[^/*][^*]*\*+)*/)*package\s+([\w.`$]+)",
    )
});

/// It is empty for the default package. Scala may spread the name over several clauses.
pub(super) fn declared_package(mut text: &str) -> String {
    let mut parts = Vec::new();
    while let Some((clause, [name])) = PACKAGE_CLAUSE.captures(text).map(|found| found.extract())
        && name != "object"
    {
        parts.push(name.replace('`', ""));
        text = &text[clause.len()..];
    }
    parts.join(".")
}

/// Whether a line is blank or all comment, so that no instruction can have come from it.
pub(super) fn has_no_code(text: &SourceText, line: u32) -> bool {
    let Some(bytes) = text.line_range(line) else { return false };
    let (before, line) = (&text.as_str()[..bytes.start], text.as_str()[bytes].trim());
    // A line that starts with a star may also go on with a product.
    let goes_on_with_comment = || line.starts_with('*') && before.rfind("/*") > before.rfind("*/");
    let ends_in_code = line.contains("*/") && !line.ends_with("*/");
    let has_two_comments = line.matches("*/").count() > 1;
    line.is_empty()
        || line.starts_with("//")
        || (!ends_in_code
            && !has_two_comments
            && (line.starts_with("/*") || goes_on_with_comment()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_clause_at_the_top_declares_the_package() {
        for (text, package) in [
            ("/* A licence,\n * package no; **/\n// package no;\npackage a.b;\n", "a.b"),
            ("package a.b\npackage c {\npackage object d", "a.b.c"),
            ("@file:JvmName(\"X\")\r\npackage a.`in`\r\n", "a.in"),
            ("import a.B;\nclass C { String s = \"\"\"\npackage no;\n\"\"\"; }", ""),
            ("// package no;\nclass C {}", ""),
        ] {
            assert_eq!(declared_package(text), package, "{text}");
        }
    }

    #[test]
    fn comments_and_blank_lines_have_no_code() {
        let text =
            "/*\n * one\n */\n\n// two\nx = a\n  * b;\n/* c */ run();\n/* d */ run(); /* e */";
        let text = SourceText::decode(text.as_bytes());
        let with_code: Vec<u32> = (1..=9).filter(|&line| !has_no_code(&text, line)).collect();
        assert_eq!(with_code, [6, 7, 8, 9]);
    }
}
