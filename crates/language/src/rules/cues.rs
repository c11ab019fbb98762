//! Detects small talk, requests to remember, and emotions in a whole text.

use super::Emotion;

#[rustfmt::skip]
const SMALL_TALK: &[&str] = &[
    "hi", "hello", "hey", "hiya", "yo", "morning", "afternoon", "evening", "night", "good", "bye", "goodbye", "see",
    "you", "ya", "later", "soon", "thanks", "thank", "thx", "ty", "cheers", "ok", "okay", "k", "kk", "sure", "yes",
    "yeah", "yep", "yup", "no", "nope", "right", "alright", "fine", "great", "cool", "nice", "awesome", "perfect",
    "lovely", "wow", "oh", "ah", "hmm", "lol", "haha", "got", "it", "that", "that's", "thats", "is", "was", "sounds",
    "looks", "makes", "sense", "will", "do", "done", "noted", "understood", "please", "go", "on", "ahead", "continue",
    "a", "lot", "so", "very", "much", "many", "again", "for", "the", "your", "help", "how", "are", "doing", "what's",
    "up", "there", "all", "too", "welcome", "you're", "problem", "worries", "take", "care", "have", "day", "one",
    "sorry", "test", "ping", "pong", "heartbeat", "heartbeat_ok", "no_reply", "lgtm", "and", "i'm", "well", "talk",
    "to",
];
#[rustfmt::skip]
const SMALL_TALK_CHINESE: &[&str] = &[
    "早上好", "晚上好", "没问题", "没关系", "辛苦了", "不客气", "知道了", "明白了", "你好", "您好", "谢谢", "多谢", "感谢",
    "再见", "拜拜", "晚安", "早安", "好的", "收到", "可以", "继续", "是的", "不错", "在吗", "明白", "哈", "嗯", "哦",
    "好", "行", "对", "啊", "呀", "吧", "啦", "了", "你", "您",
];
const LONGEST_SMALL_TALK: usize = 120;

#[rustfmt::skip]
const CUES: &[&str] = &[
    "remember this", "remember that", "remember:", "please remember", "note that",
    "important:", "keep in mind", "don't forget", "for the record", "记住", "别忘了", "务必",
];

/// Name, intensity, English words, Chinese words.
#[rustfmt::skip]
const EMOTIONS: &[(&str, f32, &str, &str)] = &[
    ("danger", 0.9, "allergic anaphylaxis dangerous emergency toxic unsafe", "过敏 危险 紧急"),
    ("fear", 0.7, "afraid scared terrified anxious nervous worried frightened", "害怕 担心 焦虑 紧张"),
    ("sadness", 0.8, "sad heartbroken devastated grieving died funeral lonely divorced", "难过 伤心 去世"),
    ("frustration", 0.6, "frustrated frustrating annoyed annoying angry furious hate hates", "讨厌 生气 烦"),
    ("warning", 0.6, "careful beware warning caution avoid", "小心 注意 千万"),
    ("suspicion", 0.5, "suspicious suspect distrust sceptical skeptical fishy", "怀疑 可疑"),
    ("pride", 0.7, "proud won graduated promoted", "骄傲 自豪 升职"),
    ("excitement", 0.7, "excited exciting thrilled stoked pumped", "兴奋 激动 期待"),
    ("love", 0.6, "love loves adore adores married engaged", "热爱 深爱 结婚"),
    ("gratitude", 0.5, "grateful thankful", "感激 感恩"),
    ("joy", 0.6, "happy delighted glad overjoyed enjoy enjoyed fun", "开心 高兴 快乐"),
    ("satisfaction", 0.4, "satisfied pleased finally finished completed", "满意 终于"),
    ("curiosity", 0.3, "curious fascinated intrigued interested", "好奇 感兴趣"),
    ("calm", 0.3, "calm relaxed relaxing peaceful", "平静 放松"),
    ("focus", 0.3, "focused focusing concentrating determined", "专注 专心"),
];
#[rustfmt::skip]
const INTENSIFIERS: &[&str] = &["very", "really", "extremely", "absolutely", "incredibly", "severely", "deeply"];

/// Words that signal a change, an end or a denial. "T" is the end of "don't".
#[rustfmt::skip]
const CHANGE_WORDS: &[&str] = &[
    "actually", "again", "anymore", "became", "broke", "cancelled", "canceled", "changed", "died", "divorced", "done",
    "dont", "dropped", "ditched", "ended", "finished", "gave", "gone", "instead", "joined", "lately", "left", "longer",
    "lost", "married", "moved", "never", "new", "no", "not", "now", "nowadays", "over", "passed", "postponed",
    "promoted", "quit", "renamed", "replaced", "retired", "sold", "started", "stopped", "swapped", "switched", "t",
    "traded", "turns", "upgraded", "used",
];
/// These signal a change only when said of a person. A thing that stops or breaks has had a mishap.
const PERSONAL_CHANGE_WORDS: &[&str] = &["broke", "died", "dropped", "started", "stopped"];

fn words(lower: &str) -> impl Iterator<Item = &str> {
    lower
        .split(|c: char| !c.is_alphanumeric() && !"'_".contains(c))
        .filter(|word| !word.is_empty())
}

/// Whether a message is only a greeting, thanks, an acknowledgement or a heartbeat.
pub fn is_small_talk(text: &str) -> bool {
    if text.len() > LONGEST_SMALL_TALK {
        return is_heartbeat(text);
    }
    let lower = text.to_lowercase().replace('’', "'");
    let is_chinese_talk = |word: &str| {
        SMALL_TALK_CHINESE
            .iter()
            .fold(word.to_owned(), |rest, talk| rest.replace(talk, ""))
            .is_empty()
    };
    is_heartbeat(text)
        || words(&lower)
            .all(|word| SMALL_TALK.contains(&word) || !word.is_ascii() && is_chinese_talk(word))
}

/// Whether it is a host's periodic prompt. The word "heartbeat" alone may be about a pulse.
fn is_heartbeat(text: &str) -> bool {
    ["HEARTBEAT_OK", "HEARTBEAT.md", "[heartbeat]"]
        .iter()
        .any(|sign| text.contains(sign))
}

pub(super) fn is_joke(text: &str) -> bool {
    ["ust kidding", "ust joking", "only joking", "开玩笑"]
        .iter()
        .any(|sign| text.contains(sign))
        || text.trim_end().ends_with(" /s")
}

/// Whether a message asks to be remembered.
pub fn has_cue(text: &str) -> bool {
    let lower = text.to_lowercase().replace('’', "'");
    let starts_word = |at: usize| !lower[..at].ends_with(|c: char| c.is_ascii_alphanumeric());
    CUES.iter()
        .any(|cue| lower.match_indices(cue).any(|(at, _)| starts_word(at)))
}

pub(super) fn emotion(text: &str) -> Option<Emotion> {
    let lower = text.to_lowercase();
    let is_denied = |before: &str| {
        words(before)
            .any(|word| matches!(word, "not" | "never" | "longer") || word.ends_with("n't"))
            || before.ends_with('不')
    };
    let felt = |word: &str| lower.find(word).is_some_and(|at| !is_denied(&lower[..at]));
    let said: Vec<&str> = words(&lower).filter(|word| word.len() > 2).collect();
    let &(name, intensity, ..) = EMOTIONS.iter().find(|(_, _, english, chinese)| {
        let chinese = if lower.is_ascii() { "" } else { chinese };
        english
            .split(' ')
            .filter(|word| said.contains(word))
            .chain(chinese.split_whitespace())
            .any(felt)
    })?;
    let is_strong = said.iter().any(|word| INTENSIFIERS.contains(word)) || lower.contains("非常");
    let boost = if is_strong { 0.2 } else { 0.0 };
    let intensity = f32::min(intensity + boost, 1.0);
    Some(Emotion { name, intensity })
}

/// Whether an English statement says in so many words that something has changed, has ended or is not so.
pub fn signals_change(text: &str) -> bool {
    let lower = text.to_lowercase();
    let mut words = lower.split(|char: char| !char.is_alphanumeric());
    let is_personal = words
        .clone()
        .any(|word| matches!(word, "i" | "we" | "my" | "our"));
    let is_cue = |word: &str| {
        CHANGE_WORDS.contains(&word) && (is_personal || !PERSONAL_CHANGE_WORDS.contains(&word))
    };
    words.any(is_cue) || lower.contains("these days")
}
