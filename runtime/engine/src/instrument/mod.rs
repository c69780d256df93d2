//! Instrumentation: how tools watch and steer a program, in any guest language.
//!
//! Every node has a [`Probe`], which all split copies of its function share. A tool attaches an
//! instrument to a probe, and gets an [`Attached`] handle with which to dispose of it. Both may
//! happen at any time, and both invalidate the code that was compiled from that function. A probe
//! with nothing attached leaves no trace in compiled code.
//!
//! | Instrument | Attached with | Gets |
//! |---|---|---|
//! | counter | [`Probe::attach_counter`] | an increment, inline |
//! | simple | [`Probe::attach_simple`] | the events |
//! | standard | [`Probe::attach_listener`] | also the frame, and a say in the node's value |
//! | advanced | [`Probe::attach_advanced`] | the value of a guest expression, compiled inline |
//!
//! [`Engine::bind`](crate::Engine::bind) keeps instruments on all code, including what is defined later.
//! [`Engine::set_trap`](crate::Engine::set_trap) and [`Engine::install_tool`](crate::Engine::install_tool) build on that.
//!
//! Disposing takes the handle, so it cannot happen twice:
//!
//! ```compile_fail,E0382
//! # use seaglass_engine::{Engine, instrument::Attached};
//! fn twice(engine: &Engine, instrument: Attached) {
//!     instrument.dispose(engine);
//!     instrument.dispose(engine);
//! }
//! ```

mod binding;
mod kinds;
mod tool;
mod trap;

pub use self::binding::{Binding, Subscription};
pub use self::kinds::{AdvancedListener, SimpleListener};
pub use self::tool::{Installed, Tool};
pub(crate) use self::trap::TrapListener;
pub use self::trap::{Trap, TrapInUse};
pub use crate::engine::{Attached, Event, Exited, ExpressionListener, Listener, Probe, Reaction};
