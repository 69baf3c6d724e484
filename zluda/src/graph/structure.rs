//! A graph, and its nodes.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Weak};

use cuda_types::CUgraphEdgeData;

use super::block::Ledger;
use super::condition::{Condition, Conditional, Rule};
use super::content::ContentOf;
use super::edges::Edges;
use super::user_object::References;
use crate::base::handle::{Handle, object};
use crate::base::id::new_id;
use crate::error::Result;
use crate::locks::{Mutex, rank};

/// How deep graphs may lie inside one another.
const MAX_NESTING: usize = 128;

pub type Dependency = (Handle<Node>, CUgraphEdgeData);

pub type Content = ContentOf<Arc<Graph>>;

pub struct Graph {
    pub handle: Handle<Graph>,
    pub id: u32,
    /// How many graphs it lies inside. Only the outermost is the program's to destroy.
    depth: AtomicUsize,
    capturing: AtomicBool,
    /// A content that leaves it is dropped after the lock: it may hold the last of a kernel's code.
    pub(super) state: Mutex<State, { rank::GRAPH }>,
}

/// How a graph came to be where it is.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Standing {
    /// The program's own, or a node's copy.
    #[default]
    Plain,
    /// Handed over to a node.
    Moved,
    /// Of a conditional node.
    Body,
}

#[derive(Default)]
pub(super) struct State {
    pub standing: Standing,
    pub conditions: Vec<Arc<Condition>>,
    /// By id, and so in the order of their creation.
    pub nodes: BTreeMap<u64, Entry>,
    pub edges: Edges,
    pub user_objects: References,
    pub memory: Ledger,
    /// In a clone, by the id of each node's original.
    copies: HashMap<u64, Handle<Node>>,
}

pub(super) struct Entry {
    pub handle: Handle<Node>,
    pub content: Content,
}

/// What a node's handle names.
pub struct Node {
    graph: Weak<Graph>,
    pub id: u64,
}

object!(Graph, "graph", INVALID_VALUE);

object!(Node, "graph node", INVALID_VALUE);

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
    fn check_edge_data(&self, from: u64, to: &Content, data: CUgraphEdgeData) -> Result {
        let is_kernel = |content: &Content| matches!(content, Content::Kernel(_));
        let is_known =
            data.type_ <= 1 && data.from_port <= 2 && data.to_port == 0 && data.reserved == [0; 5];
        let joins_kernels = is_kernel(&self.nodes[&from].content) && is_kernel(to);
        let is_valid = data == CUgraphEdgeData::default() || (is_known && joins_kernels);
        ensure!(
            is_valid,
            INVALID_VALUE,
            "{data:?} does not describe an edge between these nodes"
        );
        Ok(())
    }

    /// The ids of a new node's dependencies.
    pub fn ids_of(&self, dependencies: &[Dependency]) -> Result<Vec<u64>> {
        let ids: Vec<_> =
            (dependencies.iter().map(|&(node, _)| self.id_of(node))).collect::<Result<_>>()?;
        let are_distinct = ids.len() < 2 || ids.iter().collect::<HashSet<_>>().len() == ids.len();
        ensure!(are_distinct, INVALID_VALUE, "a dependency is given twice");
        Ok(ids)
    }

    fn dependency(&self, node: u64, (from, to): (u64, u64)) -> Dependency {
        (
            self.nodes[&node].handle,
            self.edges.data(from, to).unwrap_or_default(),
        )
    }

    fn is_steered(&self) -> bool {
        let is_conditional = |entry: &Entry| matches!(entry.content, Content::Conditional(..));
        self.standing == Standing::Body
            || !self.conditions.is_empty()
            || self.nodes.values().any(is_conditional)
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

fn check_depth(depth: usize) -> Result {
    ensure!(
        depth <= MAX_NESTING,
        NOT_SUPPORTED,
        "graphs may lie at most {MAX_NESTING} deep inside one another"
    );
    Ok(())
}

impl Graph {
    pub(super) fn depth(&self) -> usize {
        self.depth.load(Ordering::Acquire)
    }

    pub fn create() -> Result<Arc<Self>> {
        Self::at_depth(0)
    }

    fn at_depth(depth: usize) -> Result<Arc<Self>> {
        check_depth(depth)?;
        Handle::create(None, |handle| Self {
            handle,
            id: new_id() as u32,
            depth: depth.into(),
            capturing: false.into(),
            state: Mutex::default(),
        })
    }

    pub fn destroy(&self) -> Result {
        ensure!(
            self.depth() == 0,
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
        ensure!(
            !original.is_steered(),
            NOT_SUPPORTED,
            "a graph with conditional nodes or handles, or a body of one, cannot be cloned"
        );
        let mut ids = HashMap::new();
        for (&id, entry) in &original.nodes {
            let (new, handle) = copy.insert(&mut state, copy.adopt(&entry.content)?)?;
            state.copies.insert(id, handle);
            ids.insert(id, new);
        }
        state.edges = original.edges.renamed(&ids);
        state.user_objects = original.user_objects.clone();
        Ok(())
    }

    /// A child graph is copied, so that it belongs to its node alone.
    fn adopt(&self, content: &Content) -> Result<Content> {
        match content {
            Content::Child(child) => child.copy_at(self.depth() + 1).map(Content::Child),
            other => Ok(other.clone()),
        }
    }

    fn insert(
        self: &Arc<Self>,
        state: &mut State,
        content: Content,
    ) -> Result<(u64, Handle<Node>)> {
        let (id, graph) = (new_id(), Arc::downgrade(self));
        let handle = Handle::new(None, Arc::new(Node { graph, id }))?;
        state.nodes.insert(id, Entry { handle, content });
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
        content: &Content,
        dependencies: &[Dependency],
    ) -> Result<Handle<Node>> {
        if let Content::Child(child) = content {
            child.check_unowned("become another's child")?;
        }
        self.add_with_own_graphs(&self.adopt(content)?, dependencies)
    }

    fn add_with_own_graphs(
        self: &Arc<Self>,
        content: &Content,
        dependencies: &[Dependency],
    ) -> Result<Handle<Node>> {
        let added = self.add_locked(&mut self.state.lock(), content, dependencies);
        added
            .map(|(_, handle)| handle)
            .inspect_err(|_| end_child(content))
    }

    pub(super) fn check_unowned(&self, action: &str) -> Result {
        ensure!(
            self.state.lock().standing == Standing::Plain,
            NOT_SUPPORTED,
            "a graph that belongs to a node cannot {action}"
        );
        Ok(())
    }

    /// The child itself becomes the node's, and is no longer the program's.
    pub fn add_moved(
        self: &Arc<Self>,
        child: Arc<Self>,
        dependencies: &[Dependency],
    ) -> Result<Handle<Node>> {
        let mut family = vec![child.clone()];
        for index in 0.. {
            let Some(member) = family.get(index).cloned() else {
                break;
            };
            ensure!(
                !Arc::ptr_eq(&member, self),
                INVALID_VALUE,
                "a graph cannot lie inside itself"
            );
            check_depth(member.depth() + self.depth() + 1)?;
            let state = member.state.lock();
            ensure!(
                !state.is_steered(),
                NOT_SUPPORTED,
                "a graph with conditional nodes or handles cannot be moved"
            );
            family.extend(
                state
                    .nodes
                    .values()
                    .flat_map(|entry| entry.content.graphs())
                    .cloned(),
            );
        }
        ensure!(
            child.depth() == 0,
            NOT_SUPPORTED,
            "the graph belongs to a node already"
        );
        let (_, node) = self.add_locked(
            &mut self.state.lock(),
            &Content::Child(child.clone()),
            dependencies,
        )?;
        child.state.lock().standing = Standing::Moved;
        for member in family {
            member.depth.fetch_add(self.depth() + 1, Ordering::AcqRel);
        }
        Ok(node)
    }

    pub fn add_condition(&self, condition: Arc<Condition>) {
        self.state.lock().conditions.push(condition);
    }

    /// Its bodies are new and empty.
    pub fn add_conditional(
        self: &Arc<Self>,
        condition: Arc<Condition>,
        rule: Rule,
        count: u32,
        dependencies: &[Dependency],
    ) -> Result<(Handle<Node>, Arc<Conditional>)> {
        let mut bodies: Vec<Arc<Self>> = Vec::new();
        for _ in 0..count {
            let body = Self::at_depth(self.depth() + 1)
                .inspect_err(|_| bodies.iter().for_each(|body| _ = body.handle.remove()))?;
            body.state.lock().standing = Standing::Body;
            bodies.push(body);
        }
        let handles = bodies.iter().map(|body| body.handle.bits()).collect();
        let conditional = Arc::new(Conditional {
            condition,
            rule,
            bodies: handles,
        });
        let content = Content::Conditional(conditional.clone(), bodies);
        Ok((
            self.add_with_own_graphs(&content, dependencies)?,
            conditional,
        ))
    }

    /// Gives the node's id too.
    pub(super) fn add_locked(
        self: &Arc<Self>,
        state: &mut State,
        content: &Content,
        dependencies: &[Dependency],
    ) -> Result<(u64, Handle<Node>)> {
        let ids = state.ids_of(dependencies)?;
        let edges = || {
            ids.iter()
                .zip(dependencies)
                .map(|(&from, &(_, data))| (from, data))
        };
        edges().try_for_each(|(from, data)| state.check_edge_data(from, content, data))?;
        let (id, handle) = self.insert(state, content.clone())?;
        edges().for_each(|(from, data)| state.edges.add(from, id, data));
        Ok((id, handle))
    }

    /// As on NVIDIA, the edges before a bad one stay.
    pub fn add_edge(&self, (from, data): Dependency, to: Handle<Node>) -> Result {
        let mut state = self.state.lock();
        let (from, to) = (state.id_of(from)?, state.id_of(to)?);
        ensure!(from != to, INVALID_VALUE, "a node cannot depend on itself");
        ensure!(
            state.edges.data(from, to).is_none(),
            INVALID_VALUE,
            "the edge exists already"
        );
        state.check_edge_data(from, &state.nodes[&to].content, data)?;
        state.edges.add(from, to, data);
        Ok(())
    }

    pub fn remove_edge(&self, (from, data): Dependency, to: Handle<Node>) -> Result {
        let mut state = self.state.lock();
        state.check_no_memory_nodes("lose an edge")?;
        let (from, to) = (state.id_of(from)?, state.id_of(to)?);
        ensure!(
            state.edges.data(from, to) == Some(data),
            INVALID_VALUE,
            "there is no such edge"
        );
        state.edges.remove(from, to);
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
        let roots = (state.nodes.iter().rev()).filter(|(id, _)| state.edges.is_root(**id));
        roots.map(|(_, entry)| entry.handle).collect()
    }

    pub fn edges(&self) -> Vec<(Dependency, Handle<Node>)> {
        let state = &*self.state.lock();
        let edges = state.nodes.keys().flat_map(|&from| {
            let edge = move |to| (state.dependency(from, (from, to)), state.nodes[&to].handle);
            state.edges.dependents(from).map(edge)
        });
        edges.collect()
    }

    pub fn has_dependents(&self, node: Handle<Node>) -> bool {
        let state = self.state.lock();
        state.id_of(node).is_ok_and(|id| !state.edges.is_leaf(id))
    }

    pub fn copy_of(&self, original: &Node) -> Result<Handle<Node>> {
        let copy = self.state.lock().copies.get(&original.id).copied();
        let copy = copy.filter(|copy| copy.is_open());
        copy.ok_or_else(|| error!(INVALID_VALUE, "the graph holds no copy of that node"))
    }

    pub fn with_user_objects<R>(&self, action: impl FnOnce(&mut References) -> R) -> R {
        action(&mut self.state.lock().user_objects)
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
        end_child(&self.content);
    }
}

/// Ends the handles of a node's own graphs.
fn end_child(content: &Content) {
    for child in content.graphs() {
        let _ = child.handle.remove();
    }
}

impl Node {
    pub fn graph(&self) -> Result<Arc<Graph>> {
        self.graph
            .upgrade()
            .ok_or_else(|| error!(INVALID_VALUE, "the node's graph has been destroyed"))
    }

    /// Reads or edits it in place.
    pub fn with_content<R>(&self, action: impl FnOnce(&mut Content) -> Result<R>) -> Result<R> {
        self.with_state(|state| action(&mut state.entry(self.id)?.content))
    }

    pub fn set_content(&self, content: &Content) -> Result {
        let mut content = self.graph()?.adopt(content)?;
        let result = self.with_content(|old| {
            content.take_over_from(old)?;
            std::mem::swap(old, &mut content);
            Ok(())
        });
        // Whichever of the two is left over.
        end_child(&content);
        result
    }

    pub fn dependencies(&self) -> Result<Vec<Dependency>> {
        self.with_state(|state| {
            let before = state.edges.dependencies(self.id);
            Ok(before
                .map(|from| state.dependency(from, (from, self.id)))
                .collect())
        })
    }

    pub fn dependents(&self) -> Result<Vec<Dependency>> {
        self.with_state(|state| {
            let after = state.edges.dependents(self.id);
            Ok(after
                .map(|to| state.dependency(to, (self.id, to)))
                .collect())
        })
    }

    pub fn destroy(&self) -> Result {
        let entry = self.with_state(|state| {
            state.check_no_memory_nodes("lose a node")?;
            state.edges.remove_node(self.id);
            Ok(state.nodes.remove(&self.id))
        })?;
        entry.iter().for_each(Entry::end);
        Ok(())
    }

    fn with_state<R>(&self, action: impl FnOnce(&mut State) -> Result<R>) -> Result<R> {
        let graph = self.graph()?;
        let mut state = graph.state.lock();
        state.entry(self.id)?;
        action(&mut state)
    }
}
