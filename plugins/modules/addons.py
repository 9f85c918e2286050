#!/usr/bin/python
# Copyright (c) The Slipway maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: addons
short_description: Install, upgrade and remove Kubernetes add-ons as one transaction
version_added: 0.1.0
description:
  - An add-on is a named set of objects from a Helm chart, manifests or both. Add-ons go on side by side, each after
    those that it needs, by server-side apply.
  - Everything is checked before the first write, and all problems are reported at once. If an apply or a wait fails,
    every add-on of the run goes back to what it was. A killed run is finished by the next one.
  - What changes is decided from the live objects. A run that finds nothing to do sends no write request.
  - An add-on that the run does not name is never touched.
author: The Slipway maintainers (@slipway)
extends_documentation_fragment:
  - slipway.cluster.connection
  - slipway.cluster.run
  - slipway.cluster.run.record
requirements:
  - helm >= 3.19, for charts
  - jsonschema >= 4.18, for a custom resource whose CRD is in the same run
  - cryptography >= 42, for a chart that generates certificates
  - bcrypt, for a chart that generates a password and hashes it
options:
  prune:
    description: Delete the objects that an add-on no longer has, once the whole run is healthy.
    type: bool
    default: true
  adopt:
    description:
      - Take over objects that exist already, from Helm, kubectl or another add-on. Without it they are refused.
      - A Helm release with the add-on's release name and namespace is retired, so that helm cannot uninstall it.
    type: bool
    default: false
  protected:
    description: Mark the cluster as one that C(destroy.yml) must refuse, or lift that mark. Unset leaves it as it is.
    type: bool
  allow_missing_cluster:
    description: In check mode, plan for an empty cluster if the kubeconfig does not exist yet.
    type: bool
    default: false
  addons:
    description: The add-ons.
    type: list
    elements: dict
    required: true
    suboptions:
      name:
        description: The add-on's name, unique in the cluster. With O(addons[].state=absent) it may be that of a role.
        type: str
        required: true
      state:
        description: Whether the add-on is installed. To remove one, its name is enough.
        type: str
        choices: [present, absent]
        default: present
      namespace:
        description: Where objects without a namespace go. It is created if it is missing. Without it, C(default).
        type: str
      namespace_labels:
        description: Labels for that namespace, set before anything goes into it.
        type: dict
        default: {}
      role:
        description: The name of a group of add-ons, by which they can be shown, rolled back and removed together.
        type: str
      needs:
        description: Add-ons that must be ready first. One outside the run is checked for health, and never written.
        type: list
        elements: str
        default: []
      manifests:
        description: Files, folders of them, YAML text or objects.
        type: list
        elements: raw
        default: []
      chart:
        description: A folder, an archive, an C(oci://) address, or the name of a chart in O(addons[].repo).
        type: str
      release_name:
        description: The release name that the chart sees. Without it, the add-on's name.
        type: str
      repo:
        description:
          - The URL of a chart repository or of an OCI registry (C(oci://)).
          - Or a folder that holds C(<chart>/) or C(<chart>-<version>.tgz).
        type: str
      version:
        description:
          - The chart's version. A folder or an archive that has another one is refused.
          - Without it, an installed or adopted add-on keeps the version that it has.
        type: str
      username:
        description: The user name for the repository or registry.
        type: str
      password:
        description: The password or token for the repository or registry. It reaches helm in a private file.
        type: str
      ca_file:
        description: A file with the certificate authority of the repository or registry.
        type: path
      plain_http:
        description: Talk to the OCI registry without TLS.
        type: bool
        default: false
      values_files:
        description: Values files. Later ones win. They may be encrypted with Ansible Vault, whole or value by value.
        type: list
        elements: path
        default: []
      values:
        description: Values, which win over the files.
        type: dict
        default: {}
      secret_values:
        description:
          - Secret values, which win over all others and are masked in every output.
          - Each key is a dotted path, such as C(auth.password), in which a backslash escapes a dot. Each value is text.
        type: dict
        default: {}
      default_version:
        description: The version for a first installation.
        type: str
      version_from:
        description: An installed add-on whose version a first installation takes, before O(addons[].default_version).
        type: str
      version_values:
        description: Dotted value paths that get the chart's version, unless the values set them.
        type: list
        elements: str
        default: []
      max_minor_step:
        description: Refuse a change of version by more minors than this.
        type: int
      kubernetes_versions:
        description: For each minor version of the chart, the first and last Kubernetes minor. Others give a warning.
        type: dict
        default: {}
      image_registry:
        description: A registry, with an optional path, that replaces the registry of every container's image.
        type: str
      hooks:
        description: Run the chart's install, upgrade, rollback and delete hooks. Test hooks never run.
        type: bool
        default: true
      rotate_secrets:
        description: Replace the passwords and certificates that the chart generates, in every run that has this set.
        type: bool
        default: false
      skip_crds:
        description: Leave out the chart's CRDs, as for a second release of one chart. Name their owner in needs.
        type: bool
        default: false
      allow_empty:
        description: Accept an add-on without objects, and so prune all that it had.
        type: bool
        default: false
      recreate:
        description: Kinds whose objects are deleted and created again when an immutable field changes.
        type: list
        elements: str
        default: []
      purge:
        description:
          - What pruning and removal may delete although it is protected. V(keep) stands for objects that are marked
            C(helm.sh/resource-policy=keep), and V(history) for the record of a removed add-on.
          - A Namespace is deleted only if Slipway created it and no other add-on uses it.
        type: list
        elements: str
        choices: [Namespace, CustomResourceDefinition, PersistentVolumeClaim, keep, history]
        default: []
      prune_first:
        description: Kinds whose dropped objects are deleted before the apply, since their successors clash with them.
        type: list
        elements: str
        default: []
      provides:
        description:
          - API groups, or kinds as C(Kind.group), whose CRDs the add-on's operator creates once it runs.
          - Objects of those kinds are listed as unchecked and waited for, instead of being refused.
        type: list
        elements: str
        default: []
      skip_dry_run:
        description: Kinds that get no dry run, because a webhook refuses them until other objects of the run exist.
        type: list
        elements: str
        default: []
      ready_conditions:
        description:
          - For a kind, the condition that must be true, such as C(Ready). Otherwise a custom resource is ready unless
            its status says that it is not.
          - For a webhook configuration, V(caBundle) waits until its bundles are filled.
        type: dict
        default: {}
      yield_fields:
        description: Fields that are set when the object is created, and then left as they are.
        type: list
        elements: dict
        default: []
        suboptions:
          kind:
            description: The object's kind.
            type: str
            required: true
          name:
            description: The object's name. Without it, every object of the kind.
            type: str
          path:
            description: A dotted path, such as C(spec.replicas). It passes through lists.
            type: str
            required: true
      checks:
        description: Searches, before any write, for objects that are not the run's own and stand in its way.
        type: list
        elements: dict
        default: []
        suboptions:
          when:
            description: On every run, before the first installation, or before removal.
            type: str
            choices: [present, install, absent]
            default: present
          api_version:
            description: The objects' API version.
            type: str
            required: true
          kind:
            description: Their kind.
            type: str
            required: true
          namespace:
            description: Their namespace. Without it, all.
            type: str
          name:
            description: Their name.
            type: str
          label_selector:
            description: A label selector.
            type: str
          field_selector:
            description: A field selector.
            type: str
          matching:
            description: Dotted paths, each with a regular expression that its value must match.
            type: dict
            default: {}
          missing:
            description: Object if none is found, instead of if some are.
            type: bool
            default: false
          level:
            description: Whether to stop the run.
            type: str
            choices: [refuse, warn]
            default: refuse
          msg:
            description: What to say.
            type: str
            required: true
"""

EXAMPLES = r"""
- name: Install a chart, and then a manifest that needs it
  slipway.cluster.addons:
    kubeconfig: "{{ kubeconfig }}"
    addons:
      - name: shop
        namespace: shop
        chart: charts/shop
        values:
          replicas: 2
        secret_values:
          auth.password: "{{ shop_password }}"
      - name: shop-settings
        namespace: shop
        needs: [shop]
        manifests:
          - apiVersion: v1
            kind: ConfigMap
            metadata:
              name: settings
            data:
              currency: EUR

- name: Remove an add-on
  slipway.cluster.addons:
    kubeconfig: "{{ kubeconfig }}"
    addons:
      - name: shop-settings
        state: absent
"""

RETURN = r"""
changes:
  description: What was done, or in check mode would be, in order. After a failure, what was planned and not undone.
  returned: always
  type: list
  elements: dict
  contains:
    action:
      description: V(create), V(update), V(replace), V(delete), V(retain) or V(hook).
      type: str
    addon:
      description: The add-on.
      type: str
    api_version:
      description: The object's API version.
      type: str
    kind:
      description: Its kind.
      type: str
    namespace:
      description: Its namespace, or empty.
      type: str
    name:
      description: Its name.
      type: str
    fields:
      description: The fields that an update or a replacement changes.
      type: list
      elements: str
    reason:
      description: Why an object is retained, or a hook's phase.
      type: str
plan_digest:
  description: The plan's digest, for O(expected_plan). It is the same on any machine.
  returned: once there is a plan
  type: str
run_id:
  description: The id under which the run is recorded. Null in check mode, and if nothing was written.
  returned: once there is a plan
  type: str
unchecked:
  description: What could not be checked beforehand, and why.
  returned: always
  type: list
  elements: str
addons:
  description:
    - Each add-on of the run, with C(name), C(role), C(namespace), C(state), C(needs), C(chart), C(version),
      C(newer_version), C(changed), C(objects) (a count), C(images), C(addresses), C(skipped_hooks), C(retained),
      and C(started) and C(finished) in seconds into the run.
  returned: success
  type: list
  elements: dict
others:
  description: The installed add-ons that the run does not name.
  returned: success
  type: list
  elements: str
problems:
  description: Everything that the checks refused.
  returned: when the checks fail
  type: list
  elements: str
diagnosis:
  description: What went wrong, as found before the rollback.
  returned: when an apply, a hook or a wait fails
  type: str
rolled_back:
  description: Whether every add-on is back to what it was.
  returned: when the run fails after its checks
  type: bool
rollback:
  description: What the rollback did, in the form of RV(changes).
  returned: after a rollback
  type: list
  elements: dict
rollback_errors:
  description: What the rollback could not restore.
  returned: after a rollback
  type: list
  elements: str
"""

import contextlib

from ..module_utils._addons.goals import goals_of
from ..module_utils._addons.spec import ADDON_SPEC, RUN_SPEC, check_graph
from ..module_utils._addons.transaction import Transaction
from ..module_utils._base.data import Json
from ..module_utils._base.module import SlipwayModule
from ..module_utils._kube.client import connect
from ..module_utils._kube.kubeconfig import CONNECTION_SPEC, NoKubeconfigError


def work(module: SlipwayModule) -> Json:
    params = module.params
    check_graph(params["addons"])
    goals = goals_of(params["addons"], adopt=params["adopt"])
    tolerated = [NoKubeconfigError] if module.check_mode and params["allow_missing_cluster"] else []
    with contextlib.suppress(*tolerated), connect(params) as client:
        transaction = Transaction(client, params, goals, diff=module._diff)
        return transaction.preview() if module.check_mode else transaction.run()
    return Transaction(None, params, goals, diff=module._diff).preview()


def main() -> None:
    SlipwayModule(
        argument_spec={
            **CONNECTION_SPEC,
            **RUN_SPEC,
            "addons": {"type": "list", "elements": "dict", "required": True, "options": ADDON_SPEC},
            "prune": {"type": "bool", "default": True},
            "adopt": {"type": "bool", "default": False},
            "protected": {"type": "bool"},
            "allow_missing_cluster": {"type": "bool", "default": False},
        },
        supports_check_mode=True,
    ).execute(work)


if __name__ == "__main__":
    main()
