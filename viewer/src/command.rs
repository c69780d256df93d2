//! What the user can ask for by name or by key. The menus, the key handler and the help overlay
//! all read this one table, so they cannot disagree.

use egui::{Event, Key, KeyboardShortcut, Modifiers};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Command {
    OpenFiles,
    OpenFolder,
    OpenPath,
    CompareRuns,
    Export,
    ExportBundle,
    BookmarkNode,
    BookmarkLine,
    BookmarkFunction,
    CopyMarkdown,
    Preferences,
    Quit,
    Search,
    FilterCompilations,
    ToggleReport,
    ToggleListing,
    ToggleMachineCode,
    CopyListing,
    PreviousPhase,
    NextPhase,
    ToggleDiff,
    StepUp,
    StepDown,
    StepLeft,
    StepRight,
    NextSelected,
    PreviousSelected,
    ClearSelection,
    OpenInEditor,
    Extract,
    Hide,
    ShowAll,
    ExpandInputs,
    ExpandUsers,
    FoldLoop,
    FoldCall,
    UnfoldAll,
    Undo,
    Redo,
    ZoomIn,
    ZoomOut,
    ZoomToFit,
    Centre,
    NextStyle,
    Rules,
    ToggleMap,
    ToggleLegend,
    TogglePanes,
    ToggleTheme,
    NewTab,
    CloseTab,
    NextTab,
    SideBySide,
    Help,
}

pub(crate) struct Binding {
    pub(crate) command: Command,
    pub(crate) label: &'static str,
    pub(crate) keys: &'static [KeyboardShortcut],
}

const fn bare(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::NONE, key)
}

const fn shift(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::SHIFT, key)
}

const fn ctrl(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

const fn ctrl_shift(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key)
}

/// macOS keeps Cmd+H for hiding the application.
const CONTROL_H: KeyboardShortcut = KeyboardShortcut::new(Modifiers::CTRL, Key::H);

const fn bind(command: Command, label: &'static str, keys: &'static [KeyboardShortcut]) -> Binding {
    Binding { command, label, keys }
}

/// The bindings, under the titles that the help overlay gives them.
pub(crate) const GROUPS: &[(&str, &[Binding])] = {
    use Command::*;
    &[
        (
            "Files and notes",
            &[
                bind(OpenFiles, "Open files…", &[ctrl(Key::O)]),
                bind(OpenFolder, "Open folder…", &[ctrl_shift(Key::O)]),
                bind(OpenPath, "Open a typed path…", &[ctrl(Key::L)]),
                bind(CompareRuns, "Compare with another run…", &[ctrl(Key::D)]),
                bind(Export, "Export picture…", &[ctrl(Key::E)]),
                bind(ExportBundle, "Export bundle…", &[ctrl_shift(Key::E)]),
                bind(BookmarkNode, "Bookmark the node…", &[bare(Key::B)]),
                bind(BookmarkLine, "Bookmark the source line…", &[shift(Key::B)]),
                bind(BookmarkFunction, "Bookmark the function…", &[ctrl(Key::B)]),
                bind(CopyMarkdown, "Copy as Markdown", &[shift(Key::M)]),
                bind(Preferences, "Settings…", &[ctrl(Key::Comma)]),
                bind(Quit, "Quit", &[ctrl(Key::Q)]),
            ],
        ),
        (
            "Finding your way",
            &[
                bind(ToggleReport, "Report, or back to the graph", &[bare(Key::O)]),
                bind(ToggleListing, "Code, or back to the picture", &[bare(Key::K)]),
                bind(ToggleMachineCode, "Machine code beside the code", &[shift(Key::K)]),
                bind(CopyListing, "Copy the code", &[shift(Key::C)]),
                bind(Search, "Search nodes", &[bare(Key::Slash), ctrl(Key::F)]),
                bind(FilterCompilations, "Filter compilations", &[ctrl(Key::P)]),
                bind(PreviousPhase, "Previous phase", &[bare(Key::OpenBracket), bare(Key::PageUp)]),
                bind(NextPhase, "Next phase", &[bare(Key::CloseBracket), bare(Key::PageDown)]),
                bind(ToggleDiff, "Diff against the phase before", &[bare(Key::D)]),
                bind(StepUp, "Node above", &[bare(Key::ArrowUp)]),
                bind(StepDown, "Node below", &[bare(Key::ArrowDown)]),
                bind(StepLeft, "Node to the left", &[bare(Key::ArrowLeft)]),
                bind(StepRight, "Node to the right", &[bare(Key::ArrowRight)]),
                bind(NextSelected, "Next selected node", &[bare(Key::N)]),
                bind(PreviousSelected, "Previous selected node", &[shift(Key::N)]),
                bind(ClearSelection, "Select nothing", &[bare(Key::Escape)]),
                bind(OpenInEditor, "Open in editor", &[bare(Key::E)]),
            ],
        ),
        (
            "Showing less, and more",
            &[
                bind(Extract, "Extract selection", &[bare(Key::X), ctrl(Key::X)]),
                bind(Hide, "Hide selection", &[bare(Key::H), CONTROL_H]),
                bind(ShowAll, "Show all", &[bare(Key::A)]),
                bind(ExpandInputs, "Expand inputs", &[bare(Key::I)]),
                bind(ExpandUsers, "Expand users", &[bare(Key::U)]),
                bind(FoldLoop, "Fold or unfold loop", &[bare(Key::F)]),
                bind(FoldCall, "Fold or unfold inlined call", &[shift(Key::F)]),
                bind(UnfoldAll, "Unfold all", &[shift(Key::A)]),
                bind(Undo, "Undo", &[ctrl(Key::Z)]),
                bind(Redo, "Redo", &[ctrl_shift(Key::Z), ctrl(Key::Y)]),
            ],
        ),
        (
            "The picture",
            &[
                bind(ZoomIn, "Zoom in", &[bare(Key::Plus), bare(Key::Equals)]),
                bind(ZoomOut, "Zoom out", &[bare(Key::Minus)]),
                bind(ZoomToFit, "Zoom to fit", &[bare(Key::Z)]),
                bind(Centre, "Centre selection", &[bare(Key::C)]),
                bind(NextStyle, "Next style", &[bare(Key::S)]),
                bind(Rules, "Colour and hide rules…", &[bare(Key::R)]),
                bind(ToggleMap, "Overview map", &[bare(Key::M)]),
                bind(ToggleLegend, "Legend", &[bare(Key::L)]),
            ],
        ),
        (
            "The window",
            &[
                bind(NewTab, "Duplicate tab", &[ctrl(Key::T)]),
                bind(CloseTab, "Close tab", &[ctrl(Key::W)]),
                bind(NextTab, "Next tab", &[ctrl(Key::PageDown)]),
                bind(SideBySide, "Side by side", &[ctrl(Key::Backslash)]),
                bind(TogglePanes, "Only the graph", &[bare(Key::G)]),
                bind(ToggleTheme, "Light or dark", &[bare(Key::T)]),
                bind(Help, "Keys and mouse", &[bare(Key::Questionmark), bare(Key::F1)]),
            ],
        ),
    ]
};

fn bindings() -> impl Iterator<Item = &'static Binding> {
    GROUPS.iter().flat_map(|(_, bindings)| *bindings)
}

impl Command {
    fn binding(self) -> Option<&'static Binding> {
        bindings().find(|binding| binding.command == self)
    }

    pub(crate) fn label(self) -> &'static str {
        self.binding().map_or("", |binding| binding.label)
    }

    /// Its first key, as this platform writes it.
    pub(crate) fn key_text(self, context: &egui::Context) -> String {
        let first = self.binding().and_then(|binding| binding.keys.first());
        first.map(|shortcut| key_text(context, shortcut)).unwrap_or_default()
    }

    /// The commands whose keys were pressed in this frame. A text field keeps the keys that edit.
    pub(crate) fn take_pressed(context: &egui::Context, is_typing: bool) -> Vec<Self> {
        let command_of = |event: &Event| match *event {
            Event::Key { key, pressed: true, modifiers, .. } => Self::of_key(modifiers, key)
                .filter(|command| !is_typing || (modifiers.command && !command.edits_text())),
            // The platform turns this key into a clipboard event before we see it.
            Event::Cut if !is_typing => Self::of_key(Modifiers::COMMAND, Key::X),
            _ => None,
        };
        context.input_mut(|input| {
            let mut commands = Vec::new();
            for position in 0..input.events.len() {
                commands.extend(command_of(&input.events[position]));
                // What follows is for the field that gets the keyboard, but for the key's own letter.
                if commands.last().is_some_and(|command| command.opens_field()) {
                    let is_own = |text: &str| ["/", "b", "B"].contains(&text);
                    let own_text = matches!(input.events.get(position + 1), Some(Event::Text(text)) if is_own(text));
                    input.events.drain(position..=position + usize::from(own_text));
                    break;
                }
            }
            commands
        })
    }

    fn opens_field(self) -> bool {
        use Command::{BookmarkFunction, BookmarkLine, BookmarkNode, FilterCompilations, Search};
        matches!(self, Search | FilterCompilations | BookmarkNode | BookmarkLine | BookmarkFunction)
    }

    fn edits_text(self) -> bool {
        matches!(self, Self::Undo | Self::Redo | Self::Extract | Self::Hide | Self::CloseTab)
    }

    fn of_key(modifiers: Modifiers, key: Key) -> Option<Self> {
        // Many keyboards need Shift or AltGr to type a symbol, so the closest match wins.
        let candidates =
            bindings().flat_map(|binding| binding.keys.iter().map(move |keys| (binding, keys)));
        candidates
            .filter(|(_, keys)| {
                keys.logical_key == key && modifiers.matches_logically(keys.modifiers)
            })
            .max_by_key(|(_, keys)| keys.modifiers.shift)
            .map(|(binding, _)| binding.command)
    }
}

pub(crate) fn key_text(context: &egui::Context, shortcut: &KeyboardShortcut) -> String {
    let key = match shortcut.logical_key {
        Key::ArrowUp => "↑",
        Key::ArrowDown => "↓",
        Key::ArrowLeft => "←",
        Key::ArrowRight => "→",
        Key::Escape => "Esc",
        key => key.symbol_or_name(),
    };
    let is_mac = context.os() == egui::os::OperatingSystem::Mac;
    let modifiers = egui::ModifierNames::NAMES.format(&shortcut.modifiers, is_mac);
    if modifiers.is_empty() { key.to_owned() } else { format!("{modifiers}+{key}") }
}

/// A sentence that is written with "Ctrl", as this platform calls that key.
pub(crate) fn with_platform_keys(context: &egui::Context, text: &str) -> String {
    let is_mac = context.os() == egui::os::OperatingSystem::Mac;
    text.replace("Ctrl", &egui::ModifierNames::NAMES.format(&Modifiers::COMMAND, is_mac))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_reaches_its_own_command() {
        for binding in bindings() {
            for keys in binding.keys {
                assert_eq!(
                    Command::of_key(keys.modifiers, keys.logical_key),
                    Some(binding.command)
                );
            }
        }
    }

    #[test]
    fn a_symbol_that_needs_shift_still_works() {
        assert_eq!(Command::of_key(Modifiers::SHIFT, Key::Questionmark), Some(Command::Help));
    }
}
