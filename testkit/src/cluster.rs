//! A real Kubernetes API server on loopback. It has no node, so it stores objects and runs no pod.

use std::fs::{self, File};
use std::io::Read;
use std::net::TcpListener;
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::{Sandbox, Tools};

/// Runs the command after it until standard input closes, which it does however the test ends. The empty line says that
/// the sandbox's namespaces are there.
const UNTIL_INPUT_CLOSES: [&str; 3] = ["-c", r#""$@" >&2 & echo; read -r _; kill -KILL $!; wait"#, "sh"];

const TOKEN: &str = "only-for-tests";

/// etcd, the API server, and the controllers without which nothing is ever deleted. Dropping it ends them.
pub struct Cluster {
    sandbox: Sandbox,
    /// The servers' data and logs.
    dir: PathBuf,
    servers: Vec<Child>,
}

impl Cluster {
    /// An empty cluster that is ready, or `None` after reporting the calling test as skipped.
    pub fn start(sandbox: Sandbox) -> Option<Self> {
        Tools.with_kubernetes()?;
        let mut cluster = Self { dir: sandbox.work().with_file_name("cluster"), sandbox, servers: Vec::new() };
        let listeners = [(); 3].map(|()| TcpListener::bind("127.0.0.1:0").expect("loopback has a free port"));
        let [etcd, peer, api] = listeners.map(|listener| listener.local_addr().unwrap().port());
        crate::write(&cluster.dir.join("tokens.csv"), &format!("{TOKEN},admin,1,system:masters\n"));
        crate::write(&cluster.sandbox.kubeconfig(), &kubeconfig(api));

        let (etcd, peer) = (format!("http://127.0.0.1:{etcd}"), format!("http://127.0.0.1:{peer}"));
        cluster.serve(&format!(
            "etcd --data-dir etcd --unsafe-no-fsync --listen-client-urls {etcd} --advertise-client-urls {etcd} \
             --listen-peer-urls {peer} --initial-advertise-peer-urls {peer} --initial-cluster default={peer}"
        ));
        cluster.sandbox.join_network_of(cluster.servers[0].id());
        // Service accounts need some key, and the server makes one for its certificate.
        cluster.serve(&format!(
            "kube-apiserver --etcd-servers {etcd} --cert-dir . --secure-port {api} --bind-address 127.0.0.1 \
             --advertise-address 127.0.0.1 --endpoint-reconciler-type none --service-cluster-ip-range 10.0.0.0/24 \
             --service-account-issuer test --service-account-key-file apiserver.key \
             --service-account-signing-key-file apiserver.key --token-auth-file tokens.csv \
             --authorization-mode RBAC --disable-admission-plugins ServiceAccount"
        ));
        cluster.wait_until_ready();
        cluster.serve(
            "kube-controller-manager --kubeconfig ../home/kubeconfig --leader-elect=false --secure-port 0 \
             --controllers garbagecollector,namespace",
        );
        Some(cluster)
    }

    /// The sandbox whose commands reach this cluster, and take it for the default one.
    pub fn sandbox(&self) -> &Sandbox {
        &self.sandbox
    }

    /// The text of a kubeconfig for this cluster.
    pub fn kubeconfig(&self) -> String {
        fs::read_to_string(self.sandbox.kubeconfig()).expect("it was written at the start")
    }

    /// Runs `kubectl`, which must succeed, and returns its standard output.
    #[track_caller]
    pub fn kubectl(&self, arguments: &[&str]) -> String {
        crate::succeed(self.sandbox.command("kubectl").args(arguments))
    }

    /// Starts a server, whose words are separated by spaces.
    fn serve(&mut self, line: &str) {
        let name = line.split(' ').next().unwrap_or_default();
        let log = File::create(self.dir.join(format!("{name}.log"))).expect("the log can be made");
        let mut command = self.sandbox.command("sh");
        command.args(UNTIL_INPUT_CLOSES).args(line.split(' ')).current_dir(&self.dir);
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(log).spawn().expect("`sh` starts");
        let started = server.stdout.as_mut().expect("it is piped").read_exact(&mut [0]);
        self.servers.push(server);
        started.unwrap_or_else(|error| panic!("cannot start {name} ({error}); see {}", self.dir.display()));
    }

    fn wait_until_ready(&self) {
        let deadline = Instant::now() + Duration::from_secs(180);
        let mut ask = self.sandbox.command("kubectl");
        ask.args(["get", "--raw", "/readyz"]);
        while !ask.output().is_ok_and(|output| output.status.success()) {
            assert!(Instant::now() < deadline, "the API server is not ready; see the logs in {}", self.dir.display());
            sleep(Duration::from_millis(500));
        }
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        // Waiting closes the server's standard input first.
        for server in self.servers.iter_mut().rev() {
            let _ = server.wait();
        }
    }
}

fn kubeconfig(port: u16) -> String {
    format!(
        "apiVersion: v1\nkind: Config\ncurrent-context: test\n\
         clusters: [{{ name: test, cluster: {{ server: 'https://127.0.0.1:{port}', insecure-skip-tls-verify: true }} }}]\n\
         users: [{{ name: test, user: {{ token: {TOKEN} }} }}]\n\
         contexts: [{{ name: test, context: {{ cluster: test, user: test }} }}]\n"
    )
}
