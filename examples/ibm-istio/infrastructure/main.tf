terraform {
  required_providers {
    ibm = {
      source  = "registry.terraform.io/ibm-cloud/ibm"
      version = "~> 2.5"
    }
  }
}

provider "ibm" {
  region = var.region
}

# When you copy this example, copy that folder too, or give its git address here.
module "cluster" {
  source           = "../../../terraform/ibm-vpc"
  name             = var.name
  region           = var.region
  network_cidr     = var.network_cidr
  workers_per_zone = var.workers_per_zone
}

resource "ibm_database" "this" {
  name              = var.name
  location          = var.region
  resource_group_id = module.cluster.resource_group_id
  service           = "databases-for-postgresql"
  plan              = "standard"
  service_endpoints = "private"
  adminpassword     = var.database_password
}

data "ibm_database_connection" "admin" {
  deployment_id = ibm_database.this.id
  user_type     = "database"
  user_id       = ibm_database.this.adminuser
  endpoint_type = "private"
}

output "kubeconfig" {
  value     = module.cluster.kubeconfig
  sensitive = true
}

output "database_host" {
  value = data.ibm_database_connection.admin.postgres[0].hosts[0].hostname
}
