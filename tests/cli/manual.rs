//! Help, the man page, completions and docs/commands.md all tell of the same commands and options.

use std::collections::BTreeSet;

use crate::support::*;

const DOCS: &str = include_str!("../../docs/commands.md");

fn options_in(text: &str) -> BTreeSet<String> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
    let is_option = |word: &&str| word.starts_with("--") && word.contains(char::is_alphabetic);
    words.filter(is_option).map(str::to_owned).collect()
}

fn commands(desk: &Desk) -> BTreeSet<String> {
    let help = desk.run("--help");
    let list = help.done().split_once("Commands:").unwrap().1.lines().skip(1);
    let names = list.map_while(|line| line.split_whitespace().next());
    names.filter(|&name| name != "help").map(str::to_owned).collect()
}

#[test]
fn the_docs_have_every_command_and_option_and_no_others() {
    let desk = Desk::with("");
    let commands = commands(&desk);
    let headings = DOCS.lines().filter_map(|line| line.strip_prefix("### "));
    assert_eq!(headings.map(str::to_owned).collect::<BTreeSet<_>>(), commands);

    let shared = options_in(DOCS.split_once("\n## Shared options").unwrap().1);
    let mut real = options_in(desk.run("--help").done());
    for command in &commands {
        let offered = options_in(desk.run(&format!("{command} --help")).done());
        let section = DOCS.split_once(&format!("### {command}")).unwrap().1;
        let own = options_in(section.split("\n##").next().unwrap());
        assert!(own.is_subset(&offered), "{command} lacks some of {own:?}");
        assert!(offered.is_subset(&(&own | &shared)), "{command} has undocumented options");
        real.extend(offered);
    }
    assert_eq!(options_in(DOCS), real);
}

#[test]
fn every_command_has_examples_a_man_page_and_completions() {
    let desk = Desk::with("");
    let scripts = ["bash", "zsh", "fish"].map(|shell| desk.run(&format!("completions {shell}")));
    for command in commands(&desk) {
        let help = desk.run(&format!("{command} --help"));
        assert!(help.done().split_once("Examples:").unwrap().1.contains(&command));
        assert!(
            desk.run(&format!("man {command}"))
                .done()
                .contains(&format!(".TH bayeslens-{command}"))
        );
        assert!(desk.run("man").done().contains(&command));
        assert!(scripts.iter().all(|script| script.done().contains(&command)));
    }
    assert!(scripts.iter().all(|script| script.done().contains("bernoulli")));
}
