---
# awx import -f yaml < awx/import.yml
# First change the three values marked CHANGE. Importing again overwrites these objects.
execution_environments:
  - name: Slipway
    image: registry.example.org/slipway-ee:0.1 # CHANGE: the image built from execution-environment.yml
    pull: missing
    natural_key: &environment {type: execution_environment, name: Slipway}

projects:
  - name: Slipway
    organization: &organization {type: organization, name: Default} # CHANGE, if yours has another name
    scm_type: git
    scm_url: https://example.org/slipway/cluster.git # CHANGE: your copy of this repository
    default_environment: *environment
    natural_key: &project {type: project, name: Slipway, organization: *organization}

inventory:
  - name: Slipway clusters
    description: Add one host for each cluster, in a group named clusters.
    organization: *organization
    natural_key: &inventory {type: inventory, name: Slipway clusters, organization: *organization}

credential_types:
  - name: Slipway kubeconfig
    description: A whole kubeconfig, for logins that AWX's bearer token credential cannot express.
    kind: cloud
    inputs:
      fields:
        - {id: kubeconfig, label: Kubeconfig, type: string, secret: true, multiline: true}
      required: [kubeconfig]
    injectors:
      file:
        template: "{{ kubeconfig }}"
      env:
        K8S_AUTH_KUBECONFIG: "{{ tower.filename }}"
    natural_key: {type: credential_type, name: Slipway kubeconfig, kind: cloud}

  - name: Slipway chart repository
    description: The login for the mirror in slipway_charts.
    kind: cloud
    inputs:
      fields:
        - {id: username, label: Username, type: string}
        - {id: password, label: Password, type: string, secret: true}
      required: [username, password]
    injectors:
      extra_vars:
        slipway_charts_username: "{{ username }}"
        slipway_charts_password: "{{ password }}"
    natural_key: {type: credential_type, name: Slipway chart repository, kind: cloud}

  - name: Slipway GitLab state
    description: The login for Terraform state in GitLab, or in any http backend.
    kind: cloud
    inputs:
      fields:
        - {id: username, label: Username, type: string}
        - {id: token, label: Token, type: string, secret: true}
      required: [username, token]
    injectors:
      env:
        TF_HTTP_USERNAME: "{{ username }}"
        TF_HTTP_PASSWORD: "{{ token }}"
    natural_key: {type: credential_type, name: Slipway GitLab state, kind: cloud}

  - name: Slipway IBM Cloud
    description: The API key for the ibm-vpc stack.
    kind: cloud
    inputs:
      fields:
        - {id: api_key, label: API key, type: string, secret: true}
      required: [api_key]
    injectors:
      env:
        IC_API_KEY: "{{ api_key }}"
    natural_key: {type: credential_type, name: Slipway IBM Cloud, kind: cloud}

job_templates:
  - name: Slipway plan
    description: Show what a bootstrap would change. Nothing is written.
    playbook: playbooks/bootstrap.yml
    job_type: check
    diff_mode: true
    <<: &job
      project: *project
      inventory: *inventory
      execution_environment: *environment
      ask_limit_on_launch: true
      ask_credential_on_launch: true
      survey_enabled: true
    natural_key: &plan {type: job_template, name: Slipway plan, organization: *organization}
    related: &change
      survey_spec: &change_survey
        name: Change
        description: Every answer may be left blank.
        spec:
          - &only
            question_name: Only these add-ons or roles
            question_description: Names, separated by commas. Blank means all of them.
            variable: slipway_only
            type: text
            required: false
            default: ""
          - question_name: Add-ons to uninstall
            question_description: Names, separated by commas.
            variable: bootstrap_remove
            type: text
            required: false
            default: ""
          - question_name: Resources that Terraform may delete or replace
            question_description: Addresses or globs, one on each line.
            variable: provision_allow_destroy
            type: textarea
            required: false
            default: ""
          - question_name: Take over objects that Helm or kubectl installed
            variable: slipway_adopt
            type: multiplechoice
            choices: ["false", "true"]
            required: false
            default: ""

  - name: Slipway bootstrap
    description: Build the infrastructure and install the add-ons.
    playbook: playbooks/bootstrap.yml
    job_type: run
    <<: *job
    natural_key: &bootstrap {type: job_template, name: Slipway bootstrap, organization: *organization}
    related: *change

  - name: Slipway status
    description: Show versions, health, drift and past runs. Schedule it to be told of drift.
    playbook: playbooks/status.yml
    job_type: run
    <<: *job
    natural_key: {type: job_template, name: Slipway status, organization: *organization}
    related:
      survey_spec:
        name: Status
        description: Every answer may be left blank.
        spec:
          - *only
          - question_name: Fail on drift or bad health
            variable: slipway_fail_on_drift
            type: multiplechoice
            choices: ["true", "false"]
            required: false
            default: "true"

  - name: Slipway rollback
    description: Return add-ons to an earlier run.
    playbook: playbooks/rollback.yml
    job_type: run
    <<: *job
    natural_key: {type: job_template, name: Slipway rollback, organization: *organization}
    related:
      survey_spec:
        name: Rollback
        description: Every answer may be left blank.
        spec:
          - *only
          - question_name: Run to return to
            question_description: An id from Slipway status. Blank means the run before the last.
            variable: slipway_rollback_to
            type: text
            required: false
            default: ""

  - name: Slipway destroy
    description: Remove the add-ons, then the infrastructure.
    playbook: playbooks/destroy.yml
    job_type: run
    <<: *job
    natural_key: {type: job_template, name: Slipway destroy, organization: *organization}
    related:
      survey_spec:
        name: Destroy
        description: Limit the job to the same cluster.
        spec:
          - question_name: The name of the cluster to destroy
            variable: slipway_confirm
            type: text
            required: true
            default: ""

workflow_job_templates:
  - name: Slipway change
    description: Plan, wait for approval, then apply exactly that plan.
    organization: *organization
    ask_limit_on_launch: true
    survey_enabled: true
    natural_key: &workflow {type: workflow_job_template, name: Slipway change, organization: *organization}
    related:
      survey_spec: *change_survey
      workflow_nodes:
        - identifier: plan
          workflow_job_template: *workflow
          unified_job_template: *plan
          natural_key: {type: workflow_job_template_node, identifier: plan, workflow_job_template: *workflow}
          related:
            success_nodes:
              - &approve {type: workflow_job_template_node, identifier: approve, workflow_job_template: *workflow}
        - identifier: approve
          workflow_job_template: *workflow
          natural_key: *approve
          related:
            create_approval_template:
              name: Approve the plan
              description: The plan job's output ends with what would change.
              timeout: 86400
            success_nodes:
              - &apply {type: workflow_job_template_node, identifier: apply, workflow_job_template: *workflow}
        # The plan job sets slipway_expected_plan as an artifact, which this job inherits.
        - identifier: apply
          workflow_job_template: *workflow
          unified_job_template: *bootstrap
          natural_key: *apply
