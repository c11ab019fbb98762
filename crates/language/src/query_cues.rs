//! Detects the kind of answer that a query expects, from its wording in English or Chinese.

#[rustfmt::skip]
const WHEN: &[&str] = &[
    "^when", "when did", "when was", "when is", "when will", "when does", "how long", "what year", "which year",
    "what month", "which month", "what day", "which day", "what date", "how many days", "how many weeks",
    "how many months", "什么时候", "何时", "哪天", "哪一天", "哪年", "哪一年", "几月", "几号", "多久",
];
#[rustfmt::skip]
const HOW_LONG: &[&str] = &[
    "how long", "how many years", "how many months", "how many weeks", "how many days", "how many hours", "多久",
    "多长时间", "几年", "几天",
];
#[rustfmt::skip]
const ASKING: &[&str] = &[
    "what ", "whats ", "where", "which ", "who ", "whos ", "whose ", "when ", "whens ", "how many ", "how much ",
    "how long ", "how old ", "do i ", "am i ", "do we ", "does the ", "does my ", "is my ", "name ", "remind me",
];
const HOW_MANY: &[&str] = &[
    "how many", "how much", "how old", "多少", "几个", "几次", "几岁", "多大",
];
#[rustfmt::skip]
const NAME: &[&str] = &[
    "^where", "^who", "^which", "name", "names", "called", "title", "city", "cities", "country", "countries", "state",
    "place", "places", "book", "books", "movie", "movies", "film", "game", "games", "song", "band", "brand", "名字",
    "叫什么", "哪本", "哪部", "哪首",
];
#[rustfmt::skip]
const ASSISTANT: &[&str] = &[
    "did you", "you said", "you told", "you gave", "you wrote", "you made", "you mentioned", "you suggested",
    "you recommended", "you provided", "you listed", "you explained", "you described", "you shared", "you advised",
    "you proposed", "you created", "you showed", "you had", "your advice", "your answer", "your suggestion",
    "your suggestions", "your recommendation", "your recommendations", "the assistant", "summary", "summarize",
    "summarise", "recap", "你推荐", "你建议", "你给我", "你告诉我", "你向我", "你跟我", "你和我说", "你说过", "你之前",
    "你上次", "你曾", "你的建议", "助手", "总结",
];
/// In these the user tells the assistant, although "你推荐" may follow.
const TO_THE_ASSISTANT: [&str; 4] = ["和你", "跟你", "给你", "向你"];

/// Terms that frame a question rather than say what it is about.
#[rustfmt::skip]
const FRAMING: &[&str] = &[
    "accord", "chat", "convers", "describ", "discuss", "earlier", "give", "kind", "like", "mani", "mention", "much",
    "previous", "recent", "rememb", "remind", "say", "share", "summar", "summari", "talk", "tell", "thing", "type",
    "way",
];
#[rustfmt::skip]
const CHINESE_FRAMING: &[&str] = &[
    "什么时候", "为什么", "什么", "怎么样", "怎么", "如何", "哪里", "哪些", "哪儿", "多少", "是否", "请问", "记得", "曾经",
    "之前", "提到", "提过", "说过", "聊过", "聊到", "告诉", "分享", "一下", "一个", "一些", "关于",
];
/// Terms of a reply that only keeps a conversation going.
#[rustfmt::skip]
const FILLER: &[&str] = &[
    "ahead", "alright", "awesom", "bye", "carri", "continu", "cool", "done", "fine", "go", "good", "great", "hello",
    "hey", "hi", "hmm", "keep", "lgtm", "look", "lol", "next", "nice", "nope", "now", "ok", "okay", "perfect", "pleas",
    "proceed", "retri", "right", "sound", "stop", "sure", "thank", "thx", "tri", "wait", "yeah", "yep", "yes",
];
const CHINESE_FILLER: &str = "好的谢继续可以行对是嗯明白了你请收到吧";

#[derive(Debug, Clone, Copy)]
pub struct Cues {
    pub when: bool,
    pub how_long: bool,
    pub how_many: bool,
    pub name: bool,
    /// What the assistant said is wanted too.
    pub assistant: bool,
}

impl Cues {
    pub fn of(query: &str) -> Self {
        let lower = query.to_lowercase();
        let words: Vec<&str> = lower
            .split(|c: char| !c.is_ascii_alphanumeric())
            .filter(|w| !w.is_empty())
            .collect();
        // "^" marks the start, and spaces keep a cue to whole words.
        let spaced = format!(" ^{} {} ", words.first().unwrap_or(&""), words.join(" "));
        let holds = |cue: &&str| {
            if cue.is_ascii() {
                spaced.contains(&format!(" {cue} "))
            } else {
                query.contains(cue)
            }
        };
        let has = |cues: &[&str]| cues.iter().any(holds);
        Self {
            when: has(WHEN),
            how_long: has(HOW_LONG),
            how_many: has(HOW_MANY),
            name: has(NAME),
            assistant: has(ASSISTANT) && !has(&TO_THE_ASSISTANT),
        }
    }
}

pub fn is_framing(term: &str) -> bool {
    FRAMING.contains(&term)
}

/// Chinese terms straddle words, so its framing is found in the query itself.
pub fn framing_spans(query: &str) -> Vec<std::ops::Range<usize>> {
    CHINESE_FRAMING
        .iter()
        .flat_map(|word| query.match_indices(word))
        .map(|(at, word)| at..at + word.len())
        .collect()
}

pub fn is_filler(term: &str) -> bool {
    FILLER.contains(&term) || term.chars().all(|c| CHINESE_FILLER.contains(c))
}

/// Whether a prompt asks what, where, who or when something is, which a stored sentence may simply say.
pub fn asks_for_a_value(prompt: &str) -> bool {
    let lower = prompt.trim().to_lowercase().replace(['\'', '’'], "");
    if !crate::reader::is_english(&lower) {
        return lower.contains(['?', '？', '吗', '哪']) || lower.contains("什么");
    }
    let mut clauses = lower.split([',', '.', ':', ';']).map(str::trim_start);
    clauses.any(|clause| ASKING.iter().any(|opening| clause.starts_with(opening)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cues_are_whole_words_in_their_place() {
        assert!(Cues::of("When's the ferry?").when && Cues::of("渡轮什么时候开").when);
        assert!(!Cues::of("What do I take when it rains?").when);
        assert!(!Cues::of("Rename the statement").name);
        assert!(
            Cues::of("你推荐过哪家店？").assistant && !Cues::of("我跟你推荐过哪家店？").assistant
        );
    }
}
