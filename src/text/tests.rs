use std::ops::Range;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::normalize::{normalize_letters, plain_words};
use super::*;

fn language(code: &str) -> Language {
    code.parse().unwrap()
}

fn words(text: &str) -> String {
    plain_words(text, Language::default()).join(" ")
}

fn rules(code: &str) -> WordRules {
    let (language, stopwords) = (language(code), StopWords::Off);
    WordRules { language, stopwords, lemmatize: false, stem: false, numbers: true, signs: false }
}

fn terms(text: &str, rules: WordRules) -> String {
    let reducer = Reducer::new(&rules);
    let words = plain_words(text, rules.language);
    words.iter().filter_map(|word| reducer.term(word)).collect::<Vec<_>>().join(" ")
}

fn spans(text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    for_each_token(text, |span| spans.push(span));
    spans
}

#[test]
fn words_are_runs_of_letters_and_digits_with_inner_apostrophes() {
    assert_eq!(words("I said 'rock'n'roll', a_b x2 3.5"), "i said rock'n'roll a b x2 3 5");
    assert_eq!(words("dogs' it''s Nike™"), "dogs it s nike");
}

#[test]
fn signs_are_one_token_each_in_any_width() {
    assert_eq!(words("win £5!! 50%？ ＄9 چرا؟"), "win £ 5 ! ! 50 % ? $ 9 چرا ?");
    assert_eq!(terms("win £5!", rules("en")), "win 5");
    assert_eq!(
        terms("win £5!", WordRules { signs: true, numbers: false, ..rules("en") }),
        "win £ !"
    );
}

#[test]
fn w1_indic_marks_stay_in_their_words() {
    assert_eq!(words("किताब बच्चा"), "किताब बच्चा");
}

#[test]
fn w2_scripts_without_spaces_are_cut_into_units() {
    assert_eq!(words("我喜欢NBA足球"), "我 喜 欢 nba 足 球");
    assert_eq!(words("ฟุตบอล"), "ฟุ ต บ อ ล");
    assert_eq!(words("ｹﾞｰﾑです"), "ゲ ー ム で す");
    assert_eq!(words("ทำ"), words("ท\u{e4d}\u{e32}"));
    assert_eq!(words("한국어 공부"), "한국어 공부");
    assert!(is_unspaced("球") && is_unspaced("ฟุ") && !is_unspaced("nba"));
}

#[test]
fn w3_w4_ways_of_writing_a_word_are_one_word() {
    let same = [
        ("می\u{200c}روم", "میروم"),
        ("كيف", "کیف"),
        ("۱۲ ٣ ९", "12 3 9"),
        ("كِتَـــاب", "کتاب"),
        ("שָׁלוֹם", "שלום"),
        ("cafe\u{301}", "café"),
        ("don’t don´t", "don't don't"),
        ("STRASSE Straße", "strasse strasse"),
        ("Ｔｅａ ﬁn 𝐁𝐨𝐥𝐝", "tea fin bold"),
        ("soft\u{ad}ware\u{200e} a\u{200b}b", "software a b"),
        ("İstanbul", "istanbul"),
    ];
    for (written, plain) in same {
        assert_eq!(words(written), plain);
    }
}

#[test]
fn w5_turkish_has_two_letters_i() {
    assert_eq!(terms("IŞIK ışık İYİ iyi KIZ", rules("tr")), "ışık ışık iyi iyi kız");
}

#[test]
fn w6_negations_are_never_built_in_stop_words() {
    let cases = [
        ("en", "it is not tasty and I don't", "not tasty don't"),
        ("de", "das ist nicht gut", "nicht gut"),
        ("fr", "ce ne est pas bon", "ne pas bon"),
        ("ru", "я не рад", "не рад"),
        ("fa", "اين كتاب نيست", "کتاب نیست"),
        ("zh", "的不猫", "不 猫"),
    ];
    for (code, text, kept) in cases {
        assert_eq!(terms(text, WordRules { stopwords: StopWords::BuiltIn, ..rules(code) }), kept);
    }
}

#[test]
fn a_users_stop_list_is_normalised_and_may_hold_negations() {
    let words = ["NOT", "Cafe\u{301}", "new york"].map(String::from).to_vec();
    let stopwords = StopWords::Custom { name: "mine.txt".into(), words };
    assert_eq!(terms("not a new café", WordRules { stopwords, ..rules("en") }), "a new");
}

#[test]
fn w7_an_emoji_sequence_is_one_word() {
    assert_eq!(words("yay🎉🎉"), "yay 🎉 🎉");
    assert_eq!(words("👍🏽❤\u{fe0f}🇫🇷🇩🇪"), "👍 ❤ 🇫🇷 🇩🇪");
    assert_eq!(words("👩🏽\u{200d}🚀x"), "👩\u{200d}🚀 x");
}

#[test]
fn w8_greek_has_stems() {
    let stem = terms("αντίθετε", WordRules { stem: true, ..rules("el") });
    assert!(stem.starts_with("αν") && stem.len() < "αντίθετε".len());
}

#[test]
fn forms_of_a_word_share_a_stem() {
    let cases = [
        ("el", "αντίθετη αντίθετος"),
        ("en", "running runs"),
        ("fr", "l'amour amours"),
        ("tr", "Ankara'da Ankara"),
        ("ar", "الكتاب كتاب"),
        ("fa", "کتاب‌ها کتاب"),
        ("hi", "किताबें किताब"),
    ];
    for (code, forms) in cases {
        let stems = terms(forms, WordRules { stem: true, ..rules(code) });
        let (first, second) = stems.split_once(' ').unwrap();
        assert_eq!(first, second, "{code}");
    }
}

#[test]
fn lemmas_are_dictionary_forms() {
    let lemmas = |text, code| terms(text, WordRules { lemmatize: true, ..rules(code) });
    assert_eq!(
        lemmas("mice went happier number men's was does shoes news bed", "en"),
        "mouse go happy number man be do shoe news bed"
    );
    assert_eq!(
        lemmas("کتاب‌های می‌روم رفتند نمی‌روم بیاورید نویسندگان آثار کودکان تنها ایران", "fa"),
        "کتاب رفتن رفتن نرفتن آوردن نویسنده اثر کودک تنها ایران"
    );
    assert!(!language("de").has_lemmas());
}

#[test]
fn languages_are_detected_and_keywords_pass_for_english() {
    let samples = [
        ("de", "Der Zug ist heute wieder zu spät, und ich habe meinen Anschluss nicht erreicht."),
        ("id", "Saya tidak bisa membuka akun ini karena kata sandi yang lama sudah hilang."),
        ("fa", "این کتاب داستان زندگی پسری است که در یک روستای کوچک بزرگ می‌شود"),
        ("ja", "今日は天気がいいので、公園を散歩しました。"),
        ("en", "Chinese Beijing Chinese Shanghai Macao Tokyo Japan"),
        ("en", "tasty not tasty"),
        ("none", "123 🎉"),
    ];
    for (code, sample) in samples {
        assert_eq!(Language::detect(sample), language(code), "{sample}");
    }
}

#[test]
fn every_language_of_the_libraries_can_be_named() {
    for language in Language::all() {
        assert_eq!(language.to_string().to_uppercase().parse::<Language>().unwrap(), language);
        let saved = postcard::to_stdvec(&language).unwrap();
        assert_eq!(postcard::from_bytes::<Language>(&saved).unwrap(), language);
    }
    for &lang in whatlang::Lang::all() {
        assert_ne!(Language::from_detector(lang), Language::default(), "{lang}");
    }
    for code in stop_words::available_languages().iter().filter(|code| code.len() == 2) {
        assert!(language(code).has_stop_words());
    }
}

#[test]
fn every_character_normalises_the_same_by_the_quick_way() {
    for c in ('\0'..'\u{3400}').chain('\u{f900}'..='\u{ffff}') {
        let text = format!("e{c}가{c}");
        for span in spans(&text).into_iter().filter(|span| span.start == 0) {
            let (mut quick, mut full) = (String::new(), String::new());
            normalize(&text[span.clone()], Language::default(), &mut quick);
            normalize_letters(&text[span], Language::default(), &mut full);
            assert_eq!(quick, full, "{c:?}");
        }
    }
}

const MOSTLY_FAST: &str = "([a-cXZ09]{1,9}|[a-z]{60,70}|[ -~]|[ ']|[\\x00-\\x7f]|\
    [а-я]{1,40}|[é«،’\u{301}\u{200d}球🎉£]){0,60}";
const WORD_IN_ONE_SCRIPT: &str = "[a-zà-ž']{1,12}|[ά-ώ]{1,12}|[а-џ]{1,12}|[ա-և]{1,12}|[א-ײ]{1,12}|\
    [ء-يپچژگ]{1,12}|[ँ-्]{1,12}|[அ-்]{1,12}";

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_fast_path_finds_what_the_unicode_path_finds(text in MOSTLY_FAST) {
        let first = tokens::next_token(&text, 0);
        let slow = std::iter::successors(first, |span| tokens::next_token(&text, span.end));
        prop_assert_eq!(spans(&text), slow.collect::<Vec<_>>());
    }

    #[test]
    fn quick_normalising_equals_full_normalising(word in WORD_IN_ONE_SCRIPT, code in "en|tr") {
        for word in [word.to_uppercase(), word] {
            let (mut quick, mut full) = (String::new(), String::new());
            normalize(&word, language(&code), &mut quick);
            normalize_letters(&word, language(&code), &mut full);
            prop_assert_eq!(quick, full);
        }
    }

    #[test]
    fn no_text_panics_or_gives_an_empty_term(any in any::<String>(), word in WORD_IN_ONE_SCRIPT) {
        let text = format!("{any} {word}");
        Language::detect(&text);
        prop_assert!(spans(&text).is_sorted_by(|a, b| a.end <= b.start));
        for language in Language::all().filter(|language| language.has_stems()) {
            let rules = WordRules { stem: true, lemmatize: true, ..rules(language.code()) };
            let reducer = Reducer::new(&rules);
            for word in plain_words(&text, language) {
                prop_assert_ne!(reducer.term(&word), Some("".into()));
            }
        }
    }
}
