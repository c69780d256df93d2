//! Gives the viewer a real window.

use crate::settings::SettingsFile;
use crate::{Options, Window, platform};

const SMALLEST_WINDOW: [f32; 2] = [640.0, 480.0];

/// Why no window could be opened.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Neither X11 nor Wayland is there.
    #[error("there is no display to open a window on: neither DISPLAY nor WAYLAND_DISPLAY is set")]
    NoDisplay,
    /// The window system or OpenGL refused.
    #[error("cannot open a window: {0}")]
    Refused(String),
}

/// Fails if it is plain, before anything is started, that [`open`] would find no display.
pub fn check_display() -> Result<(), Error> {
    if platform::has_display() { Ok(()) } else { Err(Error::NoDisplay) }
}

/// Opens the window, and returns when the user closes it. Call it once, on the main thread.
pub fn open(options: Options) -> Result<(), Error> {
    check_display()?;
    let (settings, complaint) = SettingsFile::load(options.settings_file.clone());
    let icon = eframe::icon_data::from_png_bytes(include_bytes!("../assets/seaglass.png"));
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("seaglass")
        .with_inner_size(settings.stored().window_size)
        .with_min_inner_size(SMALLEST_WINDOW)
        .with_icon(icon.unwrap_or_default());
    let native = eframe::NativeOptions { viewport, ..eframe::NativeOptions::default() };
    #[cfg(target_os = "macos")]
    let finder = crate::finder::Finder::listen();
    let create: eframe::AppCreator = Box::new(|creation| {
        let window = Window::with_settings(&creation.egui_ctx, options, settings, complaint);
        Ok(Box::new(App {
            window,
            size: None,
            #[cfg(target_os = "macos")]
            finder,
        }))
    });
    eframe::run_native("Seaglass", native, create).map_err(|error| Error::Refused(cause_of(&error)))
}

/// The message without the place in its own source that `winit` puts in front.
fn cause_of(error: &eframe::Error) -> String {
    let message = error.to_string();
    let after_place = message.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": "));
    after_place.map_or(message.clone(), |(_, cause)| cause.to_owned())
}

struct App {
    window: Window,
    size: Option<egui::Vec2>,
    #[cfg(target_os = "macos")]
    finder: crate::finder::Finder,
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let size = ui.ctx().viewport_rect().size();
        // It has been cut to the monitor's size, which leaves no room for its frame or a task bar.
        let monitor = ui.input(|input| input.viewport().monitor_size);
        if self.size.is_none() && monitor.is_some_and(|monitor| size.y >= monitor.y) {
            ui.ctx().send_viewport_cmd(egui::ViewportCommand::Maximized(true));
        }
        self.size = Some(size * ui.ctx().zoom_factor());
        #[cfg(target_os = "macos")]
        self.window.open_paths(self.finder.take(ui.ctx()));
        self.window.ui(ui);
    }

    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        visuals.panel_fill.to_normalized_gamma_f32()
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        if let Some(Err(error)) = self.size.map(|size| self.window.remember_size(size)) {
            eprintln!("warning: {error}");
        }
    }
}
