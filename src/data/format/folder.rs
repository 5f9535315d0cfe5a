//! A folder with a folder for each class, and in those a file for each text.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::{Layout, Reader, Request, is_binary};
use crate::Progress;
use crate::counting::counted;
use crate::data::rows::{Flaw, Rows};
use crate::data::{Input, ReadOptions, feed, limits};

const FILES_AT_ONCE: usize = 16;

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
    files.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    Ok(files)
}

pub struct Folder {
    root: PathBuf,
    files: std::vec::IntoIter<PathBuf>,
    options: ReadOptions,
    notices: Vec<String>,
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
        Ok(Folder { root, files: files.into_iter(), options, notices })
    }

    fn load(&self, file: &Path) -> Result<Vec<u8>> {
        let found = file.metadata()?;
        ensure!(found.is_file(), "not a regular file");
        let most = limits::ROW_BYTES as u64 + 1;
        let mut text = Vec::with_capacity(found.len().min(most) as usize + 1);
        let (bytes, _) = feed::open(&Input::Path(file.into()), &Progress::new())?;
        feed::decode(bytes, &self.options)?.take(most).read_to_end(&mut text)?;
        Ok(text)
    }

    fn push(&self, file: &Path, bytes: Option<Vec<u8>>, rows: &mut Rows) -> Result<()> {
        let size = bytes.as_ref().map_or(0, Vec::len);
        limits::check_row(size, 1).with_context(|| file.display().to_string())?;
        let bytes = bytes.as_deref().filter(|bytes| !is_binary(bytes));
        let (text, flaw) = match bytes.map(|bytes| (bytes, feed::utf8(bytes, 1))) {
            Some((_, Ok(text))) => (text, None),
            Some((bytes, Err(_))) if !bytes.contains(&0) => ("", Some(Flaw::NotUtf8)),
            _ => ("", Some(Flaw::NotText)),
        };
        let folder = file.parent().and_then(|parent| parent.strip_prefix(&self.root).ok());
        let class = folder.and_then(|folder| folder.iter().next()).unwrap_or_default();
        rows.push(1, flaw, [&class.to_string_lossy(), text, &file.to_string_lossy()])
    }
}

impl Reader for Folder {
    fn read(&mut self, rows: &mut Rows) -> Result<bool> {
        let files: Vec<PathBuf> = self.files.by_ref().take(FILES_AT_ONCE).collect();
        let texts: Vec<_> = files.par_iter().map(|file| self.load(file).ok()).collect();
        for (file, bytes) in files.iter().zip(texts) {
            self.push(file, bytes, rows)?;
        }
        Ok(!files.is_empty())
    }

    fn layout(&self) -> Layout {
        let names = ["label", "text", "file"].map(String::from).into();
        Layout { names, is_unnamed: false, file_column: Some(2), notices: self.notices.clone() }
    }
}
