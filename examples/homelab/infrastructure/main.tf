# Machines that have booted the Talos Linux installer. Any stack with a `kubeconfig` output can take this one's place.
terraform {
  required_providers {
    talos = {
      source  = "siderolabs/talos"
      version = "~> 0.11.0"
    }
  }
}

variable "name" {
  type = string
}

variable "control_plane" {
  type = string
}

variable "workers" {
  type = set(string)
}

variable "disk" {
  description = "The disk that Talos is installed on, and that it wipes."
  type        = string
  default     = "/dev/sda"
}

locals {
  machines = merge({ for address in var.workers : address => "worker" }, { (var.control_plane) = "controlplane" })
}

resource "talos_machine_secrets" "this" {}

data "talos_machine_configuration" "this" {
  for_each         = toset(["controlplane", "worker"])
  cluster_name     = var.name
  cluster_endpoint = "https://${var.control_plane}:6443"
  machine_type     = each.key
  machine_secrets  = talos_machine_secrets.this.machine_secrets
  config_patches   = [yamlencode({ machine = { install = { disk = var.disk } } })]
}

resource "talos_machine_configuration_apply" "this" {
  for_each                    = local.machines
  node                        = each.key
  client_configuration        = talos_machine_secrets.this.client_configuration
  machine_configuration_input = data.talos_machine_configuration.this[each.value].machine_configuration
}

resource "talos_machine_bootstrap" "this" {
  node                 = var.control_plane
  client_configuration = talos_machine_secrets.this.client_configuration
  depends_on           = [talos_machine_configuration_apply.this]
}

resource "talos_cluster_kubeconfig" "this" {
  node                 = talos_machine_bootstrap.this.node
  client_configuration = talos_machine_secrets.this.client_configuration
}

output "kubeconfig" {
  value     = talos_cluster_kubeconfig.this.kubeconfig_raw
  sensitive = true
}
