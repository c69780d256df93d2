//! The versions of BGV, and how they differ.

use std::fmt;

/// A version of the format. The minor number never changes the layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    /// The major number.
    pub major: u8,
    /// The minor number.
    pub minor: u8,
}

impl Version {
    /// The oldest that can be read.
    pub(crate) const OLDEST: Self = Self { major: 1, minor: 0 };
    /// The newest that can be read.
    pub(crate) const NEWEST: Self = Self { major: 8, minor: 0 };
    /// The one that is written: the newest that both IGV and Seafoam read.
    pub(crate) const WRITTEN: Self = Self { major: 7, minor: 0 };

    pub(crate) fn is_readable(self) -> bool {
        (Self::OLDEST..=Self::NEWEST).contains(&self)
    }

    /// Before this, a title is one string, and a node class names its class inline.
    pub(crate) fn has_formatted_titles(self) -> bool {
        self.major >= 2
    }

    /// Before this, a title's arguments are bare pool objects.
    pub(crate) fn has_tagged_arguments(self) -> bool {
        self.major >= 3
    }

    /// Before this, a frame has one file name and line.
    pub(crate) fn has_location_lists(self) -> bool {
        self.major >= 6
    }

    pub(crate) fn has_document_properties(self) -> bool {
        self.major >= 7
    }

    pub(crate) fn has_long_property_counts(self) -> bool {
        self.major >= 8
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{}", self.major, self.minor)
    }
}
