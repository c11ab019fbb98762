//! A request that the user has had to make in three conversations is a rule.

use std::collections::HashSet;

use heirloom::{FoundFact, Kind, List, Memory, Method, Recall, Result, Role, Space};
use heirloom_language::conduct::{may_become_rule, say_the_same};
use heirloom_language::dialogue::sentences;

use crate::Member;
use crate::client::AnySpace;

const OTHER_CONVERSATIONS: usize = 2;
/// A longer message is a paste or a prepared prompt, whose sentences come again without being asked for again.
const MOST_SENTENCES: usize = 5;
const SEARCHED_HITS: usize = 20;

/// Looks at each message of a conversation that was imported.
pub fn learn_from_thread(space: &Space, thread: &str) -> Result<()> {
    let mut request = List::default();
    request.filter.kinds = vec![Kind::Episode];
    request.filter.thread = Some(thread.to_owned());
    let messages = Member::new("", AnySpace::Local(space.clone())).list_all(request)?;
    messages
        .iter()
        .filter(|said| said.role == Role::User)
        .try_for_each(|said| learn(space, said))
}

pub(crate) fn learn(space: &Space, said: &Memory) -> Result<()> {
    for (number, request) in requests_in(&said.text).enumerate() {
        let mut search = Recall::new(request);
        search.method = Method::Keyword;
        search.k = SEARCHED_HITS;
        search.peek = true;
        let mut hits = space.recall(&search)?.hits;
        // A search with a filter lists the space's messages first, so it is made only where it is needed.
        if hits.iter().any(|hit| hit.kind != Kind::Episode) {
            search.filter.kinds = vec![Kind::Episode];
            hits = space.recall(&search)?.hits;
        }
        let mut threads = HashSet::new();
        for hit in hits {
            let is_elsewhere =
                hit.role == Role::User && hit.thread != said.thread && hit.speaker == said.speaker;
            if is_elsewhere && requests_in(&hit.text).any(|other| say_the_same(request, other)) {
                threads.insert(hit.thread);
            }
        }
        if threads.len() >= OTHER_CONVERSATIONS && !is_known(space, request)? {
            space.add_found_fact(&FoundFact {
                source: said.id,
                label: format!("repeated request {number}"),
                text: request.to_owned(),
                proposal: None,
                is_rule: true,
            })?;
        }
    }
    Ok(())
}

fn requests_in(text: &str) -> impl Iterator<Item = &str> {
    let is_short = sentences(text).nth(MOST_SENTENCES).is_none();
    sentences(text).filter(move |sentence| is_short && may_become_rule(sentence))
}

/// A rule that the user has dropped counts too, so that it does not come back.
fn is_known(space: &Space, request: &str) -> Result<bool> {
    let mut facts = List::default();
    facts.filter.kinds = vec![Kind::Fact];
    facts.all = true;
    facts.limit = 1000;
    let states_it =
        |fact: &Memory| crate::rules::is_rule(fact) && say_the_same(request, &fact.text);
    for name in space.personal_space().into_iter().chain([space.name()]) {
        let member = Member::new("", AnySpace::Local(space.engine().space(name)?));
        if member.list_all(facts.clone())?.iter().any(states_it) {
            return Ok(true);
        }
    }
    Ok(false)
}
