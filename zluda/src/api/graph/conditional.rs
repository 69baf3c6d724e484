//! Conditional nodes and their handles.

use cuda_types::{CUDA_CONDITIONAL_NODE_PARAMS, CUgraphConditionalNodeType as Type};

use super::parameters::Shown;
use crate::api::arguments::Out;
use crate::base::handle::Handle;
use crate::error::{Result, known_flags};
use crate::graph::condition::{Condition, Conditional, Rule};
use crate::graph::{Content, Dependency, Graph, Node};
use crate::queue::context::Context;

const ASSIGN_DEFAULT: u32 = 1;
const MOST_CASES: u32 = 1 << 16;
/// Each with the most bodies that it has.
const RULES: [(Type, Rule, u32); 3] = [
    (Type::CU_GRAPH_COND_TYPE_IF, Rule::If, 2),
    (Type::CU_GRAPH_COND_TYPE_WHILE, Rule::While, 1),
    (Type::CU_GRAPH_COND_TYPE_SWITCH, Rule::Switch, MOST_CASES),
];

pub fn create_handle(
    handle: Out<usize>,
    graph: Handle<Graph>,
    context: Handle<Context>,
    default: u32,
    flags: u32,
) -> Result {
    let (handle, graph, context) = (handle.required()?, graph.get()?, context.get()?);
    known_flags(flags, ASSIGN_DEFAULT)?;
    let condition = Condition::new(&context.state, (flags != 0).then_some(default))?;
    handle.set(condition.word.address())?;
    graph.add_condition(condition);
    Ok(())
}

/// It fills in the node's bodies.
pub(super) fn add(
    graph: &std::sync::Arc<Graph>,
    after: &[Dependency],
    given: &mut CUDA_CONDITIONAL_NODE_PARAMS,
) -> Result<Handle<Node>> {
    let context = Handle::<Context>::from_pointer(given.ctx).get()?;
    let Some(&(_, rule, most)) = RULES.iter().find(|(kind, ..)| *kind == given.type_) else {
        bail!(
            INVALID_VALUE,
            "there is no conditional type {}",
            given.type_.0
        );
    };
    let count = given.size;
    ensure!(
        (1..=most).contains(&count),
        INVALID_VALUE,
        "such a node has 1 to {most} bodies, not {count}"
    );
    let condition = Condition::find(given.handle)?;
    ensure!(
        condition.context.id == context.id,
        INVALID_VALUE,
        "the conditional handle belongs to another context"
    );
    let (node, conditional) =
        condition.give_to_node(|| graph.add_conditional(condition.clone(), rule, count, after))?;
    given.phGraph_out = conditional.bodies.as_ptr() as _;
    Ok(node)
}

impl Shown for CUDA_CONDITIONAL_NODE_PARAMS {
    fn show(content: &Content) -> Option<Self> {
        let Content::Conditional(conditional, _) = content else {
            return None;
        };
        let Conditional {
            condition,
            rule,
            bodies,
        } = &**conditional;
        Some(Self {
            handle: condition.word.address() as u64,
            type_: RULES.iter().find(|(_, other, _)| other == rule)?.0,
            size: bodies.len() as u32,
            phGraph_out: bodies.as_ptr() as _,
            ctx: Context::handle_of(&condition.context).to_pointer(),
        })
    }
}
