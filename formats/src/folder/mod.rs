//! Folders of dumps: finding and opening their files, following them as they grow, and making
//! new ones.

mod create;
mod find;
mod follow;
mod listen;
mod open;

pub use create::DumpFolder;
pub use find::{dump_files, listing_order};
pub use follow::{Change, Follower};
pub use listen::Listener;
pub use open::{open_all, open_in_order, open_logs};
