//! Chinese: a table of words, and a parser for subject, adverbs, linked phrases, verb and object.

mod tokens;
mod words;

use self::tokens::{Part, Token};
use super::claim::{Kind, Marks, Term, Voice};
use super::clause::{Clause, NAMED, Tense};
use super::meanings::{self, listed};
use super::scan::Scan;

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
pub(super) fn read(sentence: &str, scan: &mut Scan) {
    if words::MAKE_BELIEVE
        .iter()
        .any(|opening| sentence.starts_with(opening))
    {
        return scan.stop();
    }
    scan.personal |= sentence.contains('我');
    let pieces: Vec<&str> = sentence
        .split(['，', '；', '：', ';'])
        .flat_map(|piece| piece.split(", "))
        .map(str::trim)
        .collect();
    let (mut subject, mut carried) = (String::new(), Marks::NONE);
    for (at, piece) in pieces.iter().enumerate() {
        let asks = at + 1 == pieces.len() && piece.ends_with(['？', '?']);
        let mut text = piece.trim_end_matches(['。', '！', '!', '.']).to_owned();
        let mut tokens = tokens::tokens(&text);
        if tokens.iter().any(|token| token.part == Part::Unreal) || text.contains(['“', '"', '「'])
        {
            scan.says_more = true;
            return;
        }
        if subject_length(&tokens) == 0
            && !subject.is_empty()
            && !tokens.iter().any(|token| token.part == Part::Please)
        {
            text.insert_str(0, &subject);
            tokens = tokens::tokens(&text);
        }
        let is_question = asks
            || tokens
                .iter()
                .any(|token| matches!(token.part, Part::Asks | Part::Request));
        match parse(text, &tokens, carried).filter(|_| !is_question) {
            Some(clause) => {
                let own = &tokens[..subject_length(&tokens)];
                let start = own.iter().find(|token| {
                    !matches!(token.part, Part::Mark(_) | Part::Skip) && !token.term.is_time()
                });
                subject = start
                    .zip(own.last())
                    .map_or("", |(first, last)| {
                        &clause.text[first.term.span.0..last.term.span.1]
                    })
                    .into();
                scan.clauses.push(clause);
            }
            None => {
                tokens.iter().for_each(|token| {
                    if let Part::Mark(marks) = token.part
                        && marks.has(Marks::CUED.and(Marks::STANDING))
                        && !marks.has(Marks::NOT)
                    {
                        carried.add(marks)
                    }
                });
                scan.says_more |= tokens.iter().any(Token::is_content);
                subject.clear();
            }
        }
    }
}

/// The subject ends at its last noun or pronoun before a verb, a link or a value.
fn subject_length(tokens: &[Token]) -> usize {
    let is_subject = |token: &Token| {
        matches!(token.part, Part::I | Part::We | Part::Pointer)
            || token.is_content() && !token.term.is_time()
    };
    let has_verb = tokens
        .iter()
        .any(|token| matches!(token.part, Part::Verb(..) | Part::At));
    let is_value = |token: &Token| {
        token.is_content()
            && (matches!(token.term.kind, Kind::Amount | Kind::State)
                || token.term.sort == "health")
    };
    let end = tokens.iter().position(|token| {
        matches!(token.part, Part::Verb(..) | Part::At | Part::Link(_))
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
        match token.part {
            Part::I => clause.voice = Voice::Own,
            Part::We => clause.voice = Voice::Group,
            Part::Pointer
                if subject
                    .iter()
                    .any(|token| listed("项目 公司", &token.term.word)) => {}
            Part::Pointer => return None,
            _ if token.is_content() && !token.term.is_time() => {
                clause.subject.push(token.term.clone())
            }
            _ if token.is_content() && token.term.sort == "date" => {
                clause.subject.push(token.term.clone())
            }
            _ => read_token(&mut clause, token, ""),
        }
    }
    read_predicate(&mut clause, predicate);
    if clause.verb.is_empty() || subject.is_empty() && clause.terms.is_empty() {
        return None;
    }
    let has = |part: Part| tokens.iter().any(|token| token.part == part);
    if subject.is_empty() {
        let is_order = has(Part::Please)
            || clause.marks.has(Marks::STANDING)
            || listed("call_me use reply", &clause.verb)
            || meanings::is_change(&clause.verb) && !has(Part::Done);
        clause.voice = if is_order { Voice::Order } else { Voice::Own };
    }
    settle_tense(&mut clause, has(Part::Done));
    find_names(&mut clause);
    Some(clause)
}

fn read_token(clause: &mut Clause, token: &Token, link: &str) {
    match token.part {
        // "晚上八点以后" is "after eight", not "from now on".
        Part::Mark(marks)
            if marks.has(Marks::STANDING)
                && !marks.has(Marks::NOT)
                && clause.terms.last().is_some_and(Term::is_time) => {}
        Part::Mark(marks) => clause.marks.add(marks),
        Part::Former => clause.tense = Tense::Former,
        Part::Future => clause.tense = Tense::Future,
        Part::And if !clause.terms.is_empty() => clause.marks.add(Marks::LIST),
        Part::Known | Part::Unknown => clause.terms.push(Term {
            link: link.into(),
            ..token.term.clone()
        }),
        _ => {}
    }
}

fn read_predicate(clause: &mut Clause, tokens: &[Token]) {
    let is_verb = |token: &Token| matches!(token.part, Part::Verb(..));
    // In "用中文回答" and "坐地铁上班" the first verb only gives the manner.
    let is_strong = |token: &Token| matches!(token.part, Part::Verb(verb, _) if listed("reply change move", verb) || tokens[0].part == Part::At && listed("work study live", verb));
    let main = tokens
        .iter()
        .position(is_strong)
        .or_else(|| tokens.iter().position(is_verb));
    let mut link = "";
    for (at, token) in tokens.iter().enumerate() {
        match token.part {
            Part::Verb(verb, next) if Some(at) == main => {
                clause.verb = verb.into();
                link = next;
            }
            Part::Verb("call", _) => link = NAMED,
            Part::Verb("work", _) if clause.terms.iter().all(|term| term.link != "at") => {
                clause.terms.push(Term {
                    link: "to".into(),
                    span: token.term.span,
                    ..Term::new("work", Kind::Word, "")
                });
            }
            Part::Verb("use", _) if main.is_some_and(|main| at < main) => link = "in",
            Part::Verb(verb, _)
                if listed("eat drink use be have", verb) || main.is_some_and(|main| at < main) => {}
            Part::Verb(..) => clause.terms.push(Term {
                link: link.into(),
                ..token.term.clone()
            }),
            Part::At => link = "at",
            Part::Link(next) => link = next,
            _ => read_token(clause, token, link),
        }
    }
    if main.is_none()
        && clause
            .terms
            .iter()
            .any(|term| term.is_value() || !term.link.is_empty() || term.sort == "health")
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
            .is_some_and(|head| head.sort == "holder")
        || listed("lead keep", &clause.verb);
}

fn settle_tense(clause: &mut Clause, is_done: bool) {
    let has_day = |sort: &str| {
        clause
            .terms
            .iter()
            .any(|term| term.sort == sort && term.link != "to")
    };
    let is_change = listed("change move hire", &clause.verb);
    if clause.tense == Tense::Former {
        return;
    }
    if clause.marks.has(Marks::DECIDED) && listed("use change", &clause.verb)
        || clause.voice == Voice::Order
    {
        clause.tense = Tense::Present;
        clause
            .marks
            .add(if is_change { Marks::NOW } else { Marks::NONE });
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
            && !listed("marry divorce resign quit sell", &clause.verb)
            || listed(words::LASTING, &clause.verb))
    {
        clause.marks.add(if clause.marks.has(Marks::BEGUN) {
            Marks::NONE
        } else {
            Marks::NOW
        });
    } else if is_done || is_change || has_day("past") {
        clause.tense = Tense::Past;
    }
}

/// Chinese has no capitals, so an unknown word counts as a name wherever a name is expected.
fn find_names(clause: &mut Clause) {
    let is_unknown =
        |term: &Term| term.kind == Kind::Word && term.sort.is_empty() && !term.word.is_ascii();
    let looks_named = |term: &Term| {
        is_unknown(term)
            && (2..=3).contains(&term.word.chars().count())
            && term
                .word
                .starts_with(|first| words::SURNAMES.contains(first))
    };
    let has_home = listed("live work study move hire", &clause.verb);
    let count = clause.subject.len();
    for (at, term) in clause.subject.iter_mut().enumerate() {
        if looks_named(term)
            || has_home && is_unknown(term) && count == 1 && at == 0 && clause.voice == Voice::Plain
        {
            term.kind = Kind::Name;
        }
    }
    let takes_name = has_home || listed("call call_me resign leave drive", &clause.verb);
    let is_described = clause
        .terms
        .iter()
        .any(|term| term.sort == "dwelling" || listed("夜班 晚班", &term.word));
    let drives = clause.verb == "drive";
    let is_common = |word: &str| {
        listed(words::COMMON_PLACES, word)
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
            || looks_named(term) && listed("be change marry break_up", &clause.verb)
        {
            term.kind = Kind::Name;
        }
    }
}
