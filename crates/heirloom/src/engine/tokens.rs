//! Tokens: who may do what through a server. Whoever can open the store itself needs none.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{Access, Engine, Error, ErrorCode, Result, TokenInfo, limits};

/// Lets people and secret scanners recognise one.
const SECRET_PREFIX: &str = "heirloom_";
const SECRET_BYTES: usize = 24;
const ID_BYTES: usize = 6;

/// A request for a token. Give either `spaces` or `all_spaces`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct NewToken {
    /// Who holds it. Their writes are recorded under this name.
    pub person: String,
    /// What they may do.
    pub access: Access,
    /// Where they may do it. These spaces need not exist yet.
    #[serde(default)]
    pub spaces: Vec<String>,
    /// Every space, now and later. With admin access, it also manages tokens.
    #[serde(default)]
    pub all_spaces: bool,
    /// Its spaces are the holder's own. A space that is named after them is so without this.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub owner: bool,
}

impl NewToken {
    /// A token for the spaces with these names.
    pub fn new(
        person: impl Into<String>,
        access: Access,
        spaces: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        Self {
            person: person.into(),
            access,
            spaces: spaces.into_iter().map(Into::into).collect(),
            all_spaces: false,
            owner: false,
        }
    }

    /// A token for every space.
    pub fn for_all_spaces(person: impl Into<String>, access: Access) -> Self {
        Self {
            person: person.into(),
            access,
            spaces: Vec::new(),
            all_spaces: true,
            owner: false,
        }
    }

    fn check(&self) -> Result<()> {
        limits::person(&self.person)?;
        if self.owner && self.all_spaces {
            return Err(Error::invalid("owner", "cannot be given with `all_spaces`"));
        }
        limits::at_most("spaces", self.spaces.len(), limits::PAGE, "spaces")?;
        if self.spaces.is_empty() != self.all_spaces {
            let fault = if self.all_spaces {
                "cannot be given with `all_spaces`"
            } else {
                "is empty"
            };
            return Err(Error::invalid("spaces", fault)
                .with_hint("either name the spaces or ask for all of them"));
        }
        self.spaces
            .iter()
            .try_for_each(|space| limits::space_name("spaces", space))
    }
}

/// A new token.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct IssuedToken {
    /// The secret. Only its hash is stored, so it cannot be shown again.
    pub token: String,
    /// All else about it.
    #[serde(flatten)]
    pub info: TokenInfo,
}

impl std::fmt::Debug for IssuedToken {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("IssuedToken")
            .field("info", &self.info)
            .finish_non_exhaustive()
    }
}

impl Engine {
    /// Makes a token. From the first one on, every server on this store asks for a token.
    pub fn create_token(&self, request: &NewToken) -> Result<IssuedToken> {
        request.check()?;
        let mut spaces = request.spaces.clone();
        spaces.sort();
        spaces.dedup();
        let token = format!("{SECRET_PREFIX}{}", random_hex::<SECRET_BYTES>()?);
        let info = TokenInfo {
            id: random_hex::<ID_BYTES>()?,
            person: request.person.trim().to_owned(),
            access: request.access,
            spaces,
            owns: Vec::new(),
            all_spaces: request.all_spaces,
            created_at: self.now(),
            revoked_at: None,
        };
        let info = self.store().write(|db| {
            db.insert_token(&info, &Sha256::digest(&token))?;
            for name in &info.spaces {
                self.space(name)?
                    .admit_holder(db, &info.person, request.owner)?;
            }
            Ok(db.token_with_id(&info.id)?.unwrap_or(info))
        })?;
        Ok(IssuedToken { token, info })
    }

    /// All tokens, revoked ones too, the oldest first.
    pub fn tokens(&self) -> Result<Vec<TokenInfo>> {
        self.store().read(|db| db.tokens())
    }

    /// Ends the token with this id, on every server. Revoking it again changes nothing.
    pub fn revoke_token(&self, id: &str) -> Result<TokenInfo> {
        limits::name("id", Some(id))?;
        let revoked = self.store().write(|db| {
            db.revoke_token(id, self.now())?;
            db.token_with_id(id)
        })?;
        // The id is not repeated, in case it is the secret.
        revoked.ok_or_else(|| {
            Error::new(ErrorCode::NotFound, "no token has this id")
                .with_hint("`heirloom token list` shows the ids")
        })
    }

    /// The token with this secret, unless there is none or it was revoked.
    pub fn find_token(&self, secret: &str) -> Result<Option<TokenInfo>> {
        self.store()
            .read(|db| db.live_token_with_hash(&Sha256::digest(secret)))
    }

    /// Whether a token was ever made, even if all are revoked.
    pub fn has_tokens(&self) -> Result<bool> {
        self.store().read(|db| db.has_tokens())
    }
}

fn random_hex<const BYTES: usize>() -> Result<String> {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).map_err(|cause| {
        Error::new(
            ErrorCode::Io,
            format!("the system gives no random numbers: {cause}"),
        )
    })?;
    Ok(bytes.iter().map(|byte| format!("{byte:02x}")).collect())
}
