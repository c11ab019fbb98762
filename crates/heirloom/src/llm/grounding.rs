//! Checks that a proposed fact is grounded in what the user asserted.

use std::ops::Range;

use heirloom_language::languages::{self, Forms, Language, is_negative};
use heirloom_language::text;

/// The share of a fact's words that must come from its source.
const MIN_SUPPORTED_SHARE: f64 = 0.6;
/// Only a reply up to this length may take words from the question that it answers.
const SHORT_ANSWER: usize = 200;
/// Two words that start with so many of the same letters count as one, as "allergies" and "allergic" do.
const SHARED_LETTERS: usize = 5;
const QUESTION_MARKS: [char; 3] = ['?', '？', '؟'];
const SENTENCE_ENDS: [char; 8] = ['.', '!', '?', '。', '！', '？', '؟', '\n'];
const CLAUSE_ENDS: [char; 5] = [',', ';', '，', '、', '；'];
/// Words that open a new clause in the commonest languages.
#[rustfmt::skip]
const CONJUNCTIONS: [&str; 14] = [
    " but ", " and ", " because ", " so ", " aber ", " und ", " mais ", " et ", " pero ", " y ", " mas ", " ma ",
    " но ", " и ",
];
const QUOTATION_MARKS: [(char, char); 4] = [('«', '»'), ('「', '」'), ('„', '“'), ('“', '”')];
/// Words with which a fact says that an earlier one has ended.
#[rustfmt::skip]
const ENDINGS: [&str; 8] = ["longer", "anymore", "not", "never", "stopped", "quit", "ended", "もう"];

/// A message, and the question that it answers.
pub(super) struct Evidence<'a> {
    message: &'a str,
    /// Empty unless the message is a short answer.
    question: String,
    language: Option<Language>,
}

impl<'a> Evidence<'a> {
    pub fn new(message: &'a str, previous_turn: &str) -> Self {
        let mut question = String::new();
        if message.chars().count() <= SHORT_ANSWER {
            let sentences = previous_turn.split_inclusive(SENTENCE_ENDS);
            question.extend(sentences.filter(|sentence| sentence.ends_with(QUESTION_MARKS)));
        }
        let language = languages::detect(message).other_language();
        Self {
            message,
            language: language.or_else(|| languages::detect(&question).other_language()),
            question,
        }
    }

    /// Whether the message asserts `quote`, and `fact` adds nothing to it. `replaced` are the facts that it ends.
    pub fn supports(&self, fact: &str, quote: &str, replaced: &[&str]) -> bool {
        let Some(span) = self.find(quote) else {
            return false;
        };
        if self.is_asked(&span) || self.is_quoted(&span) {
            return false;
        }
        // A short message is too little for language detection, so include the fact, which is in the same language.
        let language = languages::detect(&format!("{fact} {} {}", self.message, self.question))
            .other_language()
            .or(self.language);
        let is_denied = is_negative(self.clause_around(&span), language);
        let is_denial = is_negative(fact, language);
        // "I sold the car" ends a fact without any negation.
        let is_ending = is_denial && !replaced.is_empty();
        if is_denied != is_denial && !is_ending {
            return false;
        }
        self.keeps_to_words(fact, replaced, is_ending, language)
    }

    fn keeps_to_words(
        &self,
        fact: &str,
        replaced: &[&str],
        is_ending: bool,
        language: Option<Language>,
    ) -> bool {
        let terms = |text: &str| -> Vec<String> {
            let terms = text::terms(text).into_iter();
            terms.map(|term| term.text).collect()
        };
        let said = terms(&format!("{} {}", self.message, self.question));
        let old = terms(&replaced.join(" "));
        let mut from_source = 0;
        let mut from_old = 0;
        let mut invented = 0;
        for term in text::terms(fact) {
            let word = &fact[term.span.clone()];
            let is_stop_word = language.is_some_and(|language| language.is_stop_word(word));
            if is_stop_word || is_ending && ENDINGS.contains(&word) {
                continue;
            }
            let is_among = |terms: &[String]| has_form(terms, &term.text, word, language);
            if is_among(&said) {
                from_source += 1;
            } else if is_among(&old)
                && (is_ending || !is_name_or_number(fact, &term.span, language))
            {
                from_old += 1;
            } else if is_name_or_number(fact, &term.span, language) {
                return false;
            } else {
                invented += 1;
            }
        }
        let known = from_source + from_old;
        from_source > 0 && f64::from(known) >= MIN_SUPPORTED_SHARE * f64::from(known + invented)
    }

    /// Models often change a quote's capital or its closing mark.
    fn find(&self, quote: &str) -> Option<Range<usize>> {
        let quote = quote.trim().trim_end_matches(['.', '!', '。', '！']);
        let first = quote.chars().next()?;
        let rest = &quote[first.len_utf8()..];
        let lower = format!("{}{rest}", first.to_lowercase());
        let upper = format!("{}{rest}", first.to_uppercase());
        [quote, &lower, &upper].into_iter().find_map(|spelling| {
            let start = self.message.find(spelling)?;
            Some(start..start + spelling.len())
        })
    }

    fn is_asked(&self, span: &Range<usize>) -> bool {
        let mut after = self.message[span.end..].chars();
        let end = after.find(|char| SENTENCE_ENDS.contains(char));
        self.message[span.clone()].ends_with(QUESTION_MARKS)
            || end.is_some_and(|end| QUESTION_MARKS.contains(&end))
    }

    fn is_quoted(&self, span: &Range<usize>) -> bool {
        let before = &self.message[..span.start];
        let mut closing = None;
        for char in before.chars() {
            if closing == Some(char) {
                closing = None;
            } else if closing.is_none() {
                let pair = QUOTATION_MARKS.iter().find(|pair| pair.0 == char);
                closing = pair.map(|pair| pair.1);
            }
        }
        let line = before.rsplit('\n').next().unwrap_or_default();
        closing.is_some()
            || before.matches("```").count() % 2 == 1
            || before.matches('"').count() % 2 == 1
            || line.trim_start().starts_with('>')
    }

    /// The quote with the rest of its clause, so that it cannot leave a negation out.
    fn clause_around(&self, span: &Range<usize>) -> &str {
        let is_end = |char: char| SENTENCE_ENDS.contains(&char) || CLAUSE_ENDS.contains(&char);
        let mut before = self.message[..span.start]
            .rsplit(is_end)
            .next()
            .unwrap_or_default();
        let mut after = self.message[span.end..]
            .split(is_end)
            .next()
            .unwrap_or_default();
        for conjunction in CONJUNCTIONS {
            before = before.rsplit(conjunction).next().unwrap_or_default();
            after = after.split(conjunction).next().unwrap_or_default();
        }
        &self.message[span.start - before.len()..span.end + after.len()]
    }
}

fn has_form(terms: &[String], term: &str, word: &str, language: Option<Language>) -> bool {
    if term.contains(|char: char| char.is_ascii_digit()) {
        return terms.iter().any(|other| other == term);
    }
    let forms = language.and_then(|language| Forms::of(word, language));
    terms.iter().any(|other| {
        let shared = term.chars().zip(other.chars()).take_while(|(a, b)| a == b);
        other == term
            || shared.count() >= SHARED_LETTERS
            || forms.as_ref().is_some_and(|forms| forms.includes(other))
    })
}

/// A number or a name, which a fact may never add to its source.
fn is_name_or_number(fact: &str, span: &Range<usize>, language: Option<Language>) -> bool {
    let word = &fact[span.clone()];
    let is_name = span.start > 0
        && word.starts_with(char::is_uppercase)
        && !language.is_some_and(Language::capitalises_nouns);
    is_name || word.contains(|char: char| char.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The turn before, the message, the fact, its quote, and the fact that it replaces.
    type Case = [&'static str; 5];

    fn is_kept([previous, message, fact, quote, replaced]: Case) -> bool {
        let replaced: Vec<&str> = replaced.split_terminator('|').collect();
        Evidence::new(message, previous).supports(fact, quote, &replaced)
    }

    #[test]
    fn answers_changes_and_endings_are_kept_in_any_language() {
        #[rustfmt::skip]
        let cases: &[Case] = &[
            ["Any allergies? I can adapt.", "yep sesame", "I am allergic to sesame", "yep sesame", ""],
            ["Are you vegetarian?", "yes", "I am vegetarian", "Yes", ""],
            ["Do you drive?", "nope", "I do not drive", "nope", ""],
            ["Hast du Haustiere?", "ja, zwei Katzen", "Ich habe zwei Katzen", "zwei Katzen", ""],
            ["¿Dónde vives?", "en Quito", "Vivo en Quito", "en Quito", ""],
            ["", "Bin nach Ulm gezogen.", "Ich wohne in Ulm", "nach Ulm gezogen", "Ich wohne in Kiel"],
            ["", "sold the Skoda", "I no longer have a Skoda", "sold the Skoda", "I have a Skoda"],
            ["", "Je ne mange plus de porc", "Je ne mange plus de porc", "Je ne mange plus de porc", ""],
            ["", "I don't ski but I love skating", "I love skating", "I love skating", ""],
            ["", "先月、札幌に引っ越しました", "札幌に引っ越しました", "札幌に引っ越しました", ""],
        ];
        for case in cases {
            assert!(is_kept(*case), "{case:?}");
        }
    }

    #[test]
    fn inventions_and_reversals_are_dropped() {
        #[rustfmt::skip]
        let cases: &[Case] = &[
            ["Any allergies?", "yep sesame", "I am allergic to peanuts", "yep sesame", ""],
            ["Are you vegetarian?", "no", "I am vegetarian", "no", ""],
            ["You live in Leeds. More tea?", "yes", "I live in Leeds", "yes", ""],
            ["", "I don't eat pork", "I eat pork", "eat pork", ""],
            ["", "Ich esse kein Fleisch", "Ich esse Fleisch", "Ich esse kein Fleisch", ""],
            ["", "Ich rauche nicht", "Ich rauche", "Ich rauche", ""],
            ["", "Er schrieb: „Ich wohne in Ulm“", "Ich wohne in Ulm", "Ich wohne in Ulm", ""],
            ["", "Il a dit « je vis à Metz »", "Je vis à Metz", "je vis à Metz", ""],
            ["", "my sister runs a bakery", "My sister Ana runs a bakery", "my sister runs a bakery", ""],
            ["", "nice weather", "I no longer live in Leeds", "nice weather", "I live in Leeds"],
            ["", "I moved to Hull", "I moved to Leeds", "I moved to Hull", "I live in Leeds"],
        ];
        for case in cases {
            assert!(!is_kept(*case), "{case:?}");
        }
    }
}
