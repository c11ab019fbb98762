use crate::support::User;

#[test]
fn the_graph_is_built_walked_and_exported() {
    let user = User::new();
    user.text(&[
        "graph",
        "add",
        "Noor",
        "lives in",
        "Ghent",
        "--at",
        "2024-01-01",
    ]);
    assert!(
        user.text(&["graph", "replace", "Noor", "lives_in", "Lille"])
            .contains("Ghent  replaced")
    );
    user.text(&["graph", "add", "Lille", "is_in", "\"Fr\\N\" <&amp;>"]);
    user.text(&["graph", "merge", "Noor", "Nono"]);
    assert!(
        user.text(&["graph", "neighbors", "nono", "--as-of", "2024-06-01"])
            .contains("Noor -lives_in-> Ghent")
    );
    assert!(
        user.text(&["graph", "path", "Noor", "\"fr\\n\" <&amp;>"])
            .starts_with("Noor -lives_in-> Lille, Lille")
    );
    assert!(
        user.text(&["graph", "entities"])
            .contains("Noor  also Nono")
    );
    assert_eq!(user.json(&["graph", "stats"])["ended_edges"], 1);
    assert!(
        user.run(&["graph", "edges", "-n", "1"])
            .stderr
            .contains("--limit")
    );
    assert!(
        user.run(&["graph", "neighbours", "Noor", "0"])
            .stderr
            .contains("depth")
    );
    assert!(
        user.text(&["graph", "export"])
            .contains(r#"[label="\"Fr\\N\" <&amp;amp;>"];"#)
    );
    assert!(
        user.text(&["graph", "export", "--format", "graphml"])
            .contains(r#">"Fr\N" &lt;&amp;amp;&gt;<"#)
    );
}

#[test]
fn fading_follows_the_settings() {
    let user = User::new();
    user.text(&["remember", "The mill wheel creaks", "--at", "2020-01-01"]);
    assert_eq!(user.text(&["profile"]), "");
    assert!(
        user.text(&["prune", "--dry-run"])
            .contains("Would forget 1 memory")
    );
    assert_eq!(user.json(&["stats"])["strength"]["all"]["fading"], 1);

    let user = user.with("HEIRLOOM_HALF_LIFE", "100 years");
    let ran = user.run(&["profile"]);
    assert!(ran.stdout.contains("mill wheel") && ran.stderr.contains("supersede"));
    assert_eq!(user.json(&["prune"])["count"], 0);
    assert!(
        user.with("HEIRLOOM_FADING", "slowly")
            .run(&["stats"])
            .stderr
            .contains("half-life")
    );
}
