//! The languages that can be named or detected, and what is known about each.

use std::fmt;
use std::str::FromStr;

use anyhow::anyhow;
use serde::{Deserialize, Serialize};
use whatlang::Lang;

use super::stem::Stemmer;

/// The language of a dataset. It picks the stemmer, the lemmas and the stop words.
///
/// It is parsed from an ISO 639-1 code or an English name. The default, `none`, has none of them.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "&'static str", try_from = "String")]
pub struct Language(u8);

impl Language {
    /// Every language, by name, after `none`.
    pub fn all() -> impl Iterator<Item = Language> {
        (0..LANGUAGES.len() as u8).map(Language)
    }

    /// The ISO 639-1 code, or `none`.
    pub fn code(self) -> &'static str {
        LANGUAGES[usize::from(self.0)].0
    }

    /// The English name, in lower case.
    pub fn name(self) -> &'static str {
        LANGUAGES[usize::from(self.0)].1
    }

    /// Whether there is a stemmer for it.
    pub fn has_stems(self) -> bool {
        Stemmer::new(self).is_some()
    }

    /// Whether its words can be reduced to their dictionary forms.
    pub fn has_lemmas(self) -> bool {
        super::reduce::lemmatizer(self).is_some()
    }

    /// Whether there is a built-in list of its stop words.
    pub fn has_stop_words(self) -> bool {
        stop_words::lookup(self.code()).is_some()
    }

    /// Whether `I` is the capital of `ı`. Plain words depend on the language in no other way.
    pub fn has_dotless_i(self) -> bool {
        matches!(self.code(), "tr" | "az")
    }

    pub(super) fn from_detector(lang: Lang) -> Language {
        let is_it = |language: &Language| LANGUAGES[usize::from(language.0)].2 == Some(lang);
        Language::all().find(is_it).unwrap_or_default()
    }
}

impl FromStr for Language {
    type Err = anyhow::Error;

    fn from_str(typed: &str) -> anyhow::Result<Language> {
        let wanted = typed.trim().to_lowercase();
        let wanted = if wanted == "farsi" { "fa" } else { &wanted };
        let named = |language: &Language| language.code() == wanted || language.name() == wanted;
        Language::all().find(named).ok_or_else(|| {
            anyhow!(
                "there is no language \"{typed}\"; give an English name or a two-letter code, \
                 such as german or de, or none"
            )
        })
    }
}

impl TryFrom<String> for Language {
    type Error = anyhow::Error;

    fn try_from(code: String) -> anyhow::Result<Language> {
        code.parse()
    }
}

impl From<Language> for &'static str {
    fn from(language: Language) -> Self {
        language.code()
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Code, name, and the detector's name for it.
const LANGUAGES: &[(&str, &str, Option<Lang>)] = &[
    ("none", "none", None),
    ("af", "afrikaans", Some(Lang::Afr)),
    ("ak", "akan", Some(Lang::Aka)),
    ("sq", "albanian", None),
    ("am", "amharic", Some(Lang::Amh)),
    ("ar", "arabic", Some(Lang::Ara)),
    ("hy", "armenian", Some(Lang::Hye)),
    ("az", "azerbaijani", Some(Lang::Aze)),
    ("eu", "basque", None),
    ("be", "belarusian", Some(Lang::Bel)),
    ("bn", "bengali", Some(Lang::Ben)),
    ("br", "breton", None),
    ("bg", "bulgarian", Some(Lang::Bul)),
    ("my", "burmese", Some(Lang::Mya)),
    ("ca", "catalan", Some(Lang::Cat)),
    ("zh", "chinese", Some(Lang::Cmn)),
    ("hr", "croatian", Some(Lang::Hrv)),
    ("cs", "czech", Some(Lang::Ces)),
    ("da", "danish", Some(Lang::Dan)),
    ("nl", "dutch", Some(Lang::Nld)),
    ("en", "english", Some(Lang::Eng)),
    ("eo", "esperanto", Some(Lang::Epo)),
    ("et", "estonian", Some(Lang::Est)),
    ("fi", "finnish", Some(Lang::Fin)),
    ("fr", "french", Some(Lang::Fra)),
    ("gl", "galician", None),
    ("ka", "georgian", Some(Lang::Kat)),
    ("de", "german", Some(Lang::Deu)),
    ("el", "greek", Some(Lang::Ell)),
    ("gu", "gujarati", Some(Lang::Guj)),
    ("ha", "hausa", None),
    ("he", "hebrew", Some(Lang::Heb)),
    ("hi", "hindi", Some(Lang::Hin)),
    ("hu", "hungarian", Some(Lang::Hun)),
    ("id", "indonesian", Some(Lang::Ind)),
    ("ga", "irish", None),
    ("it", "italian", Some(Lang::Ita)),
    ("ja", "japanese", Some(Lang::Jpn)),
    ("jv", "javanese", Some(Lang::Jav)),
    ("kn", "kannada", Some(Lang::Kan)),
    ("kk", "kazakh", None),
    ("km", "khmer", Some(Lang::Khm)),
    ("ko", "korean", Some(Lang::Kor)),
    ("ku", "kurdish", None),
    ("la", "latin", Some(Lang::Lat)),
    ("lv", "latvian", Some(Lang::Lav)),
    ("lt", "lithuanian", Some(Lang::Lit)),
    ("mk", "macedonian", Some(Lang::Mkd)),
    ("ms", "malay", None),
    ("ml", "malayalam", Some(Lang::Mal)),
    ("mr", "marathi", Some(Lang::Mar)),
    ("ne", "nepali", Some(Lang::Nep)),
    ("no", "norwegian", Some(Lang::Nob)),
    ("or", "odia", Some(Lang::Ori)),
    ("fa", "persian", Some(Lang::Pes)),
    ("pl", "polish", Some(Lang::Pol)),
    ("pt", "portuguese", Some(Lang::Por)),
    ("pa", "punjabi", Some(Lang::Pan)),
    ("ro", "romanian", Some(Lang::Ron)),
    ("ru", "russian", Some(Lang::Rus)),
    ("sr", "serbian", Some(Lang::Srp)),
    ("st", "sesotho", None),
    ("sn", "shona", Some(Lang::Sna)),
    ("si", "sinhala", Some(Lang::Sin)),
    ("sk", "slovak", Some(Lang::Slk)),
    ("sl", "slovenian", Some(Lang::Slv)),
    ("so", "somali", None),
    ("es", "spanish", Some(Lang::Spa)),
    ("sw", "swahili", None),
    ("sv", "swedish", Some(Lang::Swe)),
    ("tl", "tagalog", Some(Lang::Tgl)),
    ("tg", "tajik", None),
    ("ta", "tamil", Some(Lang::Tam)),
    ("te", "telugu", Some(Lang::Tel)),
    ("th", "thai", Some(Lang::Tha)),
    ("tr", "turkish", Some(Lang::Tur)),
    ("tk", "turkmen", Some(Lang::Tuk)),
    ("uk", "ukrainian", Some(Lang::Ukr)),
    ("ur", "urdu", Some(Lang::Urd)),
    ("uz", "uzbek", Some(Lang::Uzb)),
    ("vi", "vietnamese", Some(Lang::Vie)),
    ("cy", "welsh", Some(Lang::Cym)),
    ("yi", "yiddish", Some(Lang::Yid)),
    ("yo", "yoruba", None),
    ("zu", "zulu", Some(Lang::Zul)),
];
