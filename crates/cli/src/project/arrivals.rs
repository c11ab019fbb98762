//! Imports that treat a transcript as its hooks would have: it goes to its project's space, or is left out.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use heirloom::agents::{Destination, Source, Spoken};
use heirloom::{Imported, Result, operations};

use super::{Consent, Project};
use crate::hooks::Host;
use crate::session::Session;
use crate::settings::Settings;
use crate::target::AnySpace;

pub struct Arrivals {
    pub consent: Consent,
    settings: Settings,
    /// By id. The folder in which a conversation began decides for all of it.
    pub threads: HashMap<String, Conversation>,
    /// The one that the last message was in.
    pub last_thread: String,
}

pub struct Conversation {
    pub folder: Option<PathBuf>,
    pub destination: Destination,
}

impl Arrivals {
    pub fn new(settings: &Settings) -> Result<Self> {
        Ok(Self {
            consent: Consent::load()?,
            settings: settings.clone(),
            threads: HashMap::new(),
            last_thread: String::new(),
        })
    }

    /// On a server, all goes to the space that the session names.
    pub fn import(&mut self, into: &AnySpace, source: Source, progress: impl FnMut(&Imported)) -> Result<Imported> {
        match (into, source) {
            (AnySpace::Local(space), source) => {
                space.import_sorted(source, &mut |said| self.sort(said, true), progress)
            }
            (_, Source::Stream(input)) if self.consent.is_unlimited() => into.import(input),
            (_, source) => {
                let mut sort = |said: Spoken| self.sort(said, false);
                operations::relay(source, &mut sort, &mut |records| into.import(records), progress)
            }
        }
    }

    fn sort(&mut self, said: Spoken, is_local: bool) -> Destination {
        let by_project = is_local && !self.settings.is_space_chosen && Host::named(said.agent).is_some();
        said.thread.clone_into(&mut self.last_thread);
        let conversation = self.threads.entry(said.thread.to_owned()).or_insert_with(|| Conversation {
            folder: said.folder.map(PathBuf::from),
            destination: match said.folder {
                Some(folder) if self.consent.excludes(folder) => Destination::Nowhere,
                Some(folder) if by_project => Destination::Space(Project::of(folder).space()),
                _ => Destination::Here,
            },
        });
        let moved_to = said.folder.filter(|folder| Some(*folder) != conversation.folder.as_deref());
        if self.consent.allows(moved_to, said.time) { conversation.destination.clone() } else { Destination::Nowhere }
    }

    /// The projects' spaces that were imported into.
    pub fn projects(&self) -> BTreeSet<String> {
        let named = |conversation: &Conversation| match &conversation.destination {
            Destination::Space(name) => Some(name.clone()),
            _ => None,
        };
        self.threads.values().filter_map(named).collect()
    }

    /// Does the jobs of those spaces, and moves what is true everywhere to the session's space.
    pub fn settle(&self, personal: &Session) -> Result<()> {
        for name in self.projects() {
            let session = Session::open(&Settings { space: Some(name), ..self.settings.clone() }, personal.output)?;
            personal.output.warn(session.work_with_progress()?.warnings);
            if let AnySpace::Local(space) = &session.space {
                space.move_personal_facts(personal.space.name())?;
            }
        }
        Ok(())
    }
}
