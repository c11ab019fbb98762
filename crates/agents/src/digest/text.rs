//! The words of a digest. Each line has a label, and quotes its source.

use std::collections::HashSet;

use heirloom::{Id, Memory, Role};
use heirloom_language::dialogue::{
    Words, asks_for_last_work, is_thanks, sentences, shortened, tells_of_life,
};
use heirloom_language::rules::is_small_talk;
use heirloom_language::text::{is_stop_word, terms};

use super::Activity;

const REQUEST_CHARACTERS: usize = 220;
const LATER_REQUEST_CHARACTERS: usize = 140;
const OUTCOME_CHARACTERS: usize = 420;
const EARLIER_ANSWER_CHARACTERS: usize = 280;
const LEAST_REQUEST_WORDS: usize = 3;
/// A shorter request in the middle of a conversation is a chore, or needs the turn before it.
const LEAST_LATER_REQUEST_WORDS: usize = 8;
/// An answer to thanks that is shorter than this is a courtesy.
const COURTESY_WORDS: usize = 16;
/// A shorter last answer, such as "Pushed.", does not say what came of the work.
const TELLING_WORDS: usize = 30;
const SHOWN_DECISIONS: usize = 2;
const SHOWN_TASKS: usize = 3;

/// Whether each word of a title occurs in the messages, except that one in four may be new if it is no name or number.
pub(super) fn is_made_from(title: &str, messages: &[Memory]) -> bool {
    let mut wanted = terms(title);
    wanted.retain(|term| !is_stop_word(&term.text));
    let count = wanted.len();
    for message in messages {
        let said: HashSet<String> = terms(&message.text)
            .into_iter()
            .map(|term| term.text)
            .collect();
        wanted.retain(|term| !said.contains(&term.text));
        if wanted.is_empty() {
            break;
        }
    }
    let is_name = |start: usize| start > 0 && !title[start..].starts_with(char::is_lowercase);
    wanted.len() <= count / 4 && !wanted.iter().any(|term| is_name(term.span.start))
}

#[derive(Default)]
struct Lines {
    text: String,
    sources: Vec<Id>,
}

impl Lines {
    fn add(&mut self, label: &str, parts: impl IntoIterator<Item = String>, separator: &str) {
        let text = parts.into_iter().collect::<Vec<_>>().join(separator);
        if !text.is_empty() {
            self.text += &format!("\n{label}: {text}");
        }
    }

    fn quote(&mut self, label: &str, message: &Memory, text: &str, characters: usize) {
        self.add(label, [shortened(text, characters)], "");
        self.sources.push(message.id);
    }
}

/// The text and the sources of a digest. `messages` has the oldest first, and `decisions` the newest.
///
/// There is none unless a request got a response or a title, or a file was changed.
pub(super) fn compose(
    messages: &[Memory],
    decisions: &[Memory],
    activity: &Activity,
) -> Option<(String, Vec<Id>)> {
    let requests: Vec<_> = messages
        .iter()
        .filter_map(|message| Some((message, request_in(message)?)))
        .collect();
    let answers = final_answers(messages);
    // A title can arrive before the answer, and only a digest keeps it.
    let is_idle = answers.is_empty() && activity.commands.is_empty() && activity.title.is_none();
    if (requests.is_empty() || is_idle) && activity.files.is_empty() {
        return None;
    }
    let mut lines = Lines::default();
    lines.add(heirloom::DIGEST_TITLE, activity.title.clone(), "");
    add_requests(&mut lines, &requests);
    for decision in decisions.iter().take(SHOWN_DECISIONS).rev() {
        lines.add(
            "Decided",
            [shortened(&decision.text, LATER_REQUEST_CHARACTERS)],
            "",
        );
        lines
            .sources
            .extend(decision.fact.iter().flat_map(|fact| fact.sources.first()));
        lines.sources.push(decision.id);
    }
    lines.add("Branch", activity.branch.clone(), "");
    lines.add("Commits", activity.commits.clone(), "; ");
    lines.add("Files changed", [listed_files(&activity.files)], "");
    lines.add("Commands", activity.commands.clone(), "; ");
    let fixed = activity
        .failures
        .iter()
        .rfind(|failure| failure.is_fixed)
        .map(|failure| {
            let files = listed_files(&failure.files);
            format!(
                "{} ({} passed after changes to {files})",
                failure.error, failure.check
            )
        });
    lines.add("Error fixed", fixed, "");
    if let [earlier @ .., last] = answers.as_slice() {
        let is_telling = |answer: &&&Memory| Words::of(&answer.text).count() >= TELLING_WORDS;
        if !is_telling(&last)
            && let Some(answer) = earlier.iter().rfind(is_telling)
        {
            lines.quote(
                "Earlier answer",
                answer,
                &prose(&answer.text),
                EARLIER_ANSWER_CHARACTERS,
            );
        }
        lines.quote("Outcome", last, &prose(&last.text), OUTCOME_CHARACTERS);
    }
    let open = still_open(messages, activity, &lines.text);
    lines.add("Still open", open, "; ");
    Some((
        format!("Digest of earlier work.{}", lines.text),
        lines.sources,
    ))
}

fn add_requests(lines: &mut Lines, requests: &[(&Memory, String)]) {
    let Some(((first, text), later)) = requests.split_first() else {
        return;
    };
    lines.quote("Asked", first, text, REQUEST_CHARACTERS);
    let Some(((last, text), between)) = later.split_last() else {
        return;
    };
    let mut telling = between
        .iter()
        .filter(|(_, text)| Words::of(text).count() >= LEAST_LATER_REQUEST_WORDS);
    if let Some((message, text)) = telling.next_back() {
        lines.quote("Asked later", message, text, LATER_REQUEST_CHARACTERS);
    }
    lines.quote("Asked last", last, text, LATER_REQUEST_CHARACTERS);
}

fn request_in(message: &Memory) -> Option<String> {
    if message.role != Role::User
        || is_small_talk(&message.text)
        || asks_for_last_work(&message.text)
    {
        return None;
    }
    let about_work = sentences(&message.text)
        .take(8)
        .filter(|sentence| !tells_of_life(sentence));
    let request = about_work.collect::<Vec<_>>().join(" ");
    (Words::of(&request).count() >= LEAST_REQUEST_WORDS).then_some(request)
}

/// The assistant's last message of each turn, unless that only returns thanks.
fn final_answers(messages: &[Memory]) -> Vec<&Memory> {
    let mut answers = Vec::new();
    let mut was_thanked = false;
    for said in messages.chunk_by(|one, next| one.role == next.role) {
        let last = &said[said.len() - 1];
        if last.role != Role::Assistant {
            was_thanked = is_small_talk(&last.text) && is_thanks(&last.text);
        } else if !was_thanked || Words::of(&last.text).count() >= COURTESY_WORDS {
            answers.push(last);
        }
    }
    answers
}

fn still_open(messages: &[Memory], activity: &Activity, written: &str) -> Vec<String> {
    let tasks = activity
        .tasks
        .iter()
        .filter(|task| !task.is_done && !task.text.is_empty());
    let mut open: Vec<String> = tasks
        .take(SHOWN_TASKS)
        .map(|task| task.text.clone())
        .collect();
    // Only the last check can be trusted to be failing still: earlier ones are often run again under another name.
    if let Some(failure) = activity.failures.last()
        && !failure.is_fixed
        && activity
            .commands
            .last()
            .is_some_and(|command| command.ends_with("(failed)"))
    {
        open.push(format!("{} fails with {}", failure.check, failure.error));
    }
    if let Some(last) = messages.last()
        && final_answers(messages)
            .last()
            .is_some_and(|answer| answer.id == last.id)
        && let Some(question) = sentences(&last.text).last()
        && let question = prose(question)
        && question.ends_with(['?', '？'])
        && !written.contains(&question)
    {
        open.push(format!(
            "the assistant asked \"{}\"",
            shortened(&question, LATER_REQUEST_CHARACTERS)
        ));
    }
    if messages
        .last()
        .is_some_and(|last| request_in(last).is_some())
    {
        open.push("the last request has no answer".into());
    }
    open
}

/// An answer on one line, without code, markup and the targets of links. An answer that is only code keeps that.
fn prose(markdown: &str) -> String {
    let lines: Vec<&str> = markdown.lines().map(str::trim).collect();
    let is_rule =
        |line: &str| line.contains("---") && line.chars().all(|char| "|-: ".contains(char));
    let mut flat = String::new();
    for (number, line) in lines.iter().enumerate() {
        let is_header =
            line.starts_with('|') && lines.get(number + 1).is_some_and(|next| is_rule(next));
        if is_rule(line) || is_header {
            continue;
        }
        // A review's findings are often a table.
        match line.strip_prefix('|') {
            Some(row) => {
                let cells: Vec<&str> = row
                    .split('|')
                    .map(str::trim)
                    .filter(|cell| !cell.is_empty())
                    .collect();
                flat += &format!("{};\n", cells.join(": "));
            }
            None => flat += &format!("{line}\n"),
        }
    }
    if sentences(&flat).next().is_none() {
        flat = flat.replace("```", "");
    }
    let kept = sentences(&flat)
        .filter(|sentence| !sentence.starts_with(['─', '★']) && !sentence.starts_with("::"));
    let mut text = kept
        .map(|sentence| sentence.trim_start_matches(['#', ' ']))
        .collect::<Vec<_>>()
        .join(" ");
    while let Some(close) = text.find("](")
        && let Some(open) = text[..close].rfind('[')
        && let Some(length) = text[close..].find(')')
    {
        text.replace_range(close..=close + length, "");
        text.remove(open);
    }
    text.replace("**", "")
}

/// Names each folder once: `src/{a.rs, b.rs}, README.md`.
fn listed_files(files: &[String]) -> String {
    let mut folders: Vec<(&str, Vec<&str>)> = Vec::new();
    for file in files {
        let (folder, name) = file.split_at(file.rfind('/').map_or(0, |slash| slash + 1));
        match folders.iter_mut().find(|(known, _)| *known == folder) {
            // A short folder is repeated, so that its paths can be searched for.
            Some((_, names)) if folder.len() > 12 => names.push(name),
            _ => folders.push((folder, vec![name])),
        }
    }
    let listed = |(folder, names): &(&str, Vec<&str>)| match names.as_slice() {
        [name] => format!("{folder}{name}"),
        names => format!("{folder}{{{}}}", names.join(", ")),
    };
    folders.iter().map(listed).collect::<Vec<_>>().join(", ")
}
