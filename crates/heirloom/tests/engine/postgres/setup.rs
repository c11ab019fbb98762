use heirloom::{Engine, ErrorCode, Options, Remember, Selection};
use heirloom_testkit::{PostgresServer, TestStore, WordEmbedder, found, said};

use super::refusal;

#[test]
#[ignore = "needs PostgreSQL: run `scripts/test postgres`"]
fn engines_that_start_together_all_open_the_new_store() {
    let store = TestStore::postgres();
    std::thread::scope(|scope| {
        for n in 0..8 {
            let store = &store;
            scope.spawn(move || {
                store
                    .space("a")
                    .record(&[said("t", &n.to_string(), &format!("gull {n}"))])
                    .unwrap()
            });
        }
    });
    assert_eq!(found(&store.space("a"), "gull").len(), 8);
}

#[test]
#[ignore = "needs PostgreSQL: run `scripts/test postgres`"]
fn a_newer_store_is_refused_untouched() {
    let store = TestStore::postgres();
    store.space("a").remember(&Remember::new("kept")).unwrap();
    store.sql("UPDATE heirloom_format SET version = 9999");
    let before = store.raw_contents();
    assert_eq!(refusal(store.location()).code, ErrorCode::NewerFormat);
    assert_eq!(store.raw_contents(), before);
}

#[test]
#[ignore = "needs PostgreSQL: run `scripts/test postgres`"]
fn another_programs_tables_are_refused_or_left_alone() {
    let server = PostgresServer::start();
    server.sql("CREATE TABLE items (text TEXT); INSERT INTO items VALUES ('theirs'); CREATE TABLE spaces (n INT)");
    assert_eq!(
        refusal(&format!("{}?schema=public", server.url())).code,
        ErrorCode::NotAStore
    );
    assert!(
        server
            .sql("SELECT extname FROM pg_extension WHERE extname = 'vector'")
            .is_empty()
    );

    let space = Engine::open(server.url(), Options::default())
        .unwrap()
        .space("a")
        .unwrap();
    space.remember(&Remember::new("ours")).unwrap();
    space.erase(&Selection::all()).unwrap();
    assert_eq!(server.sql("SELECT text FROM items"), ["theirs"]);
    assert_eq!(
        server.sql("SELECT COUNT(*) FROM pg_tables WHERE schemaname = 'public'"),
        ["2"]
    );
}

#[test]
#[ignore = "needs PostgreSQL: run `scripts/test postgres`"]
fn each_missing_thing_is_mended_by_the_command_in_its_message() {
    let server = PostgresServer::start();
    server.sql("CREATE ROLE ada LOGIN; CREATE ROLE bo LOGIN");
    let host = server.url().split(['@', '/']).nth(3).unwrap();
    let url = |user: &str| format!("postgres://{user}@{host}/team");
    let mend = |user: &str, start: &str, database: &str| {
        let hint = refusal(&url(user)).hint.unwrap();
        let command = hint.split('`').nth(1).unwrap();
        assert!(command.starts_with(start), "{hint}");
        postgres::Client::connect(database, postgres::NoTls)
            .unwrap()
            .batch_execute(command)
            .unwrap();
    };
    mend("ada", "CREATE DATABASE", server.url());
    mend("bo", "CREATE EXTENSION", &url("postgres"));
    mend("bo", "CREATE SCHEMA", &url("postgres"));
    let open = |user| {
        Engine::open(url(user), Options::default())
            .unwrap()
            .space("a")
            .unwrap()
    };
    open("bo")
        .record(&[said("t", "1", "The gate code changed")])
        .unwrap();
    mend("ada", "GRANT", &url("postgres"));
    assert_eq!(found(&open("ada"), "gate code").len(), 1);
    assert!(open("ada").erase(&Selection::all()).unwrap().erased > 0);

    server.sql("CREATE DATABASE old ENCODING 'LATIN1' TEMPLATE template0");
    assert!(
        refusal(&url("postgres").replace("/team", "/old"))
            .message
            .contains("LATIN1")
    );
}

#[test]
#[ignore = "needs PostgreSQL: run `scripts/test postgres`"]
fn no_message_holds_the_password() {
    let server = PostgresServer::start();
    server.sql("CREATE ROLE ada LOGIN SUPERUSER PASSWORD 'vex@moor/1'");
    let rules = "host all ada 127.0.0.1/32 scram-sha-256\nhost all postgres 127.0.0.1/32 trust\n";
    std::fs::write(server.data().join("pg_hba.conf"), rules).unwrap();
    server.restart();
    let url = |password: &str| {
        server
            .url()
            .replace("//postgres@", &format!("//ada:{password}@"))
    };

    let engine = Engine::open(url("vex@moor%2F1"), Options::default()).unwrap();
    let wrong = refusal(&url("vexmoor")).to_string();
    assert!(wrong.contains("password authentication failed"), "{wrong}");
    server.stop();
    for shown in [
        engine.location(),
        wrong,
        engine.spaces().unwrap_err().to_string(),
    ] {
        assert!(
            shown.contains("ada@127.0.0.1") && !shown.contains("vex") && !shown.contains("moor"),
            "{shown}"
        );
    }
}

#[test]
fn a_url_of_another_kind_is_not_taken_for_a_path() {
    let error = refusal("postgresql+psycopg://ada:vexmoor@127.0.0.1/team");
    assert!(error.code == ErrorCode::InvalidInput && !error.to_string().contains("vexmoor"));
}

#[test]
#[ignore = "needs PostgreSQL: run `scripts/test postgres`"]
fn the_planners_samples_keep_no_erased_text() {
    let store = TestStore::postgres();
    let space = store.space_with("vexspace", WordEmbedder::new("m"));
    let messages: Vec<_> = (0..200)
        .map(|n| said("vexthread", &format!("vex{n}"), "Vexmoor pays the rent"))
        .collect();
    space.record(&messages).unwrap();
    space.sleep(&Default::default()).unwrap();
    let tables = store.sql("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()");
    store.sql(&format!("ANALYZE {}", tables.join(", ")));
    assert!(
        !store
            .sql("SELECT attname FROM pg_stats WHERE schemaname = current_schema()")
            .is_empty()
    );

    space.erase(&Selection::all()).unwrap();
    assert!(!store.raw_contents().contains("vex"));
}

#[test]
#[ignore = "needs PostgreSQL: run `scripts/test postgres`"]
fn the_integrity_check_finds_what_was_removed_by_hand() {
    let store = TestStore::postgres();
    let engine = store.open(store.options());
    let space = store.space_with("a", WordEmbedder::new("m"));
    space
        .record(&[said("t", "1", "The oars are in the shed")])
        .unwrap();
    space.sleep(&Default::default()).unwrap();
    assert!(engine.check_integrity().unwrap().is_empty());
    store.sql("DELETE FROM signs");
    assert!(engine.check_integrity().unwrap()[0].contains("vectors"));
    store.sql("DROP TABLE tags");
    assert_eq!(
        engine.check_integrity().unwrap(),
        ["the table tags is missing"]
    );
}
