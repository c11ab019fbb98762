use heirloom::ErrorCode;

use super::*;

fn story(store: &TestStore) -> Space {
    let space = store.space("a");
    talk(&space, "03-01", &["My ex is called Rowan."]);
    talk(
        &space,
        "03-05",
        &[
            "Rowan phoned again.",
            "How was that?",
            "He wants the piano back.",
            "I see.",
            "Fix the tap.",
        ],
    );
    talk(&space, "03-09", &["Who tunes pianos in Graz?"]);
    space
}

#[test]
fn what_is_only_meant_is_offered_and_erased_only_when_named() {
    let store = TestStore::new();
    let (space, about) = (story(&store), Selection::about("my ex"));
    let related = space.erase(&dry(&about)).unwrap().related;
    let offered = |text| {
        related
            .iter()
            .find(|it| it.text == text)
            .map(|it| it.id.to_string())
    };
    assert!(offered("Fix the tap.").is_none() && offered("Who tunes pianos in Graz?").is_none());

    let named = |id: String| with(about.clone(), |selection| selection.related = vec![id]);
    let unseen = named(listed(&space)[0].id.to_string());
    assert_eq!(
        space.erase(&unseen).unwrap_err().code,
        ErrorCode::InvalidInput
    );
    assert!(offered("He wants the piano back.").is_some());
    let erased = space
        .erase(&named(offered("Rowan phoned again.").unwrap()))
        .unwrap();
    assert!(erased.warnings.iter().any(|it| it.contains("related")));
    assert!(!store.raw_contents().contains("rowan") && is_given(&space, "piano back"));
}

#[test]
fn forgetting_covers_the_name_and_the_turns_that_go_on_about_it() {
    let store = TestStore::new();
    let space = story(&store);
    let before = messages(&space);
    space.forget(&Selection::about("my ex")).unwrap();
    assert_eq!(
        messages(&space),
        [
            "How was that?",
            "I see.",
            "Fix the tap.",
            "Who tunes pianos in Graz?"
        ]
    );
    space.restore(&Selection::about("my ex")).unwrap();
    assert_eq!(messages(&space), before);
}
