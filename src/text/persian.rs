//! Persian lemmas: plurals become singular, and forms of the common verbs their infinitive.
//!
//! Plain words have no zero-width non-joiner, so prefixes and endings are told by letters alone.

use std::borrow::Cow;
use std::sync::LazyLock;

use hashbrown::HashMap;

/// Past and present stems.
const VERBS: &str = "کرد:کن شد:شو بود:باش داشت:دار داد:ده گفت:گوی رفت:رو آمد:آی آورد:آور \
    گرفت:گیر دید:بین زد:زن خورد:خور برد:بر خواند:خوان نوشت:نویس دانست:دان توانست:توان \
    خواست:خواه رسید:رس ساخت:ساز یافت:یاب گذاشت:گذار گذشت:گذر ماند:مان پرداخت:پرداز \
    شناخت:شناس کشید:کش افتاد:افت انداخت:انداز آموخت:آموز خرید:خر فروخت:فروش شنید:شنو \
    نشست:نشین پرسید:پرس فهمید:فهم فرستاد:فرست پذیرفت:پذیر گشت:گرد برگشت:برگرد نمود:نمای \
    ریخت:ریز بست:بند شکست:شکن خوابید:خواب ترسید:ترس خندید:خند ایستاد:ایست پوشید:پوش \
    کوشید:کوش بخشید:بخش اندیشید:اندیش رساند:رسان سوخت:سوز پخت:پز";

/// Plurals that no ending gives away, with their singulars.
const PLURALS: &str = "آثار:اثر افراد:فرد اشعار:شعر افکار:فکر اهداف:هدف انواع:نوع اشخاص:شخص \
    اخبار:خبر اعداد:عدد اعضا:عضو اصول:اصل امور:امر علوم:علم فنون:فن کتب:کتاب متون:متن \
    مسائل:مسئله منابع:منبع مراحل:مرحله مفاهیم:مفهوم مطالب:مطلب مباحث:مبحث مدارس:مدرسه \
    مناطق:منطقه مراکز:مرکز موارد:مورد روابط:رابطه نتایج:نتیجه قوانین:قانون عوامل:عامل \
    حوادث:حادثه وقایع:واقعه تصاویر:تصویر جوامع:جامعه ادیان:دین نکات:نکته کلمات:کلمه \
    مقالات:مقاله خاطرات:خاطره صفحات:صفحه جملات:جمله مطالعات:مطالعه موضوعات:موضوع \
    مشکلات:مشکل تغییرات:تغییر احساسات:احساس اتفاقات:اتفاق حیوانات:حیوان محصولات:محصول \
    دانشجویان:دانشجو";

/// Nouns whose plural ends in "ان", which is also how many singular words end.
const ANIMATE: &str = "کودک زن مرد دختر پسر مادر پدر دوست جوان نوجوان شاعر معلم مدیر مخاطب \
    کارگر کاربر فرزند درخت گیاه دانشمند هنرمند پزشک سرباز دشمن مسلمان ایرانی مشتری منتقد \
    محقق پژوهشگر قهرمان استاد بیمار مسافر برادر خواهر";

/// Words that only look like plurals or verb forms.
const LOOKALIKES: &str = "تنها تنهای تنهایی انتها انتهای انتهایی اشتها اشتهای اژدها اژدهای \
    منتها گرانبها گرانبهای برند روند رود بدهی نبرد برده بسته پرداخت ساخت شناخت شکست نزد \
    خرد خرید نشست میدانی";

const PLURAL_ENDINGS: [&str; 9] =
    ["هایشان", "هایتان", "هایمان", "هایی", "هایش", "هایت", "هایم", "های", "ها"];

static LEMMAS: LazyLock<HashMap<String, String>> = LazyLock::new(|| {
    let pairs = |list: &'static str| list.split(' ').filter_map(|pair| pair.split_once(':'));
    let mut lemmas = HashMap::new();
    for (past, present) in pairs(VERBS) {
        add_verb(past, present, &mut lemmas);
    }
    lemmas.extend(pairs(PLURALS).map(|(plural, singular)| (plural.into(), singular.into())));
    lemmas.extend(ANIMATE.split(' ').map(|noun| (format!("{noun}ان"), noun.into())));
    lemmas.extend(LOOKALIKES.split(' ').map(|word| (word.into(), word.into())));
    lemmas
});

pub fn lemma(word: &str) -> Cow<'_, str> {
    if let Some(lemma) = LEMMAS.get(word) {
        return Cow::Borrowed(lemma);
    }
    if let Some(stem) = word.strip_suffix("ندگان") {
        return Cow::Owned(format!("{stem}نده"));
    }
    let singular = PLURAL_ENDINGS.iter().find_map(|ending| word.strip_suffix(ending));
    Cow::Borrowed(singular.filter(|singular| singular.chars().count() >= 2).unwrap_or(word))
}

/// Negated forms get a negated infinitive, so that they stay apart from the others.
fn add_verb(past: &str, present: &str, lemmas: &mut HashMap<String, String>) {
    const PAST: &[&str] =
        &["م", "ی", "", "یم", "ید", "ند", "ه", "هام", "های", "هایم", "هاید", "هاند"];
    const PRESENT: &[&str] = &["م", "ی", "د", "یم", "ید", "ند"];
    // With no prefix, the singular "I" and "you" forms are too often nouns or adjectives.
    const BARE_PRESENT: &[&str] = &["د", "یم", "ید", "ند"];

    let infinitive = format!("{past}ن");
    let negated = prefixed("ن", &infinitive);
    let mut add = |prefix: &str, stem: &str, endings: &[&str]| {
        let lemma = if prefix.starts_with('ن') { &negated } else { &infinitive };
        for ending in endings {
            lemmas.insert(prefixed(prefix, stem) + ending, lemma.clone());
        }
    };
    add("", present, BARE_PRESENT);
    for prefix in ["می", "نمی", "ب", "ن"] {
        add(prefix, present, PRESENT);
    }
    for prefix in ["", "می", "نمی", "ن"] {
        add(prefix, past, PAST);
    }
}

/// A one-letter prefix turns an opening "آ" into "یا".
fn prefixed(prefix: &str, stem: &str) -> String {
    match stem.strip_prefix('آ') {
        Some(rest) if prefix.chars().count() == 1 => format!("{prefix}یا{rest}"),
        _ => format!("{prefix}{stem}"),
    }
}
