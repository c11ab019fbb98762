//! Stores of filler, built through the public interface and kept between runs.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use heirloom::{Engine, Message, Recall, Sleep, Space};

use super::derived::Derived;
use super::filler::{self, Text};
use crate::Result;
use crate::bench::{Bench, SPACE, open};
use crate::data::Set;

pub struct Stores<'a> {
    pub bench: &'a Bench,
    pub texts: Vec<Text>,
    pub questions: Vec<&'a str>,
    name: &'a str,
    folder: PathBuf,
    derived: OnceCell<Arc<Derived>>,
}

impl<'a> Stores<'a> {
    pub fn new(bench: &'a Bench, set: &'a Set, cache: &Path) -> Result<Self> {
        let folder = std::path::absolute(cache.join("stores"))?;
        std::fs::create_dir_all(&folder)?;
        let questions = set.histories.iter().flat_map(|history| &history.questions);
        let mut questions: Vec<&str> = questions
            .map(|question| question.question.as_str())
            .collect();
        fastrand::Rng::with_seed(1).shuffle(&mut questions);
        Ok(Self {
            bench,
            texts: filler::texts(set),
            questions,
            name: &set.name,
            folder,
            derived: OnceCell::new(),
        })
    }

    pub fn derived(&self) -> Result<Arc<Derived>> {
        if let Some(derived) = self.derived.get() {
            return Ok(derived.clone());
        }
        let derived = Arc::new(Derived::learn(&*self.bench.cached, &self.texts)?);
        Ok(self.derived.get_or_init(|| derived).clone())
    }

    /// A store whose one space has so many messages.
    pub fn file(&self, size: usize) -> Result<PathBuf> {
        let file = self.folder.join(format!("{}-{size}.db", self.name));
        if !file.exists() {
            let partial = file.with_extension("partial");
            let started = Instant::now();
            self.fill(&open(&partial, self.derived()?)?, SPACE, size, 0)?;
            std::fs::rename(partial, &file)?;
            eprintln!("built {} in {:.0?}", file.display(), started.elapsed());
        }
        Ok(file)
    }

    /// A copy to write to. It is on the disk already, so that writing it there slows no measurement.
    pub fn copy(&self, size: usize, folder: &Path) -> Result<PathBuf> {
        let copy = folder.join(format!("{size}.db"));
        std::fs::copy(self.file(size)?, &copy)?;
        std::fs::File::options()
            .write(true)
            .open(&copy)?
            .sync_all()?;
        Ok(copy)
    }

    /// Its space, with the real model.
    pub fn space(&self, size: usize) -> Result<Space> {
        Ok(self.open(self.file(size)?)?.space(SPACE)?)
    }

    pub fn open(&self, location: impl AsRef<Path>) -> Result<Engine> {
        open(location, self.bench.model.clone())
    }

    /// `engine` has the derived vectors. One seed gives the same messages again, so this can go on where it stopped.
    pub fn fill(&self, engine: &Engine, name: &str, size: usize, seed: u64) -> Result<()> {
        let space = engine.space(name)?;
        let mut messages = filler::messages(&self.texts, size, seed).peekable();
        while messages.peek().is_some() {
            space.record(&messages.by_ref().take(10_000).collect::<Vec<Message>>())?;
        }
        match space.sleep(&Sleep::default())? {
            slept if slept.pending_jobs > 0 => {
                Err(format!("jobs are left: {}", slept.warnings.join("; ")).into())
            }
            _ => Ok(()),
        }
    }
}

/// A recall that fell back to keywords, or found nothing, would be quick for the wrong reason.
pub fn recall(space: &Space, question: &str) -> Result<()> {
    let mut request = Recall::new(question);
    request.peek = true;
    let recalled = space.recall(&request)?;
    if !recalled.warnings.is_empty() || recalled.hits.is_empty() {
        return Err(format!("\"{question}\" had no full answer: {:?}", recalled.warnings).into());
    }
    Ok(())
}
