//! A graph, with its listing.

use seaglass_analysis::Analysis;
use seaglass_analysis::listing::Listing;

pub(super) struct Code {
    pub(super) analysis: Analysis,
    pub(super) listing: Listing,
}
