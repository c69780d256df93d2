//! The Seaglass window.
