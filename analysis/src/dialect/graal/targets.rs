//! The names that Truffle's languages give their call targets, and the reasons in its traces.

use std::sync::LazyLock;

use regex::Regex;
use seaglass_formats::{Graph, Topic};

use super::Graal;
use super::compilations::names;
use crate::dialect::{Extent, Failure, PositionWords, TargetName, TargetWords};
use crate::pattern::fixed_regex;

macro_rules! patterns {
    ($($(#[$doc:meta])* $name:ident = $pattern:expr;)*) => {
        $($(#[$doc])* static $name: LazyLock<Regex> = LazyLock::new(|| fixed_regex($pattern));)*
    };
}

patterns! {
    /// A loop, a continuation, or a block of a function that was too large to compile whole.
    PART = r"(?:\(resume_bci=[0-9]+\))?(?:[ _]?<OSR[^<>]*>)$|\(resume_bci=[0-9]+\)$|<Partial-[^<>]*>$";
    /// `traces.sl:9~`, `WhileNode$Repeating shop.js:77~ 'f'` or `while loop at shop.rb:12`.
    LOOP = r"(?s)^(?:.*? )?([^ ]+:[0-9]+)(?:-[0-9]+)?[~*]*(?: '(.*)')?$";
    /// GraalPy's wrappers.
    WRAPPED = concat!(
        r"(?s)^<(?:bytecode|builtin[ _]function|function[ _]root|generator[ _]function[ _]root)[ _]",
        r"(.*?)([ _]\([^()]*\))?(?:[ _]at[ _][0-9a-f]+)?>$"
    );
    /// What Java prints for an object that has no name.
    IDENTITY_HASH = r"@[0-9a-f]{5,8}$";
    SECTION = r"^SourceSection\(source=(.*?) \[([0-9]+):[0-9]+ - ([0-9]+):[0-9]+\]";
    EXCEPTION = r"^(?:(?:[a-z_][a-z0-9_]*\.)+[A-Z][\w$]*: )+";
}

const FAILURES: [(Failure, &[&str]); 5] = [
    (Failure::Escape, &["should not be materialized"]),
    (Failure::Cycle, &["taken too many times"]),
    (Failure::TooBig, &["too big", "too large", "toobig"]),
    (Failure::TooDeep, &["too deep inlining", "too many loop explosion"]),
    (
        Failure::Passing,
        &[
            "non permanent",
            "retryable",
            "cancel",
            "dependencies failed",
            "invalidated while compiling",
        ],
    ),
];

impl Graal {
    /// A split keeps its number, since that is all that tells the copies in one tree apart.
    pub(super) fn spoken_target(&self, name: &str) -> String {
        let TargetName { function, part, .. } = self.target_name(name);
        let Some(function) = function else { return name.to_owned() };
        let split = names::split_in(name).map(|number| format!(" <split-{number}>"));
        function + &part + &split.unwrap_or_default()
    }
}

impl TargetWords for Graal {
    fn target_name(&self, name: &str) -> TargetName {
        let plain = names::plain(name);
        let (stem, part) = PART.find(&plain).map_or((&*plain, ""), |it| plain.split_at(it.start()));
        let mut part = part.trim_start_matches([' ', '_']).to_owned();
        let in_loop = LOOP.captures(stem).filter(|_| part.contains("<OSR"));
        let place = in_loop.as_ref().and_then(|found| Extent::at(&found[1]));
        let stem = match &in_loop {
            Some(found) => found.get(2).map(|function| function.as_str()),
            None => Some(stem),
        };
        if let Some(place) = &place {
            part = format!("<OSR@{}>", place.first_line);
        }
        let function = stem.map(|stem| match WRAPPED.captures(stem) {
            Some(found) => {
                part.insert_str(0, found.get(2).map_or("", |generator| generator.as_str()));
                found[1].to_owned()
            }
            // GraalJS's names for what has none.
            None if stem == ":program" => "(top level)".to_owned(),
            None if matches!(stem, ":=>" | ":anonymous") => "(anonymous)".to_owned(),
            None => IDENTITY_HASH.replace(stem, "").into_owned(),
        });
        let own = function.as_deref().unwrap_or_default();
        TargetName {
            unqualified: own.rsplit('.').next().unwrap_or(own).to_owned(),
            stem: names::with_underscores(stem.unwrap_or(&plain)),
            target: names::target(name),
            function,
            part,
            place,
        }
    }

    fn extent(&self, ast: &Graph) -> Option<Extent> {
        let root = ast.nodes().first()?;
        let section = root.properties().get_str("sourceSection").and_then(|text| {
            let [source, first, last] = SECTION.captures(text)?.extract().1;
            let (first_line, last_line) = (first.parse().ok()?, last.parse().ok());
            Some(Extent { source: source.to_owned(), first_line, last_line, language: None })
        });
        section.or_else(|| {
            let location = self.split_locations(root.position()?).1.first()?;
            Some(Extent {
                source: location.uri.to_string(),
                first_line: location.known_line()?,
                last_line: None,
                language: Some(location.language.to_string()),
            })
        })
    }

    fn plain_reason(&self, reason: &str) -> String {
        let reason = EXCEPTION.replace(reason.trim(), "");
        let reason = reason.split(" This could indicate").next().unwrap_or_default();
        // An assumption's name is followed by a message, which often only says it again.
        match reason.split_once(' ') {
            Some((name, message)) if message.rsplit('.').next() == Some(name) => message,
            _ => reason.trim_end_matches('.').trim_end_matches(" null"),
        }
        .to_owned()
    }

    fn failure_of(&self, reason: &str) -> Failure {
        let reason = reason.to_lowercase();
        let fits = |(_, words): &(Failure, &[&str])| words.iter().any(|it| reason.contains(it));
        FAILURES.into_iter().find(fits).map_or(Failure::Other, |(failure, _)| failure)
    }

    fn is_evaluated(&self, source: &str) -> bool {
        ["<string>", "<function>", "<eval>", "(eval", "[eval]", "[defineFunction]"]
            .iter()
            .any(|it| source.starts_with(it))
    }

    fn is_built_in(&self, source: &str) -> bool {
        ["(core)", "resource:", "<internal", "<builtin"].iter().any(|it| source.starts_with(it))
    }

    fn keeps_code(&self, trap: &Topic) -> bool {
        trap.action.as_ref().is_some_and(|action| action.eq_ignore_ascii_case("none"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_as_a_person_would_say_them() {
        for (dumped, expected) in [
            ("<bytecode total_tax at 7ee3a2ed>", "total_tax||"),
            ("<bytecode Cart.total at 3a2254> <split-12>", "Cart.total||"),
            ("<bytecode_tax_at_4891d727>", "tax||"),
            ("<bytecode <module> at 4891d727><OSR@7>", "<module>|<OSR@7>|"),
            ("<bytecode f (generator resume bci=12) at 489127>", "f| (generator resume bci=12)|"),
            ("<builtin function len at 4f1b2c>", "len||"),
            ("root apply <split-28>", "apply||"),
            ("f(resume_bci=12)", "f|(resume_bci=12)|"),
            ("main<OSR@12>", "main|<OSR@12>|"),
            ("traces.sl:9~<OSR>", "?|<OSR@9>|traces.sl"),
            ("WhileNode$WhileDoRepeatingNode shop.js:77~ 'f'<OSR>", "f|<OSR@77>|shop.js"),
            ("while loop at shop.rb:12<OSR>", "?|<OSR@12>|shop.rb"),
            ("block (2 levels) in Integer#|", "block (2 levels) in Integer#|||"),
            (":=>", "(anonymous)||"),
            ("Flip@1c824f56", "Flip||"),
            ("Hot.work(List, int[])", "Hot.work(List, int[])||"),
        ] {
            let TargetName { function, part, place, .. } = Graal.target_name(dumped);
            let file = place.map(|place| place.source).unwrap_or_default();
            assert_eq!(format!("{}|{part}|{file}", function.unwrap_or("?".into())), expected);
        }
    }

    #[test]
    fn reasons_lose_their_wrapping() {
        for (reason, plain) in [
            ("scale Config.scale", "Config.scale"),
            ("Profiled Argument Types", "Profiled Argument Types"),
            ("a.b.TooBigException$1: Graph too big. Limit: 1.", "Graph too big. Limit: 1"),
        ] {
            assert_eq!(Graal.plain_reason(reason), plain);
        }
    }
}
