terraform {
  required_version = ">= 1.6"
}

locals {
  # Slipway's own playbooks, roles and charts count as input too.
  collection = [for part in ["playbooks", "roles", "plugins"] : "${path.module}/../../${part}"]

  # Only content and the names within a folder count, so that another checkout of the same files causes no run.
  content = [
    for top in concat(local.collection, [var.playbook], var.watch) : try(filesha256(top), sha256(jsonencode({
      for name in fileset(top, "**") : name => filesha256("${top}/${name}")
      if !can(regex("(^|/)(\\.|__pycache__/|collections/)|\\.tfstate", name))
    })))
  ]

  request = {
    name             = var.name
    kubeconfig       = var.kubeconfig
    variables        = var.variables
    secret_variables = var.secret_variables
    command          = concat(var.ansible_playbook, [var.playbook])
  }
}

# A resource of its own: a provisioner on the cluster would taint the cluster when it fails.
resource "terraform_data" "bootstrap" {
  triggers_replace = {
    cluster   = var.cluster_id
    content   = sha256(jsonencode(local.content))
    variables = sha256(jsonencode([var.name, var.playbook, var.variables]))
    secrets   = sha256(jsonencode(var.secret_variables))
  }

  provisioner "local-exec" {
    interpreter = [var.python, "${path.module}/launch.py"]
    command     = "SLIPWAY_REQUEST"
    quiet       = true

    # One sensitive value would make Terraform hide the whole log. The environment is never shown,
    # and launch.py masks the secrets in what Ansible prints.
    environment = {
      SLIPWAY_REQUEST = nonsensitive(jsonencode(local.request))
    }
  }
}
