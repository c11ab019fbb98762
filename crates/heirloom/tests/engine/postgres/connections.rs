use std::time::Duration;

use heirloom::{Engine, ErrorCode, Options, Remember};
use heirloom_testkit::{PostgresServer, TestStore, found, said, with};

use super::refusal;

#[test]
#[ignore = "needs PostgreSQL: run `scripts/test postgres`"]
fn a_restart_fails_no_call_that_comes_after_it() {
    let server = PostgresServer::start();
    let space = Engine::open(server.url(), Options::default())
        .unwrap()
        .space("a")
        .unwrap();
    let write_at_once = |round: usize| {
        std::thread::scope(|scope| {
            for id in (0..6).map(|n| format!("{round}-{n}")) {
                let space = &space;
                scope.spawn(move || {
                    space
                        .record(&[said("t", &id, &format!("tern {id}"))])
                        .unwrap()
                });
            }
        });
    };
    write_at_once(0);
    server.restart();
    write_at_once(1);

    server.stop();
    assert_eq!(
        space.remember(&Remember::new("Not now")).unwrap_err().code,
        ErrorCode::Unavailable
    );
    server.restart();
    assert_eq!(space.stats().unwrap().total, 12);
}

#[test]
fn a_server_that_never_answers_times_out() {
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let error = refusal(&format!(
        "postgres://ada@{}/team?connect_timeout=1",
        silent.local_addr().unwrap()
    ));
    assert!(
        error.code == ErrorCode::Unavailable && error.message.contains("in time"),
        "{error}"
    );
}

#[test]
#[ignore = "needs PostgreSQL: run `scripts/test postgres`"]
fn blocked_writers_are_busy_and_leave_connections_for_readers() {
    let server = PostgresServer::start();
    let open = |patience| {
        let options = with(Options::default(), |options| {
            options.lock_timeout = patience
        });
        Engine::open(format!("{}?pool_size=4", server.url()), options)
            .unwrap()
            .space("a")
            .unwrap()
    };
    let space = open(Duration::from_secs(60));
    space.record(&[said("t", "1", "The van is teal")]).unwrap();
    let mut other = postgres::Client::connect(server.url(), postgres::NoTls).unwrap();
    other
        .batch_execute("BEGIN; LOCK TABLE heirloom.items IN EXCLUSIVE MODE")
        .unwrap();
    assert_eq!(
        open(Duration::from_millis(50))
            .remember(&Remember::new("more"))
            .unwrap_err()
            .code,
        ErrorCode::Busy
    );

    let waiting = || {
        server
            .sql("SELECT pid FROM pg_stat_activity WHERE wait_event_type = 'Lock'")
            .len()
    };
    std::thread::scope(|scope| {
        let writers: Vec<_> = (0..12)
            .map(|_| scope.spawn(|| space.record(&[said("t", "2", "So is the bike")])))
            .collect();
        while waiting() < 2 && !writers.iter().all(|writer| writer.is_finished()) {
            std::thread::sleep(Duration::from_millis(20));
        }
        assert_eq!(
            (found(&space, "van")[0].as_str(), waiting()),
            ("The van is teal", 2)
        );
        other.batch_execute("COMMIT").unwrap();
        assert_eq!(
            writers
                .into_iter()
                .map(|writer| writer.join().unwrap().unwrap().stored)
                .sum::<u64>(),
            1
        );
    });
}

#[test]
#[ignore = "needs PostgreSQL: run `scripts/test postgres`"]
fn a_write_that_fails_at_its_last_row_stores_nothing() {
    let store = TestStore::postgres();
    let space = store.space("a");
    store.sql("ALTER TABLE postings ADD CHECK (term <> 'zzz')");
    assert!(
        space
            .record(&[said("t", "1", "The van is teal"), said("t", "2", "zzz")])
            .is_err()
    );
    assert_eq!(space.stats().unwrap().total, 0);
    assert_eq!(
        space
            .record(&[said("t", "1", "The van is teal")])
            .unwrap()
            .stored,
        1
    );
}

#[test]
#[ignore = "needs PostgreSQL: run `scripts/test postgres`"]
fn an_engine_can_be_opened_used_and_dropped_in_async_code() {
    let store = TestStore::postgres();
    tokio::runtime::Builder::new_current_thread()
        .build()
        .unwrap()
        .block_on(async {
            let space = store.space("a");
            space.record(&[said("t", "1", "The van is teal")]).unwrap();
            let moved = space.clone();
            assert_eq!(
                tokio::task::spawn_blocking(move || found(&moved, "van"))
                    .await
                    .unwrap()
                    .len(),
                1
            );
        });
}

#[test]
#[ignore = "needs PostgreSQL: run `scripts/test postgres`"]
fn clients_share_the_sessions_of_pgbouncer_in_transaction_mode() {
    let server = PostgresServer::start();
    let pooler = server.start_pooler();
    // The pooler is noticed whether or not the URL names it.
    let urls = [
        pooler.clone(),
        pooler.clone(),
        format!("{pooler}?pgbouncer=true&supa=base-pooler.x"),
    ];
    std::thread::scope(|scope| {
        for (client, url) in urls.iter().enumerate() {
            scope.spawn(move || {
                let space = Engine::open(url, Options::default())
                    .unwrap()
                    .space("a")
                    .unwrap();
                for round in 0..5 {
                    let text = format!("tern{client}x{round}");
                    space.record(&[said("t", &text, &text)]).unwrap();
                    assert_eq!(found(&space, &text).first(), Some(&text));
                }
            });
        }
    });
    let direct = Engine::open(server.url(), Options::default()).unwrap();
    assert_eq!(direct.space("a").unwrap().stats().unwrap().total, 15);
}
