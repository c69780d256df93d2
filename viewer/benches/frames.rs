//! Measures the CPU time of a frame, from input to triangles, while a graph is panned and zoomed.
//!
//!     cargo bench -p seaglass-viewer --bench frames -- FILE:GRAPH
//!
//! The whole window is drawn, at 1920 by 1080, in each style. With no address it takes the sample.

use std::error::Error;
use std::time::Duration;

use cpu_time::ThreadTime;
use egui::{Event, Key, Modifiers, MouseWheelUnit, Pos2, Rect, Vec2, pos2, vec2};
use seaglass_analysis::simplify::Style;
use seaglass_formats::Address;
use seaglass_viewer::{Options, Window};

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../samples/graalvm");
const SCREEN: Vec2 = vec2(1920.0, 1080.0);
const ON_THE_CANVAS: Pos2 = pos2(900.0, 400.0);
const ON_THE_MACHINE_CODE: Pos2 = pos2(1300.0, 400.0);
/// Enough frames for any animation to end.
const QUIET_FRAMES: usize = 30;
/// Each step zooms out by 6%, so these go from life size to a four-thousandth of it.
const ZOOM_STEPS: usize = 135;
const ZOOM_FACTOR: f32 = 0.94;
const PAN_STEPS: usize = 100;

struct Bench {
    context: egui::Context,
    window: Window,
    pointer: Pos2,
}

impl Bench {
    fn frame(&mut self, events: Vec<Event>) -> Duration {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, SCREEN));
        let input = egui::RawInput { screen_rect, events, ..Default::default() };
        let started = ThreadTime::now();
        let mut output = self.context.run_ui(input, |ui| self.window.ui(ui));
        output.textures_delta.clear();
        std::hint::black_box(self.context.tessellate(output.shapes, output.pixels_per_point));
        started.elapsed()
    }

    fn settle(&mut self) {
        let mut quiet = 0;
        while quiet < QUIET_FRAMES {
            self.frame(Vec::new());
            quiet += 1;
            if self.window.is_busy() {
                std::thread::sleep(Duration::from_millis(50));
                quiet = 0;
            }
        }
    }

    fn press(&mut self, key: Key) {
        self.press_with(Modifiers::NONE, key);
    }

    fn press_with(&mut self, modifiers: Modifiers, key: Key) {
        let event =
            |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.frame(vec![event(true), event(false)]);
        self.settle();
    }

    /// Draws a frame for each event, and prints a row of the table.
    fn measure(&mut self, style: &str, gesture: &str, events: impl Iterator<Item = Event>) {
        let pointer = Event::PointerMoved(self.pointer);
        let mut times: Vec<Duration> =
            events.map(|event| self.frame(vec![pointer.clone(), event])).collect();
        times.sort();
        let [median, slow, worst] = [50, 95, 100]
            .map(|percent| times[(times.len() - 1) * percent / 100].as_secs_f64() * 1e3);
        println!("| {style} | {gesture} | {median:.1} | {slow:.1} | {worst:.1} |");
    }
}

fn scroll(down: f32) -> Event {
    Event::MouseWheel {
        unit: MouseWheelUnit::Point,
        delta: vec2(0.0, -down),
        phase: egui::TouchPhase::Move,
        source: egui::MouseWheelSource::Trackpad,
        modifiers: Modifiers::NONE,
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let address = std::env::args().skip(1).find(|argument| !argument.starts_with("--"));
    let options = Options::default().address(Address::parse(address.as_deref().unwrap_or(SAMPLE))?);
    let context = egui::Context::default();
    let mut bench =
        Bench { window: Window::new(&context, options), context, pointer: ON_THE_CANVAS };
    bench.settle();
    if address.is_none() {
        // A folder opens on its report.
        bench.press(Key::O);
    }
    // Selects the first node, which each style's measurements then start from.
    bench.press(Key::ArrowDown);

    println!("| Style | Gesture | Median, ms | 95th percentile | Worst |\n|---|---|---|---|---|");
    for &style in Style::ALL {
        bench.press(Key::C);
        bench.measure(style.name(), "pan", std::iter::repeat_n(scroll(50.0), PAN_STEPS));
        let zoom = |factor| std::iter::repeat_n(Event::Zoom(factor), ZOOM_STEPS);
        bench.measure(
            style.name(),
            "zoom out and in",
            zoom(ZOOM_FACTOR).chain(zoom(ZOOM_FACTOR.recip())),
        );
        // Text gets crisp in the frames after a zoom.
        let resting =
            |_| std::iter::once(Event::Zoom(0.9)).chain(vec![Event::Zoom(1.0); QUIET_FRAMES]);
        bench.measure(style.name(), "zoom and rest", (0..8).flat_map(resting));
        bench.press(Key::Z);
        let to_and_fro = [scroll(2.0), scroll(-2.0)].into_iter().cycle().take(PAN_STEPS);
        bench.measure(style.name(), "pan the whole graph", to_and_fro);
        bench.press(Key::S);
    }
    bench.press(Key::K);
    bench.measure("listing", "scroll", std::iter::repeat_n(scroll(300.0), PAN_STEPS));
    // This needs a dump with a .cfg file beside it.
    bench.press_with(Modifiers::SHIFT, Key::K);
    bench.pointer = ON_THE_MACHINE_CODE;
    bench.measure("machine code", "scroll", std::iter::repeat_n(scroll(300.0), PAN_STEPS));
    Ok(())
}
