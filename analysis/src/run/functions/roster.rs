//! Who is who: which names in a run's dumps, traces and profiles mean one function.
//!
//! A function is its name and the line on which it starts. Where a line is missing, a name is only
//! taken to mean a known function if it can mean no other.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::dialect::{Extent, TargetName};
use crate::source::SourceName;

/// A name as one file has it, and the place that is given with it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Sighting {
    pub(super) name: TargetName,
    pub(super) extent: Option<Extent>,
}

#[derive(Debug, Clone)]
pub(super) struct Member {
    pub(super) name: String,
    pub(super) place: Option<(SourceName, Extent)>,
    is_sampled_only: bool,
}

impl Member {
    fn holds(&self, (source, extent): &(SourceName, Extent)) -> bool {
        self.place.as_ref().is_some_and(|(own_source, own)| {
            let lines = own.first_line..=own.last_line.unwrap_or(own.first_line);
            lines.contains(&extent.first_line) && own_source.may_be(source)
        })
    }

    fn first_line(&self) -> Option<u32> {
        self.place.as_ref().map(|(_, extent)| extent.first_line)
    }
}

#[derive(Default)]
pub(super) struct Roster {
    pub(super) members: Vec<Member>,
    /// By unqualified name.
    namesakes: FxHashMap<String, Vec<usize>>,
    /// By unqualified name, file name and first line.
    by_place: FxHashMap<(String, String, u32), Vec<usize>>,
    by_stem: FxHashMap<String, Vec<usize>>,
}

impl Roster {
    /// Each of a profile's functions is one of its own. They come before all others.
    pub(super) fn add_sampled(&mut self, sighting: &Sighting) -> usize {
        let member = self.add(sighting);
        self.members[member].is_sampled_only = true;
        member
    }

    /// The member that each call target is of.
    pub(super) fn add_targets(&mut self, sightings: &[Sighting]) -> Vec<usize> {
        let mut rivals = FxHashMap::<&str, FxHashSet<(&str, Option<u32>)>>::default();
        for Sighting { name, extent } in sightings.iter().filter(|it| it.name.part.is_empty()) {
            let line = extent.as_ref().map(|extent| extent.first_line);
            rivals.entry(&name.unqualified).or_default().insert((&name.stem, line));
        }
        let mut order: Vec<usize> = (0..sightings.len()).collect();
        order.sort_by_key(|&it| {
            (!sightings[it].name.part.is_empty(), sightings[it].extent.is_none())
        });
        let mut members = vec![0; sightings.len()];
        for position in order {
            let (sighting, name) = (&sightings[position], &sightings[position].name);
            let has_rivals = rivals.get(&*name.unqualified).is_some_and(|it| it.len() > 1);
            let found = match place_of(sighting) {
                Some(place) if name.part.is_empty() => self.starting_at(name, &place, has_rivals),
                Some(place) => self.around(name, &place),
                None => self.placeless(name, has_rivals),
            };
            let member = found.unwrap_or_else(|| self.add(sighting));
            if name.function.is_some() {
                let stems = self.by_stem.entry(name.stem.clone()).or_default();
                stems.extend((stems.last() != Some(&member)).then_some(member));
            }
            let known = &mut self.members[member];
            // A call target's name may have its class, which a profile's lacks.
            if std::mem::take(&mut known.is_sampled_only) {
                known.name = name.function.clone().unwrap_or(std::mem::take(&mut known.name));
            }
            members[position] = member;
        }
        members
    }

    /// The member that a passing mention can only mean.
    pub(super) fn find(&self, sighting: &Sighting) -> Option<usize> {
        let name = &sighting.name;
        let at_place = place_of(sighting).and_then(|place| self.at_place(name, &place));
        at_place.or_else(|| only(self.by_stem.get(&name.stem)?)).or_else(|| {
            let around = place_of(sighting).and_then(|place| self.around(name, &place));
            around.or_else(|| only(self.namesakes.get(&name.unqualified)?))
        })
    }

    /// Whether any function has this name, whatever its place.
    pub(super) fn knows(&self, name: &TargetName) -> bool {
        self.by_stem.contains_key(&name.stem)
    }

    fn at_place(
        &self,
        name: &TargetName,
        (source, extent): &(SourceName, Extent),
    ) -> Option<usize> {
        let all = self.by_place.get(&place_key(name, source, extent))?;
        let may_be =
            |it: &&usize| self.members[**it].place.as_ref().is_some_and(|it| it.0.may_be(source));
        let is_just_that =
            |it: &&usize| self.members[**it].place.as_ref().is_some_and(|it| it.0 == *source);
        only(&all.iter().filter(may_be).copied().collect::<Vec<_>>())
            .or_else(|| all.iter().find(is_just_that).copied())
    }

    fn starting_at(
        &self,
        name: &TargetName,
        place: &(SourceName, Extent),
        has_rivals: bool,
    ) -> Option<usize> {
        self.at_place(name, place).or_else(|| {
            let namesake = only(self.namesakes.get(&name.unqualified).filter(|_| !has_rivals)?)?;
            let member = &self.members[namesake];
            (member.is_sampled_only && (member.place.is_none() || member.holds(place)))
                .then_some(namesake)
        })
    }

    fn placeless(&self, name: &TargetName, has_rivals: bool) -> Option<usize> {
        match self.by_stem.get(&name.stem) {
            Some(members) => only(members).or_else(|| {
                members.iter().copied().find(|&member| self.members[member].place.is_none())
            }),
            None => only(self.namesakes.get(&name.unqualified).filter(|_| !has_rivals)?)
                .filter(|&member| self.members[member].is_sampled_only),
        }
    }

    /// The function that a loop or a continuation is in.
    fn around(&self, name: &TargetName, place: &(SourceName, Extent)) -> Option<usize> {
        let innermost = |members: &mut dyn Iterator<Item = usize>| {
            let holders = members.filter(|&member| self.members[member].holds(place));
            holders.max_by_key(|&member| self.members[member].first_line())
        };
        if name.function.is_none() {
            return innermost(&mut (0..self.members.len()));
        }
        let namesakes = self.namesakes.get(&name.unqualified)?;
        innermost(&mut namesakes.iter().copied()).or_else(|| {
            let member = only(self.by_stem.get(&name.stem).unwrap_or(namesakes))?;
            let is_elsewhere = |(source, own): &(SourceName, Extent)| {
                own.last_line.is_some() || !source.may_be(&place.0)
            };
            (!self.members[member].place.as_ref().is_some_and(is_elsewhere)).then_some(member)
        })
    }

    fn add(&mut self, sighting: &Sighting) -> usize {
        let (member, place, name) = (self.members.len(), place_of(sighting), &sighting.name);
        if let Some((source, extent)) = &place {
            self.by_place.entry(place_key(name, source, extent)).or_default().push(member);
        }
        self.namesakes.entry(name.unqualified.clone()).or_default().push(member);
        let name = name.function.clone().unwrap_or_else(|| "loop".to_owned());
        self.members.push(Member { name, place, is_sampled_only: false });
        member
    }

    /// Each member's name, with as much of its place as tells it from its namesakes.
    pub(super) fn labels(&self) -> Vec<String> {
        let mut groups = FxHashMap::<&str, Vec<usize>>::default();
        for (position, member) in self.members.iter().enumerate() {
            groups.entry(&member.name).or_default().push(position);
        }
        let mut labels: Vec<String> = self.members.iter().map(|it| it.name.clone()).collect();
        for group in groups.into_values().filter(|group| group.len() > 1) {
            let places = || group.iter().filter_map(|&member| self.members[member].place.as_ref());
            let files: FxHashSet<_> = places().map(|(source, _)| source.file_name()).collect();
            let mut seen = FxHashMap::<String, usize>::default();
            for member in group.iter().copied() {
                let label = &mut labels[member];
                match &self.members[member].place {
                    Some((_, at)) if files.len() == 1 => {
                        *label += &format!(" (line {})", at.first_line)
                    }
                    Some((file, at)) => {
                        *label += &format!(" ({}:{})", file.file_name(), at.first_line)
                    }
                    None => {}
                }
                let count = seen.entry(label.clone()).and_modify(|count| *count += 1).or_insert(1);
                if *count > 1 {
                    *label += &format!(" ({count})");
                }
            }
        }
        labels
    }
}

fn place_of(Sighting { name, extent }: &Sighting) -> Option<(SourceName, Extent)> {
    let extent = name.place.as_ref().or(extent.as_ref())?;
    Some((SourceName::from_uri(&extent.source), extent.clone()))
}

fn place_key(name: &TargetName, source: &SourceName, extent: &Extent) -> (String, String, u32) {
    (name.unqualified.clone(), source.file_name().to_owned(), extent.first_line)
}

fn only(members: &[usize]) -> Option<usize> {
    members.first().copied().filter(|first| members.iter().all(|member| member == first))
}
