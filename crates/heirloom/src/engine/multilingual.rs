//! The job that moves a space to the multilingual model once its user writes another language than English.

use std::time::{Duration, Instant};

use crate::space::languages::{LanguageCounts, MULTILINGUAL, UNREAD_LANGUAGE, count_languages};
use crate::store::SpaceDb;
use crate::{Purpose, Result, Space, Worked};

/// The counter that holds the time before which the model is not tried again.
const NEXT_ATTEMPT: &str = "multilingual attempt at";
/// A failure that took this long was caused by the network, and retrying it would slow down every command.
const SLOW_FAILURE: Duration = Duration::from_secs(2);
const RETRY_SECONDS: i64 = 10 * 60;

impl Space {
    /// Moves the space if it needs to move and the model loads. Loading may download it.
    pub(super) fn move_to_multilingual(
        &self,
        lock_timeout: Duration,
        worked: &mut Worked,
    ) -> Result<()> {
        let write = |body: &dyn Fn(SpaceDb<'_>) -> Result<()>| {
            self.store().write_within(lock_timeout, |db| {
                let db = db.locked_space(self.name())?;
                if db.exists() { body(db) } else { Ok(()) }
            })
        };
        if self.read(|db| Ok(db.exists() && !LanguageCounts::read(db)?.is_counted()))? {
            write(&|db| count_languages(self, db, &[]))?;
        }
        let (model, next_attempt) =
            self.read(|db| Ok((self.awaited_model(db)?, db.counter(NEXT_ATTEMPT)?)))?;
        let Some(model) = model else {
            return Ok(());
        };
        if self.now().unix_micros() < next_attempt {
            let warning = self.read(|db| self.language_warning(db))?;
            worked.warnings.extend(warning);
            return Ok(());
        }

        let started = Instant::now();
        if let Err(cause) = model.embed(&["Guten Morgen."], Purpose::Passage) {
            worked.fail(0, format!("{UNREAD_LANGUAGE} for now: {cause}"));
            if started.elapsed() >= SLOW_FAILURE {
                let retry_at = self.now().plus_seconds(RETRY_SECONDS).unix_micros();
                write(&|db| set_counter(db, NEXT_ATTEMPT, retry_at))?;
            }
            return Ok(());
        }
        write(&|db| {
            set_counter(db, MULTILINGUAL, 1)?;
            self.refresh_model_choice(db)?;
            // Delete the models that have no vectors here, with their pending jobs.
            for unused in db.models()?.iter().filter(|it| it.dimensions == 0) {
                db.delete_model(unused)?;
            }
            db.queue_embedding(model.id(), self.now())?;
            self.queue_extraction(db)
        })?;
        worked.warnings.push(format!(
            "`{}` has text in another language than English, so it now uses the multilingual model {}; \
             set `model` to choose another",
            self.name(),
            model.id()
        ));
        Ok(())
    }

    /// Lets the next work try the model, even if that failed a moment ago.
    pub(super) fn make_move_due(&self, db: SpaceDb<'_>) -> Result<()> {
        set_counter(db, NEXT_ATTEMPT, 0)
    }
}

fn set_counter(db: SpaceDb<'_>, name: &str, value: i64) -> Result<()> {
    let change = value - db.counter(name)?;
    if change != 0 {
        db.add_to_counter(name, change)?;
    }
    Ok(())
}
