//! A copy of a stream's batch, which a worker can keep while the next is read.

pub struct Batch {
    text: String,
    /// Where each cell starts, and then where the last ends.
    bounds: Vec<usize>,
    width: usize,
    text_columns: Vec<usize>,
}

impl Batch {
    pub fn copy(batch: &bayeslens::data::Batch, text_columns: &[usize]) -> Batch {
        let (mut text, mut bounds) = (String::new(), vec![0]);
        for cell in (0..batch.len()).flat_map(|row| batch.cells(row)) {
            text.push_str(cell);
            bounds.push(text.len());
        }
        Batch { text, bounds, width: batch.cells(0).count(), text_columns: text_columns.into() }
    }

    pub fn len(&self) -> usize {
        (self.bounds.len() - 1) / self.width.max(1)
    }

    pub fn cells(&self, row: usize) -> impl Iterator<Item = &str> {
        (0..self.width).map(move |column| self.cell(row, column))
    }

    pub fn texts(&self, row: usize) -> impl Iterator<Item = &str> {
        self.text_columns.iter().map(move |&column| self.cell(row, column))
    }

    fn cell(&self, row: usize, column: usize) -> &str {
        let cell = row * self.width + column;
        &self.text[self.bounds[cell]..self.bounds[cell + 1]]
    }
}
