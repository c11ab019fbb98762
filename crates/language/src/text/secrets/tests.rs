//! Each line of a file in `cases/` is one text, with `⏎` for a line break. `§` stands for a random key, `¶` for a
//! hexadecimal one and `¤` for a password. Any other secret stands between `«` and `»`.

use serde_json::json;

use super::*;

const PASSWORDS: [&str; 5] = [
    "Kx9!mmq2Lp",
    "hunter22",
    "Blue4Heron",
    "s3cr3t-P@ss",
    "Winter2031!",
];

/// A text, and what masking should make of it.
struct MaskingCase {
    text: String,
    masked: String,
}

fn next_random(seed: &mut u64) -> usize {
    *seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1);
    (*seed >> 33) as usize
}

fn draw(alphabet: &str, seed: &mut u64) -> String {
    let pick = |_| char::from(alphabet.as_bytes()[next_random(seed) % alphabet.len()]);
    (0..32).map(pick).collect()
}

fn case(line: &str, round: usize, seed: &mut u64) -> MaskingCase {
    let mut text = String::new();
    let mut masked = String::new();
    let mut is_in_secret = false;
    for char in line.chars() {
        let piece = match char {
            '§' => draw(
                "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789",
                seed,
            ),
            '¶' => draw("0123456789abcdef", seed),
            '¤' => PASSWORDS[round].to_owned(),
            '⏎' => "\n".to_owned(),
            '«' | '»' => String::new(),
            _ => char.to_string(),
        };
        text.push_str(&piece);
        match char {
            '»' => is_in_secret = false,
            _ if is_in_secret => {}
            '«' | '§' | '¶' | '¤' => {
                masked.push_str(MASK);
                is_in_secret = char == '«';
            }
            _ => masked.push_str(&piece),
        }
    }
    MaskingCase { text, masked }
}

/// What masking made of each line that it got wrong with any of five secrets, and the number of lines.
fn failures(file: &str) -> (Vec<String>, usize) {
    let lines: Vec<&str> = file
        .lines()
        .filter(|line| !line.starts_with("# "))
        .collect();
    let mut seed = 1;
    let failure = |line: &&str| {
        let cases: Vec<MaskingCase> = (0..PASSWORDS.len())
            .map(|round| case(line, round, &mut seed))
            .collect();
        cases.into_iter().find_map(|case| {
            let masked = mask_secrets(&case.text);
            (masked != case.masked).then(|| format!("{line}  gave  {masked:?}"))
        })
    };
    (lines.iter().filter_map(failure).collect(), lines.len())
}

#[track_caller]
fn assert_all_right(file: &str) {
    let (failures, lines) = failures(file);
    assert!(
        failures.is_empty(),
        "{} of {lines}:\n{}",
        failures.len(),
        failures.join("\n")
    );
}

#[test]
fn secrets_are_masked_and_nothing_around_them() {
    assert_all_right(include_str!("cases/secrets.txt"));
}

#[test]
fn ordinary_text_stays_whole() {
    assert_all_right(include_str!("cases/ordinary.txt"));
}

#[test]
fn held_out_secrets_are_masked() {
    assert_all_right(include_str!("cases/held-out-secrets.txt"));
}

#[test]
fn held_out_ordinary_text_stays_whole() {
    assert_all_right(include_str!("cases/held-out-ordinary.txt"));
}

/// These give the rates in `docs/privacy.md`. Fitting the rules to them would make those rates worthless.
#[test]
fn most_of_the_fresh_cases_are_right() {
    for (file, least_percent) in [
        (include_str!("cases/fresh-secrets.txt"), 87),
        (include_str!("cases/fresh-ordinary.txt"), 98),
    ] {
        let (failures, lines) = failures(file);
        let right = lines - failures.len();
        println!("{right} of {lines}");
        assert!(100 * right >= least_percent * lines, "{right} of {lines}");
    }
}

#[test]
fn a_private_key_is_masked_whole_or_cut_off() {
    let begin = format!("-----BEGIN RSA {} KEY-----", "PRIVATE");
    assert_all_right(&format!(
        "key:⏎«{begin}⏎§⏎Ab==⏎-----END RSA PRIVATE KEY-----»⏎thanks"
    ));
    assert_all_right(&format!("«{begin}⏎§»⏎and the rest was cut off"));
}

#[test]
fn a_long_value_is_masked_to_its_end() {
    assert_all_right(&format!(
        "client-key-data: «{}==»⏎user: ines",
        "§".repeat(200)
    ));
}

#[test]
fn json_is_masked_by_key_and_by_content() {
    let value = |password: Value, note: &str| {
        json!({
            "db": {"password": password, "пароль": password},
            "env": [{"name": "DB_PASSWORD", "value": password}],
            "notes": [note],
            "max_tokens": 100000,
            "key": "colour",
        })
    };
    let mut masked = value(json!(123456), "my password is hunter2");
    mask_json(&mut masked);
    assert_eq!(masked, value(json!(MASK), "my password is [secret]"));
}

#[test]
fn masking_twice_equals_masking_once() {
    #[rustfmt::skip]
    let pieces = [
        "password", "token", "my ", " is ", "=", ": ", "\"", "'", "\\", " ", "\n", "a8f3k2m9", "密码", "是", "é", "x://",
        "@", ":", "-u ", "--", "Authorization", "Bearer ", "4111111111111111", ".", "“", "”", "-----BEGIN ", "😀",
        "Zq81kLm4Tr0bN7cV2xW9", "mysql ", "-p", "(", ")", ",", "|", "login", "<", ">", "</", "echo ", "пароль", "$", "%",
        "ghp_", "kind: Secret\ndata:\n ", "，", "[", "]", "\u{A0}", "mật", "sshpass ", "/",
    ];
    let mut seed = 3;
    for _ in 0..20_000 {
        let text: String = (0..12)
            .map(|_| pieces[next_random(&mut seed) % pieces.len()])
            .collect();
        let once = mask_secrets(&text);
        assert_eq!(mask_secrets(&once), once, "{text:?}");
    }
}
