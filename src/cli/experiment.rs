//! The start that the commands share: read the data, say what was odd in it, and set up a lab.

use std::mem::ManuallyDrop;
use std::sync::Arc;

use anyhow::Result;
use bayeslens::data::Dataset;
use bayeslens::{Lab, Model, ModelFile, Options, Progress, Settings};

use super::data::Data;
use super::failure::{note, usage};
use super::progress::watch;

pub struct Experiment {
    /// The program is about to end, and freeing a large lab would only make the user wait.
    pub lab: ManuallyDrop<Lab>,
    pub options: Options,
    pub progress: Progress,
}

impl Experiment {
    pub fn open(data: &Data) -> Result<Experiment> {
        let experiment = Self::open_for_report(data)?;
        for dataset in experiment.datasets() {
            dataset.account().skipped.iter().for_each(|skip| note(&format!("skipped {skip}")));
        }
        Ok(experiment)
    }

    /// As [`Self::open`], for a command that lists the skipped rows itself.
    pub fn open_for_report(data: &Data) -> Result<Experiment> {
        if !data.is_given() {
            return Err(usage("name a file of labelled texts, or try `--demo shop`"));
        }
        if let Ok(Some(path)) = data.model_path() {
            let path = path.display();
            return Err(usage(format!(
                "{path} is a model, and this command needs data; `bayeslens {path}` shows its \
                 scores, and `bayeslens predict {path}` classifies with it"
            )));
        }
        data.model_path()?;
        let columns = data.columns();
        // A mistyped setting is refused before a long read.
        data.options(&columns.text)?;
        let progress = Progress::new();
        let load = || Dataset::load(&data.source(), data.test().as_ref(), &columns, &progress);
        let (dataset, test) = watch(&progress, load)?;
        let options = data.options(dataset.text_columns())?;
        let lab = ManuallyDrop::new(Lab::new(Arc::new(dataset), test.map(Arc::new)));
        let experiment = Experiment { lab, options, progress };
        for dataset in experiment.datasets() {
            dataset.account().notices.iter().for_each(|notice| note(notice));
        }
        Ok(experiment)
    }

    /// For a command that shows no row.
    pub fn without_text(self) -> Result<Experiment> {
        let lab = ManuallyDrop::into_inner(self.lab);
        let lab = watch(&self.progress, || lab.without_text(&self.progress))?;
        Ok(Experiment { lab: ManuallyDrop::new(lab), ..self })
    }

    /// The data, then any test file.
    pub fn datasets(&self) -> impl Iterator<Item = &Arc<Dataset>> {
        let rows = self.lab.rows();
        [rows.data()].into_iter().chain(rows.test())
    }

    /// Runs one of the lab's jobs under a progress bar.
    pub fn run<T>(&mut self, job: impl FnOnce(&mut Lab, &Options, &Progress) -> T) -> T {
        watch(&self.progress, || job(&mut self.lab, &self.options, &self.progress))
    }

    pub fn fit_all(&mut self) -> Result<Arc<Model>> {
        let model = self.run(Lab::fit_all)?;
        note_idle_settings(model.settings(), &self.options);
        Ok(model)
    }
}

/// The saved model that `data` names, or else one fitted to all its rows.
pub fn model(data: &Data) -> Result<ManuallyDrop<Arc<Model>>> {
    Ok(ManuallyDrop::new(match data.model_path()? {
        Some(path) => ModelFile::load(path)?.model,
        None => Experiment::open(data)?.without_text()?.fit_all()?,
    }))
}

/// Says which of the named settings can do nothing in the data's language.
pub fn note_idle_settings(settings: &Settings, options: &Options) {
    let language = settings.words.language;
    let offers = [
        ("stopwords", "stop words", language.has_stop_words()),
        ("lemmatize", "lemmas", language.has_lemmas()),
        ("stem", "stems", language.has_stems()),
    ];
    for (name, what, offered) in offers {
        if !offered && options.get(name).as_deref() == Some("on") {
            note(&format!(
                "there are no {what} for the language \"{language}\", so --{name} changes nothing; \
                 if the texts are in another, name it with --language"
            ));
        }
    }
}
