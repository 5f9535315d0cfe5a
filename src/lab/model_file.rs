//! The model file: a magic number, a format version, a checksum, and then the contents in postcard.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::Evaluation;
use crate::data::write_atomically;
use crate::model::{Model, Stored};

/// The first byte is not text in any encoding that we read, so data never passes for a model.
const MAGIC: &[u8; 10] = b"\x89bayeslens";
/// Raise this whenever a saved type changes, or what a text's words are, and keep reading the old.
const VERSION: u16 = 1;
const DAMAGED: &str = "the model is damaged or cut short: train it again";

/// A model as it is saved. It holds words, counts and scores, never the text of a row.
#[derive(Clone, Debug)]
pub struct ModelFile {
    /// The classifier.
    pub model: Arc<Model>,
    /// How its settings did on held-out rows.
    pub evaluation: Evaluation,
    /// The name of the data that it was trained on.
    pub source: String,
}

impl ModelFile {
    /// Writes the file whole or not at all: a failure leaves any older file as it was.
    pub fn save(&self, path: &Path) -> Result<()> {
        let contents =
            postcard::to_stdvec(&(Stored::new(&self.model), &self.evaluation, &self.source))?;
        let checksum = crc32fast::hash(&contents);
        write_atomically(path, |file| {
            let parts = [&MAGIC[..], &VERSION.to_le_bytes(), &checksum.to_le_bytes(), &contents];
            Ok(parts.into_iter().try_for_each(|part| file.write_all(part))?)
        })
    }

    /// Reads a file that [`Self::save`] wrote.
    pub fn load(path: &Path) -> Result<Self> {
        let read = || Self::from_bytes(&fs::read(path)?);
        read().with_context(|| format!("cannot open {}", path.display()))
    }

    /// Reads the bytes of a file that [`Self::save`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let Some(rest) = bytes.strip_prefix(MAGIC) else {
            ensure!(bytes.is_empty() || !MAGIC.starts_with(bytes), DAMAGED);
            bail!("it is not a bayeslens model: make one with `bayeslens train DATA -o MODEL`");
        };
        let (version, rest) = rest.split_first_chunk().context(DAMAGED)?;
        let (checksum, contents) = rest.split_first_chunk().context(DAMAGED)?;
        let version = u16::from_le_bytes(*version);
        ensure!(
            version <= VERSION,
            "the model is in a newer format ({version}) than this bayeslens reads ({VERSION}): upgrade bayeslens"
        );
        ensure!(
            version == VERSION && crc32fast::hash(contents) == u32::from_le_bytes(*checksum),
            DAMAGED
        );
        let (stored, evaluation, source): (Stored, Evaluation, String) =
            postcard::from_bytes(contents).ok().context(DAMAGED)?;
        let model = stored.into_model().filter(|model| evaluation.is_sound(model.classes().len()));
        Ok(Self { model: Arc::new(model.context(DAMAGED)?), evaluation, source })
    }

    /// Whether a path holds a model, whole or not, as opposed to data.
    pub fn is_model(path: &Path) -> bool {
        let mut start = [0; MAGIC.len()];
        // Peeking at a pipe would eat the start of its data.
        path.is_file()
            && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && start == *MAGIC
    }
}
