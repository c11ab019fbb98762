//! A cursor for the date parsers. A method that fails leaves the position unchanged.

/// How far the grammars look around a date for its tense and its preposition.
const CONTEXT_BYTES: usize = 80;

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    original: &'a str,
    lower: &'a str,
    at: usize,
    /// The starting position and the word there. It is cached, since every parser reads it and most stop there.
    first: (usize, &'a str),
}

impl<'a> Cursor<'a> {
    /// `lower` is `original` with its ASCII letters in lower case, so the two share their offsets.
    pub fn new(original: &'a str, lower: &'a str, at: usize) -> Self {
        let letters = lower[at..].bytes().take_while(u8::is_ascii_alphabetic);
        let word = &lower[at..at + letters.count()];
        Self {
            original,
            lower,
            at,
            first: (at, word),
        }
    }

    pub fn at(self) -> usize {
        self.at
    }

    /// The text that follows, up to the end of the context.
    pub fn after(self) -> &'a str {
        &self.lower[self.at..self.lower.floor_char_boundary(self.at + CONTEXT_BYTES)]
    }

    /// The text before, from the start of the context.
    pub fn before(self) -> &'a str {
        let start = self.at.saturating_sub(CONTEXT_BYTES);
        &self.lower[self.lower.floor_char_boundary(start)..self.at]
    }

    /// The word before, if only spaces or a hyphen stand between.
    pub fn previous_word(self) -> &'a str {
        self.before()
            .trim_end_matches([' ', '-'])
            .rsplit(|char: char| !char.is_ascii_alphabetic())
            .next()
            .unwrap_or("")
    }

    pub fn next_word(mut self) -> &'a str {
        self.word().unwrap_or("")
    }

    pub fn next_is_capital(self) -> bool {
        self.original[self.past_spaces()..].starts_with(|char: char| char.is_ascii_uppercase())
    }

    /// Runs `parse`, and moves on only if it succeeds.
    pub fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        let value = parse(&mut ahead)?;
        *self = ahead;
        Some(value)
    }

    /// Reads a whole word of Latin letters.
    #[inline]
    pub fn word(&mut self) -> Option<&'a str> {
        let (start, word) = self.first;
        if self.at == start && !word.is_empty() {
            self.at += word.len();
            return Some(word);
        }
        self.run(u8::is_ascii_alphabetic)
    }

    /// Reads a word that `meaning` knows.
    pub fn word_as<T>(&mut self, meaning: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        self.attempt(|cursor| meaning(cursor.word()?))
    }

    /// Reads one of these words.
    pub fn any_word(&mut self, words: &[&str]) -> Option<&'a str> {
        self.attempt(|cursor| cursor.word().filter(|word| words.contains(word)))
    }

    /// Reads a run of digits, of a length in this range.
    pub fn digits(&mut self, lengths: std::ops::RangeInclusive<usize>) -> Option<i32> {
        self.attempt(|cursor| {
            cursor
                .run(u8::is_ascii_digit)
                .filter(|run| lengths.contains(&run.len()))?
                .parse()
                .ok()
        })
    }

    /// Reads the first of these strings that stands here, after any spaces.
    pub fn any(&mut self, options: &[&'static str]) -> Option<&'static str> {
        let start = self.past_spaces();
        let found = options
            .iter()
            .find(|option| self.lower[start..].starts_with(**option))?;
        self.at = start + found.len();
        Some(found)
    }

    /// Reads the first string of the table that stands here, and gives its meaning.
    pub fn lookup<T: Copy>(&mut self, table: &[(&'static str, T)]) -> Option<T> {
        let start = self.past_spaces();
        let (found, meaning) = table
            .iter()
            .find(|(option, _)| self.lower[start..].starts_with(option))?;
        self.at = start + found.len();
        Some(*meaning)
    }

    fn run(&mut self, belongs: fn(&u8) -> bool) -> Option<&'a str> {
        let start = self.past_spaces();
        let end = start + self.lower[start..].bytes().take_while(belongs).count();
        if end == start {
            return None;
        }
        self.at = end;
        Some(&self.lower[start..end])
    }

    fn past_spaces(self) -> usize {
        let near = self.lower[self.at..].bytes().take(4);
        self.at + near.take_while(|&byte| byte == b' ').count()
    }
}
