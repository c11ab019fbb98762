//! `token`.

use std::io::Write;

use clap::Subcommand;
use heirloom::{Access, NewToken, Result, TokenInfo};
use serde_json::json;

use crate::output::{DIM, day, one_line};
use crate::session::Session;

#[derive(Subcommand)]
pub enum TokenCommand {
    /// Create a token and print it once. After the first token, servers on this store require one
    Create {
        /// Who holds it; their writes are recorded under this name
        person: String,
        /// read, write (also forget and restore) or admin (also erase, export, rename and merge)
        #[arg(long, default_value_t = Access::Write)]
        access: Access,
        /// A space that it may use (repeat for several) [default: the current space]
        #[arg(long, value_name = "NAME")]
        space: Vec<String>,
        /// Allow every space, including future ones; with admin access, also allow managing tokens
        #[arg(long, conflicts_with = "space")]
        all_spaces: bool,
        /// Its spaces are this person's own; one that is named after them is so anyway
        #[arg(long, conflicts_with = "all_spaces")]
        owner: bool,
    },
    /// List the tokens, without their secrets
    List,
    /// Revoke a token immediately, on every server
    Revoke {
        /// Its id, as `heirloom token list` shows it
        id: String,
    },
}

impl TokenCommand {
    pub fn run(self, session: &Session) -> Result<()> {
        match self {
            Self::Create {
                person,
                access,
                all_spaces: true,
                ..
            } => create(session, &NewToken::for_all_spaces(person, access)),
            Self::Create {
                person,
                access,
                mut space,
                owner,
                ..
            } => {
                if space.is_empty() {
                    space.push(session.space.name().to_owned());
                }
                let mut request = NewToken::new(person, access, space);
                request.owner = owner;
                create(session, &request)
            }
            Self::List => {
                let tokens = session.engine.tokens()?;
                session
                    .output
                    .answer(&json!({ "tokens": tokens }), |_| match tokens.as_slice() {
                        [] => vec!["No tokens yet: `heirloom token create` makes one.".into()],
                        tokens => tokens.iter().map(line).collect(),
                    })
            }
            Self::Revoke { id } => {
                session
                    .output
                    .answer(&session.engine.revoke_token(id.trim())?, |token| {
                        vec![format!(
                            "Revoked token {} of {}.",
                            token.id,
                            one_line(&token.person, usize::MAX)
                        )]
                    })
            }
        }
    }
}

/// The secret stands alone on stdout, so that a script can keep it.
fn create(session: &Session, request: &NewToken) -> Result<()> {
    let issued = session.engine.create_token(request)?;
    if !session.output.is_json() {
        let id = &issued.info.id;
        let rights = rights(&issued.info);
        let _ = writeln!(
            std::io::stderr(),
            "Token {id} gives {rights}. Keep it now: it is not shown again."
        );
    }
    session
        .output
        .answer(&issued, |issued| vec![issued.token.clone()])
}

fn line(token: &TokenInfo) -> String {
    let text = format!("{}  {}  {}", token.id, day(token.created_at), rights(token));
    match token.revoked_at {
        Some(time) => format!("{DIM}{text} (revoked {}){DIM:#}", day(time)),
        None => text,
    }
}

fn rights(token: &TokenInfo) -> String {
    let spaces = match token.spaces.as_slice() {
        _ if token.all_spaces => "all spaces".to_owned(),
        [] => "no space".to_owned(),
        spaces => format!("`{}`", spaces.join("`, `")),
    };
    let owned = match token.owns.as_slice() {
        [] => String::new(),
        owned => format!(", as the owner of `{}`", owned.join("`, `")),
    };
    let person = match token.person.as_str() {
        "" => "(erased)",
        name => name,
    };
    one_line(
        &format!("{person} {} access to {spaces}{owned}", token.access),
        usize::MAX,
    )
}
