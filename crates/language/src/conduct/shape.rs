//! Decides whether a statement is worded as a rule.
//!
//! The reader sometimes takes a remark about the current task for a standing instruction. Since a rule is given in
//! every conversation, its wording must also show that it is one.

use super::instructions::EVERYDAY_TOOLS;
use super::tables::RIVALS;
use super::wording::Wording;
use crate::dialogue::Words;

/// A longer statement is a pasted review or an explanation.
const LONGEST_RULE_WORDS: usize = 36;
/// These begin a question, a request for now, or a step in an argument.
const OPENINGS_OF_OTHER_TALK: &str = "why|what|how|where|which|question|consider|can you|can we|could you|could we|\
    i'd like to|i can't|i think|ok i think|this|these|since|additionally|however|but|now|until|sorry|yep|a|\
    keep in mind|when a|when the|when someone";
/// Wherever they stand, these say that something holds in general.
const GENERALITY: &str = "always|never|ever|every|everything|everywhere|anything|whenever|must|have to|has to|\
    from now on|going forward|in future|for the future|we use|we want|we decided|decided against|we're on|convention|\
    policy|rule|banned|forbidden|immutable|generated|off limits|go through|goes through|belongs|belong|live in|\
    lives in|this repo|this project|this codebase|should be|needs a|need a|needs the|may|only|prefer|rather|\
    instead of|before|when you|immer|nie|niemals|toujours|jamais|siempre|nunca|sempre|altijd|nooit";
/// At the start of a clause, these forbid or prescribe for good.
const STANDING_DIRECTIVES: &str = "don't|dont|do not|never|avoid|stop|use|keep|leave|we don't|we dont|\
    we do not|we're not|we keep|all|any|each|nobody|nothing";
/// These order something, perhaps for once.
const DIRECTIVES: &str = "no|not|run|put|write|ask|name|pass|add|make sure|ensure|remember|check|tell|give|skip|squash|\
    prefix|pin|answer|reply";
const FILLERS: [&str; 11] = [
    "please", "pls", "and", "also", "just", "so", "ok", "oh", "btw", "then", "fyi",
];

/// Whether a statement orders, forbids or generalises. One in another script passes, since these tables cannot judge it.
pub fn reads_as_rule(statement: &str) -> bool {
    let words = Words::of(statement);
    if statement.contains(['?', '？']) || words.count() > LONGEST_RULE_WORDS {
        return false;
    }
    if statement.contains(|char: char| char.is_alphabetic() && !char.is_ascii()) {
        return true;
    }
    let is_directive = holds_in_general(statement) || opens_a_clause(statement, DIRECTIVES);
    is_directive && !words.starts_with(OPENINGS_OF_OTHER_TALK) || names_a_tool(statement)
}

/// Whether a statement is worded for more than the task at hand.
pub fn holds_in_general(statement: &str) -> bool {
    Words::of(statement).has(GENERALITY)
        || opens_a_clause(statement, STANDING_DIRECTIVES)
        || names_a_tool(statement)
}

fn opens_a_clause(statement: &str, phrases: &str) -> bool {
    let opens = |clause: &str| {
        let words = Words::of(clause);
        let rest: Vec<&str> = words
            .iter()
            .skip_while(|word| FILLERS.contains(word))
            .collect();
        Words::of(&rest.join(" ")).starts_with(phrases)
    };
    let parts = statement.split([',', ';', ':']);
    parts.flat_map(|part| part.split(". ")).any(opens)
}

fn names_a_tool(statement: &str) -> bool {
    let is_tool = |name: &str| {
        !EVERYDAY_TOOLS.contains(&name) && RIVALS.iter().any(|group| group.contains(&name))
    };
    Wording::of(statement)
        .tokens
        .iter()
        .any(|token| is_tool(&token.text))
}
