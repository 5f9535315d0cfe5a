//! Names of columns and classes: when two are the same, and what a column's name says about it.

use std::sync::LazyLock;

use anyhow::{Result, bail};
use hashbrown::{HashMap, HashSet};
use icu_casemap::CaseMapper;
use icu_normalizer::ComposingNormalizer;

use super::rows::is_invisible;
use super::shape::clip;
use super::write::unguard;

/// The error for a column, sheet or class that the user named and the data lacks.
#[derive(Debug)]
pub struct NoSuchName(pub(super) String);

impl std::fmt::Display for NoSuchName {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for NoSuchName {}

/// A name as it is shown: without stray spaces, or the mark that keeps it text in a spreadsheet.
pub fn tidy(name: &str) -> String {
    let name = unguard(name.trim_matches(|c: char| c.is_whitespace() || is_padding(c)));
    name.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The emoji selector is invisible too, but belongs to the character before it.
fn is_padding(c: char) -> bool {
    is_invisible(c) && c != '\u{fe0f}'
}

/// What is left of a name without differences that cannot be seen, or are only of width.
pub fn plain(name: &str) -> String {
    if name.is_ascii() {
        return tidy(name);
    }
    let visible: String = name.chars().filter(|&c| !is_invisible(c)).collect();
    tidy(&ComposingNormalizer::new_nfkc().normalize(&visible))
}

/// The same, without letter case, or the Arabic forms of Persian letters.
pub fn fold(name: &str) -> String {
    let name = plain(name);
    if name.is_ascii() {
        return name.to_ascii_lowercase();
    }
    CaseMapper::new().fold_string(&name).replace('ي', "ی").replace('ك', "ک")
}

/// The name that `typed` most likely means, if any is close.
pub fn nearest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = fold(clip(typed, 100));
    let closeness = |name: &str| {
        let name = fold(clip(name, 100));
        let is_part = typed.chars().count() >= 3 && name.contains(&typed);
        let spelling = strsim::normalized_damerau_levenshtein(&typed, &name);
        if is_part { 0.6 + 0.4 * spelling } else { spelling }
    };
    let scored = names.into_iter().map(|name| (closeness(name), name));
    let best = scored.reduce(|best, next| if next.0 > best.0 { next } else { best });
    best.filter(|&(closeness, _)| closeness >= 0.5).map(|(_, name)| name)
}

/// What to tell a user who typed none of `names`.
pub fn suggestion(typed: &str, names: &[String]) -> String {
    match nearest(typed, names.iter().map(String::as_str)) {
        Some(name) => format!("Did you mean \"{name}\"?"),
        None => format!("It has {}", list(names)),
    }
}

/// The first few names, for a message.
pub fn list(names: &[String]) -> String {
    const SHOWN: usize = 20;
    let shown: Vec<_> = names.iter().take(SHOWN).map(|name| clip(name, 60)).collect();
    match names.len().saturating_sub(SHOWN) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// Where `name` is among `names`, in any letter case.
pub fn position(names: &[String], name: &str) -> Option<usize> {
    names.iter().position(|known| known == name).or_else(|| {
        let folded = fold(name);
        names.iter().position(|known| fold(known) == folded)
    })
}

/// Finds the `thing` (a column or a sheet) that the user gave by name, or by number from 1.
pub fn resolve(names: &[String], typed: &str, thing: &str) -> Result<usize> {
    let numbered = || typed.trim().parse().ok().filter(|n| (1..=names.len()).contains(n));
    match position(names, typed).or_else(|| numbered().map(|number: usize| number - 1)) {
        Some(found) => Ok(found),
        None => bail!(NoSuchName(format!(
            "there is no {thing} \"{typed}\". {}",
            suggestion(typed, names)
        ))),
    }
}

/// Names for `width` columns, none of them empty or repeated.
pub fn complete<'a>(header: impl IntoIterator<Item = &'a str>, width: usize) -> Vec<String> {
    let mut taken = HashSet::new();
    let cells = header.into_iter().chain(std::iter::repeat("")).take(width);
    let name = |(cell, number): (&str, usize)| {
        let mut name = tidy(clip(cell, 1000));
        if name.is_empty() {
            name = format!("column {number}");
        }
        while !taken.insert(fold(&name)) {
            name = format!("{name} ({number})");
        }
        name
    };
    cells.zip(1..).map(name).collect()
}

/// What a column's name suggests that it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The thing to predict, in so many words.
    Label,
    /// Some grouping, which may be the thing to predict.
    Group,
    Text,
    /// Ids, links, dates and people: facts about a row, not its content.
    Detail,
}

const ROLES: [(Role, &str); 4] = [
    (
        Role::Label,
        "label labels class target y etiqueta clase étiquette classe klasse etichetta rótulo \
         etiket sınıf etykieta klasa метка класс برچسب کلاس 标签 標籤 ラベル 라벨 레이블 लेबल nhãn",
    ),
    (
        Role::Group,
        "category categories subcategory type topic genre sentiment polarity emotion intent tag \
         department group section spam categoría categoria catégorie kategorie categorie kategori \
         kategoria tipo typ tema thema thème sentimiento sentimento категория тема тип دسته \
         موضوع فئة الفئة تصنيف التصنيف 类别 類別 分类 分類 类型 情感 カテゴリ カテゴリー 분류 카테고리 \
         श्रेणी หมวดหมู่ ประเภท κατηγορία קטגוריה",
    ),
    (
        Role::Text,
        "text texts title description desc body content message review comment comments sentence \
         tweet headline summary abstract question query utterance document article feedback \
         texto texte testo tekst teks metin título titulo titre titel titolo başlık descripción \
         descrição descrizione beschreibung inhalt nachricht mensaje mensagem comentario \
         commentaire kommentar yorum текст заголовок описание отзыв сообщение متن عنوان توضیحات \
         نص النص 文本 内容 标题 標題 评论 正文 テキスト 本文 タイトル 텍스트 내용 제목 पाठ ข้อความ κείμενο טקסט",
    ),
    (
        Role::Detail,
        "id ids uuid guid idx index key sku isbn url link href path file filename date time \
         timestamp created updated year author user username email phone address location split fold",
    ),
];

fn role_of_word(word: &str) -> Option<Role> {
    static WORDS: LazyLock<HashMap<String, Role>> = LazyLock::new(|| {
        let words = |&(role, words): &(Role, &'static str)| {
            words.split_whitespace().map(move |word| (fold(word), role))
        };
        ROLES.iter().flat_map(words).collect()
    });
    WORDS.get(&fold(word)).copied()
}

/// The role of a name that is one well-known word.
pub fn exact_role(name: &str) -> Option<Role> {
    (name.len() <= 40).then(|| role_of_word(name)).flatten()
}

/// The role that a name's words suggest: `Sentence_id` is an id, `reviewText` a text, and
/// `class_id` a label.
pub fn role(name: &str) -> Option<Role> {
    let mut spaced = String::new();
    let mut after_lower = false;
    for c in clip(name, 80).chars() {
        if after_lower && c.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if c.is_ascii() && !c.is_ascii_alphabetic() { ' ' } else { c });
        after_lower = c.is_lowercase();
    }
    let words = spaced.split_whitespace().filter(|word| !word.eq_ignore_ascii_case("name"));
    let roles: Vec<_> = words.map(role_of_word).collect();
    let content = roles.iter().rev().flatten().copied().find(|&role| role != Role::Detail);
    match (roles.last(), content) {
        // A survey's question is not a name, whichever words it uses.
        _ if roles.len() > 4 => None,
        (Some(Some(Role::Detail)), None | Some(Role::Text)) => Some(Role::Detail),
        _ => content,
    }
}
