//! Runs self-specialising syntax trees and compiles them by partial evaluation.
