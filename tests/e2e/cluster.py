"""kubectl, helm and curl, against the cluster that KUBECONFIG names."""

import json
import os
import re
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.support import kube

CHART = Path(__file__).parents[2] / "charts/kubewiki"
RELEASE = "kubewiki-e2e"
"""The release's name and namespace."""
TENANT = "kubewiki-e2e-docs"
PATIENCE = 300


def run(*command, stdin=None, text=True):
    done = subprocess.run(command, input=stdin, capture_output=True, text=text)
    assert done.returncode == 0, f"{command} failed: {done.stderr}{done.stdout}"
    return done.stdout


def eventually(check):
    return kube.eventually(check, timeout=PATIENCE, interval=1)


def kubectl(*arguments, namespace=RELEASE, **options):
    return run("kubectl", "--namespace", namespace, *arguments, **options)


def get(*arguments, namespace=RELEASE):
    found = json.loads(kubectl("get", "--output=json", *arguments, namespace=namespace))
    return found.get("items", found)


def apply(kind, name, namespace=RELEASE, labels=None, **fields):
    version = "kubewiki.dev/v1alpha1" if kind.startswith("Wiki") else "v1"
    body = {"apiVersion": version, "kind": kind, "metadata": {"name": name, "labels": labels}}
    kubectl("apply", "--filename=-", namespace=namespace, stdin=json.dumps(body | fields))


def secret(name, namespace, data):
    apply("Secret", name, namespace, {"kubewiki.dev/use": "true"}, stringData=data)


def pods(component):
    return get("pods", f"--selector=app.kubernetes.io/component={component}")


def helm(verb, *arguments, **options):
    return run("helm", verb, "--namespace", RELEASE, RELEASE, *arguments, **options)


def deploy(verb, *arguments, **values):
    """Install or upgrade, with the images and these values, and wait for the pods."""
    files = ["--values", os.environ["E2E_VALUES"], "--values", "-"]
    helm(verb, CHART, *files, *arguments, stdin=json.dumps(values))
    wait_for_pods()


def wait_for_pods():
    for workload in kubectl("get", "statefulsets,deployments", "--output=name").split():
        kubectl("rollout", "status", workload, f"--timeout={PATIENCE}s")
    # A port-forward could otherwise pick a pod that is ending.
    eventually(lambda: not any("deletionTimestamp" in p["metadata"] for p in pods("api")))


@contextmanager
def forwarded(service="kubewiki"):
    """Yields the Service's URL."""
    command = ["kubectl", "--namespace", RELEASE, "port-forward", f"service/{service}", ":80"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            port = re.search(r":(\d+) ->", process.stdout.readline())
            assert port, f"cannot forward a port to {service}"
            yield f"http://127.0.0.1:{port[1]}"
        finally:
            process.terminate()


def curl(url, body=None, **headers):
    """(status, body). With a body it is a POST."""
    options = [f"-H{name.replace('_', '-')}: {value}" for name, value in headers.items()]
    if body is not None:
        options += ["-HContent-Type: application/json", "--data-binary", json.dumps(body)]
    answer = run("curl", "-sS", "--noproxy", "*", "-w", "%{http_code}", *options, url)
    return int(answer[-3:]), answer[:-3]


def diagnosis():
    parts = [
        kubectl("get", "pods,jobs", "--output=wide"),
        kubectl("get", "events", "--field-selector=type=Warning"),
    ]
    for command in (
        ["logs", "-n", RELEASE, "-lapp.kubernetes.io/name=kubewiki", "--tail=25", "--prefix"],
        ["get", "wikirepositories", "-n", TENANT, "-ojsonpath={range .items[*]}{.status}{'\\n'}"],
    ):
        parts.append(subprocess.run(["kubectl", *command], capture_output=True, text=True).stdout)
    return "\n".join(parts)
