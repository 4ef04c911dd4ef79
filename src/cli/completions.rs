//! `rootstock completions`.

#[derive(clap::Args)]
pub struct Args {
    /// The shell that is to load the script
    shell: clap_complete::Shell,
}

pub fn run(args: &Args, mut command: clap::Command) -> anyhow::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "rootstock", &mut script);
    super::output::print(&String::from_utf8_lossy(&script))
}
