//! The parts of a model that are saved. Naive Bayes weights are not: the counts give them back.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Calibration, Counts, Learned, Linear, Model, Names, Settings, Variant};
use crate::corpus::{FeatureSpace, Jagged, Weigher};

/// An SVM's bias by class, and its `(class, weight)` pairs by feature.
type Fitted = (Vec<f64>, Jagged<(u32, f64)>);

/// A model as it is in a file, where nothing is trusted.
#[derive(Serialize, Deserialize)]
pub struct Stored {
    names: Names,
    settings: Settings,
    space: FeatureSpace,
    counts: Counts,
    fitted: Option<Fitted>,
    calibration: Option<Calibration>,
}

impl Stored {
    pub fn new(model: &Model) -> Self {
        let Learned { space, counts, .. } = &*model.learned;
        let (space, order) = space.sorted(|feature| counts.rows_with(feature));
        let linear = &model.weights.linear;
        Self {
            names: (*model.names).clone(),
            settings: model.settings.clone(),
            space,
            counts: Counts {
                sizes: counts.sizes.clone(),
                features: counts.features.reordered(&order),
            },
            fitted: (model.settings.variant == Variant::Nbsvm)
                .then(|| (linear.base.clone(), linear.corrections.lists.reordered(&order))),
            calibration: model.calibration.clone(),
        }
    }

    /// None if the parts do not fit together.
    pub fn into_model(self) -> Option<Model> {
        let Self { names, settings, space, counts, fitted, calibration } = self;
        let (classes, features) = (names.classes.len(), space.len());
        let fits = |(biases, weights): &Fitted| {
            weights.is_sound()
                && (biases.len(), weights.len()) == (classes, features)
                && weights.items.iter().all(|&(class, _)| (class as usize) < classes)
        };
        let sound = classes > 0
            && space.is_sound()
            && *space.recipe() == settings.recipe(&names.columns)
            && counts.is_sound(classes, features)
            && fitted.as_ref().is_none_or(fits);
        sound.then(|| {
            let rows = counts.sizes.rows.iter().map(|&rows| rows as usize).sum();
            let rows_with = || (0..features as u32).map(|feature| counts.rows_with(feature));
            let weigher = Weigher::new(settings.effective_weighting(), &space, rows, rows_with);
            let space = Arc::new(space);
            let learned = Arc::new(Learned::new(Arc::clone(&space), weigher, counts));
            let fitted = fitted.map(|(biases, weights)| Linear::new(biases, weights));
            let model = || Model::new(Arc::new(names), settings, learned, fitted);
            rayon::join(model, || space.prepare()).0.calibrated(calibration)
        })
    }
}
