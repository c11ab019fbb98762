use super::*;
use crate::text::terms;

fn language(code: &str) -> Language {
    Language::all().find(|it| it.code() == code).unwrap()
}

#[test]
fn a_sentence_shows_its_language() {
    for (code, message) in [
        ("de", "Ich wohne in Kassel"),
        ("de", "Meine Tochter ist allergisch gegen Sesam."),
        ("de", "kannst du den Test in `tests/api.rs` fixen?"),
        ("fr", "J'habite à Nantes"),
        ("fr", "mon frere travaille dans une banque"),
        ("es", "Soy alérgica a las nueces"),
        ("es", "¿dónde dejé las llaves del trastero?"),
        ("pt", "Eu moro em Braga com a minha irmã"),
        ("it", "Mia sorella abita a Torino"),
        ("nl", "Ik werk sinds mei bij een bakker"),
        ("sv", "Jag bor i Lund och har en hund"),
        ("pl", "Mieszkam w Gdańsku i mam psa"),
        ("tr", "Benim bir kedim var"),
        ("id", "Saya tinggal di Bandung"),
        ("ru", "Мой брат работает в банке"),
        ("und", "帮我修一下 login button 的问题"),
        ("und", "妹は札幌に住んでいます"),
        ("und", "저는 부산에 살고 있어요"),
    ] {
        let expected = Detected::Clear(language(code));
        assert_eq!(detect_own_prose(message), expected, "{message}");
    }
}

#[test]
fn code_pastes_names_and_borrowed_phrases_are_not_the_writers_language() {
    for message in [
        "Translate: Ich habe meinen Schlüssel im Zug vergessen.",
        "Je ne serai pas là demain, mais je vous écris.\n\nwhat does this mean?",
        "My landlord sent this.\nDie Heizung wird am Montag von uns repariert und ist dann aus.",
        "rename \"Bitte geben Sie Ihren Namen ein\"",
        "```\nmsg = 'No se puede abrir el archivo de la base'\n```",
        "> Das ist nicht mein Problem\n\nwow",
        "We missed the ferry, but c'est la vie",
        "Met Ana de la Cruz y Ortega, Las Palmas",
        "add de en fr es locales",
        "café résumé",
        "die cast van, per ton",
        "the 登录 button is off centre",
        "λ β γ decay rates",
        "ls -la /var/tmp; du -sh .",
        "",
    ] {
        let detected = detect_own_prose(message);
        assert!(!matches!(detected, Detected::Clear(_)), "{message}");
    }
}

#[test]
fn forms_of_a_word_are_recognised_among_terms() {
    let is_form = |code, asked, stored| {
        let term = terms(stored).remove(0).text;
        let forms = Forms::of(asked, language(code)).unwrap();
        forms.includes(&term) && forms.prefixes().iter().any(|it| term.starts_with(it))
    };
    for (code, one, other) in [
        ("de", "Wohnung", "Wohnungen"),
        ("de", "Haus", "Häuser"),
        ("de", "Katze", "Katzen"),
        ("fr", "déménager", "déménagé"),
        ("fr", "cheval", "chevaux"),
        ("es", "vivimos", "vivía"),
        ("es", "canción", "canciones"),
        ("it", "gatto", "gatti"),
        ("pt", "comprar", "comprei"),
        ("nl", "boek", "boeken"),
        ("sv", "hund", "hundarna"),
        ("fi", "talo", "talossa"),
        ("ru", "книга", "книгами"),
    ] {
        assert!(is_form(code, one, other), "{one} finds {other}");
        assert!(is_form(code, other, one), "{other} finds {one}");
    }
    assert!(!is_form("de", "Haus", "Haushalt"));
    assert!(!is_form("es", "carta", "cartel"));
    assert!(Forms::of("книга", language("de")).is_none());
}

#[test]
fn any_word_can_be_stemmed() {
    let mut seed = 11_u64;
    for language in Language::all() {
        let letters: Vec<char> = language.entry().stop_words.chars().collect();
        for _ in 0..if letters.is_empty() { 0 } else { 30 } {
            let mut pick = || {
                seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1);
                letters[(seed >> 33) as usize % letters.len()]
            };
            let text: String = (0..400).map(|_| pick()).collect();
            for term in terms(&text) {
                if let Some(forms) = Forms::of(&term.text, language) {
                    assert!(forms.includes(&term.text), "{term:?}");
                }
            }
        }
    }
    assert!(Forms::of("ισαισα", language("el")).is_none());
}

#[test]
fn negations_are_those_of_the_language() {
    assert!(is_negative("Ich esse kein Fleisch", Some(language("de"))));
    assert!(is_negative("Je n’ai plus de voiture", Some(language("fr"))));
    assert!(is_negative("お酒は飲みません", None));
    assert!(is_negative("No tengo coche", Some(language("es"))));
    assert!(!is_negative("Moro no Porto", Some(language("pt"))));
    assert!(!is_negative("Vivo en Quito", Some(language("es"))));
}
