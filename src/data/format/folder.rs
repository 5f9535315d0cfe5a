//! A folder with a folder for each class, and in those a file for each text.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{Layout, Reader, Request, is_binary};
use crate::Progress;
use crate::data::account::counted;
use crate::data::rows::{Flaw, Rows};
use crate::data::{Input, ReadOptions, feed, limits};

/// Every file at any depth, in order of path, but for those that a system hides.
pub fn files_under(root: &Path) -> Result<Vec<PathBuf>> {
    let (mut files, mut folders) = (Vec::new(), vec![root.to_path_buf()]);
    while let Some(folder) = folders.pop() {
        let unlisted = || format!("cannot list {}", folder.display());
        for entry in folder.read_dir().with_context(unlisted)? {
            let entry = entry.with_context(unlisted)?;
            let name = entry.file_name().to_string_lossy().to_lowercase();
            if name.starts_with('.') || ["__macosx", "thumbs.db", "desktop.ini"].contains(&&*name) {
                continue;
            }
            // A class folder may be a link. Deeper links are not followed, as they could loop.
            let is_folder =
                entry.file_type()?.is_dir() || (folder == root && entry.path().is_dir());
            if is_folder { &mut folders } else { &mut files }.push(entry.path());
        }
    }
    files.sort_unstable();
    Ok(files)
}

pub struct Folder {
    root: PathBuf,
    files: std::vec::IntoIter<PathBuf>,
    options: ReadOptions,
    notices: Vec<String>,
    bytes: Vec<u8>,
}

impl Folder {
    pub fn open(root: &Path, request: Request) -> Result<Self> {
        feed::encoding(request.options)?;
        let (beside, mut files): (Vec<_>, Vec<_>) =
            files_under(root)?.into_iter().partition(|file| file.parent() == Some(root));
        let mut notices = Vec::new();
        if request.is_stream {
            files.splice(0..0, beside);
        } else {
            ensure!(
                !files.is_empty(),
                "it has no class folders. Put each class's texts in a folder of their own, or \
                 name the files to read"
            );
            let train = root.join("train");
            let depth = |file: &PathBuf| Some(file.strip_prefix(&train).ok()?.iter().count());
            ensure!(
                !files.iter().any(|file| depth(file) > Some(1)),
                "it is split into parts that hold the classes. Open {} instead, and give another \
                 part to --test",
                train.display()
            );
            notices.extend(beside.first().map(|first| {
                let count = counted(beside.len(), "file");
                format!("left out {count} beside the class folders (first: {})", first.display())
            }));
        }
        let (root, options) = (root.to_path_buf(), request.options.clone());
        Ok(Folder { root, files: files.into_iter(), options, notices, bytes: Vec::new() })
    }

    fn load(&mut self, file: &Path) -> Result<()> {
        ensure!(file.is_file(), "not a regular file");
        let (bytes, _) = feed::open(&Input::Path(file.into()), &Progress::new())?;
        let mut bytes = feed::decode(bytes, &self.options)?.take(limits::ROW_BYTES as u64 + 1);
        bytes.read_to_end(&mut self.bytes)?;
        Ok(())
    }
}

impl Reader for Folder {
    fn read(&mut self, rows: &mut Rows) -> Result<bool> {
        let Some(file) = self.files.next() else { return Ok(false) };
        self.bytes.clear();
        let is_text = self.load(&file).is_ok() && !is_binary(&self.bytes);
        limits::check_row(self.bytes.len(), 1).with_context(|| file.display().to_string())?;
        let (text, flaw) = match feed::utf8(&self.bytes, 1) {
            Ok(text) if is_text => (text, None),
            Err(_) if is_text && !self.bytes.contains(&0) => ("", Some(Flaw::NotUtf8)),
            _ => ("", Some(Flaw::NotText)),
        };
        let folder = file.parent().and_then(|parent| parent.strip_prefix(&self.root).ok());
        let class = folder.and_then(|folder| folder.iter().next()).unwrap_or_default();
        rows.push(1, flaw, [&class.to_string_lossy(), text, &file.to_string_lossy()])?;
        Ok(true)
    }

    fn layout(&self) -> Layout {
        let names = ["label", "text", "file"].map(String::from).into();
        Layout { names, is_unnamed: false, file_column: Some(2), notices: self.notices.clone() }
    }
}
