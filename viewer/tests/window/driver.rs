//! Uses the window as a person with a screen reader would: by the names of its widgets.

use std::time::{Duration, Instant};

use egui::{Event, Id, Key, Modifiers, PointerButton, Pos2, Rect};
use egui_kittest::Harness;
use egui_kittest::kittest::NodeT;
use seaglass_viewer::{Options, Window};

pub(crate) const SCREEN: egui::Vec2 = egui::vec2(1600.0, 1000.0);
/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(180);
const SECONDS_A_FRAME: f32 = 0.1;
/// Enough for a glide to end, and for two clicks not to be a double click.
const QUIET_FRAMES: usize = 7;

#[derive(Clone, Debug)]
pub(crate) struct Widget {
    pub(crate) name: String,
    pub(crate) rect: Rect,
    pub(crate) is_selected: bool,
}

pub(crate) struct Driver {
    pub(crate) harness: Harness<'static, Option<Window>>,
}

impl Driver {
    /// Opens the window, and goes on from a folder's report to its first graph.
    pub(crate) fn open(options: Options) -> Self {
        let mut driver = Self::at_first_screen(options);
        driver.leave_report();
        driver
    }

    pub(crate) fn leave_report(&mut self) {
        if self.find("Report of the run").is_some_and(|tab| tab.is_selected) {
            self.press(Modifiers::NONE, Key::O);
        }
    }

    pub(crate) fn at_first_screen(options: Options) -> Self {
        let mut options = Some(options);
        let draw =
            move |ui: &mut egui::Ui, window: &mut Option<Window>| match (options.take(), window) {
                (Some(options), window) => *window = Some(Window::new(ui.ctx(), options)),
                (None, window) => {
                    window.iter_mut().for_each(|window| window.ui(ui));
                    keep_copied_text(ui.ctx());
                }
            };
        let builder = Harness::builder().with_size(SCREEN).with_step_dt(SECONDS_A_FRAME);
        let mut driver =
            Self { harness: builder.allow_missing_glyphs().build_ui_state(draw, None) };
        driver.settle();
        driver
    }

    /// Draws frames until all background work is done and the picture is still.
    pub(crate) fn settle(&mut self) {
        let (started, mut quiet) = (Instant::now(), 0);
        while quiet < QUIET_FRAMES {
            assert!(started.elapsed() < PATIENCE, "the window never came to rest");
            self.harness.step();
            quiet += 1;
            if self.is_busy() {
                std::thread::sleep(Duration::from_millis(30));
                quiet = 0;
            }
        }
        self.harness.check_accessibility();
        assert!(self.find("⚠ Internal error").is_none(), "a background job panicked");
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.harness.state().as_ref().is_some_and(Window::is_busy)
    }

    /// Every widget that has a name, in the order of drawing.
    pub(crate) fn widgets(&self) -> Vec<Widget> {
        let named = self.harness.root().children_recursive().filter_map(|node| {
            let facts = node.accesskit_node();
            let name =
                if facts.role() == egui::Role::Label { facts.value() } else { facts.label() };
            let is_selected = facts.toggled() == Some(egui::accesskit::Toggled::True)
                || facts.is_selected() == Some(true);
            facts.bounding_box()?;
            Some(Widget { name: name?, rect: node.rect(), is_selected })
        });
        named.collect()
    }

    /// The widgets whose names fit a pattern, in which `*` stands for any text. One is implied at its end.
    pub(crate) fn all(&self, pattern: &str) -> Vec<Widget> {
        let fits = |name: &str| {
            let mut parts = pattern.split('*');
            let rest = name.strip_prefix(parts.next().unwrap_or_default());
            rest.and_then(|rest| parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1)))
                .is_some()
        };
        self.widgets().into_iter().filter(|widget| fits(&widget.name)).collect()
    }

    pub(crate) fn find(&self, pattern: &str) -> Option<Widget> {
        self.all(pattern).into_iter().next()
    }

    #[track_caller]
    pub(crate) fn get(&self, pattern: &str) -> Widget {
        let Some(widget) = self.find(pattern) else {
            let names: Vec<String> = self.widgets().into_iter().map(|widget| widget.name).collect();
            panic!("nothing is called {pattern:?} among {names:#?}")
        };
        widget
    }

    #[track_caller]
    pub(crate) fn click(&mut self, pattern: &str) {
        let rect = self.get(pattern).rect;
        // A line of source can be wider than its pane, so its middle may be out of view.
        self.click_at(
            rect.left_center() + egui::vec2((rect.width() / 2.0).min(100.0), 0.0),
            1,
            Modifiers::NONE,
        );
        self.settle();
    }

    pub(crate) fn click_at(&mut self, position: Pos2, times: usize, modifiers: Modifiers) {
        self.harness.event(Event::ModifiersChanged(modifiers));
        self.harness.hover_at(position);
        for pressed in [true, false].repeat(times) {
            self.harness.event(Event::PointerButton {
                pos: position,
                button: PointerButton::Primary,
                pressed,
                modifiers,
            });
        }
        self.harness.event(Event::ModifiersChanged(Modifiers::NONE));
        self.harness.remove_cursor();
    }

    pub(crate) fn drag(
        &mut self,
        button: PointerButton,
        [from, to]: [Pos2; 2],
        modifiers: Modifiers,
    ) {
        self.harness.event(Event::ModifiersChanged(modifiers));
        for (pos, pressed) in [(from, true), (to, false)] {
            self.harness.hover_at(pos);
            self.harness.event(Event::PointerButton { pos, button, pressed, modifiers });
        }
        self.harness.event(Event::ModifiersChanged(Modifiers::NONE));
    }

    pub(crate) fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    pub(crate) fn type_text(&mut self, text: &str) {
        self.harness.event(Event::Text(text.to_owned()));
        self.settle();
    }

    pub(crate) fn clipboard(&self) -> String {
        self.harness.ctx.data(|data| data.get_temp(Id::unique("clipboard"))).unwrap_or_default()
    }

    pub(crate) fn search(&mut self, query: &str) {
        self.press(Modifiers::COMMAND, Key::F);
        self.type_text(query);
    }
}

fn keep_copied_text(context: &egui::Context) {
    for command in context.output(|output| output.commands.clone()) {
        if let egui::OutputCommand::CopyText(text) = command {
            context.data_mut(|data| data.insert_temp(Id::unique("clipboard"), text));
        }
    }
}

/// The walk-through, from picking primesNext to a source line's nodes.
///
/// `phase` is what the dump calls "Before lowering", and `host` the interpreter's language.
pub(crate) fn walk_through(window: &mut Driver, phase: &str, host: &str, host_extension: &str) {
    window.click("Compilation primesNext");
    window.click("Graph After TruffleTier");
    window.click(&format!("Graph {phase}"));
    assert!(window.get(&format!("Tab primesNext · {phase}")).is_selected);
    window.get("* nodes shown");

    window.search("LoadField");
    let result = window.get("Result * LoadField#").name;
    let node = result.trim_start_matches("Result ");
    window.click(&result);
    let focused = window.get(&format!("Focused node {node}")).rect;
    assert!(focused.center().distance(window.get("Graph canvas").rect.center()) < 1.0);
    window.get("class = LoadFieldNode");

    let frames = window.all(&format!("{host} frame "));
    let interpreter_frame = &frames[1].name;
    let guest_frame = window.get("sl frame sieve.sl:").name;
    let line_of = |frame: &str| frame.rsplit(':').next().unwrap_or_default().to_owned();

    window.click(interpreter_frame);
    assert!(
        window.get(&format!("*.{host_extension} line {}:", line_of(interpreter_frame))).is_selected
    );
    window.click(&guest_frame);
    let guest_line = format!("sieve.sl line {}:", line_of(&guest_frame));
    assert!(window.get(&guest_line).is_selected);

    window.press(Modifiers::NONE, Key::Escape);
    assert!(window.find("Focused node").is_none());
    window.click(&guest_line);
    window.get(&format!("* from sieve.sl:{}", line_of(&guest_frame)));
    let focused = window.get("Focused node ").name;
    assert!(window.get(&focused.replacen("Focused node", "Node", 1)).is_selected);
    window.get(&format!("sl frame sieve.sl:{}", line_of(&guest_frame)));
}
