//! Looking for set phrases in what people say.

/// A text in lower case, with one space around each word and no punctuation.
pub struct Words(String);

impl Words {
    /// The words of a text.
    pub fn of(text: &str) -> Self {
        let lower = text.to_lowercase().replace('’', "'");
        let words = lower
            .split(|c: char| !c.is_alphanumeric() && c != '\'')
            .filter(|word| !word.is_empty());
        Self(words.fold(" ".to_owned(), |text, word| text + word + " "))
    }

    /// Each word in turn.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.split_whitespace()
    }

    /// Whether it holds one of the phrases, which are separated by `|`. Chinese ones need no spaces around them.
    pub fn has(&self, phrases: &str) -> bool {
        let is_whole = |phrase: &str| !phrase.is_ascii() || self.0.contains(&format!(" {phrase} "));
        phrases
            .split('|')
            .any(|phrase| self.0.contains(phrase) && is_whole(phrase))
    }

    /// Whether it starts with one of the phrases.
    pub fn starts_with(&self, phrases: &str) -> bool {
        let rest = |phrase: &str| {
            self.0[1..]
                .strip_prefix(phrase)
                .map(|rest| !phrase.is_ascii() || rest.starts_with(' '))
        };
        phrases.split('|').any(|phrase| rest(phrase) == Some(true))
    }

    /// About how many words it has. Chinese ones have about two characters.
    pub fn count(&self) -> usize {
        self.iter()
            .map(|word| {
                word.chars()
                    .filter(|c| *c >= '\u{2e80}')
                    .count()
                    .div_ceil(2)
                    .max(1)
            })
            .sum()
    }
}

/// The sentences outside fenced code and quotations, each with its closing mark.
pub fn sentences(text: &str) -> impl Iterator<Item = &str> {
    prose_lines(text).flat_map(|line| {
        let spans = crate::text::sentences(line);
        spans.into_iter().map(|span| &line[span])
    })
}

pub(super) fn prose_lines(text: &str) -> impl Iterator<Item = &str> {
    text.split("```")
        .step_by(2)
        .flat_map(str::lines)
        .filter(|line| !line.trim().is_empty() && !line.starts_with('>'))
}

/// One line of at most so many characters.
pub fn shortened(text: &str, characters: usize) -> String {
    let line = text
        .split_whitespace()
        .take(characters)
        .collect::<Vec<_>>()
        .join(" ");
    let Some((end, _)) = line.char_indices().nth(characters) else {
        return line;
    };
    let end = line[..end]
        .rfind(' ')
        .filter(|space| *space > end / 2)
        .unwrap_or(end);
    format!("{}…", &line[..end])
}
