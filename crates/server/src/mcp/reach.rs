//! The spaces that a tool reads and writes.

use heirloom::operations::{self, Operation};
use heirloom::{Error, ErrorCode, Result, Selection, Show};

/// One space, here or behind a server.
pub trait Place: 'static {
    /// The space's name.
    fn name(&self) -> &str;

    /// Makes a call on it.
    fn call<O: Operation>(&self, request: &O::Request) -> Result<O::Reply>;
}

/// The spaces of one call.
#[non_exhaustive]
pub struct Reach<P> {
    /// Where new facts go.
    pub main: P,
    /// Where those go that hold everywhere.
    pub personal: Option<P>,
    /// Any more that are read, such as a team's.
    pub others: Vec<P>,
    /// Those that are read only on request.
    pub other_projects: Box<dyn Fn() -> Result<Vec<P>>>,
    /// Why nothing new may be stored now.
    pub refusal: Option<Error>,
    /// Answers a request to the user's notebook. A server never has one, since a request may name a file.
    pub notebook: Option<NotebookKeeper>,
    /// Forgets what other spaces were given of these memories of a space, and gives its warnings.
    pub forget_copies: CopyKeeper,
}

type CopyKeeper = Box<dyn Fn(&str, &Selection) -> Result<Vec<String>>>;
type NotebookKeeper = Box<dyn Fn(&str) -> Result<serde_json::Value>>;

/// What each place answered, and why any did not.
pub(super) struct Answers<'a, T> {
    pub found: Vec<(&'a str, T)>,
    pub warnings: Vec<String>,
}

impl<P: Place> Reach<P> {
    /// One space alone.
    pub fn of(main: P) -> Self {
        Self {
            main,
            personal: None,
            others: Vec::new(),
            other_projects: Box::new(|| Ok(Vec::new())),
            refusal: None,
            notebook: None,
            forget_copies: Box::new(|_, _| Ok(Vec::new())),
        }
    }

    pub(super) fn places(&self) -> impl Iterator<Item = &P> {
        [&self.main]
            .into_iter()
            .chain(&self.personal)
            .chain(&self.others)
    }

    /// The places that have the memory with this id. There is at least one.
    pub(super) fn holding(&self, id: &str) -> Result<Vec<&P>> {
        let (mut holders, mut fault) = (Vec::new(), None);
        for place in self.places() {
            match place.call::<operations::Show>(&Show::new(id)) {
                Ok(_) => holders.push(place),
                Err(error) if is_absence(&error) => {}
                Err(error) => fault = fault.or(Some(error)),
            }
        }
        if !holders.is_empty() {
            return Ok(holders);
        }
        Err(fault.unwrap_or_else(|| {
            Error::new(ErrorCode::NotFound, format!("there is no memory {id} here"))
                .with_hint("take the id from `recall`; another project's memories are changed from that project")
        }))
    }
}

/// Asks each place. One that fails does not silence the others, but if none answers that is an error.
pub(super) fn ask_all<'a, O: Operation, P: Place>(
    places: impl Iterator<Item = &'a P>,
    request: &O::Request,
) -> Result<Answers<'a, O::Reply>> {
    let (mut found, mut faults) = (Vec::new(), Vec::new());
    for place in places {
        match place.call::<O>(request) {
            Ok(reply) => found.push((place.name(), reply)),
            Err(error) => faults.push(error),
        }
    }
    if found.is_empty() && !faults.is_empty() {
        return Err(faults.swap_remove(0));
    }
    let warnings = faults
        .iter()
        .filter(|error| !is_absence(error))
        .map(Error::to_string)
        .collect();
    Ok(Answers { found, warnings })
}

/// A project that the user's token does not cover is simply not shared.
fn is_absence(error: &Error) -> bool {
    matches!(error.code, ErrorCode::NotFound | ErrorCode::Forbidden)
}
