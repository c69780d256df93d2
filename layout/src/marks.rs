//! What is laid over a picture: a diff's colours, and the user's rules.

use rustc_hash::FxHashMap;
use seaglass_analysis::Analysis;
use seaglass_analysis::diff::Status;
use seaglass_analysis::query::{Query, QueryError};
use seaglass_analysis::simplify::View;
use seaglass_formats::NodeId;

use crate::paint::{Colour, Fills, Theme};

/// Colours or hides the nodes that match a query. Of several, later rules win.
#[derive(Clone, Debug)]
pub struct Rule {
    query: Query,
    /// The query as the legend gives it.
    text: String,
    /// Nothing hides.
    colour: Option<Colour>,
}

impl Rule {
    /// Colours for rules to take in turn. They stay apart under every kind of colour blindness.
    pub const COLOURS: [[u8; 3]; 5] =
        [[240, 228, 66], [86, 180, 233], [230, 159, 0], [204, 121, 167], [0, 158, 115]];

    /// A rule that hides what matches.
    pub fn hiding(query: &str) -> Result<Self, QueryError> {
        Ok(Self { query: Query::parse(query)?, text: query.to_owned(), colour: None })
    }

    /// A rule that colours what matches in red, green and blue.
    pub fn colouring(query: &str, [r, g, b]: [u8; 3]) -> Result<Self, QueryError> {
        Ok(Self { colour: Some(Colour { r, g, b }), ..Self::hiding(query)? })
    }

    /// Hides in `view` what this rule hides. A node that the user has revealed stays.
    pub fn narrow(&self, view: &mut View, analysis: &Analysis) {
        if self.colour.is_none() {
            let mut matches = self.query.matches(analysis);
            matches.retain(|id| !view.is_revealed(*id));
            view.hide(matches);
        }
    }
}

impl Fills {
    /// Colours the nodes of an [`Overlay`](seaglass_analysis::run::Overlay) by what became of them.
    pub fn mark_diff(&mut self, statuses: &FxHashMap<NodeId, Status>, theme: Theme) {
        for (id, status) in statuses {
            self.set(*id, status_fill(*status, theme));
        }
        let all = [Status::Added, Status::Removed, Status::Changed, Status::Same];
        self.set_legend(all.map(|it| (it.name().to_owned(), status_fill(it, theme))).into());
    }

    /// Colours what a rule colours, and adds it to the legend if that is anything.
    pub fn mark_rule(&mut self, rule: &Rule, analysis: &Analysis) {
        let Some(colour) = rule.colour else { return };
        let matches = rule.query.matches(analysis);
        if !matches.is_empty() {
            self.set_legend([&[(rule.text.clone(), colour)], self.legend()].concat());
        }
        for id in matches {
            self.set(id, colour);
        }
    }
}

fn status_fill(status: Status, theme: Theme) -> Colour {
    let (light, dark) = match status {
        Status::Added => (0x8fc4ff, 0x1f62b5),
        Status::Removed => (0xffab70, 0xa8480f),
        Status::Changed => (0xfff3a8, 0x77702a),
        Status::Same => (0xf1f3f5, 0x262b32),
    };
    Colour::hex(if theme == Theme::Dark { dark } else { light })
}
