//! Sorts a run's compilations, events and samples by the function that they are of.

mod function;
mod roster;
mod time;

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use seaglass_formats::{Happening, Profile, Topic};

use self::function::Facts;
pub use self::function::Function;
use self::roster::{Roster, Sighting};
pub use self::time::{Time, TimeBar, TimeTree};
use super::Files;
use super::journal::{Entry, Joins, Journal, Outcome};
use crate::compilations::{Compilation, Ending, InRun};
use crate::dialect::{self, Extent, Shows};
use crate::parallel::map_in_order;
use crate::stack::Frame;

#[derive(Debug, Default)]
pub(super) struct Functions {
    pub(super) all: Vec<Function>,
    /// Each compilation's position in `all`.
    pub(super) of_compilations: Vec<usize>,
    pub(super) time: Option<TimeTree>,
    pub(super) seconds: Option<f64>,
}

impl Functions {
    /// This also tells each compilation what the rest of the run knows of it.
    pub(super) fn new(files: &Files, compilations: &[Compilation]) -> Self {
        let journal = Arc::new(Journal::new(files.logs(), compilations));
        let joins = Joins::new(&journal);
        let mut roster = Roster::default();
        let profiles = enrol_sampled(files, &mut roster);
        let (of_topics, of_compilations) =
            enrol_targets(files, &journal, &joins, compilations, &mut roster);
        let time = TimeTree::new(&profiles, roster.members.len());

        let mut entries: Vec<Vec<Entry>> = vec![Vec::new(); roster.members.len()];
        for (entry, topic, event) in journal.entries() {
            let link = joins.link(entry, topic, event);
            if let Some(member) =
                link.compilation().map(|it| of_compilations[it]).or(of_topics[topic])
            {
                entries[member].push(Entry { link, ..entry });
            }
        }
        let mut dumped: Vec<Vec<usize>> = vec![Vec::new(); roster.members.len()];
        of_compilations.iter().enumerate().for_each(|(it, &member)| dumped[member].push(it));

        let any_log = files.logs().next().map_or(Path::new(""), |log| log.path());
        let labels = roster.labels();
        let is_code_sampled = compilations.iter().any(|it| it.sampled_share().is_some());
        let parts = roster.members.into_iter().zip(labels).zip(entries.into_iter().zip(dumped));
        let all =
            parts.enumerate().map(|(position, ((member, label), (mut entries, mut dumped)))| {
                entries.shrink_to_fit();
                journal.settle(&mut entries);
                dumped.sort_by_key(|&it| compilations[it].id());
                let time = time.as_ref().map(|tree| tree.of_functions[position]);
                let current =
                    tell_compilations(&dumped, compilations, &joins, &label, time, is_code_sampled);
                let anchor =
                    dumped.last().map_or(any_log, |&it| compilations[it].landing().dump().path());
                Function::new(Facts {
                    name: member.name,
                    label,
                    last_line: member.place.as_ref().and_then(|(_, extent)| extent.last_line),
                    place: member.place.map(|(source, Extent { first_line, language, .. })| {
                        let ending =
                            source.file_name().rsplit('.').next().unwrap_or_default().to_owned();
                        Frame::at_line(source, first_line, &language.unwrap_or(ending))
                    }),
                    anchor: anchor.to_owned(),
                    time,
                    compilations: dumped.iter().map(|&it| compilations[it].clone()).collect(),
                    current,
                    journal: Arc::clone(&journal),
                    entries,
                })
            });
        Self { all: all.collect(), of_compilations, seconds: journal.seconds(), time }
    }
}

/// Each profile, once, with the members that its functions are.
fn enrol_sampled<'a>(files: &'a Files, roster: &mut Roster) -> Vec<(&'a Profile, Vec<usize>)> {
    let (mut profiles, mut known) = (Vec::<(&Profile, _)>::new(), FxHashMap::default());
    for profile in files.logs().flat_map(|log| log.profiles()).map(Arc::as_ref) {
        if profiles.iter().any(|(earlier, _)| *earlier == profile) {
            continue;
        }
        let members = profile.functions.iter().map(|function| {
            let key = (&function.name, &function.source, function.first_line);
            *known.entry(key).or_insert_with(|| {
                let extent =
                    function.source.clone().zip(function.first_line).map(|(source, first_line)| {
                        let (last_line, language) = (function.last_line, function.language.clone());
                        Extent { source, first_line, last_line, language }
                    });
                let name = dialect::of(profile).target_name(&function.name);
                roster.add_sampled(&Sighting { name, extent })
            })
        });
        profiles.push((profile, members.collect()));
    }
    profiles
}

/// The members that the trace's topics and the compilations are of.
fn enrol_targets(
    files: &Files,
    journal: &Journal,
    joins: &Joins,
    compilations: &[Compilation],
    roster: &mut Roster,
) -> (Vec<Option<usize>>, Vec<usize>) {
    let sighting = |topic: &Topic, source: Option<&str>| {
        let name = dialect::of(topic).target_name(topic.name.as_deref()?);
        Some(Sighting { name, extent: source.and_then(Extent::at) })
    };
    // A deoptimisation's place may be its guard's, so a call target's other lines speak for it.
    let mut targets = FxHashMap::default();
    let mut sightings = Vec::new();
    let key = |topic: &'_ Topic| (topic.engine, topic.target, topic.name.clone());
    let tells_place = |topic: &&Arc<Topic>| {
        use Happening::{Dequeued, Done, Failed, Invalidated, Queued, Started};
        matches!(topic.happening, Queued | Dequeued | Started | Done | Failed | Invalidated)
    };
    for topic in journal.topics().iter().filter(tells_place) {
        let places: &mut Vec<(Option<&str>, usize)> = targets.entry(key(topic)).or_default();
        if places.iter().all(|(source, _)| *source != topic.source.as_deref()) {
            places.push((topic.source.as_deref(), sightings.len()));
            sightings.extend(sighting(topic, topic.source.as_deref()));
        }
    }
    let of_topic = |topic: &Topic| {
        let places = targets.get(&key(topic))?;
        let same = places
            .iter()
            .find(|(source, _)| source.is_some() && *source == topic.source.as_deref());
        same.or(places.iter().find(|(source, _)| source.is_some()))
            .or(places.first())
            .map(|it| it.1)
    };

    let mut of_compilations = Vec::new();
    let outcomes: Vec<_> = compilations.iter().zip(&joins.outcomes).collect();
    let dumped = |(compilation, outcome): &(&Compilation, &Option<_>)| {
        let traced = outcome.and_then(|it: Outcome| of_topic(&journal.topics()[it.topic]));
        traced.ok_or_else(|| {
            let ast = compilation.asts().iter().find(|ast| ast.shows() == Shows::Ast);
            let name = compilation.dialect().target_name(compilation.function());
            Box::new(Sighting { name, extent: ast.and_then(|ast| files.extent_of(ast)) })
        })
    };
    map_in_order(&outcomes, dumped, |_, found| {
        of_compilations.push(found.unwrap_or_else(|sighting| {
            sightings.push(*sighting);
            sightings.len() - 1
        }));
        ControlFlow::Continue(())
    });
    let members = roster.add_targets(&sightings);

    let mut mentioned = FxHashMap::default();
    let of_topics = journal.topics().iter().map(|topic| {
        of_topic(topic).map(|it| members[it]).or_else(|| {
            let source = topic.source.as_deref().filter(|_| topic.happening == Happening::Transfer);
            *mentioned.entry((&topic.name, source)).or_insert_with(|| {
                let sighting = sighting(topic, source)?;
                let is_new =
                    topic.happening != Happening::Transfer && !roster.knows(&sighting.name);
                if is_new { roster.add_targets(&[sighting]).pop() } else { roster.find(&sighting) }
            })
        })
    });
    (of_topics.collect(), of_compilations.into_iter().map(|it| members[it]).collect())
}

/// Tells one function's compilations, which are in order, of their run. Gives its current ones.
fn tell_compilations(
    dumped: &[usize],
    all: &[Compilation],
    joins: &Joins,
    label: &str,
    time: Option<Time>,
    is_code_sampled: bool,
) -> Vec<Compilation> {
    let mut by_target = FxHashMap::<_, Vec<usize>>::default();
    for &position in dumped {
        by_target.entry(all[position].target()).or_default().push(position);
    }
    let mut current = Vec::new();
    for positions in by_target.into_values() {
        let has_code = |it: &usize| match joins.outcomes[*it] {
            Some(outcome) => !outcome.has_failed && !all[*it].phases().is_empty(),
            None => *all[*it].ending() == Ending::Whole,
        };
        let latest = positions.iter().copied().max_by_key(|&it| !all[it].phases().is_empty());
        let last_code = positions.iter().copied().rfind(has_code);
        for position in positions {
            let (compilation, outcome) = (&all[position], joins.outcomes[position]);
            let counts = [latest, last_code].contains(&Some(position));
            let is_share_sampled = is_code_sampled && compilation.machine_code().is_some();
            let share = if is_share_sampled {
                Some(compilation.sampled_share().unwrap_or(0.0))
            } else {
                time.map(|time| if counts { time.own } else { 0.0 })
            };
            compilation.set_in_run(InRun {
                name: label.to_owned()
                    + &compilation.dialect().target_name(compilation.function()).part,
                is_latest: latest == Some(position),
                share,
                is_share_sampled,
                code_size: outcome.and_then(|outcome| outcome.event.code_size()),
                is_join_inferred: outcome.is_some_and(|outcome| outcome.is_inferred),
            });
        }
        current.extend(last_code.map(|position| all[position].clone()));
    }
    let rank = |it: &Compilation| (it.tier(), it.function_around_loop().is_none(), it.id());
    current.sort_by_key(|compilation| std::cmp::Reverse(rank(compilation)));
    current
}
