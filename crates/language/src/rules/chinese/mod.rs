//! Chinese: a table of words, and a parser for subject, adverbs, linked phrases, verb and object.

mod tokens;
mod words;

use self::tokens::{Tag, Token};
use super::claim::{ClaimTerm, Marks, TermKind, Voice};
use super::clause::{Clause, NAMED, Tense};
use super::meanings;
use super::parsed_text::ParsedText;

/// Verbs of single events, which 了 puts in the past even with "not" or "now".
const EVENT_VERBS: &[&str] = &["marry", "divorce", "resign", "quit", "sell"];
/// Verbs whose complement is the name of a place or an employer.
const PLACE_VERBS: &[&str] = &["live", "work", "study", "move", "hire"];
/// Other verbs whose object is a name.
const NAMING_VERBS: &[&str] = &["call", "call_me", "resign", "leave", "drive"];
/// Verbs whose object may be a person's name.
const PERSON_VERBS: &[&str] = &["be", "change", "marry", "break_up"];

pub(super) fn is_han(char: char) -> bool {
    matches!(char, '\u{3400}'..='\u{9fff}')
}

/// Rules out Japanese, which also has kana, and English that only quotes a Chinese name.
pub(super) fn is_chinese(text: &str) -> bool {
    let count = |test: fn(char) -> bool| text.chars().filter(|&char| test(char)).count();
    count(|char| matches!(char, '\u{3040}'..='\u{30ff}')) == 0
        && count(is_han) > count(|char| char == ' ') / 2
        && !text.starts_with("I ")
        && !text.starts_with("My ")
}

/// Adds the clauses that a sentence asserts.
pub(super) fn read(sentence: &str, parsed: &mut ParsedText) {
    if words::MAKE_BELIEVE
        .iter()
        .any(|opening| sentence.starts_with(opening))
    {
        return parsed.stop();
    }
    parsed.personal |= sentence.contains('我');
    let segments: Vec<&str> = sentence
        .split(['，', '；', '：', ';'])
        .flat_map(|segment| segment.split(", "))
        .map(str::trim)
        .collect();
    let mut subject = String::new();
    let mut carried = Marks::NONE;
    for (at, segment) in segments.iter().enumerate() {
        let asks = at + 1 == segments.len() && segment.ends_with(['？', '?']);
        let mut text = segment.trim_end_matches(['。', '！', '!', '.']).to_owned();
        let mut tokens = tokens::tokens(&text);
        if tokens.iter().any(|token| token.tag == Tag::Hypothetical)
            || text.contains(['“', '"', '「'])
        {
            parsed.says_more = true;
            return;
        }
        if subject_length(&tokens) == 0
            && !subject.is_empty()
            && !tokens.iter().any(|token| token.tag == Tag::Please)
        {
            text.insert_str(0, &subject);
            tokens = tokens::tokens(&text);
        }
        let is_question = asks
            || tokens
                .iter()
                .any(|token| matches!(token.tag, Tag::Interrogative | Tag::Request));
        let outcome = if is_question {
            None
        } else {
            parse(text, &tokens, carried)
        };
        match outcome {
            Some(clause) => {
                let own = &tokens[..subject_length(&tokens)];
                let start = own.iter().find(|token| {
                    !matches!(token.tag, Tag::Mark(_) | Tag::Skip) && !token.term.is_time()
                });
                subject = start
                    .zip(own.last())
                    .map_or("", |(first, last)| {
                        &clause.text[first.term.span.0..last.term.span.1]
                    })
                    .into();
                parsed.clauses.push(clause);
            }
            None => {
                for token in &tokens {
                    if let Tag::Mark(marks) = token.tag
                        && marks.has(Marks::CUED.and(Marks::STANDING))
                        && !marks.has(Marks::NOT)
                    {
                        carried.add(marks);
                    }
                }
                parsed.says_more |= tokens.iter().any(Token::is_content);
                subject.clear();
            }
        }
    }
}

/// The subject ends at its last noun or pronoun before a verb, a link or a value.
fn subject_length(tokens: &[Token]) -> usize {
    let is_subject = |token: &Token| {
        matches!(token.tag, Tag::I | Tag::We | Tag::It)
            || token.is_content() && !token.term.is_time()
    };
    let has_verb = tokens
        .iter()
        .any(|token| matches!(token.tag, Tag::Verb(..) | Tag::At));
    let is_value = |token: &Token| {
        token.is_content()
            && (matches!(token.term.kind, TermKind::Amount | TermKind::State)
                || token.term.class == "health")
    };
    let end = tokens.iter().position(|token| {
        matches!(token.tag, Tag::Verb(..) | Tag::At | Tag::Preposition(_))
            || !has_verb && is_value(token)
    });
    tokens[..end.unwrap_or(0)]
        .iter()
        .rposition(is_subject)
        .map_or(0, |last| last + 1)
}

fn parse(text: String, tokens: &[Token], marks: Marks) -> Option<Clause> {
    let mut clause = Clause {
        text,
        marks,
        voice: Voice::Plain,
        ..Clause::default()
    };
    let (subject, predicate) = tokens.split_at(subject_length(tokens));
    for token in subject {
        match token.tag {
            Tag::I => clause.voice = Voice::Own,
            Tag::We => clause.voice = Voice::Group,
            Tag::It
                if subject
                    .iter()
                    .any(|token| matches!(token.term.word.as_str(), "项目" | "公司")) => {}
            Tag::It => return None,
            _ if token.is_content() && !token.term.is_time() => {
                clause.subject.push(token.term.clone())
            }
            _ if token.is_content() && token.term.class == "date" => {
                clause.subject.push(token.term.clone())
            }
            _ => read_token(&mut clause, token, ""),
        }
    }
    read_predicate(&mut clause, predicate);
    if clause.verb.is_empty() || subject.is_empty() && clause.terms.is_empty() {
        return None;
    }
    let has = |tag: Tag| tokens.iter().any(|token| token.tag == tag);
    if subject.is_empty() {
        let is_order = has(Tag::Please)
            || clause.marks.has(Marks::STANDING)
            || matches!(clause.verb.as_str(), "call_me" | "use" | "reply")
            || meanings::is_change(&clause.verb) && !has(Tag::Perfective);
        clause.voice = if is_order { Voice::Order } else { Voice::Own };
    }
    resolve_tense(&mut clause, has(Tag::Perfective));
    find_names(&mut clause);
    Some(clause)
}

fn read_token(clause: &mut Clause, token: &Token, link: &str) {
    match token.tag {
        // "晚上八点以后" is "after eight", not "from now on".
        Tag::Mark(marks)
            if marks.has(Marks::STANDING)
                && !marks.has(Marks::NOT)
                && clause.terms.last().is_some_and(ClaimTerm::is_time) => {}
        Tag::Mark(marks) => clause.marks.add(marks),
        Tag::Former => clause.tense = Tense::Former,
        Tag::Future => clause.tense = Tense::Future,
        Tag::And if !clause.terms.is_empty() => clause.marks.add(Marks::LIST),
        Tag::Known | Tag::Unknown => clause.terms.push(token.term.with_link(link)),
        _ => {}
    }
}

fn read_predicate(clause: &mut Clause, tokens: &[Token]) {
    let is_verb = |token: &Token| matches!(token.tag, Tag::Verb(..));
    // In "用中文回答" and "坐地铁上班" the first verb only gives the manner.
    let is_strong = |token: &Token| match token.tag {
        Tag::Verb("reply" | "change" | "move", _) => true,
        Tag::Verb("work" | "study" | "live", _) => tokens[0].tag == Tag::At,
        _ => false,
    };
    let main = tokens
        .iter()
        .position(is_strong)
        .or_else(|| tokens.iter().position(is_verb));
    let mut link = "";
    for (at, token) in tokens.iter().enumerate() {
        match token.tag {
            Tag::Verb(verb, next) if Some(at) == main => {
                clause.verb = verb.into();
                link = next;
            }
            Tag::Verb("call", _) => link = NAMED,
            Tag::Verb("work", _) if clause.terms.iter().all(|term| term.link != "at") => {
                clause.terms.push(ClaimTerm {
                    link: "to".into(),
                    span: token.term.span,
                    ..ClaimTerm::new("work", TermKind::Word, "")
                });
            }
            Tag::Verb("use", _) if main.is_some_and(|main| at < main) => link = "in",
            Tag::Verb("eat" | "drink" | "use" | "be" | "have", _) => {}
            Tag::Verb(..) if main.is_some_and(|main| at < main) => {}
            Tag::Verb(..) => clause.terms.push(token.term.with_link(link)),
            Tag::At => link = "at",
            Tag::Preposition(next) => link = next,
            _ => read_token(clause, token, link),
        }
    }
    if main.is_none()
        && clause
            .terms
            .iter()
            .any(|term| term.is_value() || !term.link.is_empty() || term.class == "health")
    {
        clause.verb = "be".into();
    }
    clause
        .terms
        .retain(|term| !(term.link == "at" && term.word == "公司"));
    if clause.verb.starts_with('-') {
        clause.verb.remove(0);
        clause.marks.negate();
    }
    clause.passive = clause.verb == "call";
    clause.definite = clause.verb == "be"
        && clause
            .object()
            .last()
            .is_some_and(|head| head.class == "holder")
        || matches!(clause.verb.as_str(), "lead" | "keep");
}

fn resolve_tense(clause: &mut Clause, is_done: bool) {
    let has_day = |class: &str| {
        clause
            .terms
            .iter()
            .any(|term| term.class == class && term.link != "to")
    };
    let is_change = matches!(clause.verb.as_str(), "change" | "move" | "hire");
    if clause.tense == Tense::Former {
        return;
    }
    if clause.marks.has(Marks::DECIDED) && matches!(clause.verb.as_str(), "use" | "change")
        || clause.voice == Voice::Order
    {
        clause.tense = Tense::Present;
        if is_change {
            clause.marks.add(Marks::NOW);
        }
    } else if clause.tense == Tense::Future
        || clause.marks.has(Marks::DECIDED)
        || has_day("coming") && clause.verb != "be"
    {
        clause.tense = Tense::Future;
    } else if is_done
        && (clause
            .marks
            .has(Marks::NOT.and(Marks::NOW).and(Marks::BEGUN))
            && !is_change
            && !EVENT_VERBS.contains(&clause.verb.as_str())
            || words::STATIVE.contains(&clause.verb.as_str()))
    {
        if !clause.marks.has(Marks::BEGUN) {
            clause.marks.add(Marks::NOW);
        }
    } else if is_done || is_change || has_day("past") {
        clause.tense = Tense::Past;
    }
}

/// Chinese has no capitals, so an unknown word counts as a name wherever a name is expected.
fn find_names(clause: &mut Clause) {
    let is_unknown = |term: &ClaimTerm| {
        term.kind == TermKind::Word && term.class.is_empty() && !term.word.is_ascii()
    };
    let looks_named = |term: &ClaimTerm| {
        is_unknown(term)
            && (2..=3).contains(&term.word.chars().count())
            && term
                .word
                .starts_with(|first| words::SURNAMES.contains(first))
    };
    let has_home = PLACE_VERBS.contains(&clause.verb.as_str());
    let count = clause.subject.len();
    for (at, term) in clause.subject.iter_mut().enumerate() {
        if looks_named(term)
            || has_home && is_unknown(term) && count == 1 && at == 0 && clause.voice == Voice::Plain
        {
            term.kind = TermKind::Name;
        }
    }
    let takes_name = has_home || NAMING_VERBS.contains(&clause.verb.as_str());
    let is_described = clause
        .terms
        .iter()
        .any(|term| term.class == "dwelling" || matches!(term.word.as_str(), "夜班" | "晚班"));
    let drives = clause.verb == "drive";
    let is_common = |word: &str| {
        words::COMMON_PLACES.contains(&word)
            || words::COMMON_ENDINGS
                .iter()
                .any(|ending| word.ends_with(ending))
            || drives && word.ends_with(words::BUSINESSES)
    };
    for term in clause
        .terms
        .iter_mut()
        .filter(|term| is_unknown(term) && (term.link == NAMED || !is_common(&term.word)))
    {
        if takes_name && !is_described && (!has_home || !term.link.is_empty())
            || term.link == NAMED
            || looks_named(term) && PERSON_VERBS.contains(&clause.verb.as_str())
        {
            term.kind = TermKind::Name;
        }
    }
}
