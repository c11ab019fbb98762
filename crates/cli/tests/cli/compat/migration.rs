use heirloom_testkit::PostgresServer;
use serde_json::{Value, json};

use super::agent_memory::assert_session;
use super::support::{Served, column};
use crate::support::{User, texts};

const AGENT_MEMORY: &str = "
    PRAGMA journal_mode = WAL;
    CREATE TABLE memories (id INTEGER PRIMARY KEY, scope TEXT, scope_key TEXT, memory_type TEXT, content TEXT,
        importance REAL, created_at INTEGER, last_access_at INTEGER, access_count INTEGER, superseded_by INTEGER,
        ttl_secs INTEGER, embedding BLOB, meta TEXT);
    CREATE TABLE graph_entities (id INTEGER PRIMARY KEY, name TEXT UNIQUE, entity_type TEXT, mention_count INTEGER,
        first_seen INTEGER, last_seen INTEGER);
    CREATE TABLE graph_edges (id INTEGER PRIMARY KEY, subject_id INTEGER, predicate TEXT, object_id INTEGER,
        source_memory_id INTEGER, confidence REAL, created_at INTEGER, invalidated_at INTEGER);
    INSERT INTO memories VALUES
        (1, 'user', 'ana', 'semantic', 'Tea at four', 0.6, 1700000000000, 0, 0, 4, NULL, x'00', NULL),
        (2, 'user', 'ana', 'episodic', 'Missed the ferry', 0.7, 1700000001000, 1700000009000, 3, NULL, NULL, NULL, '{\"port\": 2}'),
        (3, 'user', 'ana', 'working', 'Call the vet', 0.5, 1700000002000, 0, 0, NULL, 60, NULL, 'not json'),
        (4, 'user', 'ana', 'semantic', 'Coffee at ten', 0.8, 1700000003000, 0, 0, NULL, NULL, NULL, NULL),
        (7, 'user', 'ana', 'semantic', 'Its successor is gone', 0.5, 1700000004000, 0, 0, 99, NULL, NULL, NULL),
        (9, 'agent', 'bot', 'semantic', '', 0.5, 1700000005000, 0, 0, NULL, NULL, NULL, NULL);
    INSERT INTO graph_entities (id, name) VALUES (1, 'Ana'), (2, 'Cork'), (3, 'Sligo');
    INSERT INTO graph_edges VALUES (1, 1, 'lives_in', 2, NULL, 1.0, 1700000000000, 1700000007000),
        (2, 1, 'lives_in', 3, 4, 0.9, 1700000007000, NULL);";

const ETHOS: &str = "
    CREATE EXTENSION IF NOT EXISTS vector;
    CREATE TABLE memory_vectors (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), content text, source text, metadata jsonb,
        vector vector(3), importance float8, access_count int, last_accessed timestamptz, expires_at timestamptz,
        pruned bool, source_type text, source_id uuid, created_at timestamptz DEFAULT '2026-02-01 10:00+00');
    CREATE TABLE session_events (id uuid, content text);
    CREATE TABLE episodic_traces (id uuid, session_id uuid, agent_id text, role text, content text, importance float8,
        topics text[], retrieval_count int, pruned bool, created_at timestamptz);
    CREATE TABLE semantic_facts (id uuid, kind text, statement text, subject text, predicate text, object text,
        confidence float8, superseded_by uuid, source_agent text, retrieval_count int, created_at timestamptz);
    CREATE TABLE memory_graph_links (id uuid, from_id uuid, to_id uuid, relation text, weight float8);
    INSERT INTO memory_vectors (id, content, source, metadata, vector, access_count, pruned) VALUES
        (md5('1')::uuid, 'The weir floods in April', 'user', '{\"author\": \"Rui\", \"agent_id\": \"neko\"}', '[1,2,3]', 4, true),
        (md5('2')::uuid, 'Sandbags are under the porch', 'assistant', NULL, NULL, 0, false);
    INSERT INTO memory_vectors (content, expires_at) VALUES ('A weir tour was offered', '2026-02-02 10:00+00'), (NULL, NULL);
    INSERT INTO memory_vectors (content, source_type, source_id) VALUES ('Repainted the shutters', 'episode', md5('3')::uuid);
    INSERT INTO session_events VALUES (gen_random_uuid(), 'The weir floods in April');
    INSERT INTO episodic_traces VALUES (md5('3')::uuid, md5('s')::uuid, 'neko', 'assistant', 'Repainted the shutters', 0.4, '{house}', 1, false, now());
    INSERT INTO semantic_facts VALUES
        (md5('4')::uuid, 'decision', 'Rui settled on oak', 'Rui', 'uses', 'oak', 0.9, md5('5')::uuid, 'neko', 2, '2026-01-01'),
        (md5('5')::uuid, 'decision', 'Rui settled on larch', 'Rui', 'uses', 'larch', 0.85, NULL, 'neko', 0, '2026-01-09');
    INSERT INTO memory_graph_links VALUES (gen_random_uuid(), md5('1')::uuid, md5('2')::uuid, 'supports', 0.9);";

const MEMVAULT: &str = "
    CREATE TABLE memory_items (id varchar PRIMARY KEY, user_id varchar, summary text, memory_type varchar, extra jsonb,
        happened_at timestamptz, created_at timestamptz, updated_at timestamptz);
    CREATE TABLE memory_categories (id varchar, name varchar);
    CREATE TABLE category_items (item_id varchar, category_id varchar);
    INSERT INTO memory_items SELECT md5(n::text)::uuid::text, CASE WHEN n % 100 = 0 THEN 'ida' ELSE 'default' END,
        'Parcel p' || n || ' is on shelf ' || n % 37, CASE WHEN n % 3 = 0 THEN 'event' ELSE 'skill' END, '{}', NULL,
        timestamptz '2026-01-01 00:00:00.25+00' + n * interval '1 minute', NULL FROM generate_series(1, 12599) AS n;
    INSERT INTO memory_categories VALUES ('c', 'storage');
    INSERT INTO category_items VALUES (md5('100')::uuid::text, 'c');";

fn counts(report: &Value) -> [u64; 4] {
    ["read", "stored", "duplicates", "skipped"].map(|name| report[name].as_u64().unwrap())
}

#[test]
fn an_agent_memory_file_is_refused_as_a_store_and_imported_whole() {
    let user = User::new();
    // A copy taken while the writer is open has all its rows in the `-wal` file.
    let writer = rusqlite::Connection::open(user.home().join("live.db")).unwrap();
    writer.execute_batch(AGENT_MEMORY).unwrap();
    let bytes = |name: &str| {
        ["", "-wal"].map(|ending| std::fs::read(user.home().join(format!("{name}{ending}"))).ok())
    };
    let before = bytes("live.db");
    user.file("old.db", before[0].as_ref().unwrap());
    user.file("old.db-wal", before[1].as_ref().unwrap());

    let refused = user.run(&[
        "as",
        "agent-memory",
        "--db",
        "old.db",
        "add",
        "user",
        "a",
        "fact",
        "x",
    ]);
    assert!(
        refused.code == 1 && refused.stderr.contains("heirloom import"),
        "{}",
        refused.stderr
    );
    assert_eq!(counts(&user.json(&["import", "old.db"])), [8, 7, 0, 1]);
    assert!(bytes("old.db") == before);
    drop(writer);
    assert_eq!(counts(&user.json(&["import", "live.db"])), [8, 0, 7, 1]);
    assert!(bytes("live.db")[1].is_none());

    let ferry = &user.json(&["list", "--kind", "episode"])["memories"][0];
    assert_eq!(
        (&ferry["time"], &ferry["recalls"], &ferry["metadata"]),
        (
            &json!("2023-11-14T22:13:21Z"),
            &json!(3),
            &json!({ "port": 2 })
        )
    );
    assert!(
        texts(&user.json(&["facts", "--as-of", "2023-11-14T22:13:22Z"])["facts"])
            .contains(&"Tea at four".into())
    );
    let copy = User::new();
    copy.run_with_input(&["import", "-"], &user.text(&["export"]));
    assert_eq!(copy.text(&["export"]), user.text(&["export"]));
    assert_session(
        &copy,
        "$ list user ana
        #2 [episodic] Missed the ferry (imp=0.70)
        #4 [semantic] Coffee at ten (imp=0.80)
        $ stats user ana
        working=1 episodic=1 semantic=1 superseded=2 total=5
        $ prune
        清理过期记忆 1 条
        $ add user ana fact next
        #8 [semantic] next (importance=0.52)
        $ graph edges --all
        #1 Ana -lives_in-> Cork conf=1.00 [已失效]
        #2 Ana -lives_in-> Sligo conf=0.90
        $ graph add Ana lives_in Sligo
        #2 Ana -lives_in-> Sligo
        $ graph replace Ana lives_in Cork
        #3 Ana -lives_in-> Cork
        $ graph neighbors Ana
        #3 Ana -lives_in-> Cork",
    );
}

#[test]
fn mongoexport_files_keep_their_types() {
    let user = User::new();
    let document = |id: u8, mut fields: Value| {
        (fields["_id"], fields["user_id"], fields["group_id"]) = (
            json!({ "$oid": format!("69a40000{id:016}") }),
            "dana".into(),
            "g1".into(),
        );
        fields
    };
    let episode = json!({ "timestamp": { "$date": "2026-03-01T09:30:00Z" }, "subject": "Bees", "summary": "Hive moved", "episode": "Dana moved the hive uphill" });
    let deleted =
        json!({ "episode": "A hive was lost", "deleted_at": { "$date": "2026-03-02T00:00:00Z" } });
    user.file(
        "old/episodic_memories.json",
        format!("{}\n{}\n", document(1, episode), document(2, deleted)),
    );
    let event = json!({ "timestamp": { "$date": { "$numberLong": "1772357400000" } }, "atomic_fact": "The hive has two supers" });
    user.file(
        "old/event_log_records.json",
        json!([document(3, event)]).to_string(),
    );
    user.file("old/foresight_records.json", document(4, json!({ "content": "The hive may swarm", "evidence": "queen cells", "start_time": "2026-05-01", "end_time": null })).to_string());
    let profile = json!({ "profile_data": { "interests": [{ "value": "hive keeping", "evidences": ["x1"] }], "user_id": "dana" }, "version": 2 });
    user.file("old/user_profiles.json", document(5, profile).to_string());
    let report = user.json(&["import", "old"]);
    assert_eq!(counts(&report), [5, 4, 0, 1], "{report}");
    assert!(report["warnings"].to_string().contains("deleted"));
    assert_eq!(counts(&user.json(&["import", "old"])), [5, 0, 4, 1]);

    let server = Served::start(&user, &[]);
    let found = |memory_type| {
        super::evermemos::items(
            &server.get(&format!(
                "/api/v1/memories/search?user_id=dana&query=hive&memory_types={memory_type}"
            ))["result"],
        )
    };
    for (memory_type, text) in [
        ("episodic_memory", "Hive moved"),
        ("event_log", "The hive has two supers"),
        ("foresight", "The hive may swarm"),
        ("profile", "interests: hive keeping"),
    ] {
        assert_eq!(column(&found(memory_type), "summary"), [text]);
    }
    assert_eq!(
        found("event_log")[0]["timestamp"],
        "2026-03-01T09:30:00+00:00"
    );
    server.ok(
        "DELETE",
        "/api/v1/memories",
        json!({ "event_id": "69a400000000000000000001" }),
    );
    assert_eq!(user.json(&["import", "old"])["stored"], 0);
}

#[test]
fn a_later_version_of_a_profile_adds_only_its_new_entries() {
    let user = User::new();
    let import = |owner: &str, version: u8, interests: &[&str]| {
        let data = json!({ "interests": interests });
        let profile =
            json!({ "_id": owner, "user_id": owner, "profile_data": data, "version": version });
        user.file("user_profiles.json", profile.to_string());
        user.json(&["import", "user_profiles.json"])["stored"].clone()
    };
    assert_eq!(import("dana", 1, &["weaving", "curling"]), 2);
    assert_eq!(import("dana", 2, &["origami", "curling", "weaving"]), 1);
    assert_eq!(import("femi", 1, &["weaving"]), 1);
}

#[test]
#[ignore = "needs PostgreSQL: run `scripts/test postgres`"]
fn an_ethos_database_is_refused_as_a_store_and_imported_whole() {
    let source = PostgresServer::start();
    let user = User::new();
    assert!(
        user.run(&["import", source.url()])
            .stderr
            .contains("no tables of Ethos")
    );
    source.sql(ETHOS);
    source.sql("CREATE ROLE reader LOGIN IN ROLE pg_read_all_data");
    assert!(
        user.run(&["--db", source.url(), "remember", "x"])
            .stderr
            .contains("heirloom import")
    );
    assert_eq!(
        source.sql("SELECT COUNT(*) FROM pg_namespace WHERE nspname = 'heirloom'"),
        ["0"]
    );
    let url = source.url().replace("postgres@", "reader@");
    let report = user.json(&["import", &url]);
    assert_eq!(counts(&report), [9, 6, 0, 3], "{report}");
    assert!(report["warnings"].to_string().contains("session_events"));
    assert_eq!(counts(&user.json(&["import", &url])), [9, 0, 6, 3]);

    let id = "c4ca4238-a0b9-2382-0dcc-509a6f75849b";
    assert_eq!(user.json(&["show", id])["recalls"], 4);
    assert!(user.text(&["facts"]).contains("larch") && !user.text(&["facts"]).contains("oak"));
    assert!(
        user.text(&["graph", "edges", "--all"])
            .contains("Rui -uses-> oak")
    );
    let server = Served::start(&user, &[]);
    let results =
        server.post("/search", json!({ "query": "weir", "agent_id": "neko" }))["results"].clone();
    assert_eq!(
        (column(&results, "id"), column(&results, "created_at")),
        (vec![id], vec!["2026-02-01T10:00:00+00:00"])
    );
    assert_eq!(
        results[0]["metadata"],
        json!({ "author": "Rui", "agent_id": "neko" })
    );
    let spread = server.post("/search", json!({ "query": "weir", "use_spreading": true }));
    assert_eq!(
        column(&spread["results"], "content"),
        ["The weir floods in April", "Sandbags are under the porch"]
    );
}

#[test]
#[ignore = "needs PostgreSQL: run `scripts/test postgres`"]
fn a_memvault_database_of_12599_memories_goes_to_its_users_spaces() {
    let source = PostgresServer::start();
    source.sql(MEMVAULT);
    let (user, url) = (
        User::new(),
        source.url().replace("postgres://", "postgresql+psycopg://"),
    );
    assert_eq!(
        counts(&user.json(&["import", &url])),
        [12_599, 12_599, 0, 0]
    );
    source.sql(
        "ALTER TABLE memory_items ADD strength float8, ADD access_count int, ADD last_accessed timestamptz, ADD source_agent text;
         INSERT INTO memory_items VALUES ('odd id', 'ida', 'The loft ladder sticks', 'knowledge', NULL, NULL, now(), now(), 0.5, 6, now(), 'scout')",
    );
    assert_eq!(
        counts(&user.json(&["import", &url])),
        [12_600, 1, 12_599, 0]
    );

    let server = Served::start(&user, &[]);
    assert_eq!(
        server.get("/stats")["by_type"][0],
        json!({ "type": "skill", "count": 8_316, "avg_strength": 1.0 })
    );
    assert_eq!(
        server.get("/stats?user_id=ida")["distribution"],
        json!({ "strong": 125, "medium": 1, "weak": 0, "fading": 0 })
    );
    assert_eq!(
        server.get("/categories?user_id=ida")["categories"],
        json!([{ "name": "storage", "count": 1 }])
    );
    let best = |query| {
        server.post("/retrieve", json!({ "query": query, "user_id": "ida" }))["memories"][0].clone()
    };
    assert_eq!(
        best("p100")["created_at"],
        "2026-01-01 01:40:00.250000+00:00"
    );
    let ladder = best("loft ladder");
    assert_eq!(
        (
            &ladder["access_count"],
            &ladder["source_agent"],
            &ladder["strength"]
        ),
        (&json!(6), &json!("scout"), &json!(0.5))
    );
}
