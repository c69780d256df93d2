//! The functions that `api.js` is built on. A script never sees them.

use std::collections::HashSet;
use std::io::ErrorKind;
use std::rc::Rc;

use rquickjs::{Ctx, Exception, Function, Object, Persistent, Result};
use seaglass_engine::{Engine, FrameRef, GuestError, Key, Signature, Tags, Value};

use super::Session;
use super::doorbell::Moment;
use super::hooks::Hook;
use super::javascript::with_engine;
use super::values::throw;
use crate::values;

type Script<'js> = rquickjs::Value<'js>;

/// What each host function runs with.
struct Host<'a, 'js> {
    session: Rc<Session>,
    engine: &'a Engine,
    ctx: Ctx<'js>,
}

pub(super) fn functions<'js>(ctx: &Ctx<'js>, session: &Rc<Session>) -> Result<Object<'js>> {
    let functions = Object::new(ctx.clone())?;
    macro_rules! export {
        ($($name:literal => $method:ident($($parameter:ident: $type:ty),*);)+) => {$(
            let weak = Rc::downgrade(session);
            let function = move |ctx: Ctx<'js>, $($parameter: $type),*| {
                let session = weak.upgrade().expect("JavaScript only runs for a session");
                with_engine(|engine| Host { session, engine, ctx }.$method($($parameter),*))
            };
            functions.set($name, Function::new(ctx.clone(), function)?)?;
        )+};
    }
    export! {
        "print" => print(line: String);
        "on" => on(hook: Object<'js>);
        "off" => off(handler: Function<'js>);
        "result" => result();
        "check" => check(value: Script<'js>);
        "walk" => walk(visit: Function<'js>);
        "variables" => variables(depth: usize);
        "readVariable" => read_variable(depth: usize, name: String);
        "writeVariable" => write_variable(depth: usize, name: String, value: Script<'js>);
        "properties" => properties(handle: f64);
        "readProperty" => read_property(handle: f64, name: String);
        "writeProperty" => write_property(handle: f64, name: String, value: Script<'js>);
        "call" => call(handle: f64, arguments: Vec<Script<'js>>);
        "display" => display(handle: f64);
        "release" => release(handle: f64);
    }
    Ok(functions)
}

/// The slots that have a value and are in scope where the frame is, inner blocks first.
/// Parameters go with the outermost block, whose scope ends where theirs does.
fn visible_slots(frame: &FrameRef<'_>) -> Vec<usize> {
    let variables = &frame.definition().signature().variables;
    let mut slots: Vec<usize> = slots_in_scope(frame).collect();
    slots.retain(|&slot| frame.get(slot).is_some());
    slots.sort_by_key(|&slot| variables[slot].scope.end);
    slots
}

fn slots_in_scope<'frame>(frame: &'frame FrameRef<'_>) -> impl Iterator<Item = usize> + 'frame {
    let place = frame.section().map(|section| section.span).unwrap_or_default();
    let variables = frame.definition().signature().variables.iter().enumerate();
    variables.filter(move |(_, variable)| variable.scope.contains(place)).map(|(slot, _)| slot)
}

/// Looks at no other variable, since reading a removed object would deoptimise the frame.
fn find_variable(frame: &FrameRef<'_>, name: &str) -> Option<(usize, Value)> {
    let variables = &frame.definition().signature().variables;
    let slot = slots_in_scope(frame).filter(|&slot| &*variables[slot].name == name).last()?;
    Some((slot, frame.get(slot)?))
}

impl<'js> Host<'_, 'js> {
    fn print(self, line: String) -> Result<()> {
        let mut output = self.session.output.borrow_mut();
        let written = output.write_all((line + "\n").as_bytes()).and_then(|()| output.flush());
        written.map_err(|error| {
            if error.kind() == ErrorKind::BrokenPipe {
                self.session.exit.set(Some(GuestError::exit(GuestError::BROKEN_PIPE_STATUS)));
            }
            throw(&self.ctx, format_args!("cannot print: {error}"))
        })
    }

    fn on(self, hook: Object<'js>) -> Result<()> {
        let function =
            |key| Result::Ok(Persistent::save(&self.ctx, hook.get::<_, Function<'js>>(key)?));
        let tags: Vec<String> = hook.get("tags")?;
        let (line, column): (usize, usize) = (hook.get("line")?, hook.get("column")?);
        let hook = Hook {
            moment: if hook.get("isReturn")? { Moment::Return } else { Moment::Enter },
            handler: function("handler")?,
            tags: tags.iter().filter_map(|name| Tags::from_name(name)).collect(),
            admits: function("admits")?,
            at: (line > 0).then_some((line, column)),
        };
        self.session.add_hook(self.engine, &self.ctx, hook)
    }

    fn off(self, handler: Function<'js>) {
        let has_handler =
            |hook: &Hook| hook.handler.clone().restore(&self.ctx).is_ok_and(|own| own == handler);
        self.session.hooks.borrow_mut().remove(self.engine, has_handler);
    }

    fn result(self) -> Result<Script<'js>> {
        self.to_script(Some(self.session.result.get()))
    }

    /// Throws if the program cannot hold the value, while the script's line is still on the stack.
    fn check(self, value: Script<'js>) -> Result<()> {
        self.session.to_guest(self.engine, value).map(drop)
    }

    /// Calls `visit(place, depth)` for each frame of the program's own, until it returns something.
    fn walk(self, visit: Function<'js>) -> Result<Script<'js>> {
        self.engine.with_frames(|frames| {
            for (depth, frame) in frames.enumerate() {
                let function = frame.definition().signature();
                let Some(section) = frame.section().filter(|_| !function.is_internal()) else {
                    continue;
                };
                let name = &function.name;
                let place = self.session.place_object(&self.ctx, name, Some(&section))?;
                let found: Script<'js> = visit.call((place, depth))?;
                if !found.is_null() && !found.is_undefined() {
                    return Ok(found);
                }
            }
            self.to_script(Some(Value::NULL))
        })
    }

    fn variables(self, depth: usize) -> Vec<String> {
        let names = self.in_frame(depth, |frame| {
            let Signature { variables, captures, .. } = frame.definition().signature();
            let own = visible_slots(frame).into_iter().map(|slot| &variables[slot].name);
            let captured = (0..captures.len()).filter(|&index| frame.captured(index).is_some());
            let mut seen = HashSet::new();
            let all = own.chain(captured.map(|index| &captures[index].name));
            Some(all.filter(|&name| seen.insert(name)).map(|name| name.to_string()).collect())
        });
        names.unwrap_or_default()
    }

    fn read_variable(self, depth: usize, name: String) -> Result<Script<'js>> {
        self.to_script(self.in_frame(depth, |frame| {
            let captures = &frame.definition().signature().captures;
            let captured = || frame.captured(captures.iter().position(|each| *each.name == name)?);
            find_variable(frame, &name).map(|(_, value)| value).or_else(captured)
        }))
    }

    fn write_variable(self, depth: usize, name: String, value: Script<'js>) -> Result<()> {
        let value = self.session.to_guest(self.engine, value)?;
        let write = |frame: &FrameRef<'_>| {
            find_variable(frame, &name).map(|(slot, _)| frame.set(slot, value))
        };
        self.in_frame(depth, write).ok_or_else(|| {
            Exception::throw_type(&self.ctx, &format!("no variable '{name}' is here"))
        })
    }

    fn properties(self, handle: f64) -> Result<Vec<String>> {
        let parts = values::parts(self.engine, self.held(handle)?, usize::MAX).unwrap_or_default();
        Ok(parts.shown.into_iter().map(|(name, _)| name).collect())
    }

    fn read_property(self, handle: f64, name: String) -> Result<Script<'js>> {
        self.to_script(values::part(self.engine, self.held(handle)?, &name))
    }

    fn write_property(self, handle: f64, name: String, value: Script<'js>) -> Result<()> {
        let Some(object) = self.held(handle)?.as_object() else {
            return Err(Exception::throw_type(&self.ctx, "this value cannot be changed"));
        };
        let value = self.session.to_guest(self.engine, value)?;
        let written = object.set(self.engine.heap(), Key::from_text(&name), value);
        written.map_err(|full| throw(&self.ctx, full))
    }

    fn call(self, handle: f64, arguments: Vec<Script<'js>>) -> Result<Script<'js>> {
        let root = |argument| {
            Result::Ok(self.engine.heap().root(self.session.to_guest(self.engine, argument)?))
        };
        let roots: Vec<_> = arguments.into_iter().map(root).collect::<Result<_>>()?;
        let values: Vec<Value> = roots.iter().map(|root| root.get()).collect();
        let result = self.engine.call(self.held(handle)?, &values).map_err(|error| {
            let thrown = throw(&self.ctx, &error);
            self.session.exit.set(Some(error).filter(|error| error.exit_status().is_some()));
            thrown
        })?;
        self.to_script(Some(result))
    }

    fn display(self, handle: f64) -> Result<String> {
        Ok(values::text(self.engine, self.held(handle)?))
    }

    fn release(self, handle: f64) {
        self.session.held.borrow_mut().remove(&(handle as u64));
    }

    fn held(&self, handle: f64) -> Result<Value> {
        self.session.held_value(&self.ctx, handle)
    }

    fn in_frame<T>(
        &self,
        depth: usize,
        work: impl FnOnce(&FrameRef<'_>) -> Option<T>,
    ) -> Option<T> {
        self.engine.with_frames(|mut frames| work(&frames.nth(depth)?))
    }

    /// What is not there is `undefined`.
    fn to_script(&self, value: Option<Value>) -> Result<Script<'js>> {
        match value {
            Some(value) => self.session.to_script(self.engine, &self.ctx, value),
            None => Ok(Script::new_undefined(self.ctx.clone())),
        }
    }
}
