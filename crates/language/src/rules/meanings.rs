//! What relations mean. Every language maps its verbs to these English names.

/// The relation of "switched to" and "went up to", which fits whatever relation the old value had.
pub(super) const CHANGE: &str = "change";

/// A relation with one value at a time.
pub(super) struct Slot {
    pub name: &'static str,
    /// Each verb with the preposition before its value.
    pub verbs: &'static [(&'static str, &'static str)],
    /// The nouns that name it, as in "my employer is".
    pub nouns: &'static [&'static str],
    /// Its name in the graph.
    pub predicate: &'static str,
}

#[rustfmt::skip]
pub(super) const SLOTS: &[Slot] = &[
    Slot { name: "home", predicate: "lives_in", nouns: &["home", "city", "residence"], verbs: &[
        ("live", "in"), ("live", "on"), ("live", "at"), ("base", "in"), ("settle", "in"),
    ] },
    Slot { name: "employer", predicate: "works_at", nouns: &["employer", "workplace"], verbs: &[
        ("work", "at"), ("work", "for"), ("employ", "by"), ("employ", "at"), ("hire", "by"), ("hire", "at"),
    ] },
    Slot { name: "occupation", predicate: "works_as", nouns: &["job", "occupation", "profession", "role", "title", "position"],
        verbs: &[("work", "as"), ("promote", "to"), ("employ", "as"), ("hire", "as"), ("retrain", "as")] },
    Slot { name: "school", predicate: "studies_at", nouns: &["school", "university", "college"], verbs: &[
        ("study", "at"), ("enrol", "at"),
    ] },
    Slot { name: "partner", predicate: "partner", nouns: &["wife", "husband", "spouse", "girlfriend", "boyfriend", "fiancé", "fiancée"],
        verbs: &[("marry", "to"), ("marry", ""), ("date", ""), ("engage", "to")] },
    Slot { name: "vehicle", predicate: "drives", nouns: &["car"], verbs: &[("drive", "")] },
    Slot { name: "nickname", predicate: "goes_by", nouns: &["nickname"], verbs: &[("go", "by"), ("call_me", "")] },
    Slot { name: "origin", predicate: "is_from", nouns: &["hometown", "birthplace"], verbs: &[("be", "from"), ("come", "from")] },
    Slot { name: "commute", predicate: "commutes_by", nouns: &[], verbs: &[("commute", "by")] },
];

/// Verbs that only restate a noun: "I report to Ada" is "my manager is Ada". Verb, link, noun.
pub(super) const NOUN_VERBS: &[(&str, &str, &str)] = &[
    ("report", "to", "manager"),
    ("earn", "", "salary"),
    ("weigh", "", "weight"),
    ("bank", "with", "bank"),
    ("bank", "at", "bank"),
    ("major", "in", "major"),
    ("name", "", "name"),
    ("call", "", "name"),
];

/// Verbs whose outcome is a state of their object. Verb, state, class.
pub(super) const OUTCOMES: &[(&str, &str, &str)] = &[
    ("enable", "enabled", "switch"),
    ("turn_on", "enabled", "switch"),
    ("disable", "disabled", "switch"),
    ("turn_off", "disabled", "switch"),
    ("ban", "forbidden", "permission"),
    ("reopen", "open", "opening"),
    ("fix", "working", "repair"),
    ("repair", "working", "repair"),
];

/// What else a state says. State, whether it denies, relation, objects.
pub(super) const IMPLICATIONS: &[(&str, bool, &str, &str)] = &[
    ("vegetarian", true, "eat", "meat"),
    ("vegan", true, "eat", "meat"),
    ("teetotal", true, "drink", "alcohol"),
    ("unemployed", true, "employer", ""),
    ("smoker", false, "smoke", ""),
];

/// A way in which something ends.
pub(super) struct Ending {
    pub name: &'static str,
    pub verbs: &'static [&'static str],
    /// The relations that it ends.
    pub ends: &'static [&'static str],
    /// Whether it also ends what was said of the thing itself: a cancelled meeting has no time.
    pub ends_subject: bool,
}

#[rustfmt::skip]
pub(super) const ENDINGS: &[Ending] = &[
    Ending { name: "quit", ends_subject: false, verbs: &["quit", "give_up", "cut_out", "come_off"], ends: &[
        "employer", "occupation", "school", "be", "drink", "eat", "play", "use", "take", "do", "go", "smoke", "study",
        "learn", "practise", "attend", "volunteer", "sing", "train", "coach", "teach",
    ] },
    Ending { name: "leave", ends_subject: false, verbs: &["leave", "resign", "retire", "step_down", "lay_off", "fire"],
        ends: &["employer", "occupation", "school", "be", "volunteer", "sing", "play", "lead", "teach", "coach"] },
    Ending { name: "graduate", ends_subject: false, verbs: &["graduate", "drop_out"],
        ends: &["school", "occupation", "study", "attend", "go"] },
    Ending { name: "move_out", ends_subject: false, verbs: &["move_out"], ends: &["home", "rent", "live"] },
    Ending { name: "dispose", ends_subject: true, verbs: &["sell", "give_away", "get_rid", "scrap", "trade_in", "rehome"],
        ends: &["have", "vehicle", "ride", "use", "keep", "run", "rent"] },
    Ending { name: "drop", ends_subject: false, verbs: &["drop", "ditch", "abandon", "uninstall", "remove", "decommission"],
        ends: &["use", "run", "study", "learn", "take", "support", "host", "work"] },
    Ending { name: "cancel", ends_subject: true, verbs: &["cancel", "call_off", "unsubscribe"],
        ends: &["have", "subscribe", "use", "pay", "be", "go", "attend", "run", "bank"] },
    Ending { name: "close", ends_subject: true, verbs: &["close", "shut_down", "delete"], ends: &["have", "run", "bank"] },
    Ending { name: "separate", ends_subject: false, verbs: &["break_up", "divorce"], ends: &["partner"] },
    Ending { name: "die", ends_subject: false, verbs: &["die"], ends: &["have", "keep"] },
    Ending { name: "finish", ends_subject: false, verbs: &["finish"],
        ends: &["read", "watch", "write", "study", "take", "work", "build"] },
    Ending { name: "recover", ends_subject: false, verbs: &["recover", "outgrow", "pay_off"],
        ends: &["have", "suffer", "be", "owe"] },
];

/// Verbs that give something a new value, which follows "to".
#[rustfmt::skip]
const CHANGES: &[&str] = &[
    "change", "switch", "move", "migrate", "upgrade", "downgrade", "update", "rename", "raise", "lower", "increase",
    "decrease", "reduce", "cut", "bump", "push", "postpone", "reschedule", "delay", "extend", "shorten", "shift", "set",
    "reset", "adjust", "revise", "rise", "fall", "drop", "grow", "go_up", "go_down", "bring_forward", "convert", "port",
    "transfer", "relocate", "double", "halve", "jump", "climb", "shrink", "swap", "replace", "slip", "rebuild",
    "rewrite", "scale", "resize",
];

/// Verbs that say little by themselves, so that one may stand for another.
#[rustfmt::skip]
const LIGHT: &[&str] = &[
    "be", "have", "use", "run", "take", "pay", "cost", "host", "hold", "schedule", "store", "keep", "change", "start",
    "happen", "deploy", "wear", "build", "write", "locate", "base", "stand",
];

/// Relations that take any number of objects at once.
#[rustfmt::skip]
const ADDITIVE: &[&str] = &[
    "like", "speak", "know", "support", "accept", "include", "contain", "offer", "sell", "visit", "read", "watch",
    "learn", "understand", "need", "want", "follow", "teach", "cover", "serve", "handle", "allow", "provide", "depend",
    "help", "buy", "grow", "make", "subscribe", "invest", "contribute", "donate", "belong", "suffer", "integrate",
];

/// Verbs whose subject is the one value: one person leads a team.
pub(super) const OFFICES: &[&str] = &["lead", "own", "manage", "head", "chair", "maintain", "run"];

/// Verbs that describe how things are, so that deciding on them makes them so.
#[rustfmt::skip]
const STATIVE: &[&str] = &[
    "use", "be", "have", "live", "work", "keep", "host", "store", "run", "prefer", "like", "call", "name",
];

/// Nouns that add nothing to a topic: the time of a meeting is when the meeting is.
#[rustfmt::skip]
const FILLERS: &[&str] = &[
    "due", "deadline", "fee", "time", "date", "day", "dose", "dosage", "version", "amount", "price", "number", "age",
    "count", "size", "length",
];

/// Nouns that add nothing to what ends: cancelling a gym membership ends going to the gym.
#[rustfmt::skip]
const MEMBERSHIPS: &[&str] = &[
    "job", "role", "position", "post", "subscription", "membership", "account", "member", "plan", "habit", "lesson",
    "class",
];

/// Classes from which a purpose has one at a time. A project has one package manager, but many languages.
#[rustfmt::skip]
const EXCLUSIVE_CLASSES: &[&str] = &[
    "database", "package_manager", "ci", "cloud", "editor", "tracker", "chat", "browser", "shell", "vcs", "licence",
    "region", "phone", "carrier", "indentation", "units", "payments", "mail_host", "test_runner", "web_server",
    "quotes",
];

/// What one may be beside one's occupation.
const SIDELINES: &[&str] = &["student", "volunteer", "amateur"];

/// Where one moves to without changing homes.
#[rustfmt::skip]
const DEPARTMENTS: &[&str] = &[
    "engineering", "marketing", "sales", "finance", "legal", "hr", "support", "product", "design", "operations",
    "research", "reception", "headquarters", "hq", "accounts",
];

/// Prepositions of place.
#[rustfmt::skip]
const LOCATIVES: &[&str] = &["in", "on", "at", "under", "behind", "inside", "beside", "near", "above", "below"];

pub(super) fn slot(relation: &str) -> Option<&'static Slot> {
    SLOTS.iter().find(|slot| slot.name == relation)
}

pub(super) fn is_change(verb: &str) -> bool {
    CHANGES.contains(&verb)
}

pub(super) fn is_light(relation: &str) -> bool {
    LIGHT.contains(&relation)
}

pub(super) fn is_additive(relation: &str) -> bool {
    ADDITIVE.contains(&relation)
}

pub(super) fn is_office(verb: &str) -> bool {
    OFFICES.contains(&verb)
}

/// Whether a noun of this class says what a person is to someone, as "manager", "sister" and "friend" do.
pub(super) fn is_role(class: &str) -> bool {
    matches!(class, "holder" | "kin" | "many")
}

/// Whether the relation only gives its subject a value.
pub(super) fn is_copula(relation: &str) -> bool {
    matches!(relation, "be" | CHANGE)
}

pub(super) fn is_stative(verb: &str) -> bool {
    STATIVE.contains(&verb)
}

pub(super) fn is_department(word: &str) -> bool {
    DEPARTMENTS.contains(&word)
}

pub(super) fn is_sideline(word: &str) -> bool {
    SIDELINES.contains(&word)
}

pub(super) fn is_filler(word: &str) -> bool {
    FILLERS.contains(&word)
}

pub(super) fn is_membership(word: &str) -> bool {
    MEMBERSHIPS.contains(&word)
}

pub(super) fn is_exclusive(class: &str) -> bool {
    EXCLUSIVE_CLASSES.contains(&class)
}

pub(super) fn is_locative(link: &str) -> bool {
    LOCATIVES.contains(&link)
}
