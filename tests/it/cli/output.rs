//! Exit codes, and what goes to which stream.

use std::process::Stdio;

use super::{Desk, EXAMPLE, TITLE, edited};
use crate::support::helm::documents;
use crate::support::program::Run;

#[tokio::test]
async fn exit_codes() {
    let desk = Desk::with_example();
    desk.write("bad.yaml", edited(EXAMPLE, "workers: 10.250.0.0/19", "workers: nonsense"));
    for (line, code) in [
        ("--version", 0),
        ("plan --sim -f in.yaml", 0),
        ("plan --sim -f in.yaml --delete --exit-code", 0),
        ("plan --sim -f bad.yaml --exit-code", 1),
        ("reconcile --sim -f bad.yaml", 1),
        ("", 2),
        ("reconcile --sim", 2),
        ("plan", 2),
        ("plan --sim -n shoot--demo--garden", 2),
        ("delete --sim -f in.yaml -o xml", 2),
        ("plan --sim -f in.yaml --exit-code", 3),
    ] {
        let run = desk.run(line).await;
        assert_eq!(run.code, Some(code), "{line}: {}", run.stderr);
        assert_eq!(run.stdout.is_empty(), matches!(code, 1 | 2), "{line}: {}", run.stdout);
    }
}

#[tokio::test]
async fn standard_output_holds_only_results() {
    let desk = Desk::with_example();
    let run = desk.run("reconcile --sim --log-level debug -f in.yaml").await.succeeded();
    let progress = run.messages();
    assert!(progress.lines().all(|line| line.contains(" INFO ") || line.contains("still at work")), "{progress}");
    let lines: Vec<_> = run.stdout.lines().collect();
    let (last, changes) = lines.split_last().unwrap();
    assert!(changes.iter().all(|line| line.starts_with("  + ")), "{}", run.stdout);
    assert!(last.starts_with(&format!("{TITLE}: Create succeeded with {} changes.", changes.len())), "{last}");
    assert!(!run.stderr.contains('\x1b'), "there are no spinners without a terminal");

    let yaml = desk.run("reconcile --sim --log-level debug -o yaml -f in.yaml").await.succeeded().stdout;
    assert_eq!(documents(&yaml)[0]["status"]["lastOperation"]["state"], "Succeeded");
    desk.write("out.yaml", yaml);
    desk.run("plan --sim -f out.yaml").await.succeeded().said(&["status is from another cloud"]);
}

#[tokio::test]
async fn the_debug_log_has_each_query_and_request_id() {
    let log = Desk::with_example().run("plan --sim --log-level debug -f in.yaml").await.succeeded().stderr;
    let requests: Vec<_> = log.lines().filter(|line| line.contains("cloud request")).collect();
    assert!(requests.iter().all(|line| line.contains(r#" request_id="req-"#)), "{log}");
    let lists_routers = r#"/routers" query="name=shoot--demo--garden&project_id="#;
    assert!(requests.iter().any(|line| line.contains(lists_routers)), "{log}");
}

#[tokio::test]
async fn a_deletion_that_finds_nothing_says_so() {
    let desk = Desk::with_example();
    desk.write("server.yaml", include_str!("../../../example/server.yaml"));
    desk.write("hosts.yaml", include_str!("../../../example/starlingx/aio-simplex.yaml"));
    for file in ["in.yaml", "server.yaml", "hosts.yaml"] {
        let out = desk.run(&format!("delete --sim -f {file}")).await.succeeded().stdout;
        assert!(out.ends_with("Delete succeeded, but found nothing to delete.\n"), "{out}");
    }
}

#[tokio::test]
async fn a_closed_pipe_does_not_stop_the_work() {
    let desk = Desk::with_example();
    let closed = || Stdio::from(std::io::pipe().unwrap().1);
    for line in ["crds", "graph", "completions bash", "reconcile --sim --state s --log-level debug -f in.yaml"] {
        let status = desk.command(line).stdout(closed()).stderr(closed()).status().await.unwrap();
        assert_eq!(status.code(), Some(0), "{line}");
    }
    desk.run("plan --sim --state s --exit-code -f in.yaml").await.succeeded();
}

#[tokio::test]
async fn a_result_that_cannot_be_written_is_a_failure() {
    let desk = Desk::new();
    // The shell allows no file to grow, as on a full disk.
    let script = format!("trap '' XFSZ; ulimit -f 0; exec '{}' crds > out", env!("CARGO_BIN_EXE_rootstock"));
    let mut shell = tokio::process::Command::new("sh");
    Run::of(shell.current_dir(desk.path("")).args(["-c", &script])).await.failed(&["writing to standard output"]);
}
