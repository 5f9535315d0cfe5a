//! The state of the Lab: a row for each setting and each class, and the selected setting's sweep.

use bayeslens::data::Dataset;
use bayeslens::{Axis, Group, Options, Scale, Setting, Sweep};

use super::{App, Chooser, Dialog, Purpose, View};
use crate::tui::cursor::{Cursor, cycle};
use crate::tui::jobs;
use crate::tui::keys::Action;
use crate::tui::tasks::Slot;

/// The Lab shows a reliability chart for this setting, which moves no answer, in place of a sweep.
const CALIBRATE: &str = "calibrate";
/// Of a longer list of choices, such as the languages, only the first and the current are swept.
const MAX_SWEPT_CHOICES: usize = 8;

#[derive(Default)]
pub struct LabState {
    pub settings: Vec<Setting>,
    pub classes: Vec<String>,
    pub cursor: Cursor,
    pub sweep: Option<Result<Sweep, String>>,
    /// The scroll, down and across, of the matrix beside the classes.
    pub matrix: (Cursor, Cursor),
}

#[derive(Clone, Copy)]
pub enum LabRow<'a> {
    Setting(&'a Setting),
    Class(&'a str),
}

impl LabRow<'_> {
    pub fn is_calibration(self) -> bool {
        matches!(self, LabRow::Setting(setting) if setting.name == CALIBRATE)
    }

    pub fn is_swept(self) -> bool {
        matches!(self, LabRow::Setting(s) if s.group != Group::Split) && !self.is_calibration()
    }
}

impl LabState {
    pub(super) fn new(dataset: &Dataset) -> Self {
        let mut settings = Setting::all(dataset.text_columns());
        // With one column there is nothing to weigh it against.
        settings.retain(|s| s.group != Group::Columns || dataset.text_columns().len() > 1);
        let first = settings.iter().position(|setting| setting.name == "alpha").unwrap_or(0);
        let classes = dataset.classes().to_vec();
        Self { settings, classes, cursor: Cursor::new(first), ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.settings.len() + self.classes.len()
    }

    pub fn row(&self, at: usize) -> Option<LabRow<'_>> {
        match at.checked_sub(self.settings.len()) {
            None => Some(LabRow::Setting(&self.settings[at])),
            Some(class) => Some(LabRow::Class(self.classes.get(class)?)),
        }
    }

    pub fn selected(&self) -> Option<LabRow<'_>> {
        self.row(self.cursor.at)
    }
}

impl App {
    /// A setting's value: as the user has just asked, or else as the model on screen has it.
    pub fn value(&self, setting: &Setting) -> String {
        let shown = || Some(self.shown.as_ref()?.trained()?.value(&setting.name));
        self.options.get(&setting.name).or_else(shown).unwrap_or_default()
    }

    /// The values that the arrows pass through, with the current one among them.
    fn values(&self, setting: &Setting) -> Vec<String> {
        let (mut values, current) = (setting.values.clone(), self.value(setting));
        if !values.contains(&current) {
            values.push(current);
        }
        if setting.scale != Scale::Choice {
            let number = |value: &String| value.parse().unwrap_or(0.0);
            values.sort_by(|a, b| f64::total_cmp(&number(a), &number(b)));
        }
        values
    }

    /// Whether a class is left out. The command line may have spelled it in another way.
    pub fn is_excluded(&self, class: &str) -> bool {
        self.options.exclude.iter().any(|name| self.names_class(name, class))
    }

    fn names_class(&self, name: &str, class: &str) -> bool {
        let found = || Some(&self.lab.classes[self.data()?.dataset.find_class(name).ok()?]);
        name == class
            || (!self.lab.classes.iter().any(|known| known == name)
                && found().is_some_and(|found| found == class))
    }

    /// Options that hold every setting where it is on screen, so that only one thing moves.
    fn held_still(&self) -> Option<Options> {
        let trained = self.shown.as_ref()?.trained()?;
        // In a burst of changes the screen lags, and the options have been pinned already.
        Some(if trained.options == self.options { trained.pinned() } else { self.options.clone() })
    }

    pub(super) fn act_in_lab(&mut self, action: Action) {
        match action {
            Action::Step(_) | Action::Page(_) | Action::Point(_) => {
                self.lab.cursor.follow(action, self.lab.len());
            }
            Action::Side(by) => self.change(by),
            Action::Retune if self.data().is_some() => self.retune(),
            Action::Enter => match self.lab.selected() {
                Some(LabRow::Setting(setting)) => {
                    let purpose = Purpose::Value(setting.name.clone());
                    let chooser = Chooser::new(purpose, self.values(setting), &self.value(setting));
                    self.dialog = Some(Dialog::Choose(chooser));
                }
                _ => self.change(1),
            },
            _ => self.act_in_query(action),
        }
    }

    fn change(&mut self, by: isize) {
        let (Some(mut options), Some(row)) = (self.held_still(), self.lab.selected()) else {
            return self.notice = Some(self.why_no_rows());
        };
        match row {
            LabRow::Class(class) if self.is_excluded(class) => {
                options.exclude.retain(|name| !self.names_class(name, class));
            }
            LabRow::Class(_) if options.exclude.len() + 2 >= self.lab.classes.len() => {
                return self.notice = Some("At least two classes must stay in.".into());
            }
            LabRow::Class(class) => options.exclude.push(class.into()),
            LabRow::Setting(setting) => {
                let (values, current) = (self.values(setting), self.value(setting));
                let at = values.iter().position(|value| *value == current).unwrap_or(0);
                let next = match setting.scale {
                    Scale::Choice => cycle(at, by, values.len()),
                    _ => at.saturating_add_signed(by).min(values.len() - 1),
                };
                if next == at {
                    return;
                }
                if let Err(error) = options.set(&setting.name, &values[next]) {
                    return self.notice = Some(format!("{error:#}"));
                }
            }
        }
        self.steer(options);
    }

    pub(super) fn set_value(&mut self, name: String, value: String) {
        match self.held_still() {
            Some(options) => {
                self.tasks.start(Slot::Setting, jobs::set_option(options, name, value))
            }
            None => self.notice = Some(self.why_no_rows()),
        }
    }

    pub(super) fn want_sweep(&mut self) {
        let row = self.lab.selected().filter(|row| self.view == View::Lab && row.is_swept());
        let Some(LabRow::Setting(setting)) = row else { return self.tasks.cancel(Slot::Sweep) };
        let Some(mut options) = self.held_still() else { return };
        let mut values = self.values(setting);
        if setting.scale == Scale::Choice && values.len() > MAX_SWEPT_CHOICES {
            values = vec![values[0].clone(), self.value(setting)];
            values.dedup();
        }
        // Moving along a sweep does not change it.
        options.unset(&setting.name);
        let others: Vec<_> = self.lab.settings.iter().map(|s| options.get(&s.name)).collect();
        let asked = (&setting.name, &values, others, &options.exclude, self.corrections.revision());
        let (question, axis) =
            (format!("{asked:?}"), Axis { setting: setting.name.clone(), values });
        if self.tasks.has_asked(Slot::Sweep, &question) {
            return;
        }
        self.lab.sweep = None;
        self.tasks.forget(Slot::Sweep);
        if let Some(mut experiment) = self.experiment().filter(|_| self.is_settled()) {
            experiment.options = options;
            self.tasks.want(Slot::Sweep, question, || jobs::sweep(experiment, axis));
        }
    }
}
