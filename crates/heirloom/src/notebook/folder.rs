//! Reads a notebook's files, and replaces them without losing concurrent edits.

use std::fs::{self, File, TryLockError};
use std::io::{ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::pages::page::{Page, Section};
use crate::{Error, ErrorCode, Result};

/// The folder for state that is local to this copy. Git ignores it.
pub(super) const PRIVATE: &str = ".heirloom";
const DRAFT: &str = "draft-";
const LARGEST_FILE_BYTES: u64 = 32 << 20;
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub(super) struct Folder {
    pub root: PathBuf,
}

/// A page, and the file that it was read from.
pub(super) struct Sheet {
    pub path: String,
    pub page: Page,
    pub as_read: Page,
    bytes: Option<Vec<u8>>,
}

impl Sheet {
    pub fn new(path: String, page: Page) -> Self {
        Self {
            path,
            page,
            as_read: Page::default(),
            bytes: None,
        }
    }

    /// In UTF-8, with the line ends that the file had.
    fn encoded(&self) -> Vec<u8> {
        let old = self.bytes.as_deref().unwrap_or_default();
        let has_mark = old.starts_with(BYTE_ORDER_MARK.as_bytes()) || str::from_utf8(old).is_err();
        let mut text = self.page.to_string();
        if has_mark {
            text.insert_str(0, BYTE_ORDER_MARK);
        }
        if old.contains(&b'\r') {
            text = text.replace('\n', "\r\n");
        }
        text.into_bytes()
    }

    /// Empties a page that has only Heirloom's headings left, so that its file is deleted.
    pub fn clear_if_bare(&mut self) {
        if self.page.is_bare() {
            self.page = Page::default();
        }
    }

    pub fn is_changed(&self) -> bool {
        self.page.to_string() != self.as_read.to_string()
    }
}

impl Folder {
    pub fn at(path: &Path) -> Result<Self> {
        let root = path.canonicalize().map_err(|cause| {
            Error::new(
                ErrorCode::NotFound,
                format!("cannot read the notebook {}: {cause}", path.display()),
            )
            .with_hint(
                "`heirloom notebook init` creates one, and `heirloom notebook remove` stops syncing one",
            )
        })?;
        root.to_str()
            .ok_or_else(|| Error::invalid("folder", "has a name that is not Unicode"))?;
        Ok(Self { root })
    }

    pub fn name(&self) -> String {
        self.root.display().to_string()
    }

    pub fn fault(&self, code: ErrorCode, path: &str, what: impl std::fmt::Display) -> Error {
        Error::new(code, format!("{} {what}", self.root.join(path).display()))
    }

    /// A link that came with a clone could lead anywhere, so none is followed.
    pub fn path(&self, path: &str) -> Result<PathBuf> {
        let full = self.root.join(path);
        if full
            .ancestors()
            .take_while(|part| *part != self.root)
            .any(Path::is_symlink)
        {
            let what = "is reached through a symbolic link";
            let fault = self.fault(ErrorCode::InvalidInput, path, what);
            return Err(fault.with_hint("put the file or folder itself there"));
        }
        Ok(full)
    }

    /// Locks the notebook until the returned file is dropped.
    pub fn lock(&self) -> Result<File> {
        self.ensure_line(&format!("{PRIVATE}/.gitignore"), "*")?;
        let path = self.path(&format!("{PRIVATE}/lock"))?;
        let file = File::options()
            .create(true)
            .write(true)
            .truncate(false)
            .open(path)?;
        // Retry, because a child process briefly inherits its parent's locks while it starts.
        for _ in 0..50 {
            match file.try_lock() {
                Ok(()) => return self.drop_drafts().map(|()| file),
                Err(TryLockError::WouldBlock) => {
                    std::thread::sleep(std::time::Duration::from_millis(40))
                }
                Err(TryLockError::Error(cause)) => return Err(cause.into()),
            }
        }
        Err(self
            .fault(ErrorCode::Busy, "", "is being synced by another process")
            .with_hint("try again"))
    }

    /// Deletes temporary files left by an interrupted sync, which may contain text that has since been erased.
    fn drop_drafts(&self) -> Result<()> {
        let files = fs::read_dir(self.path(PRIVATE)?)?.flatten();
        let mut drafts = files.filter(|file| file.file_name().to_string_lossy().starts_with(DRAFT));
        Ok(drafts.try_for_each(|draft| fs::remove_file(draft.path()))?)
    }

    pub fn bytes(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let full = self.path(path)?;
        match fs::metadata(&full) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
            Ok(found) if !found.is_file() => {
                Err(self.fault(ErrorCode::InvalidInput, path, "is not a file"))
            }
            Ok(found) if found.len() > LARGEST_FILE_BYTES => {
                Err(self.fault(ErrorCode::TooLarge, path, "is larger than 32 MiB"))
            }
            _ => fs::read(full).map(Some).map_err(|cause| {
                self.fault(ErrorCode::Io, path, format_args!("cannot be read: {cause}"))
            }),
        }
    }

    pub fn sheet(&self, path: &str, sections: &[Section], anywhere: bool) -> Result<Sheet> {
        let bytes = self.bytes(path)?;
        let raw = bytes.as_deref().unwrap_or_default();
        // Writing a damaged file back would destroy the bytes that could not be read.
        let is_whole = |text: &String| {
            str::from_utf8(raw).is_ok() || !text.contains(char::REPLACEMENT_CHARACTER)
        };
        let text = crate::folders::decode(raw)
            .ok()
            .filter(is_whole)
            .ok_or_else(|| {
                self.fault(ErrorCode::InvalidInput, path, "is not text, or is damaged")
                    .with_hint("save it as UTF-8")
            })?;
        if let Some(at) = text.lines().position(is_conflict_marker) {
            let what = format!("has a merge conflict at line {}", at + 1);
            return Err(self
                .fault(ErrorCode::Conflict, path, what)
                .with_hint("resolve it, and sync again"));
        }
        let page = Page::read(&text, sections, anywhere);
        Ok(Sheet {
            path: path.into(),
            as_read: page.clone(),
            page,
            bytes,
        })
    }

    /// The names in a folder that are not hidden or links, in order, each with whether it is a folder.
    pub fn list(&self, path: &str) -> Result<Vec<(String, bool)>> {
        let entries = match fs::read_dir(self.path(path)?) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.map_err(|cause| {
                self.fault(ErrorCode::Io, path, format!("cannot be read: {cause}"))
            })?,
        };
        let mut names = Vec::new();
        for entry in entries {
            let entry = entry?;
            let kind = entry.file_type()?;
            let name = entry.file_name().into_string().ok();
            let name =
                name.filter(|name| !name.starts_with('.') && (kind.is_dir() || kind.is_file()));
            names.extend(name.map(|name| (name, kind.is_dir())));
        }
        names.sort();
        Ok(names)
    }

    /// The Markdown files below a folder.
    pub fn sheets(&self, path: &str, sections: &[Section]) -> Result<Vec<Sheet>> {
        let mut sheets = Vec::new();
        for (name, is_folder) in self.list(path)? {
            let path = format!("{path}/{name}");
            if is_folder {
                sheets.extend(self.sheets(&path, sections)?);
            } else if name.to_lowercase().ends_with(".md") {
                sheets.push(self.sheet(&path, sections, false)?);
            }
        }
        Ok(sheets)
    }

    /// Writes a sheet, or deletes its file if the page is empty. Returns false, and keeps the file, if someone has
    /// changed it since it was read.
    pub fn save(&self, sheet: &Sheet) -> Result<bool> {
        let path = self.path(&sheet.path)?;
        let draft = self.draft(&path, &sheet.encoded())?;
        let Some(as_read) = &sheet.bytes else {
            return match draft.persist_noclobber(&path) {
                Err(refused) if refused.error.kind() == ErrorKind::AlreadyExists => Ok(false),
                persisted => Ok(persisted.map(|_| true).map_err(|refused| refused.error)?),
            };
        };
        let mut old = match File::open(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(false),
            old => old?,
        };
        if contents(&mut old)? != *as_read {
            return Ok(false);
        }
        if sheet.page.lines.is_empty() {
            fs::remove_file(&path)?;
        } else {
            draft.persist(&path).map_err(|refused| refused.error)?;
        }
        // The old file is still open, so a write made between the check and the rename can be detected.
        let last = contents(&mut old)?;
        if last != *as_read {
            self.write(&sheet.path, &last)?;
        }
        Ok(last == *as_read)
    }

    pub fn json<T: DeserializeOwned>(&self, path: &str) -> Result<Option<T>> {
        let Some(bytes) = self.bytes(path)? else {
            return Ok(None);
        };
        let text = crate::encoding::decode(&bytes).unwrap_or_default();
        let value = serde_json::from_str(&text).map_err(|cause| {
            let what = format!("is damaged: {cause}");
            let error = self.fault(ErrorCode::InvalidInput, path, what);
            error.with_hint("delete it, and run `heirloom notebook init`")
        })?;
        Ok(Some(value))
    }

    pub fn write_json(&self, path: &str, value: &impl Serialize) -> Result<()> {
        let json = serde_json::to_string(value).map_err(std::io::Error::from)? + "\n";
        if self.bytes(path)?.as_deref() == Some(json.as_bytes()) {
            Ok(())
        } else {
            self.write(path, json.as_bytes())
        }
    }

    pub fn ensure_line(&self, path: &str, line: &str) -> Result<()> {
        let mut bytes = self.bytes(path)?.unwrap_or_default();
        if String::from_utf8_lossy(&bytes)
            .lines()
            .any(|old| old.trim() == line)
        {
            return Ok(());
        }
        if bytes.last().is_some_and(|last| *last != b'\n') {
            bytes.push(b'\n');
        }
        self.write(path, &[&bytes[..], line.as_bytes(), &b"\n"[..]].concat())
    }

    fn write(&self, path: &str, bytes: &[u8]) -> Result<()> {
        let path = self.path(path)?;
        let draft = self.draft(&path, bytes)?;
        draft.persist(&path).map_err(|refused| refused.error)?;
        Ok(())
    }

    /// Writes a temporary file that can replace `path`, with the same permissions.
    fn draft(&self, path: &Path, bytes: &[u8]) -> Result<tempfile::NamedTempFile> {
        let private = self.path(PRIVATE)?;
        fs::create_dir_all(&private)?;
        fs::create_dir_all(path.parent().unwrap_or(&self.root))?;
        let mut draft = tempfile::NamedTempFile::with_prefix_in(DRAFT, private)?;
        draft.write_all(bytes)?;
        if let Ok(old) = fs::metadata(path) {
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.as_file().sync_data()?;
        Ok(draft)
    }
}

fn contents(file: &mut File) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes).map(|_| bytes)
}

fn is_conflict_marker(line: &str) -> bool {
    ["<<<<<<<", ">>>>>>>"].contains(&line.split(' ').next().unwrap_or_default())
}
