use heirloom::{Engine, ErrorCode, Method, Recall, Remember, Selection, Space};
use heirloom_testkit::{TestStore, WordEmbedder, exported, said, with};

fn open(store: &TestStore) -> Engine {
    store.open(with(store.options(), |options| {
        options.embedder = Some(WordEmbedder::new("m"))
    }))
}

/// Two spaces, with vectors, a tombstone, a forgotten message and a pending job.
fn fill(engine: &Engine) {
    let (home, work) = (engine.space("home").unwrap(), engine.space("büro").unwrap());
    let message = |n: usize| {
        with(
            said(
                "t",
                &n.to_string(),
                &format!("Crate c{n} holds 'quinces' \\ 梨"),
            ),
            |message| {
                message.tags = vec![format!("row{}", n % 3)];
                message.importance = Some(n as f64 / 300.0);
            },
        )
    };
    let ids = home
        .record(&(0..300).map(message).collect::<Vec<_>>())
        .unwrap()
        .ids;
    home.remember(&Remember::new("Odile lives in Ghent"))
        .unwrap();
    home.sleep(&Default::default()).unwrap();
    home.erase(&Selection::ids(ids[0])).unwrap();
    home.forget(&Selection::ids(ids[1])).unwrap();
    work.record(&[said("t", "1", "The kiln is booked")])
        .unwrap();
}

fn by_meaning(space: &Space) -> Vec<String> {
    let request = with(Recall::new("c77 quinces"), |recall| {
        (recall.method, recall.peek) = (Method::Vector, true)
    });
    space
        .recall(&request)
        .unwrap()
        .hits
        .into_iter()
        .map(|hit| hit.text)
        .collect()
}

#[test]
fn a_copy_there_and_back_answers_the_same_and_takes_new_writes() {
    let stores = [TestStore::sqlite(), TestStore::new(), TestStore::sqlite()];
    let engines = stores.each_ref().map(open);
    fill(&engines[0]);
    let copied = engines[0].copy_to(&engines[1]).unwrap();
    assert!(
        copied.spaces == 2 && copied.memories >= 301 && copied.verified_rows > 3 * copied.memories
    );
    assert_eq!(engines[1].copy_to(&engines[2]).unwrap(), copied);

    for copy in &engines[1..] {
        for name in ["home", "büro"] {
            let (original, copy) = (engines[0].space(name).unwrap(), copy.space(name).unwrap());
            assert_eq!(exported(&copy), exported(&original));
            let counts = |space: &Space| {
                space
                    .stats()
                    .map(|stats| (stats.kinds, stats.hidden, stats.pending_jobs))
            };
            assert_eq!(counts(&copy).unwrap(), counts(&original).unwrap());
        }
        let home = copy.space("home").unwrap();
        assert_eq!(
            by_meaning(&home),
            by_meaning(&engines[0].space("home").unwrap())
        );
        assert!(by_meaning(&home)[0].contains("c77"));
        assert_eq!(
            home.record(&[said("t", "0", "erased"), said("t", "new", "More pears")])
                .unwrap()
                .stored,
            1
        );
        assert_eq!(
            copy.space("third")
                .unwrap()
                .record(&[said("t", "1", "Hello")])
                .unwrap()
                .stored,
            1
        );
        assert!(copy.check_integrity().unwrap().is_empty());
    }
}

#[test]
fn a_target_is_refused_until_it_is_empty() {
    let (from, to) = (TestStore::sqlite(), TestStore::new());
    let (source, target, theirs) = (open(&from), open(&to), to.space("theirs"));
    assert_eq!(
        source.copy_to(&target).unwrap_err().code,
        ErrorCode::NotFound
    );
    from.space("a")
        .record(&[said("t", "1", "The loom is new")])
        .unwrap();
    theirs
        .record(&[said("t", "1", "The anvil is old")])
        .unwrap();

    assert_eq!(
        source.copy_to(&target).unwrap_err().code,
        ErrorCode::Conflict
    );
    assert_eq!(
        source.copy_to(&source).unwrap_err().code,
        ErrorCode::Conflict
    );
    assert!(to.raw_contents().contains("anvil") && !to.raw_contents().contains("the loom"));

    theirs.erase(&Selection::all()).unwrap();
    assert_eq!(source.copy_to(&target).unwrap().spaces, 1);
}

#[test]
fn a_copy_that_differs_is_noticed_and_leaves_nothing() {
    let (from, to) = (TestStore::new(), TestStore::sqlite());
    let (source, target) = (open(&from), open(&to));
    fill(&source);
    let file = rusqlite::Connection::open(to.location()).unwrap();
    let change = "UPDATE items SET text = 'x' WHERE space = new.space AND num = 7";
    file.execute_batch(&format!(
        "CREATE TRIGGER fault AFTER INSERT ON items BEGIN {change}; END"
    ))
    .unwrap();

    let error = source.copy_to(&target).unwrap_err();
    assert!(
        error.code == ErrorCode::Corrupt && error.message.contains("`items`"),
        "{error}"
    );
    assert!(target.spaces().unwrap().is_empty());

    file.execute_batch("DROP TRIGGER fault").unwrap();
    assert_eq!(source.copy_to(&target).unwrap().spaces, 2);
}
