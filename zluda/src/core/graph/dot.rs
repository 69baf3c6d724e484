//! A graph in Graphviz's language.

use std::fmt::Write;

use super::{Graph, Operation};

pub fn text(graph: &Graph, detailed: bool) -> String {
    let mut text = "digraph dot {\n".to_owned();
    write_graph(&mut text, graph, detailed);
    text + "}\n"
}

fn write_graph(text: &mut String, graph: &Graph, detailed: bool) {
    let state = graph.state.lock();
    let _ = writeln!(
        text,
        "subgraph cluster_{0:?} {{\nlabel=\"graph {0:?}\";",
        graph.handle
    );
    for (id, entry) in &state.nodes {
        let _ = writeln!(
            text,
            "{id} [shape=box, label={:?}];",
            label(&entry.operation, detailed)
        );
        if let Operation::Child(child) = &entry.operation {
            write_graph(text, child, detailed);
        }
        for next in &entry.after {
            let _ = writeln!(text, "{id} -> {next};");
        }
    }
    *text += "}\n";
}

fn label(operation: &Operation, detailed: bool) -> String {
    let details = match operation {
        Operation::Kernel(call) if detailed => format!(
            "{}\n{:?}",
            call.launch.function.kernel().name,
            call.launch.shape
        ),
        Operation::Kernel(call) => call.launch.function.kernel().name.clone(),
        Operation::Child(child) => format!("graph {:?}", child.handle),
        Operation::Copy(copy, _) if detailed => format!(
            "{:#x} to {:#x}\n{:?}",
            copy.src.place, copy.dst.place, copy.extent
        ),
        Operation::Fill(fill, _) if detailed => {
            format!(
                "{:?} at {:#x}\n{} x {}",
                fill.pattern, fill.address, fill.width, fill.height
            )
        }
        Operation::Record(event, _) | Operation::Wait(event, _) if detailed => format!("{event:?}"),
        Operation::Allocate(block, wish) if detailed => {
            format!("{} bytes at {:#x}", wish.bytes, block.address())
        }
        Operation::Free(block) if detailed => format!("{:#x}", block.address()),
        _ => return operation.name().into(),
    };
    format!("{}\n{details}", operation.name())
}
