//! The words that turn a text's meaning round. Stop lists hold them; we never remove them.

use super::{Language, normalize};

/// A test of whether a plain word is one of the language's negations.
pub fn test(language: Language) -> impl Fn(&str) -> bool {
    let listed = NEGATIONS.iter().find(|(code, _)| *code == language.code());
    let mut patterns = String::new();
    for pattern in listed.map_or("", |(_, patterns)| patterns).split(' ') {
        normalize(pattern, language, &mut patterns);
        patterns.push(' ');
    }
    move |word| patterns.split(' ').any(|pattern| matches(pattern, word))
}

fn matches(pattern: &str, word: &str) -> bool {
    match pattern.split_once('*') {
        Some((start, end)) => word.starts_with(start) && word.ends_with(end),
        None => word == pattern,
    }
}

/// For each language with a stop list: not, no, never, nothing, nobody, neither, without, and
/// negated verbs. `*` stands for any letters.
const NEGATIONS: &[(&str, &str)] = &[
    ("af", "nie nee geen nooit niks sonder"),
    ("ar", "لا لم لن ما ليس* لست* لسن* ولا ولم ولن وما فلا غير بلا دون بدون كلا لات أبدا قط"),
    ("az", "yox* deyil* xeyr heç nə"),
    ("be", "не ні няма без нельга ніколі нічога"),
    ("bg", "не ни нито няма* без никой никога нищо"),
    ("bn", "না নয় নেই নাই নি *নি ছাড়া বিনা"),
    ("br", "ne n'* na nag ket nann hep biken biskoazh morse netra nikun ebet"),
    ("ca", "no ni n'* mai res cap ningú sense tampoc gens pas"),
    (
        "cs",
        "ne ani nic nikdy nikdo nikde bez beze není nejs* nebyl* nebud* nemá* nemaj* neměl* \
            nechce* neni neděla* nedělá* nemus* nemůž* nesm* nestač* nevad* žádn*",
    ),
    ("da", "ikke ej nej ingen intet aldrig uden hverken"),
    ("de", "nicht nichts nein kein* nie niemals niemand* ohne weder"),
    ("el", "δεν δε μη μην μήτε όχι οχι ούτε ουτε ου οὐ* μὴ μή χωρίς χωρις ποτέ ποτε"),
    (
        "en",
        "no not nor never none nothing nobody neither without cannot *n't t ain aren couldn \
            didn doesn don hadn hasn haven isn mightn mustn needn shan shouldn wasn weren won \
            wouldn",
    ),
    ("eo", "ne nek neni* sen"),
    ("es", "no ni nada nadie nunca jamás ningun* ningún sin tampoco"),
    ("et", "ei ära pole* mitte ega ilma"),
    ("eu", "ez ezta ezin gabe inoiz inor ezer"),
    (
        "fa",
        "نه خیر نمی* نیست* نبود* نباید نباش* ندار* نداشت* نخواه* نشد* نکرد* هیچ* هرگز بدون بی \
            عدم غیر",
    ),
    ("fi", "ei en et emme ette eivät eikä älä ilman"),
    ("fr", "ne n n'* pas non ni jamais rien aucun* sans"),
    ("ga", "ní ná nach nár níor níl gan"),
    ("gl", "non nin nunca nada ninguén sen"),
    ("gu", "ન ના નથી નહીં નહિ નહી નહિં નહોત* વગર વિના"),
    ("ha", "ba babu kada"),
    ("he", "לא לאו אין אינ* אל אי בלי מבלי ללא בלתי ולא שלא אף"),
    ("hi", "न ना नहीं नहिं नही मत बिना"),
    ("hr", "ne ni niti nije nis* neće* neću nema* bez nikad* niko* ništa"),
    ("hu", "nem ne se sem nincs* sincs* semmi* senki* soha nélkül"),
    ("hy", "ոչ չ* առանց"),
    ("id", "tidak* tak bukan* belum* jangan* tanpa enggak* nggak tiada"),
    ("it", "non no né mai niente nulla nessun* senza"),
    ("ja", "な い ず ぬ ん 不 無 非 未"),
    ("kk", "жоқ емес еш* әсте"),
    ("ko", "안 못 아니* 않* 없*"),
    ("ku", "نە نا نییە بێ بەبێ"),
    ("la", "non ne nec neque nihil numquam sine haud"),
    ("lt", "ne nei nė nėra nebe be niek* joks"),
    ("lv", "ne nē nav nebūt nebij* nevis nedz nek* netik* bez"),
    ("mr", "न नाही* नये नको"),
    ("ms", "tidak tak bukan* belum jangan tanpa tiada"),
    ("ne", "न छैन* होइन* नत्र बिना"),
    ("nl", "niet niets nee geen nooit niemand zonder noch"),
    ("no", "ikke ikkje nei ingen ingi inkje intet aldri uten utan"),
    ("pl", "nie ani nic nigdy nikt bez żad*"),
    ("pt", "não nem nunca nada ninguém nenhum* jamais sem"),
    ("ro", "nu n nici* nimic nimeni fără fara ba"),
    ("ru", "не нет ни никогда ничего никто нельзя без"),
    ("sk", "nie ne ani nič* nikdy nikto bez bezo nebol* nemá* žiad*"),
    (
        "sl",
        "ne ni nis* nič* nikoli nikdar nihče nikar nikakr* nikog* nikom* nikjer niti noben* \
            brez nima* noče* nočeš",
    ),
    ("so", "ma aan maya"),
    ("sq", "nuk jo mos s pa as asnjë* kurrë"),
    ("st", "ha se"),
    ("sv", "inte icke ej nej ingen inget inga aldrig utan"),
    ("sw", "si sio siyo hapana bila la"),
    ("ta", "இல்லை அல்ல இன்றி"),
    ("tg", "не на нест бе ҳеҷ ҳаргиз"),
    ("th", "ไม่"),
    ("tl", "hindi wala* huwag di"),
    ("tr", "değil* yok hayır hiç* ne asla"),
    ("uk", "не ні нема* без ніколи нічого"),
    ("ur", "نہ نہیں مت بغیر"),
    ("uz", "yo'q yoʻq emas* hech na aslo"),
    ("vi", "không chẳng chả chưa đừng chớ"),
    ("yo", "kò kì má"),
    ("zh", "不 没 沒 无 無 非 未 别 別 勿 否 莫 毋 甭"),
    ("zu", "cha hhayi"),
];
