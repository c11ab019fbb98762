use serde_json::json;

use super::*;

/// Checks a text in which each secret stands between « and ».
#[track_caller]
fn assert_masks(marked: &str) {
    let pieces: Vec<&str> = marked.split(['«', '»']).collect();
    let expected: String = pieces
        .iter()
        .enumerate()
        .map(|(at, piece)| if at % 2 == 0 { piece } else { MASK })
        .collect();
    assert_eq!(mask_secrets(&pieces.concat()), expected);
    assert_eq!(mask_secrets(&expected), expected);
}

#[test]
fn known_shapes_are_masked() {
    let random = "Zq81kLm4".repeat(5);
    for prefix in [
        "sk-ant-api03-",
        "ghp_",
        "xoxb-",
        "AIza",
        "hf_",
        "SG.",
        "eyJhbGciOiJub25lIn0.eyJhIjoxfQ.",
    ] {
        assert_masks(&format!(
            "Use «{prefix}{random}». 或者«{prefix}{random}»吧\\n«{prefix}{random}»"
        ));
    }
    let begin = format!("-----BEGIN RSA {} KEY-----", "PRIVATE");
    assert_masks(&format!(
        "key:\n«{begin}\n{random}\nAb==\n-----END RSA PRIVATE KEY-----»\nthanks"
    ));
    assert_masks(&format!("«{begin}\n{random}»\nand the rest was cut off"));
    assert_masks("postgres://app:«p@ss-w0rd»@db.example.org:5432/main");
    assert_masks("Card «4111 1111 1111 1111» 12/29, or «378282246310005».");
}

#[test]
fn named_values_are_masked() {
    for text in [
        "DB_PASSWORD=«fake-Zq81-not-real»",
        "export PGPASSWORD=«swordfish» && psql",
        r#"{"user": "ines", "password": "«two words»", "apiKey":"«a8f3k2m9x1»"}"#,
        r#"{\"client_secret\": \"«a8f3k2m9x1»\"}"#,
        "password: «swordfish»\nport: 80",
        "**Password:** «Tr0ub4dor&3»",
        "login --password «swordfish» --verbose",
        "curl -u ines:«hunter22» -H 'Authorization: Basic «aW5lczpodW50ZXI=»'",
        "https://example.org/?access_token=«a8f3k2m9x1»&page=2",
        "my password is «hunter2»",
        "My wifi password is «swordfish».",
        "The password for the router is «Kx9!mmq», I think",
        "I changed my password to «Blue4Heron» today",
        "Log in with password «hunter22» please",
        "My API key is «a8f3k2m9x1».",
        "my PIN is «4821»",
        "my password is «Grün4ever»",
        "我的密码是«abc12345»，别告诉别人",
        "数据库密码：«Zq81xx»。",
        "token是«a8f3k2m9x1»",
    ] {
        assert_masks(text);
    }
}

#[test]
fn ordinary_text_stays() {
    for text in [
        "Passwords rotate monthly",
        "the password is stored hashed",
        "My password is wrong. My password is too short. My password was compromised.",
        "The password is 12 characters long, and the password is case-sensitive.",
        "The secret is patience. My secret: butter",
        "max_tokens=100, token: 4096, eos_token=\"</s>\", PRIMARY_KEY=user_id",
        "commit 9f3a7c1e5b2d4f6a8c0e1b3d5f7a9c2e4b6d8f01, id 123e4567-e89b-12d3-a456-426614174000",
        "password = request.form[\"password\"]",
        "connect(password=password, token=self.token, api_key=os.getenv(\"API_KEY\"))",
        "fn login(password: &str, token: Option<String>)",
        "password: String\n",
        "API_KEY=${API_KEY} PASSWORD=$DB_PASSWORD TOKEN=<token> PWD=/home/ines2",
        "input(\"Password: \") or print(\"none\")",
        "Authorization: Bearer $TOKEN",
        "sk-learn-pipeline-for-2-classes",
        "http://localhost:8080/@ines and docker run -u 1000:1000",
        "order 4111 1111 1111 1112 at 1772357400000000, ratio 0.4111111111111111",
        "密码是什么？我忘了密码，密码长度至少8位",
    ] {
        assert!(
            matches!(mask_secrets(text), Cow::Borrowed(_)),
            "{}",
            mask_secrets(text)
        );
    }
}

#[test]
fn json_is_masked_by_key_and_by_content() {
    let mut value = json!({"db": {"password": 123456}, "notes": ["my password is hunter2"], "max_tokens": 100000});
    mask_json(&mut value);
    assert_eq!(
        value,
        json!({"db": {"password": MASK}, "notes": ["my password is [secret]"], "max_tokens": 100000})
    );
}

#[test]
fn masking_twice_equals_masking_once() {
    let pieces = [
        "password",
        "token",
        "my ",
        " is ",
        "=",
        ": ",
        "\"",
        "'",
        "\\",
        " ",
        "\n",
        "a8f3k2m9",
        "密码",
        "是",
        "é",
        "x://",
        "@",
        ":",
        "-u ",
        "--",
        "Authorization",
        "Bearer ",
        "4111111111111111",
        ".",
        "“",
        "”",
        "-----BEGIN ",
        "😀",
    ];
    let mut seed = 3_u64;
    for _ in 0..20_000 {
        let mut pick = || {
            seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1);
            pieces[(seed >> 33) as usize % pieces.len()]
        };
        let text: String = (0..10).map(|_| pick()).collect();
        let once = mask_secrets(&text);
        assert_eq!(mask_secrets(&once), once, "{text:?}");
    }
}

#[test]
fn a_password_joined_to_mysqls_flag_is_masked() {
    assert_masks("Run `mysql -u app -p«Tr1cky!pw» shop` first");
    assert_masks("mysql -u app -p shop; cp -pr a b");
}
