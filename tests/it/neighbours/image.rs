//! What is in the image, run as the chart's pod runs it. Bubblewrap stands in for the container runtime.

use std::fs;
use std::path::{Path, PathBuf};

use kube::config::Kubeconfig;
use secrecy::ExposeSecret;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::process::Command;

use super::program;
use crate::support::apiserver::Installed;
use crate::support::cloud::{TestCloud, text};
use crate::support::helm;
use crate::support::program::Run;
use crate::support::seed::Seed;
use crate::support::shoot::{Shoot, USE_FLOW, backend_of};

const PROJECT: &str = env!("CARGO_MANIFEST_DIR");
const ROOTSTOCK: &str = env!("CARGO_BIN_EXE_rootstock");
const ACCOUNT: &str = "var/run/secrets/kubernetes.io/serviceaccount";

struct Image {
    folder: TempDir,
    root: PathBuf,
    layer: PathBuf,
    config: Value,
}

async fn output(command: &mut Command) -> String {
    Run::of(command).await.succeeded().stdout
}

impl Image {
    async fn assemble() -> Self {
        let folder = TempDir::new().unwrap();
        let (archive, root) = (folder.path().join("image.tar"), folder.path().join("root"));
        output(Command::new("hack/image.sh").current_dir(PROJECT).args([ROOTSTOCK, "test"]).arg(&archive)).await;
        output(program("tar").current_dir(&folder).arg("-xf").arg(&archive)).await;
        let json = |path: PathBuf| serde_json::from_slice::<Value>(&fs::read(path).unwrap()).unwrap();
        let blob = |entry: &Value| folder.path().join("blobs").join(text(&entry["digest"]).replace(':', "/"));
        let manifest = json(blob(&json(folder.path().join("index.json"))["manifests"][0]));
        let (layer, config) = (blob(&manifest["layers"][0]), json(blob(&manifest["config"]))["config"].take());
        fs::create_dir(&root).unwrap();
        output(program("tar").current_dir(&root).arg("-xpzf").arg(&layer)).await;
        Self { folder, root, layer, config }
    }

    /// The Dockerfile's build sees only what `.dockerignore` lets through.
    async fn assert_same_as_the_dockerfiles(&self) {
        let (context, root) = (self.folder.path().join("context"), self.folder.path().join("dockerfile"));
        let read = |name| fs::read_to_string(Path::new(PROJECT).join(name)).unwrap();
        let (ignored, dockerfile) = (read(".dockerignore"), read("Dockerfile"));
        let admitted = ignored.lines().filter_map(|line| line.strip_prefix('!'));
        fs::create_dir(&context).unwrap();
        output(program("cp").current_dir(PROJECT).args(["-r", "--parents", "-t"]).arg(&context).args(admitted)).await;
        let in_context = |name| {
            let mut command = Command::new(name);
            command.current_dir(&context);
            command
        };
        let packages = output(in_context("cargo").args(["metadata", "--no-deps", "--format-version=1"])).await;
        for package in serde_json::from_str::<Value>(&packages).unwrap()["packages"].as_array().unwrap() {
            for target in package["targets"].as_array().unwrap() {
                assert!(Path::new(text(&target["src_path"])).exists(), "{target}");
            }
        }

        let step = dockerfile.lines().filter_map(|line| line.strip_prefix("RUN ")).next_back().unwrap();
        let step = step.replace("target/release/rootstock", ROOTSTOCK).replace(" /image", " ../dockerfile");
        std::os::unix::fs::symlink(Path::new(PROJECT).join(".tools"), context.join(".tools")).unwrap();
        output(in_context("sh").args(["-c", &step])).await;
        output(program("diff").arg("-r").args([&root, &self.root])).await;
    }

    /// Bubblewrap maps our own user to the image's, so running it cannot show this.
    async fn assert_open_to_any_user(&self) {
        for line in output(program("tar").arg("-tvzf").arg(&self.layer)).await.lines() {
            let is_expected = ["drwxr-xr-x", "-rwxr-xr-x", "-rw-r--r--"].iter().any(|mode| line.starts_with(mode));
            assert!(is_expected || (line.starts_with("drwxrwxrwt") && line.ends_with(" tmp/")), "{line}");
        }
    }

    /// Gives the container what the kubelet would, and nothing else. Its ports are moved to loopback.
    fn container(&self, chart: &Installed) -> Command {
        let objects = helm::render(&[]);
        let (pod, container) = (&helm::pod(&objects)["spec"], helm::container(&objects));
        let [user, group] = ["runAsUser", "runAsGroup"].map(|key| pod["securityContext"][key].to_string());
        assert_eq!(self.config["User"], format!("{user}:{group}"));
        assert_eq!(container["securityContext"]["readOnlyRootFilesystem"], true);
        assert_eq!(container["command"], Value::Null);

        let mut command = program("bwrap");
        command.args(["--unshare-user", "--unshare-pid", "--as-pid-1", "--die-with-parent", "--cap-drop", "ALL"]);
        command
            .args(["--uid", &user, "--gid", &group, "--clearenv", "--chdir", "/", "--bind"])
            .arg(&self.root)
            .arg("/");
        command.args(["--dev", "/dev", "--proc", "/proc"]);
        for mount in container["volumeMounts"].as_array().unwrap() {
            let volume = pod["volumes"].as_array().unwrap().iter().find(|volume| volume["name"] == mount["name"]);
            assert_eq!(volume.unwrap()["emptyDir"], json!({}));
            command.arg("--bind").arg(self.volume(text(&mount["name"]))).arg(text(&mount["mountPath"]));
        }
        let port = self.write_service_account(chart);
        command.args(["--remount-ro", "/"]);

        let of_image = self.config["Env"].as_array().unwrap().iter().map(|it| text(it).split_once('=').unwrap());
        let of_chart = chart.env.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let of_kubelet = [("KUBERNETES_SERVICE_HOST", "127.0.0.1"), ("KUBERNETES_SERVICE_PORT", &port)];
        for (name, value) in of_image.chain(of_chart).chain(of_kubelet) {
            command.args(["--setenv", name, value]);
        }
        command.arg(text(&self.config["Entrypoint"][0])).args(chart.command().as_std().get_args());
        command
    }

    fn volume(&self, name: &str) -> PathBuf {
        let folder = self.folder.path().join("volumes").join(name);
        fs::create_dir_all(&folder).unwrap();
        folder
    }

    /// Returns the API server's port.
    fn write_service_account(&self, chart: &Installed) -> String {
        let (mut config, folder) = (Kubeconfig::read_from(&chart.kubeconfig).unwrap(), self.root.join(ACCOUNT));
        let (cluster, user) = (config.clusters.remove(0).cluster.unwrap(), config.auth_infos.remove(0).auth_info);
        fs::create_dir_all(&folder).unwrap();
        fs::copy(cluster.certificate_authority.unwrap(), folder.join("ca.crt")).unwrap();
        fs::write(folder.join("token"), user.unwrap().token.unwrap().expose_secret()).unwrap();
        fs::write(folder.join("namespace"), &chart.namespace).unwrap();
        cluster.server.unwrap().rsplit(':').next().unwrap().into()
    }
}

#[tokio::test]
#[ignore = "needs bubblewrap, Go and conda-forge's packages; run by make test-neighbours"]
async fn both_backends_make_and_delete_a_shoot() {
    let (image, seed, cloud) = tokio::join!(Image::assemble(), Seed::start(), TestCloud::start());
    image.assert_open_to_any_user().await;
    image.assert_same_as_the_dockerfiles().await;

    let mut operator = seed.spawn(&mut image.container(&seed.chart)).listening().await;
    let live = async |backend: &str| {
        let tenant = cloud.project(&[]).await;
        let (mut shoot, empty) = (Shoot::named(&tenant, &format!("shoot--test--{backend}")), tenant.snapshot().await);
        shoot.annotations[USE_FLOW] = (backend == "flow").to_string().into();
        let gardenlet = seed.gardenlet(&shoot);
        assert_eq!(backend_of(&gardenlet.reconcile(&shoot).await), backend);
        gardenlet.delete().await;
        assert_eq!(tenant.snapshot().await, empty);
    };
    tokio::join!(live("flow"), live("terraform"));

    // The first process of a container gets only the signals that it handles, and bubblewrap passes none on.
    let pid = fs::read_to_string(format!("/proc/{0}/task/{0}/children", operator.pid())).unwrap();
    output(program("sh").args(["-c", &format!("kill -TERM {pid}")])).await;
    assert_eq!(operator.exit_code().await, Some(0));
    assert_eq!(operator.log_where(|line| line["level"] != "info" && line["level"] != "debug"), [Value::Null; 0]);
    // OpenTofu makes this empty folder in its home.
    assert_eq!(
        output(program("find").arg(image.volume("tmp")).args(["-mindepth", "1", "-printf", "%P\n"])).await,
        ".terraform.d\n"
    );
}
