//! Graphs. They are ours and not HIP's, so that a node goes the way of the call that it stands for:
//! with the same checks, the same routes and the same formats.

pub mod dot;
mod executable;
pub mod memory;
mod operation;
mod plan;
pub mod user_object;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use cuda_types::{CUgraphEdgeData, CUresult};
pub use executable::Executable;
pub use operation::{KernelCall, Operation};
use parking_lot::Mutex;
use user_object::Keepers;

use super::handle::{Handle, Object};
use super::new_id;
use crate::error::Result;

/// How deep graphs may lie inside one another.
const MAX_NESTING: usize = 128;

pub type Dependency = (Handle<Node>, CUgraphEdgeData);

pub struct Graph {
    pub handle: Handle<Graph>,
    /// How many graphs it lies inside. Only the outermost is the program's to destroy.
    depth: usize,
    capturing: AtomicBool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// By id, and so in the order of their creation.
    nodes: BTreeMap<u64, Entry>,
    edges: HashMap<(u64, u64), CUgraphEdgeData>,
    /// In a clone, by the id of each node's original.
    copies: HashMap<u64, Handle<Node>>,
    keepers: Keepers,
    memory: memory::Ledger,
}

struct Entry {
    handle: Handle<Node>,
    operation: Operation,
    before: Vec<u64>,
    after: Vec<u64>,
}

/// What a node's handle names.
pub struct Node {
    graph: Weak<Graph>,
    id: u64,
}

impl Object for Graph {
    const NAME: &'static str = "graph";
    const INVALID: CUresult = CUresult::CUDA_ERROR_INVALID_VALUE;
}

impl Object for Node {
    const NAME: &'static str = "graph node";
    const INVALID: CUresult = CUresult::CUDA_ERROR_INVALID_VALUE;
}

impl State {
    fn entry(&mut self, id: u64) -> Result<&mut Entry> {
        self.nodes
            .get_mut(&id)
            .ok_or_else(|| error!(INVALID_VALUE, "the node has been destroyed"))
    }

    fn id_of(&self, node: Handle<Node>) -> Result<u64> {
        let id = node.get()?.id;
        ensure!(
            self.nodes.contains_key(&id),
            INVALID_VALUE,
            "node {node:?} belongs to another graph"
        );
        Ok(id)
    }

    /// An edge that would let a kernel start early is kept as given, and run as a full one.
    fn check_edge_data(&self, from: u64, to: &Operation, data: CUgraphEdgeData) -> Result {
        let is_kernel = |operation: &Operation| matches!(operation, Operation::Kernel(_));
        let is_known =
            data.type_ <= 1 && data.from_port <= 2 && data.to_port == 0 && data.reserved == [0; 5];
        let joins_kernels = is_kernel(&self.nodes[&from].operation) && is_kernel(to);
        let is_valid = data == CUgraphEdgeData::default() || (is_known && joins_kernels);
        ensure!(
            is_valid,
            INVALID_VALUE,
            "{data:?} does not describe an edge between these nodes"
        );
        Ok(())
    }

    fn link(&mut self, from: u64, to: u64, data: CUgraphEdgeData) -> Result {
        self.edges.insert((from, to), data);
        self.entry(from)?.after.push(to);
        self.entry(to)?.before.push(from);
        Ok(())
    }

    fn unlink(&mut self, from: u64, to: u64) {
        self.edges.remove(&(from, to));
        self.nodes
            .entry(from)
            .and_modify(|entry| entry.after.retain(|&id| id != to));
        self.nodes
            .entry(to)
            .and_modify(|entry| entry.before.retain(|&id| id != from));
    }

    fn check_no_memory_nodes(&self, action: &str) -> Result {
        ensure!(
            self.memory.is_empty(),
            NOT_SUPPORTED,
            "a graph that allocates or frees memory cannot {action}"
        );
        Ok(())
    }
}

impl Graph {
    pub fn create() -> Result<Arc<Self>> {
        Self::at_depth(0)
    }

    fn at_depth(depth: usize) -> Result<Arc<Self>> {
        ensure!(
            depth <= MAX_NESTING,
            NOT_SUPPORTED,
            "graphs may lie at most {MAX_NESTING} deep inside one another"
        );
        Handle::create(None, |handle| Self {
            handle,
            depth,
            capturing: false.into(),
            state: Mutex::default(),
        })
    }

    pub fn destroy(&self) -> Result {
        ensure!(
            self.depth == 0,
            INVALID_VALUE,
            "the graph belongs to a node of another"
        );
        ensure!(
            !self.capturing.load(Ordering::Acquire),
            ILLEGAL_STATE,
            "a capture is adding to the graph"
        );
        self.handle.remove().map(drop)
    }

    /// Gives the previous value.
    pub fn set_capturing(&self, capturing: bool) -> bool {
        self.capturing.swap(capturing, Ordering::AcqRel)
    }

    pub fn duplicate(&self) -> Result<Arc<Self>> {
        self.copy_at(0)
    }

    fn copy_at(&self, depth: usize) -> Result<Arc<Self>> {
        let copy = Self::at_depth(depth)?;
        self.copy_into(&copy)
            .inspect_err(|_| _ = copy.handle.remove())?;
        Ok(copy)
    }

    fn copy_into(&self, copy: &Arc<Self>) -> Result {
        let (original, mut state) = (self.state.lock(), copy.state.lock());
        original.check_no_memory_nodes("be cloned or become a child")?;
        let mut ids = HashMap::new();
        for (&id, entry) in &original.nodes {
            let operation = copy.adopt(entry.operation.clone())?;
            let (new, handle) = copy.insert(&mut state, operation)?;
            state.copies.insert(id, handle);
            ids.insert(id, new);
        }
        for (id, entry) in &original.nodes {
            let copied = state.entry(ids[id])?;
            copied.before = entry.before.iter().map(|id| ids[id]).collect();
            copied.after = entry.after.iter().map(|id| ids[id]).collect();
        }
        state.edges = original
            .edges
            .iter()
            .map(|((from, to), data)| ((ids[from], ids[to]), *data))
            .collect();
        state.keepers = original.keepers.clone();
        Ok(())
    }

    /// A child graph is copied, so that it belongs to its node alone.
    fn adopt(&self, operation: Operation) -> Result<Operation> {
        match operation {
            Operation::Child(child) => child.copy_at(self.depth + 1).map(Operation::Child),
            other => Ok(other),
        }
    }

    fn insert(
        self: &Arc<Self>,
        state: &mut State,
        operation: Operation,
    ) -> Result<(u64, Handle<Node>)> {
        let id = new_id();
        let handle = Handle::new(
            None,
            Arc::new(Node {
                graph: Arc::downgrade(self),
                id,
            }),
        )?;
        state.nodes.insert(
            id,
            Entry {
                handle,
                operation,
                before: Vec::new(),
                after: Vec::new(),
            },
        );
        Ok((id, handle))
    }

    pub fn check_members(&self, dependencies: &[Dependency]) -> Result {
        let state = self.state.lock();
        dependencies
            .iter()
            .try_for_each(|&(node, _)| state.id_of(node).map(drop))
    }

    pub fn add(
        self: &Arc<Self>,
        operation: Operation,
        dependencies: &[Dependency],
    ) -> Result<Handle<Node>> {
        let operation = self.adopt(operation)?;
        self.add_with(dependencies, |_, _| Ok(operation.clone()))
            .inspect_err(|_| operation.end_child())
    }

    /// `make` gets the ids of the dependencies, once they are known to be good.
    fn add_with(
        self: &Arc<Self>,
        dependencies: &[Dependency],
        make: impl FnOnce(&mut State, &[u64]) -> Result<Operation>,
    ) -> Result<Handle<Node>> {
        let mut state = self.state.lock();
        let ids: Vec<_> = dependencies
            .iter()
            .map(|&(node, _)| state.id_of(node))
            .collect::<Result<_>>()?;
        let are_distinct = ids.len() < 2 || ids.iter().collect::<HashSet<_>>().len() == ids.len();
        ensure!(are_distinct, INVALID_VALUE, "a dependency is given twice");
        let operation = make(&mut state, &ids)?;
        let edges = || {
            ids.iter()
                .zip(dependencies)
                .map(|(&from, &(_, data))| (from, data))
        };
        edges().try_for_each(|(from, data)| state.check_edge_data(from, &operation, data))?;
        let (id, handle) = self.insert(&mut state, operation)?;
        edges().try_for_each(|(from, data)| state.link(from, id, data))?;
        memory::note(&mut state, id);
        Ok(handle)
    }

    /// As on NVIDIA, the edges before a bad one stay.
    pub fn add_edge(&self, (from, data): Dependency, to: Handle<Node>) -> Result {
        let mut state = self.state.lock();
        let (from, to) = (state.id_of(from)?, state.id_of(to)?);
        ensure!(from != to, INVALID_VALUE, "a node cannot depend on itself");
        ensure!(
            !state.edges.contains_key(&(from, to)),
            INVALID_VALUE,
            "the edge exists already"
        );
        state.check_edge_data(from, &state.nodes[&to].operation, data)?;
        state.link(from, to, data)
    }

    pub fn remove_edge(&self, (from, data): Dependency, to: Handle<Node>) -> Result {
        let mut state = self.state.lock();
        state.check_no_memory_nodes("lose an edge")?;
        let (from, to) = (state.id_of(from)?, state.id_of(to)?);
        ensure!(
            state.edges.get(&(from, to)) == Some(&data),
            INVALID_VALUE,
            "there is no such edge"
        );
        state.unlink(from, to);
        Ok(())
    }

    pub fn nodes(&self) -> Vec<Handle<Node>> {
        self.state
            .lock()
            .nodes
            .values()
            .map(|entry| entry.handle)
            .collect()
    }

    /// The newest first, as on NVIDIA.
    pub fn roots(&self) -> Vec<Handle<Node>> {
        let state = self.state.lock();
        state
            .nodes
            .values()
            .rev()
            .filter(|entry| entry.before.is_empty())
            .map(|entry| entry.handle)
            .collect()
    }

    pub fn edges(&self) -> Vec<(Dependency, Handle<Node>)> {
        let state = &*self.state.lock();
        let edges = state.nodes.iter().flat_map(|(&from, entry)| {
            let edge = move |&to: &u64| {
                (
                    (entry.handle, state.edges[&(from, to)]),
                    state.nodes[&to].handle,
                )
            };
            entry.after.iter().map(edge)
        });
        edges.collect()
    }

    pub fn has_dependents(&self, node: Handle<Node>) -> bool {
        let state = self.state.lock();
        state
            .id_of(node)
            .is_ok_and(|id| !state.nodes[&id].after.is_empty())
    }

    pub fn copy_of(&self, original: &Node) -> Result<Handle<Node>> {
        let copy = self.state.lock().copies.get(&original.id).copied();
        let copy = copy.filter(|copy| copy.find().is_some());
        copy.ok_or_else(|| error!(INVALID_VALUE, "the graph holds no copy of that node"))
    }

    pub fn keepers<R>(&self, action: impl FnOnce(&mut Keepers) -> R) -> R {
        action(&mut self.state.lock().keepers)
    }
}

impl Drop for Graph {
    fn drop(&mut self) {
        self.state.get_mut().nodes.values().for_each(Entry::end);
    }
}

impl Entry {
    fn end(&self) {
        let _ = self.handle.remove();
        self.operation.end_child();
    }
}

impl Node {
    fn graph(&self) -> Result<Arc<Graph>> {
        self.graph
            .upgrade()
            .ok_or_else(|| error!(INVALID_VALUE, "the node's graph has been destroyed"))
    }

    /// Reads or edits its operation in place.
    pub fn with_operation<R>(&self, action: impl FnOnce(&mut Operation) -> Result<R>) -> Result<R> {
        action(&mut self.graph()?.state.lock().entry(self.id)?.operation)
    }

    pub fn set_operation(&self, operation: Operation) -> Result {
        let mut operation = self.graph()?.adopt(operation)?;
        let result = self.with_operation(|old| {
            operation.take_over_from(old)?;
            std::mem::swap(old, &mut operation);
            Ok(())
        });
        // Whichever of the two is left over.
        operation.end_child();
        result
    }

    pub fn dependencies(&self) -> Result<Vec<Dependency>> {
        self.neighbours(|entry| &entry.before, |other| (other, self.id))
    }

    pub fn dependents(&self) -> Result<Vec<Dependency>> {
        self.neighbours(|entry| &entry.after, |other| (self.id, other))
    }

    fn neighbours(
        &self,
        list: fn(&Entry) -> &Vec<u64>,
        edge: impl Fn(u64) -> (u64, u64),
    ) -> Result<Vec<Dependency>> {
        let graph = self.graph()?;
        let mut state = graph.state.lock();
        let ids = list(state.entry(self.id)?).clone();
        Ok(ids
            .into_iter()
            .map(|id| (state.nodes[&id].handle, state.edges[&edge(id)]))
            .collect())
    }

    pub fn destroy(&self) -> Result {
        let graph = self.graph()?;
        let mut state = graph.state.lock();
        state.check_no_memory_nodes("lose a node")?;
        if let Some(entry) = state.nodes.remove(&self.id) {
            entry
                .before
                .iter()
                .for_each(|&from| state.unlink(from, self.id));
            entry.after.iter().for_each(|&to| state.unlink(self.id, to));
            entry.end();
        }
        Ok(())
    }
}
