//! The normal form of a statement. It is the same for every language, and is all that comparison uses.

use serde::{Deserialize, Serialize};

use super::meanings;

/// What a statement asserts. It holds the statement's words, so it is erased with them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Claims {
    /// In lower case, and empty if unknown.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) speaker: String,
    /// A hash of the words in their order.
    pub(super) wording: String,
    /// Whether it has an "I", "my" or "we", or gives an order, so that its meaning depends on the speaker.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) personal: bool,
    /// Days since 1970, like `day`.
    pub(super) said: i32,
    /// The last day of the date that it names.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) day: Option<i32>,
    /// Whether `day` depends on when it was said.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) relative: bool,
    /// Whether it says more than `clauses` hold.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) says_more: bool,
    /// For each clause, the claims that it implies: "a nurse at Elmfield" is an occupation and an employer.
    pub(super) clauses: Vec<Vec<Claim>>,
}

impl Claims {
    /// Whether these are the claims that [`Claims::apart`] makes for this name.
    pub fn is_apart(&self, name: &str) -> bool {
        self.wording == name
    }

    /// Whether it has an "I", "my" or "we", or gives an order.
    pub fn is_personal(&self) -> bool {
        self.personal
    }

    /// Whether its clauses hold all that it says.
    pub fn is_whole(&self) -> bool {
        !self.says_more
    }

    /// Whether all of it was understood, and is an imperative.
    pub fn is_order(&self) -> bool {
        let mut claims = self.clauses.iter().flatten().peekable();
        !self.says_more
            && claims.peek().is_some()
            && claims.all(|claim| claim.voice == Voice::Order)
    }

    /// Whether it gives the speaker's own name.
    pub fn is_own_name(&self) -> bool {
        let mut claims = self.clauses.iter().flatten();
        claims.any(|claim| claim.voice == Voice::Own && claim.subject == ["name"])
    }

    /// Whether it states several things that still hold, so that a change may end only one of them.
    pub fn has_several_parts(&self) -> bool {
        let holds = |clause: &&Vec<Claim>| clause.iter().any(|claim| claim.mode == Mode::Holds);
        self.clauses.iter().filter(holds).count() > 1
    }

    /// Claims that relate to no others, provided that `name` is unique.
    pub fn apart(name: &str) -> Self {
        Self {
            wording: name.to_owned(),
            ..Self::default()
        }
    }
}

/// A subject, a relation and its terms.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Claim {
    #[serde(skip_serializing_if = "is_default")]
    pub voice: Voice,
    #[serde(skip_serializing_if = "is_default")]
    pub about: About,
    /// Without "I", "my" or "the".
    #[serde(skip_serializing_if = "is_default")]
    pub subject: Vec<String>,
    /// The "sister" of "my sister Ana".
    #[serde(skip_serializing_if = "is_default")]
    pub role: String,
    /// A verb, or a name from `meanings`.
    pub relation: String,
    pub terms: Vec<ClaimTerm>,
    /// The value that is replaced: what follows "instead of".
    #[serde(skip_serializing_if = "is_default")]
    pub displaced: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub mode: Mode,
    #[serde(skip_serializing_if = "is_default")]
    pub marks: Marks,
}

/// Whose statement it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Voice {
    /// "I", "my".
    #[default]
    Own,
    /// "We", "our".
    Group,
    /// An imperative.
    Order,
    /// Neither: it means the same whoever says it.
    Plain,
}

/// What sort of thing the subject is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum About {
    #[default]
    Speaker,
    /// A proper name.
    Named,
    /// A role with one holder at a time: a manager, a wife.
    Holder,
    /// A role with a few holders: a sister, a dog.
    Kin,
    /// A role with many holders: a friend, a hobby.
    OneOfMany,
    /// Something that has one value: a password, a favourite film.
    Setting,
    Thing,
}

impl About {
    pub fn is_person(self) -> bool {
        !matches!(self, Self::Setting | Self::Thing)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Mode {
    #[default]
    Holds,
    Happened,
    /// "Used to".
    Former,
    Planned,
    /// Its terms name what is over, and its relation is one of `meanings::ENDINGS`.
    Ends,
}

/// A set of flags for the effects of function words on a clause.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Marks(u16);

impl Marks {
    pub const NONE: Self = Self(0);
    pub const NOT: Self = Self(1);
    /// "Now", "no longer", "new": it says that something changed.
    pub const NOW: Self = Self(1 << 1);
    /// "Again", "started": something began, which need not end anything else.
    pub const BEGUN: Self = Self(1 << 2);
    pub const ALSO: Self = Self(1 << 3);
    /// "This week", "sometimes": an exception, not the rule.
    pub const TEMPORARY: Self = Self(1 << 4);
    pub const HEDGED: Self = Self(1 << 5);
    /// The object is "a" something, so there may be others.
    pub const INDEFINITE: Self = Self(1 << 6);
    /// The object is several things.
    pub const LIST: Self = Self(1 << 7);
    pub const FOR_NOW: Self = Self(1 << 8);
    pub const DECIDED: Self = Self(1 << 9);
    /// "Always", "from now on".
    pub const STANDING: Self = Self(1 << 10);
    /// "Remember that".
    pub const CUED: Self = Self(1 << 11);
    /// "May", "must".
    pub const RULE: Self = Self(1 << 12);
    /// "I like it", "I like how they cook": no term says what the object is.
    pub const UNNAMED: Self = Self(1 << 13);

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether it has any of `other`.
    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn add(&mut self, other: Self) {
        self.0 |= other.0;
    }

    pub fn remove(&mut self, other: Self) {
        self.0 &= !other.0;
    }

    pub fn negate(&mut self) {
        self.0 ^= Self::NOT.0;
    }
}

/// A content word, or a typed value.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct ClaimTerm {
    pub word: String,
    /// The English preposition that governs it. Empty for the direct object.
    #[serde(skip_serializing_if = "is_default")]
    pub link: String,
    #[serde(skip_serializing_if = "is_default")]
    pub kind: TermKind,
    /// Its class within the kind: "money", "database", "city".
    #[serde(rename = "sort", skip_serializing_if = "is_default")]
    pub class: String,
    /// Where it stands in its clause, in bytes.
    #[serde(skip)]
    pub span: (usize, usize),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum TermKind {
    #[default]
    Word,
    /// A describing adjective.
    Quality,
    Name,
    /// One of a class of common nouns: tea, bus, tabs.
    Choice,
    /// One of a set of opposites: open, married, green.
    State,
    Amount,
    /// An address, a path or an identifier.
    Code,
    Clock,
    Day,
    /// "Daily", "in the morning".
    #[serde(rename = "often")]
    Frequency,
}

impl ClaimTerm {
    pub fn new(word: &str, kind: TermKind, class: &str) -> Self {
        Self {
            word: word.into(),
            kind,
            class: class.into(),
            ..Self::default()
        }
    }

    /// The same term under another preposition.
    pub fn with_link(&self, link: &str) -> Self {
        Self {
            link: link.into(),
            ..self.clone()
        }
    }

    pub fn is_value(&self) -> bool {
        !matches!(self.kind, TermKind::Word | TermKind::Quality)
    }

    pub fn is_time(&self) -> bool {
        matches!(
            self.kind,
            TermKind::Clock | TermKind::Day | TermKind::Frequency
        )
    }

    pub fn is_object(&self) -> bool {
        self.link.is_empty() && !self.is_time()
    }
}

impl Claim {
    pub fn has(&self, marks: Marks) -> bool {
        self.marks.has(marks)
    }

    pub fn with_relation(&self, relation: &str) -> Self {
        Self {
            relation: relation.into(),
            ..self.clone()
        }
    }

    pub fn object(&self) -> impl Iterator<Item = &ClaimTerm> {
        self.terms.iter().filter(|term| term.is_object())
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.terms.iter().any(|term| term.word == word)
    }

    /// The terms that `other` lacks.
    pub fn terms_not_in<'a>(&'a self, other: &Claim) -> Vec<&'a ClaimTerm> {
        self.terms
            .iter()
            .filter(|term| !other.mentions(&term.word))
            .collect()
    }

    /// The sorted words for the thing that has its values: "I pay 900 in rent" and "my rent is 900" are both about rent.
    pub fn topic(&self) -> Vec<&str> {
        let words = self
            .terms
            .iter()
            .filter(|term| !term.is_value())
            .map(|term| &term.word);
        let mut topic: Vec<&str> = self
            .subject
            .iter()
            .chain(words)
            .map(String::as_str)
            .collect();
        topic.retain(|word| !meanings::is_filler(word));
        topic.sort_unstable();
        // "My boss's boss" is not "my boss".
        if !self.about.is_person() {
            topic.dedup();
        }
        topic
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
