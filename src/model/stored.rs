//! The parts of a model that are saved. Naive Bayes weights are not: the counts give them back.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Calibration, Counts, Learned, Linear, Model, Names, Settings, Variant};
use crate::corpus::{FeatureSpace, Weigher};

/// A model as read from a file, not yet trusted. The fields follow [`Model::stored`].
#[derive(Deserialize)]
pub struct Stored {
    names: Names,
    settings: Settings,
    space: FeatureSpace,
    counts: Counts,
    fitted: Option<Linear>,
    calibration: Option<Calibration>,
}

impl Model {
    /// What [`Stored`] reads back.
    pub(crate) fn stored(&self) -> impl Serialize {
        let Model { names, settings, learned, weights, calibration, .. } = self;
        let fitted = (settings.variant == Variant::Nbsvm).then_some(&weights.linear);
        (names, settings, &learned.space, &learned.counts, fitted, calibration)
    }
}

impl Stored {
    /// None if the parts do not fit together.
    pub fn into_model(self) -> Option<Model> {
        let Self { names, settings, space, counts, fitted, calibration } = self;
        let (classes, features) = (names.classes.len(), space.len());
        let sound = classes > 0
            && space.is_sound()
            && *space.recipe() == settings.recipe(&names.columns)
            && counts.is_sound(classes, features)
            && fitted.as_ref().is_none_or(|linear| linear.is_sound(classes, features));
        sound.then(|| {
            let rows = counts.sizes.rows.iter().map(|&rows| rows as usize).sum();
            let rows_with = || (0..features as u32).map(|feature| counts.rows_with(feature));
            let weigher = Weigher::new(settings.effective_weighting(), &space, rows, rows_with);
            let learned = Learned::new(Arc::new(space), weigher, counts);
            Model::new(Arc::new(names), settings, Arc::new(learned), fitted).calibrated(calibration)
        })
    }
}
