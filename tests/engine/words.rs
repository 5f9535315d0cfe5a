//! Each class's telling words.

use bayeslens::Rank;

use crate::support::*;

#[test]
fn the_three_orders_favour_the_sure_the_pure_and_the_common() {
    let rows = "a,the sure\n".repeat(30) + "a,the rare\nb,the sure\n" + &"b,the other\n".repeat(30);
    let model = fit(&rows, "plain");
    let top = Rank::ALL.map(|rank| model.top_words(0, rank, 1).remove(0));
    let found = top.each_ref().map(|word| (word.word.as_str(), word.rows, word.probability));
    assert_eq!(found, [("sure", 30, 30.0 / 31.0), ("rare", 1, 1.0), ("the", 31, 0.5)]);
}

#[test]
fn a_stem_is_shown_in_its_commonest_form_with_its_counts_and_rows() {
    let rows = "a,Running running runs\nb,walks\nb,runs walks\na,RUNNING\n";
    let trained = train(&mut lab(rows), "language=english stem=on");
    let top = trained.model.top_words(0, Rank::Frequent, 1).remove(0);
    let detail = trained.model.word(top.feature);
    assert_eq!((top.word.as_str(), detail.term.as_str()), ("running", "run"));
    assert_eq!(detail.forms, [("running".to_owned(), 3), ("runs".to_owned(), 2)]);
    let uses: Vec<_> = detail.classes.iter().map(|c| (c.rows, c.count, c.probability)).collect();
    assert_eq!(uses, [(2, 4.0, 2.0 / 3.0), (1, 1.0, 1.0 / 3.0)]);
    assert_eq!(trained.rows_with(top.feature, 9), [0, 2, 3]);
}

#[test]
fn pairs_are_listed_only_in_scripts_without_spaces() {
    let model = fit("a,足球\nb,green tea\n", "ngrams=2");
    let words = |class| -> Vec<_> {
        model.top_words(class, Rank::Confident, 9).into_iter().map(|w| w.word).collect()
    };
    assert_eq!(words(0), ["球", "足", "足球"]);
    assert_eq!(words(1), ["green", "tea"]);
}
