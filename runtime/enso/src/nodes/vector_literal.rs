//! `[a, b, c]`.

use seaglass_engine::{Child, Description, Flow, Machine, Node, Shape, Value};

pub(crate) struct VectorLiteral {
    pub(crate) shape: Shape,
    pub(crate) items: Vec<Child>,
}

impl Node for VectorLiteral {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let length = m.integer(self.items.len() as i64);
        let vector = m.new_vector(&self.shape, length)?;
        for (index, item) in (0..).zip(&self.items) {
            m.step(|m| {
                let (item, index) = (m.execute(item)?, m.integer(index));
                m.store_item(vector, index, item);
                Ok(m.constant(Value::NULL))
            })?;
        }
        Ok(vector)
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        description.children("items", &self.items);
    }
}
