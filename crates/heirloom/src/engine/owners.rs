//! Reading and setting whose a space is.

use serde::{Deserialize, Serialize};

use crate::model::{Ownership, is_named_after};
use crate::store::Db;
use crate::{Engine, Error, ErrorCode, Result, Space, limits};

/// Says whose a space is.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SetOwner {
    /// The person that it belongs to, by the name that their tokens have or will have.
    pub person: Option<String>,
    /// It is a team's, so each token's holder has facts of their own. Give this or `person`.
    pub team: bool,
}

/// Whose a space is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Owner {
    /// What any token writes without a `speaker` is about one person.
    pub personal: bool,
    /// That person's name, if it is known.
    pub person: Option<String>,
    /// This is settled. Otherwise it is inferred from the tokens that use the space, and may change with them.
    pub settled: bool,
}

impl From<Ownership> for Owner {
    fn from(ownership: Ownership) -> Self {
        Self {
            personal: ownership.is_personal(),
            person: ownership.person().map(str::to_owned),
            settled: matches!(ownership, Ownership::Owned(_) | Ownership::Team),
        }
    }
}

impl Space {
    /// Whose space this is.
    pub fn owner(&self) -> Result<Owner> {
        self.read(|db| match db.ownership()? {
            Ownership::Unknown => {
                let granted = db.unconfined().granted_owner(self.name())?;
                Ok(granted.map_or(Ownership::Unknown, Ownership::Owned).into())
            }
            known => Ok(known.into()),
        })
    }

    /// Gives the space to a person or a team, and creates it if need be. What it holds is attributed again.
    pub fn set_owner(&self, request: &SetOwner) -> Result<Owner> {
        let ownership = match (&request.person, request.team) {
            (Some(person), false) => Ownership::Owned(limits::person(person)?.to_owned()),
            (None, true) => Ownership::Team,
            _ => {
                return Err(Error::invalid(
                    "person",
                    "or `team` must be given, and not both",
                ));
            }
        };
        self.write(|db| {
            db.unconfined()
                .grant_ownership(self.name(), ownership.person())?;
            self.change_ownership(db, &ownership)
        })?;
        Ok(ownership.into())
    }

    /// Updates whose space this is, after a token of this person's has come to name it.
    pub(super) fn admit_holder(&self, db: Db<'_>, person: &str, as_owner: bool) -> Result<()> {
        let space = db.locked_space(self.name())?;
        let known = match (space.ownership()?, db.granted_owner(self.name())?) {
            (settled @ (Ownership::Owned(_) | Ownership::Team), _) => Some(settled),
            (_, granted) => granted.map(Ownership::Owned),
        };
        let owns = match known {
            None => as_owner || is_named_after(self.name(), person),
            Some(known) if known.person() == Some(person) => true,
            Some(_) if as_owner => {
                let message = format!("space `{}` is another person's or a team's", self.name());
                return Err(Error::new(ErrorCode::Conflict, message)
                    .with_hint("change that with `heirloom space owner` first"));
            }
            Some(_) => false,
        };
        if owns {
            db.grant_ownership(self.name(), Some(person))?;
        }
        self.infer_ownership(space, None).map(drop)
    }
}

impl Engine {
    /// Finds the owners of the spaces that were made before format 11.
    pub(super) fn find_old_owners(&self) -> Result<()> {
        if !self.store().read(|db| db.has_unknown_owners())? {
            return Ok(());
        }
        for token in self.tokens()?.iter().filter(|it| it.revoked_at.is_none()) {
            for name in &token.spaces {
                let space = self.space(name)?;
                self.store()
                    .write(|db| space.admit_holder(db, &token.person, false))?;
            }
        }
        for summary in self.spaces()? {
            let space = self.space(&summary.name)?;
            space.change(|db| space.infer_ownership(db, None))?;
        }
        self.store().write(|db| db.finish_finding_owners())
    }
}
