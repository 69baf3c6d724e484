//! A graph in Graphviz's language.

use std::fmt::Write;

use super::structure::{Content, Graph};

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
        graph.id
    );
    for (id, entry) in &state.nodes {
        let _ = writeln!(
            text,
            "{id} [shape=box, label={:?}];",
            label(&entry.content, detailed)
        );
        for child in entry.content.graphs() {
            write_graph(text, child, detailed);
        }
        for next in state.edges.dependents(*id) {
            let _ = writeln!(text, "{id} -> {next};");
        }
    }
    *text += "}\n";
}

fn label(content: &Content, detailed: bool) -> String {
    let details = match content {
        Content::Kernel(call) if detailed => format!(
            "{}\n{:?}",
            call.launch.function().kernel().name,
            call.launch.shape()
        ),
        Content::Kernel(call) => call.launch.function().kernel().name.clone(),
        Content::Child(child) => format!("graph {:?}", child.id),
        Content::Copy(copy, _) if detailed => format!(
            "{:#x} to {:#x}\n{:?}",
            copy.src().place,
            copy.dst().place,
            copy.extent()
        ),
        Content::Fill(fill, _) if detailed => {
            let fill = fill.description();
            format!(
                "{:?} at {:#x}\n{} x {}",
                fill.pattern, fill.address, fill.width, fill.height
            )
        }
        Content::Library(work, _) => work.name().to_string_lossy().into(),
        Content::Record(event) | Content::Wait(event) if detailed => format!("{:?}", event.handle),
        Content::Allocate(block, request) if detailed => {
            format!("{} bytes at {:#x}", request.bytes, block.address())
        }
        Content::Free(block) if detailed => format!("{:#x}", block.address()),
        _ => return content.name().into(),
    };
    format!("{}\n{details}", content.name())
}
