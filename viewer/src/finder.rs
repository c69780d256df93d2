//! Opening files from macOS's Finder, which sends an "open documents" Apple event and no arguments.

#![expect(unsafe_code, reason = "AppKit calls back into a class of ours")]

use std::cell::RefCell;
use std::path::PathBuf;

use objc2::rc::Retained;
use objc2::runtime::NSObject;
use objc2::{AnyThread, DefinedClass, define_class, msg_send, sel};
use objc2_foundation::{
    NSAppleEventDescriptor, NSAppleEventManager, NSNotification, NSNotificationCenter, ns_string,
};

const CORE_EVENT_CLASS: u32 = u32::from_be_bytes(*b"aevt");
const OPEN_DOCUMENTS: u32 = u32::from_be_bytes(*b"odoc");
const DIRECT_OBJECT: u32 = u32::from_be_bytes(*b"----");

#[derive(Default)]
struct Inbox {
    paths: RefCell<Vec<PathBuf>>,
    window: RefCell<Option<egui::Context>>,
}

define_class!(
    // SAFETY: `NSObject` asks nothing of a subclass, and this one has no `Drop`.
    #[unsafe(super(NSObject))]
    #[name = "SeaglassDocumentListener"]
    #[ivars = Inbox]
    struct Listener;

    impl Listener {
        /// By now AppKit has installed its own handler, and has not yet sent the first event.
        #[unsafe(method(willFinishLaunching:))]
        fn will_finish_launching(&self, _: &NSNotification) {
            let events = NSAppleEventManager::sharedAppleEventManager();
            // SAFETY: the method takes two descriptors, and each code is a `FourCharCode`.
            unsafe {
                msg_send![&events, setEventHandler: self, andSelector: sel!(openDocuments:reply:),
                    forEventClass: CORE_EVENT_CLASS, andEventID: OPEN_DOCUMENTS]
            }
        }

        #[unsafe(method(openDocuments:reply:))]
        fn open_documents(&self, event: &NSAppleEventDescriptor, _: Option<&NSAppleEventDescriptor>) {
            self.ivars().paths.borrow_mut().extend(documents_of(event));
            self.ivars().window.borrow().iter().for_each(egui::Context::request_repaint);
        }
    }
);

fn documents_of(event: &NSAppleEventDescriptor) -> Vec<PathBuf> {
    // SAFETY: the method takes a `FourCharCode`, and gives a descriptor or nil.
    let documents: Option<Retained<NSAppleEventDescriptor>> =
        unsafe { msg_send![event, paramDescriptorForKeyword: DIRECT_OBJECT] };
    let Some(documents) = documents else { return Vec::new() };
    // A list counts from 1. One document need not be in a list.
    let items =
        (1..=documents.numberOfItems()).filter_map(|index| documents.descriptorAtIndex(index));
    let items: Vec<_> =
        if documents.numberOfItems() == 0 { vec![documents.clone()] } else { items.collect() };
    items.iter().filter_map(|item| Some(item.fileURLValue()?.path()?.to_string().into())).collect()
}

/// The files that the Finder has asked to open. It is made on the main thread, before the window.
pub(crate) struct Finder(Retained<Listener>);

impl Finder {
    pub(crate) fn listen() -> Self {
        let listener = Listener::alloc().set_ivars(Inbox::default());
        // SAFETY: this is `NSObject`'s `init`, and the observer's method takes one notification.
        let listener = unsafe {
            let listener: Retained<Listener> = msg_send![super(listener), init];
            NSNotificationCenter::defaultCenter().addObserver_selector_name_object(
                &listener,
                sel!(willFinishLaunching:),
                Some(ns_string!("NSApplicationWillFinishLaunchingNotification")),
                None,
            );
            listener
        };
        // AppKit does not keep its handler alive.
        std::mem::forget(listener.clone());
        Self(listener)
    }

    /// Those that have come since the last time. The next will wake this window.
    pub(crate) fn take(&self, window: &egui::Context) -> Vec<PathBuf> {
        self.0.ivars().window.borrow_mut().get_or_insert_with(|| window.clone());
        self.0.ivars().paths.take()
    }
}
