//! The window's fonts, spacing and colours. The graph's own colours belong to `seaglass-layout`.

use std::sync::Arc;

use egui::epaint::text::{FallbackRequest, FontInsert};
use egui::{Color32, CornerRadius, FontFamily, FontId, Margin, Shadow, Stroke, TextStyle, vec2};
use seaglass_layout::SystemFont;
use seaglass_layout::paint::Colour;

const STRONG_FAMILY: &str = "Inter SemiBold";

pub(crate) const BODY: FontId = FontId::proportional(13.0);
pub(crate) const SMALL: FontId = FontId::proportional(11.5);
pub(crate) const CODE_SIZE: f32 = 12.0;
pub(crate) const CODE: FontId = FontId::monospace(CODE_SIZE);
pub(crate) const SMALL_CODE: FontId = FontId::monospace(11.0);
/// The width of a character of code, as a share of the font's size.
pub(crate) const CODE_ADVANCE: f32 = 0.603;
pub(crate) const RADIUS: u8 = 5;

pub(crate) fn strong(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(STRONG_FAMILY.into()))
}

/// One of a picture's colours, as egui takes it.
pub(crate) fn colour(colour: Colour) -> Color32 {
    Color32::from_rgb(colour.r, colour.g, colour.b)
}

/// The colours of one theme. Added and removed are blue and orange, which every eye tells apart.
pub(crate) struct Colours {
    /// Bars and pane headings.
    pub(crate) chrome: Color32,
    pub(crate) panel: Color32,
    /// Text fields and source code.
    pub(crate) well: Color32,
    pub(crate) border: Color32,
    pub(crate) hover: Color32,
    pub(crate) selected: Color32,
    pub(crate) text: Color32,
    pub(crate) weak: Color32,
    pub(crate) faint: Color32,
    pub(crate) accent: Color32,
    /// Search hits and the exact expression.
    pub(crate) mark: Color32,
    pub(crate) warning: Color32,
    pub(crate) error: Color32,
    pub(crate) added: Color32,
    pub(crate) removed: Color32,
    pub(crate) keyword: Color32,
    pub(crate) string: Color32,
    pub(crate) number: Color32,
    pub(crate) type_name: Color32,
    pub(crate) function: Color32,
}

const fn rgb(hex: u32) -> Color32 {
    let [_, red, green, blue] = hex.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

const DARK: Colours = Colours {
    chrome: rgb(0x20252c),
    panel: rgb(0x1a1e24),
    well: rgb(0x14171c),
    border: rgb(0x323943),
    hover: rgb(0x2b323b),
    selected: rgb(0x1b4648),
    text: rgb(0xdde3ea),
    weak: rgb(0x9aa5b3),
    faint: rgb(0x737e8c),
    accent: rgb(0x4fd6c4),
    mark: rgb(0xf2c14e),
    warning: rgb(0xf2c14e),
    error: rgb(0xff8a7a),
    added: rgb(0x6cb6ff),
    removed: rgb(0xf69d50),
    keyword: rgb(0xc9a0f5),
    string: rgb(0x9ed08b),
    number: rgb(0xf2ad76),
    type_name: rgb(0x6fd3d0),
    function: rgb(0x85b7f7),
};

const LIGHT: Colours = Colours {
    chrome: rgb(0xedf0f3),
    panel: rgb(0xf8f9fb),
    well: rgb(0xffffff),
    border: rgb(0xd3d9e0),
    hover: rgb(0xe2e7ec),
    selected: rgb(0xc9ece6),
    text: rgb(0x1c232b),
    weak: rgb(0x55606d),
    faint: rgb(0x7a8491),
    accent: rgb(0x067a6f),
    mark: rgb(0xe0a000),
    warning: rgb(0x946200),
    error: rgb(0xc0311f),
    added: rgb(0x0a62c9),
    removed: rgb(0xb54d00),
    keyword: rgb(0x7a35c2),
    string: rgb(0x27702a),
    number: rgb(0xa84e00),
    type_name: rgb(0x08737a),
    function: rgb(0x1a5cb8),
};

pub(crate) fn colours(ui: &egui::Ui) -> &'static Colours {
    if ui.visuals().dark_mode { &DARK } else { &LIGHT }
}

/// Sets the fonts and both themes up. The fonts can be used from the next frame on.
pub(crate) fn install(context: &egui::Context) {
    context.set_fonts(fonts());
    context.add_font_provider(Arc::new(system_font));
    context.all_styles_mut(set_metrics);
    context.style_mut_of(egui::Theme::Dark, |style| set_colours(&mut style.visuals, &DARK));
    context.style_mut_of(egui::Theme::Light, |style| set_colours(&mut style.visuals, &LIGHT));
}

fn fonts() -> egui::FontDefinitions {
    let regular: &[u8] = include_bytes!("../assets/Inter-Regular.otf");
    let semibold: &[u8] = include_bytes!("../assets/Inter-SemiBold.otf");
    let mut fonts = egui::FontDefinitions::default();
    // The code font covers the most symbols and scripts, so it backs the others up.
    let fallbacks = fonts.families.get(&FontFamily::Monospace).cloned().unwrap_or_default();
    for (name, bytes, family) in [
        ("Inter", regular, FontFamily::Proportional),
        (STRONG_FAMILY, semibold, FontFamily::Name(STRONG_FAMILY.into())),
    ] {
        fonts.font_data.insert(name.into(), Arc::new(egui::FontData::from_static(bytes)));
        fonts.families.insert(family, [&[name.to_owned()], &fallbacks[..]].concat());
    }
    fonts.families.entry(FontFamily::Monospace).or_default().push("Inter".into());
    fonts
}

/// An installed font for a letter that the bundled ones lack: the one that an export would use.
fn system_font(request: &FallbackRequest) -> Option<FontInsert> {
    let font = SystemFont::having(request.cluster.chars().next()?)?;
    let data = egui::FontData::from_blob(Arc::new(font.bytes().clone()), font.index());
    Some(FontInsert::new(font.name(), data, Vec::new()))
}

fn set_metrics(style: &mut egui::Style) {
    style.text_styles = [
        (TextStyle::Body, BODY),
        (TextStyle::Button, BODY),
        (TextStyle::Small, SMALL),
        (TextStyle::Monospace, CODE),
        (TextStyle::Heading, strong(16.0)),
    ]
    .into();
    style.spacing.item_spacing = vec2(6.0, 4.0);
    style.spacing.button_padding = vec2(8.0, 3.0);
    style.spacing.interact_size.y = 22.0;
    style.spacing.menu_margin = Margin::same(6);
    style.spacing.tooltip_width = 440.0;
    style.spacing.combo_height = 480.0;
    style.spacing.scroll.fade.strength = 0.0;
    style.interaction.tooltip_delay = 0.35;
    style.interaction.selectable_labels = false;
    // A blinking cursor would keep an idle window drawing.
    style.visuals.text_cursor.blink = false;
}

fn set_colours(visuals: &mut egui::Visuals, colours: &Colours) {
    let border = Stroke::new(1.0, colours.border);
    let shade = Color32::from_black_alpha(if visuals.dark_mode { 110 } else { 36 });
    visuals.panel_fill = colours.panel;
    visuals.window_fill = if visuals.dark_mode { colours.chrome } else { colours.well };
    visuals.window_stroke = border;
    visuals.popup_shadow = Shadow { offset: [0, 4], blur: 16, spread: 0, color: shade };
    visuals.window_shadow = visuals.popup_shadow;
    visuals.extreme_bg_color = colours.well;
    visuals.faint_bg_color = colours.chrome;
    visuals.weak_text_color = Some(colours.weak);
    visuals.hyperlink_color = colours.accent;
    visuals.warn_fg_color = colours.warning;
    visuals.error_fg_color = colours.error;
    visuals.selection.bg_fill = colours.selected;
    visuals.selection.stroke = Stroke::new(1.0, colours.accent);
    visuals.text_cursor.stroke = Stroke::new(1.5, colours.accent);
    let widgets = &mut visuals.widgets;
    for (widget, fill) in [
        (&mut widgets.noninteractive, colours.panel),
        (&mut widgets.inactive, colours.panel),
        (&mut widgets.hovered, colours.hover),
        (&mut widgets.active, colours.selected),
        (&mut widgets.open, colours.hover),
    ] {
        widget.weak_bg_fill = fill;
        widget.bg_fill = fill;
        widget.bg_stroke = border;
        widget.fg_stroke = Stroke::new(1.0, colours.text);
        widget.corner_radius = CornerRadius::same(RADIUS);
        widget.expansion = 0.0;
    }
}
