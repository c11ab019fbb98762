//! A message that is sent again with its id and another text.

use heirloom::{Id, Selection, Show, Space};
use heirloom_testkit::{TestStore, exported, found, said, with};

fn say(space: &Space, id: &str, text: &str) -> Id {
    let id = space.record(&[said("t", id, text)]).unwrap().ids[0].unwrap();
    space.sleep(&Default::default()).unwrap();
    id
}

fn facts(space: &Space) -> Vec<String> {
    let facts = space.facts(&Default::default()).unwrap().facts;
    with(
        facts.into_iter().map(|it| it.text).collect(),
        |it: &mut Vec<_>| it.sort(),
    )
}

fn versions(space: &Space, id: Id) -> Vec<String> {
    let versions = space.history(&Show::new(id)).unwrap().versions;
    let messages = versions.into_iter().filter(|it| it.memory.fact.is_none());
    messages.map(|it| it.memory.text).collect()
}

#[test]
fn an_edit_replaces_the_text_and_its_facts_and_keeps_the_history() {
    let store = TestStore::new();
    let space = store.space("a");
    let first = "I am allergic to walnuts. I live in Ghent.";
    let second = "I am allergic to sesame. I live in Ghent.";
    let id = say(&space, "1", first);
    let home = space.facts(&Default::default()).unwrap().facts;
    let home = home.iter().find(|it| it.text.contains("Ghent")).unwrap().id;

    let edited = space.record(&[said("t", "1", second)]).unwrap();
    assert_eq!((edited.edited, edited.stored), (1, 0));
    assert_eq!((edited.ids, edited.warnings), (vec![Some(id)], vec![]));
    space.sleep(&Default::default()).unwrap();
    assert_eq!(
        facts(&space),
        ["I am allergic to sesame", "I live in Ghent"]
    );
    assert!(space.show(&Show::new(home)).unwrap().forgotten_at.is_none());
    assert!(found(&space, "walnuts").is_empty() && !found(&space, "sesame").is_empty());

    say(&space, "1", second);
    say(&space, "1", first);
    assert_eq!(
        facts(&space),
        ["I am allergic to walnuts", "I live in Ghent"]
    );
    assert_eq!(versions(&space, id), [first, second, first]);
    assert_eq!(space.engine().check_integrity().unwrap(), [""; 0]);
}

#[test]
fn a_change_that_is_edited_away_never_happened() {
    let store = TestStore::new();
    let space = store.space("a");
    say(&space, "1", "I live in Ghent.");
    store.advance_days(1);
    say(&space, "2", "I moved to Porto.");
    assert_eq!(facts(&space), ["I moved to Porto"]);
    say(&space, "2", "Is it raining in Porto?");
    assert_eq!(facts(&space), ["I live in Ghent"]);
}

#[test]
fn an_older_export_undoes_no_edit_and_a_newer_one_brings_it() {
    let store = TestStore::new();
    let [space, copy, restored] = ["a", "b", "c"].map(|name| store.space(name));
    let id = say(&space, "1", "I live in Ghent.");
    let older = exported(&space);
    copy.import(older.as_bytes()).unwrap();
    say(&space, "1", "I live in Bruges.");
    say(&space, "1", "I live in Porto.");
    let newer = exported(&space);

    assert_eq!(space.import(older.as_bytes()).unwrap().stored, 0);
    let chat = br#"{"id": "1", "thread": "t", "text": "I live in Ghent."}"#;
    assert_eq!(space.import(chat.as_slice()).unwrap().stored, 0);
    assert_eq!(exported(&space), newer);

    for other in [copy, restored] {
        other.import(newer.as_bytes()).unwrap();
        other.import(older.as_bytes()).unwrap();
        other.sleep(&Default::default()).unwrap();
        assert_eq!(facts(&other), ["I live in Porto"]);
        assert_eq!(versions(&other, id), versions(&space, id));
    }
}

#[test]
fn erasing_reaches_the_earlier_versions_and_spares_the_correction() {
    let store = TestStore::new();
    let space = store.space("a");
    say(&space, "1", "I live in Ulverby.");
    say(&space, "1", "I live in Porto.");
    space.erase(&Selection::about("Ulverby")).unwrap();
    assert_eq!(facts(&space), ["I live in Porto"]);

    let whole = say(&space, "2", "The safe is behind the Vexmoor print.");
    say(&space, "2", "Never mind.");
    space.erase(&Selection::ids([whole])).unwrap();

    say(&space, "3", "I am allergic to zervatin. Is it far?");
    say(&space, "3", "I am allergic to zervatin. Is it near?");
    let listed = space.facts(&Default::default()).unwrap().facts;
    let allergy = listed.iter().find(|it| it.text.contains("zervatin"));
    space.erase(&Selection::ids([allergy.unwrap().id])).unwrap();

    let left = store.raw_contents();
    assert!(
        ["ulverby", "vexmoor", "zervatin"]
            .iter()
            .all(|word| !left.contains(word))
    );
}

#[test]
fn what_was_forgotten_stays_so_through_an_edit() {
    let store = TestStore::new();
    let space = store.space("a");
    say(&space, "1", "I am allergic to zervatin. Is the ferry far?");
    space.forget(&Selection::about("zervatin")).unwrap();
    say(
        &space,
        "1",
        "Good morning. I am allergic to zervatin. Is the ferry near?",
    );
    assert!(found(&space, "zervatin").is_empty() && facts(&space).is_empty());
    assert_eq!(found(&space, "ferry"), ["Good morning. Is the ferry near?"]);
}

#[test]
fn nobody_edits_another_persons_message() {
    let store = TestStore::new();
    let [ada, ben] = ["ada", "ben"].map(|name| store.space("team").acting_as(name).unwrap());
    let id = say(&ada, "1", "Which shelf?");
    let recorded = ben.record(&[said("t", "1", "Which wheel?")]).unwrap();
    assert_eq!((recorded.edited, recorded.warnings.len()), (0, 1));
    assert_eq!(versions(&ada, id), ["Which shelf?"]);
}
