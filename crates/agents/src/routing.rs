//! Imports that treat a transcript as its hooks would have: it goes to the space of its project or its audience, or is
//! left out.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use heirloom::transcript::{ChatOrigin, Destination, Source, Spoken};
use heirloom::{ImportOptions, Imported, Result};

use crate::client::{AnySpace, AnyStore};
use crate::digest::{ImportedThread, digest_imported};
use crate::hosts::openclaw::{Audiences, agent_and_session, is_owners};
use crate::{Consent, Host, Project};

pub struct Router {
    pub consent: Consent,
    pub options: ImportOptions,
    /// The spaces of mem0's users that were imported into.
    pub users: BTreeSet<String>,
    /// A further format that files for a server are read in.
    pub format: Option<&'static dyn heirloom::extension::ImportFormat>,
    /// The user named a space, so all goes there.
    is_space_chosen: bool,
    /// By id. The folder in which a conversation began decides for all of it.
    pub threads: BTreeMap<String, Conversation>,
    /// The files and folders that were imported.
    paths: Vec<PathBuf>,
    /// Read when the first of OpenClaw's turns comes.
    audiences: Option<Result<Audiences>>,
    /// The spaces of OpenClaw's chats that were imported into.
    chats: BTreeSet<String>,
}

pub struct Conversation {
    pub folder: Option<PathBuf>,
    destination: Destination,
    is_with_coding_agent: bool,
}

impl Router {
    pub fn new(is_space_chosen: bool) -> Result<Self> {
        let mut options = ImportOptions::local();
        options.space_per_user = !is_space_chosen;
        Ok(Self {
            options,
            users: BTreeSet::new(),
            consent: Consent::load()?,
            format: None,
            is_space_chosen,
            threads: BTreeMap::new(),
            paths: Vec::new(),
            audiences: None,
            chats: BTreeSet::new(),
        })
    }

    /// On a server, projects' transcripts go to `into`.
    pub fn import(
        &mut self,
        store: &AnyStore,
        into: &AnySpace,
        source: Source,
        progress: impl FnMut(&Imported),
    ) -> Result<Imported> {
        if let Source::Path(path) = &source {
            self.paths.push(path.to_path_buf());
        }
        let mut options = self.options.clone();
        options.space = Some(into.name().to_owned());
        let imported = match into {
            AnySpace::Local(space) => space.import_sorted(
                source,
                &options,
                &mut |said| self.sort(said, true),
                progress,
            ),
            space => heirloom::transcript::relay(
                source,
                &options,
                self.format,
                &mut |said| self.sort(said, false),
                &mut |name, records| store.space(name.unwrap_or(space.name()))?.import(records),
                progress,
            ),
        }?;
        if let Some(Err(error)) = &self.audiences {
            return Err(error.clone());
        }
        Ok(imported)
    }

    fn sort_chat(&mut self, origin: ChatOrigin, said: Spoken) -> Destination {
        if agent_and_session(origin.session).is_none()
            || !self.consent.allows(said.folder, said.time)
        {
            return Destination::Nowhere;
        }
        if self.is_space_chosen {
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
        if let Some(user) = said.user
            && !self.is_space_chosen
        {
            self.users.insert(user.to_owned());
            return Destination::Space(user.to_owned());
        }
        if let Some(origin) = said.chat {
            return self.sort_chat(origin, said);
        }
        let is_with_coding_agent = Host::named(said.agent).is_some();
        let by_project = is_local && !self.is_space_chosen && is_with_coding_agent;
        let conversation = self
            .threads
            .entry(said.thread.to_owned())
            .or_insert_with(|| Conversation {
                folder: said.folder.map(PathBuf::from),
                is_with_coding_agent,
                destination: match said
                    .folder
                    .map(|folder| (folder, Project::of_transcript(folder, said.remote)))
                {
                    Some((folder, project))
                        if self.consent.excludes(folder)
                            || self.consent.excludes_gone(folder, &project) =>
                    {
                        Destination::Nowhere
                    }
                    Some((folder, project)) if by_project => {
                        // An import must not fail for want of a home folder.
                        let _ = Project::visit(folder);
                        Destination::Space(project.space())
                    }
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

    /// Makes a digest of each conversation with a coding agent that went to a local store.
    ///
    /// It lists the decisions among the facts that have been found so far.
    pub fn make_digests(&self, into: &AnySpace) -> Result<()> {
        let AnySpace::Local(into) = into else {
            return Ok(());
        };
        let mut threads = Vec::new();
        for (thread, conversation) in &self.threads {
            if !conversation.is_with_coding_agent
                || conversation.destination == Destination::Nowhere
            {
                continue;
            }
            let name = conversation.destination.space().unwrap_or(into.name());
            threads.push(ImportedThread {
                space: into.engine().space(name)?,
                thread,
                folder: conversation.folder.as_deref().unwrap_or(Path::new("")),
            });
        }
        digest_imported(&threads, &self.paths, &self.consent)
    }

    /// Has `work` do the jobs of those spaces, and moves what is true of the user everywhere to their personal space.
    pub fn settle(
        &self,
        store: &AnyStore,
        personal: &str,
        work: impl Fn(&AnySpace) -> Result<()>,
    ) -> Result<()> {
        let audiences = self
            .audiences
            .as_ref()
            .and_then(|loaded| loaded.as_ref().ok());
        let owner = audiences.and_then(|audiences| audiences.plugin.user.as_deref());
        for name in self.spaces() {
            let home = match self.chats.contains(&name) {
                false => Some(personal),
                true if is_owners(&name) => Some(owner.unwrap_or(personal)),
                true => None,
            };
            match (store.space(&name)?, home) {
                (AnySpace::Local(space), Some(home)) => {
                    work(&AnySpace::Local(space.clone().routing_to(Some(home))))?;
                    space.move_personal_facts(home)?;
                }
                (space, _) => work(&space)?,
            }
        }
        Ok(())
    }
}
