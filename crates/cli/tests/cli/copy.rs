use crate::support::User;

#[test]
fn copy_fills_an_empty_store_once() {
    let (from, to) = (User::new(), User::new());
    from.text(&["remember", "The spare key is under the fern"]);
    from.text(&["--space", "work", "remember", "Invoices go out on Fridays"]);
    let copy = ["copy", "--to", to.store.location()];

    assert!(
        from.text(&copy)
            .starts_with("Copied 2 memories in 2 spaces")
    );
    assert_eq!(to.found("spare key"), ["The spare key is under the fern"]);
    assert_eq!(to.json(&["copy", "--to", "back.db"])["memories"], 2);
    assert_eq!(
        to.text(&["--db", "back.db", "export"]),
        from.text(&["export"])
    );

    let again = from.run(&copy);
    assert!(
        again.code != 0 && again.stderr.contains("not empty"),
        "{}",
        again.stderr
    );
}
