//! Syntax highlighting: which parts of each line are keywords, strings and so on.
//!
//! `synoptic` knows Rust, Java, JavaScript, Ruby, Python and more. SL and Enso are added here.

use std::ops::Range;

use egui::Color32;
use synoptic::{Highlighter, TokOpt};

use crate::theme::Colours;

/// The rest of a longer line is left plain: the highlighter's time grows faster than the line.
const MOST_BYTES_A_LINE: usize = 400;
/// The lines after these are left plain.
const MOST_LINES: usize = 50_000;

#[derive(Clone, Copy, PartialEq, Debug)]
pub(super) enum Token {
    Comment,
    Keyword,
    String,
    Number,
    Type,
    Function,
}

impl Token {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "comment" => Self::Comment,
            "keyword" => Self::Keyword,
            "string" | "character" => Self::String,
            "digit" | "boolean" => Self::Number,
            "struct" | "type" | "namespace" | "attribute" => Self::Type,
            "function" | "macro" => Self::Function,
            _ => return None,
        })
    }

    pub(super) fn colour(self, colours: &Colours) -> Color32 {
        match self {
            Self::Comment => colours.faint,
            Self::Keyword => colours.keyword,
            Self::String => colours.string,
            Self::Number => colours.number,
            Self::Type => colours.type_name,
            Self::Function => colours.function,
        }
    }
}

/// Byte ranges within one line, in order.
pub(super) type LineTokens = Vec<(Range<usize>, Token)>;

pub(super) fn highlight<'a>(
    file_name: &str,
    lines: impl Iterator<Item = &'a str>,
) -> Vec<LineTokens> {
    let extension = file_name.rsplit('.').next().unwrap_or_default().to_lowercase();
    let Some(mut highlighter) = highlighter_for(&extension) else { return Vec::new() };
    // A space for each tab keeps the highlighter's offsets equal to ours.
    let prepared =
        |line: &str| line[..line.floor_char_boundary(MOST_BYTES_A_LINE)].replace('\t', " ");
    let lines: Vec<String> = lines.take(MOST_LINES).map(prepared).collect();
    highlighter.run(&lines);
    lines.iter().enumerate().map(|(index, line)| ranges(highlighter.line(index, line))).collect()
}

fn ranges(parts: Vec<TokOpt>) -> LineTokens {
    let mut end = 0;
    let token_of = |part: TokOpt| {
        let start = end;
        end += part.text().len();
        let TokOpt::Some(_, name) = part else { return None };
        Some((start..end, Token::named(&name)?))
    };
    parts.into_iter().filter_map(token_of).collect()
}

fn highlighter_for(extension: &str) -> Option<Highlighter> {
    match extension {
        "sl" => Some(simple_language()),
        "enso" => Some(enso()),
        "mjs" | "cjs" => synoptic::from_extension("js", 1),
        "java" => synoptic::from_extension("java", 1).map(|mut java| {
            // Or else '"' would open a string.
            java.keyword("character", r"'(?:[^'\\]|\\.)'");
            java
        }),
        other => synoptic::from_extension(other, 1),
    }
}

fn simple_language() -> Highlighter {
    let mut sl = Highlighter::new(1);
    sl.bounded("comment", r"/\*", r"\*/", false);
    sl.keyword("comment", "//.*$");
    sl.bounded("string", "\"", "\"", false);
    sl.keyword("keyword", r"\b(?:function|if|else|while|break|continue|return|debugger)\b");
    sl.keyword("digit", r"\b\d+\b");
    sl.keyword("function", r"([A-Za-z_$][\w$]*)\s*\(");
    sl
}

fn enso() -> Highlighter {
    let mut enso = Highlighter::new(1);
    enso.keyword("comment", "#.*$");
    enso.keyword("string", r#""[^"]*"|'(?:[^'\\]|\\.)*'"#);
    enso.keyword(
        "keyword",
        r"\b(?:type|import|export|from|all|hiding|as|polyglot|foreign|private|if|then|else|case|of|self)\b",
    );
    enso.keyword("digit", r"\b\d[\d_]*(?:\.\d+)?\b");
    enso.keyword("struct", r"\b[A-Z]\w*");
    enso.keyword("function", r"^([a-z_]\w*)\b.*=");
    enso
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tokens<'a>(file_name: &str, line: &'a str) -> Vec<(&'a str, Token)> {
        let tokens = highlight(file_name, [line].into_iter()).remove(0);
        tokens.into_iter().map(|(range, token)| (&line[range], token)).collect()
    }

    #[test]
    fn each_language_finds_its_keywords_strings_and_comments() {
        for (file_name, keyword, comment) in [
            ("a.rs", "match", "// é"),
            ("A.java", "final", "// é"),
            ("a.sl", "while", "// é"),
            ("A.enso", "polyglot", "# é"),
            ("a.mjs", "function", "// é"),
            ("a.rb", "unless", "# é"),
            ("a.py", "lambda", "# é"),
        ] {
            let line = format!("\t{keyword} \"naïve\" {comment}");
            let expected = [
                (keyword, Token::Keyword),
                ("\"naïve\"", Token::String),
                (comment, Token::Comment),
            ];
            assert_eq!(tokens(file_name, &line), expected, "{file_name}");
        }
    }

    #[test]
    fn a_quote_in_a_java_character_opens_no_string() {
        assert_eq!(
            tokens("A.java", "'\"' final"),
            [("'\"'", Token::String), ("final", Token::Keyword)]
        );
    }
}
