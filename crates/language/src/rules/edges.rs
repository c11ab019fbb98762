//! A clause's subject, predicate and object as they were written, and its edges for the entity graph.

use super::claim::{About, Claim, ClaimTerm, Marks, Mode, TermKind, Voice};
use super::clause::{Clause, NAMED};
use super::meanings::{self, CHANGE};
use super::{Relation, Statement};

const OWNING_VERBS: &[&str] = &["have", "own", "adopt", "get"];

/// The words from the first of `terms` to the last.
fn source_text<'a>(
    clause: &Clause,
    terms: impl IntoIterator<Item = &'a ClaimTerm>,
) -> Option<String> {
    let spans = terms
        .into_iter()
        .map(|term| term.span)
        .filter(|(start, end)| start < end);
    let (start, end) = spans.reduce(|all, span| (all.0.min(span.0), all.1.max(span.1)))?;
    let text = clause.text.get(start..end)?;
    Some(text.trim_matches(['"', '“', '”', '`']).to_owned())
}

/// Who or what the claim is about, with "I" resolved.
fn holder(clause: &Clause, claim: &Claim, speaker: &str) -> Option<String> {
    let is_named = |term: &&ClaimTerm| claim.subject.contains(&term.word);
    let words = source_text(clause, clause.subject.iter().filter(is_named))
        .or_else(|| source_text(clause, clause.terms.iter().filter(is_named)));
    match words {
        None => (claim.voice != Voice::Plain).then(|| speaker.into()),
        Some(words) if claim.voice == Voice::Own && claim.about != About::Named => {
            Some(format!("{speaker}'s {words}"))
        }
        words => words,
    }
}

fn predicate(clause: &Clause, claim: &Claim, link: &str) -> String {
    match (meanings::slot(&claim.relation), claim.relation.as_str()) {
        // The name may be a company's.
        (Some(_), _) if link.is_empty() && clause.verb == "base" && claim.about == About::Named => {
            "based_in".into()
        }
        (Some(slot), _) if link.is_empty() => slot.predicate.into(),
        (_, relation) => {
            let verb = match relation {
                "be" | CHANGE => "is".into(),
                "have" => "has".into(),
                verb if claim.mode != Mode::Holds
                    || claim.voice == Voice::Order
                    || verb.contains('_') =>
                {
                    verb.into()
                }
                verb if verb.ends_with(['o', 'h', 's', 'x']) => format!("{verb}es"),
                verb => verb
                    .strip_suffix('y')
                    .filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u']))
                    .map_or(format!("{verb}s"), |stem| format!("{stem}ies")),
            };
            if link.is_empty() {
                verb
            } else {
                format!("{verb}_{link}")
            }
        }
    }
}

pub(super) fn set_triple(statement: &mut Statement, clause: &Clause, claim: &Claim, speaker: &str) {
    let first = claim
        .object()
        .next()
        .or(claim.terms.iter().find(|term| !term.is_time()))
        .or(claim.terms.first());
    let link = first.map_or("", |term| &term.link);
    let is_in_object = |term: &&ClaimTerm| {
        term.link == link && first.is_some_and(|first| first.is_time() == term.is_time())
    };
    let denial = if claim.has(Marks::NOT) { "not_" } else { "" };
    statement.subject = holder(clause, claim, speaker);
    statement.predicate = Some(format!("{denial}{}", predicate(clause, claim, link)));
    statement.object = source_text(clause, claim.terms.iter().filter(is_in_object));
}

pub(super) fn relations(clause: &Clause, claims: &[Claim], speaker: &str) -> Vec<Relation> {
    if clause.marks.has(Marks::HEDGED) || clause.voice == Voice::Order {
        return Vec::new();
    }
    let mut relations = role_edges(clause, speaker);
    let holds = |claim: &&Claim| {
        claim.mode == Mode::Holds && !claim.has(Marks::NOT.and(Marks::TEMPORARY).and(Marks::HEDGED))
    };
    for claim in claims
        .iter()
        .filter(holds)
        .take(if clause.definite { 1 } else { claims.len() })
    {
        let Some(subject) = holder(clause, claim, speaker) else {
            continue;
        };
        let is_slot = meanings::slot(&claim.relation).is_some();
        for names in name_runs(&claim.terms)
            .filter(|names| !is_slot || names[0].link.is_empty())
            .take(4)
        {
            let link = names[0].link.as_str();
            let Some(object) = source_text(clause, names) else {
                continue;
            };
            // In "a Rust compiler" the name is only a modifier.
            let end = names[names.len() - 1].span.1;
            if claim.terms.iter().any(|next| {
                next.kind == TermKind::Word && next.span.0 == end + 1 && next.class != "street"
            }) {
                continue;
            }
            let is_value = meanings::is_copula(&claim.relation) && link.is_empty();
            let relation = if is_value
                && claim.voice == Voice::Own
                && claim.about != About::Named
                && !claim.subject.is_empty()
            {
                // "My manager is Ada" is an edge from the speaker.
                let single_valued = matches!(claim.about, About::Holder | About::Setting);
                Relation {
                    subject: speaker.into(),
                    predicate: claim.subject.join("_"),
                    object,
                    single_valued,
                }
            } else if link != NAMED && !(is_value && claim.about == About::Speaker) {
                let single_valued = is_slot && !claim.has(Marks::LIST.and(Marks::ALSO))
                    || is_value
                        && !matches!(claim.about, About::Named | About::Kin | About::OneOfMany);
                Relation {
                    subject: subject.clone(),
                    predicate: predicate(clause, claim, link),
                    object,
                    single_valued,
                }
            } else {
                continue;
            };
            // "Leeds, England" is one home.
            let is_second_value = relation.single_valued
                && relations.iter().any(|known| {
                    known.subject == relation.subject && known.predicate == relation.predicate
                });
            if !is_second_value && !relations.contains(&relation) {
                relations.push(relation);
            }
        }
    }
    relations
}

fn name_runs(terms: &[ClaimTerm]) -> impl Iterator<Item = &[ClaimTerm]> {
    let is_one_name = |one: &ClaimTerm, next: &ClaimTerm| {
        one.kind == TermKind::Name
            && next.kind == TermKind::Name
            && next.span.0 <= one.span.1 + 1
            && one.link == next.link
    };
    terms
        .chunk_by(is_one_name)
        .filter(|run| run[0].kind == TermKind::Name)
}

/// "My sister Ana" and "a dog named Pico", wherever they stand.
fn role_edges(clause: &Clause, speaker: &str) -> Vec<Relation> {
    let mut role_edges = Vec::new();
    for terms in [&clause.subject, &clause.terms] {
        for (at, role) in terms
            .iter()
            .enumerate()
            .filter(|(_, term)| meanings::is_role(&term.class))
        {
            let Some(name) = name_runs(&terms[at + 1..])
                .next()
                .filter(|name| name[0].span == terms[at + 1].span)
            else {
                continue;
            };
            let before = clause
                .text
                .get(..role.span.0)
                .unwrap_or_default()
                .to_lowercase();
            let is_own = before
                .split_whitespace()
                .rev()
                .take(2)
                .any(|word| matches!(word, "my" | "our"))
                && !before.trim_end().ends_with("'s")
                || before.ends_with('我')
                || before.ends_with("我的");
            let is_had = name[0].link == NAMED
                && clause.subject.is_empty()
                && OWNING_VERBS.contains(&clause.verb.as_str())
                && !clause.marks.has(Marks::NOT);
            let is_beside = name[0].link == role.link && name[0].span.0 <= role.span.1 + 2
                || name[0].link == NAMED;
            if (is_own && is_beside || is_had)
                && let Some(object) = source_text(clause, name)
            {
                role_edges.push(Relation {
                    subject: speaker.into(),
                    predicate: role.word.clone(),
                    object,
                    single_valued: false,
                });
            }
        }
    }
    role_edges
}
