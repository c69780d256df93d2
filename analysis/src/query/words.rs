//! Turns words into a single test: a name, an id, `key=regex`, `key>number` or `prefix:value`.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Regex, RegexBuilder};

use super::QueryError;
use super::lexer::{quoted, unquote};
use super::syntax::{Comparison, Expression, GraphTest, Key, NodeTest};
use crate::flow::Kind;
use crate::pattern::fixed_regex;

const PREFIXES: [&str; 7] = ["is", "in", "line", "method", "function", "phase", "compilation"];
const OPERATORS: [&str; 7] = ["=", "==", "!=", "<", "<=", ">", ">="];

/// A key, plain or quoted, and an operator.
static PROPERTY_TEST: LazyLock<Regex> = LazyLock::new(|| {
    fixed_regex(r#"^("[^"]+"|(?:!data\.)?[A-Za-z_](?:[\w.$/-]*[\w$])?)\s*(==|!=|<=|>=|=|<|>)\s*"#)
});

/// A whole query such as `Recursion Depth=1`.
static KEY_WITH_SPACES: LazyLock<Regex> =
    LazyLock::new(|| fixed_regex(r"^\s*([\w/-]+(?: [\w/-]+)+)([=<>]\S*)\s*$"));

/// Reads the test that starts at the first of some adjacent words, and says how many it took.
pub(super) fn parse_test(
    query: &str,
    words: &[Range<usize>],
) -> Result<(Expression, usize), QueryError> {
    let used = words_in_test(query, words);
    let span = words[0].start..words[used - 1].end;
    match single_test(&query[span.clone()]) {
        Ok(test) => Ok((test, used)),
        Err(message) => Err(QueryError::new(query, span, message)),
    }
}

/// IGV takes all that precedes the `=` as the key, spaces included.
pub(super) fn with_spaces_in_key(query: &str) -> Option<Expression> {
    let [key, rest] = KEY_WITH_SPACES.captures(query)?.extract().1;
    single_test(&format!("\"{key}\"{rest}")).ok()
}

/// An operator may have spaces round it. A regular expression runs on through plain words, as it
/// does in IGV: `stamp=a java.lang`.
fn words_in_test(query: &str, words: &[Range<usize>]) -> usize {
    let word = |position: usize| words.get(position).map(|span| &query[span.clone()]);
    let through = |count: usize| &query[words[0].start..words[count - 1].end];
    let is_spaced = |count: usize| words.len() >= count && PROPERTY_TEST.is_match(through(count));
    let has_spaced_operator = word(1).is_some_and(|second| OPERATORS.contains(&second));
    let mut used = match PROPERTY_TEST.find(through(1)) {
        None if has_spaced_operator && is_spaced(3) => 3,
        None => return 1,
        Some(_) => 1,
    };
    let Some((_, operator, value)) = split_property_test(through(used)) else { return used };
    if matches!(operator, "=" | "!=") && quoted(value).is_none() && number(value).is_none() {
        let is_plain = |word: &str| split_prefix(word).is_none() && !PROPERTY_TEST.is_match(word);
        let is_key = |position: usize| word(position + 1).is_some_and(|w| OPERATORS.contains(&w));
        while word(used).is_some_and(is_plain) && !is_key(used) {
            used += 1;
        }
    }
    used
}

fn single_test(text: &str) -> Result<Expression, String> {
    if text == "*" {
        return Ok(Expression::All(Vec::new()));
    }
    if let Some((prefix, value)) = split_prefix(text) {
        return prefixed_test(prefix, &unquote(value));
    }
    if let Some((key, operator, value)) = split_property_test(text) {
        return property_test(Key::named(&unquote(key)), operator, &unquote(value));
    }
    let is_id = text.bytes().all(|byte| byte.is_ascii_digit());
    Ok(Expression::Node(match text.parse() {
        Ok(id) if is_id => NodeTest::Id(id),
        _ => NodeTest::Name(literal(&unquote(text))?),
    }))
}

fn split_prefix(text: &str) -> Option<(&str, &str)> {
    text.split_once(':').filter(|(prefix, _)| PREFIXES.contains(prefix))
}

/// `List<String>` is a name, not a comparison.
fn split_property_test(text: &str) -> Option<(&str, &str, &str)> {
    let (whole, [key, operator]) = PROPERTY_TEST.captures(text)?.extract();
    let value = &text[whole.len()..];
    (operator != "<" || !value.contains('>')).then_some((key, operator, value))
}

fn property_test(key: Key, operator: &str, value: &str) -> Result<Expression, String> {
    let matches = |key, pattern: &str| {
        let test = NodeTest::Matches { key, pattern: regex(pattern)?, number: number(value) };
        Ok::<_, String>(Expression::Node(test))
    };
    let comparison = match operator {
        "=" => return matches(key, value),
        "==" => return matches(key, &format!(r"\A{}\z", regex::escape(value))),
        "!=" => {
            let is_present =
                NodeTest::Matches { key: key.clone(), pattern: regex("")?, number: None };
            let differs = Expression::Not(matches(key, value)?.into());
            return Ok(Expression::All(vec![Expression::Node(is_present), differs]));
        }
        "<" => Comparison::Less,
        "<=" => Comparison::AtMost,
        ">" => Comparison::Greater,
        _ => Comparison::AtLeast,
    };
    let number = number(value).ok_or_else(|| {
        format!("`{operator}` needs a number after it; to search names for this, put it in quotes")
    })?;
    Ok(Expression::Node(NodeTest::Compares { key, comparison, number }))
}

fn prefixed_test(prefix: &str, value: &str) -> Result<Expression, String> {
    let graph = |test| Ok(Expression::Graph(test));
    match (prefix, value) {
        ("is", _) => kind_test(value).map(Expression::Node),
        ("in", "loop") => Ok(Expression::Node(NodeTest::InLoop)),
        ("in", _) => Err("`in:` takes only `loop`".into()),
        ("line", _) => line_test(value).map(Expression::Node).ok_or_else(|| {
            "`line:` takes a line such as `41`, `sieve.sl:41` or `sieve.sl:39-52`".into()
        }),
        (_, "") => Err(format!("`{prefix}:` needs something after it")),
        ("method", _) => Ok(Expression::Node(NodeTest::Method(literal(value)?))),
        ("function", _) => graph(GraphTest::Function(value.to_owned())),
        ("phase", "optimized" | "optimised") => graph(GraphTest::OptimizedPhase),
        ("phase", _) => graph(GraphTest::Phase(value.to_owned())),
        (_, "latest") => graph(GraphTest::LatestCompilation),
        _ => match value.parse() {
            Ok(id) => graph(GraphTest::Compilation(id)),
            Err(_) => Err("`compilation:` takes a number or `latest`".into()),
        },
    }
}

fn kind_test(value: &str) -> Result<NodeTest, String> {
    let found = Kind::ALL.iter().find(|kind| kind.name().eq_ignore_ascii_case(value));
    found.map(|&kind| NodeTest::Is(kind)).ok_or_else(|| {
        let names: Vec<_> = Kind::ALL.iter().map(|kind| kind.name()).collect();
        format!("`is:` takes one of: {}", names.join(", "))
    })
}

fn line_test(value: &str) -> Option<NodeTest> {
    let (file, lines) = match value.rsplit_once(':') {
        Some((file, lines)) => (Some(file.to_owned()), lines),
        None => (None, value),
    };
    let (first, last) = lines.split_once('-').unwrap_or((lines, lines));
    let (first, last) = (first.parse().ok()?, last.parse().ok()?);
    (first <= last).then_some(NodeTest::Line { file, first, last })
}

/// `inf` and `NaN` are words here, though Rust would read them as numbers.
fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

fn literal(text: &str) -> Result<Regex, String> {
    regex(&regex::escape(text))
}

fn regex(pattern: &str) -> Result<Regex, String> {
    RegexBuilder::new(pattern).case_insensitive(true).multi_line(true).build().map_err(|error| {
        // The lines before the last one draw the pattern, which the caller does too.
        let text = error.to_string();
        let cause = text.lines().last().unwrap_or_default().trim_start_matches("error: ");
        format!("this is not a regular expression: {cause}")
    })
}
