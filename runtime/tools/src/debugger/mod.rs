//! A debugger, and the protocols that editors and browsers drive it with.
