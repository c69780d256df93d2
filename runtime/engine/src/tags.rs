//! What tools pick nodes by.

bitflags::bitflags! {
    /// What a node is to tools.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Tags: u16 {
        /// The whole of a function.
        const ROOT = 1;
        /// A place where a debugger steps and coverage counts.
        const STATEMENT = 1 << 1;
        /// Something that has a value.
        const EXPRESSION = 1 << 2;
        /// A call.
        const CALL = 1 << 3;
        /// A read of a variable.
        const READ = 1 << 4;
        /// A write of a variable, or a parameter getting its value.
        const WRITE = 1 << 5;
        /// A place where the program asks a debugger to stop.
        const HALT = 1 << 6;
        /// The root of a builtin that has no effect, and whose result depends on its arguments alone.
        const PURE = 1 << 7;
    }
}
