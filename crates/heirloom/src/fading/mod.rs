//! Memories lose strength unless they are used. Strength is never stored: it follows from times and counts.

mod bands;
mod forecast;
mod prune;

pub use bands::{Bands, Strengths};
pub use forecast::{Forecast, ForecastPoint};
pub use prune::{Prune, Pruned};

/// Under this strength a memory has faded: it leaves the profile, and `prune` forgets it.
pub(crate) const FADED: f64 = 0.05;
