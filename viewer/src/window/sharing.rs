//! The commands that take an answer along: bookmarks, and copies as Markdown.

use seaglass_analysis::markdown;
use seaglass_analysis::stack::Stack;

use super::Window;
use crate::dialogs::{BundleDialog, Dialog, NoteDialog, Noted};
use crate::reading::Reading;

/// Why a command cannot be carried out.
type Done = Result<(), &'static str>;

impl Window {
    /// Runs a command, and tells the user if it cannot be.
    pub(super) fn attempt(&mut self, command: impl FnOnce(&mut Self) -> Done) {
        if let Err(reason) = command(self) {
            reason.clone_into(&mut self.workspace.news);
        }
    }

    /// With no node to mean, the function is meant.
    pub(super) fn bookmark_node(&mut self) -> Done {
        let Some((scene, node)) = self.pages.visible_tab().and_then(|tab| tab.focused_node())
        else {
            return self.bookmark_function();
        };
        let subject = scene.subject.clone();
        if !subject.place.subgraphs.is_empty()
            || subject.own_analysis().graph().node(node.id()).is_none()
        {
            return Err("Only a node of a phase itself takes a bookmark");
        }
        self.open_note(Noted::Node(subject, node.id()))
    }

    pub(super) fn bookmark_line(&mut self) -> Done {
        let (line, anchor) = match self.pages.visible_tab() {
            Some(tab) => (self.panes.marked_line(), Some(Ok(tab.showing().place.graph.clone()))),
            None => (self.panes.overview.marked_line(), self.panes.overview.anchor()),
        };
        let (line, anchor) = line.zip(anchor).ok_or("Choose a line of source first")?;
        self.open_note(Noted::Line(line, anchor))
    }

    pub(super) fn bookmark_function(&mut self) -> Done {
        let function = self.function_in_view().ok_or("Choose a function first")?;
        self.open_note(Noted::Function(function))
    }

    fn function_in_view(&self) -> Option<seaglass_analysis::run::Function> {
        let Some(tab) = self.pages.visible_tab() else { return self.panes.overview.function() };
        let library = &self.workspace.library;
        library.run().function_of(library.compilation_of(&tab.showing().place)?).cloned()
    }

    fn open_note(&mut self, noted: Noted) -> Done {
        let dialog = NoteDialog::on(noted, &self.workspace).ok_or("The run is still being read")?;
        self.dialog = Some(Dialog::Note(Box::new(dialog)));
        Ok(())
    }

    pub(super) fn export_bundle(&mut self) -> Done {
        let library = &self.workspace.library;
        if library.run().functions().is_empty() {
            return Err("Open a run first");
        }
        let place = self.pages.visible_tab().map(|tab| &tab.showing().place);
        let compilation = place.and_then(|place| library.compilation_of(place)).cloned();
        let dialog = BundleDialog::new(&self.workspace, self.function_in_view(), compilation);
        self.dialog = Some(Dialog::Bundle(Box::new(dialog)));
        Ok(())
    }

    /// In the listing that is a piece of it. Beside a picture it is the finding that is open, or
    /// else the selected node's stack.
    pub(super) fn copy_markdown(&mut self) -> Done {
        let page =
            self.pages.active().filter(|_| !self.pages.shows_report).ok_or("Open a graph first")?;
        let scene = page.tab.scene().ok_or("There is no picture yet")?;
        let (place, selection) = (&scene.subject.place, page.tab.selection());
        let origin = self.workspace.library.origin_of(place);
        let (what, text) = if page.reader.reading != Reading::Picture {
            let listing = page.reader.listing().ok_or("There is no code yet")?;
            let nodes = selection.focus().into_iter().chain(selection.ids());
            let lines: Vec<_> =
                nodes.filter_map(|id| listing.line_of(scene.subject.own_analysis(), id)).collect();
            ("code", markdown::listing(listing, page.reader.folding(), &lines, &origin))
        } else if let Some(finding) =
            self.panes.open_finding(&page.tab).filter(|_| self.shows_panes)
        {
            ("finding", markdown::finding(finding, &origin))
        } else {
            let (_, node) = page.tab.focused_origin().ok_or("Select a node first")?;
            let stack = Stack::in_graph(&scene.subject.analysis, node.id());
            if stack.rows().is_empty() {
                return Err("This node has no stack");
            }
            ("stack", markdown::stack(&stack, (node.id(), &node.name()), &origin))
        };
        self.workspace.copy_markdown(what, text);
        Ok(())
    }
}
