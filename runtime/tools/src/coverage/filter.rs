//! Which functions are covered.

use std::str::FromStr;

use regex::Regex;
use seaglass_engine::{Language, Signature};

/// What a function must match. The default admits all that is the program's own.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Filter {
    /// For its name.
    pub root_names: Option<Patterns>,
    /// For the path of its source.
    pub files: Option<Patterns>,
    /// The MIME type of its source.
    pub mime_type: Option<String>,
    /// The id of its language.
    pub language: Option<String>,
    /// Whether builtins and the language's library are covered too.
    pub internal: bool,
}

/// Patterns with commas between them, of which one must match the whole text. `*` stands for any
/// characters but spaces, and `?` for one.
#[derive(Clone, Debug)]
pub struct Patterns(Regex);

impl FromStr for Patterns {
    type Err = regex::Error;

    fn from_str(list: &str) -> Result<Self, regex::Error> {
        let translate = |pattern: &str| {
            regex::escape(pattern.trim()).replace(r"\*", r"\S*").replace(r"\?", r"\S")
        };
        let alternatives: Vec<String> = list.split(',').map(translate).collect();
        Regex::new(&format!("^(?:{})$", alternatives.join("|"))).map(Self)
    }
}

impl Patterns {
    pub(crate) fn matches(&self, text: &str) -> bool {
        self.0.is_match(text)
    }

    pub(crate) fn matches_file_of(&self, function: &Signature) -> bool {
        let path = function.section.as_ref().and_then(|section| section.source.path());
        path.is_some_and(|path| self.matches(&path.to_string_lossy()))
    }
}

impl Filter {
    pub(super) fn admits(&self, language: &dyn Language, function: &Signature) -> bool {
        (self.internal || !function.is_internal())
            && self.root_names.as_ref().is_none_or(|names| names.matches(&function.name))
            && self.files.as_ref().is_none_or(|files| files.matches_file_of(function))
            && self.mime_type.as_ref().is_none_or(|wanted| wanted == language.mime_type())
            && self.language.as_ref().is_none_or(|wanted| wanted == language.id())
    }
}
