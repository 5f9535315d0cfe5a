//! Remembers a stage's last few results, so that a change redoes only the stages that it touches.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub struct Cache<K, V> {
    capacity: usize,
    /// The most recently used comes last.
    entries: Mutex<Vec<(K, Arc<V>)>>,
}

impl<K: PartialEq, V> Cache<K, V> {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, entries: Mutex::default() }
    }

    /// The value for `key`, made now if it is not remembered. A failure leaves nothing behind.
    pub fn get<E>(&self, key: K, make: impl FnOnce() -> Result<V, E>) -> Result<Arc<V>, E> {
        let mut entries = self.entries();
        let found =
            entries.iter().position(|(known, _)| *known == key).map(|at| entries.remove(at));
        // Room is made first, so that the old value and the new are never both in memory.
        let surplus = (entries.len() + 1).saturating_sub(self.capacity);
        entries.drain(..surplus);
        drop(entries);
        let value = match found {
            Some((_, value)) => value,
            None => Arc::new(make()?),
        };
        self.entries().push((key, Arc::clone(&value)));
        Ok(value)
    }

    /// The value for `key`, if it is remembered.
    pub fn find(&self, key: &K) -> Option<Arc<V>> {
        self.entries().iter().find(|(known, _)| known == key).map(|(_, value)| Arc::clone(value))
    }

    fn entries(&self) -> MutexGuard<'_, Vec<(K, Arc<V>)>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_recently_used_value_goes_first() {
        let cache = Cache::new(2);
        let get = |key, value| *cache.get(key, || Ok::<_, ()>(value)).unwrap();
        assert_eq!([get('a', 1), get('b', 2), get('a', 3), get('c', 4)], [1, 2, 1, 4]);
        assert_eq!([get('a', 5), get('b', 6)], [1, 6]);
    }
}
