//! The names of call targets: what the engine and the languages put round a function's own name.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use crate::pattern::fixed_regex;

static SPLIT: LazyLock<Regex> = LazyLock::new(|| fixed_regex(r"[ _]?<split-([0-9a-f]+)>"));

/// Split numbers, identity hashes and addresses. A long text is cut at a fixed length, so after a
/// hash even the place of the cut differs.
static RUN_SPECIFIC: LazyLock<Regex> = LazyLock::new(|| {
    fixed_regex(concat!(
        r"@(?:[0-9a-f]{5}.*|[0-9a-f]*)\.\.\.",
        r"|[ _]?<split-[0-9a-f]+>|(?:@| at |_at_|0x)[0-9a-f]{5,}|-?[0-9]{13,}"
    ))
});

/// A name in lower case, in four parts. Before the function's own comes the mark of a Ruby block.
/// After it come Java's parameters or a continuation's `(resume_bci=12)`, and then a loop's `<osr@12>`,
/// which in Java is `@12`.
static PARTS: LazyLock<Regex> = LazyLock::new(|| {
    fixed_regex(concat!(
        r"(?s)^((?:(?:block|rescue|ensure)(?: \([0-9]+ levels\))? in )*)",
        r"(.*?)",
        r"((?: ?\([^()]*\))?)",
        r"([~ _]?<osr[^<>]*>|@[0-9]+|)$"
    ))
});

/// The function in GraalPy's `<bytecode f>` and `<bytecode f (generator resume bci=12)>`, and in
/// the name of a JavaScript loop, `WhileNode$WhileDoRepeatingNode shop.js:77~ 'f'`.
static WRAPPED: LazyLock<Regex> =
    LazyLock::new(|| fixed_regex(r"(?s)^<bytecode[ _](.*?)(?:[ _]\([^()]*\))?>$|~ '(.*)'$"));

/// Without the split number, and without what SL and isolated compilation put in front.
pub(in super::super) fn plain(name: &str) -> String {
    let name = name.trim_start_matches("Isolated: ");
    SPLIT.replace(name.strip_prefix("root ").unwrap_or(name), "").into_owned()
}

pub(in super::super) fn split_in(name: &str) -> Option<String> {
    SPLIT.captures(name).map(|found| found[1].to_owned())
}

/// As it is spelt in the name of an IR group.
pub(in super::super) fn with_underscores(name: &str) -> String {
    name.replace([' ', '.'], "_")
}

/// The one spelling of a call target's name.
pub(in super::super) fn target(name: &str) -> String {
    with_underscores(name.trim_start_matches("Isolated: "))
}

pub(super) fn around_loop(name: &str) -> Option<&str> {
    name.split_once("<OSR").map(|(function, _)| function.trim_end_matches(['~', ' ', '_']))
}

pub(super) fn without_run_specifics(text: &str) -> Cow<'_, str> {
    RUN_SPECIFIC.replace_all(text, "")
}

/// Whether `wanted` is the name `own`, or is so with some of its trimmings left off.
pub(super) fn covers(wanted: &str, own: &str) -> bool {
    let (wanted, own) = (plain(wanted).to_lowercase(), own.to_lowercase());
    if with_underscores(&wanted) == with_underscores(&own) {
        return true;
    }
    let lasting = without_run_specifics(&own);
    let Some(parts) = PARTS.captures(&lasting) else { return false };
    let [block, function, parameters, in_loop] = parts.extract().1;
    let wrapped = WRAPPED.captures(function).and_then(|found| found.get(1).or(found.get(2)));
    let qualified = wrapped.map_or(function, |inner| inner.as_str());
    let unqualified = qualified.rsplit(['.', '#']).next().unwrap_or(qualified);
    let mut rest = wanted.strip_prefix(block).unwrap_or(&wanted);
    for ending in [in_loop, parameters] {
        rest = rest.strip_suffix(ending).unwrap_or(rest);
    }
    [function, qualified, unqualified].contains(&rest)
}
