//! `rootstock render`.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail, ensure};

use super::flags::Given;
use super::output;
use super::standalone;
use super::standalone::infrastructures::Runner;

#[derive(clap::Args)]
#[command(mut_arg("files", |files| files.required(true)))]
pub struct Args {
    #[command(flatten)]
    common: standalone::Args,
    /// Read the cloud, to resolve the floating subnet and import what exists; --sim and --state imply it
    #[arg(long)]
    resolve: bool,
    /// Write the files into this folder, which must be new or empty, and not to standard output
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
}

pub async fn run(args: Args, given: &Given) -> anyhow::Result<()> {
    let reads_cloud = args.resolve || args.common.implies_cloud();
    given.refuse(&["host_config"], "on the files that are printed")?;
    given.refuse(standalone::BACKEND_FLAGS, "on the files that are printed")?;
    if !reads_cloud || given.has("sim") {
        given.refuse(&["os_cloud"], "unless a real cloud is read, with --resolve")?;
    }
    let (runner, subjects) = Runner::to_render(&args.common, reads_cloud).await?;
    let [subject] = &subjects[..] else { bail!("the input has {} Infrastructures; render takes one", subjects.len()) };
    let files = runner.render(subject, reads_cloud).await.map_err(|error| anyhow!("{}: {error}", subject.title()))?;
    match &args.out {
        Some(folder) => write(folder, &files).with_context(|| format!("writing to {}", folder.display())),
        None => files.iter().try_for_each(|(name, text)| output::print(&format!("# {name}\n\n{}\n\n", text.trim()))),
    }
}

fn write(folder: &Path, files: &[(&str, String)]) -> anyhow::Result<()> {
    std::fs::create_dir_all(folder)?;
    ensure!(folder.read_dir()?.next().is_none(), "it is not empty");
    files.iter().try_for_each(|(name, text)| std::fs::write(folder.join(name), text))?;
    output::note(&format!(
        "Wrote {} files to {}. They take their credentials from OS_* variables.",
        files.len(),
        folder.display()
    ));
    Ok(())
}
