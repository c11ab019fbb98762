//! Owners of spaces, and erasing an account.

use serde_json::json;

use crate::support::User;

#[test]
fn an_account_is_erased_only_with_yes() {
    let user = User::new();
    user.text(&["--space", "7f3a", "remember", "I keep bees"]);
    user.text(&["token", "create", "teo", "--space", "7f3a", "--owner"]);
    assert_eq!(
        user.text(&["space", "owner", "7f3a"]).trim(),
        "`7f3a` belongs to teo."
    );

    let refused = user.command(&["account", "erase", "teo"]).output().unwrap();
    assert!(!refused.status.success());
    assert_eq!(
        user.json(&["account", "erase", "teo", "--dry-run"])["erased"],
        1
    );
    assert_eq!(
        user.json(&["account", "erase", "teo", "--yes"])["erased"],
        1
    );
    assert_eq!(user.json(&["space", "list"])["spaces"], json!([]));
    assert!(!user.text(&["token", "list"]).contains("teo"));
}
