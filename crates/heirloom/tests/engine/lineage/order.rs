use heirloom::{Remember, Supersede};

use super::*;

#[test]
fn what_is_dated_in_the_future_does_not_outrank_what_is_said_later() {
    let store = TestStore::new();
    let [imported, recorded, told] = ["imported", "recorded", "told"].map(|name| store.space(name));
    let (text, when) = ("I live in Tromsø", "2071-05-01T09:00:00Z");
    let file = serde_json::json!({ "text": text, "time": when }).to_string();
    assert!(
        imported.import(file.as_bytes()).unwrap().warnings[0]
            .cause
            .contains("future")
    );
    let message = with(Message::new(text), |message| {
        message.time = Some(time(when))
    });
    assert!(recorded.record(&[message]).unwrap().warnings[0].contains("future"));
    let fact = with(Remember::new(text), |request| request.at = Some(time(when)));
    assert!(told.remember(&fact).unwrap().warnings[0].contains("future"));

    store.advance_seconds(5);
    assert_eq!(imported.import(file.as_bytes()).unwrap().stored, 0);
    for space in [imported, recorded, told] {
        space.sleep(&Default::default()).unwrap();
        space.remember(&Remember::new("I moved to Graz")).unwrap();
        assert_eq!(facts(&space), "I moved to Graz");
        assert!(exported(&space).contains(when));
    }
}

#[test]
fn supersede_takes_effect_now_after_the_clock_was_set_back() {
    let store = TestStore::new();
    let space = store.space("a");
    store.advance_days(900);
    let id = space
        .remember(&Remember::new("The gate is green"))
        .unwrap()
        .id;
    store.advance_days(-900);
    space
        .supersede(&Supersede::new(id, "The gate is gone"))
        .unwrap();
    assert_eq!(facts(&space), "The gate is gone");
}

#[test]
fn a_live_message_without_id_or_time_is_new_and_a_file_is_not() {
    let store = TestStore::new();
    let space = store.space("a");
    for town in ["Tromsø", "Graz", "Tromsø"] {
        store.advance_seconds(60);
        assert_eq!(
            space
                .record(&[Message::new(format!("I now live in {town}"))])
                .unwrap()
                .stored,
            1
        );
    }
    space.sleep(&Default::default()).unwrap();
    assert!(facts(&space).contains("Tromsø") && !facts(&space).contains("Graz"));
    let stored = [(); 2].map(|()| {
        space
            .import(&br#"{"text": "Oil the gate"}"#[..])
            .unwrap()
            .stored
    });
    assert_eq!(stored, [1, 0]);
}
