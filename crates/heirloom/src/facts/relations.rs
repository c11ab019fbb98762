//! Facts that were stored as a subject, a predicate and an object. The caller says what they replace, not the language
//! rules.

use heirloom_language::names;
use heirloom_language::reader;
use heirloom_language::rules::{Relation, Statement, Verdict};

use super::Entry;
use crate::{EdgeChange, Memory};

/// Reads a fact's whole text as one statement.
pub(crate) fn interpret(memory: &Memory) -> Statement {
    statement(memory).unwrap_or_else(|| reader::interpret(&memory.utterance()))
}

/// The statement of a fact that was told as a relation.
fn statement(memory: &Memory) -> Option<Statement> {
    let fact = memory.fact.as_ref()?;
    let (change, subject, predicate, object) = (
        fact.edge?,
        fact.subject.clone(),
        fact.predicate.clone(),
        fact.object.clone(),
    );
    let relation = Relation {
        subject: subject.clone()?,
        predicate: predicate.clone()?,
        object: object.clone()?,
        single_valued: change == EdgeChange::Replace,
    };
    // With the claims of its words, a later message can change it like any other fact.
    let read = reader::interpret(&memory.utterance());
    let Statement {
        category,
        enduring,
        claims,
        ..
    } = if change == EdgeChange::End {
        Statement::default()
    } else {
        read
    };
    // An ending keeps its relation in the fact alone, so that it makes no edge.
    let relations = Vec::from_iter((change != EdgeChange::End).then_some(relation));
    let (text, confidence, importance) = (memory.text.clone(), 1.0, memory.importance as f32);
    Some(Statement {
        text,
        category,
        confidence,
        importance,
        subject,
        predicate,
        object,
        enduring,
        relations,
        ..claims.into()
    })
}

/// The lookup keys that bring a fact together with those told as a relation that may bear on it.
pub(crate) fn keys(memory: &Memory, statement: &Statement) -> Vec<String> {
    let change = change_of(memory);
    // One key for all that a person likes would make each such fact a rival of all the others.
    let slots = statement
        .relations
        .iter()
        .filter(|relation| relation.single_valued || change.is_some());
    let triples = slots.map(triple).chain(ended(memory));
    triples
        .map(|[subject, predicate, _]| format!("edge\n{subject}\n{predicate}"))
        .collect()
}

/// The effect of `later` on `earlier`, or `None` if the language rules should decide.
pub(crate) fn verdict(earlier: &Entry, later: &Entry) -> Option<Verdict> {
    let (old_end, new_end) = (ended(earlier.memory()), ended(later.memory()));
    let change = change_of(later.memory());
    if change.is_none() && old_end.is_none() {
        return None;
    }
    let [old, new] = [earlier, later].map(|entry| {
        entry
            .statement
            .relations
            .iter()
            .map(triple)
            .collect::<Vec<_>>()
    });
    let is_rival = |old: &Triple| new.iter().any(|new| new[..2] == old[..2]);
    Some(match (old_end, new_end) {
        (Some(old), Some(new)) if old == new => Verdict::Duplicate("it ends the same relation"),
        (Some(ended), _) if new.contains(&ended) => {
            Verdict::Replacement("the relation holds again")
        }
        (_, Some(ended)) if old.contains(&ended) => Verdict::Replacement("it ends the relation"),
        _ if old.iter().any(|old| new.contains(old)) => {
            Verdict::Duplicate("it states the same relation")
        }
        _ if change == Some(EdgeChange::Replace) && old.iter().any(is_rival) => {
            Verdict::Update("it replaces the relation")
        }
        _ => Verdict::Unrelated,
    })
}

type Triple = [String; 3];

fn triple(relation: &Relation) -> Triple {
    [
        names::key(&relation.subject),
        names::predicate_key(&relation.predicate),
        names::key(&relation.object),
    ]
}

fn change_of(memory: &Memory) -> Option<EdgeChange> {
    memory.fact.as_ref()?.edge
}

fn ended(memory: &Memory) -> Option<Triple> {
    let fact = memory
        .fact
        .as_ref()
        .filter(|fact| fact.edge == Some(EdgeChange::End))?;
    Some([
        names::key(fact.subject.as_ref()?),
        names::predicate_key(fact.predicate.as_ref()?),
        names::key(fact.object.as_ref()?),
    ])
}
