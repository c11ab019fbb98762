//! Listing the forms of a statement without changing any.

use serde::{Deserialize, Serialize};

use crate::{Covered, Result, Selection, Show, Space, limits};

/// The forms of what a memory states.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Forms {
    /// The first thousand, with the memory itself and with hidden ones, in the spaces that the caller may read.
    pub forms: Vec<Covered>,
}

impl Space {
    /// The forms of what a memory states: its sentence, its fact, repeats, echoes and quotations in digests.
    pub fn forms(&self, request: &Show) -> Result<Forms> {
        let mut forms = self.covered(&Selection::ids([&request.id]), false)?;
        forms.truncate(limits::PAGE);
        Ok(Forms { forms })
    }
}
