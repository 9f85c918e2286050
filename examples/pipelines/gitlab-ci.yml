---
# Copy this to .gitlab-ci.yml, beside your inventory.yml and a requirements.yml that names the collection.
stages: [validate, plan, apply]

default:
  image: registry.example.org/slipway-ee:0.1 # built from awx/execution-environment.yml
  before_script:
    - ansible-galaxy collection install -r requirements.yml -p .collections

variables:
  ANSIBLE_COLLECTIONS_PATH: $CI_PROJECT_DIR/.collections
  CLUSTER: production

validate:
  stage: validate
  script:
    - ansible-playbook slipway.cluster.validate -i inventory.yml

plan:
  stage: plan
  script:
    - >-
      ansible-playbook slipway.cluster.bootstrap -i inventory.yml --limit "$CLUSTER" --check --diff
      -e slipway_report_dir=plan -e provision_report_dest=plan/terraform-report.json
  artifacts:
    when: always
    access: developer
    expose_as: Slipway plan
    paths: [plan/]
    reports:
      terraform: plan/terraform-report.json

apply:
  stage: apply
  needs: [plan]
  resource_group: $CLUSTER
  environment: $CLUSTER
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
      when: manual
  script:
    - >-
      ansible-playbook slipway.cluster.bootstrap -i inventory.yml --limit "$CLUSTER"
      -e slipway_expected_plan=plan -e slipway_report_dir=applied
  artifacts:
    when: always
    access: developer
    paths: [applied/]
