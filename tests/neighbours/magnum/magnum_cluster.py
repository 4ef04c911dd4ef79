"""Has magnum-cluster-api install its ClusterClass and its credentials, and prints the Cluster that it would add.

Standard input is an entry of a clouds.yaml as JSON, and KUBECONFIG names the management cluster.
Magnum's own API and database do not run, so its objects are made here.
"""

import json
import sys
import uuid
from typing import Any
from unittest import mock

import keystoneauth1.identity
import keystoneauth1.session
import magnum.common.context
import magnum.conf
import magnum.objects
import openstack
from magnum_cluster_api import clients, resources
from magnum_cluster_api import magnum_cluster_api as native

NAME = "blue"
FLAVOR = "m1.tiny"
IMAGE = "ubuntu"


def log_in(auth: dict[str, str]) -> Any:
    password = keystoneauth1.identity.v3.Password(**auth)
    access = password.get_access(keystoneauth1.session.Session(auth=password))
    return magnum.common.context.RequestContext(
        auth_url=auth["auth_url"],
        auth_token=access.auth_token,
        auth_token_info=access._data,
        user_id=access.user_id,
        project_id=access.project_id,
    )


def upload_image(entry: dict[str, Any]) -> None:
    """Magnum takes only an image that names its distribution."""
    glance = openstack.connect(**entry, load_yaml_config=False, load_envvars=False).image
    glance.create_image(IMAGE, data=bytes(1024), disk_format="raw", container_format="bare", os_distro="ubuntu")


def describe(context: Any) -> Any:
    labels = {"kube_tag": "v1.34.0", "boot_volume_size": "1", "etcd_volume_size": "1", "auto_healing_enabled": "false"}
    # Without a volume for containers, a worker gets an empty diskSetup, which Cluster API v1.14 refuses.
    shared = {"labels": labels, "flavor_id": FLAVOR, "project_id": context.project_id, "docker_volume_size": 1}
    groups = [
        magnum.objects.NodeGroup(
            context,
            name=f"default-{role}",
            role=role,
            image_id=IMAGE,
            node_count=1,
            is_default=True,
            status="CREATE_IN_PROGRESS",
            **shared,
        )
        for role in ("master", "worker")
    ]
    mock.patch.object(magnum.objects.NodeGroup, "list", lambda *_, filters=None, **__: among(groups, filters)).start()
    template = magnum.objects.ClusterTemplate(
        context,
        network_driver="calico",
        dns_nameserver="192.0.2.53",
        external_network_id="public",
        cluster_distro="ubuntu",
        http_proxy=None,
        https_proxy=None,
        no_proxy=None,
        insecure_registry=None,
        labels=labels,
    )
    return magnum.objects.Cluster(
        context,
        uuid=str(uuid.uuid4()),
        name=NAME,
        stack_id=NAME,
        status="CREATE_IN_PROGRESS",
        cluster_template=template,
        user_id=context.user_id,
        keypair="admin",
        master_flavor_id=FLAVOR,
        master_lb_enabled=True,
        fixed_network=None,
        fixed_subnet=None,
        **shared,
    )


def among(groups: list[Any], filters: dict[str, Any] | None) -> list[Any]:
    return [group for group in groups if all(getattr(group, key) == value for key, value in (filters or {}).items())]


def main() -> None:
    magnum.conf.CONF([], default_config_files=[])
    entry = json.load(sys.stdin)
    upload_image(entry)
    context = log_in(entry["auth"])
    cluster, driver, api = describe(context), native.Driver("magnum-system"), native.KubeClient()
    driver.create_cluster(cluster)
    credential = clients.get_openstack_api(context).create_application_credential(context.user_id, cluster.uuid, NAME)
    resources.CloudConfigSecret(context, api, cluster, entry["region_name"], credential).apply()
    print(json.dumps(resources.Cluster(context, api, None, cluster, driver).get_resource()))


if __name__ == "__main__":
    main()
