//! The block of memories, and when there is none.

use std::sync::Arc;

use heirloom::{Context, ContextBlock, Message, Space};
use heirloom_testkit::{TestStore, said, with};

use crate::recall::{OffCentre, gardening, load, real_model, spoken};

fn block(space: &Space, prompt: &str, change: impl FnOnce(&mut Context)) -> ContextBlock {
    space
        .context(&with(
            with(Context::new(prompt), |request| request.peek = true),
            change,
        ))
        .unwrap()
}

#[test]
fn gardening_memories_stay_out_of_a_linker_question() {
    let store = TestStore::new();
    let mut messages = gardening();
    messages
        .iter_mut()
        .step_by(7)
        .for_each(|message| message.importance = Some(1.0));
    for space in [
        store.space_with("real", real_model()),
        store.space_with("service", Arc::new(OffCentre)),
    ] {
        load(&space, &messages);
        for prompt in [
            "Why does my linker fail?",
            "ok, go ahead",
            "Who painted the Night Watch?",
            "这段代码有什么问题？",
        ] {
            assert_eq!(
                block(&space, prompt, |_| {}).text,
                "",
                "{prompt} in {}",
                space.name()
            );
        }
        assert!(
            block(&space, "Which pests attack my beans?", |_| {})
                .text
                .contains("Aphids are all over the beans")
        );
    }
}

#[test]
fn without_a_model_shared_words_decide() {
    let store = TestStore::new();
    let space = store.space("a");
    load(
        &space,
        &[
            gardening(),
            vec![Message::new(
                "The pump shows E4021 when its filter is blocked",
            )],
        ]
        .concat(),
    );
    assert_eq!(block(&space, "Why does my linker fail?", |_| {}).text, "");
    assert!(
        block(&space, "Did frost get the tulips?", |_| {})
            .text
            .contains("Frost nipped the tulips")
    );
    let prompt = "Draft a polite letter to the manufacturer, asking for a refund because E4021 keeps appearing";
    assert!(
        block(&space, prompt, |_| {})
            .text
            .contains("filter is blocked")
    );
}

#[test]
fn a_tiny_space_shows_only_the_memory_that_fits() {
    let store = TestStore::new();
    let space = store.space_with("a", real_model());
    load(
        &space,
        &[
            "I drive an old Volvo",
            "My dentist is in Ghent",
            "I am allergic to walnuts",
        ]
        .map(Message::new),
    );
    let hits = block(&space, "Do I have a nut allergy?", |_| {}).hits;
    assert_eq!(
        hits.iter().map(|hit| &*hit.text).collect::<Vec<_>>(),
        ["I am allergic to walnuts"]
    );
    assert_eq!(block(&space, "Sort this list in Python", |_| {}).text, "");
}

#[test]
fn each_thing_is_shown_once_with_its_date_and_origin() {
    let store = TestStore::new();
    let space = store.space("a");
    for (thread, speaker, text) in [
        ("a", "Ines", "I keep bees."),
        ("b", "Ines", "i keep  bees"),
        ("c", "Tomas", "I keep bees."),
    ] {
        space
            .record(&spoken(
                thread,
                "2025-04-01T23:30:00-03:00",
                &[(speaker, text)],
            ))
            .unwrap();
    }
    let first = block(&space, "Who keeps bees?", |_| {});
    assert_eq!(first.hits.len(), 2, "{}", first.text);
    assert!(
        first.text.contains("] 2025-04-01 Tomas: I keep bees.\n")
            && first.text.contains("] 2025-04-01 Ines: ")
    );
    let excluded = first.hits.iter().map(|hit| hit.id).collect();
    assert_eq!(
        block(&space, "Who keeps bees?", |request| request.exclude =
            excluded)
        .text,
        ""
    );
}

#[test]
fn a_prompt_that_was_just_recorded_is_not_its_own_context() {
    let store = TestStore::new();
    let space = store.space("a");
    let prompt = "My wok is seasoned with flax oil";
    space
        .record(&[said("t", "1", "Good morning"), said("t", "2", prompt)])
        .unwrap();
    assert_eq!(
        block(&space, prompt, |request| request.thread = Some("t".into())).text,
        ""
    );
    assert!(
        block(&space, prompt, |request| request.thread =
            Some("other".into()))
        .text
        .contains("wok")
    );
}

#[test]
fn any_budget_is_kept_and_a_long_text_is_cut_to_what_matters() {
    let store = TestStore::new();
    let space = store.space("a");
    let padding = "Nothing much happened that morning. ".repeat(11);
    let note = |n: usize| Message::new(format!("{padding}The heron came to pond {n}. {padding}"));
    space
        .record(&(0..20).map(note).collect::<Vec<_>>())
        .unwrap();
    for budget in [0, 10, 40, 80, 200, 800] {
        let block = block(&space, "heron", |request| request.budget = budget);
        assert!(block.text.chars().count() <= 4 * budget);
        assert!(
            block
                .hits
                .iter()
                .all(|hit| hit.text.contains("heron") && block.text.contains(&hit.text))
        );
        assert!(
            block.hits.len() >= (budget + 80) / 200,
            "{budget}: {}",
            block.text
        );
    }
}
