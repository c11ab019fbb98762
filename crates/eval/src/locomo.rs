//! Reads locomo10.json, as snap-research/locomo publishes it.

use heirloom::Message;
use jiff::civil::DateTime;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::Result;
use crate::data::{History, Question};

/// Numbered from 1. The fifth, adversarial questions, have no evidence to find.
const CATEGORIES: [&str; 4] = ["multi-hop", "temporal", "inference", "single-hop"];

#[derive(Deserialize)]
struct Sample {
    conversation: Map<String, Value>,
    qa: Vec<Labelled>,
}

#[derive(Deserialize)]
struct Labelled {
    question: String,
    category: usize,
    #[serde(default)]
    evidence: Vec<String>,
}

#[derive(Deserialize)]
struct DialogLine {
    speaker: String,
    dia_id: String,
    text: String,
    blip_caption: Option<String>,
}

pub fn histories(json: &str) -> Result<Vec<History>> {
    let history = |(number, sample): (usize, Sample)| {
        let messages = messages(&sample.conversation)?;
        let questions = sample
            .qa
            .into_iter()
            .filter_map(|labelled| question(labelled, &messages))
            .collect();
        Ok(History {
            id: format!("locomo-{number}"),
            messages,
            questions,
            facts: Vec::new(),
        })
    };
    serde_json::from_str::<Vec<Sample>>(json)?
        .into_iter()
        .enumerate()
        .map(history)
        .collect()
}

fn messages(conversation: &Map<String, Value>) -> Result<Vec<Message>> {
    let mut messages = Vec::new();
    for (session, turns) in
        (1..).map_while(|n| Some((n, conversation.get(&format!("session_{n}"))?)))
    {
        let time = conversation
            .get(&format!("session_{session}_date_time"))
            .and_then(Value::as_str);
        let time = DateTime::strptime(
            "%I:%M %p on %d %B, %Y",
            time.ok_or(format!("session {session} has no time"))?,
        )?;
        for turn in Vec::<DialogLine>::deserialize(turns)? {
            let caption = turn
                .blip_caption
                .map(|caption| format!(" [photo: {caption}]"))
                .unwrap_or_default();
            let mut message = Message::new(turn.text + &caption);
            message.id = Some(turn.dia_id);
            message.speaker = Some(turn.speaker);
            (message.thread, message.time) = (
                Some(format!("t{session}")),
                Some(format!("{time}Z").parse()?),
            );
            messages.push(message);
        }
    }
    Ok(messages)
}

/// Some labels hold several ids, and some name no message.
fn question(
    Labelled {
        question,
        category,
        evidence,
    }: Labelled,
    messages: &[Message],
) -> Option<Question> {
    let labels: Vec<&str> = evidence
        .iter()
        .flat_map(|label| label.split([';', ',', ' ']))
        .collect();
    let evidence = messages
        .iter()
        .filter_map(|message| message.id.clone())
        .filter(|id| labels.contains(&id.as_str()));
    let category = CATEGORIES.get(category.checked_sub(1)?)?.to_string();
    Some(Question {
        question,
        category,
        evidence: evidence.collect(),
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn sessions_captions_and_untidy_labels_are_read() {
        let json = r#"[{"sample_id": "x", "conversation": {
            "speaker_a": "Ada", "speaker_b": "Ben",
            "session_1_date_time": "9:05 pm on 3 June, 2022",
            "session_1": [{"speaker": "Ada", "dia_id": "D1:1", "text": "Look!", "blip_caption": "a red kite"}],
            "session_2_date_time": "12:30 am on 14 July, 2022",
            "session_2": [{"speaker": "Ben", "dia_id": "D2:1", "text": "It tore."}],
            "session_3_date_time": "1:00 pm on 1 August, 2022"},
          "qa": [{"question": "What tore?", "answer": 1, "evidence": ["D1:1; D2:1", "D9:9"], "category": 1},
                 {"question": "Who sang?", "adversarial_answer": "Ben", "evidence": ["D2:1"], "category": 5}]}]"#;
        let history = &super::histories(json).unwrap()[0];
        assert_eq!(history.messages[0].text, "Look! [photo: a red kite]");
        let times: Vec<String> = history
            .messages
            .iter()
            .map(|message| message.time.unwrap().to_string())
            .collect();
        assert_eq!(times, ["2022-06-03T21:05:00Z", "2022-07-14T00:30:00Z"]);
        assert_eq!(history.questions.len(), 1);
        assert_eq!(history.questions[0].evidence, ["D1:1", "D2:1"]);
    }
}
