use crate::support::User;

const FILE: &str = ".config/heirloom/config.toml";

fn space_in_use(user: &User, flags: &[&str]) -> String {
    user.text(&[flags, &["stats"]].concat())
        .split('`')
        .nth(1)
        .unwrap()
        .to_owned()
}

#[test]
fn a_flag_wins_over_a_variable_which_wins_over_the_file() {
    let user = User::new();
    assert_eq!(space_in_use(&user, &[]), "default");
    user.file(FILE, "space = \"file\"");
    assert_eq!(space_in_use(&user, &[]), "file");
    let user = user.with("HEIRLOOM_SPACE", "variable");
    assert_eq!(space_in_use(&user, &[]), "variable");
    assert_eq!(space_in_use(&user, &["--space", "flag"]), "flag");
}

#[test]
fn the_file_reads_the_same_however_it_was_saved() {
    let (user, text) = (User::new(), "\u{feff}# mine\r\nspace = \"café\"\r\n");
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        user.file(FILE, bytes);
        assert_eq!(space_in_use(&user, &[]), "café");
    }
}

#[test]
fn the_store_is_in_the_data_folder_or_where_the_file_says() {
    let user = User::new().with("HEIRLOOM_DB", "");
    for (setting, path) in [
        ("", ".local/share/heirloom/memory.db"),
        ("db = '~/a/b.db'", "a/b.db"),
        ("db = 'c.db'", ".config/heirloom/c.db"),
    ] {
        user.file(FILE, setting);
        user.text(&["remember", "here"]);
        assert!(user.home().join(path).exists(), "{path}");
    }
}

#[test]
fn a_bad_setting_is_named_and_no_key_is_quoted() {
    let user = User::new();
    for (text, cause) in [
        ("spcae = 'x'", "`spcae`: there is no such setting"),
        ("working_ttl = 'long'", "`working_ttl`: expected a length"),
        ("space = 'x'\nembedding_api_key = sk-unquoted", "line 2"),
    ] {
        user.file(FILE, text);
        let ran = user.run(&["stats"]);
        assert!(
            ran.code == 1 && ran.stderr.contains(cause) && ran.stderr.contains("config.toml"),
            "{}",
            ran.stderr
        );
        assert!(!ran.stderr.contains("sk-unquoted"));
    }
    assert!(
        User::new()
            .with("HEIRLOOM_OFFLINE", "maybe")
            .run(&["stats"])
            .stderr
            .contains("HEIRLOOM_OFFLINE")
    );
}
