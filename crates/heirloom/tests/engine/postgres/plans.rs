use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use heirloom::{
    EmbedError, Embedder, Embedding, Engine, Message, Method, Purpose, Recall, Selection, Space,
};
use heirloom_testkit::{TestStore, said, with};

/// Gives a random vector for the number that a text ends with.
struct Numbers(usize);

impl Embedder for Numbers {
    fn id(&self) -> &str {
        "numbers"
    }

    fn embed(&self, texts: &[&str], _purpose: Purpose) -> Result<Vec<Embedding>, EmbedError> {
        let embed = |text: &&str| {
            let mut random =
                fastrand::Rng::with_seed(text.rsplit(' ').next().unwrap().parse().unwrap_or(0));
            Embedding::new((0..self.0).map(|_| random.f32() - 0.5).collect())
        };
        Ok(texts.iter().map(embed).collect())
    }
}

fn lots(numbers: std::ops::Range<usize>, thread: &str) -> Vec<Message> {
    numbers
        .map(|n| said(thread, &n.to_string(), &format!("lot {n}")))
        .collect()
}

fn fill(space: &Space, messages: &[Message]) {
    messages
        .chunks(500)
        .for_each(|batch| drop(space.record(batch).unwrap()));
    assert_eq!(space.work(Duration::from_secs(600)).unwrap().failed, 0);
}

fn by_meaning(space: &Space, number: usize, thread: Option<&str>) -> Vec<String> {
    let mut request = Recall::new(format!("lot {number}"));
    (request.method, request.peek, request.filter.thread) =
        (Method::Vector, true, thread.map(Into::into));
    space
        .recall(&request)
        .unwrap()
        .hits
        .into_iter()
        .map(|hit| hit.text)
        .collect()
}

/// The most that `calls` add to any row of a statistic. A connection reports for certain only as it ends.
fn counted(store: &TestStore, statistic: &str, calls: impl FnOnce(&Engine)) -> (u64, String) {
    let read = || -> HashMap<String, u64> {
        let sql = format!(
            "SELECT concat(name, ' ', count) FROM ({statistic} AND schemaname = current_schema()) AS s (name, count)"
        );
        let rows = store.sql(&sql);
        rows.iter()
            .flat_map(|row| row.split_once(' '))
            .map(|(name, count)| (name.into(), count.parse().unwrap()))
            .collect()
    };
    let (before, name) = (read(), store.location().rsplit('=').next().unwrap());
    let options = with(store.options(), |options| {
        options.embedder = Some(Arc::new(Numbers(64)))
    });
    calls(
        &Engine::open(
            format!("{}&application_name={name}", store.location()),
            options,
        )
        .unwrap(),
    );
    while !store
        .sql(&format!(
            "SELECT pid FROM pg_stat_activity WHERE application_name = '{name}'"
        ))
        .is_empty()
    {
        std::thread::sleep(Duration::from_millis(20));
    }
    read()
        .into_iter()
        .map(|(name, count)| (count - before.get(&name).unwrap_or(&0), name))
        .max()
        .unwrap_or_default()
}

#[test]
#[ignore = "needs PostgreSQL: run `scripts/test postgres`"]
fn new_tables_and_new_spaces_are_never_read_whole() {
    const ROWS_READ: &str = "SELECT relname, seq_tup_read + COALESCE(idx_tup_fetch, 0) FROM pg_stat_user_tables WHERE relname <> 'signs'";
    let store = TestStore::postgres();
    for name in ["first", "second"] {
        let (importing, table) = counted(&store, ROWS_READ, |engine| {
            let space = engine.space(name).unwrap();
            lots(0..4000, "t")
                .chunks(50)
                .for_each(|batch| fill(&space, batch));
        });
        // One query that read the space for each batch would add 160,000.
        assert!(
            importing < 80_000,
            "{name}: {importing} rows of {table} read by an import"
        );
        let (using, table) = counted(&store, ROWS_READ, |engine| {
            let space = engine.space(name).unwrap();
            let id = space
                .record(&[said("u", "new", "The auction ends at dusk")])
                .unwrap()
                .ids[0];
            let request = with(Recall::new("auction dusk"), |recall| {
                recall.method = Method::Keyword
            });
            assert_eq!(Some(space.recall(&request).unwrap().hits[0].id), id);
            space.erase(&Selection::ids(id)).unwrap();
        });
        assert!(
            (1..1000).contains(&using),
            "{name}: {using} rows of {table} read by three small calls"
        );
    }
}

#[test]
#[ignore = "needs PostgreSQL: run `scripts/test postgres`"]
fn a_large_space_is_searched_by_its_index_and_filters_and_neighbours_get_full_results() {
    const INDEX_SCANS: &str =
        "SELECT indexrelname, idx_scan FROM pg_stat_user_indexes WHERE indexrelname LIKE '%hnsw'";
    let store = TestStore::postgres();
    counted(&store, INDEX_SCANS, |engine| {
        fill(
            &engine.space("large").unwrap(),
            &[lots(0..12, "rare"), lots(12..20_600, "usual")].concat(),
        );
        fill(&engine.space("small").unwrap(), &lots(50_000..50_012, "t"));
    });
    let (scans, _) = counted(&store, INDEX_SCANS, |engine| {
        // The last was added after the index was built.
        for number in [40, 9000, 20_599] {
            assert_eq!(
                by_meaning(&engine.space("large").unwrap(), number, None)[0],
                format!("lot {number}")
            );
        }
    });
    assert!(scans >= 3, "{scans} scans");

    let large = store.space_with("large", Arc::new(Numbers(64)));
    let small = store.space_with("small", Arc::new(Numbers(64)));
    assert_eq!(by_meaning(&small, 9000, None).len(), 10);
    assert_eq!(by_meaning(&large, 9000, Some("rare")).len(), 10);
    assert!(!by_meaning(&large, 3, Some("usual")).contains(&"lot 3".to_owned()));
    assert_eq!(by_meaning(&large, 9000, Some("usual"))[0], "lot 9000");

    let graphs = || {
        store.sql("SELECT tablename FROM pg_indexes WHERE indexname LIKE '%hnsw' AND schemaname = current_schema()")
    };
    let graph = graphs().concat();
    let (server, schema) = store.location().rsplit_once("schema=").unwrap();
    let mut other = postgres::Client::connect(server, postgres::NoTls).unwrap();
    other
        .batch_execute(&format!("BEGIN; DROP TABLE {schema}.{graph}"))
        .unwrap();
    assert_eq!(by_meaning(&large, 9000, None)[0], "lot 9000");
    other.batch_execute("ROLLBACK").unwrap();

    large
        .erase(&Selection::matching(with(
            heirloom::Filter::default(),
            |filter| filter.thread = Some("rare".into()),
        )))
        .unwrap();
    assert_eq!(
        store.sql(&format!("SELECT COUNT(*) FROM {graph}")),
        ["20588"]
    );
    large.erase(&Selection::all()).unwrap();
    assert!(graphs().is_empty());
}

#[test]
#[ignore = "needs PostgreSQL: run `scripts/test postgres`"]
fn vectors_of_any_length_give_the_hits_that_sqlite_gives() {
    let store = TestStore::postgres();
    let file = TestStore::sqlite();
    for (dimensions, count) in [(3, 1500), (100, 1500), (20_001, 30)] {
        let [ours, theirs] = [&store, &file].map(|store| {
            let space = store.space_with(&dimensions.to_string(), Arc::new(Numbers(dimensions)));
            fill(&space, &lots(0..count, "t"));
            [7, 70_000].map(|number| by_meaning(&space, number, None))
        });
        assert_eq!(
            (ours[0].len(), &ours),
            (10, &theirs),
            "{dimensions} dimensions"
        );
    }
}
