//! `rootstock graph`.

use std::fmt::Display;

use crate::engine::Graph;
use crate::gardener::backend::tasks;

#[derive(clap::Args)]
pub struct Args {
    /// The graph of deletion, not of reconciling
    #[arg(long)]
    delete: bool,
    /// The language to draw it in
    #[arg(short = 'o', long, visible_alias = "output", default_value = "mermaid")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Mermaid,
    Dot,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let text = if args.delete { draw(&tasks::teardown(), args.format) } else { draw(&tasks::build(), args.format) };
    super::output::print(&text)
}

fn draw(graph: &Graph<impl Display>, format: Format) -> String {
    match format {
        Format::Mermaid => graph.mermaid(),
        Format::Dot => graph.dot(),
    }
}
