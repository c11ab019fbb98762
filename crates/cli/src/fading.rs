//! The settings of fading, as the library takes them.

use std::str::FromStr;
use std::time::Duration;

use heirloom::{Curve, Weights};

use crate::settings::Settings;

const USUAL_HALF_LIFE: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// A curve, by its name in the settings.
#[derive(Clone, Copy)]
pub struct CurveName(Curve);

impl FromStr for CurveName {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(Self(match text.to_lowercase().as_str() {
            "ebbinghaus" | "default" => Curve::Ebbinghaus,
            "memvault" => Curve::MEMVAULT,
            "half-life" | "half_life" => Curve::HalfLife(USUAL_HALF_LIFE),
            "none" | "off" => Curve::None,
            _ => return Err("expected ebbinghaus, memvault, half-life or none"),
        }))
    }
}

/// Setting a half-life alone chooses that curve.
pub fn curve(settings: &Settings) -> Curve {
    match (settings.fading.map(|name| name.0), settings.half_life) {
        (None | Some(Curve::HalfLife(_)), Some(length)) => Curve::HalfLife(length.0),
        (curve, _) => curve.unwrap_or_default(),
    }
}

pub fn weights(settings: &Settings) -> Weights {
    let mut weights = Weights::default();
    weights.relevance = settings.relevance_weight.unwrap_or(weights.relevance);
    weights.recency = settings.recency_weight.unwrap_or(weights.recency);
    weights.importance = settings.importance_weight.unwrap_or(weights.importance);
    weights
}
