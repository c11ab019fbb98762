//! Finding the sentences that repeat covered statements.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use heirloom_language::echo::Wording;
use heirloom_language::spans::{self, Span};

use super::{Cover, Coverage, Part};
use crate::lineage::Statement;
use crate::store::Item;
use crate::{Kind, Memory, Result, Role, limits};

/// Some words of a prompt that a reply may repeat.
enum Said {
    Fact(Wording),
    Sentence(Wording),
}

impl Said {
    /// A reply needs fewer words to echo a fact than to echo any other sentence.
    fn is_echoed_by(&self, sentence: &Wording) -> bool {
        match self {
            Self::Fact(words) => words.is_echoed_in_reply(sentence),
            Self::Sentence(words) => words.is_repeated_by(sentence),
        }
    }
}

/// The thread and the covered words of each prompt, by its member and number.
type Prompts = BTreeMap<(usize, i64), (String, Vec<Said>)>;

impl<'a> Coverage<'_, 'a> {
    /// Covers the sentences that repeat covered statements, in their replies and anywhere else.
    pub(super) fn add_echoes(&mut self) -> Result<()> {
        let mut prompts = Prompts::new();
        let mut statements: Vec<Vec<Statement<'a>>> =
            self.group.members.iter().map(|_| Vec::new()).collect();
        let mut seen = HashSet::new();
        for (member, nums) in self.pages(|_| true) {
            let page = self.load(member, &nums)?;
            let (facts, others): (Vec<_>, Vec<_>) = page
                .into_iter()
                .partition(|(it, _)| it.memory.kind == Kind::Fact);
            for (message, part) in others.iter().filter(|(_, part)| part.is_selected()) {
                for span in part.spans_in(&message.memory.text) {
                    let text = &message.memory.text[span];
                    for sentence in spans::sentences(text) {
                        let said = Said::Sentence(Wording::of(&text[sentence]));
                        note_prompt(&mut prompts, member, message, said);
                    }
                }
            }
            let mut messages = self.messages_of(
                member,
                &Vec::from_iter(facts.iter().map(|(it, _)| &it.memory)),
            )?;
            for (mut fact, part) in facts {
                if part.spans.is_some() {
                    fact.memory.text = part.text_in(&fact.memory.text);
                }
                let details = fact.memory.fact.clone().unwrap_or_default();
                let statement = Statement::new(self.group.members[member].db, fact);
                let id = statement.fact.memory.id;
                for (source, message) in messages.remove(&id).unwrap_or_default() {
                    let said = Said::Fact(statement.words.clone());
                    note_prompt(&mut prompts, source, &message, said);
                }
                // A fact that another message also states keeps its echoes elsewhere.
                let keeps_echoes = !self.is_of_statements
                    && (details.merged_into.is_some() || details.repeats > 0);
                let original = details.merged_into.unwrap_or(id);
                if !keeps_echoes && seen.insert((original, statement.words.clone())) {
                    statements[member].push(statement);
                }
            }
        }
        self.add_echoes_in_replies(prompts)?;
        for (home, statements) in statements
            .iter_mut()
            .enumerate()
            .filter(|(_, it)| !it.is_empty())
        {
            for member in self.group.sources_of(home) {
                if self.group.members[member].is_within_reach {
                    self.add_echoes_anywhere(member, statements)?;
                }
            }
        }
        Ok(())
    }

    fn add_echoes_in_replies(&mut self, prompts: Prompts) -> Result<()> {
        for ((member, prompt), (thread, said)) in prompts {
            let db = self.group.members[member].db;
            if !self.group.members[member].is_within_reach {
                continue;
            }
            let mut replies = db.replies_to(&thread, prompt)?;
            replies.retain(|num| !self.is_whole(member, *num));
            if replies.is_empty() {
                continue;
            }
            for Item { num, memory } in db.items(&replies)? {
                let is_echo = |span: &Span| {
                    let sentence = Wording::of(&memory.text[span.clone()]);
                    said.iter().any(|said| said.is_echoed_by(&sentence))
                };
                self.add(
                    member,
                    num,
                    Part::of(
                        Cover::Echo,
                        memory.sentences().into_iter().filter(is_echo).collect(),
                    ),
                );
            }
        }
        Ok(())
    }

    /// Each statement is looked for under its rarest words, so a word that all of them have costs nothing.
    fn add_echoes_anywhere(
        &mut self,
        member: usize,
        statements: &mut [Statement<'a>],
    ) -> Result<()> {
        let db = self.group.members[member].db;
        let keys: BTreeSet<&str> = statements.iter().flat_map(|it| it.words.keys()).collect();
        let postings = db.postings(&Vec::from_iter(keys))?;
        let mut by_key = HashMap::<String, Vec<usize>>::new();
        for (at, statement) in statements.iter().enumerate() {
            let mut keys = statement.words.keys();
            keys.sort_by_key(|key| postings.get(*key).map_or(0, Vec::len));
            for key in &keys[..keys.len().div_ceil(2)] {
                by_key.entry((*key).to_owned()).or_default().push(at);
            }
        }
        let passages = by_key
            .keys()
            .filter_map(|key| postings.get(key))
            .flatten()
            .map(|it| it.passage);
        let passages = db.passages(&Vec::from_iter(BTreeSet::from_iter(passages)))?;
        let mut nums = Vec::from_iter(BTreeSet::from_iter(
            passages.iter().map(|passage| passage.item),
        ));
        nums.retain(|num| !self.is_whole(member, *num));
        for nums in nums.chunks(limits::PAGE) {
            for Item { num, memory } in db
                .items(nums)?
                .into_iter()
                .filter(|it| it.memory.is_divisible())
            {
                let mut echoes = Vec::new();
                for span in memory.sentences() {
                    let sentence = Wording::of(&memory.text[span.clone()]);
                    for at in sentence
                        .terms()
                        .filter_map(|term| by_key.get(term))
                        .flatten()
                    {
                        let is_echo = if memory.can_echo() {
                            statements[*at].is_echoed_by(&memory, &sentence, false)?
                        } else {
                            self.is_of_statements && quotes(&memory, &span, &statements[*at])
                        };
                        if is_echo {
                            echoes.push(span);
                            break;
                        }
                    }
                }
                let reason = if memory.can_echo() {
                    Cover::Echo
                } else {
                    Cover::Repeat
                };
                if reason == Cover::Repeat && !echoes.is_empty() {
                    let stated = self.spans_of_other_facts(member, &memory)?;
                    echoes.retain(|span| !stated.iter().any(|it| spans::overlap(it, span)));
                }
                self.add(member, num, Part::of(reason, echoes));
            }
        }
        Ok(())
    }
}

fn note_prompt(prompts: &mut Prompts, member: usize, Item { num, memory }: &Item, said: Said) {
    if let Some(thread) = &memory.thread
        && (memory.kind, memory.role) == (Kind::Episode, Role::User)
    {
        prompts
            .entry((member, *num))
            .or_insert_with(|| (thread.clone(), Vec::new()))
            .1
            .push(said);
    }
}

/// Whether the same person says the statement again word for word, as in "forget that I keep bees".
fn quotes(message: &Memory, sentence: &Span, statement: &Statement<'_>) -> bool {
    let fact = &statement.fact.memory;
    let padded = |text: &str| format!(" {} ", spans::normalized(text));
    message.person() == fact.person()
        && statement.words.distinctive().next().is_some()
        && spans::tokens(fact.as_said()).len() > 1
        && padded(&message.text[sentence.clone()]).contains(&padded(fact.as_said()))
}
