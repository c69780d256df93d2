//! Many short lists of indices in one allocation: the adjacency lists of a graph.

use std::ops::Index;

/// A list of values for each key from 0 up.
#[derive(Clone, Debug, Default)]
pub struct Lists {
    starts: Vec<usize>,
    values: Vec<usize>,
}

impl Lists {
    /// Groups `(key, value)` pairs by key, keeping their order.
    ///
    /// # Panics
    /// If a key is not below `keys`.
    pub fn new(keys: usize, pairs: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let pairs: Vec<_> = pairs.into_iter().collect();
        let mut starts = vec![0; keys + 1];
        for &(key, _) in &pairs {
            starts[key] += 1;
        }
        for key in 0..keys {
            starts[key + 1] += starts[key];
        }
        let mut values = vec![0; pairs.len()];
        for &(key, value) in pairs.iter().rev() {
            starts[key] -= 1;
            values[starts[key]] = value;
        }
        Lists { starts, values }
    }

    /// Visits each key that the roots lead to, once, after those in its list. A cycle is entered
    /// at whichever key is met first. Every value must itself be a key.
    pub fn post_order(&self, roots: impl IntoIterator<Item = usize>, mut visit: impl FnMut(usize)) {
        let mut seen = vec![false; self.starts.len()];
        let mut path = Vec::new();
        for root in roots {
            if !std::mem::replace(&mut seen[root], true) {
                path.push((root, self[root].iter()));
            }
            while let Some((key, rest)) = path.last_mut() {
                if let Some(&next) = rest.find(|&&next| !seen[next]) {
                    seen[next] = true;
                    path.push((next, self[next].iter()));
                } else {
                    visit(*key);
                    path.pop();
                }
            }
        }
    }
}

impl Index<usize> for Lists {
    type Output = [usize];

    #[inline]
    fn index(&self, key: usize) -> &[usize] {
        &self.values[self.starts[key]..self.starts[key + 1]]
    }
}
