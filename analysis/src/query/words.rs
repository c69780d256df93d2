//! Turns words into a single test: a name, an id, `key=regex`, `key>number` or `prefix:value`.

use std::sync::LazyLock;

use regex::Regex;
use seaglass_formats::Node;

use super::QueryError;
use super::lexer::{Token, TokenKind, quoted, unquote};
use super::patterns::Patterns;
use super::stack_text::Piece;
use super::syntax::{BytecodeTest, Comparison, Expression, GraphTest, Key, NodeTest};
use crate::flow::Kind;
use crate::pattern::fixed_regex;

pub(super) const PREFIXES: [&str; 8] =
    ["is", "in", "line", "bytecode", "method", "function", "phase", "compilation"];

/// A key, plain or quoted, and an operator.
static PROPERTY_TEST: LazyLock<Regex> = LazyLock::new(|| {
    fixed_regex(r#"^("[^"]+"|(?:!data\.)?[A-Za-z_](?:[\w.$/-]*[\w$])?)\s*(==|!=|<=|>=|=|<|>)\s*"#)
});

/// A whole query such as `Recursion Depth=1`.
static KEY_WITH_SPACES: LazyLock<Regex> =
    LazyLock::new(|| fixed_regex(r"^\s*([\w/-]+(?: [\w/-]+)+)([=<>]\S*)\s*$"));

/// Reads the test that starts at the first token, which is a word, and says how many it took.
pub(super) fn parse_test(
    query: &str,
    tokens: &[Token],
    patterns: &mut Patterns,
) -> Result<(Expression, usize), QueryError> {
    let used = Words { query, tokens }.count_in_test();
    let span = tokens[0].span.start..tokens[used - 1].span.end;
    match single_test(&query[span.clone()], patterns) {
        Ok(test) => Ok((test, used)),
        Err(message) => Err(QueryError::new(query, span, message)),
    }
}

/// IGV takes all that precedes the `=` as the key, spaces included.
pub(super) fn with_spaces_in_key(query: &str, patterns: &mut Patterns) -> Option<Expression> {
    let [key, rest] = KEY_WITH_SPACES.captures(query)?.extract().1;
    single_test(&format!("\"{key}\"{rest}"), patterns).ok()
}

/// What is left of a query, from some word on.
struct Words<'a> {
    query: &'a str,
    tokens: &'a [Token],
}

impl<'a> Words<'a> {
    /// A regular expression runs on through plain words, as it does in IGV: `stamp=a java.lang`.
    fn count_in_test(&self) -> usize {
        let Some((mut end, operator, value)) = self.property_test_at(0) else { return 1 };
        if matches!(operator, "=" | "!=") && quoted(value).is_none() && number(value).is_none() {
            while self.is_plain_word(end) {
                end += 1;
            }
        }
        end
    }

    fn is_plain_word(&self, position: usize) -> bool {
        self.text(position, position + 1).is_some_and(|word| split_prefix(word).is_none())
            && self.property_test_at(position).is_none()
    }

    /// Where the test of a property that starts at this word ends, with its operator and value.
    /// An operator may have a space on either side, so the test has up to three words.
    fn property_test_at(&self, start: usize) -> Option<(usize, &'a str, &'a str)> {
        let ending_at = |end| {
            let (_, operator, value) = split_property_test(self.text(start, end)?)?;
            Some((end, operator, value))
        };
        let unspaced = ending_at(start + 1);
        let spaced = ending_at(start + 2);
        match (unspaced, spaced) {
            // `key=` is whole by itself: it asks whether there is such a property.
            (Some((_, "=" | "!=", _)), _) => unspaced,
            (Some((_, _, "")), _) => spaced.or(unspaced),
            (None, Some((_, _, ""))) => ending_at(start + 3),
            _ => unspaced.or(spaced),
        }
    }

    /// The text of some tokens, if all are words.
    fn text(&self, start: usize, end: usize) -> Option<&'a str> {
        let tokens = self.tokens.get(start..end)?;
        let span = tokens.first()?.span.start..tokens.last()?.span.end;
        tokens.iter().all(|token| token.kind == TokenKind::Word).then(|| &self.query[span])
    }
}

fn single_test(text: &str, patterns: &mut Patterns) -> Result<Expression, String> {
    if text == "*" {
        return Ok(Expression::All(Vec::new()));
    }
    if let Some((prefix, value)) = split_prefix(text) {
        return prefixed_test(prefix, &unquote(value), patterns);
    }
    if let Some((key, operator, value)) = split_property_test(text) {
        return property_test(Key::named(&unquote(key)), operator, &unquote(value), patterns);
    }
    let is_id = text.bytes().all(|byte| byte.is_ascii_digit());
    Ok(Expression::Node(match text.parse() {
        Ok(id) if is_id => NodeTest::Id(id),
        _ => NodeTest::Name(patterns.literal(&unquote(text))?, text.to_owned()),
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

fn property_test(
    key: Key,
    operator: &str,
    value: &str,
    patterns: &mut Patterns,
) -> Result<Expression, String> {
    let is_stack = matches!(&key, Key::Dumped(key) if key == Node::POSITION_KEY);
    let mut matches = |text: &str| {
        let pattern = patterns.regex(text)?;
        let number = number(value).filter(|_| !text.is_empty());
        Ok::<_, String>(Expression::Node(match Piece::needed_by(text).filter(|_| is_stack) {
            Some(piece) => NodeTest::InStack(pattern, piece),
            None => NodeTest::Matches { key: key.clone(), pattern, number },
        }))
    };
    let comparison = match operator {
        "=" => return matches(value),
        "==" => return matches(&format!(r"\A{}\z", regex::escape(value))),
        "!=" => {
            let (is_present, is_equal) = (matches("")?, matches(value)?);
            return Ok(Expression::All(vec![is_present, Expression::Not(is_equal.into())]));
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

fn prefixed_test(prefix: &str, value: &str, patterns: &mut Patterns) -> Result<Expression, String> {
    let graph = |test| Ok(Expression::Graph(test));
    match (prefix, value) {
        ("is", _) => kind_test(value).map(Expression::Node),
        ("in", "loop") => Ok(Expression::Node(NodeTest::InLoop)),
        ("in", _) => Err("`in:` takes only `loop`".into()),
        ("line", _) => line_test(value).map(Expression::Node).ok_or_else(|| {
            "`line:` takes a line such as `41`, `sieve.sl:41` or `sieve.sl:39-52`".into()
        }),
        ("bytecode", _) => bytecode_test(value).map(Expression::Node).ok_or_else(|| {
            "`bytecode:` takes an index such as `18`, `18-40`, `18+` or `fib:18`".into()
        }),
        (_, "") => Err(format!("`{prefix}:` needs something after it")),
        ("method", _) => {
            Ok(Expression::Node(NodeTest::Method(patterns.literal(value)?, value.to_owned())))
        }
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
    let (file, first, last) = range_within(value)?;
    Some(NodeTest::Line { file, first, last })
}

fn bytecode_test(value: &str) -> Option<NodeTest> {
    let (function, first, last) = range_within(value.strip_suffix('+').unwrap_or(value))?;
    let takes_later = value.ends_with('+');
    Some(NodeTest::Bytecode(BytecodeTest { function, indices: first..=last, takes_later }))
}

/// `41`, `39-52`, or either after a name and a colon.
fn range_within(value: &str) -> Option<(Option<String>, u32, u32)> {
    let (name, range) = match value.rsplit_once(':') {
        Some((name, range)) => (Some(name.to_owned()), range),
        None => (None, value),
    };
    let (first, last) = range.split_once('-').unwrap_or((range, range));
    let (first, last) = (first.parse().ok()?, last.parse().ok()?);
    (first <= last).then_some((name, first, last))
}

/// `inf` and `NaN` are words here, though Rust would read them as numbers.
fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}
