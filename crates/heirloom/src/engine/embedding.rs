//! The job that gives passages their vectors. No transaction is open while the model runs.

use crate::space::{Batch, Step, Worked};
use crate::store::index::Model;
use crate::store::{SpaceDb, Urgency};
use crate::{EmbedError, Embedder, Embedding, Kind, Purpose, Result, Space};

/// A passage's number, and the text to embed for it.
type Input = (i64, String);

impl Space {
    pub(crate) fn embed_batch(&self, batch: Batch, worked: &mut Worked) -> Result<Step> {
        self.embed_next(Urgency::Any, batch, worked)
    }

    pub(super) fn embed_next(
        &self,
        urgency: Urgency,
        batch: Batch,
        worked: &mut Worked,
    ) -> Result<Step> {
        let Some(embedder) = self.embedder() else {
            return Ok(Step::Stop);
        };
        let (space_id, model, behind) = self.read(|db| {
            let model = db.model(embedder.id())?;
            let behind = db.has_unqueued(model.as_ref())?;
            Ok((db.id, model, behind))
        })?;
        if behind {
            self.store().write_within(batch.lock_timeout, |db| {
                let db = db.locked_space(self.name())?;
                if db.exists() {
                    db.queue_embedding(embedder.id(), self.now())
                } else {
                    Ok(())
                }
            })?;
            return Ok(Step::Again);
        }
        let Some(model) = model else {
            return Ok(Step::Stop);
        };
        let claimed = self.claim_of(urgency, model.queue(), batch)?;
        if claimed.is_empty() {
            return Ok(Step::Stop);
        }
        let has_judge = self.reader().has_model();
        let (mut inputs, facts) = self.read(|db| inputs(db, &claimed, has_judge))?;
        let mut results = embed_each(embedder, &inputs);
        results.extend(embed_each(
            &self.fact_embeddings.in_front_of(embedder),
            &facts,
        ));
        inputs.extend(facts);
        // Meanwhile the space may have been erased and made again, with other passages under these numbers.
        self.change(|db| {
            if db.id == space_id {
                self.save_vectors(db, embedder, &inputs, &results, worked)
            } else {
                Ok(())
            }
        })?;
        let is_down = results
            .iter()
            .any(|result| matches!(result, Err(EmbedError::Unavailable(_))));
        Ok(if is_down { Step::Stop } else { Step::Again })
    }

    fn save_vectors(
        &self,
        db: SpaceDb<'_>,
        embedder: &dyn Embedder,
        inputs: &[Input],
        results: &[Result<Embedding, EmbedError>],
        worked: &mut Worked,
    ) -> Result<()> {
        // The space may have moved to another model meanwhile.
        let Some(mut model) = db.model(embedder.id())? else {
            return Ok(());
        };
        let mut embedded = Vec::new();
        for ((passage, text), result) in inputs.iter().zip(results) {
            match result
                .as_ref()
                .map_err(ToString::to_string)
                .and_then(|embedding| fit(&mut model, embedding))
            {
                Ok(embedding) => embedded.push((*passage, text.as_str(), embedding)),
                Err(cause) => {
                    db.fail_jobs(model.queue(), &[*passage], &cause, self.now())?;
                    worked.fail(1, format!("some memories are found by keyword only until they are embedded: {cause}"));
                }
            }
        }
        let owed = db.finish_jobs(
            model.queue(),
            &embedded.iter().map(|entry| entry.0).collect::<Vec<_>>(),
        )?;
        embedded.retain(|entry| owed.contains(&entry.0));
        worked.done += embedded.len() as u64;
        db.save_model(&model)?;
        db.insert_vectors(&model, &embedded)
    }
}

/// The inputs of these passages, and apart from them those of the facts that the judge will compare.
///
/// Those have no speaker's name, which would make any two facts of one person look alike.
fn inputs(db: SpaceDb<'_>, nums: &[i64], has_judge: bool) -> Result<(Vec<Input>, Vec<Input>)> {
    let passages = db.passages(nums)?;
    let items = db.items(
        &passages
            .iter()
            .map(|passage| passage.item)
            .collect::<Vec<_>>(),
    )?;
    let (mut others, mut facts) = (Vec::new(), Vec::new());
    for passage in &passages {
        let text = passage.text_in(&items).to_owned();
        let memory = passage.item_in(&items).map(|item| &item.memory);
        if has_judge && memory.is_some_and(|memory| memory.kind == Kind::Fact) {
            facts.push((passage.num, text));
        } else if let Some(speaker) = memory.and_then(|memory| memory.speaker.as_ref()) {
            others.push((passage.num, format!("{speaker}: {text}")));
        } else {
            others.push((passage.num, text));
        }
    }
    Ok((others, facts))
}

/// Halves a refused batch until the texts at fault stand alone, so that they hold up no others.
fn embed_each(embedder: &dyn Embedder, inputs: &[Input]) -> Vec<Result<Embedding, EmbedError>> {
    if inputs.is_empty() {
        return Vec::new();
    }
    let texts: Vec<&str> = inputs.iter().map(|(_, text)| text.as_str()).collect();
    match embedder.embed(&texts, Purpose::Passage) {
        Ok(embeddings) if embeddings.len() == texts.len() => {
            embeddings.into_iter().map(Ok).collect()
        }
        Ok(embeddings) => {
            let cause = format!(
                "{} gave {} vectors for {} texts",
                embedder.id(),
                embeddings.len(),
                texts.len()
            );
            vec![Err(EmbedError::Unavailable(cause)); texts.len()]
        }
        Err(EmbedError::Refused(_)) if inputs.len() > 1 => inputs
            .chunks(inputs.len().div_ceil(2))
            .flat_map(|half| embed_each(embedder, half))
            .collect(),
        Err(cause) => vec![Err(cause); texts.len()],
    }
}

/// The first sound vector fixes the model's dimensions.
fn fit<'a>(model: &mut Model, embedding: &'a Embedding) -> Result<&'a Embedding, String> {
    let length = embedding.vector.len();
    if length == 0 || !embedding.vector.iter().all(|x| x.is_finite()) {
        return Err(format!(
            "{} gave a vector that is empty or not finite",
            model.name
        ));
    }
    if model.dimensions == 0 {
        model.dimensions = length;
    }
    if length != model.dimensions {
        return Err(format!(
            "{} gave {length} dimensions, and before it gave {}",
            model.name, model.dimensions
        ));
    }
    Ok(embedding)
}
