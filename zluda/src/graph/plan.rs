//! A graph as a flat list of steps, each after all that it depends on.
//!
//! The order comes from the graph's shape alone, so two graphs of one shape give steps that pair up.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use cuda_types::{CUgraphExecUpdateResult as Reason, CUgraphInstantiateResult as Outcome};

use super::structure::{Content, Graph, Node, State};
use super::user_object::References;
use crate::base::handle::Handle;
use crate::error::{Error, Result};
use crate::resources::copy::{Timing, Transfer};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Node,
    /// Comes before every step of a graph.
    Start,
    /// Comes after every step of a graph, whose start is this many steps back.
    Finish(usize),
}

#[derive(Clone)]
pub struct Step {
    /// The node's id and handle. A child graph's are on its finish.
    pub node: Option<(u64, Handle<Node>)>,
    pub role: Role,
    pub content: Content,
    /// How many steps back each dependency is.
    pub after: Vec<usize>,
    /// How many conditional nodes it lies in. A node's bodies come just before it.
    pub depth: usize,
}

#[derive(Clone, Default)]
pub struct Plan {
    pub steps: Vec<Step>,
    pub user_objects: Vec<References>,
    /// The handles that its graphs have made.
    conditions: Vec<usize>,
    /// That of the steps that are being added.
    depth: usize,
}

/// The steps of each of the `count` bodies of the conditional node at the end of `steps`.
pub fn bodies(steps: &[Step], count: usize) -> impl Iterator<Item = Range<usize>> + use<> {
    let (mut end, mut bodies) = (steps.len() - 1, Vec::new());
    while bodies.len() < count
        && let Role::Finish(length) = steps[end - 1].role
    {
        bodies.push(end - 1 - length..end);
        end -= length + 1;
    }
    bodies.into_iter().rev()
}

/// Why one plan cannot take another's place.
pub struct Mismatch {
    pub reason: Reason,
    pub node: Handle<Node>,
    pub cause: &'static str,
}

impl Mismatch {
    pub fn error(&self) -> Error {
        error!(GRAPH_EXEC_UPDATE_FAILURE, "{}", self.cause)
    }
}

/// Depth first from the last nodes, through each node's dependencies in their order.
fn order(state: &State) -> Result<Vec<u64>> {
    let (mut order, mut is_done) = (Vec::new(), HashMap::new());
    let visit = |id| (id, state.edges.dependencies(id));
    for &last in state.nodes.keys().filter(|id| state.edges.is_leaf(**id)) {
        let mut path = vec![visit(last)];
        while let Some((id, dependencies)) = path.last_mut() {
            let Some(dependency) = dependencies.next() else {
                is_done.insert(*id, true);
                order.extend(path.pop().map(|(id, _)| id));
                continue;
            };
            match is_done.get(&dependency) {
                Some(true) => {}
                Some(false) => bail!(INVALID_VALUE, "the graph has a cycle"),
                None => {
                    is_done.insert(dependency, false);
                    path.push(visit(dependency));
                }
            }
        }
    }
    ensure!(
        order.len() == state.nodes.len(),
        INVALID_VALUE,
        "the graph has a cycle"
    );
    Ok(order)
}

impl Plan {
    pub fn of(graph: &Graph) -> Result<Self> {
        let mut plan = Self::default();
        plan.append(graph, None, &[])?;
        Ok(plan)
    }

    /// What CUDA forbids where the GPU is to launch work: in bodies, or with `is_for_kernels` anywhere.
    pub fn objection(&self, is_for_kernels: bool) -> Option<(Outcome, String)> {
        let mut unused: HashSet<_> = self.conditions.iter().collect();
        for Step { content, depth, .. } in &self.steps {
            match content {
                Content::Conditional(conditional, _) => {
                    _ = unused.remove(&conditional.condition.word.address())
                }
                _ if *depth == 0 && !is_for_kernels => {}
                Content::Copy(request, _)
                    if Transfer::new(request, Timing::Deferred)
                        .is_ok_and(|copy| copy.touches_pageable()) =>
                {
                    return Some((
                        Outcome::CUDA_GRAPH_INSTANTIATE_MULTIPLE_CTXS_NOT_SUPPORTED,
                        "a graph that the GPU launches cannot copy pageable memory".into(),
                    ));
                }
                Content::Empty
                | Content::Kernel(_)
                | Content::Library(..)
                | Content::Copy(..)
                | Content::Fill(..) => {}
                other => {
                    return Some((
                        Outcome::CUDA_GRAPH_INSTANTIATE_NODE_OPERATION_NOT_SUPPORTED,
                        format!(
                            "a graph that the GPU launches cannot have a {} node",
                            other.name()
                        ),
                    ));
                }
            }
        }
        if is_for_kernels && self.steps.iter().all(|step| step.node.is_none()) {
            return Some((
                Outcome::CUDA_GRAPH_INSTANTIATE_INVALID_STRUCTURE,
                "a graph for kernels to launch cannot be empty".into(),
            ));
        }
        let handle = unused.into_iter().next()?;
        Some((
            Outcome::CUDA_GRAPH_INSTANTIATE_CONDITIONAL_HANDLE_UNUSED,
            format!("no node uses the conditional handle {handle:#x}"),
        ))
    }

    fn push(
        &mut self,
        node: Option<(u64, Handle<Node>)>,
        role: Role,
        content: Content,
        after: &[usize],
    ) -> usize {
        let index = self.steps.len();
        let after = after.iter().map(|earlier| index - earlier).collect();
        self.steps.push(Step {
            node,
            role,
            content,
            after,
            depth: self.depth,
        });
        index
    }

    /// Gives the index of the graph's finish.
    fn append(
        &mut self,
        graph: &Graph,
        node: Option<(u64, Handle<Node>)>,
        after: &[usize],
    ) -> Result<usize> {
        let state = graph.state.lock();
        let start = self.push(None, Role::Start, Content::Empty, after);
        let or_start = |indices: Vec<usize>| {
            if indices.is_empty() {
                vec![start]
            } else {
                indices
            }
        };
        let (mut indices, mut last) = (HashMap::new(), Vec::new());
        for id in order(&state)? {
            let entry = &state.nodes[&id];
            let after = or_start(
                state
                    .edges
                    .dependencies(id)
                    .map(|id| indices[&id])
                    .collect(),
            );
            let index = match &entry.content {
                Content::Child(child) => self.append(child, Some((id, entry.handle)), &after)?,
                Content::Conditional(conditional, bodies) => {
                    self.depth += 1;
                    for body in bodies {
                        self.append(body, None, &[])?;
                    }
                    self.depth -= 1;
                    let content = Content::Conditional(conditional.clone(), Vec::new());
                    self.push(Some((id, entry.handle)), Role::Node, content, &after)
                }
                content => self.push(
                    Some((id, entry.handle)),
                    Role::Node,
                    content.clone(),
                    &after,
                ),
            };
            indices.insert(id, index);
            last.extend(state.edges.is_leaf(id).then_some(index));
        }
        if !state.user_objects.is_empty() {
            self.user_objects.push(state.user_objects.clone());
        }
        self.conditions
            .extend(state.conditions.iter().map(|it| it.word.address()));
        let role = Role::Finish(self.steps.len() - start);
        Ok(self.push(node, role, Content::Empty, &or_start(last)))
    }
}

/// The rules are NVIDIA's, which are stricter than this design needs.
pub fn check_parameters(
    old: &Content,
    new: &Content,
) -> std::result::Result<(), (Reason, &'static str)> {
    let changed = |cause| Err((Reason::CU_GRAPH_EXEC_UPDATE_ERROR_PARAMETERS_CHANGED, cause));
    let device = |content: &Content| content.context().map(|context| context.device.ordinal());
    match (old, new) {
        _ if old.node_type() != new.node_type() => Err((
            Reason::CU_GRAPH_EXEC_UPDATE_ERROR_NODE_TYPE_CHANGED,
            "a node is of another type",
        )),
        _ if device(old) != device(new) => changed("a node runs on another device"),
        (Content::Kernel(old), Content::Kernel(new))
            if old.launch.cooperative != new.launch.cooperative =>
        {
            Err((
                Reason::CU_GRAPH_EXEC_UPDATE_ERROR_ATTRIBUTES_CHANGED,
                "a kernel cannot start or stop being cooperative",
            ))
        }
        (Content::Conditional(old, _), Content::Conditional(new, _)) if old.rule != new.rule => {
            Err((
                Reason::CU_GRAPH_EXEC_UPDATE_ERROR_NOT_SUPPORTED,
                "a conditional node is of another kind",
            ))
        }
        (Content::Fill(old, _), Content::Fill(new, _))
            if (old.description().height == 1) != (new.description().height == 1) =>
        {
            changed("a memset cannot change between one row and several")
        }
        (Content::Copy(old, _), Content::Copy(new, _))
            if old.extent().is_line() != new.extent().is_line() =>
        {
            changed("a copy cannot change between one row and several")
        }
        _ => Ok(()),
    }
}

/// Whether `new` can replace `old`. Both run from a start to its finish.
pub fn compare(old: &[Step], new: &[Step]) -> std::result::Result<(), Mismatch> {
    let reshaped = (
        Reason::CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED,
        "the graph has other nodes or edges",
    );
    let mismatch = |node, (reason, cause)| Mismatch {
        reason,
        node,
        cause,
    };
    if old.len() != new.len() {
        return Err(mismatch(Handle::NULL, reshaped));
    }
    let base = (old[0].depth, new[0].depth);
    // What the start depends on lies outside.
    for (old, new) in old.iter().zip(new).skip(1) {
        let node = new.node.map_or(Handle::NULL, |(_, handle)| handle);
        if old.role != new.role
            || old.after != new.after
            || old.depth - base.0 != new.depth - base.1
        {
            return Err(mismatch(node, reshaped));
        }
        check_parameters(&old.content, &new.content).map_err(|why| mismatch(node, why))?;
    }
    Ok(())
}
