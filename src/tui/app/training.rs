//! Keeps the result on screen in step with what the user has asked for. The old result stays up
//! until a whole new one has arrived.

use std::sync::Arc;

use bayeslens::{Group, Options, Setting};

use super::{App, Errors, LabState, Opened, Words};
use crate::tui::jobs;
use crate::tui::session::{Data, Experiment, Shown};
use crate::tui::tasks::Slot;

impl App {
    /// Forgets all that belonged to the last file. The query stays.
    pub(super) fn adopt(&mut self, opened: Opened) {
        for slot in [
            Slot::Train,
            Slot::Sweep,
            Slot::Audit,
            Slot::Vocabulary,
            Slot::Uses,
            Slot::Row,
            Slot::Setting,
        ] {
            self.tasks.forget(slot);
        }
        self.opened = opened;
        (self.shown, self.recent, self.previous) = (None, None, None);
        (self.switch_back, self.last_form, self.dialog) = (None, None, None);
        (self.words, self.errors) = (Words::default(), Errors::default());
        self.lab = LabState::default();
        self.corrections.clear();
        self.lists = Default::default();
        self.query.picked = None;
    }

    pub(super) fn adopt_data(&mut self, data: Arc<Data>) {
        match self.data().cloned() {
            Some(old) if Arc::ptr_eq(&old.tables, &data.tables) => {
                if old.dataset.label_column() != data.dataset.label_column() {
                    self.options.exclude.clear();
                }
            }
            // Until something has opened, the options are still those of the command line.
            _ if self.last_form.is_none() && self.shown.is_none() => {}
            _ => self.options = Options::default(),
        }
        self.match_weights(&data);
        let dialog = self.dialog.take_if(|dialog| dialog.outlives_data());
        self.adopt(Opened::Data(data.clone()));
        self.dialog = dialog;
        self.lab = LabState::new(&data.dataset);
        self.notice =
            data.dataset.account().notices.first().map(|first| format!("F3 for more: {first}"));
        if let Some(experiment) = self.experiment() {
            let plain = if self.options.plain {
                self.options.clone()
            } else {
                untouched(&self.options, true)
            };
            self.tasks.start(Slot::Train, jobs::train(experiment, Some(plain)));
        }
    }

    /// Moves weights from the names that columns were asked for by to their real names, and drops
    /// those of columns that are no longer in use.
    fn match_weights(&mut self, data: &Data) {
        let columns = data.dataset.text_columns();
        let setting = |column: &str| format!("weight.{column}");
        let asked = std::mem::replace(&mut self.weighted, columns.to_vec());
        let weights: Vec<_> = asked.iter().map(|name| self.options.get(&setting(name))).collect();
        asked.iter().for_each(|name| self.options.unset(&setting(name)));
        for (name, weight) in asked.iter().zip(weights) {
            let same = || columns.iter().position(|c| c.to_lowercase() == name.to_lowercase());
            let place = data.columns.text.iter().position(|typed| typed == name).or_else(same);
            if let Some((place, weight)) = place.zip(weight) {
                self.options.set(&setting(&columns[place]), &weight).expect("it was a weight");
            }
        }
    }

    pub fn experiment(&self) -> Option<Experiment> {
        Some(Experiment {
            data: self.data()?.clone(),
            options: self.options.clone(),
            corrections: self.corrections.list(),
            revision: self.corrections.revision(),
        })
    }

    /// Starts on the result for the present options and corrections, and drops other work.
    pub(super) fn retrain(&mut self) {
        let Some(experiment) = self.experiment() else { return };
        let fits = |shown: &Arc<Shown>| {
            let same = shown.options == experiment.options && shown.revision == experiment.revision;
            same && shown.trained().is_some()
        };
        self.tasks.forget(Slot::Train);
        if self.shown.as_ref().is_some_and(fits) {
            return;
        }
        if let Some(recent) = self.recent.take_if(|recent| fits(recent)) {
            return self.show(recent);
        }
        self.tasks.cancel(Slot::Sweep);
        self.tasks.cancel(Slot::Audit);
        self.tasks.start(Slot::Train, jobs::train(experiment, None));
    }

    pub(super) fn show(&mut self, shown: Arc<Shown>) {
        if let Some(old) = self.shown.replace(shown.clone()) {
            let classes = shown.model.classes().len();
            let same_class = |class| shown.classes.find(old.classes.name(class));
            self.query.picked = self.query.picked.and_then(same_class).filter(|&c| c < classes);
            self.words.follow(same_class(self.words.class.at).filter(|&class| class < classes));
            self.errors.cell = self.errors.cell.and_then(|(a, p)| same_class(a).zip(same_class(p)));
            if let Some(evaluation) = old.evaluation() {
                // On tiny data the "tuned" model is the plain one again, which is no change.
                let is_same = old.options == untouched(&shown.options, true)
                    && old.revision == shown.revision
                    && old.model.settings() == shown.model.settings();
                self.previous = (!is_same).then_some(evaluation.scores);
                self.recent = Some(old);
            }
        }
        self.serial += 1;
        self.query.forget_answer();
        self.refresh_lists(&shown);
    }

    /// After a change that could not be trained, the request goes back to what is on screen.
    pub(super) fn fall_back(&mut self) {
        self.options = self.shown.as_ref().map(|shown| shown.options.clone()).unwrap_or_default();
        self.switch_back = None;
    }

    /// Whether a file is being read or a model trained.
    pub fn is_working(&self) -> bool {
        [Slot::Load, Slot::Train].iter().any(|&slot| self.tasks.progress(slot).is_some())
    }

    /// Whether the screen shows what was asked for, scores and all.
    pub fn is_settled(&self) -> bool {
        let scored = self.shown.as_ref().is_some_and(|shown| shown.trained().is_some());
        scored && self.tasks.progress(Slot::Train).is_none()
    }

    pub(super) fn switch_model(&mut self) {
        let (Some(_), Some(shown)) = (self.data(), &self.shown) else {
            return self.notice = Some(self.why_no_rows());
        };
        let (plain, tuned) = (untouched(&self.options, true), untouched(&self.options, false));
        if shown.trained().is_some_and(|trained| trained.tiny) && self.options == tuned {
            return self.notice = Some("Too few texts to tune: this is the plain model.".into());
        }
        let opposite = if self.options == plain { tuned } else { plain };
        let target = self.switch_back.take().unwrap_or(opposite);
        self.switch_back = Some(std::mem::replace(&mut self.options, target));
        self.retrain();
    }

    pub(super) fn retune(&mut self) {
        self.steer(untouched(&self.options, false));
    }

    /// Takes options that the user has set in the Lab.
    pub(super) fn steer(&mut self, options: Options) {
        self.options = options;
        self.switch_back = None;
        self.retrain();
    }
}

/// `options` with the word and model settings left to the textbook, or else to tuning.
fn untouched(options: &Options, plain: bool) -> Options {
    let mut options = options.clone();
    options.plain = plain;
    for setting in Setting::all(&[]) {
        if matches!(setting.group, Group::Words | Group::Model) && setting.name != "language" {
            options.unset(&setting.name);
        }
    }
    options
}
