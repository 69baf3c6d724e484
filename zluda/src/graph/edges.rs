//! A graph's edges, between nodes' ids. Each node's keep the order in which they were made, and one
//! is added or removed in a time that does not grow with the others of its nodes.

use std::collections::{BTreeMap, HashMap};

use cuda_types::CUgraphEdgeData;

use crate::base::id::new_id;

#[derive(Default)]
pub struct Edges {
    /// With each one's age.
    by_ends: HashMap<(u64, u64), (u64, CUgraphEdgeData)>,
    /// The other end, by node and age.
    outgoing: BTreeMap<(u64, u64), u64>,
    incoming: BTreeMap<(u64, u64), u64>,
}

fn ends(edges: &BTreeMap<(u64, u64), u64>, node: u64) -> impl Iterator<Item = u64> {
    edges.range((node, 0)..(node + 1, 0)).map(|(_, &end)| end)
}

impl Edges {
    pub fn data(&self, from: u64, to: u64) -> Option<CUgraphEdgeData> {
        self.by_ends.get(&(from, to)).map(|(_, data)| *data)
    }

    pub fn dependencies(&self, node: u64) -> impl Iterator<Item = u64> {
        ends(&self.incoming, node)
    }

    pub fn dependents(&self, node: u64) -> impl Iterator<Item = u64> {
        ends(&self.outgoing, node)
    }

    pub fn is_root(&self, node: u64) -> bool {
        self.dependencies(node).next().is_none()
    }

    pub fn is_leaf(&self, node: u64) -> bool {
        self.dependents(node).next().is_none()
    }

    /// There is no such edge yet.
    pub fn add(&mut self, from: u64, to: u64, data: CUgraphEdgeData) {
        self.insert(from, to, new_id(), data);
    }

    fn insert(&mut self, from: u64, to: u64, age: u64, data: CUgraphEdgeData) {
        self.by_ends.insert((from, to), (age, data));
        self.outgoing.insert((from, age), to);
        self.incoming.insert((to, age), from);
    }

    pub fn remove(&mut self, from: u64, to: u64) {
        if let Some((age, _)) = self.by_ends.remove(&(from, to)) {
            self.outgoing.remove(&(from, age));
            self.incoming.remove(&(to, age));
        }
    }

    pub fn remove_node(&mut self, node: u64) {
        let incoming = self.dependencies(node).map(|from| (from, node));
        let all: Vec<_> = incoming
            .chain(self.dependents(node).map(|to| (node, to)))
            .collect();
        all.into_iter().for_each(|(from, to)| self.remove(from, to));
    }

    /// The same edges between other nodes.
    pub fn renamed(&self, ids: &HashMap<u64, u64>) -> Self {
        let mut renamed = Self::default();
        for ((from, to), &(age, data)) in &self.by_ends {
            renamed.insert(ids[from], ids[to], age, data);
        }
        renamed
    }
}
