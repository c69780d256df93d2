//! Computes a scene in the background.
//!
//! Its subject, picture and colours are each made again only when what they depend on has changed,
//! and take the screen together.

use seaglass_analysis::simplify::View;
use seaglass_layout::Picture;
use seaglass_layout::paint::{Colouring, Fills, Theme};

use super::subject::Recipe;
use super::{Scene, Showing, Subject, Workspace};
use crate::jobs::{Derived, Shared};
use crate::settings::Rule;

/// With the rules that hide.
type PictureKey = (Shared<Subject>, View, Vec<Rule>);
/// With the rules that colour.
type FillsKey = (Shared<Subject>, Colouring, Theme, Vec<Rule>);

#[derive(Clone, Default)]
pub(super) struct SceneBuilder {
    subject: Derived<Recipe, Result<Shared<Subject>, String>>,
    picture: Derived<PictureKey, Option<Shared<Picture>>>,
    fills: Derived<FillsKey, Shared<Fills>>,
}

impl SceneBuilder {
    fn load(
        &mut self,
        workspace: &Workspace,
        showing: &Showing,
    ) -> Option<Result<Shared<Subject>, String>> {
        let (library, place) = (&workspace.library, &showing.place);
        // A graph that is already decoded outlives its file.
        if let Some(Ok(subject)) = self.subject.latest()
            && subject.place == *place
            && subject.comparison.as_ref().map(|comparison| &comparison.baseline)
                == showing.baseline.as_ref()
            && library.compilation_of(place).is_none()
        {
            return Some(Ok(subject.clone()));
        }
        let recipe = Recipe {
            place: library.newest(place),
            lineage: library.lineage_of(place),
            baseline: showing
                .baseline
                .as_ref()
                .map(|old| (library.newest(old), library.lineage_of(old))),
            revision: library.revision_of(place.path()),
            sampled_code: library
                .machine_code_of(place)
                .filter(|it| it.unit().has_samples())
                .cloned(),
        };
        let loaded = self.subject.get(&workspace.jobs, recipe, |recipe, _| {
            Subject::load(recipe).map(Shared::new).map_err(|error| error.to_string())
        });
        loaded.cloned()
    }

    /// The scene of `showing`, or nothing while some part of it is still on its way.
    pub(super) fn build(
        &mut self,
        workspace: &Workspace,
        showing: &Showing,
    ) -> Option<Result<Scene, String>> {
        let jobs = &workspace.jobs;
        let subject = match self.load(workspace, showing)? {
            Ok(subject) => subject,
            Err(error) => return Some(Err(error)),
        };
        let rules = workspace.settings.rules.iter().filter(|rule| rule.enabled).cloned();
        let (hiding, colouring) = rules.partition(|rule| rule.hide);
        let key = (subject.clone(), showing.view.clone(), hiding);
        let picture = self.picture.get(jobs, key, |(subject, view, rules), progress| {
            let view = narrowed_by_rules(view, subject, rules);
            Picture::cancellable(subject.graph(), subject.analysis.flow(), &view, progress)
                .map(Shared::new)
        });
        let key = (subject.clone(), showing.colouring, workspace.graph_theme(), colouring);
        let fills = self.fills.get(jobs, key, |(subject, colouring, theme, rules), _| {
            Shared::new(fills_of(subject, *colouring, *theme, rules))
        });
        Some(Ok(Scene { subject, picture: picture?.clone()?, fills: fills?.clone() }))
    }
}

/// `view` without what the rules hide.
pub(crate) fn narrowed_by_rules(view: &View, subject: &Subject, rules: &[Rule]) -> View {
    let mut narrowed = view.clone();
    for rule in rules.iter().filter_map(Rule::in_force) {
        rule.narrow(&mut narrowed, &subject.analysis);
    }
    narrowed
}

/// The chosen colouring, under that of a diff, under the user's rules.
fn fills_of(subject: &Subject, colouring: Colouring, theme: Theme, rules: &[Rule]) -> Fills {
    let mut fills = Fills::new(subject.graph(), subject.analysis.flow(), colouring, theme);
    if let Some(time) = subject.time.as_ref().filter(|_| colouring == Colouring::Time) {
        fills.mark_time(subject.graph(), time);
    }
    if let Some(comparison) = &subject.comparison {
        fills.mark_diff(&comparison.statuses, theme);
    }
    for rule in rules.iter().filter_map(Rule::in_force) {
        fills.mark_rule(&rule, &subject.analysis);
    }
    fills
}
