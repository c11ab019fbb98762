//! Which facts are true of the user in every project. In doubt a fact stays where it was said.

use super::phrases::{Words, sentences};
use crate::Category;

const EVERYWHERE: &str = "all projects|all my projects|all of my projects|all repos|all my repos|all repositories|\
    all my repositories|every project|every repo|every repository|any project|any repo|any of my projects|\
    across projects|across my projects|across repos|whatever the project|whichever project|no matter the project|\
    regardless of project|regardless of the project|everywhere i work|remember everywhere|remember this everywhere|\
    remember globally|remember this globally|applies everywhere|true everywhere|所有项目|每个项目|任何项目|所有仓库";
const HERE: &str = "this project|this repo|this repository|this codebase|this workspace|this monorepo|the monorepo|\
    this solution|this folder|this team|this app|this service|here|not in all|not in every|not for all|not for every|\
    这个项目|本项目|这个仓库|这里";
const ONESELF: &str = "i|i'm|i've|i'd|i'll|me|my|mine|myself|我";
const OURSELVES: &str = "我们";
const FAMILY: &str = "wife|husband|partner|spouse|girlfriend|boyfriend|son|daughter|child|children|kid|kids|mother|\
    mom|mum|father|dad|parents|sister|brother|grandmother|grandfather|dog|cat|\
    妻子|老婆|丈夫|老公|儿子|女儿|孩子|妈妈|爸爸|姐姐|妹妹|哥哥|弟弟";
const LIFE: &str = "i live|i now live|i'm living|i am living|i'm based|i am based|i was born|i grew up|i speak|\
    my name|call me|my pronouns|my birthday|my time zone|my timezone|my native language|i work at|i work for|\
    i now work at|i now work for|我住在|我现在住在|我叫|我的名字|我的生日";
const HOME_OR_WORK: [&str; 2] = ["lives_in", "works_at"];

/// The statements in a message that it says to hold in every project.
pub fn standing_wishes(text: &str) -> impl Iterator<Item = &str> {
    sentences(text).filter(|sentence| {
        let words = Words::of(sentence);
        !sentence.ends_with(['?', '？']) && is_everywhere(&words) && words.has(STANDING)
    })
}

/// Without one of these, "bump the version in all my repos" is a task.
const STANDING: &str =
    "always|never|prefer|remember|i use|i want|i like|use|don't|do not|should|总是|不要|记住|都";

/// Whether a statement says that it is of this project or team only.
pub fn is_limited_to_project(words: &Words) -> bool {
    words.has(HERE)
}

fn is_everywhere(words: &Words) -> bool {
    words.has(EVERYWHERE) && (!words.has(HERE) || words.has("not just|not only|不只|不仅"))
}

/// Whether a fact is true of its speaker in every project.
///
/// `source` is the message that it was found in, where the words that widen or narrow it may have stayed.
pub fn is_personal(fact: &str, category: Category, predicate: Option<&str>, source: &str) -> bool {
    let stem = fact.trim_end_matches(['.', '。']).to_lowercase();
    let sentence = sentences(source).find(|sentence| sentence.to_lowercase().contains(&stem));
    let sentence = Words::of(sentence.unwrap_or(fact));
    is_everywhere(&sentence)
        || is_of_life(&Words::of(fact), category, predicate) && !sentence.has(HERE)
}

fn is_of_life(words: &Words, category: Category, predicate: Option<&str>) -> bool {
    let is_private = match category {
        Category::Health | Category::Identity => true,
        Category::Relationship => words.has(FAMILY),
        _ => names_life(words) || predicate.is_some_and(|verb| HOME_OR_WORK.contains(&verb)),
    };
    is_private && is_about_oneself(words)
}

/// Programs have children and parents too, so kin count only at the start of a statement.
fn names_life(words: &Words) -> bool {
    let is_kin = |kin: &str| words.starts_with(&format!("my {kin}|my {kin}'s|我{kin}|我的{kin}"));
    let is_code = words.has("process|class|component|node|thread|task|element|module|command");
    words.has(LIFE) || !is_code && FAMILY.split('|').any(is_kin)
}

/// Whether it speaks of "I" and not of "we".
pub fn is_about_oneself(words: &Words) -> bool {
    words.has(ONESELF) && !words.has(OURSELVES)
}

/// Whether a sentence tells of the speaker's own life, and so has no place in a digest that others may read.
pub fn tells_of_life(sentence: &str, _time: crate::Time) -> bool {
    let reading = crate::reader::read_words(sentence);
    reading.is_sensitive()
        || reading.fact() >= 0.5 && reading.scope() == crate::reader::Scope::Person
}
