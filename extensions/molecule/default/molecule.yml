---
# `molecule test`, from the repository's root. The cluster is a sandbox in molecule's own temporary folder.
prerun: false

ansible:
  env:
    ANSIBLE_COLLECTIONS_PATH: ${MOLECULE_PROJECT_DIRECTORY}/collections
  executor:
    backend: ansible-playbook
    args:
      ansible_playbook:
        - --extra-vars=@${MOLECULE_SCENARIO_DIRECTORY}/vars/main.yml

scenario:
  test_sequence: [converge, idempotence, verify, destroy]
  converge_sequence: [converge]
  destroy_sequence: [destroy]
