//! The terms under which a text is indexed, and for which a query looks.

use std::ops::Range;

use super::english::{is_clitic, is_stop_word, stem};
use super::fold::{CharClass, Folded, is_han, is_hangul, lower_case, push_normalised};

const LONGEST_TERM_BYTES: usize = 64;
/// Before these, "Will" is a verb and not a name.
#[rustfmt::skip]
const AFTER_MODAL: &[&str] = &["I", "you", "he", "she", "it", "we", "they", "the", "this", "that", "do"];
/// Chinese pronouns, particles and the characters of question words. They count only beside another character.
const HAN_FUNCTION_WORDS: &str =
    "的了是在我你您他她它们們这這那吗嗎呢吧啊呀哦嗯什么麼哪怎谁誰和与與也都就把被很个個有不";

/// One term, and where it stands in the text. The spans of a compound and its parts overlap.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Term {
    pub text: String,
    pub span: Range<usize>,
}

/// The terms of a text, in order of their start; a compound comes before its parts. Takes linear time.
pub fn terms(text: &str) -> Vec<Term> {
    let mut collector = TermCollector {
        text,
        terms: Vec::new(),
    };
    let mut units = Vec::new();
    for (start, char) in text.char_indices().chain([(text.len(), ' ')]) {
        if char.is_whitespace() {
            collector.chunk(&units);
            units.clear();
        } else {
            push_normalised(&mut units, char, start);
        }
    }
    collector.terms
}

struct TermCollector<'a> {
    text: &'a str,
    terms: Vec<Term>,
}

impl TermCollector<'_> {
    /// Adds the terms of one whitespace-delimited chunk.
    fn chunk(&mut self, units: &[Folded]) {
        let mut at = 0;
        while let Some(first) = units.get(at) {
            let rest = &units[at..];
            let length = match first.class {
                CharClass::Letter => compound_length(rest),
                CharClass::Unspaced => run_length(rest, |unit| {
                    matches!(unit.class, CharClass::Unspaced | CharClass::Mark)
                }),
                CharClass::Emoji if rest.len() > 1 && rest[..2].iter().all(is_flag_letter) => 2,
                _ => 1,
            };
            let run = &rest[..length];
            match first.class {
                CharClass::Letter => self.compound(run),
                CharClass::Unspaced => self.unspaced(run),
                CharClass::Emoji => self.push(lower_case(run), run),
                _ => {}
            }
            at += length;
        }
    }

    /// A path, address or URL: whole, then each name in it.
    fn compound(&mut self, units: &[Folded]) {
        // Most words have no parts.
        let is_plain = |unit: &Folded| unit.char.is_ascii_lowercase();
        if units[0].char.is_ascii_alphabetic() && units[1..].iter().all(is_plain) {
            return self.word(units);
        }
        let is_separator = |unit: &Folded| matches!(unit.char, '/' | '\\' | '@' | ':');
        if units.iter().any(is_separator) {
            self.push(lower_case(units).replace('\\', "/"), units);
        }
        units.split(is_separator).for_each(|name| self.dotted(name));
    }

    /// A file name, host, version or decimal number: whole, then each part.
    fn dotted(&mut self, units: &[Folded]) {
        let units = trim(units, |char| matches!(char, '.' | '-' | '_' | '\''));
        if !units.iter().any(|unit| unit.char == '.') {
            return self.identifier(units);
        }
        let whole = lower_case(units).replace(',', "");
        let is_abbreviation = whole
            .split('.')
            .all(|part| part.len() == 1 && part.as_bytes()[0].is_ascii_lowercase());
        if is_abbreviation {
            return self.push(whole.replace('.', ""), units);
        }
        let version = whole
            .strip_prefix('v')
            .filter(|rest| rest.starts_with(|char: char| char.is_ascii_digit()));
        self.push(version.unwrap_or(&whole).to_owned(), units);
        let units = &units[usize::from(version.is_some())..];
        units
            .split(|unit| unit.char == '.')
            .for_each(|part| self.identifier(part));
    }

    /// Adds a word, or several joined by hyphens, underscores or capitals. The whole is indexed without its separators,
    /// so that `retry_limit` finds `retryLimit`, and "wi-fi" finds "wifi".
    fn identifier(&mut self, units: &[Folded]) {
        let Some(units) = without_clitic(trim(units, |char| matches!(char, '-' | '_' | '\'')))
        else {
            return;
        };
        if matches!(units, [first, .., last] if first.class == CharClass::Letter && matches!(last.char, '+' | '#'))
        {
            return self.push(lower_case(units), units);
        }
        let parts = parts(units);
        if parts.len() > 1 {
            let mut whole = lower_case(units);
            if whole.chars().any(char::is_alphabetic) {
                whole.retain(|char| !char.is_ascii_punctuation());
            }
            self.push(stem(whole), units);
        }
        parts.into_iter().for_each(|part| self.word(part));
    }

    fn word(&mut self, units: &[Folded]) {
        let mut word = lower_case(units);
        if word.contains(',') {
            word.retain(|char| char != ',');
        }
        if !is_stop_word(&word) || self.is_name(span(units)) {
            self.push(stem(word), units);
        }
    }

    /// Whether capitals make a name of what would be a function word.
    fn is_name(&self, span: Range<usize>) -> bool {
        match &self.text[span.clone()] {
            "US" | "IT" | "WHO" => true,
            "Will" => {
                let next = self.text[span.end..].strip_prefix(' ').unwrap_or("");
                let next = next.split(|char: char| !char.is_ascii_alphabetic()).next();
                !AFTER_MODAL.contains(&next.unwrap_or(""))
            }
            _ => false,
        }
    }

    /// Overlapping pairs, and the single characters that can be words: any Han one, and a Korean word's first.
    fn unspaced(&mut self, units: &[Folded]) {
        let is_function_word = |unit: &Folded| HAN_FUNCTION_WORDS.contains(unit.char);
        let letter_length =
            |rest: &[Folded]| 1 + run_length(&rest[1..], |unit| unit.class == CharClass::Mark);
        let mut at = 0;
        while at < units.len() {
            let next = at + letter_length(&units[at..]);
            let first = &units[at];
            let is_word =
                is_han(first.char) || at == 0 && (is_hangul(first.char) || next == units.len());
            if is_word && !is_function_word(first) {
                self.push(lower_case(&units[at..next]), &units[at..next]);
            }
            if next < units.len() {
                let pair = &units[at..next + letter_length(&units[next..])];
                if !pair.iter().all(is_function_word) {
                    self.push(lower_case(pair), pair);
                }
            }
            at = next;
        }
    }

    fn push(&mut self, text: String, units: &[Folded]) {
        if !text.is_empty() {
            self.terms.push(Term {
                text: shortened(text),
                span: span(units),
            });
        }
    }
}

fn span(units: &[Folded]) -> Range<usize> {
    units[0].start..units[units.len() - 1].end
}

fn run_length(units: &[Folded], belongs: impl Fn(&Folded) -> bool) -> usize {
    units.iter().take_while(|unit| belongs(unit)).count()
}

fn trim(units: &[Folded], is_trimmed: impl Fn(char) -> bool) -> &[Folded] {
    let units = &units[run_length(units, |unit| is_trimmed(unit.char))..];
    let last = units.iter().rposition(|unit| !is_trimmed(unit.char));
    &units[..last.map_or(0, |last| last + 1)]
}

fn is_flag_letter(unit: &Folded) -> bool {
    matches!(unit.char as u32, 0x1F1E6..=0x1F1FF)
}

/// The number of units in the compound that starts at the first letter.
fn compound_length(units: &[Folded]) -> usize {
    let mut end = 0;
    loop {
        end += run_length(&units[end..], |unit| {
            matches!(unit.class, CharClass::Letter | CharClass::Mark)
        });
        let joint_length = run_length(&units[end..], |unit| unit.class == CharClass::Joiner);
        let joint: String = units[end..end + joint_length]
            .iter()
            .map(|unit| unit.char)
            .collect();
        let after = &units[end + joint_length..];
        let joins = match joint.as_str() {
            "," => {
                units[end - 1].char.is_ascii_digit()
                    && run_length(after, |unit| unit.char.is_ascii_digit()) == 3
            }
            "://" | "::" | ":\\" | "\\\\" | "__" | "/." | "/_" | "._" | "/@" => true,
            _ => joint_length == 1,
        };
        if joins
            && after
                .first()
                .is_some_and(|unit| unit.class == CharClass::Letter)
        {
            end += joint_length;
            continue;
        }
        // C++, C# and the like.
        let suffix = ["++", "#"]
            .into_iter()
            .find(|suffix| end == 1 && joint.starts_with(suffix));
        return end + suffix.map_or(0, str::len);
    }
}

/// The word without "'s" or the like, or nothing if it is a contraction such as "don't".
fn without_clitic(units: &[Folded]) -> Option<&[Folded]> {
    let Some(apostrophe) = units.iter().rposition(|unit| unit.char == '\'') else {
        return Some(units);
    };
    if is_stop_word(&lower_case(units)) {
        return None;
    }
    Some(if is_clitic(&lower_case(&units[apostrophe + 1..])) {
        &units[..apostrophe]
    } else {
        units
    })
}

/// Splits at punctuation, at capitals and between letters and digits.
fn parts(units: &[Folded]) -> Vec<&[Folded]> {
    let mut parts = Vec::new();
    for word in units
        .split(|unit| unit.class == CharClass::Joiner && unit.char != ',')
        .filter(|word| !word.is_empty())
    {
        let mut start = 0;
        if !is_opaque(word) {
            for at in (1..word.len()).filter(|&at| starts_part(word, at)) {
                parts.push(&word[start..at]);
                start = at;
            }
        }
        parts.push(&word[start..]);
    }
    parts
}

/// Hashes and encoded data, whose pieces mean nothing.
fn is_opaque(word: &[Folded]) -> bool {
    let changes = word
        .windows(2)
        .filter(|pair| pair[0].char.is_ascii_digit() != pair[1].char.is_ascii_digit());
    word.len() > LONGEST_TERM_BYTES || changes.count() > 2
}

fn starts_part(word: &[Folded], at: usize) -> bool {
    let before = word[at - 1].char;
    let here = word[at].char;
    // In "HTTPServer" the last capital starts a word; in "URLs" it does not.
    let word_follows = run_length(&word[at + 1..], |unit| unit.char.is_lowercase()) >= 2;
    here.is_uppercase() && (before.is_lowercase() || before.is_uppercase() && word_follows)
        || at > 1 && before.is_alphabetic() && here.is_ascii_digit()
        || before.is_ascii_digit() && here.is_alphabetic() && !is_ordinal_suffix(&word[at..])
}

fn is_ordinal_suffix(units: &[Folded]) -> bool {
    matches!(lower_case(units).as_str(), "st" | "nd" | "rd" | "th" | "s")
}

/// A long term keeps its start and ends in an FNV-1a hash of the whole, so that two long paths stay apart.
fn shortened(text: String) -> String {
    if text.len() <= LONGEST_TERM_BYTES {
        return text;
    }
    let start = &text[..text.floor_char_boundary(LONGEST_TERM_BYTES - 8)];
    format!("{start}{:08x}", fnv1a(&text))
}

/// The 32-bit FNV-1a hash. Its values are stored, so it must not change.
pub(crate) fn fnv1a(text: &str) -> u32 {
    let step = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    text.bytes().fold(0x811c_9dc5, step)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str) -> Vec<String> {
        terms(text).into_iter().map(|term| term.text).collect()
    }

    #[track_caller]
    fn assert_finds(query: &str, text: &str) {
        let wanted = words(query);
        let held = words(text);
        assert!(
            !wanted.is_empty() && wanted.iter().all(|term| held.contains(term)),
            "{wanted:?} in {held:?}"
        );
    }

    #[test]
    fn english_is_stemmed_and_loses_its_function_words() {
        assert_eq!(
            words("I don’t think Dana's children bought the kayaks."),
            ["think", "dana", "child", "buy", "kayak"]
        );
        assert_eq!(
            words("Will you call Will, or the US office?"),
            ["call", "will", "us", "offic"]
        );
        assert_eq!(words("well...fine,thanks"), ["well", "fine", "thank"]);
    }

    #[test]
    fn case_accents_and_compatibility_forms_are_folded() {
        for (one, other) in [
            ("CAFÉ", "cafe\u{301}"),
            ("Straße", "strasse"),
            ("Ｗｉｆｉ", "wifi"),
            ("Łódź", "lodz"),
            ("İzmir", "izmir"),
            ("ΟΔΟΣ", "οδός"),
            ("ｶﾞｲﾄﾞ", "ガイド"),
            ("\u{1112}\u{1161}\u{11ab}", "한"),
            ("كِتَاب", "كتاب"),
            ("Acme™", "acme"),
            ("1,200", "1200"),
            ("U.S.A.", "USA"),
        ] {
            assert_eq!(words(one), words(other));
        }
        assert_eq!(words("किताब पढ़ो мой"), ["किताब", "पढ\u{93c}ो", "мой"]);
    }

    #[test]
    fn words_are_found_in_scripts_without_spaces() {
        assert_finds("钥匙", "我把备用钥匙放在车库里");
        assert_finds("猫", "邻居的猫又来了");
        assert_finds("京都", "来週は京都で会議です");
        assert_finds("서울", "서울에서 만나요");
        assert_finds("집", "집에 갑니다");
        assert_finds("ข้าว", "ฉันชอบกินข้าวผัด");
        assert_finds("rust", "我用Rust写代码");
    }

    #[test]
    fn compounds_are_found_whole_and_by_part() {
        for query in [
            "src/net/retry_policy.rs",
            "retry_policy.rs",
            "retryPolicy",
            "policies",
            "net",
        ] {
            assert_finds(query, "see (src/net/retry_policy.rs).");
        }
        assert_finds("server", "HTTPServerError");
        assert_finds("2.14.1", "pinned to v2.14.1.");
        assert_finds("example.org", "mail ines@example.org");
        assert_finds("example.org", "https://example.org/a?b=c");
        assert_finds("wifi", "Wi-Fi");
        assert_finds("🎉 👍", "done🎉👍🏽");
        assert_eq!(words("C++, C# and C"), ["c++", "c#", "c"]);
        assert_eq!(words("9f3a7c1"), ["9f3a7c1"]);
    }

    #[test]
    fn long_terms_are_bounded_and_distinct() {
        let one = words(&format!("{}a", "ж".repeat(90)));
        let other = words(&format!("{}b", "ж".repeat(90)));
        assert!(one[0].len() <= 64 && one != other);
    }

    #[test]
    fn any_text_gives_valid_spans() {
        let alphabet: Vec<char> = "aB3 ._-/'+#,@:é\u{301}\u{93c}\u{94d}½ﷺ猫ก\u{e49}ﾞ🇵\u{200d}’"
            .chars()
            .collect();
        let mut seed = 7_u64;
        for _ in 0..3000 {
            let mut pick = || {
                seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1);
                alphabet[(seed >> 33) as usize % alphabet.len()]
            };
            let text: String = (0..12).map(|_| pick()).collect();
            for term in terms(&text) {
                assert!(
                    text.get(term.span.clone())
                        .is_some_and(|part| !part.is_empty()),
                    "{text:?} {term:?}"
                );
            }
        }
    }
}
