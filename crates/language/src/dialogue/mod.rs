//! What people say in a conversation with an agent.

pub mod openclaw;
mod personal;
mod phrases;
mod proposal;

pub use personal::{
    is_about_oneself, is_about_work, is_limited_to_project, is_personal, may_be_sensitive,
    standing_wishes, tells_of_life,
};
pub use phrases::{Words, sentences, shortened};
pub use proposal::accepted_proposal;

const LONGEST_QUESTION_WORDS: usize = 14;
const RESUMING: &str = "where were we|where was i|where did we leave|where we left off|where did i leave off|\
    where i left off|where did we stop|where did we get to|what were we doing|what were we working on|\
    what was i working on|what did we do last|what did we work on|what was the last thing we|catch me up|\
    上次做到哪|我们做到哪|刚才做到哪|上次说到哪|上次做了什么";
const WISHING: &str =
    "i hope|hoping|hopefully|i wish|might have|might be|may have|maybe|fingers crossed";
const PROGRESS: &str = "better|worse|not as|not so|not bad|not too|less|milder|eased|easing|under control|ran out|\
    run out|running low|forgot|missed|skipped|today|tonight|this morning|this week|at the moment|for now";

/// Whether a text asks where the work left off. Such a question shares no word with its answer.
pub fn asks_for_last_work(text: &str) -> bool {
    if text.len() >= 200 {
        return false;
    }
    let words = Words::of(text);
    words.count() <= LONGEST_QUESTION_WORDS && words.has(RESUMING)
}

/// Whether a text thanks someone or takes leave.
pub fn is_thanks(text: &str) -> bool {
    Words::of(text).has("thanks|thank you|thx|cheers|bye|谢谢")
}

/// Whether a statement only hopes or supposes.
pub fn is_wishful(text: &str) -> bool {
    Words::of(text).has(WISHING)
}

/// Whether a statement about health tells of a better or worse spell, or of a lapse in treatment.
pub fn tells_of_progress(text: &str) -> bool {
    Words::of(text).has(PROGRESS)
}
