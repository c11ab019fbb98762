//! Detects when the user accepts the assistant's proposal. A wrong fact is worse than none, so this is conservative.

use super::phrases::{Words, prose_lines, sentences, shortened};

const LONGEST_REPLY_WORDS: usize = 14;
const OPTION_CHARACTERS: usize = 300;
const TOPIC_CHARACTERS: usize = 160;

const YES: &str = "yes|yeah|yep|sure|ok|okay|agreed|approved|sounds good|go ahead|go for it|do it|do that|\
    let's do that|let's do it|let's go with that|go with that|good idea|好|可以|同意|行|就这样";
const DOUBT: &str = "no|not|don't|but|except|instead|wait|neither|never|maybe|perhaps|or|and also|why|what|how|later|\
    if|unless|rather|不|但|别|或|等等";
/// The only words that a choice may contain. Any other could reverse it, as in "the second one is too slow".
const CHOOSING: &str = "yes|yeah|yep|sure|ok|okay|please|thanks|let's|lets|go|with|for|do|use|take|pick|choose|prefer|\
    i|i'd|i'll|we|we'll|like|want|the|one|option|approach|choice|number|then|sounds|is|good|fine|best|great|it|that|\
    ahead|agreed|approved|idea";
const CHOOSING_IN_CHINESE: &str = "好的|好|可以|就|用|选|要|我|们|个|种|方案|吧";
const PLACES: [&str; 5] = [
    "first|1st|1|a|第一|一",
    "second|2nd|2|b|第二|二",
    "third|3rd|3|c|第三|三",
    "fourth|4th|4|d|第四|四",
    "fifth|5th|5|e|第五|五",
];
const RECOMMENDING: &str = "i suggest|i'd suggest|i would suggest|i recommend|i'd recommend|i would recommend|\
    i propose|my recommendation|my suggestion|i'd go with|i would go with|how about|建议|推荐";
const OFFERING: &str = "shall i|shall we|should i|should we|want me to|like me to|要不要";
/// An offer without one of these words is a routine step, such as running the tests.
const DECIDING: &str = "use|switch|adopt|migrate|replace|rename|keep|store|drop|go with|pin|standardise|standardize|\
    split|name|call it|改用|使用|采用|换成";
const CHORES: &str = "run|running|rerun|commit|committing|push|pushing|restart|restarting|check|checking|look|\
    looking|keep going|keep working|try|trying";

/// Returns the decision that the user made by giving `reply` to the assistant's `proposal`.
pub fn accepted_proposal(proposal: &str, reply: &str) -> Option<String> {
    let words = Words::of(reply);
    if words.count() > LONGEST_REPLY_WORDS || reply.contains(['?', '？']) || words.has(DOUBT) {
        return None;
    }
    let settled = match (List::last_in(proposal), chosen_place(&words)?) {
        (Some(list), Choice::Place(place)) => list.option(place)?,
        (Some(list), Choice::Last) => list.option(list.options.len() - 1)?,
        (_, Choice::Whole) if words.has(YES) => recommendation(proposal)?,
        _ => return None,
    };
    Some(format!("Accepted the assistant's proposal: {settled}"))
}

enum Choice {
    Place(usize),
    Last,
    Whole,
}

fn chosen_place(words: &Words) -> Option<Choice> {
    let bare = |word: &str| {
        CHOOSING_IN_CHINESE
            .split('|')
            .fold(word.to_owned(), |word, part| word.replace(part, ""))
    };
    let is_in = |list: &str, word: &str| list.split('|').any(|listed| listed == word);
    let rest = words
        .iter()
        .map(bare)
        .filter(|word| !word.is_empty() && !is_in(CHOOSING, word) && !is_in(YES, word));
    match rest.collect::<Vec<_>>().as_slice() {
        [] => Some(Choice::Whole),
        [word] if is_in("last|latter|最后|最后一", word) => Some(Choice::Last),
        [word] => PLACES
            .iter()
            .position(|names| is_in(names, word))
            .map(Choice::Place),
        _ => None,
    }
}

/// A line's place in its list if it is numbered, and its text.
type ListLine<'a> = (Option<usize>, &'a str);

struct List<'a> {
    /// The line before it.
    topic: &'a str,
    options: Vec<&'a str>,
}

impl<'a> List<'a> {
    /// Numbered lines are the options if there are any, and bullets under them are their details.
    fn last_in(text: &'a str) -> Option<Self> {
        let last_list = |item: fn(&'a str) -> Option<ListLine<'a>>| {
            let (mut list, mut before, mut is_open) = (None::<Self>, "", false);
            for line in
                prose_lines(text).filter(|line| !line.starts_with("  ") && !line.starts_with('\t'))
            {
                match (item(line), &mut list) {
                    (Some((place, option)), Some(list))
                        if place.map_or(is_open, |at| at == list.options.len()) =>
                    {
                        list.options.push(option);
                    }
                    (Some((None | Some(0), option)), _) => {
                        list = Some(Self {
                            topic: before,
                            options: vec![option],
                        })
                    }
                    _ => before = line,
                }
                is_open = item(line).is_some();
            }
            list.filter(|list| list.options.len() > 1)
        };
        last_list(numbered).or_else(|| {
            last_list(|line| Some((None, line.strip_prefix(['-', '*', '•'])?.strip_prefix(' ')?)))
        })
    }

    fn option(&self, place: usize) -> Option<String> {
        let option = shortened(&plain(self.options.get(place)?), OPTION_CHARACTERS);
        let topic = plain(sentences(self.topic).last().unwrap_or_default());
        let topic = shortened(
            topic.trim_end_matches([':', '：', '.', '。', '?', '？']),
            TOPIC_CHARACTERS,
        );
        let option = option.trim_end_matches(['.', '。', '?', '？']);
        Some(if topic.is_empty() {
            option.to_owned()
        } else {
            format!("{option} ({topic})")
        })
    }
}

/// A line such as `2. text`, `**B)** text` or `### Option 2: text`, with its place counted from 0.
fn numbered(line: &str) -> Option<ListLine<'_>> {
    let line = line.trim_start_matches(['#', '*', '-', '(', ' ']);
    let line = ["Option ", "option ", "Approach ", "方案"]
        .iter()
        .find_map(|word| line.strip_prefix(word))
        .unwrap_or(line);
    let (label, rest) = line.split_at(line.chars().next()?.len_utf8());
    let place = PLACES.iter().position(|names| {
        names
            .split('|')
            .any(|name| name.eq_ignore_ascii_case(label))
    })?;
    let text = rest
        .trim_start_matches(['*', ' '])
        .strip_prefix(['.', ')', ':', '、', '：', '—', '–'])?;
    let is_number = rest.starts_with('.')
        && !text.starts_with([' ', '*'])
        && text.starts_with(|c: char| c.is_ascii());
    if is_number {
        return None;
    }
    Some((Some(place), text.trim_start_matches(['*', ' '])))
}

/// What a bare "yes" accepts: the one thing that the message recommends or, as a decision, offers.
fn recommendation(text: &str) -> Option<String> {
    let all: Vec<(&str, Words)> = sentences(text)
        .map(|sentence| (sentence, Words::of(sentence)))
        .collect();
    let question = all
        .iter()
        .rfind(|(sentence, _)| sentence.ends_with(['?', '？']));
    if question.is_some_and(|(_, words)| words.has("or|which|还是|哪") || words.has(CHORES)) {
        return None;
    }
    let recommended: Vec<_> = all
        .iter()
        .filter(|(_, words)| words.has(RECOMMENDING))
        .collect();
    let (sentence, _) = match recommended.as_slice() {
        [] => question.filter(|(_, words)| words.has(OFFERING) && words.has(DECIDING))?,
        [only] => Some(*only).filter(|(_, words)| !words.has(CHORES) || words.has(DECIDING))?,
        _ => return None,
    };
    Some(format!(
        "\"{}\"",
        shortened(&plain(sentence), OPTION_CHARACTERS)
    ))
}

fn plain(markdown: &str) -> String {
    markdown
        .replace("**", "")
        .trim_start_matches(['#', ' '])
        .trim()
        .to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIST: &str = "I read the code.\nThere are three ways to queue the jobs:\n\n1. **Redis** streams.\n   - fast\n\
        2. A table in PostgreSQL.\n- no new service\n3. Files\n\n```\n1. not\n2. this\n```\nWhich do you want?";

    fn settled(proposal: &str, reply: &str) -> Option<String> {
        accepted_proposal(proposal, reply)
            .map(|fact| fact.replace("Accepted the assistant's proposal: ", ""))
    }

    #[test]
    fn an_option_is_found_by_its_place() {
        let table = "A table in PostgreSQL (There are three ways to queue the jobs)";
        for reply in [
            "yes, the second one",
            "2",
            "Option B please",
            "Let's go with #2.",
            "好的，就用第二个",
        ] {
            assert_eq!(settled(LIST, reply).as_deref(), Some(table), "{reply}");
        }
        assert!(settled(LIST, "the last one").unwrap().starts_with("Files"));
        assert_eq!(
            settled("### Option A: Cron\nOld.\n### Option B: Timers\nNew.", "b").as_deref(),
            Some("Timers")
        );
        assert_eq!(
            settled("For logs:\n- JSON\n- plain text", "first").as_deref(),
            Some("JSON (For logs)")
        );
        assert_eq!(
            settled("缓存有两个办法：\n1、内存\n2、磁盘", "选第一种").as_deref(),
            Some("内存 (缓存有两个办法)")
        );
    }

    #[test]
    fn a_bare_yes_takes_a_recommendation_but_not_a_chore() {
        let advice = "Both work. I suggest storing money as integer cents. Shall I go ahead?";
        assert_eq!(
            settled(advice, "Yes please").as_deref(),
            Some("\"I suggest storing money as integer cents.\"")
        );
        assert!(
            settled("Should we switch the linter to Biome?", "sure, go ahead")
                .unwrap()
                .contains("Biome")
        );
        for chore in [
            "Done. Shall I run the tests?",
            "I recommend cents. Want me to commit?",
            "Use A or B?",
            "Fixed.",
        ] {
            assert_eq!(settled(chore, "yes"), None, "{chore}");
        }
    }

    #[test]
    fn doubt_settles_nothing() {
        for reply in [
            "not the second one",
            "the second one?",
            "the second one is too slow",
            "yes",
            "1 or 2",
            "1 and 2",
            "the fifth",
            "first fix the build",
            "thanks",
            "不要第二个",
        ] {
            assert_eq!(settled(LIST, reply), None, "{reply}");
        }
    }
}
