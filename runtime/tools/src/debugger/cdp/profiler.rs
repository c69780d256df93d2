//! The `Profiler` domain: a client starts the sampler, and gets its profile when it stops it.

use std::time::{Duration, SystemTime};

use serde_json::{Value as Json, json};

use super::{DevTools, done, scripts};
use crate::debugger::client::request::{Answer, Parameters, Refusal};
use crate::debugger::client::url;
use crate::debugger::{Debugger, Position};
use crate::profiler::tree::Label;
use crate::profiler::{CpuSampler, Profile, Settings};

/// As in V8.
const DEFAULT_INTERVAL: Duration = Duration::from_millis(1);

#[derive(Default)]
pub(super) struct Profiling {
    interval: Option<Duration>,
    sampler: Option<CpuSampler>,
}

impl Profiling {
    pub(super) fn note_halted(&self, is_halted: bool) {
        self.sampler.iter().for_each(|sampler| sampler.set_idle(is_halted));
    }
}

impl DevTools {
    pub(super) fn set_sampling_interval(&mut self, _: &Debugger<'_>, parameters: &Json) -> Answer {
        if self.profiling.sampler.is_some() {
            return Err(Refusal::new("Cannot change the sampling interval while profiling"));
        }
        let microseconds: u32 = parameters.required("interval")?;
        self.profiling.interval = Some(Duration::from_micros(microseconds.into()));
        done()
    }

    pub(super) fn start_profiler(&mut self, debugger: &Debugger<'_>, _: &Json) -> Answer {
        if self.profiling.sampler.is_none() {
            let period = self.profiling.interval.unwrap_or(DEFAULT_INTERVAL);
            let settings = Settings {
                period,
                hit_times: true,
                engine_entries: true,
                starts_idle: self.inspection.is_halted(),
                ..Settings::default()
            };
            let started = CpuSampler::start(debugger.engine(), settings);
            self.profiling.sampler = Some(started.map_err(|why| Refusal::new(why.to_string()))?);
        }
        done()
    }

    pub(super) fn stop_profiler(&mut self, debugger: &Debugger<'_>, _: &Json) -> Answer {
        let sampler = self.profiling.sampler.take();
        let profile = sampler.ok_or_else(|| Refusal::new("No profile is being recorded"))?.stop();
        Ok(json!({ "profile": described(debugger, &profile) }))
    }

    pub(super) fn disable_profiler(&mut self, _: &Debugger<'_>, _: &Json) -> Answer {
        self.profiling.sampler = None;
        done()
    }
}

/// Times are in microseconds, and ids count from 1.
fn described(debugger: &Debugger<'_>, profile: &Profile) -> Json {
    let nodes = profile.calls.iter().zip(1..).map(|(call, id)| {
        json!({
            "id": id,
            "callFrame": call_frame(debugger, &call.label),
            "hitCount": call.own.sum(),
            "children": call.callees.iter().map(|callee| callee + 1).collect::<Json>(),
        })
    });
    let microseconds = |time: Duration| time.as_micros() as u64;
    let start = profile.started.duration_since(SystemTime::UNIX_EPOCH).map_or(0, microseconds);
    let hits = profile.hits.as_deref().unwrap_or_default();
    let deltas = hits.iter().map(|&(_, time)| microseconds(time));
    let deltas = deltas.scan(0, |last, time| Some(time - std::mem::replace(last, time)));
    json!({
        "nodes": nodes.collect::<Json>(),
        "startTime": start,
        "endTime": start + microseconds(profile.clock.elapsed()),
        "samples": hits.iter().map(|(call, _)| call + 1).collect::<Json>(),
        "timeDeltas": deltas.collect::<Json>(),
    })
}

fn call_frame(debugger: &Debugger<'_>, label: &Label) -> Json {
    let section = label.section();
    let mut frame = section
        .map_or(json!({ "scriptId": "0", "lineNumber": -1, "columnNumber": -1 }), |section| {
            scripts::location(debugger, &section.source, Position::start_of(section))
        });
    frame["functionName"] = label.name().into();
    frame["url"] = section.map(|section| url(&section.source)).unwrap_or_default().into();
    frame
}
