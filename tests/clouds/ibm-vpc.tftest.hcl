mock_provider "ibm" {}

variables {
  name         = "customer-portal-backend-qa"
  region       = "eu-de"
  worker_pools = { batch = { workers_per_zone = 2 } }
}

run "each_zone_has_a_subnet_and_a_gateway" {
  assert {
    condition     = alltrue([for zone, subnet in ibm_is_subnet.zone : subnet.public_gateway == ibm_is_public_gateway.zone[zone].id])
    error_message = "A subnet has another zone's gateway."
  }

  assert {
    condition     = toset(ibm_container_vpc_cluster.this.zones[*].name) == toset(["eu-de-1", "eu-de-2", "eu-de-3"])
    error_message = "The cluster does not span the zones."
  }

  assert {
    condition     = yamldecode(output.kubeconfig).clusters[0].cluster.server == data.ibm_container_cluster_config.admin.host
    error_message = "The kubeconfig does not lead to the cluster."
  }
}

run "a_name_that_fits_qa_but_not_production" {
  command         = plan
  expect_failures = [var.name]

  variables {
    name = "customer-portal-backend-production"
  }
}
