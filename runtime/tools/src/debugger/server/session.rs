//! The frontend that lets each client in turn steer the debugger, on the program's thread.

use std::cell::RefCell;
use std::io;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::Instant;

use seaglass_engine::{Engine, GuestError};

use super::{Console, Dialect, Server, Start};
use crate::debugger::client::connection::{Accepting, GRACE, Incoming, Peer, Reception};
use crate::debugger::client::{Client, Order};
use crate::debugger::halting::termination;
use crate::debugger::{Debugger, Frontend, Notice, Reason, Resume, cdp, dap};

struct Host {
    dialect: Dialect,
    incoming: Receiver<Incoming>,
    client: RefCell<Option<Box<dyn Client>>>,
    /// Those that arose while the client was being answered wait here.
    notices: RefCell<Vec<Notice>>,
    console: Console,
}

impl Host {
    fn handle(&self, debugger: &Debugger<'_>, incoming: Incoming) -> Option<Order> {
        let order = match incoming {
            Incoming::Joined(peer) => {
                self.client.replace(Some(match self.dialect {
                    Dialect::DevTools { .. } => Box::new(cdp::DevTools::new(peer)),
                    Dialect::Adapter => Box::new(dap::Adapter::new(peer)),
                }));
                None
            }
            Incoming::Message(bytes) => self.with_client(|it| it.receive(debugger, &bytes))?,
            Incoming::Left => {
                self.client.take();
                debugger.stand_down();
                Some(Order::Resume(Resume::Continue))
            }
        };
        self.console.redirect(self.with_client(|client| client.printer()).flatten());
        self.deliver_notices(debugger);
        order
    }

    fn with_client<T>(&self, work: impl FnOnce(&mut dyn Client) -> T) -> Option<T> {
        self.client.borrow_mut().as_mut().map(|client| work(&mut **client))
    }

    fn deliver_notices(&self, debugger: &Debugger<'_>) {
        let Ok(mut client) = self.client.try_borrow_mut() else { return };
        let notices = self.notices.take();
        if let Some(client) = &mut *client {
            notices.into_iter().for_each(|notice| client.report_notice(debugger, notice));
        }
    }

    /// Answers messages, and waits for more.
    fn orders(&self, debugger: &Debugger<'_>) -> impl Iterator<Item = Order> {
        self.incoming.iter().filter_map(move |incoming| self.handle(debugger, incoming))
    }
}

impl Frontend for Host {
    fn halted(&self, debugger: &Debugger<'_>, reason: Reason) -> Resume {
        if self.with_client(|client| client.report_halt(debugger, reason)) != Some(true) {
            return Resume::Continue;
        }
        let resume = self.orders(debugger).find_map(|order| match order {
            Order::Resume(resume) => Some(resume),
            Order::Start { .. } => None,
        });
        self.with_client(|client| client.report_resumption());
        resume.unwrap_or(Resume::Continue)
    }

    fn noticed(&self, debugger: &Debugger<'_>, notice: Notice) {
        self.notices.borrow_mut().push(notice);
        self.deliver_notices(debugger);
    }

    fn interrupted(&self, debugger: &Debugger<'_>) -> Result<(), GuestError> {
        for incoming in self.incoming.try_iter() {
            if let Some(Order::Resume(Resume::Terminate)) = self.handle(debugger, incoming) {
                debugger.stand_down();
                return Err(termination());
            }
        }
        Ok(())
    }
}

/// A server that is attached to an engine.
pub struct Session<'engine> {
    debugger: Debugger<'engine>,
    host: Rc<Host>,
    is_terminated: bool,
    _accepting: Accepting,
}

impl<'engine> Session<'engine> {
    pub(super) fn open(server: &Server, engine: &'engine Engine, start: Start) -> io::Result<Self> {
        let dialect = server.dialect.clone();
        let read = move |reception: &Reception, peer: &Arc<Peer>| match &dialect {
            Dialect::DevTools { path } => cdp::socket::serve(reception, peer, path),
            Dialect::Adapter => dap::socket::serve(reception, peer),
        };
        let (accepting, incoming) =
            Accepting::start(&server.listener, Box::new(read), engine.interrupter())?;
        let host = Rc::new(Host {
            dialect: server.dialect.clone(),
            incoming,
            client: RefCell::default(),
            notices: RefCell::default(),
            console: server.console.clone(),
        });
        let debugger = Debugger::install(engine, host.clone());
        debugger.stand_down();

        let order = if start == Start::AtOnce { None } else { host.orders(&debugger).next() };
        if let Some(Order::Start { halts }) = order
            && halts.unwrap_or(start == Start::Suspended)
        {
            debugger.halt_on_entry();
        }
        let is_terminated = matches!(order, Some(Order::Resume(Resume::Terminate)));
        Ok(Self { debugger, host, is_terminated, _accepting: accepting })
    }

    /// Runs the program, unless the client has called it off, and tells the client how it ended.
    pub fn run(self, program: impl FnOnce() -> Result<(), GuestError>) -> Result<(), GuestError> {
        let outcome = if self.is_terminated { Err(termination()) } else { program() };
        let status = outcome.as_ref().err().map_or(0, |error| error.exit_status().unwrap_or(1));
        let Self { debugger, host, .. } = &self;
        if let Some(failure) = outcome.as_ref().err().filter(|it| it.exit_status().is_none()) {
            host.noticed(debugger, Notice::Warning(failure.to_string()));
        }
        host.with_client(|client| client.report_exit(status));

        let deadline = Instant::now() + GRACE;
        while host.client.borrow().is_some()
            && let Some(time_left) = deadline.checked_duration_since(Instant::now())
            && let Ok(incoming) = host.incoming.recv_timeout(time_left)
        {
            host.handle(debugger, incoming);
        }
        debugger.stand_down();
        outcome
    }
}
