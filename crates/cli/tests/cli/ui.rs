//! `ui`. The page itself is tested in a browser, by `scripts/test-dashboard`.

use crate::server::Served;
use crate::support::User;

fn url(user: &User, args: &[&str]) -> String {
    user.json(&[&["ui", "--no-open"], args].concat())["url"]
        .as_str()
        .unwrap()
        .to_owned()
}

#[cfg(unix)]
#[test]
fn the_browser_is_sent_to_the_space_on_loopback() {
    // This browser notes the address, and stops the command as Ctrl-C would.
    let user = User::new().with(
        "BROWSER",
        r#"/bin/sh -c 'echo "$0" > opened; kill -INT $PPID' %s"#,
    );
    let ran = user.run_with_input(&["--json", "--space", "my/studio ü", "ui"], "");
    let printed: serde_json::Value = serde_json::from_str(&ran.stdout).expect(&ran.stderr);
    let opened = std::fs::read_to_string(user.home().join("opened")).unwrap();
    assert_eq!(
        (ran.code, printed["url"].as_str()),
        (0, Some(opened.trim()))
    );
    assert!(
        opened.starts_with("http://127.0.0.1:")
            && opened.ends_with("?space=my%2Fstudio%20%C3%BC\n"),
        "{opened}"
    );
}

#[test]
fn a_server_shows_its_own_dashboard_and_no_secret_is_in_the_address() {
    let host = User::new();
    let mut served = Served::start(&host);
    let with_password = served.url.replace("://", "://ada:hunter2@");
    let client = User::new()
        .with("HEIRLOOM_DB", "")
        .with("HEIRLOOM_SERVER", &with_password);
    assert_eq!(url(&client, &[]), format!("{}/", served.url));

    host.text(&["remember", "Firing day is Friday."]);
    let token = host.json(&["token", "create", "ada"])["token"]
        .as_str()
        .unwrap()
        .to_owned();
    let client = client
        .with("HEIRLOOM_SERVER", &served.url)
        .with("BROWSER", "no-such-browser");
    assert_eq!(
        url(&client, &["--token", &token]),
        format!("{}/#/overview?space=default", served.url)
    );
    let unopened = client.run_with_input(&["ui"], "");
    assert!(
        unopened.code == 0 && unopened.stderr.contains("open the address yourself"),
        "{}",
        unopened.stderr
    );

    let taken = host.run_with_input(
        &[
            "ui",
            "--no-open",
            "--port",
            served.url.rsplit(':').next().unwrap(),
        ],
        "",
    );
    assert!(
        taken.code != 0 && taken.stderr.contains("--port"),
        "{}",
        taken.stderr
    );
    served.kill();
    assert_ne!(client.run_with_input(&["ui", "--no-open"], "").code, 0);
}
