//! `service`. `scripts/check_packages.py` has systemd and a plist parser read what it writes.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::support::User;

const UNIT: &str = ".config/systemd/user/heirloom.service";
const AGENT: &str = "Library/LaunchAgents/local.heirloom.plist";
const MANAGERS: [(&str, &str); 2] = [("systemd", UNIT), ("launchd", AGENT)];

fn user() -> User {
    User::new().with("HEIRLOOM_DB", "")
}

#[test]
fn installing_and_uninstalling_can_be_repeated() {
    for (manager, file) in MANAGERS {
        let user = user();
        let changes = |verb| user.json(&["service", verb, "--manager", manager])["changed"] == true;
        let file = user.home().join(file);
        assert_eq!([changes("install"), changes("install")], [true, false]);
        assert_eq!(
            fs::metadata(&file).unwrap().permissions().mode() & 0o777,
            0o600
        );
        user.text(&[
            "service",
            "install",
            "--manager",
            manager,
            "--listen",
            "127.0.0.1:7500",
            "--db",
            "work.db",
        ]);
        let text = fs::read_to_string(&file).unwrap();
        assert!(
            text.contains("--listen=127.0.0.1:7500") && text.contains("/work.db"),
            "{text}"
        );
        assert_eq!([changes("uninstall"), changes("uninstall")], [true, false]);
        assert!(!file.exists());
    }
}

#[test]
fn uninstalling_disables_the_unit_even_with_broken_settings() {
    let user = user();
    user.text(&["service", "install", "--manager", "systemd"]);
    let link = user
        .home()
        .join(".config/systemd/user/default.target.wants/heirloom.service");
    fs::create_dir(link.parent().unwrap()).unwrap();
    symlink(user.home().join(UNIT), &link).unwrap();
    user.file(".config/heirloom/config.toml", "not toml");
    user.text(&["service", "uninstall", "--manager", "systemd"]);
    assert!(!link.is_symlink());
}

#[test]
fn a_file_of_the_users_own_is_left_alone() {
    for (manager, file) in MANAGERS {
        let user = user();
        let file = user.file(file, "mine");
        for verb in ["install", "uninstall"] {
            assert!(
                user.run(&["service", verb, "--manager", manager])
                    .stderr
                    .contains("not written by Heirloom")
            );
            assert_eq!(fs::read_to_string(&file).unwrap(), "mine");
        }
    }
}

#[test]
fn secrets_stay_out_of_the_file() {
    let user = user().with("HEIRLOOM_LLM_API_KEY", "tangerine");
    let ran = user.run(&[
        "service",
        "install",
        "--manager",
        "systemd",
        "--token",
        "tangerine",
    ]);
    assert!(
        ran.code == 0 && ran.stderr.contains("HEIRLOOM_LLM_API_KEY"),
        "{}",
        ran.stderr
    );
    let ran = user.run(&[
        "service",
        "install",
        "--manager",
        "systemd",
        "--db",
        "postgres://ada:tangerine@localhost/x",
    ]);
    assert!(
        ran.code == 1 && ran.stderr.contains("password"),
        "{}",
        ran.stderr
    );
    assert!(
        !fs::read_to_string(user.home().join(UNIT))
            .unwrap()
            .contains("tangerine")
    );
}

#[test]
fn what_could_not_start_is_refused() {
    let user = user();
    for (flag, value, cause) in [
        ("--listen", "7411", "host and a port"),
        ("--db", "a\nb.db", "control character"),
    ] {
        let ran = user.run(&["service", "install", "--manager", "systemd", flag, value]);
        assert!(
            ran.code == 1 && ran.stderr.contains(cause),
            "{}",
            ran.stderr
        );
    }
    assert!(!user.home().join(UNIT).exists());
}

#[test]
fn the_service_keeps_the_proxy_and_its_exceptions() {
    for (manager, file) in MANAGERS {
        let user = user()
            .with("https_proxy", "socks5://gate.example:1080")
            .with("NO_PROXY", ".corp.example");
        user.text(&["service", "install", "--manager", manager]);
        let text = fs::read_to_string(user.home().join(file)).unwrap();
        for kept in [
            "https_proxy",
            "socks5://gate.example:1080",
            "NO_PROXY",
            ".corp.example",
        ] {
            assert!(text.contains(kept), "{text}");
        }
    }
}
