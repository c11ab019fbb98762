//! How strong a space's memories are, taken together.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::store::{SpaceDb, View};
use crate::{Curve, Kind, Result};

/// Some memories, by strength and by use.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Bands {
    /// How many there are.
    pub count: u64,
    /// How many have a strength of 0.8 or more.
    pub strong: u64,
    /// From 0.3 to 0.8.
    pub medium: u64,
    /// From 0.1 to 0.3.
    pub weak: u64,
    /// Under 0.1.
    pub fading: u64,
    /// Their mean strength.
    pub mean: f64,
    /// How often they were asked for, in all.
    pub recalls: u64,
    /// How often the one most asked for was.
    pub most_recalls: u32,
}

impl Bands {
    fn add(&mut self, strength: f64, recalls: u32) {
        match strength {
            0.8.. => self.strong += 1,
            0.3.. => self.medium += 1,
            0.1.. => self.weak += 1,
            _ => self.fading += 1,
        }
        self.count += 1;
        self.mean += (strength - self.mean) / self.count as f64;
        self.recalls += u64::from(recalls);
        self.most_recalls = self.most_recalls.max(recalls);
    }
}

/// How strong the memories that a read can find are.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Strengths {
    /// All of them.
    pub all: Bands,
    /// By kind.
    #[cfg_attr(feature = "openapi", schema(value_type = BTreeMap<String, Bands>))]
    pub kinds: BTreeMap<Kind, Bands>,
    /// By the agent that took part. Memories without one are under the empty name.
    pub agents: BTreeMap<String, Bands>,
}

impl Strengths {
    pub(crate) fn read(db: SpaceDb<'_>, view: &View, curve: Curve) -> Result<Self> {
        let mut strengths = Self::default();
        db.each_trace(view, |row| {
            let strength = curve.strength_of(&row.trace, view.moment);
            let Self { all, kinds, agents } = &mut strengths;
            for bands in [
                all,
                kinds.entry(row.kind).or_default(),
                agents.entry(row.agent.unwrap_or_default()).or_default(),
            ] {
                bands.add(strength, row.recalls);
            }
        })?;
        Ok(strengths)
    }
}
