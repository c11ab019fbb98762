//! Spaces in other languages than English: their model, their keywords and their silence.

use std::sync::Arc;
use std::time::Duration;

use heirloom::{EmbedError, Engine, Message, Recall, Remember, Role, Selection, Space};
use heirloom_testkit::{TestStore, WordEmbedder, found, with};

const GERMAN: [&str; 3] = [
    "Wir haben zwei Katzen und einen alten Hund.",
    "Die Schlüssel für den Keller sind bei meiner Nachbarin.",
    "Ich habe mir im Mai zwei Wohnungen angesehen.",
];
const ENGLISH: [&str; 4] = [
    "We have a boat on the canal.",
    "The gutter is leaking again.",
    "My aunt keeps bees.",
    "I need new strings for the violin.",
];

struct Models {
    store: TestStore,
    english: Arc<WordEmbedder>,
    multilingual: Arc<WordEmbedder>,
}

impl Models {
    fn new() -> Self {
        Self {
            store: TestStore::new(),
            english: WordEmbedder::new("english"),
            multilingual: WordEmbedder::new("multilingual"),
        }
    }

    fn engine(&self) -> Engine {
        self.store.open(with(self.store.options(), |options| {
            options.embedder = Some(self.english.clone());
            options.multilingual_embedder = Some(self.multilingual.clone());
        }))
    }

    fn space(&self, name: &str) -> Space {
        self.engine().space(name).unwrap()
    }
}

/// Returns the reply's warnings.
fn record(space: &Space, texts: &[&str]) -> Vec<String> {
    let messages: Vec<Message> = texts.iter().map(|text| Message::new(*text)).collect();
    space.record(&messages).unwrap().warnings
}

/// Returns the warnings.
fn work(space: &Space) -> Vec<String> {
    space.work(Duration::MAX).unwrap().warnings
}

fn model(space: &Space) -> String {
    space.stats().unwrap().model.unwrap()
}

fn best_score(space: &Space, query: &str) -> f64 {
    let hits = space.recall(&Recall::new(query)).unwrap().hits;
    hits.first().map_or(0.0, |hit| hit.score)
}

#[test]
fn each_space_moves_by_itself_before_anything_is_embedded() {
    let models = Models::new();
    let (german, english) = (models.space("de"), models.space("en"));
    let opened_earlier = models.space("de");
    assert_eq!(model(&opened_earlier), "english");
    assert!(record(&german, &GERMAN)[0].contains("not read"));
    assert!(record(&english, &ENGLISH).is_empty());

    assert!(work(&german)[0].contains("now uses the multilingual model"));
    assert!(models.english.seen().is_empty());
    assert!(work(&german).is_empty() && work(&english).is_empty());
    assert_eq!(
        [model(&german), model(&english)],
        ["multilingual", "english"]
    );
    assert_eq!(model(&opened_earlier), "multilingual");
    assert!(models.engine().spaces_with_work().unwrap().is_empty());
    let recalled = models.space("de").recall(&Recall::new("Keller")).unwrap();
    assert_eq!(recalled.warnings, [""; 0]);
}

#[test]
fn a_told_fact_moves_a_new_space() {
    let models = Models::new();
    let space = models.space("a");
    space
        .remember(&Remember::new("Ich wohne in Kassel"))
        .unwrap();
    work(&space);
    assert_eq!(model(&space), "multilingual");
}

#[test]
fn an_english_space_moves_only_for_its_users_own_repeated_words() {
    let models = Models::new();
    let space = models.space("a");
    record(&space, &ENGLISH);
    for text in GERMAN {
        record(&space, &[&format!("Translate this: {text}")]);
        let reply = with(Message::new(text), |reply| reply.role = Role::Assistant);
        space.record(&[reply]).unwrap();
    }
    record(&space, &["Das ist mir zu viel"]);
    work(&space);
    assert_eq!(model(&space), "english");

    record(&space, &["Ich bin jetzt wieder da", "Wo ist meine Liste?"]);
    work(&space);
    let stats = space.stats().unwrap();
    assert_eq!(
        (model(&space).as_str(), stats.pending_jobs),
        ("multilingual", 0)
    );
    assert!(models.multilingual.seen().contains(&ENGLISH[0].to_owned()));
}

#[test]
fn until_the_model_loads_replies_warn_and_nothing_is_lost() {
    let models = Models::new();
    let space = models.space("a");
    let missing = EmbedError::Unavailable("downloads are turned off".into());
    models.multilingual.fail_on("", missing);
    record(&space, &GERMAN);
    assert!(work(&space)[0].contains("downloads are turned off"));
    let recalled = space.recall(&Recall::new("Keller")).unwrap();
    assert!(recalled.warnings[0].contains("not read"));
    assert_eq!(recalled.hits[0].text, GERMAN[1]);
    assert_eq!(model(&space), "english");

    models.multilingual.recover();
    assert_eq!(space.sleep(&Default::default()).unwrap().pending_jobs, 0);
    assert_eq!(model(&space), "multilingual");
}

#[test]
fn a_chosen_model_is_kept_even_after_a_move() {
    let models = Models::new();
    record(&models.space("a"), &GERMAN);
    work(&models.space("a"));
    let chosen = models.store.space_with("a", WordEmbedder::new("chosen"));
    assert!(work(&chosen).is_empty());
    assert_eq!(model(&chosen), "chosen");
}

#[test]
fn other_forms_of_a_word_are_found_and_erased() {
    let store = TestStore::new();
    let space = store.space("a");
    record(&space, &GERMAN);
    record(&space, &["Мы купили синие занавески"]);
    assert_eq!(found(&space, "Wohnung"), [GERMAN[2]]);
    assert_eq!(found(&space, "alter Kater"), [GERMAN[0]]);
    assert_eq!(found(&space, "синяя занавеска").len(), 1);

    let hits = space.recall(&Recall::new("Wohnung")).unwrap().hits;
    space.erase(&Selection::ids([hits[0].id])).unwrap();
    assert!(!store.raw_contents().contains("wohnung"));
}

#[test]
fn stop_words_match_nothing() {
    let store = TestStore::new();
    let space = store.space("a");
    record(&space, &GERMAN);
    assert!(best_score(&space, "Wo sind die Schlüssel?") > 0.5);
    assert!(found(&space, "Was haben wir für die Reise?").is_empty());
    assert!(best_score(&space, "ich habe") < 0.5);
}
