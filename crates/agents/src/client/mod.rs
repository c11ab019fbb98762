//! A store and a space, either local or behind a server, with one interface for both.

mod remote;

use std::io::{Read, Write};

use heirloom::operations::{self, Operation};
use heirloom::{
    Access, Engine, EraseAccount, ErasedAccount, Filter, Imported, IssuedToken, Merged, NewToken,
    Result, Space, SpaceSummary, Stats, TokenInfo,
};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

pub use self::remote::{Remote, escaped, in_space};

#[derive(Clone)]
pub enum AnyStore {
    Local(Engine),
    Remote(Remote),
}

impl AnyStore {
    pub fn space(&self, name: &str) -> Result<AnySpace> {
        match self {
            Self::Local(engine) => engine.space(name).map(AnySpace::Local),
            Self::Remote(remote) => {
                operations::check_space_name(name)?;
                Ok(AnySpace::Remote(remote.clone(), name.to_owned()))
            }
        }
    }

    pub fn spaces(&self) -> Result<Vec<SpaceSummary>> {
        #[derive(Deserialize)]
        struct Reply {
            spaces: Vec<SpaceSummary>,
        }
        match self {
            Self::Local(engine) => engine.spaces(),
            Self::Remote(remote) => remote.get("/v1/spaces").map(|reply: Reply| reply.spaces),
        }
    }

    pub fn create_token(&self, request: &NewToken) -> Result<IssuedToken> {
        match self {
            Self::Local(engine) => engine.create_token(request),
            Self::Remote(remote) => remote.post("/v1/tokens", request),
        }
    }

    pub fn tokens(&self) -> Result<Vec<TokenInfo>> {
        #[derive(Deserialize)]
        struct Reply {
            tokens: Vec<TokenInfo>,
        }
        match self {
            Self::Local(engine) => engine.tokens(),
            Self::Remote(remote) => remote.get("/v1/tokens").map(|reply: Reply| reply.tokens),
        }
    }

    pub fn erase_account(&self, request: &EraseAccount) -> Result<ErasedAccount> {
        match self {
            Self::Local(engine) => engine.erase_account(request),
            Self::Remote(remote) => remote
                .with_timeout(None)
                .post("/v1/accounts/erase", request),
        }
    }

    pub fn revoke_token(&self, id: &str) -> Result<TokenInfo> {
        match self {
            Self::Local(engine) => engine.revoke_token(id),
            Self::Remote(remote) => remote.delete(&format!("/v1/tokens/{}", escaped(id))),
        }
    }
}

#[derive(Clone)]
pub enum AnySpace {
    Local(Space),
    /// A server, and the space's name there.
    Remote(Remote, String),
}

impl AnySpace {
    pub fn name(&self) -> &str {
        match self {
            Self::Local(space) => space.name(),
            Self::Remote(_, name) => name,
        }
    }

    pub fn call<O: Operation>(&self, request: &O::Request) -> Result<O::Reply> {
        match self {
            Self::Local(space) => O::run(space, request),
            // These take time in proportion to the store.
            Self::Remote(remote, name)
                if O::ACCESS == Access::Admin || O::PATH == operations::Sleep::PATH =>
            {
                remote
                    .with_timeout(None)
                    .post(&in_space(name, O::PATH), request)
            }
            Self::Remote(remote, name) => remote.post(&in_space(name, O::PATH), request),
        }
    }

    pub fn stats(&self) -> Result<Stats> {
        self.call::<operations::Stats>(&operations::Nothing {})
    }

    pub fn jobs(&self) -> Result<heirloom::Jobs> {
        self.call::<operations::Jobs>(&operations::Nothing {})
    }

    pub fn import(&self, input: impl Read) -> Result<Imported> {
        match self {
            Self::Local(space) => space.import(input),
            Self::Remote(remote, name) => remote
                .with_timeout(None)
                .upload(&in_space(name, "import"), input),
        }
    }

    pub fn export(&self, filter: &Filter, output: impl Write) -> Result<()> {
        match self {
            Self::Local(space) => space.export(filter, output).map(drop),
            Self::Remote(remote, name) => {
                remote
                    .with_timeout(None)
                    .download(&in_space(name, "export"), filter, output)
            }
        }
    }

    pub fn rename(&self, to: &str) -> Result<()> {
        match self {
            Self::Local(space) => space.rename(to),
            Self::Remote(remote, name) => remote
                .post::<IgnoredAny>(&in_space(name, "rename"), &json!({ "to": to }))
                .map(drop),
        }
    }

    pub fn merge_into(&self, to: &str) -> Result<Merged> {
        match self {
            Self::Local(space) => space.merge_into(to),
            Self::Remote(remote, name) => remote
                .with_timeout(None)
                .post(&in_space(name, "merge"), &json!({ "to": to })),
        }
    }
}
