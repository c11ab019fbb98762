//! Imports that treat a transcript as its hooks would have: it goes to the space of its project or its audience, or is
//! left out.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use heirloom::transcript::{Destination, Origin, Source, Spoken};
use heirloom::{Imported, Result};

use super::audience::{agent_and_session, is_owners};
use super::{Audiences, Consent, Project};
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
    /// Read when the first of OpenClaw's turns comes.
    audiences: Option<Result<Audiences>>,
    /// The spaces of OpenClaw's chats that were imported into.
    chats: BTreeSet<String>,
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
            audiences: None,
            chats: BTreeSet::new(),
        })
    }

    /// On a server, projects' transcripts go to the space that the session names.
    pub fn import(
        &mut self,
        into: &Session,
        source: Source,
        progress: impl FnMut(&Imported),
    ) -> Result<Imported> {
        let imported = match (&into.space, source) {
            (AnySpace::Local(space), source) => {
                space.import_sorted(source, &mut |said| self.sort(said, true), progress)
            }
            (space, Source::Stream(input)) if self.consent.is_unlimited() => space.import(input),
            (space, source) => heirloom::transcript::relay(
                source,
                &mut |said| self.sort(said, false),
                &mut |name, records| {
                    into.engine
                        .space(name.unwrap_or(space.name()))?
                        .import(records)
                },
                progress,
            ),
        }?;
        self.audiences.clone().transpose().map(|_| imported)
    }

    fn sort_chat(&mut self, origin: Origin, said: Spoken) -> Destination {
        if agent_and_session(origin.session).is_none()
            || !self.consent.allows(said.folder, said.time)
        {
            return Destination::Nowhere;
        }
        if self.settings.is_space_chosen {
            return Destination::Here;
        }
        let audiences = self.audiences.get_or_insert_with(Audiences::load).as_ref();
        let destination = audiences.map_or(Destination::Nowhere, |known| {
            known.destination(origin, said.is_users)
        });
        self.chats.extend(destination.space().map(str::to_owned));
        destination
    }

    fn sort(&mut self, said: Spoken, is_local: bool) -> Destination {
        if let Some(origin) = said.chat {
            return self.sort_chat(origin, said);
        }
        let by_project =
            is_local && !self.settings.is_space_chosen && Host::named(said.agent).is_some();
        said.thread.clone_into(&mut self.last_thread);
        let conversation = self
            .threads
            .entry(said.thread.to_owned())
            .or_insert_with(|| Conversation {
                folder: said.folder.map(PathBuf::from),
                destination: match said.folder {
                    Some(folder) if self.consent.excludes(folder) => Destination::Nowhere,
                    Some(folder) if by_project => Destination::Space(Project::of(folder).space()),
                    _ => Destination::Here,
                },
            });
        let moved_to = said
            .folder
            .filter(|folder| Some(*folder) != conversation.folder.as_deref());
        if self.consent.allows(moved_to, said.time) {
            conversation.destination.clone()
        } else {
            Destination::Nowhere
        }
    }

    /// The spaces of the projects and chats that were imported into.
    pub fn spaces(&self) -> BTreeSet<String> {
        let projects = self
            .threads
            .values()
            .filter_map(|conversation| conversation.destination.space());
        projects
            .map(str::to_owned)
            .chain(self.chats.clone())
            .collect()
    }

    /// Does the jobs of those spaces, and moves what is true of the user everywhere to their personal space.
    pub fn settle(&self, personal: &Session) -> Result<()> {
        let owner = self
            .audiences
            .iter()
            .flatten()
            .find_map(|audiences| audiences.plugin.user.as_deref());
        for name in self.spaces() {
            let home = match self.chats.contains(&name) {
                true => is_owners(&name).then(|| owner.unwrap_or(personal.space.name())),
                false => Some(personal.space.name()),
            };
            let session = Session {
                space: personal.engine.space(&name)?,
                engine: personal.engine.clone(),
                ..*personal
            };
            personal.output.warn(session.work_with_progress()?.warnings);
            if let (AnySpace::Local(space), Some(home)) = (&session.space, home) {
                space.move_personal_facts(home)?;
            }
        }
        Ok(())
    }
}
