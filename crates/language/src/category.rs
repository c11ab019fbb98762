//! What sort of thing a fact says.

use serde::{Deserialize, Serialize};

/// What sort of thing a fact says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Category {
    /// A like, a dislike or a favourite.
    Preference,
    /// Something chosen or settled.
    Decision,
    /// How someone or something is: a home, a habit, a setting, a possession.
    Attribute,
    /// Who is what to whom.
    Relationship,
    /// Something that happened.
    Event,
    /// Something intended or scheduled.
    Plan,
    /// A standing instruction to the assistant.
    Instruction,
    /// An allergy, a condition, a medicine or a diet.
    Health,
    /// Who someone is: name, occupation, origin, languages.
    Identity,
    /// None of the others.
    #[default]
    Other,
}

impl Category {
    const ALL: [Self; 10] = [
        Self::Preference,
        Self::Decision,
        Self::Attribute,
        Self::Relationship,
        Self::Event,
        Self::Plan,
        Self::Instruction,
        Self::Health,
        Self::Identity,
        Self::Other,
    ];

    /// The name that it has in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Preference => "preference",
            Self::Decision => "decision",
            Self::Attribute => "attribute",
            Self::Relationship => "relationship",
            Self::Event => "event",
            Self::Plan => "plan",
            Self::Instruction => "instruction",
            Self::Health => "health",
            Self::Identity => "identity",
            Self::Other => "other",
        }
    }
}

impl std::fmt::Display for Category {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.pad(self.as_str())
    }
}

impl std::str::FromStr for Category {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL
            .into_iter()
            .find(|category| category.as_str().eq_ignore_ascii_case(name))
            .ok_or_else(|| {
                format!(
                    "unknown category \"{name}\"; use one of {}",
                    Self::ALL.map(Self::as_str).join(", ")
                )
            })
    }
}
